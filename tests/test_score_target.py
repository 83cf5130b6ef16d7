"""`snakemake score`: a folder of files, one job for each."""

import gzip
import os
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import keywords
from affront import Scorer
from affront.errors import AffrontError
from affront.files import sha256
from affront.models.manifest import Recipe
from affront.workflow import score_record
from affront.workflow.score_files import Folder
from affront.workflow.score_folder import ScoreOptions
from affront.workflow.score_needs import needs
from labelled import posts
from running import Workflow, affront, need
from tiny import ROOT

POSTS = "id,text\n1,You absolute idiot\n2,=thanks for the help\n3,\n"
ODD_NAME = '2024 Q1/-{x}, "Grüße" $(id) 日本%j.csv'
LINEAR = {"folder": "exports", "model": "linear"}
SCORES = "results/scores/exports"


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def planned_files(workflow, **options):
    """The files that a dry run would score."""
    score = workflow.config["score"] | options
    output = workflow.run("score", "--dry-run", "--printshellcmds", score=score)
    return sorted(re.findall(r"--file=exports/(\S+)", output))


def names(folder, **options):
    """Each file that would be scored, and the name of its scored copy."""
    listed = Folder(ScoreOptions(**{"folder": folder, "out": folder.parent / "out"} | options))
    return {
        str(job.file.relative_to(folder)): str(job.scored.relative_to(listed.out))
        for job in listed.jobs.values()
    }


def test_each_file_comes_out_as_from_the_command_and_a_bad_one_stops_no_other(tmp_path):
    files = {ODD_NAME: POSTS, "a.csv.gz": gzip.compress(POSTS.encode()), "README.md": "Exports"}
    fill(tmp_path / "exports", files | {"bad.csv": "id,body\n1,hello there\n"})
    workflow = Workflow(tmp_path)
    options = "score={folder: exports, model: linear, text: text, explain: true, raw: false}"
    output = workflow.run("score", "--config", options, ok=False)
    assert re.search(r"error: exports/bad.csv: no column is named 'text'.*\n  log: ", output)
    assert re.search("Skipped 1 file.*exports/README.md", output)
    expected = affront("score", "--model=linear", "--explain", stdin=POSTS.encode()).stdout
    assert (workflow / SCORES / ODD_NAME).read_text() == expected
    assert (workflow / SCORES / "a.csv.gz.csv").read_text() == expected
    assert not (workflow / SCORES / "bad.csv").exists()

    fill(tmp_path / "exports", {"bad.csv": POSTS})
    assert workflow.run("score", "--config", options).count("rule score_file:") == 1
    assert (workflow / SCORES / "bad.csv").read_text() == expected


def test_a_rerun_scores_only_what_is_new_or_changed(tmp_path):
    fill(tmp_path / "exports", dict.fromkeys(["older.csv", "touched.csv", "lost.csv"], POSTS))
    workflow = Workflow(tmp_path, score=LINEAR | {"out": "exports/scored"})
    workflow.run("score")
    shutil.rmtree(workflow / ".snakemake")
    assert "Nothing to be done" in workflow.run("score")

    swapped = workflow / "exports/older.csv"
    before = swapped.stat()
    swapped.write_text(POSTS.replace("idiot", "angel"))
    os.utime(swapped, ns=(before.st_atime_ns, before.st_mtime_ns))  # the same size and time
    (workflow / "exports/touched.csv").touch()
    (workflow / "exports/scored/lost.csv").unlink()
    fill(tmp_path / "exports", {"new.csv": POSTS})
    assert planned_files(workflow) == ["lost.csv", "new.csv", "older.csv"]


def test_a_change_to_the_model_or_policy_rescores_and_a_mistake_does_not(tmp_path):
    fill(tmp_path, {"exports/a.csv": POSTS, "rules.toml": 'allow = ["idiot"]'})
    (tmp_path / "mine").mkdir()
    keywords.save(tmp_path / "mine")
    shutil.copy(ROOT / "tests/keywords.py", tmp_path)
    options = {"folder": "exports", "model": "mine", "policy": "rules.toml", "to": "parquet"}
    workflow = Workflow(tmp_path, score=options | {"trust": keywords.CLASS})
    output = workflow.run("score", score=options, ok=False)
    assert "--trust keywords:Keywords" in output and "rule score_file:" not in output
    workflow.run("score")
    assert pd.read_parquet(workflow / SCORES / "a.csv.parquet")["pred_label"][0] == "NOT"

    fill(tmp_path, {"rules.toml": "[thresholds]\ninsults = 0.2"})
    assert "did you mean 'insult'" in workflow.run("score", ok=False)
    fill(tmp_path, {"rules.toml": '# Banter\nallow = ["idiot"]'})
    shutil.copytree(tmp_path / "mine", tmp_path / "moved")
    assert planned_files(workflow, model="moved") == []
    assert planned_files(workflow, threshold=0.2) == ["a.csv"]
    keywords.save(tmp_path / "moved", quotes="own_words")
    assert planned_files(workflow, model="moved") == ["a.csv"]
    fill(tmp_path, {"rules.toml": 'allow = ["noob"]'})
    workflow.run("score")
    assert pd.read_parquet(workflow / SCORES / "a.csv.parquet")["pred_label"][0] == "OFF"


