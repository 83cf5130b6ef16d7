"""The figures of an experiment, each drawn from one table."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from affront.report.cells import heading, intervals
from affront.report.drawing import COLOURS

SCORE_PANELS_PER_ROW, MAP_PANELS_PER_ROW = 4, 4


def system_names(table: pd.DataFrame) -> pd.Series:
    if "other_data" not in table:
        return table["system"]
    return table["system"] + np.where(table["other_data"].notna(), " †", "")


def scores(results: pd.DataFrame) -> Figure:
    """A panel for each corpus. A row that has no interval is a shared task's winner."""
    corpora = intervals(results)
    is_ours = results[[low for low, _ in corpora.values()]].notna().any(axis=1)
    ours, places = results[is_ours], np.arange(is_ours.sum())
    rows, columns = (
        -(-len(corpora) // SCORE_PANELS_PER_ROW),
        min(len(corpora), SCORE_PANELS_PER_ROW),
    )
    figure = Figure((max(5, 1.5 + 1.8 * columns), 0.3 + rows * (0.8 + 0.22 * len(ours))))
    grid = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    for axes, (corpus, (low, high)) in zip(grid, corpora.items(), strict=False):
        axes.hlines(places, ours[low], ours[high], color=COLOURS[0], alpha=0.4, linewidth=3)
        axes.plot(ours[corpus], places, "o", markersize=4.5)
        for winner in results[corpus][~is_ours].dropna():
            axes.axvline(winner, color=COLOURS[1], linestyle="--", linewidth=1)
        axes.set_yticks(places, system_names(ours))
        axes.set(title=heading(corpus), ylim=(len(ours) - 0.5, -0.5))
        axes.tick_params(labelbottom=True)
        axes.grid(axis="x")
    for axes in grid[len(corpora) :]:
        axes.remove()
    figure.supxlabel("macro-F1 on test", fontsize=10)
    return figure


def short_labels(corpora: Sequence[str]) -> dict[str, str]:
    """A first word that they all have is left out."""
    words = {corpus: heading(corpus).partition(" ") for corpus in corpora}
    is_shared = len({(first, gap) for first, gap, _ in words.values()}) == 1
    return {name: (is_shared and rest) or heading(name) for name, (_, _, rest) in words.items()}


def heat_maps(matrix: pd.DataFrame) -> Figure:
    """A panel for each system, on one scale. A frame marks a corpus's own test set."""
    tested_on, trained_on = list(intervals(matrix)), list(matrix["trained_on"].unique())
    labels = short_labels([*tested_on, *trained_on])
    panels = list(matrix.groupby(system_names(matrix), sort=False))
    rows, columns = -(-len(panels) // MAP_PANELS_PER_ROW), min(len(panels), MAP_PANELS_PER_ROW)
    width, height = max(1.7, 0.45 * len(tested_on)), 0.45 + 0.36 * len(trained_on)
    figure = Figure((2.2 + width * columns, 1.5 + height * rows))
    lowest, highest = matrix[tested_on].min(axis=None), matrix[tested_on].max(axis=None)
    for place, (system, panel) in enumerate(panels):
        axes = figure.add_subplot(rows, columns, place + 1, title=system)
        cells = panel.set_index("trained_on").reindex(trained_on)[tested_on].to_numpy()
        image = axes.imshow(cells, cmap="Blues", vmin=lowest, vmax=highest, aspect="auto")
        for row, column in np.argwhere(~np.isnan(cells)).tolist():
            colour = "white" if cells[row, column] > lowest + 0.62 * (highest - lowest) else "black"
            frame = {"boxstyle": "square", "fill": False, "edgecolor": colour, "linewidth": 0.7}
            is_own = trained_on[row] == tested_on[column]
            text = f"{cells[row, column]:.2f}".removeprefix("0")
            axes.text(
                column,
                row,
                text,
                ha="center",
                va="center",
                color=colour,
                bbox=frame if is_own else None,
            )
        axes.set_xticks(
            range(len(tested_on)), [labels[name] for name in tested_on], rotation=35, ha="right"
        )
        axes.set_yticks(range(len(trained_on)), [labels[name] for name in trained_on])
        is_lowest = place // columns == rows - 1
        axes.tick_params(length=0, labelleft=place % columns == 0, labelbottom=is_lowest)
        axes.spines[:].set_visible(False)
    figure.colorbar(image, ax=figure.axes, label="macro-F1", shrink=min(1, 1.5 / rows))
    figure.supxlabel("tested on", fontsize=10)
    figure.supylabel("trained on", fontsize=10)
    return figure


def draw_all(tables: Mapping[str, pd.DataFrame]) -> dict[str, Figure]:
    drawers = {
        "scores": ("results_test", scores),
        "cross_corpus": ("cross_corpus_matrix", heat_maps),
    }
    return {name: draw(tables[table]) for name, (table, draw) in drawers.items() if table in tables}
