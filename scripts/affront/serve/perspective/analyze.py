"""comments:analyze."""

import re

from affront.serve.operation import Operation
from affront.serve.perspective.attributes import column_of
from affront.serve.perspective.comments import empty_comment, languages_of, text_of
from affront.serve.perspective.errors import ERRORS
from affront.serve.perspective.messages import (
    AnalyzeCommentRequest,
    AnalyzeCommentResponse,
    AttributeScores,
    Score,
    SpanScore,
)
from affront.serve.perspective.spans import offsets, sentences
from affront.serve.refusals import Refusal
from affront.serve.scheduler import Post, Row
from affront.serve.service import TOXICITY, Service
from affront.text.identification import UNKNOWN, likely_languages

MOST_SCORES = 200_000  # in one response: attributes times spans


class Analysis:
    """A checked request. Its `posts` are scored apart from it, so that a batch's go together."""

    def __init__(self, service: Service, request: AnalyzeCommentRequest) -> None:
        self.service, self.request = service, request
        self.text = text_of(request)
        if not request.requested_attributes:
            message = "Must provide at least one requested attribute."
            raise Refusal(400, message, "NO_REQUESTED_ATTRIBUTES")
        self.attributes = {
            name: (column, parameters.score_threshold or 0)
            for name, parameters in request.requested_attributes.items()
            if (column := column_of(name)) in service.assessed and column
        }
        if not self.attributes:
            names = ", ".join(request.requested_attributes)
            raise Refusal(400, f"This server's model does not score {names}", "NO_SUCH_SCORE")

        self.languages, self.likely = languages_of(request), likely_languages(self.text)
        self.detected = self.likely[:1] or [UNKNOWN]
        if unread := [code for code in self.languages if not reads(service, code)]:
            self.drop_attributes(unread)
        self.spans = sentences(self.text) if request.span_annotations else [self.text]
        self.score_count = len(self.attributes) * len(self.spans)
        check_score_count(self.score_count)
        self.posts = [Post(self.text, may_store=not request.do_not_store)]
        self.posts += map(Post, self.spans) if len(self.spans) > 1 else ()

    def drop_attributes(self, unread: list[str]) -> None:
        if not self.request.drop_unsupported_attributes:
            name = next(iter(self.attributes))
            raise Refusal(
                400,
                f"Attribute {name} does not support request languages: {', '.join(unread)}",
                "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
                languageNotSupportedByAttributeError={
                    "detectedLanguages": self.detected,
                    "attribute": name,
                }
                | ({"requestedLanguages": self.languages} if self.languages else {}),
            )
        self.attributes = {}

    def response(self, rows: list[Row]) -> AnalyzeCommentResponse:
        whole = rows[0]
        if whole[TOXICITY] is None:  # blank, or "[deleted]"
            raise empty_comment()
        if not self.languages:  # a client that names one is believed
            is_read = whole["status"] == "ok"
            agreeing = [code for code in self.likely if reads(self.service, code) == is_read]
            self.detected = agreeing[:1] or [UNKNOWN]
            if not is_read:
                self.drop_attributes(self.detected)
        spans = [
            (begin, end, row)
            for (begin, end), row in zip(offsets(self.spans), rows[1:] or rows, strict=True)
            if row[TOXICITY] is not None
        ]
        scores = {}
        for name, (column, least) in self.attributes.items():
            summary = probability(whole[column]) if whole[column] >= least else None
            parts = [
                SpanScore(begin, end, probability(row[column]))
                for begin, end, row in spans
                if row[column] >= least
            ]
            if summary or parts:
                scores[name] = AttributeScores(parts or None, summary)
        languages = self.languages or self.detected
        return AnalyzeCommentResponse(scores, languages, self.detected, self.request.client_token)


def reads(service: Service, code: str) -> bool:
    return not service.languages or re.split("[-_]", code)[0].lower() in service.languages


def probability(value: float) -> Score:
    return Score(value, "PROBABILITY")


def check_score_count(count: int) -> None:
    if count > MOST_SCORES:
        raise Refusal(413, f"Attributes times spans may be at most {MOST_SCORES:,}.")


async def analyze(service: Service, request: AnalyzeCommentRequest) -> AnalyzeCommentResponse:
    """Score a comment as Perspective does. An attribute that the model lacks is left out."""
    analysis = Analysis(service, request)
    return analysis.response(await service.score(analysis.posts))


ANALYZE = Operation(
    "/v1alpha1/comments:analyze",
    AnalyzeCommentRequest,
    AnalyzeCommentResponse,
    analyze,
    ERRORS,
    {"comment": {"text": "You idiot"}, "requestedAttributes": {"TOXICITY": {}}},
)
