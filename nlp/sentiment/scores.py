"""The three scores, whichever model gives them."""

from collections.abc import Sequence
from typing import Literal, Self, get_args

import numpy as np
from pydantic import BaseModel, Field

Label = Literal["positive", "neutral", "negative"]

LABELS: tuple[Label, ...] = get_args(Label)
POSITIVE, NEUTRAL, NEGATIVE = range(3)


class Sentiment(BaseModel):
    label: Label
    scores: dict[Label, float] = Field(description="One for each label. They add up to 1.")
    model: str

    @classmethod
    def of(cls, scores: np.ndarray, model: str) -> Self:
        by_label = dict(zip(LABELS, scores.tolist(), strict=True))
        return cls(label=LABELS[scores.argmax()], scores=by_label, model=model)


def combined(votes: np.ndarray, lengths: Sequence[int]) -> np.ndarray:
    """Parts count by their length and by how much of an opinion they hold, so small talk drowns nothing."""
    votes = votes / votes.sum(axis=1, keepdims=True)
    opinion = (1 - votes[:, NEUTRAL]) ** 4 + 1e-9
    return np.average(votes, axis=0, weights=opinion * lengths)
