"""Turn a head's scores into the chance that each leading intent is right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# Where n-grams alone are this sure, the encoder would almost never change the answer, and is not run.
SHORTCUT_CONFIDENCE = 0.95


@dataclass(frozen=True)
class Confidence:
    """The coefficients of a logistic curve, one for each kind of evidence."""

    score: float
    rival: float  # the best score of any other label
    spread: float  # the norm of all scores
    size: float  # a large intent scores high more easily than a small one
    bias: float

    def __call__(self, evidence: np.ndarray) -> np.ndarray:
        return 0.5 + 0.5 * np.tanh(evidence @ np.array(list(vars(self).values())) / 2)


def relative_sizes(examples: Sequence[int]) -> np.ndarray:
    sizes = np.log1p(examples)
    return sizes - sizes.mean()


def leaders(scores: np.ndarray, sizes: np.ndarray, count: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """Each row's best intents, and the evidence for each of them.

    The last column is the out-of-scope label, which can be a rival but never a leader.
    """
    best = np.argsort(-scores[:, :-1], axis=1)[:, :count]
    top_two = np.maximum(np.partition(scores, -2, axis=1)[:, -2:], 0)
    evidence = np.ones((*best.shape, 5))
    evidence[..., 0] = own = scores[np.arange(len(scores))[:, None], best]
    evidence[..., 1] = np.where(own >= top_two[:, 1:], top_two[:, :1], top_two[:, 1:])
    evidence[..., 2] = np.sqrt(np.einsum("ij,ij->i", scores, scores))[:, None]
    evidence[..., 3] = sizes[best]
    return best, evidence
