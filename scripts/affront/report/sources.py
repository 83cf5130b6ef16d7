"""Every corpus and pretrained model behind a model's weights, its teachers' included."""

import pandas as pd

from affront.corpora.assets import ASSETS, MODEL_TERMS, Source
from affront.corpora.olid import OLID
from affront.corpora.registry import FOR_MODERATION
from affront.corpora.tweets import HASOC, TWEETEVAL
from affront.corpora.wassa import WASSA
from affront.models.manifest import Recipe
from affront.papers.ltl_ude.systems import ROUND_TRIPS


def corpora(recipe: Recipe) -> pd.DataFrame:
    sources: dict[str, Source] = {OLID.name: OLID.source}
    for part in recipe.with_parts():
        if part.panel:
            left_out = part.settings["left_out"]
            used = (one for one in FOR_MODERATION if one.is_trainable and one.name not in left_out)
            sources |= {corpus.name: corpus.source for corpus in used if corpus.source.paths}
        if part.teacher:
            sources |= {corpus.name: corpus.source for corpus in (HASOC, WASSA, TWEETEVAL)}
            sources["round trips of olid"] = next(iter(ROUND_TRIPS.values()))
    assets = {name: ASSETS[source.paths[0]] for name, source in sources.items()}
    return pd.DataFrame(
        {"corpus": name, "credit": asset.credit, "terms": asset.licence}
        for name, asset in assets.items()
    )


def pretrained(recipe: Recipe) -> pd.DataFrame:
    models = dict.fromkeys(model for part in recipe.with_parts() for model in part.encoders)
    return pd.DataFrame(
        {
            "model": model.name,
            "revision": (model.revision or "")[:10],
            "used by": "this model" if model in recipe.encoders else "a teacher",
            "terms": MODEL_TERMS.get(model.name, "see its publisher's"),
        }
        for model in models
    )