def test_a_file_that_someone_edited_or_put_there_is_replaced_only_by_force(tmp_path):
    fill(tmp_path, {"exports/a.csv": POSTS, "exports/b.csv": POSTS, "queues/b.csv": "mine"})
    workflow = Workflow(tmp_path, score=LINEAR | {"out": "queues", "top": 1})
    assert "queues/b.csv was not written by this target" in workflow.run("score", ok=False)
    decided = (workflow / "queues/a.csv").read_text().rstrip() + "remove\n"
    fill(tmp_path, {"queues/a.csv": decided, "exports/a.csv": POSTS + "4,more\n"})
    assert "queues/a.csv was edited after it was scored" in workflow.run("score", ok=False)
    assert [(workflow / f"queues/{name}.csv").read_text() for name in "ab"] == [decided, "mine"]
    workflow.run("score", score=workflow.config["score"] | {"force": True})
    assert len(pd.read_csv(workflow / "queues/b.csv")) == 1
    assert planned_files(workflow) == []


def test_a_model_of_the_workflow_is_trained_first_and_retraining_rescores(tmp_path):
    fill(tmp_path, {"exports/a.csv": POSTS, "forum.csv": posts().to_csv(index=False)})
    forum = {"file": "forum.csv", "label": "verdict", "systems": ["linear"], "folds": 2}
    score = {"folder": "exports", "model": "forum"}
    workflow = Workflow(tmp_path, datasets={"forum": forum}, score=score)
    assert re.search(r"rule score_file:\n(.+\n)*.*mem_mb=2500", workflow.run("score"))
    scored = pd.read_csv(workflow / SCORES / "a.csv")
    expected = Scorer.load(workflow / "results/reports/forum/model").predict(scored["text"][0])
    assert scored["pred_score"][0] == pytest.approx(expected["score"][0])
    assert planned_files(workflow) == []
    workflow.config["datasets"]["forum"]["min_recall"] = 0.9
    assert planned_files(workflow) == ["a.csv"]


def test_other_targets_do_not_look_at_the_folder(tmp_path):
    workflow = Workflow(tmp_path, score={"folder": "missing", "model": "gone", "policy": "lost"})
    assert workflow.planned("results/data/demo/train.parquet")
    output = workflow.run("score", ok=False)
    assert output.splitlines()[-1] == "error: score.folder: there is no folder missing"


def test_which_files_are_scored_and_under_what_names(tmp_path):
    scored = {
        "a.csv": "a.csv",
        "a.csv.gz": "a.csv.gz.csv",
        "a.ndjson": "a.ndjson.jsonl",
        "a.txt": "a.txt.csv",
        "B.XLSX": "B.XLSX.xlsx",
        "2024/a.parquet": "2024/a.parquet",
    }
    strays = [".a.csv", ".git/a.csv", "~$B.xlsx", "__MACOSX/a.csv", "a.csv.part", "2024/chat.log"]
    folder = tmp_path / "exports"
    fill(folder, dict.fromkeys([*scored, *strays], ""))
    fill(tmp_path, {"elsewhere/c.tsv": ""})
    (folder / "linked").symlink_to(tmp_path / "elsewhere")
    (folder / "2024/loop").symlink_to(folder)
    os.mkfifo(folder / "pipe.csv")
    assert names(folder) == scored | {"linked/c.tsv": "linked/c.tsv"}
    assert names(folder, files="*.log", to="jsonl") == {"2024/chat.log": "2024/chat.log.jsonl"}
    assert names(folder, files=["a.c*v", "B*"]).keys() == {"a.csv", "B.XLSX"}


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ([".hidden.csv"], {}, "has no files to score.$"),
        (["chat.log"], {}, "no files to score. Skipped 1 file.*score.files.*chat.log"),
        (["a.txt", "a.txt.csv"], {}, "a.txt and .*a.txt.csv would both be scored into"),
        (["a.csv"], {"out": "exports/../exports"}, "the folder that is scored"),
        (["a.csv"], {"out": "exports/a.csv"}, "is a file"),
    ],
)
def test_a_folder_that_cannot_be_scored_is_refused(tmp_path, monkeypatch, files, options, message):
    monkeypatch.chdir(tmp_path)
    fill(tmp_path / "exports", dict.fromkeys(files, POSTS))
    with pytest.raises(AffrontError, match=message):
        names(Path("exports"), **options)


