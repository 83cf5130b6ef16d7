import pytest
import yaml

from affront import AffrontError
from affront.workflow import messages
from affront.workflow.plan import Plan
from affront.workflow.recipes import recipe_of
from running import Workflow
from tiny import ROOT

DEFAULTS = yaml.safe_load((ROOT / "config.yaml").read_text())


@pytest.mark.parametrize(
    ("changes", "wrong", "nearest"),
    [
        ({"seed": [1]}, "seed", "seeds"),
        ({"systems": ["svn"]}, "svn", "svm"),
        ({"vectors": "fasttext"}, "fasttext", "fasttext-crawl"),
        ({"translation": {"backend": "locale"}}, "locale", "local"),
        ({"translation": {"timout": 1}}, "timout", "timeout"),
        ({"settings": {"bret": {}}}, "bret", "bert"),
        ({"settings": {"svm": {"poling": "sum"}}}, "poling", "pooling"),
        ({"settings": {"svm": {"pooling": "meen"}}}, "meen", "mean"),
        ({"settings": {"bert": {"patience": 1}}}, "patience", ".*"),
        ({"own_systems": {"mine": {"encodr": "x"}}}, "encodr", "encoder"),
        ({"own_systems": {"mine": {"encoder": "x", "settings": {"epoch": 1}}}}, "epoch", "epochs"),
    ],
)
def test_a_wrong_word_is_named_with_the_nearest_right_one(changes, wrong, nearest):
    with pytest.raises(AffrontError, match=f"'{wrong}'; did you mean '{nearest}'"):
        Plan(DEFAULTS | changes)


def test_values_from_the_command_line_arrive_as_strings():
    plan = Plan(DEFAULTS | {"settings": {"joint": {"learning_rate": "2e-5", "lessons": "false"}}})
    settings = recipe_of(plan, plan.first_run(plan.datasets["olid"], "joint")).settings
    assert (settings["learning_rate"], settings["lessons"]) == (2e-5, False)


def test_the_forecast_follows_the_work(monkeypatch):
    monkeypatch.setattr(messages, "fine_tuning_speed", lambda cores, gpus: 25)
    plan = Plan(DEFAULTS)
    bert = [plan.first_run(plan.datasets["olid"], "bert")]
    assert "roughly 20 minutes" in messages.forecast(plan, bert, 2, 0)
    assert (
        messages.forecast(Plan(DEFAULTS | {"settings": {"bert": {"max_steps": 5}}}), bert, 2, 0)
        is None
    )


def test_a_bad_config_stops_snakemake_with_one_line(tmp_path):
    output = Workflow(tmp_path).run("quick", systems=["svn"], ok=False)
    assert output.splitlines()[-1] == "error: unknown system in systems: 'svn'; did you mean 'svm'?"
    assert "Traceback" not in output


def test_quick_plans_no_neural_training(tmp_path):
    trained = {
        job.split()[-1] for job in Workflow(tmp_path).planned("quick") if job.startswith("train")
    }
    assert {"majority", "lexicon", "svm", "logreg", "forest", "tree", "mlp", "svm-10pct"} < trained
    assert not any(name.startswith(("bert", "utfpr", "joint")) for name in trained)


def test_the_full_run_plans_with_the_papers_vectors_and_live_translation(tmp_path):
    jobs = Workflow(tmp_path).planned(
        vectors="fasttext-crawl", translation={"backend": "deep-translator"}
    )
    assert {
        "download_file vectors/crawl-300d-2M.vec.zip",
        "convert_vectors",
        "back_translate ru",
    } < jobs
    assert {
        "train a bert-trans",
        "train emotion utfpr-emotions",
        "combine a ensemble",
        "report",
    } < jobs
    assert not any("backtranslations" in job or "MiniLM" in job for job in jobs)


def test_download_covers_all_that_the_other_targets_fetch(tmp_path):
    workflow = Workflow(tmp_path)
    needed = {job for job in workflow.planned("all", "beyond") if job.startswith("download_")}
    assert workflow.planned("download") == needed | {"download"}
