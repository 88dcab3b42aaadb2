"""Score each intent from a message's vectors and n-grams: kernel ridge regression, once it is fitted.

A score is near 1 for the intent of similar examples and fades to 0 away from all of them, so an unknown
topic scores low everywhere instead of being forced onto the nearest intent.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nlp.intent.embedding import unit
from nlp.intent.ngrams import Vocabulary, Weighed

SHARPNESS = 2.0


def centred(vectors: Sequence[np.ndarray], means: Sequence[np.ndarray]) -> np.ndarray:
    """Join the encoders' vectors, each without what all of this bot's messages have in common."""
    return unit(np.hstack([unit(block - mean) for block, mean in zip(vectors, means, strict=True)]))


def closeness(points: np.ndarray, examples: np.ndarray) -> np.ndarray:
    kernel = (SHARPNESS * points) @ examples.T
    kernel -= SHARPNESS
    return np.exp(kernel, out=kernel)


@dataclass(frozen=True)
class Head:
    means: Sequence[np.ndarray]  # one for each encoder
    examples: np.ndarray  # centred
    example_weights: np.ndarray  # examples by labels
    vocabulary: Vocabulary
    ngram_weights: np.ndarray  # vocabulary by labels
    shortcut_weights: np.ndarray  # likewise, fitted without the encoders; empty when there is no shortcut

    def score(self, vectors: Sequence[np.ndarray], texts: Sequence[Weighed]) -> np.ndarray:
        by_meaning = closeness(centred(vectors, self.means), self.examples) @ self.example_weights
        return by_meaning + _by_ngrams(texts, self.ngram_weights)

    def shortcut_score(self, texts: Sequence[Weighed]) -> np.ndarray:
        return _by_ngrams(texts, self.shortcut_weights)


def _by_ngrams(texts: Sequence[Weighed], label_weights: np.ndarray) -> np.ndarray:
    return np.array([weights @ label_weights[positions] for positions, weights in texts])
