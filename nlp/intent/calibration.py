"""Fit the confidence curve to rows that were scored by a head not fitted on them."""

from dataclasses import astuple, dataclass, replace
from typing import Self

import numpy as np
from scipy import optimize

from nlp.intent.confidence import SHORTCUT_CONFIDENCE, Confidence, leaders

FEWEST_ROWS = 30

# Fitted to samples of 1 to 10 examples an intent from the BANKING77, CLINC150 and MASSIVE training sets.
# A bot's own rows move it, the further the more there are.
_TYPICAL = Confidence(score=12, rival=-2.5, spread=0, size=0, bias=-2.7)
_TYPICAL_SPREAD = np.array([3, 3, 2, 0.5, 1])


@dataclass(frozen=True)
class Trials:
    """What the model said of each held-out row. For a row on an unknown topic, any intent is wrong."""

    predicted: np.ndarray
    confidence: np.ndarray
    labels: np.ndarray
    unknown: np.ndarray

    @property
    def right(self) -> np.ndarray:
        return self.predicted == self.labels

    @property
    def known_count(self) -> int:
        return int((~self.unknown).sum())

    def weights(self, unknown_share: float) -> np.ndarray:
        return np.where(
            self.unknown,
            unknown_share / max(self.unknown.sum(), 1),
            (1 - unknown_share) / max(self.known_count, 1),
        )

    def only(self, rows: np.ndarray | slice) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    def behind(self, shortcut: Self) -> Self:
        """As served, with the shortcut answering where it is sure."""
        taken = shortcut.confidence >= SHORTCUT_CONFIDENCE
        return replace(
            self,
            predicted=np.where(taken, shortcut.predicted, self.predicted),
            confidence=np.where(taken, shortcut.confidence, self.confidence),
        )


def calibrate(
    scores: np.ndarray, sizes: np.ndarray, labels: np.ndarray, unknown_share: float
) -> tuple[Confidence, Trials]:
    """The last label is that of unknown topics."""
    best, evidence = (column[:, 0] for column in leaders(scores, sizes))
    trials = Trials(best, _TYPICAL(evidence), labels, labels == scores.shape[1] - 1)
    if trials.known_count < FEWEST_ROWS:
        return _TYPICAL, trials
    # Some doubt is kept even where no unknown topics are expected, or nonsense would get an answer.
    weights = trials.weights(max(unknown_share, 0.02)) * trials.known_count
    signs = np.where(trials.right, 1, -1)
    typical = np.array(astuple(_TYPICAL))

    def loss(coefficients: np.ndarray) -> float:
        misfit = weights @ np.logaddexp(0, -signs * (evidence @ coefficients))
        return misfit + (((coefficients - typical) / _TYPICAL_SPREAD) ** 2).sum() / 2

    fitted = optimize.minimize(loss, typical, bounds=[(0, None), (None, 0), *[(None, None)] * 3])
    confidence = Confidence(*map(float, fitted.x))
    return confidence, replace(trials, confidence=confidence(evidence))
