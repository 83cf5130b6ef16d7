"""An experiment: any systems on any corpora, through real Snakemake runs."""

import shutil

import numpy as np
import pandas as pd
import pytest
import yaml

from affront import AffrontError, Scorer
from affront.corpora.offence import as_offence
from affront.corpora.registry import CORPORA
from affront.corpora.splits import canonical
from affront.evaluation.alignment import with_task_labels
from affront.evaluation.predictions import read_predictions
from affront.models.folder import read_manifest
from affront.training.options import Layout
from affront.training.own_corpus import read_own_corpus
from affront.workflow.catalogue import BUILT_IN
from affront.workflow.plan import Plan, Run
from affront.workflow.recipes import recipe_of
from labelled import posts
from running import Workflow
from tiny import ROOT

DEFAULTS = yaml.safe_load((ROOT / "config.yaml").read_text())
FORUM = {"file": "forum.csv", "text": "comment", "label": "verdict", "id": "key", "split": "part"}
CHAT = {"file": "chat.csv", "text": "comment", "label": "abuse"}
AVERAGE = "multilingual-average"
SYSTEMS = ["logreg", "compact", "joint-final", AVERAGE]


def table(folder, name):
    return pd.read_csv(folder / f"tables/{name}.tsv", sep="\t")


@pytest.fixture(scope="module")
def done(tmp_path_factory, encoder):
    quickly = {"encoders": [encoder], "max_steps": 2}
    paper = {
        "corpora": [FORUM | {"positive": "remove"}, CHAT],
        "systems": [*SYSTEMS, "tiny/", "theirs/{corpus}.tsv"],
        "compare_with": "linear",
    }
    workflow = Workflow(
        tmp_path_factory.mktemp("experiment"),
        experiments={"my-paper": paper},
        multilingual_encoder=encoder,
        seeds=[1],
        settings=dict.fromkeys(["tiny", "multilingual", "joint-final"], quickly),
    )
    shutil.copytree(encoder, workflow / "tiny")
    forum = posts(200).assign(
        key=[f"f{n}" for n in range(200)], part=["train"] * 160 + ["test"] * 40
    )
    forum.to_csv(workflow / "forum.csv", index=False)
    chat = posts(200, seed=1)
    chat.to_csv(workflow / "chat.csv", index=False)

    # Someone else's predictions, with the labels as each file spells them. They are all right.
    (workflow / "theirs").mkdir()
    layout = Layout(labels=("abuse",), text="comment")
    tests = {
        "forum": forum[160:].assign(split="test", id=forum["key"], label=forum["verdict"]),
        "chat": read_own_corpus([workflow / "chat.csv"], [], layout, True)[0]
        .query("split == 'test'")
        .rename(columns={"own_label": "label"}),
    }
    for name, rows in tests.items():
        rows[["split", "id", "label"]].to_csv(
            workflow / f"theirs/{name}.tsv", sep="\t", index=False
        )
    workflow.output = workflow.run("my-paper")
    return workflow


@pytest.mark.slow
@pytest.mark.parametrize("corpus", ["forum", "chat"])
def test_each_corpus_gets_the_report_with_a_baseline_and_paired_tests(done, corpus):
    report = done / f"results/reports/{corpus}"
    assert f"results/reports/{corpus}/report.html" in done.output
    scores = table(report, "scores").query("split == 'test'").set_index("system")
    assert set(scores.index) == {*SYSTEMS, "majority", "linear", "tiny", "theirs"}
    assert scores["macro_f1"]["theirs"] == 1
    assert scores["macro_f1"]["linear"] > 0.9 > 0.5 > scores["macro_f1"]["majority"]
    on_dev, on_test = (
        table(report, "comparisons").query("claim == 'majority beats linear'").itertuples()
    )
    assert on_test.verdict == "contradicted"
    assert on_dev.high < 0  # some twenty posts are too few for a verdict after Holm's correction
    assert r"\toprule" in (report / "tables/scores.tex").read_text()


@pytest.mark.slow
def test_each_system_is_tested_on_the_other_corpus(done):
    page = done / "results/reports/experiment-my-paper"
    crossed = table(page, "cross_corpus").query("system == 'linear'")
    scores = crossed.set_index(["trained_on", "tested_on"])["macro_f1"]
    # The forum removes spam too, and the chat does not.
    assert min(scores["forum", "forum"], scores["chat", "chat"]) > 0.9
    assert max(scores["forum", "chat"], scores["chat", "forum"]) < 0.9


