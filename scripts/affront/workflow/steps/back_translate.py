"""Paraphrase the training posts through one pivot language. No other post is ever read."""

import logging
from pathlib import Path

from affront.corpora.parts import read_parts, write_part
from affront.files import fingerprint
from affront.papers.ltl_ude.round_trips import read_round_trips
from affront.training.translation.round_trip import Translator, round_trip
from affront.workflow.steps.command import Settings, run
from affront.workflow.steps.tokenize import write_tokens
from affront.workflow.views import read_view

log = logging.getLogger(__name__)

CACHES = Path("results/translations")


def main(
    settings: Settings,
    limits: Settings,
    pivot: str,
    posts: Path,
    tokens: Path,
    published: list[Path],
    models: list[Path],
    out_posts: Path,
    out_tokens: Path,
) -> None:
    train = read_parts([posts])
    if published:
        paraphrases = train["id"].map(read_round_trips(published[0]))
    else:
        # Translators echo bare punctuation and emoji, or answer with nothing.
        has_words = [any(map(str.isalpha, post)) for post in read_view("tokens", tokens)]
        directions = ("en", pivot), (pivot, "en")
        legs = [
            (
                translator(*pair, settings | limits, models[leg:]),
                CACHES / fingerprint([settings, pair]),
            )
            for leg, pair in enumerate(directions)
        ]
        trips = round_trip(list(train["text"][has_words]), legs, limits["max_failed_share"])
        paraphrases = train["text"].map(trips)
    kept = train.assign(text=paraphrases).dropna(subset="text")
    log.info(f"{len(kept)} of {len(train)} training posts have a paraphrase")
    write_part(kept, out_posts)
    write_tokens(kept, out_tokens)


def translator(source: str, target: str, settings: Settings, models: list[Path]) -> Translator:
    if settings["backend"] == "local":
        from affront.training.translation.local import LocalTranslator

        return LocalTranslator(source, target, models[0], settings["prompt"])
    from affront.training.translation.online import OnlineTranslator

    return OnlineTranslator(source, target, settings)


if __name__ == "__main__":
    run(main)
