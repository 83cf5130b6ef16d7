"""Kills, races and a full disk, with real processes. Each run ends as an undisturbed one does."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import psutil
import pytest

from running import Workflow, need, wait_for

pytestmark = pytest.mark.slow

SYSTEMS = ["bert", "utfpr-scratch"]


def run_folder(system):
    return f"results/runs/demo/a/{system}/seed1"


def predictions(system):
    return f"{run_folder(system)}/predictions.tsv"


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory, encoder):
    settings = {"bert": {"epochs": 12}, "utfpr-scratch": {"epochs": 4}}
    workflow = Workflow(
        tmp_path_factory.mktemp("calm"), small_encoder=encoder, settings=settings, jamming=[]
    )
    workflow.run(*map(predictions, SYSTEMS))
    return workflow


@pytest.fixture
def workflow(undisturbed, tmp_path):
    shutil.copytree(undisturbed / "results", tmp_path / "results")
    shutil.rmtree(tmp_path / "results/runs")
    workflow = Workflow(tmp_path, **undisturbed.config)
    workflow.env["AFFRONT_CHECKPOINT_SECONDS"] = "0.05"
    return workflow


def await_checkpoint(workflow, system):
    return wait_for(lambda: list((workflow / run_folder(system)).glob(".checkpoint-*/*.pt")))[0]


def job_of(snakemake, step):
    def found():
        for child in psutil.Process(snakemake.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):  # Snakemake also starts helpers that end at once
                if f"affront.workflow.steps.{step}" in child.cmdline():
                    return child
        return None

    return wait_for(found)


def kill_training(workflow, system):
    snakemake = workflow.start(predictions(system))
    job, checkpoint = job_of(snakemake, "train"), await_checkpoint(workflow, system)
    job.kill()
    assert "the job was killed" in snakemake.communicate()[0]
    return checkpoint


def finish(workflow, undisturbed, system):
    workflow.run(predictions(system))
    assert (workflow / predictions(system)).read_text() == (
        undisturbed / predictions(system)
    ).read_text()
    assert not [*(workflow / run_folder(system)).glob(".*")]  # no checkpoint or draft is left
    return (workflow / f"results/logs/demo/a.{system}.seed1.train.log").read_text()


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_killed_job_resumes_to_the_very_same_result(workflow, undisturbed, system):
    kill_training(workflow, system)
    assert "resuming at step" in finish(workflow, undisturbed, system)


def test_a_damaged_checkpoint_is_not_resumed(workflow, undisturbed):
    checkpoint = kill_training(workflow, "utfpr-scratch")
    content = bytearray(checkpoint.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 500] = b"?" * 500
    checkpoint.write_bytes(content)
    assert "warning: the checkpoint is damaged" in workflow.run(predictions("utfpr-scratch"))
    assert "resuming" not in finish(workflow, undisturbed, "utfpr-scratch")


def test_a_checkpoint_from_other_settings_is_not_resumed(workflow, undisturbed):
    workflow.config["settings"] = {"utfpr-scratch": {"epochs": 4, "learning_rate": 0.1}}
    kill_training(workflow, "utfpr-scratch")
    workflow.config = undisturbed.config
    assert "resuming" not in finish(workflow, undisturbed, "utfpr-scratch")


def test_snakemake_killed_while_its_job_lives_on_beside_a_second_copy(workflow, undisturbed):
    first = workflow.start(predictions("utfpr-scratch"))
    orphan = job_of(first, "train")
    await_checkpoint(workflow, "utfpr-scratch")
    orphan.suspend()
    first.kill()
    first.wait()
    workflow.run("--unlock")
    second = workflow.start(predictions("utfpr-scratch"))
    job_of(second, "train")
    orphan.resume()
    output = second.communicate()[0]
    assert second.returncode == 0, output
    finish(workflow, undisturbed, "utfpr-scratch")


@pytest.mark.parametrize("checkpoint_seconds", ["0.05", "999"])
def test_a_full_disk_is_named_and_leaves_nothing_half_written(
    workflow, undisturbed, checkpoint_seconds
):
    need(shutil.which("unshare") and os.geteuid() == 0, "root, to mount a small disk")
    # The disk lasts only as long as this command, so what is left on it is copied out.
    script = """mkdir -p results/runs; mount -t tmpfs -o size=100k small results/runs
    "$@"; status=$?; cp -a results/runs left; exit $status"""
    workflow.env["AFFRONT_CHECKPOINT_SECONDS"] = checkpoint_seconds
    prefix = ["unshare", "--mount", "sh", "-c", script, "-"]
    output = workflow.run(predictions("utfpr-scratch"), prefix=prefix, ok=False)
    cause, log = output.splitlines()[-2:]
    assert "No space left on device" in cause
    assert log.endswith("train.log")
    shutil.copytree(workflow / "left", workflow / "results/runs", dirs_exist_ok=True)
    assert not (workflow / run_folder("utfpr-scratch") / "model").exists()
    finish(workflow, undisturbed, "utfpr-scratch")


def test_a_download_killed_in_the_middle_of_its_write(tmp_path, mirror):
    name = "olid/olid-training-v1.0.tsv"
    content, target = (mirror / name).read_bytes(), f"results/downloads/{name}"
    workflow = Workflow(tmp_path)
    with slow_site(content) as url:
        settings = json.dumps({"name": name, "urls": [url], "checksum": "", "size": None})
        command = [
            sys.executable,
            "-m",
            "affront.workflow.steps.download",
            "--settings",
            settings,
            "--out",
            target,
        ]
        job = subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"AFFRONT_MIRROR": ""})
        wait_for(
            lambda: any(
                file.stat().st_size for file in tmp_path.glob("results/downloads/olid/.*/*/*")
            )
        )
        job.send_signal(signal.SIGKILL)
        job.wait()
    assert not (workflow / target).exists()
    workflow.run(target)
    assert [file.read_bytes() for file in (workflow / target).parent.iterdir()] == [content]


@contextmanager
def slow_site(content):
    """Serves all but the end of a file, and then stalls."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        connections = []

        def serve():
            connections.append(server.accept()[0])
            connections[0].sendall(
                b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(content), content[:-9])
            )

        threading.Thread(target=serve, daemon=True).start()
        yield f"http://127.0.0.1:{server.getsockname()[1]}/"
        connections[0].close()
