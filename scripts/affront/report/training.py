"""The report on a model for a user's labels, and the folder that holds both."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from msgspec.structs import replace

from affront.evaluation import measures
from affront.evaluation.metrics import confusion
from affront.files import atomic, link_tree, write_text
from affront.heads import Head
from affront.models import decision
from affront.models.folder import seal
from affront.report import drawing
from affront.report.findings import findings
from affront.report.page import LONGEST_QUOTE, render
from affront.report.tables import write_tsv
from affront.report.training_comparisons import BASELINE, HELD_OUT, TEST, Comparisons, Requests
from affront.training.labelled_posts import LabelledPosts
from affront.training.options import Target
from affront.training.recommendation import Candidate, Recommendation, Threshold

CARD, PAGE, SUMMARY = DOCUMENTS = "README.md", "report.html", "summary.tsv"
SUSPECTS = 30
SHOWN_THRESHOLDS = np.arange(21) / 20


class TrainingReport:
    def __init__(
        self,
        data: LabelledPosts,
        choice: Recommendation,
        target: Target | None,
        requests: Requests | None = None,
    ) -> None:
        self.data, self.choice, self.chosen = data, choice, choice.chosen
        self.lines = tuple(findings(data, choice, target))
        self.comparisons = Comparisons(data, choice, requests or Requests())
        systems = [one.system for one in choice.candidates]
        self.tables = {"comparison": self.comparison(), "test": self.on_test(systems)}
        self.figures: dict[str, Figure] = {}
        self.sections = {}  # each head's title, by the ending of its tables' and figures' names
        for head in self.chosen.heads:
            ending = f"-{head.name}" if head.column else ""
            self.sections[ending] = head.column
            if threshold := self.chosen.thresholds.get(head.name):
                self.tables[f"thresholds{ending}"] = threshold_table(threshold)
                self.figures[f"thresholds{ending}"] = trade_off(threshold)
            self.figures[f"confusions{ending}"] = confusion_figure(self.confusion(head))
            self.tables[f"suspects{ending}"] = self.suspects(head)

    def comparison(self) -> pd.DataFrame:
        def row(one: Candidate) -> dict[str, object]:
            gap = self.choice.gaps[one.system]
            shown = {name: one.mean(name).value for name in ("precision", "recall", "auc")}
            if one.heads[0].positive:
                shown["queue"] = one.outputs(self.data.held_out)[1].mean()
            return (
                {"system": one.system, **one.mean("macro_f1").columns("macro_f1"), **shown}
                | dict(
                    zip(
                        ("behind_best", "behind_low", "behind_high"),
                        (gap.value, *gap.interval),
                        strict=True,
                    )
                )
                | {"verdict": self.choice.verdicts[one.system]}
            )

        return pd.DataFrame(map(row, self.choice.candidates))

    def on_test(self, systems: Iterable[str]) -> pd.DataFrame:
        scored = self.comparisons.scored.get(TEST, {})
        return pd.DataFrame(
            {"system": system}
            | ({"label": head.column} if head.column else {})
            | measures.as_columns(scored[system].measures[head.name])
            for system in systems
            for head in self.chosen.heads
            if scored
        )

    @cached_property
    def scores(self) -> dict[str, pd.DataFrame]:
        """The systems' tables with the baseline in them, and the paired tests."""
        systems, held_out = self.tables["comparison"], self.comparisons.scored[HELD_OUT]
        if self.comparisons.adds_baseline:
            baseline = held_out[BASELINE]
            row = {"system": BASELINE, **baseline.mean("macro_f1").columns("macro_f1")}
            row |= {name: baseline.mean(name).value for name in ("precision", "recall", "auc")}
            systems = pd.concat([systems, pd.DataFrame([row | {"verdict": "baseline"}])])
        return {
            "comparison": systems,
            "test": self.on_test(held_out),
            "comparisons": self.comparisons.table(),
        }

    def labelled(self, head: Head) -> np.ndarray:
        return self.data.held_out & pd.notna(self.data.gold(head))

    def confusion(self, head: Head) -> pd.DataFrame:
        rows = self.labelled(head)
        labels = decision.labels(head, self.chosen.predicted(head, rows))
        matrix = confusion(self.data.gold(head)[rows], labels, head.labels)
        return pd.DataFrame(matrix, list(head.labels), list(head.labels))

    def suspects(self, head: Head) -> pd.DataFrame:
        """The labels that a model which never saw them finds least likely."""
        rows = self.labelled(head)
        probabilities = pd.DataFrame(self.chosen.predicted(head, rows).probabilities)
        if probabilities.empty:
            return probabilities
        posts, gold = self.data.posts[rows].reset_index(), self.data.gold(head)[rows]
        table = posts[["file", "row"] if posts["file"].nunique() > 1 else ["row"]].assign(
            your_label=gold,
            its_probability=probabilities.to_numpy()[
                posts.index, probabilities.columns.get_indexer(gold)
            ],
            likeliest=probabilities.idxmax(axis=1),
            post=posts["text"].str.slice(0, LONGEST_QUOTE),
        )
        return table[table["your_label"] != table["likeliest"]].nsmallest(
            SUSPECTS, "its_probability"
        )

    @cached_property
    def html(self) -> str:
        return render(
            "training.html",
            {name: table for name, table in (self.tables | self.scores).items() if len(table)},
            {name: drawing.png(figure) for name, figure in self.figures.items()},
            findings=self.lines,
            sections=self.sections,
            untested=self.comparisons.untested,
            judged_by=self.choice.judged_by,
        )

    def write(self, summary: Path, page: Path) -> None:
        write_tsv(self.tables["comparison"], summary)
        write_text(page, self.html)

    def write_model(self, out: Path) -> None:
        """The chosen system's folder, with its thresholds and this report."""
        closing = (
            "These figures hold for posts like the labelled ones. It has not been audited for bias."
        )
        manifest = replace(
            self.chosen.manifest,
            heads=tuple(self.chosen.heads),
            findings=self.lines,
            at_chance=not self.choice.is_recommended,
        )
        with atomic(out) as draft:
            link_tree(self.chosen.folder, draft)
            self.write(draft / SUMMARY, draft / PAGE)
            write_text(
                draft / CARD,
                "\n\n".join(["# A model for your labels", *self.lines, closing]) + "\n",
            )
            seal(draft, manifest, DOCUMENTS)


