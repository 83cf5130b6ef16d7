"""Made-up corpora and predictions, put through the reporting steps."""

import numpy as np
import pandas as pd

from affront.corpora.parts import write_part
from affront.evaluation.entries import Entry
from affront.evaluation.predictions import write_predictions
from affront.evaluation.records import Record
from affront.report.contents import Contents
from affront.report.tables import read_tables
from affront.workflow.steps import figures, report, report_experiment, tabulate

SIZES = {"train": 50, "dev": 200, "test": 300}


def posts_of(split, size, classes):
    labels = np.resize([classes[0], *classes], size)
    ids = np.arange(size).astype(str)
    return pd.DataFrame({"split": split, "id": ids, "text": "a post", "label_a": labels})


def tabulated(folder, corpus, systems, others=(), classes=("NOT", "OFF"), **contents):
    """`systems` has, by name and split, the share of the posts that each seed gets right."""
    folder, rng = folder / corpus, np.random.default_rng(0)
    sizes = SIZES | {f"on-{name}": SIZES["test"] for name in others}
    posts = {split: posts_of(split, size, classes) for split, size in sizes.items()}
    write_part(posts.pop("train"), folder / "train.parquet")
    write_part(pd.concat(posts.values()), folder / "eval.parquet")
    for system, splits in systems.items():
        runs = []
        for split, shares in splits.items():
            gold = posts[split]["label_a"]
            wrong = gold.map(dict(zip(classes, np.roll(classes, 1), strict=True)))
            for seed, share in enumerate(shares, 1):
                is_right = rng.permutation(len(gold)) < round(share * len(gold))
                runs.append(posts[split].assign(seed=seed, label=gold.where(is_right, wrong)))
        write_predictions(
            pd.concat(runs)[["split", "seed", "id", "label"]], folder / f"{system}.tsv"
        )
        Record({}, []).write(folder / f"{system}.json")
    entries = [Entry("a", system) for system in systems]
    defaults = {"recipes": {}, "comparisons": [], "checksums": {}, "is_sample": False}
    tabulate.main(
        Contents(entries=entries, corpus=corpus, **defaults | contents),
        [folder / f"{system}.json" for system in systems],
        [folder / f"{system}.tsv" for system in systems],
        folder / "train.parquet",
        [folder / "eval.parquet"],
        folder / "summary.tsv",
        folder / "tables",
    )
    return read_tables(folder / "tables")


def page_of(folder):
    figures.main(folder / "tables", folder / "figures")
    report.main(False, folder / "tables", folder / "figures", folder / "report.html")
    return (folder / "report.html").read_text()


def experiment(folder, systems, corpora, test_only=()):
    """Its tables and its page."""
    out = folder / "experiment"
    tables = [folder / corpus / "tables" for corpus in corpora]
    outputs = (out / name for name in ("summary.tsv", "tables", "figures", "report.html"))
    report_experiment.main("trial", systems, corpora, [*corpora, *test_only], tables, *outputs)
    return read_tables(out / "tables"), (out / "report.html").read_text()
