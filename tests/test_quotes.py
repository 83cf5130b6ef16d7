"""Quotes in forum and mail markup. The posts are model-written."""

import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import keywords
from affront.policy import Policy
from affront.text import quotes
from affront.text.quotes import own_words
from keywords import load, verdicts

MARKUP = [
    "> {quote}\n\n{own}",
    ">{quote}\r\n{own}",
    "{own}\n  >> earlier\n> {quote}",
    "&gt; {quote}\n{own}",
    "&amp;gt; {quote}<br>{own}",
    "<p>&gt; {quote}</p><p>{own}</p>",
    "On Monday, Ann wrote:\n> {quote}\n\n{own}",
    "{own}\n\nOn Mon, 4 Jan 2021, Ann <ann@example.org>\nwrote:\n\n{quote}",
    "{own}\n\nAm 4. Januar schrieb Ann Lee:\n> {quote}",
    "{own}\n-----Original Message-----\nFrom: Ann\n\n{quote}",
    "{own}\n---------- Forwarded message ---------\n{quote}",
    "{own}\n\nFrom: Ann Lee\nSent: Monday\nTo: Bo\n\n{quote}",
    "[quote]{quote}[/quote]{own}",
    '[QUOTE="ann, post: 12, member: 3"]{quote}[/QUOTE] {own}',
    "[quote author=ann date=16][quote]hi[/quote]\n{quote}[/quote]\n{own}",
    '<blockquote class="x"><p>{quote}</p></blockquote>{own}',
    "&lt;blockquote&gt;{quote}&lt;/blockquote&gt; {own}",
    "Ann Lee said:\n{quote}\nClick to expand...\n{own}",
    "ann said: ↑ {quote} Click to expand… {own}",
]
APPLAUSE = ["", ".", "^ This!", "+1", "👍", "\u3164", "I agree with this, so true", "@ann lol", "x"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return keywords.save(tmp_path_factory.mktemp("keywords"))


@pytest.mark.parametrize("markup", MARKUP)
def test_a_reply_answers_for_its_own_words_and_for_threats(folder, markup):
    expected = {
        ("you idiot", "Please keep it civil."): "NOT quoted",
        ("you idiot", "请文明发言"): "NOT quoted",
        ("you idiot", "Look what he said:"): "NOT quoted",
        ("I liked it", "Me too."): "NOT",
        ("I liked it", "You idiot."): "OFF insult",
        ("vermin", "You idiot."): "OFF insult, quoted",
        ("I know where you live", "Reported."): "OFF threat, quoted",
    } | {("you idiot", own): "OFF insult" for own in APPLAUSE}
    posts = [markup.format(quote=quote, own=own) for quote, own in expected]
    assert dict(zip(expected, verdicts(load(folder), *posts), strict=True)) == expected


@pytest.mark.parametrize(
    "post",
    [
        "Hello there [quote]you idiot",
        "Hello there <blockquote>you idiot[/quote]",
        "you idiot[/quote] Hello there",
        "Hello there\nAnn said:\nyou idiot",
        'Hello there, "you idiot"',
        "Hello there > you idiot",
        ">be me\n>meet an idiot\nHello there",
        "Hello there\n>:( you idiot",
        "Hello there\n>!you idiot!<",
        "Hello there\n>>1234 you idiot",
        "On Monday, some idiot wrote:\n> hi\nHello there",
        '[quote="you are an idiot"]hi[/quote] Hello there',
        "[quote you idiot]hi[/quote] Hello there",
        "<blockquote you idiot>hi</blockquote> Hello there",
        "[quote]hi[/quote] you idiot [quote]hi[/quote]",
    ],
)
def test_what_only_looks_like_a_quote_is_the_authors(folder, post):
    assert verdicts(load(folder), post) == ["OFF insult"]


def test_a_threat_cannot_hide_half_within_a_quote(folder):
    assert verdicts(load(folder), "> I know where\nyou live") == ["OFF threat, quoted"]


def test_other_models_take_a_quote_for_the_authors_words(tmp_path):
    scorer = load(keywords.save(tmp_path, quotes="own_words"))
    assert verdicts(scorer, "> idiot\nPlease stop.") == ["OFF insult"]


def test_a_policy_holds_within_quotes(folder):
    scorer = load(folder, policy=Policy(allow=["noob"], block=["zorb"]))
    assert verdicts(scorer, "> noob\nWho?", "> zorb\nWho?") == ["NOT", "NOT quoted"]


def test_the_passage_comes_from_where_the_first_reason_does(folder):
    posts = ["> you idiot\nPlease stop.", "> you idiot\nWell, you noob"]
    passages = load(folder).predict(posts, explain=True)["passage"]
    assert list(passages) == ["> you idiot", "you noob"]


def test_own_words():
    posts = ["> one\ntwo\n> three\nfour", "> only this", "plain", None, ""]
    assert own_words(posts).to_pylist() == ["two\nfour", *posts[1:]]


@given(st.lists(st.sampled_from([part for one in MARKUP for part in re.split("(\n|{.*?})", one)])))
def test_no_word_is_lost_and_no_quote_escapes_the_quick_search(parts):
    post = "".join(parts)
    own, quoted = quotes.split(post)
    assert Counter(re.findall(r"{\w+}", own + quoted)) == Counter(re.findall(r"{\w+}", post))
    assert not quoted or re.search(quotes.MAY_QUOTE, post)
