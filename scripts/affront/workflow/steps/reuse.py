"""Make a model folder that has another's weights and its own settings."""

from pathlib import Path

from affront.models.manifest import Manifest
from affront.training.fitting import reuse_weights
from affront.workflow.steps.command import run


def main(manifest: Manifest, source: Path, out: Path) -> None:
    reuse_weights(source, manifest, out)


if __name__ == "__main__":
    run(main)
