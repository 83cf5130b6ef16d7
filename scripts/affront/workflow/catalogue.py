"""The systems, as data. A row is trained, reuses another row's weights, or combines other rows."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from affront.corpora.assets import BERT, MINILM, MINILM_12, PIVOTS, ROBERTA, TOXIC_BERT

Settings = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class System:
    tasks: tuple[str, ...] = ("a", "c")  # the OLID tasks that it is run on
    settings: Settings = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Trained(System):
    model: str  # a module of affront.models, or "package.module:Class"
    view: Literal["text", "tokens", "vectors", "states"] = "text"
    on_task: dict[str, Settings] = field(default_factory=dict)  # settings that differ by task
    seeds: Literal["one", "seeds", "finetune_seeds"] = "seeds"  # one, or the config key
    cost: Literal["light", "kernel", "recurrent", "finetune"] = "light"
    multitask: bool = False  # one model serves all its tasks, and is calibrated on dev
    validates: bool = False  # it stops early on dev
    lexicons: bool = False
    onnx: bool = False  # once trained, it predicts on the CPU
    pretrained_as: str | None = None  # a row, trained on emotions, whose weights it starts from
    teacher: str | None = None  # a row whose soft labels it learns from
    teaches: int | None = None  # how many posts it labels as a teacher; by default all


@dataclass(frozen=True, kw_only=True)
class Reused(System):
    source: str


@dataclass(frozen=True, kw_only=True)
class Combined(System):
    members: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Adopted(System):
    """Predictions that were made elsewhere."""

    file: str


def shallow(classifier: str, on_c: Settings | None = None, **options: Any) -> Trained:
    """A classifier over pooled word vectors, set up as in the LTL-UDE authors' code."""
    return Trained(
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


def changed(row: Trained, settings: Settings, **fields: Any) -> Trained:
    return replace(row, settings=row.settings | settings, **fields)


SVM = shallow("svm")
MLP = shallow("mlp", on_c={"options": {"activation": "logistic", "alpha": 0.001, "tol": 0.1}})
FINE_TUNED = Trained(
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
GRU = Trained(
    model="gru",
    view="tokens",
    tasks=("a",),
    cost="recurrent",
    validates=True,
    settings={
        "character_size": 15,
        "hidden_size": 60,
        "layers": 2,
        "dropout": 0.25,
        "learning_rate": 0.003,
        "batch_size": 64,
        "epochs": 100,
        "patience": 3,
        "frozen": False,
    },
)

LTL_UDE: dict[str, System] = {
    "majority": Trained(model="majority", seeds="one"),
    "lexicon": Trained(model="lexicon", view="tokens", tasks=("a",), seeds="one", lexicons=True),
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

UTFPR: dict[str, System] = {
    "utfpr-scratch": GRU,
    "utfpr-reuse": replace(GRU, pretrained_as="utfpr-emotions"),
    "utfpr-frozen": Reused(tasks=("a",), source="utfpr-scratch", settings={"frozen": True}),
}

ALL_LEVELS = Trained(model="joint", tasks=("a", "b", "c"), multitask=True, seeds="one")
OURS: dict[str, System] = {
    "joint": changed(
        ALL_LEVELS,
        {
            "encoders": [ROBERTA, TOXIC_BERT, MINILM_12],
            "epochs": 2,
            "learning_rate": 8e-5,
            "layer_decay": 0.9,
            "frozen_share": 0.5,
            "batch_size": 32,
            "max_steps": None,
            "noise": 0.1,
            "lessons": True,
        },
        seeds="finetune_seeds",
        cost="finetune",
        teaches=51_000,
    ),
    "compact": changed(
        ALL_LEVELS,
        {
            "encoders": [MINILM],
            "layers": 4,
            "epochs": 3,
            "learning_rate": 2e-4,
            "layer_decay": 0.9,
            "batch_size": 64,
            "max_steps": None,
            "noise": 0.3,
            "lessons": True,
        },
        model="compact",
        cost="finetune",
        onnx=True,
        teacher="joint",
    ),
    "linear": changed(
        ALL_LEVELS,
        {"penalty": 1.0, "noise": 0.1, "lessons": True},
        model="linear",
        teacher="compact",
    ),
}

# For users' labels: the bundled compact model as it is, and with a new last layer.
ON_BUNDLED: dict[str, System] = {
    name: Trained(model="head", tasks=("a",), seeds="one", view="states", settings={"reads": reads})
    for name, reads in (("bundled", "score"), ("head", "vector"))
}

# Other people's tools, scored as they are.
PEERS: dict[str, System] = {
    "toxic-bert": Trained(
        model="toxic_bert",
        tasks=("a",),
        seeds="one",
        cost="finetune",
        settings={"encoders": [TOXIC_BERT]},
    ),
    "profanity-check": Trained(model="profanity_check", tasks=("a",), seeds="one"),
}

# Rows that exist to serve others.
HELPERS: dict[str, System] = {
    "mlp-oth-as-ind": voter(MLP, 1),
    "mlp-oth-as-grp": voter(MLP, 2),
    "svm-oth-as-ind": voter(SVM, 1),
    "svm-oth-as-grp": voter(SVM, 2),
    "utfpr-emotions": changed(GRU, {"epochs": 5}, tasks=("emotion",), seeds="one"),
}

CATALOGUE = LTL_UDE | UTFPR | OURS | ON_BUNDLED | PEERS | HELPERS
LAPTOP = ("linear", "bundled", "head")  # what is compared on a user's own posts by default
