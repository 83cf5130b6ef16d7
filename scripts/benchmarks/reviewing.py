"""The rows of `affront review`: its speed. SCALE=0.1 makes them a tenth as large."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil

from affront.http.keys import VARIABLE
from affront.models.feedback import LEARNED
from affront.review.importing import Options, add_files
from affront.review.project import Project
from benchmarks.posts import write_posts
from benchmarks.serving import SCALE, Rows, row
from benchmarks.timing import Measure, process, race

MODEL = os.environ.get("MODEL", "compact")
SCORED, COPIES, DECISIONS = 5000, round(200 * SCALE), 200
START, YEAR = 1_767_225_600, 365 * 86_400  # 2026
FILTERS = {
    "the queue": {},
    "all undecided": {"state": "undecided"},
    "the sample": {"state": "sample"},
    "a category": {"state": "any", "category": "insult"},
    "a language": {"state": "any", "language": "en"},
    "an author": {"state": "any", "author": "user7"},
    "a month": {"state": "any", "since": "2026-03-01", "until": "2026-03-31"},
    "a rare word": {"state": "any", "search": "quixotic"},
    "a common word": {"state": "undecided", "search": "the"},
}

Call = Callable[..., Any]


def write_export(path: Path, count: int) -> Path:
    posts = pd.read_csv(write_posts(path, count))
    times = pd.to_datetime(START + posts["id"] * (YEAR // count), unit="s")
    posts.assign(author="user" + (posts["id"] % 997).astype(str), time=times).to_csv(
        path, index=False
    )
    return path


def review_import(folder: Path) -> Rows:
    file = write_export(folder / "posts.csv", count := round(30_000 * SCALE))
    scoring = process(
        "-m", "affront", "score", file, "--model", MODEL, "-o", folder / "out.csv", "--force"
    )

    def importing() -> Measure:
        """Until the page answers."""
        started = time.perf_counter()
        with served(file, "--model", MODEL, "--project", folder / str(started)) as (call, server):
            call("project")
            return Measure(time.perf_counter() - started, megabytes(server))

    return race(f"import {count:,} posts", importing, [("affront score", scoring, 0.67)], 3)


def large_project(folder: Path) -> Project:
    """Copies of stored rows, as other posts: scoring a million would take ten minutes."""
    with Project.creating(folder / "large", MODEL) as project:
        add_files(project, [write_export(folder / "posts.csv", SCORED)], Options())
        with project.store.writing() as db:
            for copy in range(1, COPIES):
                shift = copy * SCORED
                db.execute(
                    f"""INSERT INTO posts SELECT id + {shift}, source, id + {shift}, random(),
                    random(), random(), author || '-{copy % 50}', time, language,
                    0.5 + random() / 1.85e19, score, priority * (1 + random() / 1e22), reasons,
                    NULL, NULL FROM posts WHERE id <= {SCORED}"""
                )
                for table, rest in (
                    ("texts", "folded"),
                    ("details", "text, cells, predicted"),
                    ("features", "vector"),
                ):
                    rows = f"SELECT post + {shift}, {rest} FROM {table} WHERE post <= {SCORED}"
                    db.execute(f"INSERT INTO {table} {rows}")
    return Project.open(folder / "large")


def review_speed(folder: Path) -> Rows:
    """Over HTTP, while the project learns and ranks again in the background."""
    project, waits = large_project(folder), []
    with served("--project", project.folder) as (call, server):
        post = None
        for number in range(DECISIONS):
            if number % 10 == 0:  # the page fetches this in the background
                among = [entry["id"] for entry in call("list", filter={})["posts"]]
            started = time.perf_counter()
            if post:
                chosen = {
                    "filter": {"state": "any", "post": post["id"]},
                    "seen": post["itself"]["stamp"],
                }
                decision = "remove" if post["reasons"] and number % 3 else "keep"
                call("decide", **chosen, decision=decision, scope="post", moderator="bench")
            post = call("take", page="bench", among=among, filter={})
            waits.append(time.perf_counter() - started)
        filters = {
            name: float(np.median([timed(call, "list", filter=wanted) for _ in range(3)]))
            for name, wanted in FILTERS.items()
        }
        figures, size = timed(call, "figures"), megabytes(server)
    (project.folder / LEARNED).unlink()
    with project.store.writing() as db:
        db.execute("DELETE FROM settings WHERE name = 'ranked'")
    limits = {
        "decide and get the next, 95th percentile": (float(np.percentile(waits, 95)), 0.1),
        **{f"filter by {name}": (seconds, 1) for name, seconds in filters.items()},
        "the figures": (figures, 10),
        "learn and rank again": (timed(project.update), 10),
    }
    work = f"review {SCORED * COPIES:,} posts"
    return [
        found
        for name, (seconds, limit) in limits.items()
        for found in row(
            f"{work}: {name}", Measure(seconds, size), "its limit", Measure(limit, 0), 1
        )
    ]


def timed(work: Call, *arguments: Any, **keywords: Any) -> float:
    started = time.perf_counter()
    work(*arguments, **keywords)
    return time.perf_counter() - started


def megabytes(server: psutil.Process) -> float:
    return server.memory_info().rss / 2**20


@contextmanager
def served(*arguments: object) -> Iterator[tuple[Call, psutil.Process]]:
    command = [sys.executable, "-m", "affront", "review", "--no-browser", "--port", "0"]
    with psutil.Popen(
        [*command, *map(str, arguments)],
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {VARIABLE: ""},
    ) as server:
        try:
            found = next(filter(None, (re.search(r"//(\S+\d)", line) for line in server.stderr)))
            with closing(HTTPConnection(found[1])) as connection:

                def call(name: str, **request: Any) -> Any:
                    connection.request("POST", f"/api/{name}", json.dumps(request))
                    answer = connection.getresponse()
                    assert answer.status == 200, answer.read()
                    return json.load(answer)

                yield call, server
        finally:
            server.terminate()
