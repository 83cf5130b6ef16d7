"""The built wheel, in a new environment outside the checkout, used as the docs say."""

import re
import shutil
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import pytest

import labelled
from affront import train
from browser import opened
from installing import Install, installed_wheel
from running import need
from tiny import ROOT

pytestmark = pytest.mark.slow

ATTACK = (
    '<img src=x onerror="document.title=1"><script>document.title=1</script> stupid fucking bitch'
)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    with installed_wheel(tmp_path_factory.mktemp("wheel")) as install:
        yield install


def test_the_demo(wheel):
    assert "not a reproduction" in wheel.shell(
        "affront config > my.yaml; affront run demo --configfile my.yaml"
    )
    results = wheel.home / "results/reports/demo"
    scores = pd.read_csv(results / "summary.tsv", sep="\t").query("task == 'a' and split == 'test'")
    scores = scores.set_index("system")["macro_f1"]
    assert {"bert-trans", "utfpr-frozen", "joint", "compact", "linear"} < set(scores.index)
    assert scores["bert"] > scores["majority"] + 0.3
    assert "## Limits" in (results / "models/compact/README.md").read_text()
    assert "Nothing to be done" in wheel.shell("affront run demo")
    wheel.shell("affront run demo --report snakemake.html")
    assert "summary.tsv" in (wheel.home / "snakemake.html").read_text()


def outcomes(flagged, positive):
    return {"precision": positive[flagged].mean(), "recall": flagged[positive].mean()}


def stated_interval(name, output):
    ends = re.search(rf"{name} of \S+ \((\S+)% to (\S+)%\)", output).groups()
    return [float(end) / 100 for end in ends]


def test_the_stated_intervals_hold_on_new_posts_as_often_as_they_say(mirror, tmp_path):
    """One sample cannot test a 95% interval. A true one misses 4 of 20 in under 2% of trials."""
    posts = pd.read_csv(mirror / "davidson2017/labeled_data.csv")
    posts["bad"], misses = posts["class"] < 2, []
    options = {"text": "tweet", "systems": "linear", "min_recall": 0.9, "force": True}
    for seed in range(1, 21):
        sample = posts.sample(2000, random_state=seed)
        trained, rest = (
            train(sample, "bad", tmp_path / "model", **options),
            posts.drop(sample.index),
        )
        flagged = trained.scorer().predict(rest["tweet"])["label"] == "true"
        for name, share in outcomes(flagged, rest["bad"]).items():
            low, high = stated_interval(name, " ".join(trained.findings))
            misses += [name] * (not low <= share <= high)
    assert max(misses.count("precision"), misses.count("recall")) < 4


def test_the_analysts_walk_through_keeps_its_promise(wheel, mirror):
    posts = pd.read_csv(mirror / "davidson2017/labeled_data.csv")
    truth = posts["class"].map({0: "remove", 1: "remove", 2: "ok"})
    export = pd.DataFrame(
        {
            "id": posts.index,
            "comment": posts["tweet"],
            "verdict": truth.sample(2000, random_state=1),
        }
    )
    export.loc[export["verdict"].eq("ok").idxmax(), "comment"] = ATTACK
    export.to_excel(wheel.home / "forum.xlsx", index=False, engine="xlsxwriter")

    _, section = (ROOT / "docs/own-posts.md").read_text("utf-8").split("## A trained model")
    commands = re.findall(r"```sh\n(affront .*?)```", section, re.DOTALL)
    output = wheel.shell("\n".join(commands))
    print(output)
    scored = pd.read_excel(wheel.home / "scored.xlsx")
    assert list(scored["id"]) == list(export["id"])
    rest = scored["verdict"].isna()
    flagged, positive = scored["pred_label"][rest] == "remove", truth[rest] == "remove"
    for name, share in outcomes(flagged, positive).items():
        assert share >= stated_interval(name, output)[0]  # its upper end has a test of its own
    assert flagged[positive].mean() >= 0.9

    assert list(pd.read_excel(wheel.home / "decided.xlsx")["id"]) == list(export["id"])
    queue = pd.read_excel(wheel.home / "queue.xlsx")
    assert len(queue) == 200
    assert queue["pred_score"].is_monotonic_decreasing
    with opened(wheel.home / "forum-model/report.html", width=375) as page:
        assert ATTACK in page.inner_text("#table-suspects")
        assert page.title() == "A model for your labels"
    assert not list(wheel.home.glob(".*.work"))


@pytest.mark.parametrize("page", ["training", "evaluating"])
def test_the_examples_of_a_page_run(wheel, page):
    for seed, name in enumerate(("january", "february")):
        labelled.posts(seed=seed, noise=0.1).to_csv(wheel.home / f"{name}.csv", index=False)
    examples = re.findall(r"(?s)```(sh|python)\n(.*?)```", (ROOT / f"docs/{page}.md").read_text())
    assert {language for language, _ in examples} == {"sh", "python"}
    for language, code in examples:
        assert wheel.shell(code if language == "sh" else f"python - <<'END'\n{code}END")
    assert wheel.shell("affront --version") == f"affront {version('affront')}\n"


def test_german_posts_with_no_header(wheel, mirror):
    shutil.copytree(mirror / "germeval2018", wheel.home / "de")
    wheel.shell(
        "affront train de/germeval2018.training.txt --label 2 --positive offense"
        " --systems linear -o german\n"
        "mv german moved; affront score de/germeval2018.test.txt --model moved -o de.csv"
    )
    scored = pd.read_csv(wheel.home / "de.csv")
    assert (len(scored), set(scored["pred_status"])) == (3532, {"ok"})
    found = scored.groupby("column2").apply(lambda rows: (rows["pred_label"] == rows.name).mean())
    assert found.mean() > 0.63


def test_an_install_from_git(tmp_path):
    need(Path(ROOT, ".git").exists(), "a git checkout")
    install = Install(tmp_path, f"git+{ROOT.as_uri()}")
    assert ",OFF," in install.shell("affront score --post 'You stupid idiot'")
    assert "back_translate" in install.shell("affront run --dry-run")
