"""Fit the head, and get the scores that each example would have had from a head fitted without it.

For ridge regression those have a closed form. With A the inverse of the regularised kernel and W = A Y
the weights, leaving out the rows B gives them the scores Y[B] - inverse(A[B, B]) W[B]. So one
factorisation does the work of a refit for every row and another for every intent.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from nlp.intent.head import Head, centred, closeness
from nlp.intent.ngrams import Vocabulary

NGRAM_SHARE = 0.2
RIDGE = 0.03
SHORTCUT_RIDGE = 0.05
MOST_NGRAM_WEIGHTS = 16_000_000
_ROWS_AT_ONCE = 1024


@dataclass(frozen=True)
class Solution:
    weights: np.ndarray
    without_row: np.ndarray
    without_intent: np.ndarray  # a row's scores had its whole intent been unknown


@dataclass(frozen=True)
class Fit:
    head: Head
    full: Solution
    shortcut: Solution | None


def fit_head(
    vectors: Sequence[np.ndarray], ngrams: Sequence[np.ndarray], targets: np.ndarray, with_shortcut: bool
) -> Fit:
    """`targets` gives each row's share of each label."""
    # Shrunk, so that a handful of examples is not centred on itself.
    means = [block.sum(axis=0) / (len(block) + 1) for block in vectors]
    examples = centred(vectors, means)
    vocabulary = Vocabulary.fit(ngrams, MOST_NGRAM_WEIGHTS // targets.shape[1])
    lexical = _lexical_matrix(vocabulary, ngrams)
    full = _solve(_kernel(lexical, examples), targets, RIDGE)
    shortcut = _solve(_kernel(lexical), targets, SHORTCUT_RIDGE) if with_shortcut else None
    ngram_weights = NGRAM_SHARE * (lexical.T @ full.weights)
    shortcut_weights = NGRAM_SHARE * (lexical.T @ shortcut.weights) if shortcut else ngram_weights[:0]
    head = Head(means, examples, full.weights, vocabulary, ngram_weights, shortcut_weights)
    return Fit(head, full, shortcut)


def _solve(kernel: np.ndarray, targets: np.ndarray, ridge: float) -> Solution:
    kernel.flat[:: len(kernel) + 1] += ridge
    # The transpose is in LAPACK's layout, so both steps work in place.
    factor = linalg.cholesky(kernel.T, overwrite_a=True, check_finite=False)
    root = linalg.lapack.strtri(factor, overwrite_c=True)[0]  # A = root @ root.T
    weights = root @ (root.T @ targets)

    without_row = targets - weights / np.einsum("ij,ij->i", root, root)[:, None]
    without_intent = np.empty_like(targets)
    labels = targets.argmax(axis=1)
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        block = root[rows]
        without_intent[rows] = targets[rows] - np.linalg.solve(block @ block.T, weights[rows])
    return Solution(weights, without_row, without_intent)


def _lexical_matrix(vocabulary: Vocabulary, ngrams: Sequence[np.ndarray]) -> sparse.csr_array:
    positions, weights = zip(*map(vocabulary.weigh, ngrams), strict=True)
    starts = np.cumsum([0, *map(len, positions)])
    shape = len(ngrams), len(vocabulary.hashes)
    return sparse.csr_array((np.concatenate(weights), np.concatenate(positions), starts), shape)


def _kernel(lexical: sparse.csr_array, examples: np.ndarray | None = None) -> np.ndarray:
    """Only the lower triangle is sure to be filled; the factorisation reads no more."""
    size = lexical.shape[0]
    # A dense product is faster for the n-grams that many rows share.
    frequent = np.bincount(lexical.indices, minlength=lexical.shape[1]) > size / 25
    common, rare = lexical[:, frequent].toarray(), lexical[:, ~frequent]
    kernel = np.zeros((size, size), np.float32)
    for start in range(0, size, _ROWS_AT_ONCE):
        end = start + _ROWS_AT_ONCE
        shared = common[start:end] @ common[:end].T + (rare[start:end] @ rare[:end].T).toarray()
        kernel[start:end, :end] = NGRAM_SHARE * shared
        if examples is not None:
            kernel[start:end, :end] += closeness(examples[start:end], examples[:end])
    return kernel
