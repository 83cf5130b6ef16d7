"""Copy a model folder, and add its model card."""

from pathlib import Path

from affront.files import atomic, link_tree, write_text
from affront.models.folder import read_manifest, seal
from affront.report.card import model_card
from affront.report.tables import read_tables
from affront.workflow.steps.command import run


def main(model: Path, tables: Path, moderation: list[Path], out: Path) -> None:
    manifest, found = read_manifest(model), read_tables(tables)
    for report in moderation:
        found["means"] = read_tables(report / "tables")["means"]
    with atomic(out) as draft:
        link_tree(model, draft)
        write_text(draft / "README.md", model_card(manifest, found))
        seal(draft, manifest, ["README.md"])


if __name__ == "__main__":
    run(main)
