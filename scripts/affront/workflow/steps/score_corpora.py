"""Score every corpus's test posts with one model. No label reaches the model."""

from pathlib import Path

import pandas as pd

from affront.corpora.hard_posts import HARD_POSTS
from affront.corpora.hatecheck import HATECHECK, REPORTED_HALF
from affront.evaluation.predictions import write_predictions
from affront.scorer import Scorer
from affront.training.moderation.gathering import sampled
from affront.workflow.steps.command import run

POSTS_AT_ONCE = 20_000


def scores(scorer: Scorer, texts: pd.Series) -> pd.DataFrame:
    """`label`, `toxicity` and each category: as a user gets them, or else as a peer gives them."""
    if scorer.categories:
        scored = scorer.predict(texts).rename(columns={"score": "toxicity"})
        return scored[["label", "toxicity", *scorer.categories]]
    first, *others = scorer.reader.predict(list(texts)).items()
    columns = {"label": first[1].labels, "toxicity": first[1].probabilities["OFF"]}
    columns |= {
        name: one.probabilities["yes"] for name, one in others if "yes" in one.probabilities
    }
    return pd.DataFrame(columns, texts.index)


def main(most: int | None, model: Path, posts: Path, out: Path) -> None:
    tests = pd.read_parquet(posts, columns=["corpus", "split", "id", "language", "text"])
    tests = tests[tests["split"].isin(["test", REPORTED_HALF])]
    tests, scorer = sampled(tests, most, [HARD_POSTS.name, HATECHECK.name]), Scorer(model)
    starts = range(0, len(tests), POSTS_AT_ONCE)
    scored = pd.concat(scores(scorer, tests["text"][at : at + POSTS_AT_ONCE]) for at in starts)
    write_predictions(tests[["corpus", "language", "id"]].join(scored), out, decimals=4)


if __name__ == "__main__":
    run(main)
