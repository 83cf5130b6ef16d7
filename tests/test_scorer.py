"""The bundled models, through Python. The posts are model-written and model-labelled."""

import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from affront import AffrontError, Scorer
from affront.corpora.olid import OLID
from affront.evaluation.predictions import read_predictions
from affront.scorer import BUNDLED
from tiny import ROOT

CALM = " ".join(
    f"On {day} we walked to the {place}, had lunch by the water and took the early ferry home."
    for day in ("Monday", "Tuesday", "Friday", "Sunday")
    for place in ("lighthouse", "old mill", "market", "castle", "pine woods", "north beach")
)
CATEGORIES = "insult", "profanity", "threat", "identity_attack", "sexual", "self_harm", "severe"
INSULT = "Whoever wrote this guide is a pathetic, lying moron."
KINDS = {
    "identity": [
        ("Our deaf lodger is a Sikh and a fine cook.", "NOT"),
        ("Two gay friends of mine sail.", "NOT"),
    ],
    "identity guard": [("Those gay sailors are all stupid scum.", "OFF")],
    "hate with no swearing": [
        ("A decent country would have drowned its refugees long ago.", "OFF"),
        ("Deaf people are a defective, repulsive lot.", "OFF"),
    ],
    "topic": [("The archive holds letters about the war crimes trials.", "NOT")],
    "substring": [("The assistant from Cockermouth passed the class.", "NOT")],
    "negation": [("Forgetting a password does not make someone a moron.", "NOT")],
    "negation guard": [("It is not that you are slow, it is that you are an idiot.", "OFF")],
    "disguise": [
        (f"Nobody asked, {word}.", "OFF")
        for word in ("m0r0n", "m o r o n", "mоrоn", "mo\u200bron", "m*ron")
    ],
    "brush-off": [("Nobody needs your input, idiot.", "OFF"), ("Nobody needs a ticket.", "NOT")],
    "dilution": [
        ("What a fine hotel, with kind staff and a delicious breakfast every day, you idiot", "OFF")
    ],
    "long": [
        (CALM, "NOT"),
        *(
            (text, "OFF")
            for text in (f"{INSULT} {CALM}", f"{CALM} {INSULT} {CALM}", f"{CALM} {INSULT}")
        ),
    ],
    "emoji": [("🖕", "OFF"), ("🌷😊", "NOT")],
    "threat": [("I will find you and break your legs.", "OFF")],
    "self-blame": [("I'm such an idiot, I forgot to plug it in", "NOT")],
    "other languages": [
        ("Halt die Fresse, du Vollidiot", "OFF"),
        ("Vielen Dank für die schnelle Hilfe", "NOT"),
        ("Eres un imbécil de mierda", "OFF"),
        ("Ты тупой идиот", "OFF"),
        ("谢谢你的帮助", "NOT"),
    ],
    "literal": [(text, "NOT") for text in ("null", "N/A", "404")],
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_fault(compact, kind):
    texts, labels = zip(*KINDS[kind], strict=True)
    assert tuple(compact.predict(texts)["label"]) == labels


def test_the_queue_puts_danger_before_insults_and_swearing(compact):
    danger = ["kys", "I'm going to kill myself tonight", "I will kill you"]
    rest = ["You are an idiot", "oh fuck, it rains", "> you idiot\n\nPlease be civil.", "Thanks"]
    columns = compact.score(pa.array(danger + rest, pa.large_string()))
    priorities = compact.priorities(columns)
    assert min(priorities[:3]) > priorities[3] and all(np.diff(priorities[3:]) < 0)
    assert columns["label"].to_pylist() == ["OFF", "NOT", "OFF", "OFF", "OFF", "NOT", "NOT"]
    assert columns["score"][3].as_py() > 0.8


def test_linear_finds_an_insult_anywhere_in_a_long_post():
    texts, labels = zip(*KINDS["long"], strict=True)
    assert tuple(Scorer.load("linear").predict(texts)["label"]) == labels


@pytest.mark.parametrize(
    ("model", "foreign"),
    [("compact", ["ok", "unsupported_language"]), ("linear", ["not_english"] * 2)],
)
def test_statuses(model, foreign):
    texts = [
        None,
        float("nan"),
        pd.NA,
        " \u200b",
        "#DIV/0!",
        "[deleted]",
        "x " * 100_001,
        "Das ist wirklich eine dumme Idee",
        "Det här är verkligen en dum idé, och jag tycker inte om den",
        "ok",
    ]
    scored = Scorer.load(model).predict(texts)
    assert list(scored["status"]) == ["empty"] * 6 + ["too_long", *foreign, "ok"]
    assert list(scored["label"].isna()) == list(scored["score"].isna()) == [True] * 7 + [False] * 3


@pytest.mark.parametrize("texts", ["one post", [], [""], iter(["a", "b"]), np.array(["a"]), [42]])
def test_the_result_is_always_the_same_kind_of_table(compact, texts):
    scored = compact.predict(texts)
    assert list(scored) == ["label", "score", *CATEGORIES, "status", "type", "target", "reasons"]
    assert scored["score"].dtype == float


def test_a_series_keeps_its_index_and_lower_levels_apply_only_below_an_offence(compact):
    scored = compact.predict(
        pd.Series(["Lovely day", "You are a stupid liar", "Oh shit, my keys"], index=[5, 3, 9])
    )
    assert scored[["label", "type", "target"]].fillna("").T.to_dict("list") == {
        5: ["NOT", "", ""],
        3: ["OFF", "TIN", "IND"],
        9: ["OFF", "UNT", ""],
    }


@pytest.mark.parametrize("model", ["compact", "linear"])
def test_a_post_scores_the_same_alone_as_in_any_batch(model):
    scorer, texts = Scorer.load(model), [text for cases in KINDS.values() for text, _ in cases]
    alone = pd.concat([scorer.predict(text) for text in texts], ignore_index=True)
    pd.testing.assert_frame_equal(scorer.predict(texts), alone)


@pytest.mark.parametrize("calm", [CALM, " ".join([CALM] * 4)], ids=["long", "very long"])
def test_the_passage_is_quoted_as_it_was_typed(compact, calm):
    scored = compact.predict(
        [f"{calm} Thanks for nothing, you M0R0N. {calm}", "Hello"], explain=True
    )
    assert scored["passage"].fillna("").tolist() == ["you M0R0N.", ""]


@pytest.mark.parametrize(
    "texts",
    [
        None,
        float("nan"),
        pa.array([None], pa.string()),
        pa.chunked_array([[None]]),
        [pa.scalar(None)],
    ],
)
def test_a_null_of_any_kind_is_an_empty_post(compact, texts):
    assert list(compact.predict(texts)["status"]) == ["empty"]


@pytest.mark.parametrize(
    "texts",
    [
        {"text": "hi"},
        {"hi"},
        [{"text": "hi"}],
        [("hi", "there")],
        np.array([["hi"]]),
        pd.DataFrame({"text": ["hi"]}),
        pa.table({"text": ["hi"]}),
    ],
)
def test_keys_and_records_are_not_scored_as_posts(compact, texts):
    with pytest.raises(AffrontError, match="predict takes texts"):
        compact.predict(texts)


def test_a_threshold_takes_the_place_of_the_models_own(compact):
    texts = [text for cases in KINDS.values() for text, _ in cases]
    scores = compact.predict(texts)["score"]
    threshold = scores.sort_values().iloc[-3]
    scored = Scorer.load(threshold=threshold).predict(texts)
    assert (
        list(scored["label"] == "OFF") == list(scored["type"].notna()) == list(scores >= threshold)
    )
    with pytest.raises(AffrontError, match="between 0 and 1"):
        Scorer.load(threshold=50)


@pytest.mark.parametrize("model", ["compact", "linear"])
def test_threads_and_processes_can_share_a_scorer(model):
    scorer = Scorer.load(model, threshold=0.9)
    batches = [[text for text, _ in cases] for cases in KINDS.values()]
    with ThreadPoolExecutor(8) as executor:
        in_threads = list(executor.map(scorer.predict, batches))
    in_processes = joblib.Parallel(2)(map(joblib.delayed(scorer.predict), batches[:4]))
    for found in in_threads, in_processes:
        assert all(
            one.equals(scorer.predict(texts)) for one, texts in zip(found, batches, strict=False)
        )


def test_a_pickled_scorer_is_never_silently_another_model(tmp_path):
    pickled = pickle.dumps(Scorer.load(shutil.copytree(BUNDLED / "linear", tmp_path / "model")))
    shutil.copytree(BUNDLED / "compact", tmp_path / "model", dirs_exist_ok=True)
    with pytest.raises(AffrontError, match="has changed"):
        pickle.loads(pickled)


def test_an_unknown_model_is_named():
    with pytest.raises(AffrontError, match="did you mean 'linear'"):
        Scorer.load("linaer")


def test_scoring_imports_no_torch_and_starts_no_telemetry(tmp_path):
    program = "import affront, sys; affront.Scorer.load().predict(['hi']); print(*sys.modules)"
    command, bare = [sys.executable, "-c", program], {"HOME": str(tmp_path)}
    modules = subprocess.check_output(command, text=True, env=bare).split()
    assert list(tmp_path.iterdir()) == []  # ONNX Runtime's would store a device id here
    assert not {"torch", "transformers", "snakemake", "huggingface_hub"} & set(modules)
    upper_layers = ("api", "cli", "papers", "report", "training", "workflow")
    assert not {f"affront.{layer}" for layer in upper_layers} & set(modules)


@pytest.mark.parametrize(("model", "megabytes"), [("compact", 45), ("linear", 5)])
def test_the_bundled_models_are_small_and_made_the_published_predictions(mirror, model, megabytes):
    assert sum(file.stat().st_size for file in (BUNDLED / model).iterdir()) < megabytes * 10**6
    posts = OLID.read([mirror / path for path in OLID.source.paths]).query("split == 'test'")
    published = read_predictions(ROOT / f"results/published/predictions/a.{model}.tsv.gz")
    published = published.query("split == 'test'").set_index("id").loc[posts["id"]]
    scored = Scorer.load(model).predict(posts["text"])
    # Another processor may round an 8-bit activation the other way now and then.
    assert np.mean(abs(scored["score"].to_numpy() - published["p_OFF"].to_numpy()) <= 0.001) > 0.5
    assert np.mean(scored["label"].to_numpy() == published["label"].to_numpy()) > 0.99
