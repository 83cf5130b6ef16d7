"""Which posts are in a language that a model does not read. The posts are model-written."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from affront.text.alphabets import ALPHABETS
from affront.text.language import not_english, unsupported
from affront.text.normaliser import normalise

READ = tuple(ALPHABETS)
LINES = Path(__file__).with_name("languages.tsv").read_text("utf-8").splitlines()[1:]
POSTS = [tuple(line.split("\t")) for line in LINES]


def marks(posts, languages=READ):
    return unsupported(normalise(posts), languages).tolist()


@pytest.mark.parametrize(("language", "post"), POSTS)
def test_a_post_is_marked_only_in_a_language_that_is_not_read(language, post):
    assert marks([post]) == [language not in (*READ, "mixed")]


def test_the_models_own_languages_decide():
    posts = ["Das ist wirklich nicht schön", "Ты полный дурак", "this is fine"]
    assert marks(posts, ("en", "de")) == [False, True, False]
    assert marks(posts, ("en", "ru")) == [True, False, False]


@pytest.mark.parametrize("languages", [(), ("en", "th")])
def test_nothing_is_marked_where_it_cannot_be_told(languages):
    assert marks(["วันนี้อากาศดีมากเลย"], languages) == [False]


@pytest.mark.parametrize("post", ["gg wp ez mid ez game", "EZ RETARDS", "ez mmr :D", "haha hehehe"])
def test_gamers_english_is_english(post):
    assert not not_english(normalise([post]))[0]


def test_a_script_is_told_after_a_bracket_or_a_handle():
    assert not_english(normalise(["「你真是个笨蛋」", "@ann你真是个笨蛋"])).all()


WORDS = [word for _, post in POSTS for word in post.split()] + ["(", ")", "(a", "b)", "😂"]


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join) | st.text()))
def test_a_post_is_marked_as_it_would_be_alone(posts):
    assert marks(posts) == [marks([post])[0] for post in posts]


def test_an_english_post_loads_no_other_list():
    program = (
        "from affront.text import language, normaliser;"
        "posts = normaliser.normalise(['You are a na\\xefve idiot', 'gg wp', 'moron']);"
        f"language.unsupported(posts, {READ}); print(language.read_lists.cache_info().currsize)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "0"
