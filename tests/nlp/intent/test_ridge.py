import numpy as np
import pytest

from nlp.intent import ridge
from nlp.intent.head import closeness
from nlp.intent.ngrams import ngrams_of

DRAW = np.random.default_rng(0)
LABELS = np.arange(40) % 4
VECTORS = DRAW.standard_normal((40, 16), np.float32) + np.eye(16, dtype=np.float32)[LABELS] * 3
NGRAMS = [ngrams_of(f"topic{label} {DRAW.integers(1000)}") for label in LABELS]
TARGETS = np.eye(5, dtype=np.float32)[LABELS]


@pytest.fixture
def fit(monkeypatch):
    monkeypatch.setattr(ridge, "_ROWS_AT_ONCE", 16)
    return ridge.fit_head([VECTORS], NGRAMS, TARGETS, with_shortcut=True)


def refitted(head, left_out):
    """The scores of the rows left out, by solving afresh without them."""
    lexical = np.zeros((40, len(head.vocabulary.hashes)))
    for row, (positions, weights) in zip(lexical, map(head.vocabulary.weigh, NGRAMS), strict=True):
        row[positions] = weights
    kernel = closeness(head.examples, head.examples) + ridge.NGRAM_SHARE * lexical @ lexical.T
    kept = ~left_out
    weights = np.linalg.solve(kernel[kept][:, kept] + ridge.RIDGE * np.eye(kept.sum()), TARGETS[kept])
    return kernel[left_out][:, kept] @ weights


@pytest.mark.parametrize("row", [0, 17, 39])
def test_a_held_out_row_is_scored_as_by_a_refit_without_it(fit, row):
    expected = refitted(fit.head, np.arange(40) == row)[0]
    assert fit.full.without_row[row] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("label", range(4))
def test_a_held_out_intent_is_scored_as_by_a_refit_without_it(fit, label):
    members = np.equal(LABELS, label)
    assert fit.full.without_intent[members] == pytest.approx(refitted(fit.head, members), abs=1e-4)


def test_the_head_scores_its_own_rows_as_the_solution_does(fit):
    weighed = list(map(fit.head.vocabulary.weigh, NGRAMS))
    assert fit.head.score([VECTORS], weighed) == pytest.approx(
        TARGETS - ridge.RIDGE * fit.full.weights, abs=1e-4
    )
    assert fit.head.shortcut_score(weighed) == pytest.approx(
        TARGETS - ridge.SHORTCUT_RIDGE * fit.shortcut.weights, abs=1e-4
    )
