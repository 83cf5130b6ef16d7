"""What jobs ask of a machine or a cluster, and what they get. The GPUs here are all pretended."""

import json
import os
import re
import subprocess
import sys

import psutil
import pytest
import torch

from affront.errors import AffrontError
from affront.training.neural.device import best_device
from affront.workflow import machine
from running import Workflow
from tiny import ROOT

HIDDEN = "AFFRONT_DEVICE=cpu CUDA_VISIBLE_DEVICES= "
SYSTEMS = {"systems": ["svm", "bert-trans", "utfpr-scratch"], "translation": {"backend": "local"}}
ON_GPU = {"back_translate", "train bert-trans", "predict bert-trans", "train compact-olid"}
ON_GPU |= {"tune_student compact", "train compact"}
ON_GPU |= {"train joint", "predict joint", "teach joint"}
PYPI_KERNELS = ["sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120", "compute_120"]


def planned(workflow, *arguments, **config):
    """Each job's name, resources and command, from a dry run."""
    output = workflow.run("demo", "--dry-run", "--printshellcmds", *arguments, **config)
    for rule, block in re.findall(r"(?s)rule (\w+):\n(.*?Shell command: [^\n]*)", output):
        name = " ".join([rule, *re.findall(r"wildcards: .*system=([\w-]+)", block)])
        resources = dict(re.findall(r"(\w+)=([^,]+)", re.search("resources: (.*)", block)[1]))
        yield name, resources, block.partition("Shell command: ")[2]


@pytest.fixture
def two_gpus(tmp_path, monkeypatch):
    tool = tmp_path / "bin/nvidia-smi"
    tool.parent.mkdir()
    tool.write_text("#!/bin/sh\necho 'GPU 0: A100 (UUID: a)'; echo 'GPU 1: A100 (UUID: b)'\n")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tool.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)


@pytest.mark.parametrize(("device", "expected"), [("auto", ON_GPU), ("cpu", set())])
def test_only_jobs_that_use_a_gpu_ask_for_one_and_see_one(tmp_path, two_gpus, device, expected):
    jobs = list(planned(Workflow(tmp_path, device=device, **SYSTEMS), "-j", "4"))
    assert {"embed", "predict compact", "teach compact"} <= {name for name, _, _ in jobs}
    assert {name for name, resources, _ in jobs if resources.get("gpu") == "1"} == expected
    assert {
        name for name, _, command in jobs if ".steps." in command.partition(HIDDEN)[0]
    } == expected


def test_a_copy_of_the_profile_sends_every_job_where_it_says(tmp_path):
    profile = (ROOT / "profiles/slurm/config.yaml").read_text().replace("# slurm_", "slurm_")
    (tmp_path / "copy").mkdir()
    (tmp_path / "copy/config.yaml").write_text(profile)
    workflow = Workflow(tmp_path, gpu_partition="gpu", **SYSTEMS)
    jobs = list(planned(workflow, "--profile=copy"))
    assert {name for name, _, _ in jobs} > ON_GPU
    for name, resources, _ in jobs:
        assert resources["slurm_partition"] == ("gpu" if name in ON_GPU else "my-partition")
        assert resources["slurm_account"] == "my-account"


def test_a_summary_needs_no_cores(tmp_path):
    command = [sys.executable, "-m", "snakemake", "demo", f"-s{ROOT}/Snakefile", "--summary"]
    assert "predictions.tsv" in subprocess.check_output(command, cwd=tmp_path, text=True)


def test_many_cores_and_jobs_are_held_to_the_machine_and_a_device_reruns_nothing(tmp_path):
    workflow = Workflow(tmp_path)
    workflow.env["LOKY_MAX_CPU_COUNT"] = "1"  # joblib's stand-in for a container's quota
    files = [f"results/runs/demo/{task}/majority/seed1/predictions.tsv" for task in "ac"]
    output = workflow.run(*files, "--cores=8", "-j4", "--verbose")
    left = re.findall(r"Resources after job selection: (.*)", output)
    assert set(re.findall(r"Execute (\d+) jobs", output)) == {"1"}
    assert any(f"'mem_mb': {max(0, machine.memory_mb() - 2500)}" in line for line in left)
    assert workflow.planned(*files, "--set-resources", "train:gpu=1", device="cuda") == set()


@pytest.mark.parametrize(
    ("membership", "limits"),
    [
        ("0::/", {"memory.max": 2**28}),
        ("0::/job/step", {"job/memory.max": 2**28, "job/step/memory.max": "max"}),
        ("5:cpu:/\n4:memory:/docker/id", {"memory/memory.limit_in_bytes": 2**28}),
    ],
)
def test_memory_is_that_of_the_container(tmp_path, membership, limits):
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    for name, content in (files | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert machine.memory_mb(tmp_path) == 256
    assert machine.memory_mb(tmp_path / "no cgroups") == psutil.virtual_memory().total // 2**20


@pytest.fixture
def choose(monkeypatch):
    """The device, and the card, that a setting gets on a machine with cards of these kinds."""

    def choose(setting, *capabilities):
        chosen = []
        monkeypatch.setenv("AFFRONT_DEVICE", setting)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
        for name, function in {
            "is_available": lambda: bool(capabilities),
            "device_count": capabilities.__len__,
            "get_device_capability": capabilities.__getitem__,
            "get_device_name": lambda card: "Tesla V100",
            "get_arch_list": lambda: PYPI_KERNELS,
            "set_device": chosen.append,
        }.items():
            monkeypatch.setattr(torch.cuda, name, function)
        return best_device.__wrapped__().type, *chosen

    return choose


def test_a_card_without_kernels_is_passed_over_aloud(choose, caplog):
    assert choose("auto", (8, 9)) == choose("cuda", (13, 0)) == ("cuda", 0)
    assert choose("auto", (6, 1), (7, 5)) == ("cuda", 1)
    assert choose("auto") == choose("cpu", (9, 0)) == ("cpu",)
    assert not caplog.text
    assert choose("auto", (7, 0)) == ("cpu",)
    assert "no kernels for the Tesla V100" in caplog.text


@pytest.mark.parametrize("setting", ["cuda", "mps", "gpu"])
def test_a_device_that_cannot_be_had_is_an_error(choose, setting):
    with pytest.raises(AffrontError, match=setting):
        choose(setting, (7, 0))


def test_provenance_and_allocation_need_nothing_that_windows_lacks():
    program = """
import ctypes, json, os, platform, sys
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "grp"]))
for name in ("sched_getaffinity", "sysconf", "uname"):
    vars(os).pop(name, None)
ctypes.CDLL, platform.libc_ver = None, lambda: ("", "")
from affront import allocation, provenance
allocation.prepare_for_scoring()
print(json.dumps(provenance.provenance()))
"""
    env = os.environ | {"OMP_NUM_THREADS": "", "PATH": "", "PYTHONPATH": str(ROOT / "scripts")}
    facts = json.loads(subprocess.check_output([sys.executable, "-c", program], env=env))
    assert facts["threads"] == os.cpu_count()
