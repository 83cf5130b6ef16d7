import hashlib
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from affront.text.tokenizer import tokenize, tokens_view


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("@USER You’re late!!! #Again", "@user you’re late !!! #again"),
        ("(see https://example.org/a?b=1), ok", "( see https://example.org/a?b=1 ) , ok"),
        ("Go to example.com/page.", "go to example.com/page ."),
        ("It was 10:30, $3.50 or 1,000 in the U.S.", "it was 10:30 , $3.50 or 1,000 in the u.s."),
        ("fine:) but o_o <3", "fine :) but o_o <3"),
        ('"well-known" sh*t & more', '" well-known " sh*t & more'),
        ("", ""),
    ],
)
def test_known_splits(text, tokens):
    assert tokenize(text) == tokens.split()


def test_the_models_see_entities_decoded():
    assert tokens_view("salt &amp; vinegar") == ["salt", "&", "vinegar"]


def test_an_entity_of_any_length_is_decoded():
    assert tokens_view(f"&#{'9' * 5000}; &#{'0' * 5000}105;") == ["\ufffd", "i"]


@given(st.text(alphabet="ab1 .,:;'’()<>@#&*_-=/😂"))
def test_no_character_is_lost_or_invented(text):
    assert "".join(tokenize(text)) == text.replace(" ", "")


@given(st.text())
def test_any_text_gives_tokens_without_spaces(text):
    assert all(token and " " not in token for token in tokens_view(text))


@pytest.mark.parametrize("unit", ["._.", "a.", "www.", "http://", "(", "<", "-", "1,", "a'", "a@"])
def test_a_long_repeat_is_kept(unit):
    text = "(" + unit * 30_000  # a quadratic pattern takes minutes here
    assert "".join(tokenize(text)) == text


def test_agrees_with_the_ark_tokenizer(mirror):
    files = ("olid-training-v1.0.tsv", "testset-levela.tsv")
    posts = pd.concat(pd.read_csv(mirror / "olid" / name, sep="\t", dtype=str) for name in files)
    lines = Path(__file__).with_name("ark_digests.txt").read_text().splitlines()
    digests = [digest for line in lines if not line.startswith("#") for digest in line.split()]
    same = [
        hashlib.sha256(" ".join(tokenize(post)).encode()).hexdigest().startswith(digest)
        for post, digest in zip(posts["tweet"], digests, strict=True)
    ]
    assert (sum(same), len(same)) == (14_070, 14_100)
