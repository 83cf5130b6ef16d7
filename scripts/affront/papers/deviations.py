"""The table of how the runs in a report differ from the papers."""

import tomllib
from pathlib import Path

import pandas as pd

from affront.evaluation.results import Results

DATA_FILES = ("deviations.toml",)


def deviations(results: Results, train: pd.Series, held_out: pd.DataFrame) -> pd.DataFrame:
    recipes = list(results.recipes())
    systems = {entry.system for entry in results.records}
    vectors = {recipe.vectors.name for recipe in recipes if recipe.vectors}
    translated = next((recipe for recipe in recipes if recipe.paraphrases), None)
    pretrained = [recipe.pretrained_as for recipe in recipes if recipe.pretrained_as]
    applies = {
        "Word vectors": vectors - {"fasttext-crawl"},
        "Scaling": vectors,
        "Code before text": vectors,
        "Dev set of C": "c" in results.classes,
        "Word lists": "lexicon" in systems,
        "Back-translation": "bert-trans" in systems,
        "UTFPR's training": "utfpr-scratch" in systems,
        "UTFPR's pre-training": any(not recipe.emotions for recipe in pretrained),
        "Repeated texts": True,
    }
    dev, test = (held_out["text"][held_out["split"] == split] for split in ("dev", "test"))
    facts = {
        "vectors": ", ".join(sorted(vectors)),
        "epochs": translated and translated.settings.get("epochs"),
        "backend": translated and (translated.translator or {}).get("backend"),
        "repeats": train.duplicated().sum(),
        "in_dev": dev.isin(train).sum(),
        "in_test": test.isin([*train, *dev]).sum(),
    }
    texts = tomllib.loads(Path(__file__).with_name(DATA_FILES[0]).read_text(encoding="utf-8"))
    rows = [(topic, text.format(**facts)) for topic, text in texts.items() if applies[topic]]
    return pd.DataFrame(rows, columns=["topic", "deviation"])
