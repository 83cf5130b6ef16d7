"""Tiny models, built on the spot from the demo's words."""

import re
from pathlib import Path

from labelled import WORDS

ROOT = Path(__file__).parents[1]
DEMO = ROOT / "scripts/affront/demo"


def build_encoder(folder):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    texts = [(DEMO / "posts/1-training.tsv").read_text(), *WORDS["spam"]]
    words = set(re.findall(r"[a-z]+|\S", " ".join(texts).lower()))
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    BertTokenizer({word: row for row, word in enumerate(vocabulary)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
    )
    BertModel(config).save_pretrained(folder)
    return folder
