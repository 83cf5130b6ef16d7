"""A project is one folder: the store, the policy, a copy of the model, and what it has learned."""

import logging
import os
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock, RLock
from typing import Self
from uuid import uuid4

import pyarrow as pa

from affront.errors import AffrontError
from affront.files import atomic, scratch_beside
from affront.models.feedback import LEARNED, MODEL, POLICY, Feedback, identity, is_project
from affront.models.folder import MANIFEST
from affront.policy import Policy
from affront.review import intake, learning, rejudging, shortlist
from affront.review.store import Store, remember, setting
from affront.scorer import Scorer, find_folder

log = logging.getLogger(__name__)

STORE = "posts.sqlite"
Trust = Collection[str]


class Project:
    """Threads can share one, and several processes can have the same folder open."""

    def __init__(self, folder: Path, trust: Trust = ()) -> None:
        if not (folder / STORE).is_file():
            raise AffrontError(
                f"{folder} is not a review project. `affront review FILE --project {folder}` "
                "makes one, in a new or empty folder"
            )
        self.folder, self.trust, self.store = folder, trust, Store(folder / STORE)
        self.loaded: dict[Path, tuple[object, Scorer]] = {}
        self.loading, self.updating = Lock(), RLock()
        self.problem: str | None = None  # with the files, since they were last loaded
        with self.store.reading() as db:
            self.id: str = setting(db, "id")
            if setting(db, "model") != identity(self.model().manifest):
                raise AffrontError(f"{folder / MODEL} is not the model that scored these posts")

    @classmethod
    def open(cls, folder: str | os.PathLike[str], trust: Trust = ()) -> Self:
        return cls(Path(folder), trust)

    @classmethod
    @contextmanager
    def creating(cls, folder: Path, model: str | None = None, trust: Trust = ()) -> Iterator[Self]:
        """The folder appears only if the block ends well.

        It keeps its own copy of the model, since stored vectors mean nothing to a later one.
        """
        if is_project(source := find_folder(model)):
            source /= MODEL
        scorer = Scorer.load(source, trust=trust)
        if not scorer.can_rank:
            raise AffrontError("review needs a model that gives posts a score for a positive label")
        with drafted(folder) as draft:
            # Its report is left behind: that may quote posts which are later erased.
            notices = (name for name in scorer.manifest.documents if name.endswith(".md"))
            for name in MANIFEST, *scorer.manifest.files, *notices:
                if (source / name).exists():
                    (draft / MODEL / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(source / name, draft / MODEL / name)
            Policy().write(draft / POLICY)
            Store.create(draft / STORE)
            with Store(draft / STORE).writing() as db:
                remember(db, "model", identity(scorer.manifest))
                remember(db, "id", uuid4().hex)
            yield cls(draft, trust)

    def model(self) -> Scorer:
        """Under the project's policy, before any learning. The store holds its scores."""
        return self.current(self.folder / MODEL, POLICY)

    def scorer(self) -> Scorer:
        """With what has been learned so far. Asking again is cheap."""
        return self.current(self.folder, POLICY, LEARNED)

    def current(self, model: Path, *files: str) -> Scorer:
        """Loaded again when those files change. A bad edit leaves the last good one in use."""
        with self.loading:
            version = [version_of(self.folder / name) for name in files]
            known, scorer = self.loaded.get(model, (None, None))
            if scorer is None or known != version:
                try:
                    scorer = Scorer.load(model, policy=self.folder / POLICY, trust=self.trust)
                    self.problem = None
                except AffrontError as error:
                    if scorer is None:
                        raise
                    self.problem = f"{error}. The one before it is still in use"
                    log.warning(self.problem)
                self.loaded[model] = version, scorer
            return scorer

    def feedback(self) -> Feedback | None:
        return Feedback.read(self.folder, self.model().manifest)

    def set_policy(self, policy: Policy) -> None:
        Scorer.load(self.folder / MODEL, policy=policy, trust=self.trust)  # which checks its names
        policy.write(self.folder / POLICY)

    def add_flagged(self, texts: Sequence[str], columns: Mapping[str, pa.Array]) -> None:
        """Queue those posts that `scorer`'s columns flag. A text is queued only once."""
        flagged = zip(texts, self.scorer().flagged(columns), strict=True)
        intake.receive(self.store, self.model(), [text for text, needed in flagged if needed])

    def suggest(self, text: str, remove: bool) -> None:
        """A decision that was made elsewhere. One that was made on the page stands."""
        intake.receive(self.store, self.model(), [text], "remove" if remove else "keep")
        if self.updating.acquire(blocking=False):
            try:
                learning.learn(self.store, self.model(), self.folder, learning.FEW)
            finally:
                self.updating.release()

    def update(self, after: int = 1) -> None:
        """Catch up with the policy and new posts, and learn if `after` decisions have changed."""
        with self.updating:
            model = self.model()
            rejudging.apply_policy(self.store, model)
            learning.learn(self.store, model, self.folder, after)
            shortlist.rank(self.store, model, self.feedback())


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """A folder that exists is filled and not replaced, since it may be a container's volume."""
    exists = folder.exists()
    with scratch_beside(folder / STORE) if exists else atomic(folder) as draft:
        draft.mkdir(0o700, exist_ok=True)
        yield draft
        if not is_free(folder):
            raise AffrontError(f"{folder} is in the way; choose a new or empty folder")
        for name in (MODEL, POLICY, STORE) if exists else ():
            (draft / name).rename(folder / name)


def is_free(folder: Path) -> bool:
    return not folder.exists() or (folder.is_dir() and not any(folder.glob("[!.]*")))


def version_of(file: Path) -> object:
    try:
        status = file.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
