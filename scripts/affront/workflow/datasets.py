"""What a system can be run on: a corpus, the demo's sample of one, or a user's own posts."""

from dataclasses import dataclass
from pathlib import Path

from affront.corpora.assets import Source
from affront.corpora.corpus import Corpus
from affront.corpora.hard_posts import HARD_POSTS
from affront.corpora.olid import OLID
from affront.corpora.registry import FOR_MODERATION
from affront.corpora.wassa import WASSA
from affront.models.manifest import View
from affront.workflow.schema import Config

DOWNLOADS = "results/downloads"
VIEW_SUFFIXES = {
    "text": "parquet",
    "tokens": "tokens.parquet",
    "vectors": "vectors.npy",
    "states": "states.npy",
}


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    corpus: Corpus | None = None  # None for a user's own posts
    is_sample: bool = False
    encoder: str | None = None  # it takes the place of each system's own
    pretraining: "Dataset | None" = None
    extra_file: Path | None = None  # more training posts, in the corpus's format

    def files(self, source: Source) -> list[str]:
        """The demo has a bundled stand-in for each download."""
        if self.is_sample:
            return list(map(str, source.samples))
        return [f"{DOWNLOADS}/{path}" for path in source.paths]

    @property
    def corpus_files(self) -> list[str]:
        assert self.corpus
        return self.files(self.corpus.source) + ([str(self.extra_file)] if self.extra_file else [])

    @property
    def moderation_files(self) -> dict[str, list[str]]:
        """Each corpus's. The demo has the few that have a sample, or that ship with affront."""
        files = {corpus.name: self.files(corpus.source) for corpus in FOR_MODERATION}
        return {name: own for name, own in files.items() if own or name == HARD_POSTS.name}

    @property
    def posts_per_split(self) -> int | None:
        """Of each corpus and language, for the default model."""
        return 30 if self.is_sample else None

    def part(self, name: str, view: View = "text") -> str:
        return f"results/data/{self.name}/{name}.{VIEW_SUFFIXES[view]}"


def built_in(config: Config) -> dict[str, Dataset]:
    emotions = Dataset("olid-emotions", WASSA, extra_file=config.emotions)
    sample = Dataset("demo-emotions", WASSA, is_sample=True)
    olid = Dataset("olid", OLID, pretraining=emotions)
    demo = Dataset("demo", OLID, is_sample=True, encoder=config.small_encoder, pretraining=sample)
    return {dataset.name: dataset for dataset in (olid, emotions, demo, sample)}
