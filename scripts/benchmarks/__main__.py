"""Times affront and its peers in turn. To run only some rows: make bench ROWS="linear gru"."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from affront import workflow
from affront.provenance import provenance, usable_cores
from affront.report.tables import write_tsv
from affront.workflow.machine import nvidia_cards
from benchmarks.gpu import gpu_scoring, gpu_training
from benchmarks.posts import write_posts
from benchmarks.replay import replay_other_ideas, replay_unseen
from benchmarks.reviewing import review_import, review_speed
from benchmarks.serving import overload, serving, serving_memory
from benchmarks.stages import labelled_posts
from benchmarks.timing import ROUNDS, Contender, process, race

OUT = Path("results/benchmarks.tsv")
OURS = "--snakefile", workflow.FOLDER / "Snakefile"
PEER_SAMPLE = 320  # toxic-bert would take half an hour over a whole file

Rows = list[dict[str, Any]]
scoring = partial(process, "-m", "benchmarks.scoring_work")
training = partial(process, "-m", "benchmarks.training_work", self_timed=True)


def score(file: Path, model: str, units: int) -> Contender:
    output = "-o", file.with_name("ours.csv"), "--force"
    return process("-m", "affront", "score", file, "--model", model, *output, units=units)


def compact(folder: Path) -> Rows:
    def peer(name: str, count: int) -> Contender:
        return scoring(
            name, "all", write_posts(folder / f"{name}.csv", count), units=count, self_timed=True
        )

    peers = [
        ("toxic-bert, fp32", peer("toxic-bert", PEER_SAMPLE), 100.0),
        ("toxic-bert, at its best", peer("toxic-bert-tuned", 4 * PEER_SAMPLE), 10.0),
    ]
    ours = score(write_posts(folder / "posts.csv", 30_000), "compact", 30_000)
    return race("score 30,000 posts, compact", ours, peers, ROUNDS)


def linear(folder: Path, count: int = 1_000_000, long_share: float = 0) -> Rows:
    file = write_posts(folder / "posts.csv", count, long_share)
    peer = ("alt-profanity-check", scoring("profanity-check", "all", file, units=count), 2.0)
    work = f"score {count:,} posts, {long_share:.0%} long, linear"
    return race(work, score(file, "linear", count), [peer], ROUNDS)


def lengths(folder: Path) -> Rows:
    """toxic-bert cuts a long post short, so compact races its own pace on tweets, byte for byte."""

    def by_the_byte(count: int, long_share: float) -> Contender:
        file = write_posts(folder / f"{count}.csv", count, long_share)
        return score(file, "compact", file.stat().st_size)

    rows, tweets = [], [("compact on tweets", by_the_byte(6000, 0), 0.5)]
    for count, long_share in (60, 1.0), (3000, 0.01):
        work = f"score {count:,} posts, {long_share:.0%} long, compact"
        rows += race(work, by_the_byte(count, long_share), tweets, ROUNDS)
        rows += linear(folder, 100 * count, long_share)
    return rows


def latency(folder: Path) -> Rows:
    file, rows = write_posts(folder / "posts.csv", 150), []
    for percentile in (50, 99):
        ours, theirs = (
            scoring(name, percentile, file, self_timed=True) for name in ("compact", "toxic-bert")
        )
        rows += race(
            f"one post, {percentile}th percentile", ours, [("toxic-bert", theirs, 20)], ROUNDS
        )
    return rows


def start(folder: Path) -> Rows:
    loading = scoring("toxic-bert", "load", "-")
    commands = {"score --post": (["score", "--post", "Hello there"], 8), "--help": (["--help"], 25)}
    return [
        row
        for name, (arguments, target) in commands.items()
        for row in race(
            f"affront {name}",
            process("-m", "affront", *arguments),
            [("loading toxic-bert", loading, target)],
            ROUNDS,
        )
    ]


def bert(folder: Path) -> Rows:
    """Batches of like length are 4% padding among 960 posts, and 0.4% among 10,000."""
    few, file = write_posts(folder / "few.csv", 64), write_posts(folder / "posts.csv", 960)
    peers = [
        ("Trainer, defaults", training("trainer", few), 7.0),
        ("Trainer, at its best", training("trainer-tuned", file), 1.3),
        ("the matrix products alone", training("limit", file), 0.75),
    ]
    return race("fine-tune BERT-base", training("bert", file), peers, ROUNDS)


def reaching(folder: Path) -> Rows:
    """One round. The Trainer is stopped short once it has taken five times as long."""
    contender = partial(process, "-m", "benchmarks.reaching_work", self_timed=True)
    ours = contender("ours")()
    peer = ("Trainer, at its best", contender("theirs", 5 * ours.seconds), 4)
    return race("train to .771 on dev", lambda: ours, [peer], 1)


def gru(folder: Path) -> Rows:
    file = write_posts(folder / "posts.csv", 1280)
    return race(
        "train the GRU",
        training("gru", file),
        [("plain packed batches", training("plain-gru", file), 2)],
        ROUNDS,
    )


def tokenizer(folder: Path) -> Rows:
    file = write_posts(folder / "posts.csv", 20_000)
    ours, theirs = (
        scoring(name, "all", file, units=20_000, self_timed=True) for name in ("tokenizer", "nltk")
    )
    return race("tokenize", ours, [("NLTK's TweetTokenizer", theirs, 2)], ROUNDS)


def own_labels(folder: Path) -> Rows:
    """The same steps as jobs show what starting a process for each would cost."""
    rows = []
    for count in 1000, 10_000:
        labelled_posts(folder, count).to_csv(file := folder / f"{count}.csv", index=False)
        options = "--text", "text", "--label", "a", "-o", folder / "model", "--force"
        config = f"datasets={{own: {{file: '{file}', text: text, label: a}}}}"
        jobs = snakemake(folder / "jobs", *OURS, "own", "--forceall", "--config", config)
        ours = process("-m", "affront", "train", file, *options)
        rows += race(f"train on {count:,} labels", ours, [("snakemake own", jobs, 1)], ROUNDS)
    return rows


def snakemake(folder: Path, *arguments: object) -> Contender:
    folder.mkdir(exist_ok=True)
    return process("-m", "snakemake", "--cores", 2, *arguments, cwd=folder)


def planning(folder: Path) -> Rows:
    """The demo has the rules of the full DAG, and can be finished in minutes."""
    (folder / "Snakefile").write_text("rule all:\n    input: 'Snakefile'\n")
    dry_run, demo = (snakemake(folder, *OURS, word) for word in ("--dry-run", "demo"))
    demo()
    rows = []
    for work, ours, empty in (
        ("dry run of the full DAG", dry_run, snakemake(folder, "--dry-run")),
        ("the demo with nothing to do", demo, snakemake(folder)),
    ):
        rows += race(work, ours, [("an empty workflow", empty, 0.4)], ROUNDS)
    return rows


def crowding(folder: Path) -> Rows:
    """One round: a part of the demo, with --cores at four times the truth."""
    part = "demo", "--config", "systems=[ensemble,utfpr-scratch]", "beyond=[]", "jamming=[]"
    crowded, usual = (
        snakemake(folder / f"on{cores}", *OURS, "--cores", cores, *part)
        for cores in (4 * usable_cores(), usable_cores())
    )
    return race("too many --cores", crowded, [("as many as there are", usual, 0.91)], 1)


ALL = (
    compact,
    linear,
    lengths,
    latency,
    start,
    serving,
    overload,
    serving_memory,
    review_import,
    review_speed,
    replay_unseen,
    replay_other_ideas,
    bert,
    reaching,
    gru,
    tokenizer,
    planning,
    crowding,
    own_labels,
)
ON_GPU = gpu_training, gpu_scoring
BENCHMARKS: dict[str, Callable[[Path], Rows]] = {row.__name__: row for row in (*ALL, *ON_GPU)}


def main(names: list[str]) -> None:
    facts = provenance()
    hardware = {"hardware": f"{facts['threads']} × {facts['processor']}", "commit": facts["commit"]}
    rows: Rows = []
    left_out = [] if nvidia_cards() else [row.__name__ for row in ON_GPU]
    if impossible := [name for name in names if name in left_out]:
        raise SystemExit(f"error: there is no NVIDIA GPU for {', '.join(impossible)}")
    for name in names or [name for name in BENCHMARKS if name not in left_out]:
        with TemporaryDirectory() as folder:
            rows += BENCHMARKS[name](Path(folder))
        write_tsv(pd.DataFrame(rows).assign(**hardware), OUT)
    print(pd.DataFrame(rows).to_string(index=False, float_format="{:.3g}".format))
    print(
        f"A ratio is the peer's time over ours, on {hardware['hardware']}. The table is in {OUT}."
    )


main(sys.argv[1:])
