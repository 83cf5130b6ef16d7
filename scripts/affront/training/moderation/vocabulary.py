"""Cutting a multilingual encoder down to the word pieces that our languages use.

Its table of 250,000 pieces is nine tenths of its size.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import PreTrainedTokenizerFast
from wordfreq import get_frequency_dict

from affront.training.neural.encoder import TOKENIZED_TOGETHER, Encoder

WORDS_PER_LANGUAGE = 1_000_000  # its word list counts as a text of this length


def piece_counts(
    tokenizer: Tokenizer, texts: Sequence[str], languages: Sequence[str]
) -> np.ndarray:
    """In the texts, and in each language at large, whether or not any text is in it."""
    weighted = [(text, 1.0) for text in texts]
    for language in languages:
        words = get_frequency_dict(language, "small").items()
        weighted += [(word, WORDS_PER_LANGUAGE * frequency) for word, frequency in words]
    counts = np.zeros(tokenizer.get_vocab_size())
    for start in range(0, len(weighted), TOKENIZED_TOGETHER):
        some, weights = zip(*weighted[start : start + TOKENIZED_TOGETHER], strict=True)
        ids = [text.ids for text in tokenizer.encode_batch_fast(list(some))]
        np.add.at(counts, np.concatenate(ids), np.repeat(weights, list(map(len, ids))))
    return counts


def prune(
    encoder: Encoder, texts: Sequence[str], languages: Sequence[str], size: int, out: Path
) -> None:
    """Save it with its commonest pieces. A dropped piece is then spelt with shorter ones.

    Only a unigram model, such as XLM-R's, can lose any piece; another is saved whole.
    """
    tokenizer = encoder.tokenizer
    described = json.loads(tokenizer.backend_tokenizer.to_str())
    if described["model"]["type"] == "Unigram":
        pieces = described["model"]["vocab"]
        described |= {"padding": None, "truncation": None, "normalizer": None}  # ours does that
        counts = piece_counts(Tokenizer.from_str(json.dumps(described)), texts, languages)
        in_use = set("".join(pieces[row][0] for row in np.flatnonzero(counts)))
        counts[[row for row, (piece, _) in enumerate(pieces) if piece in in_use]] = np.inf
        special = {role: getattr(tokenizer, role) for role in ("pad_token", "unk_token")}
        # The special tokens come first, and keep their numbers. The mask, at the end, goes.
        added = [token for token in described["added_tokens"] if token["id"] < size]
        counts[[token["id"] for token in added]] = np.inf
        kept = np.sort(np.argsort(-counts, kind="stable")[:size])
        described["model"]["vocab"] = [pieces[row] for row in kept]
        smaller = Tokenizer.from_str(json.dumps(described | {"added_tokens": added}))
        encoder.tokenizer = PreTrainedTokenizerFast(tokenizer_object=smaller, **special)
        table = encoder.body.get_input_embeddings().weight[kept]
        encoder.body.set_input_embeddings(torch.nn.Embedding.from_pretrained(table))
        encoder.body.config.vocab_size = len(kept)
    encoder.save(out)
