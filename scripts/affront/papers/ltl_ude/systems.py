"""LTL-UDE's systems and files, set up as in the authors' code."""

from dataclasses import replace
from typing import Any

from affront.corpora.assets import BERT, Source
from affront.models.manifest import Settings
from affront.training.systems import Combined, System, Trained, changed

BOTH = ("a", "c")
PIVOTS = ("ru", "zh-TW", "ar")
ROUND_TRIPS = {
    pivot: Source((f"backtranslations/sub_taska_train_offenseval.tsv{pivot}",), f"{pivot}/*")
    for pivot in PIVOTS
}
WORD_LISTS = Source(
    ("lexicons/bad-words.txt", "lexicons/baseLexicon.txt", "lexicons/hurtlex-1.2/hurtlex_EN.tsv"),
    sample="lexicons/*",
)


def shallow(classifier: str, on_c: Settings | None = None, **options: Any) -> Trained:
    """A classifier over pooled word vectors."""
    return Trained(
        tasks=BOTH,
        model="shallow",
        view="vectors",
        cost="kernel" if classifier == "svm" else "light",
        settings={
            "classifier": classifier,
            "options": options,
            "pooling": "sum",
            "scaling": "zscore",
            "resampling": "over",
        },
        on_task={"c": {"pooling": "mean", "resampling": "none"} | (on_c or {})},
    )


def voter(single: Trained, merge_rarest_into: int) -> Trained:
    changes = {"resampling": "under", "merge_rarest_into": merge_rarest_into}
    settings = single.settings | single.on_task["c"] | changes
    return replace(single, tasks=("c",), settings=settings, on_task={}, cost="light")


SVM = shallow("svm")
MLP = shallow("mlp", on_c={"options": {"activation": "logistic", "alpha": 0.001, "tol": 0.1}})
FINE_TUNED = Trained(
    tasks=BOTH,
    model="transformer",
    seeds="finetune_seeds",
    cost="finetune",
    settings={
        "encoders": [BERT],
        "epochs": 3,
        "learning_rate": 2e-5,
        "batch_size": 32,
        "max_length": 128,
        "max_steps": None,
    },
)

SYSTEMS: dict[str, System] = {
    "majority": Trained(tasks=BOTH, model="majority", seeds="one"),
    "lexicon": Trained(
        tasks=("a",), model="lexicon", view="tokens", seeds="one", lexicons=WORD_LISTS
    ),
    "svm": SVM,
    "svm-as-written": changed(
        SVM, {"scaling": "minmax", "resampling": "none"}, tasks=("a",), seeds="one"
    ),
    "logreg": shallow("logreg", C=0.001),
    "forest": shallow("forest"),
    "tree": shallow("tree"),
    "mlp": MLP,
    "bert": FINE_TUNED,
    # One pass over four versions of each post: about as many steps as bert's three over one.
    "bert-trans": changed(FINE_TUNED, {"paraphrases": list(PIVOTS), "epochs": 1}, tasks=("a",)),
    "bert-trans-long": changed(FINE_TUNED, {"paraphrases": list(PIVOTS)}, tasks=("a",)),
    "ensemble": Combined(
        tasks=("a",), members=("bert", "svm", "logreg"), settings={"rule": "majority"}
    ),
    **{
        f"vote-{first}-{second}": Combined(
            tasks=("c",),
            members=(f"{first}-oth-as-grp", f"{second}-oth-as-ind"),
            settings={"rule": "two-vote"},
        )
        for first in ("mlp", "svm")
        for second in ("mlp", "svm")
    },
}

VOTERS: dict[str, System] = {
    "mlp-oth-as-ind": voter(MLP, 1),
    "mlp-oth-as-grp": voter(MLP, 2),
    "svm-oth-as-ind": voter(SVM, 1),
    "svm-oth-as-grp": voter(SVM, 2),
}
