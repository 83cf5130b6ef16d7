"""The small install, with its own dependencies, in a new environment."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from installing import Install, build
from labelled import posts
from running import need
from tiny import ROOT

pytestmark = pytest.mark.slow

LITE = ROOT / "envs/lite"
HEAVY = {"deep-translator", "gensim", "onnx", "sentencepiece", "snakemake", "torch", "transformers"}
SCORE = "affront score --post 'You stupid idiot'"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build(LITE, tmp_path_factory.mktemp("dist"))


@pytest.fixture(scope="module")
def lite(tmp_path_factory):
    return Install(tmp_path_factory.mktemp("lite"), LITE, borrow=False)


def test_it_takes_at_most_a_gigabyte(lite):
    kibibytes = int(lite.shell(f"du -sk '{lite.venv}'").split()[0])
    print(f"{kibibytes * 1024 / 1e6:.0f} MB in {len(lite.packages())} packages")
    assert kibibytes * 1024 <= 1e9


def test_it_has_no_heavy_package(lite):
    assert "scikit-learn" in lite.packages()
    assert not HEAVY & lite.packages()


@pytest.mark.parametrize("model", ["compact", "linear"])
def test_it_scores(lite, model):
    assert ",OFF," in lite.shell(f"{SCORE} --model {model}")


def test_it_makes_a_review_project_and_has_the_page(lite):
    assert "Wrote 123 post(s)" in lite.shell("affront review --demo --export demo.csv")
    lite.shell("python -c 'from affront.review.app import PAGE; open(PAGE / \"main.js\")'")


def test_it_trains_the_default_systems_and_evaluates(lite):
    posts().to_csv(lite.home / "in.csv", index=False)
    assert "Recommended" in lite.shell("affront train in.csv --label verdict -o model")
    assert "model beats compact" in lite.shell(
        "affront evaluate in.csv --label verdict --model model --model compact -o measured"
    )
    assert (lite.home / "measured/report.html").exists()


@pytest.mark.parametrize(
    "command",
    [
        "run demo",
        *(f"train in.csv --label verdict -o other --systems {name}" for name in ("svm", "compact")),
        "score --post hi --model old/a-bert",
    ],
)
def test_anything_else_names_the_install_that_it_needs(lite, command):
    posts().to_csv(lite.home / "in.csv", index=False)
    shutil.unpack_archive(ROOT / "tests/format1/models.tar.xz", lite.home / "old")
    (line,) = lite.shell(f"! affront {command}").splitlines()
    assert "pip install ." in line


def test_its_wheel_has_the_complete_ones_name_version_and_files(wheel, tmp_path):
    """So either can be installed over the other."""

    def contents(path):
        with zipfile.ZipFile(path) as archive:
            files = {file.filename: file.CRC for file in archive.infolist()}
        return {
            name: crc for name, crc in files.items() if not name.endswith(("METADATA", "RECORD"))
        }

    assert contents(wheel) == contents(build(ROOT, tmp_path, "--wheel"))


def test_the_complete_install_and_the_small_one_replace_each_other(wheel, tmp_path):
    install = Install(tmp_path, wheel)
    install.add(ROOT)
    assert "back_translate" in install.shell("affront run --dry-run")
    install.add(LITE)
    assert install.packages() == {"affront"}
    assert ",OFF," in install.shell(SCORE)


def test_an_install_from_git_with_windows_line_ends(tmp_path, monkeypatch):
    need(Path(ROOT, ".git").exists(), "a git checkout")
    monkeypatch.setenv("GIT_CONFIG_PARAMETERS", "'core.autocrlf=true' 'core.symlinks=false'")
    install = Install(tmp_path, f"git+{ROOT.as_uri()}#subdirectory=envs/lite")
    assert ",OFF," in install.shell(SCORE)


@pytest.mark.parametrize("platform", ["win_amd64", "macosx_14_0_arm64"])
def test_its_dependencies_have_wheels_for_windows_and_macs(wheel, tmp_path, platform):
    command = [sys.executable, "-m", "pip", "install", "--dry-run", "--ignore-installed", "--quiet"]
    target = ["--platform", platform, "--target", tmp_path]
    done = subprocess.run([*command, "--only-binary=:all:", *target, wheel], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
