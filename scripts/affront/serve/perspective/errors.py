"""Google's form of an error."""

from affront.serve.operation import Errors
from affront.serve.perspective.messages import PerspectiveError, Status
from affront.serve.refusals import Refusal

TYPE = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"
STATUSES = {
    404: "NOT_FOUND",
    408: "DEADLINE_EXCEEDED",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}
# Our log tells these apart. For Perspective's clients they are all one.
INVALID_REQUESTS = {"NO_SUCH_SCORE", "TOO_LARGE"}


def spell(refusal: Refusal) -> PerspectiveError:
    kind = "INVALID_REQUEST" if refusal.reason in INVALID_REQUESTS else refusal.reason
    status = STATUSES.get(refusal.status, "INVALID_ARGUMENT")
    details = [{"@type": TYPE, "errorType": kind, **refusal.details}]
    return PerspectiveError(Status(refusal.status, refusal.message, status, details))


ERRORS = Errors(PerspectiveError, spell, wrong_key=400)
