"""Vote over the members' predictions, and bundle their models so that the vote can score too."""

from pathlib import Path

from affront.corpora.parts import KEY, content_digest, posts_to_predict, read_gold, read_parts
from affront.evaluation.predictions import read_predictions, write_predictions
from affront.files import atomic
from affront.models.base import Examples, Job
from affront.models.folder import seal
from affront.papers.ltl_ude.vote import Vote
from affront.provenance import provenance
from affront.workflow.steps.command import Settings, run


def main(
    settings: Settings,
    train: Path,
    posts: list[Path],
    models: list[Path],
    predictions: list[Path],
    out_model: Path,
    out_predictions: Path,
) -> None:
    (task,) = settings["tasks"]
    vote = Vote(**settings["recipe"]["settings"])
    vote.classes = {task: sorted(read_gold([train], task)["gold"].unique())}
    vote.fit(Examples([], {}), Job(files={"source": models}))

    keys = posts_to_predict(posts, task)
    ballots = [
        keys.merge(read_predictions(path), on=KEY)["label"].to_numpy() for path in predictions
    ]
    write_predictions(keys.assign(label=vote.decide(ballots).labels), out_predictions)
    with atomic(out_model) as draft:
        vote.save(draft)
        data = {"train": content_digest(read_parts([train]))}
        seal(draft, settings | {"classes": vote.classes, "data": data, "seconds": 0} | provenance())


if __name__ == "__main__":
    run(main)
