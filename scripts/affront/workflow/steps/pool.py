"""Gather the posts that soft labels are made for."""

from pathlib import Path

from affront.corpora.parts import read_parts, write_part
from affront.training.group_sentences import draw_exercises
from affront.training.transfer_set import build_pool, read_unlabelled
from affront.workflow.steps.command import run

EXERCISES = 1.6  # for each training post
EMOTION_WORDS = {"sad": "sad", "joy": "happy", "anger": "angry", "fear": "afraid"} | {
    "surprise": "surprised",
    "disgust": "disgusted",
}


def main(
    train: Path,
    held_out: Path,
    audit: Path,
    paraphrases: list[Path],
    emotions: Path,
    unlabelled: list[Path],
    out: Path,
) -> None:
    *abusive, harmless = map(read_unlabelled, unlabelled)
    masked = read_parts([emotions])
    restored = masked["text"].combine(
        masked["label_emotion"],
        lambda text, label: text.replace("[#TRIGGERWORD#]", EMOTION_WORDS[label]),
    )
    labelled = read_parts([train])["text"]
    exercises = draw_exercises(round(EXERCISES * len(labelled)), read_parts([audit])["text"])
    pool = build_pool(
        [labelled, exercises, *abusive],
        [read_parts(paraphrases)["text"], restored, harmless[::3]],
        read_parts([held_out])["text"],
    )
    write_part(pool, out)


if __name__ == "__main__":
    run(main)
