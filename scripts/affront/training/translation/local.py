"""A Hugging Face translation model on this machine, such as Marian."""

from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from affront.training.neural.device import best_device
from affront.training.translation.round_trip import Untranslated

LANGUAGES = {"en": "English", "ru": "Russian", "ar": "Arabic", "zh-TW": "Chinese"}
LONGEST = 512


class LocalTranslator:
    batch_size = 16

    def __init__(self, source: str, target: str, folder: Path, prompt: str) -> None:
        self.prompt = prompt.format(source=LANGUAGES[source], target=LANGUAGES[target])
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.model = AutoModelForSeq2SeqLM.from_pretrained(folder).to(best_device())

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> list[str | Untranslated]:
        prompts = [self.prompt + text for text in texts]
        inputs = self.tokenizer(
            prompts, padding=True, truncation=True, max_length=LONGEST, return_tensors="pt"
        ).to(best_device())
        limit = min(2 * inputs["input_ids"].shape[1] + 8, LONGEST - 1)
        outputs = self.model.generate(**inputs, num_beams=1, do_sample=False, max_new_tokens=limit)
        replies = self.tokenizer.batch_decode(outputs, skip_special_tokens=True)
        return [reply.strip() or Untranslated("the model wrote nothing") for reply in replies]
