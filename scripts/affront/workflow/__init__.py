"""What the Snakefile needs to plan a run, and its steps. None of it imports Snakemake."""

from pathlib import Path

_INSTALLED = Path(__file__).parents[1] / "_workflow"
FOLDER = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parents[3]  # the Snakefile's
DEFAULT_CONFIG = FOLDER / "config.yaml"
