"""`affront train` and `affront.train`, from the file to a model that scores."""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import affront as library
from affront import AffrontError, Scorer, train
from affront.models.folder import read_manifest
from labelled import posts
from running import Workflow, affront, wait_for
from tiny import ROOT

NEW = ["thanks, that looks lovely", "shut up, you stupid idiot", "buy cheap pills here"]


def saved(table, path):
    table.to_csv(path, index=False)
    return path


def scored(folder, *arguments, texts=NEW):
    file = saved(pd.DataFrame({"text": texts}), folder.parent / "new.csv")
    return pd.read_csv(io.StringIO(affront("score", file, "--model", folder, *arguments).stdout))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "model"


def test_two_classes_from_two_files_with_braces_in_their_names(tmp_path, out):
    files = [saved(posts(80, seed), tmp_path / f"week {{{seed}}}.csv") for seed in (1, 2)]
    done = affront("train", *files, "--label", "Verdict", "--min-recall", 0.9, "-o", out)
    assert "on 160 labelled posts" in done.stdout
    assert "min recall 0.9, is met" in done.stdout
    assert list(scored(out)["pred_label"]) == ["ok", "remove", "remove"]
    assert set(pd.read_csv(out / "summary.tsv", sep="\t")["system"]) == {
        "linear",
        "bundled",
        "head",
    }
    assert not list(tmp_path.glob(".*"))


def test_many_classes_get_a_score_each(tmp_path, out):
    affront("train", saved(posts(), tmp_path / "in.csv"), "--label", "kind", "-o", out)
    rows = scored(out)
    assert list(rows["pred_label"]) == ["ok", "abuse", "spam"]
    assert list(rows[["pred_ok", "pred_abuse", "pred_spam"]].to_numpy().argmax(axis=1)) == [0, 1, 2]
    assert list(rows["pred_score"]) == pytest.approx(list(1 - rows["pred_ok"]), abs=2e-6)


def test_several_columns_get_a_head_each_and_a_blank_is_unknown(tmp_path, out):
    table = posts(240).astype({"spam": object})
    table.loc[(table["spam"] == 1) & (table.index > 100), "spam"] = None  # most of the spam
    file = saved(table, tmp_path / "in.csv")
    affront("train", file, "--label", "abuse", "--label", "SPAM", "-o", out)
    heads = read_manifest(out).heads
    assert [(head.column, head.positive) for head in heads] == [("abuse", ("1",)), ("spam", ("1",))]
    assert all(0 < head.threshold < 1 for head in heads)

    rows = scored(out)
    assert list(rows["pred_label"]) == [0, 1, 1]
    assert list(rows["pred_reasons"].fillna("")) == ["", "abuse", "spam"]
    assert list(rows["pred_score"]) == list(rows[["pred_abuse", "pred_spam"]].max(axis=1))
    assert set(scored(out, "--top", 2)["text"]) == set(NEW[1:])


@pytest.mark.parametrize("system", ["head", "majority", "vote", "utfpr-frozen", "compact"])
def test_every_kind_of_system_takes_several_columns(system, encoder, out):
    quickly = {"epochs": 15, "learning_rate": 0.005, "batch_size": 16}
    settings = {"bert": quickly, "compact": quickly, "utfpr-scratch": quickly | {"patience": 15}}
    config = {"small_encoder": str(encoder), "settings": settings}
    name = {"vote": "ensemble"}.get(system, system)
    table = posts(80)
    trained = train(
        table, ["abuse", "spam"], out, systems=name, encoder=encoder, config=config, folds=2
    )
    rows = trained.scorer().predict(table["comment"])
    assert trained.recommended == (system != "majority")
    if trained.recommended:
        assert (rows["reasons"].fillna("ok") == table["kind"]).mean() > 0.75


def test_a_flagged_post_outranks_a_higher_score_that_is_not(tmp_path, out):
    train(posts(), ["abuse", "spam"], out, systems="linear")
    manifest = json.loads((out / "manifest.json").read_text())
    manifest["heads"][0]["threshold"], manifest["heads"][1]["threshold"] = 1, 0.3
    (out / "manifest.json").write_text(json.dumps(manifest))
    queue = scored(out, "--top", 2, texts=["well, you stupid idiot, shut up moron", "cheap pills"])
    assert list(queue["pred_reasons"].fillna("")) == ["spam", ""]
    assert queue["pred_score"].is_monotonic_increasing


def test_a_test_set_is_measured_and_sways_nothing(tmp_path):
    table, test = posts(noise=0.3), posts(60, seed=9, noise=0.3)
    flipped = test.assign(verdict=test["verdict"].map({"ok": "remove", "remove": "ok"}))
    first, second = (
        train(table, "verdict", tmp_path / name, test=held, systems="linear,bundled")
        for name, held in (("first", test), ("second", flipped))
    )
    assert first.scorer().predict(test["comment"]).equals(second.scorer().predict(test["comment"]))
    again = library.evaluate(test, "verdict", model=first).scores
    reported = first.test.set_index("system").loc[first.system]
    assert reported["macro_f1"] == pytest.approx(again["macro_f1"].item())
    assert "On the 60 test posts" in "\n".join(first.findings)


