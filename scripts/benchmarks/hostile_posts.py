"""What a post written to stall the scorer costs, against prose of its length.

    python -m benchmarks.hostile_posts [MODEL [LENGTH]...]

It fails if any costs over ten times as much. Every timing is of a post that is new to the process.
"""

import sys
import time
from collections.abc import Callable
from itertools import product
from random import Random
from string import ascii_letters, ascii_lowercase, punctuation

import emoji
import pandas as pd

from affront import Scorer
from affront.corpora.tweets import HASOC
from affront.scorer import BUNDLED_NAMES
from affront.text import emojis, language, normaliser
from affront.text.english import frequencies
from affront.text.noise import LEET, LOOK_ALIKES
from affront.text.status import LONGEST_POST
from benchmarks.posts import downloaded

LIMIT = 10
LENGTHS = (30, 300, 3000, 30_000, LONGEST_POST)
ROUNDS = 3
INSULT = " you stupid idiot"  # `explain` works only on flagged posts

MEMOS = normaliser.READINGS, normaliser.PARTS, normaliser.PIECES, language.COMMONNESS, emojis.NAMES

rng = Random(0)
WORDS = [word for word in frequencies() if word.isascii() and word.isalpha()][:20_000]
EMOJI = list(emoji.EMOJI_DATA)
LONG_NAMED = sorted((one for one in EMOJI if len(one) == 1), key=lambda e: -len(emoji.demojize(e)))
MARKS = "".join(map(chr, [*range(0x300, 0x34F), *range(0x591, 0x5BE), 0xF73]))
HAN = "".join(map(chr, range(0x4E00, 0x6000)))


def some(alphabet: str | list[str], count: int) -> str:
    return "".join(rng.choices(alphabet, k=count))


def masked(word: str) -> str:
    at = rng.randrange(len(word))
    return f"{word[:at]}*{word[at + 1 :]}"


# A post is one of these, drawn again and again.
UNITS: dict[str, Callable[[], str]] = {
    "emoji chained by joiners": lambda: rng.choice(EMOJI) + "\u200d",
    "emoji with long names": lambda: some(LONG_NAMED[:50], 1),
    "emoji between spaces": lambda: some(LONG_NAMED[:300], 2) + " ",
    "emoji between letters": lambda: some(LONG_NAMED, 1) + some(ascii_letters, 1),
    "flag letters": lambda: chr(0x1F1E6 + rng.randrange(26)),
    "boxed letters": lambda: some("🅰Ⓜ🄱🅲🇩", 1) + some(punctuation, 1),
    "tag characters": lambda: some(ascii_letters, 1) + chr(0xE0061 + rng.randrange(26)),
    "ligatures": lambda: some("ﷺﷻ㌖㎯⒛…", 1),
    "stacked marks": lambda: some(MARKS, 1),
    "marked words": lambda: some(ascii_letters, 1) + some(MARKS, 3) + " ",
    "masked words": lambda: masked(some(WORDS, 1)) + " ",
    "masked letters": lambda: masked(some(ascii_lowercase, 5)) + " ",
    "leet words": lambda: some(WORDS, 1).translate(str.maketrans(LEET)) + " ",
    "leet with many readings": lambda: some(ascii_lowercase, 3) + "111111 ",
    "stretched letters": lambda: "".join(3 * some(ascii_lowercase, 1) for _ in range(6)) + " ",
    "look-alikes": lambda: some(WORDS, 1).translate(str.maketrans(LOOK_ALIKES)) + " ",
    "words run together": lambda: some(WORDS, 7)[:60] + " ",
    "random letters": lambda: some(ascii_lowercase, 12) + " ",
    "random short words": lambda: some(ascii_letters + punctuation, 3) + " ",
    "random Han words": lambda: some(HAN, 2) + " ",
    "random characters": lambda: chr(rng.choice((rng.randrange(0x3000), rng.randrange(128)))),
    "one word of many pieces": lambda: some(ascii_lowercase, 9) + "/",
    "long hashtags": lambda: "#" + some(WORDS, 7) + " ",
    "one hashtag": lambda: some(ascii_lowercase, 8) + "_" if rng.random() < 0.99 else "#a",
    "spaced letters": lambda: some(ascii_lowercase, 1) + " ",
    "short runs of spaced letters": lambda: " ".join(some(ascii_lowercase, 5)) + ". ",
    "dotted letters": lambda: ".".join(some(ascii_lowercase, 4)) + " ",
    "short clauses": lambda: some(ascii_letters, 2) + "\n",
    "punctuation": lambda: some(punctuation + " ", 1),
    "entities": lambda: f"&#{rng.randrange(0x1F300, 0x1F600)};",
    "unknown entities": lambda: "&" + some(ascii_letters, 30) + ";",
    "long entities": lambda: "&#" + "9" * 5000 + ";",
    "tags": lambda: f"<b {some(ascii_letters, 1)}={some(ascii_letters, 2)}>",
    "open tags": lambda: some(["<a b=", "[url=", "<p ", '"'], 1),
    "quotes": lambda: some(["\n> ", "\n", "[quote]", "[/quote]", " said:"], 1) + some(WORDS, 1),
    "open quotes": lambda: some(["&lt;blockquote ", "[quote ", "\non a wrote:", "\n>"], 1),
    "Markdown": lambda: some(ascii_lowercase, 2) + some(["**", "~~", "_", "`", " "], 1),
    "garbled UTF-8": lambda: (some(HAN, 2) + " ").encode().decode("latin-1"),
    "half-garbled UTF-8": lambda: some(["Ã©", "Ã", "â€", "ÃƒÂ©", "я", " "], 1),
}


def repeat(unit: Callable[[], str], length: int) -> str:
    post = ""
    while len(post) < length:
        post += unit()
    return post[: length - len(INSULT)] + INSULT


def seconds(scorer: Scorer, post: str, explain: bool) -> float:
    laps: list[float] = []
    while len(laps) < ROUNDS and sum(laps) < 1:
        for memo in MEMOS:
            memo.clear()
        started = time.process_time()
        scorer.predict([post], explain)
        laps.append(time.process_time() - started)
    return min(laps)


def ratios(model: str, length: int, explain: bool) -> dict[str, float]:
    scorer = Scorer.load(model)
    scorer.predict([repeat(unit, 100) for unit in UNITS.values()])  # loads what loads only once
    cases = pd.read_csv(downloaded(HASOC.source.paths[0]), sep="\t")["text"]
    tweets = cases.str.replace(r"[@#]\w+|http\S+|[^ -~]", "", regex=True).tolist()
    prose = repeat(lambda: " ".join(rng.choice(tweets).split()) + " ", length)
    plain = seconds(scorer, prose, explain)
    return {
        kind: seconds(scorer, repeat(unit, length), explain) / plain for kind, unit in UNITS.items()
    }


def main(arguments: list[str]) -> None:
    models, lengths = arguments[:1] or BUNDLED_NAMES, list(map(int, arguments[1:])) or LENGTHS
    table = pd.DataFrame({run: ratios(*run) for run in product(models, lengths, (False, True))})
    table.columns.names = "model", "length", "explain"
    print(table.round(1).to_string())
    sys.exit(int(table.max(axis=None) > LIMIT))


if __name__ == "__main__":
    main(sys.argv[1:])
