"""`affront.evaluate`."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from affront.api import entrants
from affront.api.entrants import Entrant, ModelOutput
from affront.errors import AffrontError
from affront.evaluation.contest import Contest
from affront.report.evaluation import Evaluation, Part, check_writable
from affront.scorer import BUNDLED_NAMES, Scorer
from affront.tables.table import Hints
from affront.training import labels
from affront.training.options import as_list
from affront.training.user_files import Column, Data, read_rows

MOST_GROUPS = 500
Model = str | os.PathLike[str] | Scorer


def evaluate(
    data: Data,
    label: str | Sequence[str],
    *,
    text: str | None = None,
    positive: object = None,
    model: Model | Sequence[Model] | None = None,
    predictions: str | Sequence[str] | None = None,
    by: str | None = None,
    threshold: float | None = None,
    trust: str | Collection[str] = (),
    out: str | os.PathLike[str] | None = None,
    force: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
) -> Evaluation:
    """Measure models, and columns of predictions, on labelled posts. Nothing is trained.

    `data` is a file or a DataFrame, or a list of them. A `model` is a name, a folder or a `Scorer`.
    The other arguments are the options of `affront evaluate`.
    """
    if out is not None:
        check_writable(Path(out), force)
    gold = {f"gold{at}": Column(str(name), "--label") for at, name in enumerate(as_list(label))}
    given = {
        f"given{at}": Column(str(name), "--predictions")
        for at, name in enumerate(as_list(predictions))
    }
    if not gold:
        raise AffrontError("say which column has the labels")
    scorers = load_scorers(as_list(model) or ([] if given else BUNDLED_NAMES[:1]), threshold, trust)
    hints = Hints(sheet=sheet, encoding=encoding, header=header)
    columns = gold | given | ({"by": Column(by, "--by")} if by else {})
    read = read_rows(data, text, columns, hints, needs_text=bool(scorers or text))
    rows, remarks = read.rows, read.remarks

    for key in gold:
        rows[key] = labels.tidied(rows[key])
        labels.check_class_count(rows[key], read.names[key])
    labels.check_named(as_list(positive), [x for key in gold for x in rows[key].dropna().unique()])
    rows = rows.dropna(subset=list(gold), how="all").reset_index(drop=True)
    groups = group_names(rows["by"], read.names["by"]) if by else None
    outputs = {name: ModelOutput(scorer, rows["text"]) for name, scorer in scorers.items()}
    remarks += [
        f"{name} reads only English, and {output.foreign:,} of the posts are not. They are counted."
        for name, output in outputs.items()
        if output.foreign
    ]

    parts = []
    for key in gold:
        column, classes = read.names[key], rows[key].dropna().unique()
        found = {name: output.for_column(column) for name, output in outputs.items()}
        for other in given:
            name = distinct(read.names[other], found)
            found[name] = entrants.from_column(rows[other], name, classes, threshold)
        places, contest = on_shared_rows(rows[key], column, as_list(positive), found)
        remarks.append(describe(contest, column, rows[key].count()))
        posts = rows.iloc[places].reset_index(drop=True)
        parts.append(Part(column, contest, posts, None if groups is None else groups[places]))

    result = Evaluation.of(parts, remarks, read.names.get("by"))
    if out is not None:
        result.write(Path(out))
    return result


def load_scorers(
    models: Sequence[Model], threshold: float | None, trust: str | Collection[str]
) -> dict[str, Scorer]:
    scorers: dict[str, Scorer] = {}
    for model in models:
        if isinstance(model, Scorer):
            scorers[distinct(Path(model.arguments["model"]).name, scorers)] = model
        else:
            scorer = Scorer.load(model, threshold=threshold, trust=trust)
            scorers[distinct(os.fspath(model), scorers)] = scorer
    return scorers


def distinct(name: str, taken: Collection[str]) -> str:
    return f"{name} ({len(taken) + 1})" if name in taken else name


def group_names(cells: pd.Series, column: str) -> np.ndarray:
    names = labels.tidied(cells).fillna("(blank)")
    if (count := names.nunique()) > MOST_GROUPS:
        raise AffrontError(f"'{column}' (--by) has {count:,} values; the limit is {MOST_GROUPS}")
    return names.to_numpy(object)


def on_shared_rows(
    gold: pd.Series, column: str, positive: Sequence[object], found: dict[str, Entrant]
) -> tuple[np.ndarray, Contest]:
    """A test is paired only if every system is measured on the same posts."""
    places = np.flatnonzero(np.all([gold.notna(), *(one.known for one in found.values())], axis=0))
    if not len(places):
        raise AffrontError(f"no row has both a label in '{column}' and a prediction")
    kept = {
        name: Entrant(one.head, one.predicted.take(places), one.known[places])
        for name, one in found.items()
    }
    return places, entrants.contest(gold.iloc[places], column, positive, kept)


def describe(contest: Contest, column: str, labelled: int) -> str:
    line = f"{len(contest.gold):,} posts with a label in '{column}'. "
    if contest.head.positive:
        line += f"Positive means {contest.head.positive[0]}."
    else:
        line += f"Each figure is a mean over {len(contest.head.labels)} classes."
    if left_out := labelled - len(contest.gold):
        line += (
            f" Left out {left_out:,} more whose post is empty or too long, or has no prediction."
        )
    return line
