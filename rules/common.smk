# The plan, and the functions that turn it into each rule's inputs, params and resources.

import atexit
import json
import os
import re
import shlex
import sys
from pathlib import Path

# In a checkout the package lies in scripts/; in an install, the workflow lies in the package.
HERE = Path(workflow.basedir)
CODE = HERE / "scripts" if (HERE / "scripts/affront").is_dir() else HERE.parents[1]
sys.path.insert(0, str(CODE))

from affront.corpora import assets
from affront.workflow import integrity
from affront.workflow.catalogue import Combined, Reused, Trained
from affront.errors import AffrontError
from affront.workflow import machine, messages, sources
from affront.workflow.digest import code_digest
from affront.workflow.plan import Plan, Run
from affront.workflow.targets import Targets, dataset_of

try:
    plan = Plan(config)
except AffrontError as error:
    print(f"error: {error}", file=sys.stderr, flush=True)
    os._exit(1)  # Snakemake would bury any exception's one line under a traceback

targets = Targets(plan, lambda: workflow.dag_settings.targets)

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


wildcard_constraints:
    dataset=r"[\w.-]+",
    task=r"[a-z]+",
    system=r"[\w-]+",
    seed=r"\d+",
    part=r"[\w-]+",
    report="reports/olid|reports/demo|published",


def any_of(names):
    """A wildcard constraint."""
    return "|".join(map(re.escape, sorted(names))) or "(?!)"


def run_of(wildcards):
    return Run(wildcards.dataset, wildcards.task, wildcards.system, int(wildcards.seed))


def as_json(settings):
    """One sorted string: Snakemake misses some changes in any other kind of param."""
    return lambda wildcards: json.dumps(settings(wildcards), sort_keys=True)


def step_code(step):
    return lambda wildcards: code_digest(f"affront.workflow.steps.{step}")


def model_code(step):
    return lambda wildcards: code_digest(
        f"affront.workflow.steps.{step}", plan.model_module(wildcards.system)
    )
