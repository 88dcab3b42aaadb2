"""Positive, neutral or negative, from a classifier that gives stars or named labels.

A model trained on reviews has never seen text without an opinion, and spreads its vote over both
poles. So part of what the weaker pole gets counts as evidence for neutral.
"""

import re
from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np
from pydantic import BaseModel, Field
from scipy.special import softmax

from sangdam.errors import ModelUnavailable
from sangdam.models import TextModel, Window
from sangdam.runtime import Runtime

Label = Literal["positive", "neutral", "negative"]

MODEL = "sentiment"
LABELS: tuple[Label, ...] = get_args(Label)
POSITIVE, NEUTRAL, NEGATIVE = range(3)

# The odds by which one pole must beat the other. In a review, asking for anything is a complaint;
# in a support chat it is the usual case.
STATEMENT_ODDS = 3
REQUEST_ODDS = 50

_ASKS = re.compile(
    r"""[?？] | 주세요 | 싶[어습은] | 줘 | [나까가]요
    | \b(?:please | (?:i|we)\ (?:need|want|would\ like) | (?:i|we)['’]d\ like)\b
    | ^\W*(?:what(?!\ an?\b)|when|where|who|why|which|how|can|could|(?:do|does|did|is|are)(?!\ not))\s
    | ^\W*(?:cancel|change|check|delete|give|help|refund|reset|return|send|show|tell|track|update)\s""",
    re.IGNORECASE | re.VERBOSE,
)


class Sentiment(BaseModel):
    label: Label
    scores: dict[Label, float] = Field(description="One for each label. They add up to 1.")
    model: str


class SentimentAnalyzer:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def analyze(self, texts: Sequence[str]) -> list[Sentiment]:
        model = self._runtime.text_model(MODEL)
        grouping, knows_neutral = _grouping(model)
        sentiments = []
        for text, windows in zip(texts, model.read(texts), strict=True):
            votes = np.array([softmax(window.output) @ grouping for window in windows])
            if not knows_neutral:
                odds = np.array([_odds_needed(text, window) for window in windows])
                votes[:, NEUTRAL] += odds * np.minimum(votes[:, POSITIVE], votes[:, NEGATIVE])
            scores = _combined(votes, windows) if text.strip() else np.eye(3)[NEUTRAL]
            by_label = dict(zip(LABELS, scores.tolist(), strict=True))
            sentiments.append(Sentiment(label=LABELS[scores.argmax()], scores=by_label, model=model.source))
        return sentiments


def _grouping(model: TextModel) -> tuple[np.ndarray, bool]:
    """A matrix from the model's outputs to our labels, and whether it has a neutral of its own."""
    labels = model.config["id2label"]
    names = [labels[str(index)].lower() for index in range(len(labels))]
    stars = [int(match[1]) for name in names if (match := re.fullmatch(r"(\d+)(?: stars?)?", name))]
    if len(stars) == len(names):
        middle = (min(stars) + max(stars)) / 2
        return np.eye(3)[[NEUTRAL - int(np.sign(count - middle)) for count in stars]], False
    grouping = np.array([[label[:3] in name for label in LABELS] for name in names], float)
    if (grouping.sum(axis=1) != 1).any():
        raise ModelUnavailable(
            f"The sentiment model, {model.source}, has the labels {', '.join(names)}. "
            "Choose one whose labels are stars, or positive, neutral and negative.",
            korean=f"{model.source} 모델의 레이블로는 감정을 분석할 수 없습니다.",
        )
    return grouping, bool(grouping[:, NEUTRAL].any())


def _odds_needed(text: str, window: Window) -> int:
    spans = [(start, end) for start, end in window.tokens.offsets if end > start]
    asks = spans and _ASKS.search(text[spans[0][0] : spans[-1][1]])
    return REQUEST_ODDS if asks else STATEMENT_ODDS


def _combined(votes: np.ndarray, windows: Sequence[Window]) -> np.ndarray:
    """Windows count by their length and by how much of an opinion they hold, so small talk drowns nothing."""
    votes = votes / votes.sum(axis=1, keepdims=True)
    opinion = (1 - votes[:, NEUTRAL]) ** 4 + 1e-9
    return np.average(votes, axis=0, weights=opinion * [len(window.tokens) for window in windows])
