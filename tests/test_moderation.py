"""The default model's recipe, and its report."""

from copy import deepcopy
from random import Random

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

from affront.corpora.moderation import HEADS
from affront.corpora.registry import FOR_MODERATION
from affront.report import moderation, sources
from affront.training.duplicates import content_keys
from affront.training.moderation import targets
from affront.training.moderation.gathering import TASK, for_teachers, gather
from affront.training.moderation.moderator import blend_outputs, interpolate
from affront.training.moderation.student import Student
from affront.training.moderation.vocabulary import prune
from affront.training.neural.encoder import Encoder
from affront.workflow.config import with_defaults
from affront.workflow.datasets import Dataset
from affront.workflow.moderation import student_settings
from affront.workflow.plan import Plan, Run
from affront.workflow.recipes import recipe_of
from tiny import ROOT

PLAN = Plan(with_defaults({}))
DEFAULT = PLAN.first_run(PLAN.datasets["olid"], "compact")
TEACHER = pd.DataFrame(
    [["rude", 0.9, 0.5, 0.5, 0.2, 0.4, 0.4], ["calm", 0.1, 0.5, 0.5, 0.2, 0.4, 0.4]],
    columns=["text", "a_OFF", "b_TIN", "b_UNT", "c_GRP", "c_IND", "c_OTH"],
)
PEER = pd.DataFrame({"text": ["rude"], "a_OFF": [0.7], "insult_yes": [0.6]})


def wanted(text, language="en", task=None, **labels):
    """Each output's weight, and the probability of its last label."""
    post = {f"label_{name}": labels.get(name) for name in (*(x.name for x in HEADS), "b", "c")}
    post |= {"text": text, "language": language, TASK: task, "kind": None}
    row = targets.targets(pd.DataFrame([post]), {"teacher": TEACHER, "peer": PEER})[0]
    heads = targets.outputs(["teacher", "peer"])
    parts = np.split(row, np.cumsum([len(head.labels) for head in heads]))
    return {
        head.name: pytest.approx((own.sum(), own[-1] / (own.sum() or 1)), abs=1e-6)
        for head, own in zip(heads, parts, strict=False)
    }


def test_the_label_and_each_teacher_have_an_output_of_their_own():
    found = wanted("rude", task="no", toxicity="NOT")
    assert (found["a"], found["teacher"], found["peer"]) == ((1, 0), (1, 0.9), (1, 0.7))
    assert wanted("calm", toxicity="NOT")["peer"] == (0, 0)
    foreign = wanted("grob", "de", toxicity="OFF")
    assert foreign["a"] == (1, 1) and foreign["teacher"] == (1, 1) and foreign["peer"] == (1, 1)


def test_a_post_that_is_not_hateful_is_not_taken_for_harmless():
    assert wanted("rude", task="no")["a"] == (1, 0.9 * targets.NOT_HATEFUL_SHARE)
    assert wanted("rude")["a"] == (1, 0.9)


def test_a_category_learns_from_a_label_then_a_teacher_and_else_hardly_at_all():
    assert wanted("rude", toxicity="OFF", insult="yes")["insult"] == (1, 1)
    found = wanted("rude", toxicity="OFF")
    assert found["insult"] == (targets.TAUGHT, 0.6)
    assert found["sexual"] == (0, 0)
    assert found["self_harm"] == (targets.ASSUMED, 0)
    assert wanted("nett", "de", toxicity="NOT", threat="no")["threat"] == (targets.FOREIGN_NO, 0)


