"""Reading a user's labels, and dividing their posts."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from affront import AffrontError
from affront.training.duplicates import linked_groups
from affront.training.labels import positive_labels, tidied
from affront.training.splitting import assign_folds


def test_labels_are_tidied_and_blanks_are_unlabelled():
    cells = pd.Series(["ok", "OK. ", "ok", "1", "1.0", "1", "", " ", "#N/A"])
    assert list(tidied(cells).fillna("-")) == ["ok"] * 3 + ["1"] * 3 + ["-"] * 3


@given(st.lists(st.text(max_size=4), min_size=1))
def test_tidying_twice_changes_nothing(cells):
    once = tidied(pd.Series(cells)).fillna("")
    assert list(tidied(once).fillna("")) == list(once)


@pytest.mark.parametrize(
    ("labels", "named", "positive"),
    [
        (["0", "1"], [], ["1"]),
        (["FALSE", "TRUE"], [], ["TRUE"]),
        (["NOT", "OFF"], [], ["OFF"]),
        (["abuse", "ok", "spam"], [], ["abuse", "spam"]),
        (["None", "not ok"], [], ["not ok"]),
        (["Acceptable", "Not acceptable"], [], []),
        (["not toxic", "toxic"], [], []),
        (["OFFENSE", "OTHER"], [], []),
        (["1", "2"], [], []),
        (["0", "1", "None"], [], []),
        (["abuse", "fine", "ok"], [], []),
        (["NOT", "OFF"], [False], ["OFF"]),  # as YAML reads `positive: OFF`
        (["0", "1", "2"], [], []),
        (["1", "2", "Hate"], ["hate", 1.0], ["1", "Hate"]),
    ],
)
def test_the_positive_label_is_guessed_only_where_that_cannot_be_wrong(labels, named, positive):
    assert list(positive_labels(labels, named, "label")) == positive


def test_duplicates_and_groups_stay_in_one_fold():
    table = pd.DataFrame(
        {
            "text": [f"post {n // 2}" + "!" * (n % 2) for n in range(60)],
            "group": [f"author {n // 3}" if n < 30 else None for n in range(60)],
            "label": ["ok", "bad"] * 30,
        }
    )
    table["fold"] = assign_folds(table[["label"]], linked_groups(table["text"], table["group"]), 5)
    assert table.groupby(table.index // 2)["fold"].nunique().max() == 1
    assert table[:30].groupby("group")["fold"].nunique().max() == 1
    assert table[30:]["fold"].nunique() > 1
    with pytest.raises(AffrontError, match="too few examples"):
        assign_folds(table[["label"]], linked_groups(table["text"], pd.Series(["one"] * 60)), 5)


def test_the_rare_label_of_each_column_is_spread_over_the_folds():
    labels = pd.DataFrame(
        {"one": ["1"] * 10 + ["0"] * 190, "two": [None] * 90 + ["0"] * 100 + ["1"] * 10}
    )
    folds = pd.Series(assign_folds(labels, labels.index.to_numpy(), 5))
    assert list(folds[:10].value_counts()) == list(folds[-10:].value_counts()) == [2] * 5
