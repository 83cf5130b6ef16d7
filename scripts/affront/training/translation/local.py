"""A Hugging Face translation model on this machine, such as Marian."""

from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from affront.files import files_in, fingerprint, sha256
from affront.training.neural.device import best_device
from affront.training.neural.encoder import NO_HUB_KERNELS
from affront.training.translation.round_trip import TooLong, Untranslated

LANGUAGES = {"en": "English", "ru": "Russian", "ar": "Arabic", "zh-TW": "Chinese"}
# A Marian model that can write several languages or scripts has to be told which.
TARGET_TOKENS = {"en": ">>eng<<", "ru": ">>rus<<", "ar": ">>ara<<", "zh-TW": ">>cmn_Hant<<"}
LONGEST = 512  # tokens


class LocalTranslator:
    batch_size = 16

    def __init__(self, source: str, target: str, folder: Path, prompt: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.model = AutoModelForSeq2SeqLM.from_pretrained(folder, **NO_HUB_KERNELS)
        self.model.to(best_device())
        self.prompt = prompt.format(source=LANGUAGES[source], target=LANGUAGES[target])
        if not prompt and TARGET_TOKENS[target] in self.tokenizer.get_vocab():
            self.prompt = f"{TARGET_TOKENS[target]} "
        self.identity = fingerprint([self.prompt, *map(sha256, files_in(folder))])

    def __call__(self, texts: Sequence[str]) -> list[str | Untranslated]:
        """A text is never cut: what is left of it may not deserve its label."""
        encoded = self.tokenizer([self.prompt + text for text in texts], verbose=False)["input_ids"]
        fitting = [ids for ids in encoded if len(ids) <= LONGEST]
        replies = iter(self.generate(fitting) if fitting else [])
        return [next(replies) if len(ids) <= LONGEST else TooLong() for ids in encoded]

    @torch.no_grad()
    def generate(self, encoded: list[list[int]]) -> list[str | Untranslated]:
        inputs = self.tokenizer.pad({"input_ids": encoded}, return_tensors="pt").to(best_device())
        limit = min(2 * inputs["input_ids"].shape[1] + 8, LONGEST - 1)
        outputs = self.model.generate(**inputs, num_beams=1, do_sample=False, max_new_tokens=limit)
        replies = self.tokenizer.batch_decode(outputs, skip_special_tokens=True)
        return [reply.strip() or Untranslated("the model wrote nothing") for reply in replies]
