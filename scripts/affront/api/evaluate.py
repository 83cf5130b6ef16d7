"""`affront.evaluate`."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from affront.api import entrants
from affront.api.entrants import Entrant, ModelOutput
from affront.errors import AffrontError
from affront.evaluation.contest import Contest
from affront.policy import Policy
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
    policy: str | os.PathLike[str] | Policy | None = None,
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
    folder = None if out is None else Path(out).expanduser()
    if folder:
        check_writable(
            folder, force, [one for one in as_list(data) if isinstance(one, str | os.PathLike)]
        )
    gold, given = numbered(label, "--label"), numbered(predictions, "--predictions")
    if not gold:
        raise AffrontError("say which column has the labels")
    models = as_list(model) or ([] if given else BUNDLED_NAMES[:1])
    if policy is not None and not models:
        raise AffrontError("--policy applies to a model, not to --predictions: give --model too")
    scorers = load_scorers(models, trust, threshold=threshold, policy=policy)
    read = read_rows(
        data,
        None if text is None else str(text),
        gold | given | ({} if by is None else {"by": Column(str(by), "--by")}),
        Hints(sheet=sheet, encoding=encoding, header=header),
        needs_text=bool(scorers) or text is not None,
    )
    for key in gold:
        read.rows[key] = labels.tidied(read.rows[key])
        labels.check_classes(read.rows[key], read.names[key])
    rows = read.rows.dropna(subset=list(gold), how="all").reset_index(drop=True)
    named, remarks = as_list(positive), read.remarks
    if not all(labels.is_harmless(one) for key in gold for one in rows[key].dropna().unique()):
        labels.check_named(
            named, [one for key in gold | given for one in rows[key].dropna().unique()]
        )
    if by is not None:
        rows["group"] = group_names(rows["by"], read.names["by"])
    outputs = {name: ModelOutput(scorer, rows["text"]) for name, scorer in scorers.items()}

    parts = []
    for key in gold:
        column, classes = read.names[key], rows[key].dropna().unique()
        found = {name: output.entrant(column, classes) for name, output in outputs.items()}
        for other in given:
            name = distinct(read.names[other], found)
            found[name] = entrants.from_column(rows[other], name, classes, named, threshold)
        places, contest = on_shared_rows(rows[key], column, named, found)
        parts.append(Part(column, contest, rows.iloc[places].reset_index(drop=True)))
        remarks.append(describe(contest, column, rows[key].count()))
        remarks += [
            f"{name} has no head called '{column}', so its worst head counts."
            for name, output in outputs.items()
            if output.head_for(column) is None
        ]
    remarks += [
        f"{name} reads only {languages_of(scorers[name])}. "
        f"The {output.foreign:,} other post(s) are counted too."
        for name, output in outputs.items()
        if output.foreign
    ]
    result = Evaluation.of(parts, remarks, read.names.get("by"))
    if folder:
        result.write(folder)
    return result


def numbered(names: object, option: str) -> dict[str, Column]:
    return {f"{option} {at}": Column(str(name), option) for at, name in enumerate(as_list(names))}


def load_scorers(
    models: Sequence[Model], trust: str | Collection[str], **rules: Any
) -> dict[str, Scorer]:
    """`rules` that are given take the place of a Scorer's own."""
    scorers: dict[str, Scorer] = {}
    changes = {key: value for key, value in rules.items() if value is not None}
    arguments: dict[str, Any]
    for model in models:
        if isinstance(model, Scorer):
            arguments, name = model.arguments, Path(model.arguments["model"]).name
        else:  # what `affront.train` returns knows its own class
            arguments = {"model": model, "trust": getattr(model, "trust", ())}
            name = os.fspath(model)
        if not isinstance(model, Scorer) or changes:
            model = Scorer(**{**arguments, **changes, "trust": trust or arguments["trust"]})
        scorers[distinct(name, scorers)] = model
    return scorers


def languages_of(scorer: Scorer) -> str:
    languages = scorer.manifest.languages
    return "English" if languages == ("en",) else ", ".join(languages)


def distinct(name: str, taken: Collection[str]) -> str:
    return f"{name} ({len(taken) + 1})" if name in taken else name


def group_names(cells: pd.Series, column: str) -> pd.Series:
    names = labels.tidied(cells).fillna("(blank)")
    if (count := names.nunique()) > MOST_GROUPS:
        raise AffrontError(f"'{column}' (--by) has {count:,} values; the limit is {MOST_GROUPS}")
    return names


def on_shared_rows(
    gold: pd.Series, column: str, positive: Sequence[object], found: dict[str, Entrant]
) -> tuple[np.ndarray, Contest]:
    """A test is paired only if every system is measured on the same posts."""
    places = np.flatnonzero(np.all([gold.notna(), *(one.known for one in found.values())], axis=0))
    if not len(places):
        raise AffrontError(f"no row has both a label in '{column}' and a prediction")
    kept = {name: one.among(places) for name, one in found.items()}
    return places, entrants.contest(gold.iloc[places], column, positive, kept)


def describe(contest: Contest, column: str, labelled: int) -> str:
    line = f"{len(contest.gold):,} posts with a label in '{column}'. "
    if contest.head.positive:
        line += f"Positive means {contest.head.positive[0]}, against {contest.head.labels[0]}."
    else:
        line += f"Each figure is a mean over {len(contest.head.labels)} classes."
    if left_out := labelled - len(contest.gold):
        line += (
            f" Left out {left_out:,} more whose post is empty or too long, or has no prediction."
        )
    return line
