"""Review projects for tests, and doing to them what the page does."""

import csv
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import keywords
from affront.review import decisions, queue
from affront.review.export import export
from affront.review.filters import Filter
from affront.review.importing import Options, add_files
from affront.review.project import Project

NAMES = ["id", "author", "time", "text"]
WEEK = [
    ["1", "ana", "2026-05-04 09:00", "Thanks, that helped"],
    ["2", "bob", "2026-05-04 10:00", "Well, damn"],
    ["3", "bob", "2026-05-05 11:00", "Good morning. You are an idiot. See you at the meeting."],
    ["4", "cy", "2026-05-12 12:00", "I know where you live"],
    ["5", "bob", "2026-05-12 13:00", "what a noob"],
    ["6", "cy", "2026-05-13 14:00", "What a N00B"],
    ["7", "dee", "2026-05-14 15:00", "Vielen Dank für die Hilfe, das ist wirklich SCHÖN"],
    ["8", "dee", "2026-05-14 16:00", ""],
]


def write_csv(path, rows, names=NAMES):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([names, *rows])
    return path


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def make_project(parent, rows=WEEK, model=None):
    """By default on the keywords model, whose scores are known beforehand."""
    if model is None:
        (parent / "keywords").mkdir(parents=True)
        model = str(keywords.save(parent / "keywords"))
    with Project.creating(parent / "forum", model, [keywords.CLASS]) as project:
        add(project, rows)
    return Project.open(parent / "forum", [keywords.CLASS])


def add(project, rows, names=NAMES, positive=(), day_first=None, **columns):
    file = write_csv(project.folder.parent / "posts.csv", rows, names)
    return add_files(project, [file], Options(columns, positive, day_first))[0]


def shown(project, state="queue", **wanted):
    return [post["id"] for post in queue.listing(project.store, Filter(state, **wanted))["posts"]]


def decide(project, decision, state="any", moderator="mo", **wanted):
    wanted, scope = Filter(state, **wanted), "post" if "post" in wanted else "filter"
    seen = queue.listing(project.store, wanted)["stamp"]
    return decisions.decide(project.store, wanted, seen, decision, scope, moderator)


def exported(project):
    export(project, out := project.folder.parent / "export.csv")
    return read_csv(out)


def decided(project):
    return {row["id"]: row["decision"] for row in exported(project) if row["decision"]}


@contextmanager
def reviewing(*arguments, key=None):
    """`affront review` on a free port. Yields the process, with the page's address as its `url`."""
    command = [sys.executable, "-m", "affront", "review", "--no-browser", "--port", "0"]
    command += ["--trust", keywords.CLASS, *map(str, arguments)]
    env = os.environ | {"AFFRONT_KEY": key or "", "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = ""
            while not (found := re.search(r"http://\S+\d", said)):
                said += (line := server.stderr.readline())
                assert line, said
            server.url = found[0]
            yield server
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()