def test_a_split_column_keeps_dev_and_test_posts_out_of_training(tmp_path, out):
    table = posts(160).assign(part=["Train"] * 100 + ["validation"] * 40 + ["test"] * 20)
    table.loc[0, "comment"] = table.loc[156, "comment"].upper()
    file = saved(table, tmp_path / "in.csv")
    done = affront("train", file, "--label=verdict", "--split=part", "--systems=linear", "-o", out)
    assert "on 40 dev posts" in done.stdout
    assert "Left out 1 training row" in done.stdout
    assert read_manifest(out).posts == 99


def test_the_workflow_makes_the_same_model_from_the_config(tmp_path, out):
    files = {"file": saved(posts(noise=0.2), tmp_path / "in {1}.csv")}
    files["test"] = saved(posts(40, seed=3), tmp_path / "test.csv")
    options = {"label": ["abuse", "spam"], "systems": ["linear", "majority"], "min_recall": 0.6}
    workflow = Workflow(tmp_path / "workflow", datasets={"forum": files | options})
    workflow.run("own")
    report = workflow / "results/reports/forum"
    trained = train(files["file"], out=out, test=files["test"], **options)
    assert read_manifest(report / "model").findings == trained.findings
    assert Scorer.load(report / "model").predict(NEW).equals(trained.scorer().predict(NEW))
    assert (report / "predictions/label1.linear.tsv.gz").exists()
    assert "linear beats majority" in (report / "tables/comparisons.tex").read_text()
    mine = {"mine": {"class": "spy:Spy", "compare_with": "head"}}
    compared = {"forum": files | options | {"systems": ["mine"]}}
    assert "cross_validate label head" in workflow.planned(
        "own", datasets=compared, own_systems=mine
    )
    retargeted = {"forum": files | options | {"min_recall": 0.7}}
    assert workflow.planned("own", datasets=retargeted) == {"choose", "own"}
    os.utime(saved(posts(seed=5), files["file"]), (0, 0))
    assert "prepare_own" in workflow.planned("own")


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (posts().assign(verdict="ok"), {}, "every labelled post is 'ok'"),
        (posts(18), {}, "'remove' has 8"),
        (posts().replace({"ok": "Acceptable", "remove": "Not acceptable"}), {}, "--positive"),
        (posts().rename(columns={"abuse": "Score"}), {"label": ["score", "spam"]}, "pred_Score"),
        (posts(), {"label": ["spam", "Spam"]}, "twice"),
        (posts(), {"label": ["spam", "verdict"], "positive": "remove"}, "which label of 'spam'"),
        (posts().assign(kind=list("abc") * 50), {"label": "kind", "min_recall": 0.9}, "--positive"),
        (posts(), {"min_recall": 0.9, "review_share": 0.1}, "only one of"),
        (posts(), {"min_recall": 90}, "min_recall"),
        (posts(), {"split": "week"}, "takes train, dev and test"),
        (posts(), {"test": posts()}, "no post is left to train on"),
        (posts().replace({"abuse": "NA"}), {"label": "kind"}, "a class or a blank"),
        (posts().assign(verdict=[0, 1, True] * 50), {"positive": 1}, "spell them alike"),
        ([posts(), posts().iloc[:, [0, 1, 2, 4, 3]]], {"label": 4}, "'abuse' in one file"),
        (posts(), {"systems": "linaer"}, "did you mean 'linear'"),
        (posts(), {"systems": "toxic-bert"}, "cannot be trained"),
        (posts(), {"test": posts(8, 1).assign(verdict="odd")}, "no training post has the label"),
    ],
)
def test_what_cannot_be_learned_is_refused_and_leaves_nothing(table, options, message, out):
    with pytest.raises(AffrontError, match=message):
        train(table, out=out, **{"label": "verdict", "text": "comment"} | options)
    assert not list(out.parent.iterdir())


def test_the_command_refuses_in_one_line(tmp_path, out):
    file = saved(posts(18), tmp_path / "in.csv")
    assert affront("train", file, "--label", "verdict", "-o", out, ok=False).stderr.count("\n") == 1


def test_force_replaces_only_what_affront_wrote(out):
    train(posts(), "verdict", out, systems="head")
    assert (out / "base/network.onnx").stat().st_nlink == 1  # or editing it would edit the package
    kept = {"notes.txt": "mine", ".hidden": "mine", "base/mine.txt": "mine", "in.csv": "mine"}
    for name, content in kept.items():
        (out / name).write_text(content)
    with pytest.raises(AffrontError, match="--force"):
        train(posts(), "verdict", out, systems="linear")
    train(posts(), "verdict", out, systems="linear", force=True)
    files = {file.relative_to(out).as_posix() for file in out.rglob("*") if file.is_file()}
    manifest = read_manifest(out)
    assert files == {*kept, *manifest.files, *manifest.documents, "manifest.json"}
    assert list(Scorer.load(out).predict(NEW)["label"]) == ["ok", "remove", "remove"]


