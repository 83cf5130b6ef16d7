"""Where each data set's files and each pretrained model lie."""

from pathlib import Path

from affront.corpora import assets
from affront.errors import AffrontError
from affront.workflow.catalogue import Settings
from affront.workflow.schema import Config

DOWNLOADS = "results/downloads"
BUNDLED_MODEL = str(assets.PACKAGE / "bundled/compact")
CONVERTED_VECTORS = "results/data/vectors"
VIEW_SUFFIXES = {
    "text": "parquet",
    "tokens": "tokens.parquet",
    "vectors": "vectors.npy",
    "states": "states.npy",
}


def family(dataset: str) -> str:
    """The data set that a fold, or the pre-training set, belongs to."""
    return dataset.partition(".")[0].removesuffix("-emotions")


def part(dataset: str, name: str, view: str = "text") -> str:
    if view != "text" and "." in dataset and name in ("train", "eval"):
        dataset, name = family(dataset), "train"  # a post is read once, not once for each fold
    return f"results/data/{dataset}/{name}.{VIEW_SUFFIXES[view]}"


def source_files(dataset: str, role: str) -> list[str]:
    """The demo has a bundled stand-in, in the same format, for each download."""
    if family(dataset) == "demo":
        return [str(file) for file in sorted((assets.PACKAGE / "demo" / role).iterdir())]
    return [f"{DOWNLOADS}/{path}" for path in assets.ROLES[role]]


def role(dataset: str) -> str:
    return "emotions" if dataset.endswith("-emotions") else "posts"


def dataset_files(config: Config, dataset: str) -> list[str]:
    full_training_set = (
        [str(config.emotions)] if dataset == "olid-emotions" and config.emotions else []
    )
    return source_files(dataset, role(dataset)) + full_training_set


def pretrained_folder(model: str) -> str:
    return model if Path(model).is_dir() else f"{DOWNLOADS}/models/{model}"


def pinned(model: str) -> str:
    """How results name a pretrained model."""
    return f"{model}@{assets.REVISIONS[model]}" if model in assets.REVISIONS else model


def vectors_folder(config: Config) -> str:
    if config.vectors == "encoder":
        return pretrained_folder(config.small_encoder)
    return CONVERTED_VECTORS


def vectors_file(config: Config) -> str:
    return (
        f"{DOWNLOADS}/{assets.FASTTEXT}" if config.vectors == "fasttext-crawl" else config.vectors
    )


def download_settings(path: str) -> Settings:
    urls, checksum = assets.ASSETS[path].urls, assets.ASSETS[path].sha256
    return {"name": path, "urls": urls, "checksum": checksum, "size": assets.SIZES.get(path)}


def translation_inputs(config: Config, dataset: str, pivot: str) -> dict[str, list[str]]:
    translation = config.translation
    if translation.backend == "published":
        if family(dataset) in config.datasets:
            raise AffrontError(
                f"published round trips exist for OLID only; for {family(dataset)}, set "
                "translation.backend to local or deep-translator"
            )
        return {"published": source_files(dataset, pivot), "models": []}
    return {"published": [], "models": list(map(pretrained_folder, translation.models(pivot)))}


def translator(config: Config) -> Settings:
    return config.translation.recipe()
