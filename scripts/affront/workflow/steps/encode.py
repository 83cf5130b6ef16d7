"""Cache the bundled model's states for each post in a part."""

from pathlib import Path

import numpy as np

from affront.files import atomic
from affront.models.states import States
from affront.workflow.steps.command import run
from affront.workflow.views import read_views


def main(posts: Path, model: Path, out: Path) -> None:
    states = States(model).of(list(read_views("text", [posts])))
    with atomic(out) as draft:
        np.save(draft, states)


if __name__ == "__main__":
    run(main)
