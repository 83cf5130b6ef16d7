from itertools import compress, pairwise
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from affront.text import memo
from affront.text.language import not_english
from affront.text.noise import jam
from affront.text.normaliser import normalise
from affront.text.passages import DENSE_WIDTH, HALF_PASSAGE, clauses, cut
from affront.text.wordlists import ENGLISH_FILE, OTHERS_FILE, SCRIPTS_FILE, zipf_values
from affront.text.words import Words

WORDS = st.lists(st.text("abcxyz", min_size=2, max_size=8), max_size=30)


@given(WORDS, st.sampled_from(range(0, 101, 10)), st.integers())
def test_jamming_changes_that_share_of_words_by_one_character(words, percent, seed):
    jammed = jam(" ".join(words), percent, Random(seed)).split()
    changes = [len(after) - len(before) for before, after in zip(words, jammed, strict=True)]
    assert set(changes) <= {-1, 0, 1}
    assert abs(sum(map(abs, changes)) - len(words) * percent / 100) <= 0.5


def test_a_one_letter_word_is_doubled_or_dropped():
    assert {jam("a", 100, Random(seed)) for seed in range(20)} == {"", "aa"}


@pytest.mark.parametrize("length", ["tweet", "phrase"])
@given(st.lists(st.integers(0, 400), max_size=4))
def test_any_two_neighbouring_words_share_a_passage(length, lengths):
    posts = [[f"w{number}" for number in range(length)] for length in lengths]
    passages, owners = cut(length=length, posts=Words.of([" ".join(post) for post in posts]))
    for owner, post in enumerate(posts):
        own = [f" {passage} " for passage in passages.filter(owners == owner).texts().to_pylist()]
        assert own
        assert all(any(f" {a} {b} " in text for text in own) for a, b in pairwise(post))


def tweets_of(post):
    return cut(Words.of([post]), "tweet")[0].texts().to_pylist()


@pytest.mark.parametrize(
    "sentence",
    ["我们星期天沿着河边散步,然后在桥边买了面包。", "今日は天気が良いので、公園まで歩きました。"],
)
def test_a_long_post_without_spaces_is_cut_between_sentences(sentence):
    assert tweets_of(sentence * 5) == [sentence * 5]
    assert set(tweets_of(sentence * 12)) <= {sentence * 2, sentence * 3, sentence * 4}


def test_thai_is_not_cut_before_a_vowel_sign():
    passages = tweets_of("วันนี้ที่นี่ดี" * 100)
    assert len(passages) > 5
    assert all(passage[0].isalpha() for passage in passages)


@given(
    st.lists(
        st.sampled_from(["", "", "", "", "。", ",", " ", "ok", "!"]), min_size=140, max_size=400
    )
)
def test_any_few_characters_share_a_passage_of_a_tweets_size(marks):
    post = "".join(chr(0x4E00 + at) + mark for at, mark in enumerate(marks)).strip()
    passages = tweets_of(post)
    for passage in passages:
        assert passage in post
        han = sum(letter >= "一" for letter in passage)
        assert len(passage) + (DENSE_WIDTH - 1) * han <= 2 * HALF_PASSAGE
    stretches = (post[at : at + 10].strip() for at in range(len(post)))
    assert all(any(stretch in passage for passage in passages) for stretch in stretches)


@pytest.mark.parametrize(
    "parts", [["照片不错，", "你真是个笨蛋！！", "周五见"], ["照片不错,", "他说「笨蛋！」就走了"]]
)
def test_clauses_end_at_marks_that_no_space_follows(parts):
    assert clauses("".join(parts)) == parts


@given(st.text(min_size=1) | st.text("你好。, aก้\n", min_size=1))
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


@pytest.mark.parametrize(
    ("file", "size", "rarest", "count"),
    [(ENGLISH_FILE, "large", 2, 1), (OTHERS_FILE, "small", 4, 26), (SCRIPTS_FILE, "small", 4.5, 8)],
)
def test_the_word_lists_are_wordfreqs(file, size, rarest, count):
    import wordfreq

    lists = zipf_values(file)
    assert len(lists) == count
    for language, values in lists.items():
        theirs = wordfreq.get_frequency_dict(language, size).items()
        rounded = ((word, round(wordfreq.freq_to_zipf(share), 2)) for word, share in theirs)
        ours = [(word, round(value, 2)) for word, value in values.items()]
        assert ours == [(word, value) for word, value in rounded if value > rarest]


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
