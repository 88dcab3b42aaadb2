"""Gather the messages that a bot was unsure of into groups that a person can label at once."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from nlp.intent.embedding import unit

# These three were chosen on a held-out part of BANKING77's training set.
FARTHEST = 0.4  # the mean distance at which two groups are still joined
CENTRING = 0.7  # the share of the messages' mean that is taken away, to bring out their differences
REPEAT_WORTH = 0.25  # a question that is asked often matters more, but each repeat of it teaches less
ENOUGH_TO_CENTRE = 100  # the mean of fewer messages holds much of their topics, so less of it is taken
MOST_STRETCH = 3  # in a flood of one question the mean is that question, and centring would scatter it


def group(vectors: np.ndarray, confidences: Sequence[float]) -> list[list[int]]:
    """Row numbers: the group most worth labelling first, and in each the most typical message first."""
    if len(vectors) < 2:
        return [[row] for row in range(len(vectors))]
    share = CENTRING * min(1, len(vectors) / ENOUGH_TO_CENTRE) ** 0.5
    centred = unit(vectors - share * vectors.mean(axis=0))
    distances = np.minimum(_cosine_distances(centred), MOST_STRETCH * _cosine_distances(vectors))
    numbers = fcluster(linkage(squareform(distances, checks=False), "average"), FARTHEST, "distance")
    groups = [np.flatnonzero(numbers == number) for number in np.unique(numbers)]
    doubts = 1 - np.asarray(confidences)
    groups.sort(key=lambda rows: -doubts[rows].mean() * len(rows) ** REPEAT_WORTH)
    return [rows[np.argsort(distances[np.ix_(rows, rows)].sum(axis=1))].tolist() for rows in groups]


def _cosine_distances(points: np.ndarray) -> np.ndarray:
    return np.maximum(1 - points @ points.T, 0)
