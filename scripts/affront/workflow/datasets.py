"""What a system can be run on: a corpus, the demo's sample of one, or a user's own posts."""

from dataclasses import dataclass
from pathlib import Path

from affront.corpora.assets import Source
from affront.corpora.corpus import Corpus
from affront.corpora.hard_posts import HARD_POSTS
from affront.corpora.offence import as_offence
from affront.corpora.olid import OFFENCE, OLID
from affront.corpora.registry import CORPORA, FOR_MODERATION
from affront.corpora.wassa import WASSA
from affront.errors import AffrontError
from affront.heads import Head
from affront.models.manifest import View
from affront.workflow.experiments import own_corpora
from affront.workflow.schema import Config, OwnCorpus

DOWNLOADS = "results/downloads"
VIEW_SUFFIXES = {
    "text": "parquet",
    "tokens": "tokens.parquet",
    "vectors": "vectors.npy",
    "states": "states.npy",
}
# Folders that lie beside those of the data sets, in results/data and results/published.
RESERVED = ("vectors", "predictions", "manifests", "tables", "figures", "moderation")


@dataclass(frozen=True, eq=False)
class Dataset:
    """With neither a corpus nor own files, it is an entry of `datasets`, and cross-validated."""

    name: str
    corpus: Corpus | None = None
    own_files: OwnCorpus | None = None  # a user's files, which an experiment takes as a corpus
    is_sample: bool = False
    encoder: str | None = None  # it takes the place of each system's own
    pretraining: Dataset | None = None
    extra_file: Path | None = None  # more training posts, in the corpus's format

    @property
    def heads(self) -> dict[str, Head]:
        """A cross-validated data set's are known only once its file has been read."""
        if self.own_files:
            return {OFFENCE.name: OFFENCE}
        return self.corpus.heads if self.corpus else {}

    @property
    def is_olid(self) -> bool:
        """Teachers, round trips, synthetic posts and the extra tests are all made for OLID."""
        return self.corpus is OLID

    @property
    def is_recast(self) -> bool:
        """Whether it is a registry corpus in the form of OLID's task A."""
        return bool(self.corpus and self.corpus is not CORPORA[self.corpus.name])

    @property
    def languages(self) -> tuple[str, ...]:
        if self.own_files:
            return tuple(self.own_files.language)
        return self.corpus.languages if self.corpus else ()

    @property
    def title(self) -> str:
        if self.own_files:
            return ", ".join(file.name for file in (*self.own_files.file, *self.own_files.test))
        return self.corpus.citation if self.corpus else self.name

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


def all_datasets(config: Config) -> dict[str, Dataset]:
    emotions = Dataset("olid-emotions", WASSA, extra_file=config.emotions)
    sample = Dataset("demo-emotions", WASSA, is_sample=True)
    olid = Dataset("olid", OLID, pretraining=emotions)
    demo = Dataset("demo", OLID, is_sample=True, encoder=config.small_encoder, pretraining=sample)
    datasets = {dataset.name: dataset for dataset in (olid, emotions, demo, sample)}

    own = own_corpora(config)
    experiments = config.experiments.values()
    named = {
        one for experiment in experiments for one in experiment.corpora if isinstance(one, str)
    }
    for name in sorted(named & CORPORA.keys() - {OLID.name, *own}):
        datasets[name] = Dataset(name, as_offence(CORPORA[name]), pretraining=emotions)
    users = [Dataset(name, own_files=files, pretraining=emotions) for name, files in own.items()]
    users += [
        Dataset(name, encoder=options.encoder, pretraining=emotions)
        for name, options in config.datasets.items()
    ]
    for dataset in users:
        if dataset.name in (*datasets, *RESERVED) or (
            dataset.own_files and dataset.name in CORPORA
        ):
            raise AffrontError(f"the name '{dataset.name}' is taken: give your data set another")
        datasets[dataset.name] = dataset
    return datasets
