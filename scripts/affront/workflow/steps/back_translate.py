"""Paraphrase the training posts through one pivot language. No other post is ever read."""

import logging
from pathlib import Path

from affront.corpora.parts import read_parts, write_part
from affront.models.manifest import Settings
from affront.papers.ltl_ude.round_trips import read_round_trips
from affront.training.translation.paraphrases import back_translate
from affront.training.translation.settings import Translation
from affront.workflow.steps.command import run
from affront.workflow.steps.tokenize import write_tokens

log = logging.getLogger(__name__)

CACHES = Path("results/translations")


def main(
    settings: Settings,
    limits: Settings,
    pivot: str,
    posts: Path,
    published: list[Path],
    models: list[Path],
    out_posts: Path,
    out_tokens: Path,
) -> None:
    train = read_parts([posts])
    if published:
        paraphrases = train["id"].map(read_round_trips(published[0]))
    else:
        translation = Translation(**limits | settings)
        paraphrases = back_translate(train["text"], pivot, translation, models, CACHES)
    kept = train.assign(text=paraphrases).dropna(subset="text")
    log.info(f"{len(kept)} of {len(train)} training posts have a paraphrase")
    write_part(kept, out_posts)
    write_tokens(kept, out_tokens)


if __name__ == "__main__":
    run(main)
