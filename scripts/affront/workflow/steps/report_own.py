"""Draw the figures and write the page for a user's data set."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from affront.files import read_json
from affront.report.drawing import draw_confusion, save_figures
from affront.report.page import write_page
from affront.workflow.steps.command import run


def trade_off(points: pd.DataFrame) -> Figure:
    figure = Figure((6.5, 3.6))
    axes = figure.subplots()
    for name, label in ("precision", "precision"), ("recall", "recall"), ("queue", "share flagged"):
        axes.plot(points["threshold"], points[name], label=label)
        axes.fill_between(
            points["threshold"], points[f"{name}_low"], points[f"{name}_high"], alpha=0.15
        )
    axes.axvline(
        points["threshold"][points["verdict"] != ""].item(),
        color="black",
        linestyle=":",
        label="chosen",
    )
    axes.set(xlabel="threshold", xlim=(0, 1), ylim=(0, 1.02))
    axes.grid()
    figure.legend(loc="outside upper center", ncols=4)
    return figure


def confusion(cells: pd.DataFrame) -> Figure:
    side = 2.4 + 0.45 * cells["gold"].nunique()
    figure = Figure((side, side))
    axes = figure.add_subplot(xlabel="the model's label", ylabel="your label")
    draw_confusion(axes, cells)
    axes.tick_params("x", labelrotation=30, labelrotation_mode="xtick")
    return figure


def main(findings: Path, out_figures: Path, out_page: Path) -> None:
    found = read_json(findings)
    tables = {name: pd.DataFrame(**table) for name, table in found["tables"].items()}
    drawers = {"thresholds": trade_off, "confusions": confusion}
    save_figures(
        {name: draw(tables[name]) for name, draw in drawers.items() if name in tables}, out_figures
    )
    write_page("own.html", tables, out_figures, out_page, findings=found["lines"])


if __name__ == "__main__":
    run(main)
