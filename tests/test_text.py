import time
from itertools import compress, pairwise
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from affront.text import memo
from affront.text.english import zipf
from affront.text.language import not_english
from affront.text.noise import DISGUISES, disguise, jam
from affront.text.normaliser import normalise
from affront.text.passages import INTO_PHRASES, INTO_TWEETS, clauses
from affront.text.words import Words

WORDS = st.lists(st.text("abcxyz", min_size=2, max_size=8), max_size=30)


def normal(text):
    return normalise([text]).texts()[0].as_py()


@given(WORDS, st.sampled_from(range(0, 101, 10)), st.integers())
def test_jamming_changes_that_share_of_words_by_one_character(words, percent, seed):
    jammed = jam(" ".join(words), percent, Random(seed)).split()
    changes = [len(after) - len(before) for before, after in zip(words, jammed, strict=True)]
    assert set(changes) <= {-1, 0, 1}
    assert abs(sum(map(abs, changes)) - len(words) * percent / 100) <= 0.5


def test_a_one_letter_word_is_doubled_or_dropped():
    assert {jam("a", 100, Random(seed)) for seed in range(20)} == {"", "aa"}


@pytest.mark.parametrize("kind", DISGUISES)
@pytest.mark.parametrize("seed", range(3))
def test_each_disguise_is_undone(kind, seed):
    text = "so pathetic, my worthless neighbour is an absolute coward"
    disguised = disguise(text, kind, Random(seed))
    assert disguised != text
    assert normal(disguised) == text


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("m0r0n l00ser", "moron looser"),
        ("f**k this sh*t, a$$hole", "fuck this shit, asshole"),
        ("what a st*pid b!tch", "what a stupid bitch"),
        ("shutupyoumoron", "shut up you moron"),
        ("𝓶𝓸𝓻𝓸𝓷 ｍｏｒｏｎ m̶o̶r̶o̶n̶", "moron moron moron"),
        ("[b]mo[/b]ron<br>**go** &amp;amp; stay", "moron go & stay"),
        ("@ann @bob_2 see https://t.co/x1 #LockThemUp", "@user see url lock them up"),
        ("@USER @USER see URL", "@user see url"),
        ("ok 👍🏽👍🏽", "ok (thumbs up)"),
    ],
)
def test_readings(typed, read):
    assert normal(typed) == read


@pytest.mark.parametrize(
    "clean",
    [
        "Take the B52 bus to gate A55 at 4pm for $5, on the 5th.",
        "Grades A B C D and F",
        "Penistone and Clitheroe are towns; a shiitake is undisputable.",
        "The KKK is in the history syllabus",
        "Привет, как дела? Die Küche ist schön.",
        "if a <idiot> b and 2*3 = 6, mail me@example.org",
    ],
)
def test_clean_text_is_only_lower_cased(clean):
    assert normal(clean) == clean.lower()


@given(st.lists(st.text() | st.text("@#*$ a1.\u200b<b>")))
def test_a_post_is_normalised_as_it_would_be_alone(texts):
    assert normalise(texts).texts().to_pylist() == [normal(text) for text in texts]


@pytest.mark.parametrize("unit", ["a ", "a.", "a*", "a", "#a", "<a b=", "*", "😂", "a1", "@", "_"])
def test_normalising_time_does_not_explode(unit):
    started = time.process_time()
    normal(unit * 50_000)
    assert time.process_time() - started < 5


@pytest.mark.parametrize("cutting", [INTO_TWEETS, INTO_PHRASES])
@given(st.lists(st.integers(0, 400), max_size=4))
def test_any_two_neighbouring_words_share_a_passage(cutting, lengths):
    posts = [[f"w{number}" for number in range(length)] for length in lengths]
    passages, owners = cutting.cut(Words.of([" ".join(post) for post in posts]))
    for owner, post in enumerate(posts):
        own = [f" {passage} " for passage in passages.filter(owners == owner).texts().to_pylist()]
        assert own
        assert all(any(f" {a} {b} " in text for text in own) for a, b in pairwise(post))


@given(st.text(min_size=1))
def test_clauses_are_in_the_posts_own_spelling(post):
    assert all(clause in post for clause in clauses(post))


@given(st.lists(st.lists(st.sampled_from(["a", "bb", "", "é"]))), st.data())
def test_words_behave_as_lists_of_words_do(lists, data):
    texts = [" ".join(words) for words in lists]
    words, plain = Words.of(texts), [text.split() for text in texts]

    def listed(batch):
        return [text.split() for text in batch.texts().to_pylist()]

    kept = np.array([data.draw(st.booleans()) for _ in texts], bool)
    chosen = list(compress(plain, kept))
    assert listed(words.filter(kept).trimmed() + words) == chosen + plain
    assert list(words.counts) == list(map(len, plain))
    sizes = np.array([len(word) for word in words.distinct.to_pylist()], int)
    assert list(words.sums(sizes)) == [len("".join(text)) for text in plain]
    readings = {"a": "x y", "bb": "", "é": "x", "": ""}
    rewritten = words.rewritten([readings[word] for word in words.distinct.to_pylist()])
    assert listed(rewritten) == [" ".join(map(readings.get, text)).split() for text in plain]


def test_the_word_lists_are_read_as_their_library_reads_them():
    import wordfreq

    for word in ("the", "idiot", "cockatoo"):
        assert zipf(word) == pytest.approx(wordfreq.zipf_frequency(word, "en"))
    assert zipf("qzxv") == 0


def test_other_languages_are_told_from_short_or_slangy_english():
    foreign = ["Halt die Klappe, du Trottel.", "Eres un idiota de mierda", "Ты дурак", "闭嘴"]
    foreign += ["Ferme ta gueule", "Mày là đồ ngu", "Wewe ni mjinga kabisa na hujui kitu"]
    english = ["k thx", "lmaooo", "Kaepernick", "@USER URL", "1234", "👍", "ya boi gon be lit af"]
    flags = not_english(normalise(foreign + english)).tolist()
    assert flags == [True] * len(foreign) + [False] * len(english)


def test_the_memo_is_right_and_stays_small(monkeypatch):
    monkeypatch.setattr(memo, "MOST_WORDS", 3)
    words, upper = [*"abcabcdea", "x" * 1000], memo.Memo(str.upper)
    assert list(upper.of_each(words)) == [word.upper() for word in words]
    assert 0 < sum(map(len, upper)) <= 3