@pytest.mark.slow
@pytest.mark.parametrize("system", ["compact", "linear", "logreg", AVERAGE])
def test_its_model_folders_score_as_the_workflow_did(done, system):
    run = done / f"results/runs/chat/a/{system}/seed1"
    texts = pd.read_parquet(done / "results/data/chat/eval.parquet")["text"]
    scorer = Scorer.load() if system == "compact" else Scorer.load(run / "model")
    predicted = read_predictions(run / "predictions.tsv")[: len(texts)]
    assert list(scorer.predict(texts)["label"]) == list(predicted["label"])


@pytest.mark.slow
def test_only_a_final_system_trains_on_dev_and_it_gets_no_dev_score(done):
    parts = (
        pd.read_parquet(done / f"results/data/chat/{part}.parquet") for part in ("train", "eval")
    )
    splits = pd.concat(parts).set_index("id")["split"]
    runs = done / "results/runs/chat/a"
    for path in runs.glob("*/*/training-ids.txt"):
        expected = {"train", "dev"} if path.parts[-3] == "joint-final" else {"train"}
        assert set(splits[path.read_text().split()]) == expected
    scores = table(done / "results/reports/chat", "scores")
    assert list(scores.query("system == 'joint-final'")["split"]) == ["test"]
    # About a quarter are positive, and a multiple of .25 takes the fourth root of those odds.
    (head,) = read_manifest(runs / "joint-final/seed1/model").heads
    assert head.threshold == pytest.approx(1 / (1 + 3**0.25), abs=0.01)


@pytest.mark.slow
def test_an_average_is_the_mean_of_its_members(done):
    mean, *members = (
        read_predictions(done / f"results/runs/chat/a/{system}/seed1/predictions.tsv")
        for system in (AVERAGE, *BUILT_IN[AVERAGE].members)
    )
    settings = BUILT_IN[AVERAGE].settings
    expected = np.average([member["p_OFF"] for member in members], 0, settings["weights"])
    assert list(mean["p_OFF"]) == pytest.approx(expected, abs=1e-6)
    assert list(mean["label"] == "OFF") == list(expected >= settings["threshold"])


@pytest.mark.slow
def test_publishing_gives_predictions_without_posts_and_trains_nothing(done):
    assert "Nothing to be done" in done.run("my-paper")
    assert not any(job.startswith("train") for job in done.planned("publish"))
    done.run("publish")
    published = read_predictions(done / "results/published/forum/predictions/a.linear.tsv.gz")
    assert list(published) == ["split", "seed", "id", "label", "p_NOT", "p_OFF"]
    assert set(published.query("split == 'test'")["id"]) == {f"f{n}" for n in range(160, 200)}
    assert (done / "results/published/experiment-my-paper/report.html").exists()


@pytest.mark.slow
def test_a_changed_file_reruns_its_own_training_only(done):
    posts(200, seed=2).to_csv(done / "chat.csv", index=False)
    output = done.run("--dry-run", "my-paper")
    assert "results/runs/chat/a/linear/seed1/model" in output
    assert "output: results/runs/forum/a/linear/seed1/model" not in output


def test_files_without_splits_get_all_three_and_duplicates_stay_together(tmp_path):
    pd.concat([posts(200), posts(60)]).to_csv(tmp_path / "posts.csv", index=False)
    layout = Layout(labels=("kind",), text="comment", positive=("abuse", "spam"))
    corpus, _ = read_own_corpus([tmp_path / "posts.csv"], [], layout, True)
    shares = corpus["split"].value_counts(normalize=True)
    assert dict(shares) == pytest.approx({"train": 0.7, "dev": 0.1, "test": 0.2}, abs=0.02)
    assert corpus.groupby("text")["split"].nunique().max() == 1
    assert list(corpus["label_a"] == "OFF") == list(corpus["own_label"] != "ok")


def test_classes_with_no_positive_one_stay_unless_a_system_needs_two(tmp_path):
    posts(200).replace({"ok": "chat"}).to_csv(tmp_path / "posts.csv", index=False)
    arguments = [tmp_path / "posts.csv"], [], Layout(labels=("kind",), text="comment")
    assert set(read_own_corpus(*arguments, False)[0]["label_a"]) == {"chat", "abuse", "spam"}
    with pytest.raises(AffrontError, match="positive"):
        read_own_corpus(*arguments, True)


def test_a_repeated_id_is_refused(tmp_path):
    posts(200).to_csv(tmp_path / "posts.csv", index=False)
    layout = Layout(labels=("abuse",), text="comment", id="week")
    with pytest.raises(AffrontError, match="the id '0' stands twice in 'week'"):
        read_own_corpus([tmp_path / "posts.csv"], [], layout, True)


