import time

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


@given(st.text(alphabet="ab1 .,:;'’()<>@#&*_-=/😂"))
def test_no_character_is_lost_or_invented(text):
    assert "".join(tokenize(text)) == text.replace(" ", "")


@pytest.mark.parametrize("unit", ["._.", "a.", "www.", "http://", "(", "<", "-", "1,", "a'", "a@"])
def test_time_does_not_explode(unit):
    started = time.process_time()
    tokenize("(" + unit * 30_000)
    assert time.process_time() - started < 5  # a quadratic pattern takes minutes here


def test_agrees_with_the_ark_tokenizer(mirror):
    files = ("olid-training-v1.0.tsv", "testset-levela.tsv")
    posts = pd.concat(pd.read_csv(mirror / "olid" / name, sep="\t", dtype=str) for name in files)
    lines = (mirror / "ark/olid-ark-tokens.tsv").read_text().strip("\n").split("\n")
    reference = dict(line.split("\t") for line in lines)
    same = [" ".join(tokenize(post.tweet)) == reference[post.id] for post in posts.itertuples()]
    assert len(same) == 14_100
    assert sum(same) / len(same) >= 0.99
