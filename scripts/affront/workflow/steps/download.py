"""Fetch one pinned file or one Hugging Face model."""

from pathlib import Path

from affront.corpora.download import fetch_file, fetch_model
from affront.models.manifest import Settings
from affront.workflow.steps.command import run


def main(settings: Settings, out: Path) -> None:
    fetch = fetch_model if "model" in settings else fetch_file
    fetch(**settings, out=out)


if __name__ == "__main__":
    run(main)
