"""affront, installed in a new environment outside the checkout."""

import os
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from importlib import metadata

from packaging.utils import canonicalize_name

from tiny import ROOT


class Install:
    def __init__(self, folder, source, borrow=True):
        """With `borrow`, the pinned libraries are used where they lie, to spare gigabytes."""
        self.venv, self.home = folder / "my venv", folder / "études 1"
        self.home.mkdir()
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", self.venv], check=True)
        (self.site,) = self.venv.glob("lib/*/site-packages")
        self.flags = ["--no-deps", "--no-build-isolation"] if borrow else []
        if borrow:
            (self.site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
        self.add(source, "--ignore-installed")

    def add(self, source, *flags):
        pip = [sys.executable, "-m", "pip", "--python", self.venv / "bin/python"]
        subprocess.run([*pip, "install", "--quiet", *self.flags, *flags, source], check=True)

    def packages(self):
        found = metadata.distributions(path=[str(self.site)])
        return {canonicalize_name(package.name) for package in found}

    def shell(self, script):
        environment = os.environ | {"PATH": f"{self.venv / 'bin'}{os.pathsep}{os.environ['PATH']}"}
        for name in ("OMP_NUM_THREADS", "PYTHONPATH"):
            environment.pop(name, None)
        done = subprocess.run(
            ["bash", "-ec", script], cwd=self.home, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr[-4000:]
        return done.stdout + done.stderr

    def files(self):
        return {path for path in self.site.rglob("*") if "__pycache__" not in path.parts}


def build(source, folder, *flags):
    """The wheel, which by default is built from an sdist."""
    command = [sys.executable, "-m", "build", *flags, "--no-isolation", "-o", folder, source]
    subprocess.run(command, check=True)
    (wheel,) = folder.glob("*.whl")
    return wheel


@contextmanager
def installed_wheel(folder):
    """Whatever is run with it, nothing may be written beside the package."""
    install = Install(folder, build(ROOT, folder, "--wheel"))
    assert str(install.site) in install.shell("python -c 'import affront; print(affront.__file__)'")
    before = install.files()
    yield install
    assert install.files() == before
