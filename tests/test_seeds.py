"""Intervals and tests over the seeds as well as the posts."""

from functools import cache

import numpy as np
import pytest
from scipy.special import ndtr
from scipy.stats import ttest_1samp

from affront.evaluation import bootstrap
from affront.evaluation.bootstrap import Estimate, over_seeds
from affront.evaluation.measures import macro_f1

POSTS, TRIALS, SKILL = 200, 400, 0.9


def simulate(rng, hardness, luck):
    """Macro-F1 by seed. All meet the same hard posts; each has its own luck and noise."""
    is_right = SKILL + luck[:, None] + hardness + rng.normal(0, 0.6, (len(luck), POSTS)) > 0
    gold = rng.random(POSTS) < 0.5
    cells = np.eye(4)[2 * gold + (gold == is_right)]
    counts = np.hsplit(bootstrap.totals(np.hstack(cells)), len(luck))
    return {seed: macro_f1(own.reshape(-1, 2, 2)) for seed, own in enumerate(counts)}


@cache
def trials(spread):
    """Each is two systems that are equally good, with three seeds each, on the same new posts."""
    rng, found = np.random.default_rng(0), []
    for _ in range(TRIALS):
        runs = simulate(rng, rng.normal(0, 0.8, POSTS), rng.normal(0, spread, 6))
        first, second = (over_seeds({seed: runs[seed + at] for seed in range(3)}) for at in (0, 3))
        found.append((first.interval, first.posts_interval, (first - second).p_value))
    return tuple(map(np.array, zip(*found, strict=True)))


def coverage(intervals, spread):
    truth = ndtr(SKILL / np.hypot(1, spread))  # with balanced classes, macro-F1 is accuracy
    return np.mean((intervals[:, 0] <= truth) & (truth <= intervals[:, 1]))


@pytest.mark.parametrize("spread", [0, 0.15, 0.5])
def test_intervals_cover_and_tests_keep_their_level_whatever_the_seeds_spread(spread):
    intervals, _, p_values = trials(spread)
    assert 0.93 <= coverage(intervals, spread) < 1  # 400 trials leave ±.02 around .95
    assert np.mean(p_values < 0.05) <= 0.07


def test_the_posts_alone_are_not_enough_where_seeds_differ():
    assert coverage(trials(0.5)[1], 0.5) < 0.6


def test_where_the_posts_add_nothing_it_is_students_test():
    scores = [0.70, 0.74, 0.75]
    runs = [Estimate(np.full(1 + bootstrap.RESAMPLES, score)) for score in scores]
    found, expected = over_seeds(dict(enumerate(runs))), ttest_1samp(scores, 0.6)
    assert found.interval == pytest.approx(tuple(expected.confidence_interval()), abs=1e-4)
    assert (found - 0.6).p_value == pytest.approx(expected.pvalue, rel=1e-3)


@pytest.fixture
def runs():
    rng = np.random.default_rng(0)
    return simulate(rng, rng.normal(0, 0.8, POSTS), np.array([-0.5, 0, 0.9]))


def test_one_seed_or_identical_seeds_add_nothing(runs):
    for seeds in [1], [1, 2, 3]:
        found = over_seeds(dict.fromkeys(seeds, runs[0])).columns("macro_f1")
        assert found == pytest.approx({"seeds": len(seeds)} | runs[0].columns("macro_f1"))


def test_what_two_systems_runs_share_cancels(runs):
    system, twin = over_seeds(runs), over_seeds({seed: run - 0.01 for seed, run in runs.items()})
    assert system.interval[1] == 1  # far apart as its seeds are, no score is higher
    assert ((system - system).interval, (system - system).p_value) == ((0, 0), 1)
    assert (system - twin).interval == pytest.approx((0.01, 0.01))
    stranger = over_seeds({seed + 10: run - 0.01 for seed, run in runs.items()})
    assert (system - stranger).p_value > 0.5


def test_many_seeds_that_differ_only_on_single_posts_are_not_counted_twice():
    rng = np.random.default_rng(0)
    found = over_seeds(simulate(rng, np.zeros(POSTS), np.zeros(100)))
    # Counting them twice would make it 1.4 times as wide.
    assert np.ptp(found.interval) < 1.15 * np.ptp(found.posts_interval)
