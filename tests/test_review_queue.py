"""Working on a review project: its queue, decisions, policy and figures, and erasing."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from affront.errors import AffrontError
from affront.models.feedback import LEARNED, POLICY
from affront.policy import Policy
from affront.review import decisions, queue
from affront.review.erasing import erase
from affront.review.figures import figures
from affront.review.filters import Filter
from affront.review.sample import EVERY
from affront.tables.table import as_text
from reviewing import WEEK, add, decide, decided, exported, make_project, shown


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path)


def many(texts):
    return [[str(at), "", "", f"{text} {at}"] for at, text in enumerate(texts, 1)]


def take(project, page="page", state="queue"):
    return queue.take(project.store, page, shown(project, state), Filter(state))


def test_the_worst_come_first_and_repeats_are_merged(project):
    listing = queue.listing(project.store, Filter())
    assert listing["count"] == 5
    found = [(post["id"], post["reasons"], post["repeats"]) for post in listing["posts"]]
    assert found == [
        (4, ["threat"], 1),
        (3, ["insult"], 1),
        (5, ["insult"], 2),
        (2, ["profanity"], 1),
    ]
    assert "idiot" in queue.passage(project.store, project.model(), 3)


def test_a_post_too_long_to_score_is_still_reviewed(project):
    add(project, [["9", "", "", "idiot " * 40_000]])
    assert shown(project)[-1] == 9


@pytest.mark.parametrize(
    ("wanted", "ids"),
    [
        ({"category": "insult"}, {3, 5}),
        ({"language": "de"}, {7}),
        ({"author": "bob "}, {2, 3, 5}),
        ({"since": date(2026, 5, 5), "until": date(2026, 5, 12)}, {3, 4, 5}),
        ({"search": "schön"}, {7}),
        ({"search": "%"}, set()),
        ({"like": 5}, {5, 6}),
        ({"author": "bob", "category": "profanity"}, {2}),
    ],
)
def test_filters(project, wanted, ids):
    assert set(shown(project, "any", **wanted)) == ids


def test_two_pages_never_get_the_same_post_or_its_repeats(project, monkeypatch):
    with ThreadPoolExecutor(6) as executor:
        cards = list(executor.map(lambda page: take(project, page), "abcdef"))
    assert sorted(card["id"] for card in cards if card) == [2, 3, 4, 5]
    assert queue.take(project.store, "g", [6]) is None
    monkeypatch.setattr(queue, "HOLD_SECONDS", -1)
    for page in "abcdef":
        queue.keep_holding(project.store, page)
    assert take(project, "g")["id"] == 4


def test_no_decision_replaces_one_that_was_not_seen(project):
    card, everything = take(project), queue.listing(project.store, Filter("any"))
    decide(project, "keep", post=4, moderator="Ana")
    with pytest.raises(decisions.Conflict, match="Ana has kept this post"):
        wanted = Filter("any", post=4)
        decisions.decide(project.store, wanted, card["itself"].stamp, "remove", "post", "Bo")
    with pytest.raises(decisions.Conflict):
        decisions.decide(
            project.store, Filter("any"), everything["stamp"], "remove", "filter", "Bo"
        )
    assert decided(project) == {"4": "keep"}


def test_undoing_leaves_later_decisions_alone(project):
    decide(project, "keep", post=2)
    action = decide(project, "remove", author="bob")
    decide(project, "keep", post=3, moderator="Ana")
    assert decisions.undo(project.store, action) == 1
    assert decided(project) == {"2": "keep", "3": "keep"}


FILTERS = [{"post": 3}, {"post": 5}, {"like": 5}, {"author": "bob"}, {"state": "queue"}, {}]


@settings(max_examples=8)
@given(
    st.lists(st.tuples(st.sampled_from(list(decisions.DONE)), st.sampled_from(FILTERS)), max_size=5)
)
def test_undoing_walks_back_through_every_state(steps):
    with TemporaryDirectory() as folder:
        project = make_project(Path(folder))
        history = [(exported(project), decide(project, one, **wanted)) for one, wanted in steps]
        for before, action in reversed(history):
            assert decisions.undo(project.store, action) == 0
            assert exported(project) == before


def test_a_changed_policy_gives_what_a_new_import_would(project, tmp_path):
    policies = [
        Policy(allow=("noob",), block=("helped",), thresholds={"profanity": "off"}),
        Policy(thresholds={"insult": 0.7}, queue={"profanity": 1}),
        Policy(),
    ]
    for number, policy in enumerate(policies):
        fresh = make_project(tmp_path / str(number), rows=[])
        for one in project, fresh:
            one.set_policy(policy)
            one.update()
        add(fresh, WEEK)
        assert exported(project) == exported(fresh)
        assert shown(project) == shown(fresh) == [[4, 1, 3], [2, 4, 3], [4, 3, 5, 2]][number]


def test_a_bad_policy_is_refused_or_leaves_the_last_good_one(project):
    with pytest.raises(AffrontError, match="did you mean 'insult'"):
        project.set_policy(Policy(thresholds={"insolt": 0.5}))
    good = project.scorer()
    (project.folder / POLICY).write_text("allow = [noob")
    assert project.scorer() is good
    project.update()
    assert "cannot use the policy" in project.problem


def test_a_servers_flagged_posts_and_suggestions_arrive_once(project):
    texts = ["you vermin", "hello", "you vermin", "idiot!"]
    for _ in range(2):
        project.add_flagged(texts, project.scorer().score(as_text(texts)))
    decide(project, "keep", post=10)
    for text in texts:
        project.suggest(text, remove=text != "hello")
    found = [(row["text"], row["decision"], row["decided_by"]) for row in exported(project)[8:]]
    assert found == [
        ("you vermin", "remove", "affront serve"),
        ("idiot!", "keep", "mo"),
        ("hello", "keep", "affront serve"),
    ]


def test_erased_posts_leave_no_trace_and_do_not_come_back(tmp_path):
    secret = [
        [f"z{at}", "zebulon", "", f"my quixotic idiot {at} " * at] for at in range(1, 300, 20)
    ]
    project = make_project(tmp_path, WEEK + secret)
    decide(project, "remove", author="zebulon")
    project.update()
    assert (project.folder / LEARNED).exists()
    with project.store.connected() as db:  # which keeps the write-ahead log in being
        db.execute("SELECT count(*) FROM posts").fetchall()
        add(project, [["z", "zebulon", "", "quixotic again"]])
        assert erase(project, Filter("any", author="zebulon")) == len(secret) + 1
        stored = b"".join(file.read_bytes() for file in project.folder.glob("*.*"))
    assert b"Thanks, that helped" in stored
    assert b"zebulon" not in stored and b"quixotic" not in stored
    assert not (project.folder / LEARNED).exists()
    assert "0 new" in add(project, secret)
    assert erase(project, Filter("any", before=date(2026, 5, 12))) == 3


def test_authors_and_the_weekly_trend(project):
    decide(project, "remove", post=4)
    found = figures(project.store)
    assert [tuple(row.values()) for row in found["authors"]] == [("cy", 1, 2, 2), ("bob", 0, 3, 3)]
    assert [date.fromtimestamp(week + 43_200).day for week in found["weeks"]] == [4, 11]
    assert found["trend"] == {"insult": [1, 2], "profanity": [1, 0], "threat": [0, 1]}


def test_a_small_share_of_the_queue_is_random(tmp_path):
    project, cards = make_project(tmp_path, many(["idiot"] * 50 + ["hello"] * 400)), []
    for _ in range(2 * EVERY):
        cards.append(take(project))
        decide(project, "keep", post=cards[-1]["id"])
    assert [card["sampled"] for card in cards] == 2 * ([False] * (EVERY - 1) + [True])


def test_figures_rest_on_the_random_sample_and_not_on_the_worst_posts(tmp_path):
    """The model flags 100 bad posts and misses 150, which the queue alone would never show."""
    texts = ["idiot"] * 100 + ["spam"] * 150 + ["hello"] * 750
    Random(1).shuffle(texts)
    project = make_project(tmp_path, many(texts))
    for post in shown(project) + shown(project, search="idiot 9"):
        decide(project, "remove", post=post)
    decide(project, "remove", "queue")
    found = figures(project.store)
    assert (found["left"], found["agreement"]) == (None, None)
    assert found["upheld"]["part"] == found["upheld"]["whole"] >= 50

    for post in (post for _ in range(2) for post in shown(project, "sample")):
        decide(project, "keep" if texts[post - 1] == "hello" else "remove", post=post)
    found, left = figures(project.store), len(shown(project, "remove", search="spam"))
    assert 40 < found["left"]["low"] < 150 - left < found["left"]["high"] < 250
    assert found["agreement"]["low"] < 0.85 < found["agreement"]["high"] < 0.95

    decide(project, "keep", "undecided")
    assert figures(project.store)["left"]["high"] == 0
