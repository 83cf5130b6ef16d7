"""Seconds of training until a model scores the paper's BERT on dev A: reaching_work.py NAME LIMIT.

Both contenders use the 10,000 training posts alone, and label by the likelier class. The time spent
on scoring dev does not count.
"""

import sys
import time
from typing import Any

import pandas as pd
from sklearn.metrics import f1_score

from affront.corpora.assets import MINILM, REVISIONS
from affront.corpora.corpus import label_column
from affront.corpora.download import snapshot
from affront.corpora.olid import OFFENCE, OFFENSIVE, OLID
from affront.models.base import Examples, Job
from affront.models.building import build
from affront.models.manifest import Recipe
from benchmarks.posts import downloaded
from benchmarks.training_work import hugging_face

LABEL = label_column(OFFENCE.name)
PAPERS_BERT = 0.771
STEPS_BETWEEN_CHECKS = 50
SMALL_RECIPE = {
    "epochs": 1,
    "learning_rate": 2e-4,
    "layer_decay": 0.9,
    "frozen_share": 0.5,
    "batch_size": 32,
    "max_steps": None,
    "noise": 0.0,
    "lessons": False,
}


def is_reached(dev: pd.DataFrame, labels: Any) -> bool:
    score = f1_score(list(dev[LABEL]), list(labels), average="macro")
    print(f"dev macro-F1 {score:.3f}", file=sys.stderr, flush=True)
    return bool(score >= PAPERS_BERT)


def ours(train: pd.DataFrame, dev: pd.DataFrame) -> float:
    files = {"encoders": [snapshot(MINILM, REVISIONS[MINILM], MINILM)]}
    model = build(Recipe("joint", settings=SMALL_RECIPE), [OFFENCE])
    started = time.perf_counter()
    model.fit(
        Examples(list(train["text"]), {OFFENCE.name: train[LABEL].to_numpy(object)}),
        Job(files=files),
    )
    seconds = time.perf_counter() - started
    if not is_reached(dev, model.predict(list(dev["text"])).labels):
        raise SystemExit("the small recipe fell short")
    return seconds


def theirs(train: pd.DataFrame, dev: pd.DataFrame, limit: float) -> float:
    """Past `limit` seconds it is stopped short, and its time is then a lower bound."""
    import transformers

    trainer = hugging_face(list(train["text"]), list(train[LABEL] == OFFENSIVE), 3, tuned=True)
    posts = [trainer.processing_class(text, truncation=True) for text in dev["text"]]
    order = sorted(range(len(posts)), key=lambda row: len(posts[row]["input_ids"]))

    class Check(transformers.TrainerCallback):
        spent, resumed = 0.0, time.perf_counter()

        def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
            if state.global_step % STEPS_BETWEEN_CHECKS:
                return
            self.spent += time.perf_counter() - self.resumed
            logits = trainer.predict([posts[row] for row in order]).predictions
            labels = [OFFENCE.labels[index] for index in logits.argmax(1)]
            control.should_training_stop = is_reached(dev.iloc[order], labels) or self.spent > limit
            self.resumed = time.perf_counter()

    trainer.add_callback(check := Check())
    trainer.train()
    return check.spent


def main(name: str, limit: str = "inf") -> None:
    posts = OLID.read(list(map(downloaded, OLID.source.paths)))
    train, dev = (posts[posts["split"] == split] for split in ("train", "dev"))
    print(ours(train, dev) if name == "ours" else theirs(train, dev, float(limit)))


if __name__ == "__main__":
    main(*sys.argv[1:])
