"""The rows of a report."""

from msgspec import Struct


class CurvePoint(Struct, frozen=True):
    system: str  # the one that has all the training posts
    share: float


class Entry(Struct, frozen=True):
    task: str
    system: str
    curve: CurvePoint | None = None

    @property
    def name(self) -> str:
        return f"{self.task}.{self.system}"
