"""OpenAI's moderation protocol, for text."""

from collections.abc import Collection
from typing import Annotated, Literal
from uuid import uuid4

from msgspec import Meta, Struct

from affront.models.outputs import SEPARATOR
from affront.rules import QUOTED
from affront.serve.operation import Errors, Operation
from affront.serve.refusals import Refusal, check_count
from affront.serve.scheduler import Post, Row
from affront.serve.service import TOXICITY, DoNotStore, Service
from affront.text.status import LONGEST_POST

# Each of OpenAI's categories, and our column that stands for it.
CATEGORIES = {
    "harassment": TOXICITY,
    "harassment/threatening": "threat",
    "hate": "identity_attack",
    "hate/threatening": None,
    "illicit": None,
    "illicit/violent": None,
    "self-harm": "self_harm",
    "self-harm/instructions": None,
    "self-harm/intent": None,
    "sexual": "sexual",
    "sexual/minors": None,
    "violence": "threat",
    "violence/graphic": None,
}


class TextPart(Struct, tag="text"):
    text: str


class ImagePart(Struct, tag="image_url"):
    """Refused: the model reads only text."""


class ModerationRequest(Struct, rename="camel"):
    input: Annotated[
        str | list[str | TextPart | ImagePart],
        Meta(description="Each string gets a result. Typed parts get one together: their worst."),
    ]
    model: Annotated[str | None, Meta(description="Ignored.")] = None
    do_not_store: DoNotStore = False


class Moderation(Struct):
    flagged: bool
    categories: dict[str, bool]
    category_scores: dict[str, float]
    category_applied_input_types: Annotated[
        dict[str, list[Literal["text"]]],
        Meta(description="Empty for a category that was not assessed, whose score is then 0."),
    ]


class ModerationResponse(Struct):
    id: str
    model: str
    results: list[Moderation]


class ErrorObject(Struct):
    message: str
    type: str
    param: None
    code: str


class ModerationError(Struct):
    error: ErrorObject


async def moderate(service: Service, request: ModerationRequest) -> ModerationResponse:
    """Classify texts as OpenAI's moderation endpoint does."""
    parts = [request.input] if isinstance(request.input, str) else request.input
    check_count(len(parts))
    texts = list(map(text_of, parts))
    kinds = set(map(type, parts))
    if len(kinds) != 1:
        raise Refusal(400, "`input` must be a string, some strings, or some typed parts.")
    if not service.assessed & set(CATEGORIES.values()):
        raise Refusal(400, "This model scores none of the categories.", "NO_SUCH_SCORE")
    rows = await service.score([Post(text, not request.do_not_store) for text in texts])
    groups = [rows] if kinds == {TextPart} else [[row] for row in rows]
    results = [moderation(group, service.assessed) for group in groups]
    return ModerationResponse(f"modr-{uuid4().hex}", service.model, results)


def text_of(part: str | TextPart | ImagePart) -> str:
    if isinstance(part, ImagePart):
        raise Refusal(400, "This server moderates text, not images.", "IMAGE")
    text = part if isinstance(part, str) else part.text
    if len(text) > LONGEST_POST:
        raise Refusal(413, f"A text may have at most {LONGEST_POST:,} characters.")
    return text


def moderation(rows: list[Row], assessed: Collection[str]) -> Moderation:
    """An empty text has no score, and so nothing is assessed."""
    rows = [row for row in rows if row[TOXICITY] is not None]
    scores = {column: max(row[column] for row in rows) for column in assessed if rows}
    over = {column for row in rows for column in over_threshold(row, assessed)}
    categories = {name: column in over for name, column in CATEGORIES.items()}
    return Moderation(
        any(categories.values()),
        categories,
        {name: scores.get(column or "", 0.0) for name, column in CATEGORIES.items()},
        {name: ["text"] if column in scores else [] for name, column in CATEGORIES.items()},
    )


def over_threshold(row: Row, assessed: Collection[str]) -> set[str]:
    """Harassment also takes the reasons that OpenAI has no name for. To quote abuse is none."""
    reasons = set(filter(None, (row.get("reasons") or "").split(SEPARATOR))) - {QUOTED}
    named = reasons.intersection(assessed, CATEGORIES.values())
    return named | ({TOXICITY} if row["is_positive"] or reasons - named else set())


def unassessed(service: Service) -> list[str]:
    return [name for name, column in CATEGORIES.items() if column not in service.assessed]


def spell(refusal: Refusal) -> ModerationError:
    kind = {429: "rate_limit_error", 500: "server_error"}.get(
        refusal.status, "invalid_request_error"
    )
    code = "invalid_api_key" if refusal.status == 401 else refusal.reason.lower()
    return ModerationError(ErrorObject(refusal.message, kind, None, code))


MODERATE = Operation(
    "/v1/moderations",
    ModerationRequest,
    ModerationResponse,
    moderate,
    Errors(ModerationError, spell),
    {"input": "You idiot"},
)
