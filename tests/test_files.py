import os
import signal
import subprocess
import sys

import pytest

from affront import AffrontError
from affront.files import atomic, draft_prefix, write_text

WRITER = """
import select
import sys
from pathlib import Path
from affront.files import atomic

with atomic(Path(sys.argv[1])) as draft:
    draft.write_text("theirs")
    print(flush=True)
    # In short waits: Python misses a signal that comes just before a blocking read.
    while not select.select([sys.stdin], [], [], 0.05)[0]:
        pass
"""


@pytest.fixture
def writer(tmp_path):
    """Another process, in the middle of writing `out`."""
    command = [sys.executable, "-c", WRITER, tmp_path / "out"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert len(names_in(tmp_path)) == 1
        yield process


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_replaced_file_keeps_its_mode_and_a_symlink_stays_one(tmp_path):
    write_text(tmp_path / "real" / "out", "old")
    (tmp_path / "real" / "out").chmod(0o600)
    (tmp_path / "link").symlink_to("real/out")
    write_text(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real" / "out").read_text() == "new"
    assert (tmp_path / "real" / "out").stat().st_mode & 0o777 == 0o600


def test_a_replaced_folder_keeps_its_mode(tmp_path):
    (tmp_path / "out").mkdir(0o700)
    with atomic(tmp_path / "out") as draft:
        write_text(draft / "file", "new")
    assert names_in(tmp_path / "out") == ["file"]
    assert (tmp_path / "out").stat().st_mode & 0o777 == 0o700


def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "out")
    with pytest.raises(AffrontError, match="neither a file nor a folder"):
        write_text(tmp_path / "out", "new")


def test_a_terminated_run_leaves_no_draft(tmp_path, writer):
    writer.terminate()
    assert writer.wait() == -signal.SIGTERM
    assert names_in(tmp_path) == []


@pytest.mark.parametrize("name", ["out", "other"])
def test_the_next_run_removes_a_killed_runs_draft(tmp_path, writer, name):
    writer.kill()
    writer.wait()
    write_text(tmp_path / name, "ours")
    assert names_in(tmp_path) == [name]


def test_two_live_runs_keep_each_others_drafts(tmp_path, writer):
    os.utime(next(tmp_path.iterdir()), (0, 0))
    write_text(tmp_path / "out", "ours")
    writer.stdin.close()
    assert writer.wait() == 0
    assert (tmp_path / "out").read_text() == "theirs"
    assert names_in(tmp_path) == ["out"]


def test_only_old_drafts_go_if_they_have_no_owners_mark(tmp_path):
    old, new = (draft_prefix(tmp_path / "out") + age for age in ("old", "new"))
    for name in old, new, ".users.partial-notes":
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, None if name == new else (0, 0))
    write_text(tmp_path / "out", "ours")
    assert names_in(tmp_path) == [new, ".users.partial-notes", "out"]
