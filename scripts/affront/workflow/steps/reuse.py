"""Make a model folder that has another's weights and its own settings."""

from pathlib import Path

from affront.files import atomic, link_tree
from affront.models.folder import read_manifest, seal
from affront.workflow.steps.command import Settings, run


def main(settings: Settings, source: Path, out: Path) -> None:
    with atomic(out) as draft:
        link_tree(source, draft)
        seal(draft, read_manifest(source) | settings | {"seconds": 0})


if __name__ == "__main__":
    run(main)
