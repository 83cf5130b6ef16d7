"""affront, installed in a new environment outside the checkout."""

import os
import subprocess
import sys
import sysconfig
from contextlib import contextmanager

from tiny import ROOT


class Install:
    def __init__(self, folder, source):
        self.venv, self.home = folder / "my venv", folder / "études 1"
        self.home.mkdir()
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", self.venv], check=True)
        (self.site,) = self.venv.glob("lib/*/site-packages")
        # The pinned libraries are borrowed, to spare gigabytes. The checkout's own code is not.
        (self.site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
        flags = ["--quiet", "--no-deps", "--no-build-isolation", "--ignore-installed"]
        subprocess.run(
            [self.venv / "bin/python", "-m", "pip", "install", *flags, source], check=True
        )

    def shell(self, script):
        environment = os.environ | {"PATH": f"{self.venv / 'bin'}{os.pathsep}{os.environ['PATH']}"}
        environment.pop("OMP_NUM_THREADS", None)
        done = subprocess.run(
            ["bash", "-ec", script], cwd=self.home, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr[-4000:]
        return done.stdout + done.stderr

    def files(self):
        return {path for path in self.site.rglob("*") if "__pycache__" not in path.parts}


@contextmanager
def installed_wheel(folder):
    """Whatever is run with it, nothing may be written beside the package."""
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT]
    subprocess.run(build, check=True)
    install = Install(folder, *folder.glob("*.whl"))
    assert str(install.site) in install.shell("python -c 'import affront; print(affront.__file__)'")
    before = install.files()
    yield install
    assert install.files() == before