@given(st.lists(st.booleans(), min_size=1, max_size=80), st.integers(2, 50))
def test_an_epoch_takes_no_post_twice_and_keeps_the_rarer_side(is_toxic, room):
    student = Student(**student_settings(PLAN, DEFAULT) | {"posts_per_corpus": room})
    is_toxic = np.array(is_toxic)
    rows = student.draw(pd.Series(["one"] * len(is_toxic)), is_toxic, Random(0))
    assert len(rows) == len(set(rows)) == min(room, len(is_toxic))
    for side in True, False:
        assert (is_toxic[rows] == side).sum() >= min((is_toxic == side).sum(), room // 2)


def test_pruning_keeps_a_language_that_no_text_is_in_and_changes_no_vector(encoder, tmp_path):
    whole = Encoder(encoder, "early", 32)
    pieces = ["<pad>", "<unk>", "▁", *"acdehnrtyzq", "▁qqq", "▁zzz", "▁cat", "▁het"]
    scores = [(piece, -1.0 if len(piece) > 1 else -9.0) for piece in pieces]
    tokenizer = Tokenizer(models.Unigram(scores, unk_id=1))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    whole.tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="<pad>", unk_token="<unk>"
    )
    before = whole.infer(["het cat"])
    original = deepcopy(whole)
    prune(whole, ["cat"] * 50, ["nl"], len(pieces) - 2, tmp_path)
    pruned = Encoder(tmp_path, "early", 32)
    assert pruned.tokenizer.tokenize("het cat zzz") == ["▁het", "▁cat", "▁", *"zzz"]
    assert len(pruned.body.get_input_embeddings().weight) == len(pieces) - 2
    assert np.array_equal(pruned.infer(["het cat"]), before)

    for weights in pruned.body.state_dict().values():
        weights += 1
    interpolate(pruned, original, share=1)
    assert np.allclose(pruned.infer(["het cat"]), before, atol=1e-5)


def test_blending_gives_the_weighted_mean_of_the_logits(encoder):
    torch.manual_seed(0)
    network = Encoder(encoder, "early", 32, outputs=9)
    before = network.infer(["you idiot", "good morning"])
    blend_outputs(network, np.array([0.5, 0.3, 0.2]))
    mean = 0.5 * before[:, :2] + 0.3 * before[:, 2:4] + 0.2 * before[:, 4:6]
    after = network.infer(["you idiot", "good morning"])
    assert np.allclose(after, np.hstack([mean, before[:, 6:]]), atol=1e-5)


def test_on_a_users_own_labels_compact_is_a_plain_fine_tune():
    plan = Plan(with_defaults({"settings": {"compact": {"epochs": 7, "vocabulary": 30_000}}}))
    recipe = recipe_of(plan, Run(Dataset("forum"), "label", "compact", 1))
    assert (recipe.model, recipe.panel, recipe.teacher) == ("compact", (), None)
    assert recipe.settings["epochs"] == 7 and "vocabulary" not in recipe.settings


def test_a_students_card_names_what_its_teachers_learned_from():
    recipe = recipe_of(PLAN, PLAN.first_run(PLAN.datasets["olid"], "linear"))
    corpora = set(sources.corpora(recipe)["corpus"])
    assert corpora > {"olid", "wassa2018", "cold", "jigsaw2018"}
    assert not corpora & {"ethos", "openai-moderation", "hatecheck"}
    models = sources.pretrained(recipe)
    assert len(models) == 5 and models["terms"].str.match("Apache|MIT").all()


@pytest.fixture(scope="module")
def gathered(mirror):
    files = {one.name: [mirror / path for path in one.source.paths] for one in FOR_MODERATION}
    return gather(files, most=None)


@pytest.mark.slow
def test_no_text_of_any_dev_or_test_split_is_trained_on(gathered):
    train, held_out = gathered
    assert not set(content_keys(train["text"])) & set(content_keys(held_out["text"]))
    assert not set(train["corpus"]) & {"ethos", "openai-moderation", "hatecheck", "mhc"}
    assert set(for_teachers(train)["text"]) < set(train["text"])


@pytest.mark.slow
def test_the_published_tables_follow_from_the_published_scores(gathered):
    folder = ROOT / "results/published/moderation"
    files = {name: folder / f"predictions/{name}.tsv.gz" for name in ("compact", "toxic-bert")}
    scores = moderation.Scores(gathered[1], files)
    published = pd.read_csv(folder / "tables/corpora.tsv", sep="\t").set_index("corpus")
    for corpus, posts in scores.posts.dropna(subset=TASK).groupby("corpus"):
        for system, table in scores.of.items():
            scored = table.loc[posts.index, "toxicity"].dropna()
            expected = roc_auc_score(posts.loc[scored.index, TASK] == "yes", scored)
            assert published.loc[corpus, system] == pytest.approx(expected, abs=1e-4)
    means = pd.read_csv(folder / "tables/means.tsv", sep="\t")
    assert list(means["corpora"]) == [12, 14]
