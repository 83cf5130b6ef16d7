"""What a system needs beside the posts, made on the spot. In the workflow, rules make it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from affront.corpora import assets
from affront.corpora.download import fetch_file, fetch_model
from affront.files import fingerprint, sha256
from affront.models.views import open_view
from affront.training.fitting import Training, Viewed
from affront.workflow import inputs
from affront.workflow.datasets import Dataset
from affront.workflow.plan import Plan, Run
from affront.workflow.recipes import manifest_of, recipe_of


class Materials:
    """All is kept in `folder`, so that a run that was stopped need not make it again."""

    def __init__(self, plan: Plan, folder: Path) -> None:
        self.plan, self.config, self.folder = plan, plan.config, folder

    def of(self, run: Run) -> dict[str, list[Path]]:
        recipe, row = recipe_of(self.plan, run), self.plan.catalogue.trained(run.system)
        pretraining = self.plan.pretraining(run)
        view_files = {"vectors": self.vectors, "states": lambda: Path(inputs.BUNDLED_MODEL)}
        return {
            "view": [view_files[recipe.view]()] if recipe.view in view_files else [],
            "encoders": [self.pretrained(encoder.name) for encoder in recipe.encoders],
            "lexicons": list(map(self.download, row.lexicons.paths if row.lexicons else ())),
            "source": [self.pretrain(pretraining)] if pretraining else [],
        }

    def kept(self, name: str, make: Callable[..., None]) -> Path:
        if not (path := self.folder / name).exists():
            make(out=path)
        return path

    def download(self, path: str) -> Path:
        return self.kept(path, partial(fetch_file, **assets.download_settings(path)))

    def pretrained(self, model: str) -> Path:
        if Path(model).is_dir():
            return Path(model)
        name = f"models/{fingerprint(model)}"
        return self.kept(name, partial(fetch_model, model, assets.REVISIONS.get(model)))

    def vectors(self) -> Path:
        if self.config.vectors == "encoder":
            return self.pretrained(self.config.small_encoder)
        from affront.papers.ltl_ude.word2vec import convert

        is_papers = self.config.vectors == "fasttext-crawl"
        file = self.download(assets.FASTTEXT) if is_papers else Path(self.config.vectors)
        return self.kept(f"vectors/{sha256(file)}", partial(convert, file))

    def pretrain(self, run: Run) -> Path:
        corpus, manifest = run.dataset.corpus, manifest_of(self.plan, run)
        assert corpus
        extra = [run.dataset.extra_file] if run.dataset.extra_file else []
        posts = corpus.read([*map(self.download, corpus.source.paths), *extra])
        viewed = Viewed(posts, open_view(manifest.recipe.view)(list(posts["text"])))
        train, dev = (viewed.only(posts[posts["split"] == split]) for split in ("train", "dev"))
        Training(manifest, train, dev).save(model := self.folder / run.system / "model")
        return model

    def paraphrases(self, dataset: Dataset, posts: pd.DataFrame, pivot: str) -> pd.DataFrame:
        from affront.training.translation.paraphrases import back_translate

        settings = self.config.translation
        inputs.check_translatable(settings, dataset)
        models = list(map(self.pretrained, settings.models(pivot)))
        texts = back_translate(posts["text"], pivot, settings, models, self.folder / "translations")
        return posts.assign(text=texts).dropna(subset="text")