def threshold_table(threshold: Threshold) -> pd.DataFrame:
    points = threshold.points.loc[:, "threshold":"queue_high"]
    is_chosen = points.index == threshold.chosen.name
    shown = is_chosen | (points["threshold"].isin(SHOWN_THRESHOLDS) & (points["recall"] > 0))
    return points.assign(verdict=np.where(is_chosen, "chosen", ""))[shown]


def trade_off(threshold: Threshold) -> Figure:
    figure, points = Figure((6.5, 3.6)), threshold.points.query("flagged > 0")
    axes = figure.subplots()
    for name, label in ("precision", "precision"), ("recall", "recall"), ("queue", "share flagged"):
        axes.plot(points["threshold"], points[name], label=label)
        axes.fill_between(
            points["threshold"], points[f"{name}_low"], points[f"{name}_high"], alpha=0.15
        )
    axes.axvline(threshold.chosen["threshold"], color="black", linestyle=":", label="chosen")
    axes.set(xlabel="threshold", xlim=(0, 1), ylim=(0, 1.02))
    axes.grid()
    figure.legend(loc="outside upper center", ncols=4)
    return figure


def confusion_figure(counts: pd.DataFrame) -> Figure:
    side = 2.4 + 0.45 * len(counts)
    figure = Figure((side, side))
    axes = figure.add_subplot(xlabel="the model's label", ylabel="your label")
    drawing.draw_confusion(axes, counts)
    axes.tick_params("x", labelrotation=30, labelrotation_mode="xtick")
    return figure
