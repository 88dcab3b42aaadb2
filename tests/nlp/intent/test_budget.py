import numpy as np
import pytest

from nlp.intent.budget import ASSURANCE, choose_threshold
from nlp.intent.calibration import Trials


def traffic(rows, seed, mislabelled=0.0):
    """Known rows are right as often as their confidence says. As many unknown rows get less confidence."""
    draw = np.random.default_rng(seed)
    confidence = np.r_[draw.beta(6, 0.6, rows), draw.beta(1.5, 2, rows)]
    unknown = np.arange(2 * rows) >= rows
    right = (draw.random(2 * rows) < confidence * (1 - mislabelled)) & ~unknown
    return Trials(right.astype(int), confidence, np.ones(2 * rows, int), unknown)


WORLD = traffic(300_000, seed=1)


def true_error(threshold, unknown_share):
    answered = WORLD.weights(unknown_share) * (WORLD.confidence > threshold)
    return answered @ ~WORLD.right / answered.sum()


@pytest.mark.parametrize("unknown_share", [0, 0.1, 0.4])
def test_the_promise_is_kept_as_often_as_it_is_assured(unknown_share):
    choices = [choose_threshold(traffic(1500, seed), 0.05, unknown_share) for seed in range(2, 62)]
    errors = [
        true_error(choice.threshold, unknown_share) for choice in choices if choice.verdict == "promised"
    ]
    assert len(errors) > 50
    assert sum(error > 0.05 for error in errors) <= (1 - ASSURANCE) * len(choices)


def test_with_many_rows_nearly_the_whole_budget_is_used():
    choice = choose_threshold(traffic(20_000, 2), 0.05, 0.1)
    assert 0.043 < true_error(choice.threshold, 0.1) <= 0.05


def test_more_unknown_traffic_or_a_smaller_budget_answers_less():
    trials = traffic(3000, 2)
    usual = choose_threshold(trials, 0.05, 0.1).point.share
    assert choose_threshold(trials, 0.05, 0.4).point.share < usual
    assert choose_threshold(trials, 0.02, 0.1).point.share < usual


@pytest.mark.parametrize("rows", [0, 5, 40])
def test_thin_data_gets_no_promise_but_a_usable_threshold(rows):
    choice = choose_threshold(traffic(rows, 2), 0.05, 0.1)
    assert choice.verdict == "thin"
    assert 0.5 <= choice.threshold < 0.9


def test_plenty_of_data_that_misses_the_budget_answers_nothing():
    choice = choose_threshold(traffic(3000, 2, mislabelled=0.2), 0.05, 0.1)
    assert (choice.verdict, choice.threshold, choice.point) == ("missed", 1, None)


@pytest.mark.parametrize("seed", range(2, 12))
def test_without_a_promise_the_rows_at_hand_still_stay_within_budget_where_they_can(seed):
    choice = choose_threshold(traffic(100, seed), 0.03, 0.1)
    possible = any(point.error <= 0.03 and point.share >= 0.5 for point in choice.curve)
    laxest = min((point.threshold for point in choice.curve if point.error <= 0.03), default=0)
    assert choice.verdict == "thin"
    assert choice.threshold >= (laxest if possible else 0.5)
