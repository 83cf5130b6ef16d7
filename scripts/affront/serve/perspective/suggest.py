"""comments:suggestscore."""

from affront.serve.operation import Operation
from affront.serve.perspective.attributes import column_of
from affront.serve.perspective.comments import languages_of, text_of
from affront.serve.perspective.errors import ERRORS
from affront.serve.perspective.messages import (
    AttributeScores,
    SuggestCommentScoreRequest,
    SuggestCommentScoreResponse,
)
from affront.serve.refusals import Refusal
from affront.serve.service import Service
from affront.text.identification import likely_languages

REMOVE_FROM = 0.5


async def suggest(
    service: Service, request: SuggestCommentScoreRequest
) -> SuggestCommentScoreResponse:
    """A review project takes .5 or more as "remove", and less as "keep". Else nothing is kept."""
    text = text_of(request)
    if not request.attribute_scores:
        raise Refusal(400, "Must provide at least one attribute score.")
    suggested = {name: highest(scores) for name, scores in request.attribute_scores.items()}
    telling = [value for name, value in suggested.items() if column_of(name)]
    if service.recorder and telling and not request.do_not_store:
        await service.recorder.suggest(text, remove=max(telling) >= REMOVE_FROM)
    return SuggestCommentScoreResponse(
        likely_languages(text)[:1], languages_of(request), request.client_token
    )


def highest(scores: AttributeScores) -> float:
    if scores.summary_score:
        return scores.summary_score.value
    if not scores.span_scores:
        raise Refusal(400, "An attribute needs a summaryScore or spanScores.")
    return max(span.score.value for span in scores.span_scores)


SUGGEST = Operation(
    "/v1alpha1/comments:suggestscore",
    SuggestCommentScoreRequest,
    SuggestCommentScoreResponse,
    suggest,
    ERRORS,
    {
        "comment": {"text": "You idiot"},
        "attributeScores": {"TOXICITY": {"summaryScore": {"value": 1}}},
    },
)
