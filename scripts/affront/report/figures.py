"""The figures of a corpus's report, each drawn from one table."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from affront.corpora.olid import OLID
from affront.report.drawing import COLOURS, MARKERS, draw_confusion

PANELS_PER_ROW = 5
SHORT_LABEL = 4  # characters; longer ones are slanted


def beside_papers(table: pd.DataFrame) -> Figure:
    """Each score with its interval, and the paper's where there is one."""
    figure = Figure((7, 1 + 0.2 * len(table)))
    axes = figure.subplots()
    rows = np.arange(len(table))
    axes.hlines(rows, table["low"], table["high"], color=COLOURS[0], alpha=0.4, linewidth=3)
    axes.plot(table["macro_f1"], rows, "o", markersize=4.5, label="ours, with 95% interval")
    if "paper_f1" in table:
        axes.plot(table["paper_f1"], rows, "x", label="the paper")
        figure.legend(loc="outside upper center", ncols=2)
    groups = table["split"]
    if table["task"].nunique() > 1:
        groups = table["task"].str.upper() + " " + groups
    axes.set_yticks(rows, table["system"] + " · " + groups)
    for row in np.flatnonzero(groups != groups.shift())[1:]:
        axes.axhline(row - 0.5, color="#bbbbbb", linewidth=0.6)
    axes.set(xlabel="macro-F1", ylim=(len(table) - 0.5, -0.5))
    axes.grid(axis="x")
    return figure


def learning_curve(table: pd.DataFrame) -> Figure:
    figure = Figure((6, 3.4))
    axes = figure.subplots()
    for (task, system), points in table.groupby(["task", "system"]):
        axes.plot(points["percent"], points["macro_f1"], "o-", label=f"{system}, {task.upper()}")
        axes.fill_between(points["percent"], points["low"], points["high"], alpha=0.15)
    axes.set(
        xlabel="share of the training posts (%)",
        ylabel="macro-F1 on dev",
        xticks=range(10, 101, 10),
    )
    axes.grid(axis="y")
    axes.legend(loc="lower right")
    return figure


def jamming(table: pd.DataFrame) -> Figure:
    figure = Figure((7, 3.6))
    axes = figure.subplots()
    scores = table.set_index("system")
    for number, (system, row) in enumerate(scores.iterrows()):
        axes.plot(
            scores.columns.astype(int), row, marker=MARKERS[number % 8], markersize=4, label=system
        )
    axes.set(xlabel="words jammed (%)", ylabel="macro-F1 on trial", xticks=range(0, 101, 10))
    axes.grid(axis="y")
    figure.legend(loc="outside right center")
    return figure


def disguises(table: pd.DataFrame) -> Figure:
    table = table[table["split"] != "test"]
    scores = table.drop(columns=["split", "system"])
    figure = Figure((7.5, 1 + 0.3 * len(table)))
    axes = figure.subplots()
    loss = scores.rsub(scores["clean"], axis=0).to_numpy()
    image = axes.imshow(loss, cmap="Oranges", vmin=0, vmax=0.4, aspect="auto")
    for (row, column), score in np.ndenumerate(scores.to_numpy()):
        colour = "white" if loss[row, column] > 0.25 else "black"
        axes.text(column, row, f"{score:.2f}", ha="center", va="center", color=colour)
    axes.set_xticks(range(scores.shape[1]), scores.columns, rotation=30, ha="right")
    axes.set_yticks(range(len(table)), table["system"] + " · " + table["split"])
    figure.colorbar(image, label="macro-F1 lost")
    return figure


def confusion_grid(cells: pd.DataFrame) -> Figure:
    panels = list(cells.groupby("system", sort=False))
    rows, columns = -(-len(panels) // PANELS_PER_ROW), min(len(panels), PANELS_PER_ROW)
    labels = cells["gold"].unique()
    longest = max(map(len, labels))
    side = max(1.7, 0.45 * len(labels)) + 0.06 * max(0, longest - SHORT_LABEL)
    figure = Figure((0.9 + side * columns, 0.5 + side * rows))
    for number, (system, panel) in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, number, title=system)
        draw_confusion(axes, panel.pivot(index="gold", columns="predicted", values="posts"))
        if longest > SHORT_LABEL:
            axes.tick_params("x", labelrotation=40, labelrotation_mode="xtick")
    figure.supxlabel("predicted", fontsize=10)
    figure.supylabel("gold", fontsize=10)
    return figure


def draw_all(tables: Mapping[str, pd.DataFrame]) -> dict[str, Figure]:
    on_test = tables["confusions"].query("split == 'test'")
    is_olid = tables["corpus"]["corpus"].item() == OLID.name
    on_dev = tables["scores"].query("split == 'dev'")
    shown = on_dev if is_olid and len(on_dev) else tables["scores"]
    figures = {"scores": beside_papers(tables.get("papers", shown))}
    figures |= {
        f"confusion_{task}": confusion_grid(cells) for task, cells in on_test.groupby("task")
    }
    if is_olid and len(scratch := on_test.query("system == 'utfpr-scratch'")):
        figures["confusion_utfpr"] = confusion_grid(scratch)
    drawers = {"learning_curve": learning_curve, "jamming": jamming, "disguises": disguises}
    return figures | {name: draw(tables[name]) for name, draw in drawers.items() if name in tables}