def test_predictions_may_have_the_corpus_own_labels():
    gold = pd.DataFrame({"own_label": ["ok", "spam", "abuse"], "gold": ["NOT", "OFF", "OFF"]})
    given = pd.DataFrame({"label": ["spam"], "p_ok": [0.25], "p_spam": [0.5], "p_abuse": [0.25]})
    expected = [{"label": "OFF", "p_NOT": 0.25, "p_OFF": 0.75}]
    assert with_task_labels(given, gold).to_dict("records") == expected


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, corpus in CORPORA.items() if corpus.task])
def test_every_corpus_with_a_task_takes_the_form_of_task_a(name, mirror):
    corpus = as_offence(CORPORA[name])
    found = corpus.read([mirror / path for path in corpus.source.paths])
    labels = found.groupby("split")["label_a"].agg(set)
    assert dict(labels) == {split: {"NOT", "OFF"} for split in corpus.splits}
    assert not found.duplicated(["split", "id"]).any()
    is_train, texts = found["split"] == "train", found["text"].map(canonical)
    assert set(texts[is_train]).isdisjoint(texts[~is_train])


def planned(**experiment):
    return Plan(DEFAULTS | {"experiments": {"mine": experiment}})


@pytest.mark.parametrize(
    ("experiment", "message"),
    [
        ({"corpora": ["eddos"]}, "'eddos'; did you mean 'edos'"),
        ({"corpora": ["edos"], "systems": ["svn"]}, "'svn'; did you mean 'svm'"),
        ({"corpora": ["edos"], "compare_with": "bret"}, "'bret'; did you mean 'bert'"),
        ({"corpus": ["edos"]}, "'corpus'; did you mean 'corpora'"),
        ({"corpora": [{"file": __file__, "lable": "x"}]}, "'lable'; did you mean 'label'"),
        ({"corpora": [{"file": __file__, "label": "x", "name": "olid"}]}, "'olid' is taken"),
        ({"corpora": ["ethos"]}, "add a corpus that has a training split"),
        ({"corpora": ["goemotions"]}, "no task of its own"),
        ({"corpora": ["edos"], "systems": ["vote-mlp-mlp"]}, "not a system for task A"),
        ({"corpora": ["edos"], "systems": ["x/{corpus}.tsv"]}, "no file x/edos.tsv"),
        ({"corpora": ["edos"], "systems": ["a/base", "b/base"]}, "two systems would be called"),
    ],
)
def test_a_faulty_experiment_is_refused_before_any_job(experiment, message):
    with pytest.raises(AffrontError, match=message):
        planned(**experiment)


def test_away_from_olid_no_system_needs_its_teachers_or_english_resources():
    plan = planned(corpora=["cold", "edos"], systems=["org/some.model"])

    def recipe(corpus, system):
        return recipe_of(plan, Run(plan.datasets[corpus], "a", system, 1))

    assert recipe("cold", "svm").vectors.name == DEFAULTS["multilingual_encoder"]
    assert recipe("edos", "svm").vectors.name == DEFAULTS["small_encoder"]
    assert recipe("edos", "linear").teacher is None
    assert not recipe("edos", "linear").settings["lessons"]
    assert recipe("edos", "some-model").encoders[0].name == "org/some.model"
    assert "some-model" not in plan.on_olid


def test_whatever_an_own_system_is_compared_with_is_run():
    own = {"mine": {"encoder": "some/model", "compare_with": "bert"}}
    assert Plan(DEFAULTS | {"systems": [], "own_systems": own}).on_olid == ["mine", "bert"]


def test_olid_and_corpora_for_testing_can_join_an_experiment(tmp_path):
    mine = {"corpora": ["olid", "edos", "ethos"], "systems": ["lexicon"]}
    output = Workflow(tmp_path, experiments={"mine": mine}).run("--dry-run", "mine")
    assert "results/data/olid/others.parquet" in output
    assert "results/data/ethos/eval.parquet" in output
    assert "results/runs/ethos" not in output
    assert "/bert/" not in output


def test_an_experiment_cannot_have_the_name_of_a_rule(tmp_path):
    output = Workflow(tmp_path, experiments={"quick": {"corpora": "edos"}}).run(ok=False)
    assert output.splitlines()[-1] == "error: experiments: the name 'quick' is taken by a rule"


def test_the_page_on_offenseval_2020_gives_the_published_scores():
    published = ROOT / "results/published/experiment-offenseval2020"
    scores = table(published, "results_test").set_index("system")
    chosen = table(published, "chosen").set_index("corpus")["system"]
    page = (ROOT / "docs/offenseval2020.md").read_text()
    for system, row in scores.drop("2020 winner").iterrows():
        cells = [
            ("**{}**" if best == system else "{}").format(f"{row[corpus]:.3f}"[1:])
            for corpus, best in chosen.items()
        ]
        assert f"| `{system}` | {' | '.join(cells)} |" in page
