"""The look that all figures share, and saving them as PNG and PDF."""

import warnings
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from affront.files import atomic

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]
MARKERS = "osD^vPX*"

matplotlib.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 10,
        "figure.constrained_layout.use": True,
        "font.size": 9,
        "grid.color": "#e6e6e6",
        "legend.frameon": False,
        "text.parse_math": False,  # a label may have dollar signs
    }
)


def draw_confusion(axes: Axes, counts: pd.DataFrame) -> None:
    """`counts` has gold down and predicted across. The shade is the share of the gold row."""
    shares = counts.div(counts.sum(axis=1), axis=0).fillna(0).to_numpy()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for gold, row in enumerate(counts.to_numpy()):
        for predicted, posts in enumerate(row):
            colour = "white" if shares[gold, predicted] > 0.55 else "black"
            axes.text(predicted, gold, f"{posts:.0f}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(counts)), counts.columns)
    axes.set_yticks(range(len(counts)), counts.index)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def png(figure: Figure) -> bytes:
    image = BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the tables spell a label that the font lacks
        figure.savefig(image, dpi=130, metadata={"Software": None})
    figure.set_layout_engine("none")  # laid out already
    return image.getvalue()


def save_figures(figures: Mapping[str, Figure], folder: Path) -> None:
    with atomic(folder) as draft:
        draft.mkdir()
        for name, figure in figures.items():
            (draft / f"{name}.png").write_bytes(png(figure))
            figure.savefig(draft / f"{name}.pdf", metadata={"CreationDate": None})
