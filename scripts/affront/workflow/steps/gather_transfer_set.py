"""Gather the posts that soft labels are made for."""

from pathlib import Path

from affront.corpora.parts import read_parts, write_part
from affront.corpora.tweets import HASOC, TWEETEVAL
from affront.corpora.wassa import unmasked
from affront.training.synthetic import draw_about_groups
from affront.training.transfer_set import build_transfer_set
from affront.workflow.steps.command import run

GROUP_SENTENCES = 1.6  # for each training post


def main(
    train: Path,
    held_out: Path,
    audit: Path,
    paraphrases: list[Path],
    emotions: Path,
    hasoc: list[Path],
    tweeteval: list[Path],
    out: Path,
) -> None:
    labelled, cases = read_parts([train])["text"], read_parts([audit])["text"]
    about_groups = draw_about_groups(round(GROUP_SENTENCES * len(labelled)), cases)
    harmless = unmasked(read_parts([emotions])), TWEETEVAL.read(tweeteval)["text"][::3]
    posts = build_transfer_set(
        [labelled, about_groups, HASOC.read(hasoc)["text"]],
        [read_parts(paraphrases)["text"], *harmless],
        read_parts([held_out])["text"],
    )
    write_part(posts, out)


if __name__ == "__main__":
    run(main)
