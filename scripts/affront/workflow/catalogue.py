"""Every system, by name."""

from dataclasses import replace

from affront.corpora.assets import MINILM, MINILM_12, MULTILINGUAL_MINILM, ROBERTA, TOXIC_BERT
from affront.corpora.olid import OFFENCE, TASKS
from affront.errors import unknown
from affront.evaluation.entries import CurvePoint
from affront.papers.ltl_ude import systems as ltl_ude
from affront.papers.utfpr import systems as utfpr
from affront.training.systems import Combined, Cost, Reused, System, Trained, changed

MODERATOR = "compact"  # the default model
CURVE_PERCENTS = range(10, 100, 10)

JIGSAW = "Jigsaw 2018"
MANY_CORPORA = "the training splits of 33 corpora"

ALL_TASKS = Trained(model="joint", tasks=TASKS, multitask=True, seeds="one")
JOINT = changed(
    ALL_TASKS,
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
    other_data=f"{JIGSAW}, through toxic-bert",
)
OURS: dict[str, System] = {
    "joint": JOINT,
    # Two of joint's encoders do as well on dev as all three. The multiples were chosen there too.
    "joint-final": changed(
        JOINT,
        {"encoders": [ROBERTA, MINILM_12], "multiples": {"a": 0.25, "b": 0.5, "c": 0.75}},
        trains_on_dev=True,
        other_data="",
    ),
    "compact-olid": changed(
        ALL_TASKS,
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
    MODERATOR: changed(
        ALL_TASKS,
        {
            "encoders": [MULTILINGUAL_MINILM],
            "layers": 6,
            "vocabulary": 64_000,
            "epochs": 3,
            "posts_per_corpus": 15_000,
            "hard_post_repeats": 3,
            "left_out": [],
            "learning_rate": 1.6e-4,
            "layer_decay": 0.95,
            "batch_size": 64,
            "max_steps": None,
            "noise": 0.1,
            "lessons": True,
            "pretrained_share": 0.2,
            "blend": {"labels": 0.6, "compact-olid": 0.25, "toxic-bert": 0.15},
        },
        model="moderator",
        cost="finetune",
        onnx=True,
        panel=("compact-olid", "toxic-bert"),
        on_own_posts="compact-olid",
        off_olid="shipped",
        other_data=MANY_CORPORA,
    ),
    "linear": changed(
        ALL_TASKS,
        {"penalty": 1.0, "noise": 0.1, "lessons": True},
        model="linear",
        teacher=MODERATOR,
    ),
}

MULTILINGUAL: dict[str, System] = {
    "multilingual": changed(
        ALL_TASKS,
        {
            "encoders": [MULTILINGUAL_MINILM],
            "epochs": 3,
            "learning_rate": 1.6e-4,
            "layer_decay": 0.9,
            "frozen_share": 0.5,
            "batch_size": 32,
            "max_steps": 900,  # some 29,000 posts, or ten minutes on two cores
            "noise": 0.0,
            "lessons": False,
        },
        tasks=(OFFENCE.name,),
        seeds="finetune_seeds",
        cost="finetune",
    ),
    "multilingual-average": Combined(
        tasks=(OFFENCE.name,),
        model="average",
        members=("multilingual", "compact", "utfpr-scratch"),
        settings={"weights": [0.4, 0.4, 0.2], "threshold": 0.45},  # chosen on OffensEval 2020's dev
    ),
}

# For users' labels: the bundled compact model as it is, and with a new last layer.
ON_BUNDLED: dict[str, System] = {
    name: Trained(
        model="head",
        tasks=(OFFENCE.name,),
        seeds="one",
        view="states",
        settings={"reads": reads},
        other_data=MANY_CORPORA,
    )
    for name, reads in (("bundled", "score"), ("head", "vector"))
}

# Finished models, scored as they are: other people's, and the bundled compact.
PEERS: dict[str, System] = {
    "toxic-bert": Trained(
        model="toxic_bert",
        tasks=(OFFENCE.name,),
        seeds="one",
        cost="finetune",
        settings={"encoders": [TOXIC_BERT]},
        teaches=40_000,
        other_data=JIGSAW,
    ),
    "profanity-check": Trained(
        model="profanity_check",
        tasks=(OFFENCE.name,),
        seeds="one",
        other_data=f"{JIGSAW} and Davidson et al. 2017",
    ),
    "shipped": Trained(
        model="shipped", tasks=(OFFENCE.name,), seeds="one", onnx=True, other_data=MANY_CORPORA
    ),
}

BUILT_IN = (
    ltl_ude.SYSTEMS
    | utfpr.SYSTEMS
    | OURS
    | MULTILINGUAL
    | ON_BUNDLED
    | PEERS
    | ltl_ude.VOTERS
    | utfpr.PRETRAINING
)
LAPTOP = ("linear", "bundled", "head")  # what is compared on a user's own posts by default


class Catalogue:
    """The given systems, and the points of each one's learning curve."""

    def __init__(self, systems: dict[str, System]) -> None:
        self.whole = list(systems)
        self.rows: dict[str, System] = {}
        self.curve_points: dict[str, CurvePoint] = {}
        for name, row in systems.items():
            self.rows[name] = row
            for percent in CURVE_PERCENTS:
                self.rows[point_name(name, percent)] = on_part(row, percent)
                self.curve_points[point_name(name, percent)] = CurvePoint(name, percent / 100)

    def __getitem__(self, system: str) -> System:
        if system not in self.rows:
            raise unknown("system", system, self.whole)
        return self.rows[system]

    def of_kind(self, *kinds: type[System]) -> list[str]:
        return [name for name, row in self.rows.items() if isinstance(row, kinds)]

    def trained(self, system: str) -> Trained:
        """The row whose weights a system predicts with."""
        row = self[system]
        if isinstance(row, Reused):
            return self.trained(row.source)
        assert isinstance(row, Trained)
        return row

    def parents(self, system: str) -> tuple[str, ...]:
        row = self[system]
        return (row.source,) if isinstance(row, Reused) else getattr(row, "members", ())

    def votes_with(self, system: str) -> list[str]:
        return [name for name in self.whole if system in getattr(self[name], "members", ())]

    def teachers(self, system: str) -> list[str]:
        """Its own, and theirs."""
        row = self[system]
        own = filter(None, (row.teacher, *row.panel)) if isinstance(row, Trained) else ()
        return [name for teacher in own for name in (teacher, *self.teachers(teacher))]

    def costs(self, system: str, with_teachers: bool = True) -> set[Cost]:
        """Those of all the training that a system needs."""
        row, others = self[system], self.parents(system)
        if isinstance(row, Trained):
            teachers = self.teachers(system) if with_teachers else []
            return {row.cost, *(self.trained(name).cost for name in teachers)}
        return {cost for other in others for cost in self.costs(other, with_teachers)}


def point_name(system: str, percent: int) -> str:
    return f"{system}-{percent}pct"


def on_part(row: System, percent: int) -> System:
    """The same system, trained on that share of the posts."""
    row = replace(row, share=percent / 100)
    if isinstance(row, Reused):
        return replace(row, source=point_name(row.source, percent))
    if isinstance(row, Combined):
        return replace(row, members=tuple(point_name(name, percent) for name in row.members))
    return row
