"""The normaliser leaves other languages as they were written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from affront.text.false_friends import CLOSE, OPEN, OR
from affront.text.normaliser import normalise
from affront.text.wordlists import false_friends

LANGUAGES = "ar zh da nl fr de el hi it ko pl pt ru es tr".split()  # noqa: SIM905


def normal(text):
    return normalise([text]).texts()[0].as_py()


@pytest.mark.parametrize(
    "post",
    [
        "Jeg vil ikke gøre det samme mod mine børn",
        "Dat is weer mooi, hij heeft ook geen werk",
        "Même ma mère reste maintenant à la maison, depuis le 1er mai",
        "Ich hatte viel weniger Spaß, seit die Männer so groß waren",
        "Αυτο είναι ΜΕΤΑ το μάθημα",
        "yaar kal raat tum kaam pe kyun nahi aaye",
        "नमस्ते, आप कैसे हैं?",
        "Sono proprio altre cose, pensi ai problemi",
        "Dla mnie takie inne rzeczy, polecam",
        "Isso foram eles, estamos sem problemas",
        "Esos temas son peor, no me importa tu opinión",
        "Önce sen gel, sonra cok konuşuruz",
        "О расе и МОРЕ",
    ],
)
def test_a_post_is_only_lower_cased(post):
    assert normal(post) == post.lower()


@pytest.mark.parametrize("language", LANGUAGES)
def test_frequent_words_stay(language):
    wordfreq = pytest.importorskip("wordfreq", reason="the small install has only its lists")
    words = [word for word in wordfreq.top_n_list(language, 2000) if word.isalpha()]
    readings = normalise(words).texts().to_pylist()
    changed = {word for word, reading in zip(words, readings, strict=True) if word != reading}
    assert changed <= {"fck", "nº", "oι", "tο", "tα", "τo"}  # a disguise, a sign, mixed alphabets


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("İYİ ki İstanbul", "iyi ki istanbul"),
        ("#भारत_माता @राम नमस्ते", "भारत माता @user नमस्ते"),
        ("#يومٌ_جميلٌ", "يومٌ جميلٌ"),
        ("@张三你是个笨蛋", "@user张三你是个笨蛋"),
        ("@ann님 www.example.org에서", "@user님 url 에서"),
        ("кaк ты, твapь? Xρόνια", "как ты, тварь? χρόνια"),
        ("hijo de p*ta, quelle m**de", "hijo de puta, quelle merde"),
        (
            "isso 😂😭🙄",
            "isso (face with tears of joy) (loudly crying face) (face with rolling eyes)",
        ),
    ],
)
def test_readings(typed, read):
    assert normal(typed) == read


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("I hatte you and all taht you do", "i hate you and all that you do"),
        ("this is just #fakenews", "this is just fake news"),
        ("you are a løser with no НОРЕ", "you are a loser with no hope"),
        ("what are you doing h*re", "what are you doing here"),
        ("f***", "fuck"),
        ("сосk ídiot", "cock idiot"),
    ],
)
def test_among_english_the_same_words_are_disguises(typed, read):
    assert normal(typed) == read


SCRAPS = [*sorted(false_friends())[::2000], "taht", "the", "you", "#", "*", "(", "😂", " ", " "]


@given(st.lists(st.lists(st.sampled_from([*SCRAPS, OPEN, OR, CLOSE])).map(" ".join)))
def test_each_post_gets_one_reading_whatever_is_beside_it(posts):
    together = normalise(posts)
    assert together.texts().to_pylist() == [normal(post) for post in posts]
    assert not {OPEN, OR, CLOSE} & set("".join(together.distinct.to_pylist()))
