"""Gather the messages that a bot was unsure of into groups that a person can label at once."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from nlp.intent.embedding import unit

FARTHEST = 0.5  # the mean cosine distance at which two groups are still joined
# All messages have something in common, which hides their differences. Only this share of their mean is
# taken away, since in a flood of one question the mean is that question.
CENTRING = 0.7


def group(vectors: np.ndarray, confidences: Sequence[float]) -> list[list[int]]:
    """Row numbers: the group most worth labelling first, and in each the most typical message first."""
    if len(vectors) < 2:
        return [[row] for row in range(len(vectors))]
    points = unit(vectors - CENTRING * vectors.mean(axis=0))
    distances = np.maximum(1 - points @ points.T, 0)
    numbers = fcluster(linkage(squareform(distances, checks=False), "average"), FARTHEST, "distance")
    groups = [np.flatnonzero(numbers == number) for number in np.unique(numbers)]
    doubts = 1 - np.asarray(confidences)
    groups.sort(key=lambda rows: -_worth(doubts[rows]))
    return [rows[np.argsort(distances[np.ix_(rows, rows)].sum(axis=1))].tolist() for rows in groups]


def _worth(doubts: np.ndarray) -> float:
    """A question that is asked often matters more, but each repeat of it teaches less."""
    return float(doubts.mean() * len(doubts) ** 0.25)
