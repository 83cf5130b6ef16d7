"""The registry, on the demo's samples and on the real files."""

import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from affront import AffrontError
from affront.corpora.assets import ASSETS
from affront.corpora.corpus import label_column
from affront.corpora.meanings import Share
from affront.corpora.moderation import HEADS
from affront.corpora.olid import OLID
from affront.corpora.parts import content_digest
from affront.corpora.registry import CORPORA, IN_WORKFLOW
from affront.corpora.splits import canonical, set_aside
from affront.corpora.tweets import HASOC

MANUAL = Path(__file__).parents[1] / "docs/corpora.md"
# Posts in each split; then positive/negative posts for the corpus's own task, and each shared head.
COUNTS = """
olid train=10000 dev=3240 test=860 trial=320 task=4717/9703 toxicity=4717/9703 insult=0/9703
    profanity=0/9703 threat=0/9703 identity_attack=0/9703 severe=0/9703
wassa2018 train=36430 dev=1918
hatecheck hatecheck-dev=1862 hatecheck-test=1866 task=2563/1165 toxicity=2563/0
    identity_attack=2563/1165
hasoc2019 train=6280 dev=725 task=2549/4456 toxicity=2549/4456 insult=522/4456 profanity=760/4456
    threat=0/4456 identity_attack=0/4456 severe=0/4456
tweeteval-emoji train=45001
jigsaw2018 train=25141 dev=2902 test=12177 task=11928/28292 toxicity=11928/28292 insult=3226/24817
    profanity=3350/24693 threat=476/27567 identity_attack=870/27173 severe=704/27339
civil-comments train=3044 dev=479 test=1477 task=2500/2500 toxicity=2500/2500 insult=1810/3190
    profanity=146/4854 threat=66/4934 identity_attack=208/4792 sexual=74/4926 severe=0/5000
toxic-spans train=9927 dev=690 toxicity=10617/0
cad train=13415 dev=4525 test=5307 task=4106/19141 toxicity=4106/19141 insult=0/19141 threat=0/19141
    identity_attack=2296/20951 severe=0/19141
hatexplain train=15375 dev=1922 test=1924 task=11410/7811 toxicity=11410/7811 insult=0/7811
    threat=0/7811 identity_attack=5935/7811 severe=0/7811
sbic train=4153 dev=500 test=4691 task=5314/4030 toxicity=5314/4030 insult=0/4030 threat=0/4030
    identity_attack=0/4030 sexual=869/8475 severe=0/4030
convabuse train=2208 dev=300 test=405 task=556/2357 toxicity=556/2357 insult=0/2357 threat=0/2357
    identity_attack=0/2357 sexual=189/0 severe=0/2357
conda train=16563 dev=1782 test=8973 task=6109/21209 toxicity=6109/21209 insult=0/21209
    threat=0/21209 identity_attack=0/21209 severe=0/21209
davidson2017 train=22273 dev=2510 task=20620/4163 toxicity=20620/4163 insult=0/4163 profanity=0/4163
    threat=0/4163 identity_attack=1430/4163 severe=0/4163
goemotions train=39055 dev=4355
gab-hate-corpus train=19759 dev=2241 test=5510 task=2449/25061 toxicity=3375/0 profanity=1747/0
    threat=155/0 identity_attack=2449/25061
edos train=14000 dev=2000 test=4000 task=4854/15146 toxicity=4854/0 threat=443/4411
    identity_attack=4854/0
dynahate train=3160 dev=346 test=3571 task=3869/3208 toxicity=3869/0 threat=93/0
    identity_attack=3869/3208
hatemoji train=4278 dev=450 test=593 task=2695/2626 toxicity=2695/0 threat=176/0
    identity_attack=2695/2626
gahd train=7701 dev=1648 test=1646 task=4666/6329 toxicity=4666/0 identity_attack=4666/6329
ftr train=2256 dev=279 test=321 task=927/1929 toxicity=927/0 identity_attack=927/0
offenseval2020-ar train=6990 dev=1000 test=2000 task=1990/8000 toxicity=1990/8000 insult=0/8000
    profanity=0/8000 threat=0/8000 identity_attack=0/8000 severe=0/8000
offenseval2020-da train=2624 dev=288 test=329 task=422/2819 toxicity=422/2819 insult=0/2819
    profanity=0/2819 threat=0/2819 identity_attack=0/2819 severe=0/2819
offenseval2020-el train=7884 dev=859 test=1544 task=2728/7559 toxicity=2728/7559 insult=0/7559
    profanity=0/7559 threat=0/7559 identity_attack=0/7559 severe=0/7559
offenseval2020-tr train=28674 dev=3079 test=3528 task=6847/28434 toxicity=6847/28434 insult=0/28434
    profanity=0/28434 threat=0/28434 identity_attack=0/28434 severe=0/28434
jigsaw-multilingual train=7243 dev=757 task=1230/6770 toxicity=1230/6770 insult=0/6770 threat=0/6770
    identity_attack=0/6770 severe=0/6770
jigsaw-mt-sample train=17479 dev=1934 task=1854/17559 toxicity=1854/17559 insult=0/17559
    threat=0/17559 identity_attack=0/17559 severe=0/17559
told-br train=16741 dev=2100 test=2100 task=9222/11719 toxicity=9222/11719 insult=0/11719
    threat=0/11719 identity_attack=0/11719 severe=0/11719
offendes train=14948 dev=1723 test=13606 task=4787/25490 toxicity=4787/22858 insult=4364/25490
    profanity=2632/22858 threat=0/22858 identity_attack=423/22858 severe=0/22858
mlma-ar train=2681 dev=333 test=339 task=2438/915 toxicity=2438/915 insult=0/915 threat=0/915
    identity_attack=0/915 severe=0/915
mlma-fr train=3193 dev=409 test=412 task=3193/821 toxicity=3193/821 insult=0/821 threat=0/821
    identity_attack=0/821 severe=0/821
germeval2018 train=4542 dev=467 test=3532 task=2890/5651 toxicity=2890/5651 insult=2771/5770
    profanity=119/5651 threat=0/5651 identity_attack=0/5651 severe=0/5651
germeval2021 train=2891 dev=352 test=944 task=1472/2715 toxicity=1472/2715 insult=0/2715
    threat=0/2715 identity_attack=0/2715 severe=0/2715
cold train=23161 dev=2526 test=5323 task=14799/16211 toxicity=14799/16211 insult=0/16211
    threat=0/16211 identity_attack=0/16211 severe=0/16211
kocohub train=7103 dev=793 test=471 task=4721/3646 toxicity=4721/3646 insult=0/3646 threat=0/3646
    identity_attack=0/3646 severe=0/3646
apeach train=3026 dev=380 test=364 task=1922/1848 toxicity=1922/1848 insult=0/1848 threat=0/1848
    identity_attack=0/1848 severe=0/1848
openai-moderation dev=860 test=820 task=252/1158 toxicity=252/0 threat=94/1356
    identity_attack=162/609 sexual=237/747 self_harm=51/1396
ethos test=998 task=433/565 toxicity=433/0 identity_attack=433/565
perspective-wiki-2k test=1997
textdetox-hi test=750 task=375/375 toxicity=375/375 insult=0/375 threat=0/375 identity_attack=0/375
    severe=0/375
textdetox-ru test=750 task=375/375 toxicity=375/375 insult=0/375 threat=0/375 identity_attack=0/375
    severe=0/375
mhc test=36582 task=25511/11071 toxicity=25511/0 identity_attack=25511/11071
hard-posts train=6024 dev=1023 test=957 task=3645/4359 toxicity=3645/4359 insult=2011/5993
    profanity=530/7474 threat=830/7174 identity_attack=711/7293 sexual=340/7664 self_harm=579/7425
    severe=563/7441
"""
EXPECTED = {name: rest for name, *rest in map(str.split, re.split(r"\n(?! )", COUNTS.strip()))}