def test_a_file_is_read_again_only_once_after_it_was_touched(tmp_path, monkeypatch):
    fill(tmp_path, {"a.csv": POSTS, "scored.csv": ""})
    file, scored, read = tmp_path / "a.csv", tmp_path / "scored.csv", []
    score_record.Record(score_record.Stamp.of(file), sha256(file), []).write(scored)
    monkeypatch.setattr(score_record, "sha256", lambda path: read.append(path) or sha256(path))
    assert score_record.is_scored_from(file, scored) and not read
    os.utime(file, (0, 0))
    assert score_record.is_scored_from(file, scored) and score_record.is_scored_from(file, scored)
    file.write_text(POSTS * 2)
    assert not score_record.is_scored_from(file, scored)
    assert read == [file]


def sparse(path, megabytes):
    path.parent.mkdir(exist_ok=True)
    path.touch()
    os.truncate(path, megabytes * 10**6)
    return path


def test_needs_follow_the_file_and_the_model(tmp_path):
    def of(name, megabytes, *models):
        return needs(sparse(tmp_path / name, megabytes), [Recipe(model) for model in models])

    small, large = of("a.csv", 1, "moderator"), of("a.csv", 1000, "moderator")
    assert (small.threads, large.threads, of("a.csv", 1000, "linear").threads) == (1, 8, 4)
    assert small.minutes < large.minutes < of("a.csv.gz", 1000, "moderator").minutes
    assert small.mem_mb == large.mem_mb < of("a.xlsx", 50, "moderator").mem_mb
    assert of("a.json", 50_000, "moderator").mem_mb < 16_000
    assert (large.gpus, of("a.csv", 1, "shallow", "transformer").gpus) == (0, 1)


def test_only_a_pytorch_model_asks_a_cluster_for_a_gpu(tmp_path):
    sparse(tmp_path / "exports/a.csv", 100)
    (tmp_path / "tuned").mkdir()
    keywords.save(tmp_path / "tuned", recipe=Recipe("transformer"))
    workflow = Workflow(tmp_path, gpu_partition="cards")
    flags = ["--dry-run", "--printshellcmds", f"--profile={ROOT}/profiles/slurm", "--cores=8"]
    tuned, compact = (
        workflow.run("score", *flags, score={"folder": "exports", "model": model}).partition(
            "rule score_file:"
        )[2]
        for model in ("tuned", "compact")
    )
    assert "gpu=1" in tuned and "slurm_partition=cards" in tuned
    assert "CUDA_VISIBLE_DEVICES" not in tuned
    assert "gpu=0" in compact and "partition=cards" not in compact and "threads: 8" in compact


@pytest.mark.slow
def test_on_slurm_each_file_is_a_job_and_a_rerun_submits_only_the_new_one(tmp_path):
    need(shutil.which("slurmctld") and os.geteuid() == 0, "Slurm, and root to start it")
    fill(tmp_path / "exports", {ODD_NAME: POSTS, "padded.json": '["you idiot"]' + " " * 10**6})
    flags = ["--cores=8", f"--profile={ROOT}/profiles/slurm", "--slurm-status-command=squeue"]
    flags += ["--slurm-init-seconds-before-status-checks=2", "--seconds-between-status-checks=2"]
    script = """"$@" && echo hello > exports/new.txt && "$@" && scontrol -o show job > jobs.txt"""
    cluster = Workflow(tmp_path, score=LINEAR)
    cluster.run("score", *flags, prefix=[ROOT / "tests/slurm.sh", "bash", "-c", script, "-"])

    expected = affront("score", "--model=linear", stdin=POSTS.encode()).stdout
    assert (cluster / SCORES / ODD_NAME).read_text() == expected
    lines = (cluster / "jobs.txt").read_text().splitlines()
    jobs = [dict(re.findall(r"(\w+)=(\S+)", line)) for line in lines]
    assert [(job["JobState"], job["NumCPUs"]) for job in jobs] == [("COMPLETED", "1")] * 3
    assert sorted(job["MinMemoryNode"] for job in jobs) == ["2500M", "2500M", "2515M"]
    assert "new-txt" in jobs[-1]["Comment"]
