"""LTL-UDE's scikit-learn classifiers over pooled word vectors."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED

import numpy as np
import skops.io
from imblearn.over_sampling import RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from affront.errors import AffrontError
from affront.models.base import Examples, Job, Model, Posts, Predictions

CLASSIFIERS = {
    "svm": lambda: SVC(cache_size=800),
    "logreg": LogisticRegression,
    "forest": RandomForestClassifier,
    "tree": DecisionTreeClassifier,
    "mlp": MLPClassifier,
}
SCALERS = {"zscore": StandardScaler, "minmax": MinMaxScaler, "none": FunctionTransformer}
SAMPLERS = {"over": RandomOverSampler, "under": RandomUnderSampler}
TRUSTED = ["sklearn.neural_network._stochastic_optimizers.AdamOptimizer", "sklearn.tree._tree.Tree"]


@dataclass
class Shallow(Model):
    classifier: str
    options: dict[str, Any]  # for the scikit-learn class
    pooling: str
    scaling: str
    resampling: str

    def features(self, posts: Posts) -> np.ndarray:
        words = np.maximum(posts["words"], 1)[:, None] if self.pooling == "mean" else 1
        return posts["sum"].astype(np.float64) / words

    def fit(self, examples: Examples, job: Job) -> None:
        scaler = SCALERS[self.scaling]()
        features, labels = scaler.fit_transform(self.features(examples.posts)), examples.labels
        if self.resampling != "none":
            sampler = SAMPLERS[self.resampling](random_state=job.seed)
            features, labels = sampler.fit_resample(features, labels)
        try:
            classifier = CLASSIFIERS[self.classifier]().set_params(
                random_state=job.seed, **self.options
            )
            self.pipeline = make_pipeline(scaler, classifier.fit(features, labels.astype(str)))
        except ValueError as error:
            raise AffrontError(f"{self.classifier}: {error}") from error

    def predict(self, posts: Posts) -> Predictions:
        features = self.features(posts)
        if hasattr(self.pipeline, "predict_proba"):
            return Predictions.from_probabilities(
                self.labels, self.pipeline.predict_proba(features)
            )
        return Predictions(self.pipeline.predict(features).astype(object))

    def save(self, folder: Path) -> None:
        skops.io.dump(
            self.pipeline, folder / "pipeline.skops", compression=ZIP_DEFLATED, compresslevel=1
        )

    def load(self, folder: Path) -> None:
        self.pipeline = skops.io.load(folder / "pipeline.skops", trusted=TRUSTED)
