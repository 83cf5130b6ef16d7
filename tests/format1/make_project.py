"""Made project.tar.xz, on a tiny model of models.tar.xz. Do not run it again: add a new format."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from affront.policy import Policy
from affront.review.erasing import erase
from affront.review.filters import Filter
from reviewing import WEEK, decide, exported, make_project

HERE = Path(__file__).parent

with TemporaryDirectory() as models, TemporaryDirectory() as scratch:
    shutil.unpack_archive(HERE / "models.tar.xz", models)
    folder = Path(scratch)
    more = [
        [at, "eve", "", f"{'lovely day' if at % 2 else 'you idiot'} {at}"] for at in range(9, 23)
    ]
    project = make_project(folder, WEEK + more, f"{models}/abc-compact")
    project.set_policy(Policy(allow=("noob",), block=("helped",)))
    for post in range(9, 23):
        decide(project, "keep" if post % 2 else "remove", post=post)
    decide(project, "skip", post=2)
    project.suggest("from a server", remove=False)
    erase(project, Filter("any", author="dee"))
    rows = exported(project)
    scores = list(project.scorer().predict([row["text"] for row in rows])["score"])
    (folder / "export.csv").unlink()
    (folder / "expected.json").write_text(json.dumps({"export": rows, "scores": scores}))
    shutil.make_archive(str(HERE / "project"), "xztar", folder)
