"""UTFPR's systems."""

from dataclasses import replace

from affront.corpora.wassa import EMOTION
from affront.training.systems import Reused, System, Trained, changed

GRU = Trained(
    tasks=("a",),
    model="gru",
    view="tokens",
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

SYSTEMS: dict[str, System] = {
    "utfpr-scratch": GRU,
    "utfpr-reuse": replace(GRU, pretrained_as="utfpr-emotions"),
    "utfpr-frozen": Reused(tasks=("a",), source="utfpr-scratch", settings={"frozen": True}),
}

PRETRAINING: dict[str, System] = {
    "utfpr-emotions": changed(GRU, {"epochs": 5}, tasks=(EMOTION.name,), seeds="one")
}