@pytest.fixture(scope="module")
def read(mirror):
    @cache
    def read(name):
        corpus = CORPORA[name]
        return corpus.read_for_moderation([mirror / path for path in corpus.source.paths])

    return read


def assert_is_as_its_row_says(corpus, posts, shared=()):
    assert set(posts["split"]) == set(corpus.splits)
    assert posts["text"].notna().all()
    assert not posts.duplicated(["split", "id"]).any()
    names = [*corpus.heads, *(head.name for head in shared)]
    assert set(posts.filter(like="label_")) == set(map(label_column, names))
    for name, head in corpus.heads.items():
        assert set(posts[label_column(name)].dropna()) == set(head.labels)
    for head in shared:
        assert set(posts[label_column(head.name)].dropna()) <= set(head.labels)


def counts(corpus, posts):
    found = [f"{split}={(posts['split'] == split).sum()}" for split in corpus.splits]
    own = {"task": corpus.task} if corpus.task else {}
    for name, head in (own | {head.name: head for head in HEADS}).items():
        is_positive = posts[label_column(head.name)].dropna().isin(head.positive)
        if len(is_positive):
            found.append(f"{name}={is_positive.sum()}/{(~is_positive).sum()}")
    return found


@pytest.mark.parametrize("name", [corpus.name for corpus in IN_WORKFLOW if corpus is not HASOC])
def test_the_demo_has_a_sample(name):
    corpus = CORPORA[name]
    assert_is_as_its_row_says(corpus, corpus.read(corpus.source.samples))


def test_the_sample_of_hasoc_is_text_in_its_order_with_no_labels():
    posts = HASOC.read(HASOC.source.samples)
    assert list(posts["text"]) == HASOC.source.samples[0].read_text().splitlines()[1:]
    assert posts["label_hasoc2019"].isna().all()


