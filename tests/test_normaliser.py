import subprocess
import sys
from random import Random
from string import ascii_lowercase

import emoji
import pytest
from hypothesis import given
from hypothesis import strategies as st

from affront.text.emojis import ALLOWED, ALLOWED_PER_CHARACTER
from affront.text.english import LONGEST_WORD, RAREST_PIECE, UNKNOWN_LETTER_COST, segment, zipf
from affront.text.language import not_english
from affront.text.noise import DISGUISES, disguise
from affront.text.normaliser import normalise
from affront.text.status import LONGEST_POST


def normal(text):
    return normalise([text]).texts()[0].as_py()


def spelt_from(first, text):
    """In the alphabet whose A is that code point."""
    return "".join(chr(first + ord(letter) - ord("a")) for letter in text)


def in_tag_characters(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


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


@pytest.mark.parametrize(
    "tag",
    [
        "[quote={}]",
        '[quote="{}"]',
        "[spoiler={}]",
        "[color={}]",
        "[url={}]",
        "[b={}]",
        "<b x={}>",
        "<b x='{}'>",
        "<a href={}>",
        '<a href="/home" {}>',
        '<a href="/home" title="{}">',
        '<img src="a.png" alt="{}" />',
        '<p class="{}">',
        '<p data-note="{}">',
        '<span style="color: {}">',
        "&lt;b x={}&gt;",
    ],
)
def test_words_inside_a_tag_are_read(tag):
    tag = tag.format("you stupid idiot")
    assert normal(tag) == "you stupid idiot"
    assert normal(f"hel{tag}lo").replace("hel lo", "hello") == "hello you stupid idiot"


@pytest.mark.parametrize(
    "markup",
    [
        "[quote=ann][/quote]",
        "[quote=ann;1234]",
        '[quote="Dick, post: 12, member: 3"]',
        "[color=#f00][size=4][color=rgb(0, 0, 0)]",
        "[url=https://example.org/dumb?a=b&c=d]",
        '<a href="/dumb" rel="nofollow noopener noreferrer" target="_blank" download></a>',
        "<a href=https://example.org/?a=b&c=d class='mention hashtag'>",
        '<span style="color: black; border: 1px solid black; margin: 0 0 0 0">',
        '<font face="Times New Roman" color=black>',
        '<p dir="ltr" data-id="3"><br/><br /><img src="a.png" alt=""/></p>',
        f'<a href="https://example.org/{"a" * 1000}">',
    ],
)
def test_real_markup_says_nothing(markup):
    assert normal(markup) == ""


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("<b x=idiot> <b moron=1> [color=asshole]", "idiot moron 1 asshole"),
        ("[see](https://example.org/a)moron", "[see]( url )moron"),
        ("https://example.org/a,idiot www.example.org...moron", "url ,idiot url ...moron"),
        ("https://example.org/a你好", "url 你好"),
        ("https://example.org/?q=ab,cd&x=1 www.example.org/a55-xxx.pdf).", "url url"),
        ("@ann\u2800you\u2800idiot www.example.org\u200bmoron", "@user you idiot url moron"),
        ("@ann你好 @张三", "@user你好 @user"),
        (f"hel{in_tag_characters('you idiot')}lo", "hello you idiot"),
        (f"🏴{in_tag_characters('gbsct' + chr(127))}", "(scotland)"),
        (f"🏴{in_tag_characters('idiot' + chr(127))}", "(black flag) idiot"),
        ("you \u202etoidi\u202c", "you toidi idiot"),
        ("id\x01iot", "idiot"),
        ("ʜᴀᴠᴇ ᴀ ғɪɴᴇ ᴅᴀʏ, ʟᴏsᴇʀ", "have a fine day, loser"),
        ("m҉o҉r҉o҉n҉ ⓂⓄⓇⓄⓃ 🅱️itch", "moron moron bitch"),
        ("🅰️ 🅱️", "(a button (blood type)) (b button (blood type))"),
        ("🇮🇹 🇨🇦🇸🇪 🇺🇸🇺🇸🇺", "(italy) (canada) (sweden) (united states) 🇺"),
        ("sh1t 5h1t 5H1T 1d10t 1D10T a55hole", "shit shit shit idiot idiot asshole"),
        ("id*io*t *id*iot **f**at f*ck*ng", "idiot idiot fat fucking"),
        (f"&#{'9' * 5000}; &#{'0' * 5000}105;diot", "\ufffd idiot"),
        ("😂\u200d😂\u200d🖕🏽", "(face with tears of joy) (middle finger)"),
    ],
)
def test_nothing_is_lost_or_misread(typed, read):
    assert normal(typed) == read


@pytest.mark.parametrize("first", [0x24B6, 0x1F130, 0x1F150, 0x1F170, 0x1F1E6])
@pytest.mark.parametrize("word", ["idiot", "moron", "shit", "pathetic"])
def test_circled_boxed_and_flag_letters_are_read(first, word):
    assert normal(f"so {spelt_from(first, word)}") == f"so {word}"


