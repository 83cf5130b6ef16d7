"""What a run says before it starts, and after it fails."""

import re
from collections.abc import Iterable
from pathlib import Path

from affront.corpora.assets import MINILM, MINILM_12
from affront.corpora.olid import OLID, TARGET, TYPE
from affront.provenance import cpu_fact
from affront.workflow.plan import Plan, Run
from affront.workflow.recipes import settings_of

FAILED_LOG = re.compile(r"^\s*log: (.+?)(?:, .*)? \(check log file", re.MULTILINE)

# Measured on OLID (docs/speed.md), but for the GPU's, which is a guess.
POSTS = {TYPE.name: 3_400, TARGET.name: 2_900}
ALL_POSTS = 10_000
POSTS_PER_SECOND = {"bf16": 20, "fp32": 5, "gpu": 400}  # BERT-base, on one core or one GPU
COST_BESIDE_BERT = {MINILM: 0.14, MINILM_12: 0.3}
CORE_SECONDS = {"light": 6, "kernel": 8, "recurrent": 125}


def fine_tuning_speed(cores: int, gpus: int) -> float:
    if gpus:
        return POSTS_PER_SECOND["gpu"] * gpus
    return POSTS_PER_SECOND["bf16" if "bf16" in cpu_fact("flags") else "fp32"] * cores


def seconds_to_train(plan: Plan, run: Run, cores: int, gpus: int) -> float:
    row, settings = plan.catalogue.trained(run.system), settings_of(plan, run)
    if row.cost != "finetune":
        return CORE_SECONDS[row.cost] / cores
    posts = POSTS.get(run.task, ALL_POSTS) * (1 + len(settings.get("paraphrases", [])))
    if row.teacher:
        posts = plan.catalogue.trained(row.teacher).teaches or posts
    seen = posts * settings.get("epochs", 0)
    if settings.get("max_steps"):
        seen = min(seen, settings["max_steps"] * settings["batch_size"])
    seen *= 1 - settings.get("frozen_share", 0) * 2 / 3  # the backward pass is two thirds
    sizes = sum(COST_BESIDE_BERT.get(name, 1) for name in settings["encoders"])
    seen += (row.teaches or 0) / 3
    return seen * sizes / fine_tuning_speed(cores, gpus)


def forecast(plan: Plan, runs: Iterable[Run], cores: int, gpus: int) -> str | None:
    """How long the training on OLID will take on this machine, if that is worth saying."""
    minutes = (
        sum(
            seconds_to_train(plan, run, cores, gpus)
            for run in runs
            if run.dataset.name == OLID.name
        )
        / 60
    )
    if minutes < 3:
        return None
    duration = f"{minutes:.0f} minutes" if minutes < 120 else f"{minutes / 60:.1f} hours"
    hardware = f"{gpus} GPU(s)" if gpus else f"{cores} core(s)"
    return (
        f"Training will take roughly {duration} on {hardware}. Progress is in results/logs/. "
        "A run that is stopped carries on where it was."
    )


def failures(snakemake_log: str) -> str:
    """Each failed job's cause and log. Of many failed downloads, one says it all."""
    causes: dict[str, str] = {}
    for path in map(Path, FAILED_LOG.findall(snakemake_log)):
        lines = path.read_text(errors="replace").strip().splitlines() if path.exists() else []
        last = lines[-1] if lines else ""
        if not re.match(r"error: |[\w.]+(Error|Exception)\b", last):
            last = "error: the job was killed, or ran out of memory or time"
        causes.setdefault(
            "download" if "cannot download" in last else last, f"{last}\n  log: {path}"
        )
    return "\n".join(causes.values())
