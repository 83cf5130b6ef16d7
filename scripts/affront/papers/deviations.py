"""The table of how the runs in a report differ from the papers."""

import tomllib
from pathlib import Path
from typing import Any

import pandas as pd

from affront.evaluation.results import Results
from affront.report.provenance_tables import all_recipes

DATA_FILES = ("deviations.toml",)


def deviations(results: Results, train: pd.Series, held_out: pd.DataFrame) -> pd.DataFrame:
    recipes = all_recipes(results)
    systems = {system for _, system in results.records}
    vectors = {recipe["vectors"].partition("@")[0] for recipe in recipes if "vectors" in recipe}
    translated: dict[str, Any] = next((one for one in recipes if one.get("paraphrases")), {})
    pretrained = [recipe["pretrained_as"] for recipe in recipes if "pretrained_as" in recipe]
    applies = {
        "Word vectors": vectors - {"fasttext-crawl"},
        "Scaling": vectors,
        "Code before text": vectors,
        "Dev set of C": "c" in results.classes,
        "Word lists": "lexicon" in systems,
        "Back-translation": "bert-trans" in systems,
        "UTFPR's training": "utfpr-scratch" in systems,
        "UTFPR's pre-training": any("emotions" not in recipe for recipe in pretrained),
        "Repeated texts": True,
    }
    dev, test = (held_out["text"][held_out["split"] == split] for split in ("dev", "test"))
    facts = {
        "vectors": ", ".join(sorted(vectors)),
        "epochs": translated.get("settings", {}).get("epochs"),
        "backend": translated.get("translator", {}).get("backend"),
        "repeats": train.duplicated().sum(),
        "in_dev": dev.isin(train).sum(),
        "in_test": test.isin([*train, *dev]).sum(),
    }
    texts = tomllib.loads(Path(__file__).with_name(DATA_FILES[0]).read_text(encoding="utf-8"))
    rows = [(topic, text.format(**facts)) for topic, text in texts.items() if applies[topic]]
    return pd.DataFrame(rows, columns=["topic", "deviation"])
