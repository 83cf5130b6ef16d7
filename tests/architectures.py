"""Small encoders of any Hugging Face architecture, with random weights."""

import torch
import transformers

SIZES = {"hidden_size": 32, "num_hidden_layers": 4, "num_attention_heads": 2}
SIZES |= {"intermediate_size": 64, "initializer_range": 0.15}


def rebuilt(encoder, folder, model_type, **settings):
    """The tiny encoder's vocabulary, on four layers whose weights are large enough to matter."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    config = transformers.AutoConfig.for_model(
        model_type, vocab_size=len(tokenizer), **SIZES | settings
    )
    config.pad_token_id = tokenizer.pad_token_id
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
