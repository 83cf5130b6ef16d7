"""Model folders of format 1 give the results that they gave when format1/make.py made them."""

import json
import tarfile
from pathlib import Path

import pytest

from affront import Scorer

FILES = Path(__file__).with_name("format1")
POSTS = json.loads((FILES / "posts.json").read_text("utf-8"))
EXPECTED = json.loads((FILES / "expected.json").read_text("utf-8"))
# These round their activations to 8 bits, so a processor's last bit can move one by a whole step.
QUANTISED = {"abc-compact", "own-bundled", "own-compact", "own-head"}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format1")
    with tarfile.open(FILES / "models.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.mark.parametrize("name", EXPECTED)
def test_a_folder_gives_its_old_results(models, name, monkeypatch):
    monkeypatch.setenv("AFFRONT_PRECISION", "fp32")  # the one precision that every processor has
    if name == "a-profanity-check":
        pytest.importorskip("profanity_check", reason="this peer is not a dependency")
    options = {"trust": "spy:Spy"} if name == "a-spy" else {}
    scored = Scorer.load(models / name, **options).predict(POSTS, explain=True)
    found = scored.astype(object).where(scored.notna(), None).to_dict("list")
    tolerance = 5e-3 if name in QUANTISED else 1e-4
    for column, expected in EXPECTED[name].items():
        assert found[column] == pytest.approx(expected, abs=tolerance), column
