"""Turn an intent's score, and its strongest rival's, into the chance that the intent is right."""

from dataclasses import dataclass

import numpy as np

# Where n-grams alone are this sure, the encoder would almost never change the answer, and is not run.
SHORTCUT_CONFIDENCE = 0.95


@dataclass(frozen=True)
class Confidence:
    """The coefficients of a logistic curve."""

    score: float
    rival: float
    bias: float

    def __call__(self, score: np.ndarray, rival: np.ndarray) -> np.ndarray:
        return 0.5 + 0.5 * np.tanh((self.score * score + self.rival * rival + self.bias) / 2)


def leaders(scores: np.ndarray, count: int = 1) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's best intents, their scores and their rivals' scores.

    The last column is the out-of-scope label, which can be a rival but never a leader.
    """
    best = np.argsort(-scores[:, :-1], axis=1)[:, :count]
    second, first = np.partition(scores, -2, axis=1)[:, -2:].T
    own = scores[np.arange(len(scores))[:, None], best]
    return best, own, np.maximum(np.where(own >= first[:, None], second[:, None], first[:, None]), 0)
