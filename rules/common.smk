# The plan, and the functions that turn it into each rule's inputs, params and resources.

import atexit
import os
import re
import shlex
import sys
from pathlib import Path

# In a checkout the package lies in scripts/; in an install, the workflow lies in the package.
HERE = Path(workflow.basedir)
CODE = HERE / "scripts" if (HERE / "scripts/affront").is_dir() else HERE.parents[1]
sys.path.insert(0, str(CODE))

import msgspec

from affront.corpora import assets
from affront.corpora.hatecheck import HATECHECK
from affront.corpora.tweets import HASOC, TWEETEVAL
from affront.errors import AffrontError
from affront.models.classes import SCORED_BY, TRAINED_BY, module_of
from affront.papers.ltl_ude.systems import PIVOTS
from affront.training.systems import Combined, Reused, Trained
from affront.workflow import inputs, integrity, machine, messages, moderation
from affront.workflow.catalogue import MODERATOR
from affront.workflow.datasets import DOWNLOADS
from affront.workflow.digest import code_digest
from affront.workflow.plan import Plan, Run
from affront.workflow.recipes import manifest_of, needs_two_classes, recipe_of
from affront.workflow.reports import Reports
from affront.workflow.targets import Targets


def stop(cause):
    print(f"error: {cause}", file=sys.stderr, flush=True)
    os._exit(1)  # Snakemake would bury any exception's one line under a traceback


try:
    plan = Plan(config)
except AffrontError as error:
    stop(error)

targets = Targets(plan, lambda: workflow.dag_settings.targets)
reports = Reports(targets)

DATA = "results/data/{dataset}"
RUN = "results/runs/{dataset}/{task}/{system}/seed{seed}"
LOGS = "results/logs/{dataset}"
RUN_LOGS = LOGS + "/{task}.{system}.seed{seed}"
REPORT = "results/{report}"
REPORT_LOGS = "results/logs/{report}"
ENVIRONMENT = str(HERE / "envs/affront.yaml")

uses_conda = any(
    method.name == "CONDA" for method in workflow.deployment_settings.deployment_method
)
python = "python" if uses_conda else shlex.quote(sys.executable)
search_path = os.pathsep.join(filter(None, [str(CODE), os.environ.get("PYTHONPATH")]))
PYTHON_STEP = (
    f"PYTHONPATH={shlex.quote(search_path)} RAYON_NUM_THREADS=$OMP_NUM_THREADS "
    f"{python} -m affront.workflow.steps"
)
# A job that asked for no GPU sees none. A rule that may ask runs `step_on_device` instead.
STEP = f"AFFRONT_DEVICE=cpu CUDA_VISIBLE_DEVICES= {PYTHON_STEP}"

if workflow.is_main_process:
    machine.keep_records_with_results()
    for path in integrity.set_aside_damaged():
        logger.warning(f"{path} changed after it was written: it will be made again.")


def any_of(names):
    """A wildcard constraint."""
    return "|".join(map(re.escape, sorted(names))) or "(?!)"


wildcard_constraints:
    dataset=r"[\w-]+",
    task=r"[a-z]+",
    system=r"[\w-]+",
    seed=r"\d+",
    part=r"[\w-]+",
    report=any_of(reports.by_name),


CORPORA = any_of(name for name, dataset in plan.datasets.items() if dataset.heads)


def systems_of_kind(*kinds):
    return any_of(plan.catalogue.of_kind(*kinds))


def dataset_of(wildcards):
    return plan.datasets[wildcards.dataset]


def run_of(wildcards):
    return Run(dataset_of(wildcards), wildcards.task, wildcards.system, int(wildcards.seed))


def as_json(settings):
    """One sorted string: Snakemake misses some changes in any other kind of param."""
    return lambda wildcards: msgspec.json.encode(settings(wildcards), order="sorted").decode()


def step_code(step):
    return lambda wildcards: code_digest(f"affront.workflow.steps.{step}")


def model_code(step, classes=SCORED_BY):
    """A step's code, and that of the class which it finds by name."""
    return lambda wildcards: code_digest(
        f"affront.workflow.steps.{step}",
        module_of(recipe_of(plan, run_of(wildcards)).model, classes),
    )


def manifest_for(step):
    """For a job that makes a model folder: its settings, with the digest of its code."""
    code = model_code(step, TRAINED_BY)
    return as_json(lambda wildcards: manifest_of(plan, run_of(wildcards), code(wildcards)))
