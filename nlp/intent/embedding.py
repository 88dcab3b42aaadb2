"""Messages as vectors."""

from collections.abc import Sequence

import numpy as np

from sangdam.models import TextModel, Window


def embed(encoder: TextModel, texts: Sequence[str]) -> np.ndarray:
    return unit(np.stack([_whole(windows) for windows in encoder.read(texts)]))


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors)[:, None] + 1e-12)


def _whole(windows: list[Window]) -> np.ndarray:
    return np.add.reduce([window.output * len(window.tokens) for window in windows])
