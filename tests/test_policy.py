"""A community's rules. The posts are model-written."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import keywords
from affront import AffrontError, Scorer
from affront.policy import Policy
from affront.tables.table import as_text
from keywords import load, verdicts
from running import affront
from saving import saved


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return keywords.save(tmp_path_factory.mktemp("keywords"))


@pytest.mark.parametrize(
    ("thresholds", "expected"),
    [
        (
            {"profanity": "off"},
            {"damn": "NOT", "damn idiot": "OFF insult", "whatever": "OFF toxicity"},
        ),
        ({"insult": 0.7}, {"noob": "NOT", "idiot": "OFF insult", "damn noob": "OFF profanity"}),
        ({"insult": 0.2}, {"meh": "OFF insult"}),
        ({"sexual": 0.5}, {"nudes": "OFF sexual"}),
        ({"threat": "off"}, {"headshot": "NOT", "headshot, idiot": "OFF insult"}),
        ({"Self-harm": 0.1}, {"I want to die": "NOT self_harm"}),
        ({"self_harm": False}, {"I want to die": "NOT", "whatever, want to die": "OFF toxicity"}),
        ({"toxicity": 0.8}, {"whatever": "NOT", "I know where you live": "OFF threat"}),
        ({"toxicity": "OFF", "insult": 0.4}, {"whatever": "NOT", "idiot": "OFF insult"}),
    ],
)
def test_thresholds(folder, thresholds, expected):
    scorer = load(folder, policy=Policy(thresholds=thresholds))
    assert verdicts(scorer, *expected) == list(expected.values())


def test_a_threshold_overrides_only_the_policys_toxicity(folder):
    policy = Policy(thresholds={"toxicity": 0.2, "profanity": "off", "sexual": 0.1})
    scorer = load(folder, policy=policy, threshold=0.85)
    assert [scorer.thresholds[name] for name in policy.thresholds] == [0.85, None, 0.1]
    assert verdicts(scorer, "meh", "damn", "damn idiot") == ["NOT", "NOT", "OFF toxicity"]


def test_a_place_orders_the_queue_and_the_reasons(folder):
    scorer = load(folder, policy=Policy(queue={"profanity": 1, "threat": 2}))
    swearing, threat = scorer.priorities(scorer.score(as_text(["damn", "headshot"])))
    assert swearing > threat
    assert verdicts(scorer, "damn headshot") == ["OFF profanity, threat"]


def test_an_allowed_word_excuses_only_itself(folder):
    scorer = load(folder, policy=Policy(allow=["Noob", "nice headshot"]))
    assert verdicts(scorer, "noob", "you N00B!", "nice  headshot") == ["NOT"] * 3
    assert verdicts(scorer, "noob idiot", "a headshot") == ["OFF insult", "OFF threat"]


@pytest.mark.parametrize(
    ("term", "found", "spared"),
    [
        ("scam", ["a SCAM!", "sc@m", "s c a m", "ѕсаm", "#scam", "scam's"], ["scampi", "@scam"]),
        ("ass", ["a$$", "(ass)"], ["class", "assess", "as", "the A55"]),
        ("don", ["Don"], ["I don't"]),
        ("zorblax", ["z0rbl4x", "zooorblax", "z.o.r.b.l.a.x", "z o r b l a x"], ["zorblaxian"]),
        ("wetback", ["you wetback!", "W3TBACK"], ["my wet back"]),
        ("go home", ["Go\nhome", "go-home", "go h0me"], ["go. Home is far", "ago home", "go"]),
        ("c++", ["C++ rocks"], ["c is fine"]),
        ("cabrón", ["qué CABRÓN", "eres un cabron"], ["cabra"]),
        ("pero", ["pero no"], ["el perro"]),
        ("дурак", ["ты ДУРАК!", "д у р а к", "дуpак"], ["дуракаваляние"]),
        ("कम", ["यह कम है"], ["कमी", "कमाल"]),
        ("笨蛋", ["你是笨蛋吗", "笨 蛋", "ok笨蛋"], ["真笨。蛋糕"]),
        ("바보", ["이 바보야"], ["바 보다"]),
        ("🍆", ["look 🍆🍆"], ["look 🍅"]),
    ],
)
def test_a_blocked_term_is_found_in_disguise_but_not_by_accident(term, found, spared):
    mentioned = Policy(block=[term]).mentions(as_text([*found, *spared, None]))
    assert [post for post, has in zip(found + spared, mentioned, strict=False) if has] == found


def test_a_blocked_term_counts_unless_it_lies_within_an_allowed_one(folder):
    policy = Policy(allow=["moby dick", "noob", "性格"], block=["dick", "noob tube", "性"])
    scorer = load(folder, policy=policy)
    assert verdicts(scorer, "Read Moby Dick", "他的性格") == ["NOT"] * 2
    blocked = "Moby Dick, dick", "a noob tube", "性格和性"
    assert verdicts(scorer, *blocked) == ["OFF blocked_word"] * 3
    assert scorer.predict("Well, you dick. Bye", explain=True).loc[0, "passage"] == "you dick."


def test_linear_takes_the_words_and_says_what_it_cannot_do(tmp_path):
    rules = 'allow = ["idiot"]\nblock = ["tulip"]\n[thresholds]\nthreat = 0.2'
    posts = b"a lovely tulip\nThe Idiot is a novel\nyou stupid moron\n"
    policy = saved(tmp_path, rules, "policy.toml")
    done = affront("score", "--model", "linear", "--policy", policy, "--top", 3, stdin=posts)
    assert [line.split(",")[:2] for line in done.stdout.splitlines()[1:]] == [
        ["a lovely tulip", "OFF"],
        ["you stupid moron", "OFF"],
        ["The Idiot is a novel", "NOT"],
    ]
    assert "does not score threat" in done.stderr and "1 blocked_word" in done.stderr


def test_linear_decides_again_from_stored_scores():
    posts = as_text(["a lovely tulip", "you stupid moron", "thanks", None])
    scorer = Scorer.load("linear", policy=Policy(block=["tulip"], thresholds={"toxicity": "off"}))
    decided = scorer.decide(Scorer.load("linear").score(posts), posts)
    assert decided["label"].to_pylist() == ["OFF", "NOT", "NOT", None]


def test_a_pickle_holds_the_rules_and_not_their_file(folder, tmp_path):
    file = saved(tmp_path, 'block = ["tulip"]', "policy.toml")
    pickled = pickle.dumps(load(folder, policy=file))
    file.unlink()
    assert verdicts(pickle.loads(pickled), "tulip") == ["OFF blocked_word"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('alow = ["a"]', "did you mean 'allow'"),
        ("[thresholds]\nprofanty = 0.5", "did you mean 'profanity'"),
        ("[queue]\ntreat = 1", "did you mean 'threat'"),
        ("[thresholds]\nthreat = 50", "from 0 to 1"),
        ('[thresholds]\nthreat = "0.3"', "unquoted number"),
        ("[thresholds]\nthreat =\xa00.3", "line 2.*spaces"),
        ("[thresholds]\nthreat = nan", "from 0 to 1"),
        ("[thresholds]\nthreat = true", "from 0 to 1"),
        ("[thresholds]\nthreat = off", "line 2.*quotation marks"),
        ("[thresholds]\nthreat = 0.1\nThreat = 0.2", "threat twice"),
        ("[queue]\nthreat = 0", "from 1 to 9"),
        ('[queue]\nthreat = 1\nblock = ["a"]', r"above \[queue\]"),
        ('profanity = "off"', r"below \[thresholds\]"),
        ("thresholds = 0.5", "is a table"),
        ('block = "noob"', "is a list"),
        ('block = ["one"]\nBlock = ["two"]', "twice"),
        ('block = [" "]', "no word or phrase"),
        ('block = ["www.example.org"]', "links and handles"),
        ('allow = ["Noob"]\nblock = ["n00b"]', "both allowed and blocked"),
        ('block = ["cabrón"]'.encode("latin-1"), "UTF-8"),
    ],
)
def test_a_mistake_is_named(folder, tmp_path, content, message):
    with pytest.raises(AffrontError, match=message):
        load(folder, policy=saved(tmp_path, content, "policy.toml"))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(AffrontError, match=r"absent\.toml: No such file"):
        Policy.read(tmp_path / "absent.toml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    content = 'Block = ["cabrón"]\r\n\r\n[Thresholds]\r\nthreat = "Off"\r\n'.encode(encoding)
    expected = Policy(block=["cabrón"], thresholds={"threat": "off"})
    assert Policy.read(saved(tmp_path, content, "policy.toml")) == expected


@given(word=st.text(max_size=8), threshold=st.floats(0, 1) | st.just("off"))
def test_writing_keeps_every_rule_and_comment(tmp_path_factory, word, threshold):
    content = "# Ours\n[thresholds]\nthreat = 0.2  # strict\nsexual = 0.1\n"
    file = saved(tmp_path_factory.mktemp("policy"), content, "policy.toml")
    policy = Policy(block=[f"one {word}"], thresholds={"threat": 0.2, "insult": threshold})
    policy.write(file)
    assert Policy.read(file) == policy
    assert "# Ours" in file.read_text("utf-8") and "# strict" in file.read_text("utf-8")