@pytest.mark.parametrize("name", CORPORA)
def test_the_real_files(name, read):
    corpus, posts = CORPORA[name], read(name)
    assert_is_as_its_row_says(corpus, posts, HEADS)
    assert counts(corpus, posts) == EXPECTED[name]
    assert set(posts["language"]) == set(corpus.languages)
    assert posts[["id", *corpus.details]].notna().all(axis=None)


@pytest.mark.parametrize("name", [name for name in CORPORA if CORPORA[name] not in IN_WORKFLOW])
def test_no_post_is_blank_or_in_training_and_another_split(name, read):
    posts = read(name)
    texts, is_training = posts["text"].map(canonical), posts["split"] == "train"
    assert texts.ne("").all()
    assert not set(texts[is_training]) & set(texts[~is_training])


@pytest.mark.parametrize(
    ("name", "mark"),
    [
        ("cad", "[linebreak]"),
        ("conda", "[SEPA]"),
        ("ftr", "\ufffd"),
        ("germeval2018", "|LBR|"),
        ("hatexplain", "<user>"),
        ("jigsaw-mt-sample", "Err:5"),
        ("jigsaw-mt-sample", '""'),
        ("offenseval2020-ar", "<LF>"),
        ("offenseval2020-el", '""ΑΡΧΙΜΑΣΤΟΡΑΣ'),
    ],
)
def test_a_publishers_marks_are_not_left_in_the_text(name, mark, read):
    assert not read(name)["text"].str.contains(mark, regex=False).any()


def test_olid_reads_as_it_was_published(mirror):
    posts = OLID.read([mirror / path for path in OLID.source.paths])
    assert content_digest(posts) == "8f7a4d38fcf58a65"


@pytest.mark.parametrize("corpus", CORPORA.values(), ids=CORPORA)
def test_each_file_has_terms_that_allow_the_corpus_s_use(corpus):
    assets = [ASSETS[path] for path in corpus.source.paths]
    assert all(asset.sha256 and asset.urls and asset.licence and asset.credit for asset in assets)
    is_barred = any(re.search("GPL|-NC|non-commercial", asset.licence) for asset in assets)
    assert not (is_barred and corpus.is_trainable)


def test_all_that_has_labels_to_train_on_has_a_dev_split():
    trainable = [corpus for corpus in CORPORA.values() if corpus.is_trainable]
    assert [corpus.name for corpus in trainable if "dev" not in corpus.splits] == [
        "tweeteval-emoji"
    ]


def test_the_hard_posts_follow_their_labelling_rules_and_no_group_is_split():
    posts = CORPORA["hard-posts"].read([])
    has = {head.name: posts[label_column(head.name)].isin(head.positive) for head in HEADS}
    is_off, categories = has.pop("toxicity"), pd.DataFrame(has)
    assert categories[is_off].any(axis=1).all()
    assert not categories[~is_off].drop(columns=["self_harm", "sexual"]).any(axis=None)
    assert posts.groupby("group")["split"].nunique().max() == 1


def test_the_manual_has_each_corpus_with_its_languages_and_domain():
    manual = MANUAL.read_text(encoding="utf-8")
    for name, corpus in CORPORA.items():
        assert f"| `{name}` | {', '.join(corpus.languages)} | {corpus.domain} |" in manual


def test_the_registry_loads_without_pandas():
    program = "import sys, affront.corpora.registry; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_a_label_with_no_meaning_is_refused(tmp_path):
    training, *others = OLID.source.samples
    (tmp_path / "edited").write_text(training.read_text().replace("\tUNT\t", "\tunt\t"))
    with pytest.raises(AffrontError, match="unknown label 'unt'"):
        OLID.read([tmp_path / "edited", *others])


@pytest.mark.parametrize(
    ("cells", "label"),
    [
        (["0.5", "0"], "yes"),
        (["0.49", "0"], "no"),
        ([1 / 6, 1 / 3], "yes"),
        (["1", ""], "yes"),
        (["0", ""], "unknown"),
        ([0, None], "unknown"),
    ],
)
def test_a_share_counts_from_a_half_and_a_blank_is_not_0(cells, label):
    posts = pd.DataFrame([cells], columns=["x", "y"])
    assert list(Share("x", "y").apply(posts).fillna("unknown")) == [label]


@given(st.lists(st.text("abc ", max_size=8), min_size=1))
def test_a_posts_split_depends_on_its_words_alone(texts):
    def splits(texts):
        posts = pd.DataFrame({"text": texts, "split": "train"})
        return list(set_aside(posts, {"dev": 30, "test": 30})["split"])

    retyped = [f" {text.upper()}\n" for text in texts]
    assert splits(["another", *reversed(retyped)])[:0:-1] == splits(texts)
