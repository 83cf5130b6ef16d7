"""Open the `score` target's model and policy, so that a mistake fails one job and not every one."""

from affront.scorer import Scorer
from affront.workflow.score_record import ScorerSettings
from affront.workflow.steps.command import run, show_warnings


def main(scorer: ScorerSettings) -> None:
    show_warnings()
    Scorer.load(scorer.model, threshold=scorer.threshold, policy=scorer.policy, trust=scorer.trust)


if __name__ == "__main__":
    run(main)
