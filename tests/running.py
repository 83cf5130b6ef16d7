"""Running the product as its users do."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tiny import ROOT


def need(present, what):
    """The project's own CI has everything, and says so by giving a mirror."""
    if not present:
        complete = os.environ.get("CI") and os.environ.get("AFFRONT_MIRROR")
        (pytest.fail if complete else pytest.skip)(f"needs {what}")


def affront(*arguments, cwd=None, stdin=b"", ok=True):
    command = [sys.executable, "-m", "affront", *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert (done.returncode == 0) == ok, done.stderr
    assert "Traceback" not in done.stderr
    return done


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return found


class Workflow:
    """A folder to run Snakemake in. With `copy_code` it is a checkout that may be edited."""

    def __init__(self, folder, copy_code=False, **config):
        self.folder, self.config, self.code = Path(folder), config, ROOT
        self.folder.mkdir(parents=True, exist_ok=True)
        self.env, self.launcher = {}, None
        if copy_code:
            self.code = self.folder
            for name in ("scripts", "rules", "profiles", "envs"):
                skipped = shutil.ignore_patterns("bundled", "__pycache__")
                shutil.copytree(ROOT / name, self.folder / name, ignore=skipped)
            for name in ("Snakefile", "config.yaml"):
                shutil.copy(ROOT / name, self.folder)

    def __truediv__(self, path):
        return self.folder / path

    def start(self, *arguments, prefix=(), **config):
        (self / "test.json").write_text(json.dumps(self.config | config, default=str))
        snakemake = [sys.executable, "-m", "snakemake", f"--snakefile={self.code / 'Snakefile'}"]
        command = [*prefix, *(self.launcher or snakemake), "--configfile", "test.json"]
        command += ["--cores", "2", *arguments]
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=os.environ | self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, ok=True, **config):
        process = self.start(*arguments, **config)
        output = process.communicate()[0]
        assert (process.returncode == 0) == ok, output[-4000:]
        return output

    def planned(self, *arguments, **config):
        """The jobs of a dry run, each as its rule and the telling ones of its wildcards."""
        jobs = set()
        for block in re.split(r"\n(?:local)?rule ", self.run("--dry-run", *arguments, **config))[
            1:
        ]:
            if rule := re.match(r"(\w+):", block):
                named = dict(re.findall(r"\b(task|system|part|pivot|path|model)=([^,\s]+)", block))
                jobs.add(" ".join([rule[1], *(named[key] for key in sorted(named, reverse=True))]))
        return jobs