@pytest.mark.parametrize("first", [0x1F170, 0x1F1E6])
@pytest.mark.parametrize("gap", [" ", "\u200b"])
def test_they_are_read_with_gaps_too(first, gap):
    assert normal(gap.join(spelt_from(first, "idiot"))) == "idiot"


@pytest.mark.parametrize("mark", ["**", "***", "_", "__", "~~", "`", "||"])
@pytest.mark.parametrize("word", ["{0}id{0}iot", "id{0}io{0}t", "idi{0}ot{0}", "i{0}d{0}i{0}o{0}t"])
def test_markdown_inside_a_word_goes(mark, word):
    assert normal(f"you {word.format(mark)}!") == "you idiot!"


@pytest.mark.parametrize(
    "text", ["🖕", "you’re a star 🌟", "you іdіоt", "voilà, déjà vu", "Ты дурак"]
)
@pytest.mark.parametrize("encoding", ["latin-1", "sloppy-windows-1252"])
def test_garbled_utf8_is_read_as_it_was_written(text, encoding):
    import ftfy.bad_codecs  # noqa: F401

    garbled = text.encode().decode(encoding)
    assert normal(garbled) == normal(garbled.encode().decode(encoding)) == normal(text)
    assert normal(f"好 {garbled}") == normal(f"好 {text}")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Seat 5H17, postcode SH17 4SS, 100K at 7PM", "seat 5h17, postcode sh17 4ss, 100k at 7pm"),
        ("call snake_case_name", "call snake_case_name"),
        ("„Spaß“ im CAFÉ… «\xa0café\xa0» NÃO", '"spaß" im café... « café » não'),
        ("Қазақ ғалым, Łǫ́ǫ́ʼ", "қазақ ғалым, łǫǫʼ"),
    ],
)
def test_what_only_looks_disguised_is_left(typed, read):
    assert normal(typed) == read


def test_every_emoji_is_named():
    readings = normalise([f"{one}\ufe0f" for one in emoji.EMOJI_DATA]).texts().to_pylist()
    assert all(reading.startswith("(") and reading.endswith(")") for reading in readings)


@pytest.mark.parametrize("length", [40, 4000, LONGEST_POST])
@pytest.mark.parametrize("gap", ["", " ", "\u200d", "a"])
def test_a_wall_of_emoji_has_a_bounded_reading_that_keeps_the_abuse(length, gap):
    wall = gap.join(Random(0).choices("😂🥲🫰🤩🥴ﷺ", k=length))[:length]
    reading = normal(f"{wall} 🖕 ⓛⓞⓢⓔⓡ")
    assert len(reading) < 2 * ALLOWED + (1 + ALLOWED_PER_CHARACTER) * length
    assert "(middle finger)" in reading
    assert "loser" in reading


SCRAPS = [
    *"@#*$_~`|&;<>[]=/\"'.,!:() \n1aI",
    *"\u200b\u200d\u202e\u0301\u0316\ufe0f\u20e3😂🏽🏴🇺🇸🅰ᴀﷺÃ©ð\x9f你",
    *("<a ", "<b x=", "[quote=", "style=", "&#", "&amp;", "http://", "www.", "**", "a ", "idiot"),
    in_tag_characters("g"),
]


@given(st.lists(st.lists(st.sampled_from(SCRAPS), max_size=40).map("".join)))
def test_any_mixture_is_read_and_its_language_told_as_it_would_be_alone(texts):
    together = normalise(texts)
    assert together.texts().to_pylist() == [normal(text) for text in texts]
    assert list(not_english(together)) == [not_english(normalise([text]))[0] for text in texts]


@pytest.mark.parametrize("unit", [*SCRAPS, "a.", "a*", "#a", "a1", "😂\u200d", "\u0301\u0316"])
def test_the_insult_after_a_long_repeat_is_read(unit):
    assert "you idiot" in normal(f"x{unit * 20_000} ; you 1d10t")


@given(
    st.lists(st.sampled_from([*ascii_lowercase, "the", "idiot", "inter", "national"]), max_size=12)
)
def test_segmenting_finds_the_cheapest_pieces(scraps):
    def cost(piece):
        is_word = len(piece) <= LONGEST_WORD and zipf(piece) >= RAREST_PIECE.get(len(piece), 1)
        return min(9 - zipf(piece) if is_word else 999, UNKNOWN_LETTER_COST * len(piece))

    letters, least = "".join(scraps), [0]
    for end in range(1, len(letters) + 1):
        least.append(min(least[start] + cost(letters[start:end]) for start in range(end)))
    pieces, _ = segment(letters)
    assert "".join(pieces) == letters
    assert sum(map(cost, pieces)) == pytest.approx(least[-1])


def test_plain_posts_import_no_library_that_they_do_not_need():
    program = (
        "import sys; from affront.text.normaliser import normalise;"
        "normalise(['you\\u2019re <b>na\\xefve</b>']); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"emoji", "ftfy", "wordfreq"} & set(modules)