@pytest.mark.parametrize(("name", "system"), [("README.md", "linear"), ("head.npz", "head")])
def test_force_stops_at_an_edited_document_or_a_users_file_of_our_name(out, name, system):
    train(posts(), "verdict", out, systems="linear")
    (out / name).write_text("my notes")
    with pytest.raises(AffrontError, match=f"{name} is in the way"):
        train(posts(), "verdict", out, systems=system, force=True)
    assert (out / name).read_text() == "my notes"
    assert len(Scorer.load(out).predict(NEW)) == 3


def test_a_model_of_the_first_release_is_replaced_unless_its_card_was_edited(tmp_path):
    shutil.unpack_archive(ROOT / "tests/format1/models.tar.xz", tmp_path)
    plain, edited = tmp_path / "own-head", tmp_path / "own-bundled"
    (plain / "summary.tsv").chmod(0o600)
    train(posts(), "verdict", plain, systems="linear", force=True)
    assert not (plain / "base").exists()
    assert (plain / "summary.tsv").stat().st_mode & 0o777 == 0o600
    (edited / "README.md").write_text((edited / "README.md").read_text() + "My notes")
    with pytest.raises(AffrontError, match="is in the way"):
        train(posts(), "verdict", edited, systems="linear", force=True)


@pytest.mark.parametrize("manifest", ['{"name": "My site"}', '{"format": 2}', "[]", None])
def test_a_folder_that_is_no_model_is_never_replaced(out, manifest):
    out.mkdir()
    (out / ("manifest.json" if manifest else "index.html")).write_text(manifest or "")
    with pytest.raises(AffrontError, match="choose another folder"):
        train(posts(), "verdict", out, force=True)
    assert len(list(out.iterdir())) == 1


def test_a_class_in_the_current_folder_is_trained_and_then_needs_trust(tmp_path):
    shutil.copy(ROOT / "tests/spy.py", tmp_path / "mine.py")
    config = {"own_systems": {"mine": {"class": "mine:Spy", "settings": {"word": "u"}}}}
    (tmp_path / "my.yaml").write_text(json.dumps(config))
    saved(
        posts().assign(
            verdict=lambda t: t["comment"].str.contains("u").map({True: "OFF", False: "NOT"})
        ),
        tmp_path / "in.csv",
    )

    def command(*arguments):  # the installed one, which does not look in the current folder itself
        program = Path(sys.executable).with_name("affront")
        return subprocess.run([program, *arguments], cwd=tmp_path, capture_output=True, text=True)

    done = command(
        "train", "in.csv", "--label=verdict", "--systems=mine", "--configfile=my.yaml", "-om"
    )
    assert "--trust=mine:Spy" in done.stdout, done.stderr
    (tmp_path / "mine.py").write_text((tmp_path / "mine.py").read_text() + "\nPath('ran').touch()")
    assert "--trust mine:Spy" in command("score", "--post=you", "--model=m").stderr
    assert "--trust mine:Spy" in command("score", "--post=you", "--model=m", "--trust=x:Y").stderr
    assert not (tmp_path / "ran").exists()
    assert ",OFF," in command("score", "--post=you", "--model=m", "--trust=mine:Spy").stdout


@pytest.mark.slow
def test_a_stopped_fine_tune_resumes_but_never_on_other_data(tmp_path, encoder):
    (tmp_path / "my.yaml").write_text("settings: {bert: {epochs: 25, learning_rate: 0.005}}")
    older = saved(posts(60).replace({"ok": "remove", "remove": "ok"}), tmp_path / "older.csv")
    os.utime(older, (0, 0))
    file = saved(posts(60), tmp_path / "in.csv")
    arguments = ["train", file, "--label=verdict", "--systems=bert", f"--encoder={encoder}"]
    arguments += ["--folds=2", "--configfile", tmp_path / "my.yaml", "--force", "-o"]

    def kill_while_it_trains_the_last_model(out):
        command = [sys.executable, "-m", "affront", *arguments, out]
        with subprocess.Popen(command, env=os.environ | {"AFFRONT_CHECKPOINT_SECONDS": "0"}) as run:
            wait_for(lambda: list(tmp_path.glob(f".{out.name}.work/*/bert/.checkpoint-*/*.pt")))
            with pytest.raises(AffrontError, match="another run"):
                train(file, "verdict", out, systems="majority")
            run.kill()

    calm, stopped, swapped = (tmp_path / name for name in ("calm", "stopped", "swapped"))
    affront(*arguments, calm)
    kill_while_it_trains_the_last_model(stopped)
    affront(*arguments, stopped)
    assert read_manifest(stopped).resumed
    assert read_manifest(stopped).files == read_manifest(calm).files

    kill_while_it_trains_the_last_model(swapped)
    older.replace(file)
    affront(*arguments, swapped)
    assert not read_manifest(swapped).resumed
    table = posts(60)
    assert (
        Scorer.load(swapped).predict(table["comment"])["label"] != table["verdict"]
    ).mean() > 0.9
    assert not list(tmp_path.glob(".*"))
