"""A data set on disk is a few Parquet files, its parts: train, eval, noise and so on.

Each has the columns `split`, `id` and `text`, and one `label_<head>` for each head, which is null
where the label is unknown or does not apply.
"""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from affront.corpora.corpus import label_column
from affront.files import atomic, fingerprint

KEY = ["split", "id"]


def write_part(posts: pd.DataFrame, path: Path) -> None:
    with atomic(path) as draft:
        posts.to_parquet(draft, index=False)


def write_split(posts: pd.DataFrame, train: Sequence[Path], others: Path) -> None:
    """The training posts, if they are wanted, and all the others."""
    for path in train:
        write_part(posts[posts["split"] == "train"], path)
    write_part(posts[posts["split"] != "train"], others)


def read_parts(paths: Sequence[Path]) -> pd.DataFrame:
    return pd.concat([pd.read_parquet(path) for path in paths], ignore_index=True)


def read_gold(paths: Sequence[Path], task: str) -> pd.DataFrame:
    """The posts that a task applies to, with the right answer as `gold`."""
    posts = read_parts(paths).rename(columns={label_column(task): "gold"})
    return posts[posts["gold"].notna()] if "gold" in posts else posts.assign(gold="")[:0]


def posts_to_predict(paths: Sequence[Path], task: str) -> pd.DataFrame:
    """The keys of the posts that a task applies to, indexed by their place in the parts."""
    return read_gold(paths, task)[KEY]


def content_digest(posts: pd.DataFrame) -> str:
    """A digest of ids, texts and labels that no library version changes."""
    columns = [*KEY, "text", *sorted(posts.filter(like="label_"))]
    return fingerprint(posts[columns].fillna("").to_numpy().tolist())
