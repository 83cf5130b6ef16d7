"""What the page can ask for. Each function takes the project and a request, in a worker thread."""

import getpass
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta, Struct

from affront.errors import AffrontError
from affront.policy import Policy
from affront.review import decisions, erasing, figures, queue
from affront.review.filters import Filter, Id, look
from affront.review.judging import TOO_LONG
from affront.review.project import Project
from affront.rules import URGENT

Name = Annotated[str, Meta(min_length=1, max_length=100)]


class Nothing(Struct):
    pass


class Listing(Struct):
    filter: Filter


class Holding(Struct):
    page: Name


class Taking(Holding):
    among: Annotated[list[Id], Meta(max_length=queue.LISTED)]
    filter: Filter | None = None


class Explaining(Struct):
    post: Id


class Erasing(Listing):
    seen: str


class Deciding(Erasing):
    decision: decisions.Decision
    scope: decisions.PageScope
    moderator: Name


class Undoing(Struct):
    action: Id


class Ruling(Struct):
    policy: Policy
    seen: Policy


def describe(project: Project, request: Nothing) -> dict[str, Any]:
    return figures.counts(project.store) | {
        "id": project.id,
        "name": project.folder.resolve().name,
        "reasons": [*project.model().rules.places, TOO_LONG],
        "urgent": URGENT,
        "problem": project.problem,
    }


def own_name() -> str | None:
    with suppress(OSError, KeyError):  # a container's user may have none
        return getpass.getuser()
    return None


def measure(project: Project, request: Nothing) -> dict[str, Any]:
    feedback = project.feedback()
    return figures.figures(project.store) | {"learned_from": feedback and feedback.decisions}


def decide(project: Project, request: Deciding) -> int:
    what = request.decision, request.scope, request.moderator
    return decisions.decide(project.store, request.filter, request.seen, *what)


def erase(project: Project, request: Erasing) -> int:
    if not (request.filter.author or request.filter.before):
        raise AffrontError("erasing needs an author or a date")
    return erasing.erase(project, request.filter, request.seen)


def show_policy(project: Project, request: Nothing) -> dict[str, Any]:
    model = project.model()
    rules = [
        {
            "name": name,
            "is_on": model.rules.chosen.get(name, 0) <= 1,
            "threshold": model.rules.usual.get(name)
            if (own := model.thresholds.get(name)) is None
            else own,
            "usual": model.rules.usual.get(name),
            "place": place,
        }
        for name, place in sorted(model.rules.places.items(), key=lambda item: item[1])
    ]
    return {"policy": model.policy, "rules": rules}


def set_policy(project: Project, request: Ruling) -> dict[str, int]:
    def length() -> int:
        with project.store.reading() as db:
            return look(db, Filter()).count

    with project.updating:
        if project.model().policy != request.seen:
            raise decisions.Conflict("the policy was changed meanwhile. Reload the page to see it")
        before = length()
        project.set_policy(request.policy)
        project.update()
    return {"before": before, "after": length()}


CALLS: dict[str, tuple[type[Struct], Callable[[Project, Any], Any]]] = {
    "project": (Nothing, describe),
    "list": (Listing, lambda project, asked: queue.listing(project.store, asked.filter)),
    "take": (
        Taking,
        lambda project, asked: queue.take(project.store, asked.page, asked.among, asked.filter),
    ),
    "hold": (Holding, lambda project, asked: queue.keep_holding(project.store, asked.page)),
    "passage": (
        Explaining,
        lambda project, asked: queue.passage(project.store, project.model(), asked.post),
    ),
    "decide": (Deciding, decide),
    "undo": (Undoing, lambda project, asked: decisions.undo(project.store, asked.action)),
    "figures": (Nothing, measure),
    "sources": (Nothing, lambda project, asked: figures.sources(project.store)),
    "policy": (Nothing, show_policy),
    "set-policy": (Ruling, set_policy),
    "erase": (Erasing, erase),
}
