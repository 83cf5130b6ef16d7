"""The demo on a real Slurm whose node has no network."""

import os
import re
import shutil

import pytest

from running import Workflow, need
from tiny import ROOT

pytestmark = pytest.mark.slow

GRU = "results/runs/demo/a/utfpr-scratch/seed1"
FLAGS = ["--cores=8", f"--profile={ROOT}/profiles/slurm", "--slurm-status-command=squeue"]
FLAGS += ["--slurm-init-seconds-before-status-checks=1", "--seconds-between-status-checks=1"]
FLAGS += ["--default-resources", "slurm_partition=mine", "slurm_account=lab", "--"]
LOG = "results/logs/demo/a.utfpr-scratch.seed1.train.log"
# Runs Snakemake, then lists what Slurm allotted. The GRU's job is cancelled once it has a
# checkpoint. Its retry is held still, and its time limit is brought forward.
SCRIPT = f"""
job() {{ squeue -h -t R -o '%i %k' | awk '/train.*utfpr-scratch/ {{print $1}}'; }}
(until ls {GRU}/.checkpoint-*/*.pt; do sleep .1; done
 scancel $(job)
 until grep resuming {LOG}; do sleep .1; done
 pkill -STOP -f '^[^ ]*python[^ ]* -m affront.workflow.steps.train .*utfpr-scratch'
 scontrol update job $(job) EndTime=now+2) &>/dev/null &
"$@" && scontrol --oneliner show job > jobs.txt
"""


def test_the_demo_on_slurm_survives_a_cancelled_job_and_a_time_out(tmp_path, encoder):
    need(shutil.which("slurmctld") and os.geteuid() == 0, "Slurm, and root to start it")
    config = {
        "small_encoder": encoder,
        "systems": ["ensemble", "utfpr-scratch"],
        "beyond": [],
        "jamming": [],
    }
    cluster = Workflow(tmp_path / "cluster", gpu_partition="gpu", **config)
    cluster.env["AFFRONT_CHECKPOINT_SECONDS"] = "0.5"
    cluster.run(*FLAGS, "demo", prefix=[ROOT / "tests/slurm.sh", "bash", "-c", SCRIPT, "-"])
    assert (cluster / "results/reports/demo/report.html").exists()

    jobs = [
        dict(re.findall(r"(\w+)=(\S+)", line))
        for line in (cluster / "jobs.txt").read_text().splitlines()
    ]

    def allotted(pattern):
        fields = ("JobState", "Partition", "NumCPUs", "MinMemoryNode", "TimeLimit")
        return [
            tuple(job[name] for name in fields)
            for job in jobs
            if re.search(pattern, job["Comment"])
        ]

    assert allotted("train.*_bert_") == [("COMPLETED", "gpu", "8", "10000M", "08:00:00")]
    assert {(job["Partition"], job["Account"], job.get("TresPerJob")) for job in jobs} == {
        ("gpu", "lab", "gres:gpu:1"),
        ("mine", "lab", None),
    }
    assert [job[:4] for job in allotted("train.*utfpr-scratch")] == [
        ("CANCELLED", "mine", "1", "2500M"),
        ("TIMEOUT", "mine", "1", "5000M"),
        ("COMPLETED", "mine", "1", "7500M"),
    ]
    assert len(allotted("light")) == 1  # logreg's two jobs, as one
    assert not allotted("prepare|tokenize|evaluate|combine|report")

    assert "resuming" in (cluster / LOG).read_text()
    local = Workflow(tmp_path / "local", **config)
    local.run(f"{GRU}/predictions.tsv")
    assert (cluster / GRU / "predictions.tsv").read_text() == (
        local / GRU / "predictions.tsv"
    ).read_text()
