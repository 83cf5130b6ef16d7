"""Paraphrasing posts with the translator that the settings name."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from affront.errors import AffrontError
from affront.text.tokenizer import tokens_view
from affront.training.translation.round_trip import Translator, round_trip
from affront.training.translation.settings import Translation


def back_translate(
    texts: pd.Series, pivot: str, settings: Translation, models: Sequence[Path], cache: Path
) -> pd.Series:
    """Each text's round trip from English through `pivot`, or a missing value where it has none.

    `models` are the folders of `settings.models(pivot)`. The folder `cache` holds the texts.
    """
    legs = translators([("en", pivot), (pivot, "en")], settings, models)
    # Translators echo bare punctuation and emoji, or answer with nothing.
    worded = [text for text in texts.dropna() if any(map(str.isalpha, tokens_view(text)))]
    trips = round_trip(worded, legs, cache, settings.max_failed_share)
    return texts.map(trips).astype("str")


def translators(
    directions: Sequence[tuple[str, str]], settings: Translation, models: Sequence[Path]
) -> list[Translator]:
    if settings.backend == "published":
        raise AffrontError(
            "published round trips exist for OLID only; set translation.backend to local or "
            "deep-translator"
        )
    if settings.backend == "local":
        from affront.training.translation.local import LocalTranslator

        return [
            LocalTranslator(source, target, folder, settings.prompt)
            for (source, target), folder in zip(directions, models, strict=True)
        ]
    from affront.training.translation.online import OnlineTranslator

    return [OnlineTranslator(source, target, settings) for source, target in directions]
