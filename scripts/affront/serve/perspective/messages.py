"""The requests and responses. Fields that are not here, such as `sessionId`, are ignored."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from affront.serve.service import DoNotStore

MOST_BYTES = 20_480
MOST_LISTED = 64  # attributes or languages

Probability = Annotated[float, Meta(ge=0, le=1)]
ScoreType = Literal["PROBABILITY", "SCORE_TYPE_UNSPECIFIED"]
Offset = Annotated[int, Meta(ge=0, description="In UTF-16 units. The end is exclusive.")]
Language = Annotated[str, Meta(max_length=35)]
Languages = Annotated[
    Annotated[list[Language], Meta(max_length=MOST_LISTED)] | Language | None,
    Meta(description="Codes such as `en` or `pt-BR`. By default the language is detected."),
]
ClientToken = Annotated[str | None, Meta(description="Sent back as it came.")]


class Message(Struct, rename="camel", omit_defaults=True):
    pass


class TextEntry(Message):
    text: Annotated[str | None, Meta(description=f"At most {MOST_BYTES:,} bytes of UTF-8.")] = None
    type: Literal["PLAIN_TEXT", "TEXT_TYPE_UNSPECIFIED", "HTML"] | None = None


class Context(Message):
    """Accepted and not used."""

    entries: list[TextEntry] | None = None
    article_and_parent_comment: dict[str, TextEntry | None] | None = None


class AttributeParameters(Message):
    score_type: ScoreType | None = None
    score_threshold: Annotated[float | None, Meta(description="Lower scores are withheld.")] = None


class Score(Message):
    value: Probability
    type: ScoreType | None = None


class SpanScore(Message):
    begin: Offset
    end: Offset
    score: Score


class AttributeScores(Message):
    span_scores: list[SpanScore] | None = None
    summary_score: Score | None = None


class CommentRequest(Message):
    comment: TextEntry | None = None
    context: Context | None = None
    languages: Languages = None
    do_not_store: DoNotStore = False
    client_token: ClientToken = None


class AnalyzeCommentRequest(CommentRequest):
    requested_attributes: (
        Annotated[dict[str, AttributeParameters], Meta(max_length=MOST_LISTED)] | None
    ) = None
    span_annotations: Annotated[bool | None, Meta(description="Score each sentence too.")] = False
    drop_unsupported_attributes: Annotated[
        bool | None, Meta(description="For a language that the model lacks, give no error.")
    ] = False


class AnalyzeCommentResponse(Message):
    attribute_scores: dict[str, AttributeScores]
    languages: list[str]
    detected_languages: list[str]
    client_token: str | None = None


class SuggestCommentScoreRequest(CommentRequest):
    attribute_scores: dict[str, AttributeScores] | None = None


class SuggestCommentScoreResponse(Message):
    detected_languages: list[str]
    requested_languages: list[str]
    client_token: str | None = None


class Status(Message):
    code: int
    message: str
    status: str
    details: list[dict[str, Any]]


class PerspectiveError(Message):
    error: Status
