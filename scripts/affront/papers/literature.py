"""Published figures, for comparison only. The papers truncate theirs to three decimals."""

# (task, split, system): macro-F1, and accuracy where it is given.
PAPERS: dict[tuple[str, str, str], tuple[float, float | None]] = {
    # Aggarwal et al. 2019 (LTL-UDE), Table 1
    ("a", "dev", "svm"): (0.795, 0.814),
    ("a", "dev", "bert"): (0.771, 0.799),
    ("a", "dev", "ensemble"): (0.767, 0.789),
    ("a", "dev", "bert-trans"): (0.732, 0.768),
    ("a", "dev", "logreg"): (0.704, 0.728),
    ("a", "dev", "mlp"): (0.687, 0.705),
    ("a", "dev", "forest"): (0.641, 0.678),
    ("a", "dev", "lexicon"): (0.619, 0.680),
    ("a", "dev", "tree"): (0.567, 0.585),
    ("a", "dev", "majority"): (0.400, 0.667),
    ("a", "test", "ensemble"): (0.748, 0.782),
    ("a", "test", "bert"): (0.798, 0.839),
    ("a", "test", "svm"): (0.729, 0.761),
    ("a", "test", "majority"): (0.418, 0.720),
    # Table 2
    ("c", "dev", "vote-mlp-mlp"): (0.565, 0.708),
    ("c", "dev", "vote-svm-mlp"): (0.550, 0.688),
    ("c", "dev", "vote-mlp-svm"): (0.541, 0.699),
    ("c", "dev", "vote-svm-svm"): (0.535, 0.701),
    ("c", "dev", "mlp"): (0.523, 0.699),
    ("c", "dev", "svm"): (0.480, 0.733),
    ("c", "dev", "bert"): (0.492, 0.730),
    ("c", "dev", "forest"): (0.461, 0.676),
    ("c", "dev", "tree"): (0.462, 0.604),
    ("c", "dev", "logreg"): (0.508, 0.707),
    ("c", "dev", "majority"): (0.255, 0.621),
    ("c", "test", "vote-mlp-mlp"): (0.556, 0.666),
    ("c", "test", "vote-svm-mlp"): (0.498, 0.615),
    ("c", "test", "majority"): (0.213, 0.469),
    # Paetzold 2019 (UTFPR), Tables 1 and 2
    ("a", "trial", "utfpr-scratch"): (0.770, None),
    ("a", "trial", "utfpr-reuse"): (0.599, None),
    ("a", "test", "utfpr-scratch"): (0.528, None),
}

# Macro-F1 on the test sets (Zampieri et al. 2019, S19-2010 and N19-1144).
OFFENSEVAL_2019 = {
    "2019 winner": {"a": 0.829, "b": 0.755, "c": 0.660},
    "2019 second place": {"a": 0.815, "b": 0.739, "c": 0.628},
    "organisers' CNN": {"a": 0.80, "b": 0.69, "c": 0.47},
    "organisers' BiLSTM": {"a": 0.75, "b": 0.66, "c": 0.47},
    "organisers' SVM": {"a": 0.69, "b": 0.64, "c": 0.45},
}
# The same for the winners of OffensEval 2020 (Zampieri et al. 2020).
OFFENSEVAL_2020 = {"ar": 0.902, "da": 0.812, "el": 0.852, "tr": 0.826}

# By corpus, entrant and task. The winner comes first.
SHARED_TASKS = {"olid": OFFENSEVAL_2019} | {
    f"offenseval2020-{language}": {"2020 winner": {"a": figure}}
    for language, figure in OFFENSEVAL_2020.items()
}
