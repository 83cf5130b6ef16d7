"""Our own protocol: the columns of `affront score`, as JSON."""

from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

from affront.serve.operation import Errors, Operation
from affront.serve.refusals import MOST_POSTS, Refusal, check_count
from affront.serve.scheduler import Post
from affront.serve.service import DoNotStore, Service

Result = Annotated[
    dict[str, str | float | bool | None],
    Meta(
        description="The columns of `affront score` without `pred_`: `label`, `score`, `status`, "
        "and the model's others, such as its categories and `reasons`. A post that cannot be "
        "scored has nulls, and its `status` says why. `is_positive` is true for a label such as "
        "OFF, and `needs_review` also for any other reason, such as self-harm."
    ),
]


class ScoreRequest(Struct, rename="camel", forbid_unknown_fields=True):
    text: Annotated[str, Meta(description="One post. Give this or `texts`.")] | UnsetType = UNSET
    texts: Annotated[list[str], Meta(description=f"Up to {MOST_POSTS:,} posts.")] | UnsetType = (
        UNSET
    )
    explain: Annotated[
        bool, Meta(description="Add `passage`: the part that drove a flagged post's score.")
    ] = False
    do_not_store: DoNotStore = False


class ScoreResponse(Struct):
    model: str
    results: Annotated[list[Result], Meta(description="One for each post, in order.")]


class Problem(Struct):
    reason: str
    message: str


class ScoreError(Struct):
    error: Problem


async def score(service: Service, request: ScoreRequest) -> ScoreResponse:
    """Score one post or many, as `affront score` does."""
    match request.text, request.texts:
        case str(text), UnsetType():
            texts = [text]
        case UnsetType(), list(texts):
            check_count(len(texts))
        case _:
            raise Refusal(400, "Give either `text` or `texts`.")
    may_store = not request.do_not_store
    rows = await service.score([Post(text, may_store, request.explain) for text in texts])
    if not request.explain:  # another request in its batch may have asked for it
        rows = [{name: cell for name, cell in row.items() if name != "passage"} for row in rows]
    return ScoreResponse(service.model, rows)


ERRORS = Errors(ScoreError, lambda refusal: ScoreError(Problem(refusal.reason, refusal.message)))
SCORE = Operation(
    "/v1/score", ScoreRequest, ScoreResponse, score, ERRORS, {"texts": ["Thanks!", "You idiot"]}
)
