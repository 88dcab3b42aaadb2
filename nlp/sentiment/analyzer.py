"""Positive, neutral or negative, from a classifier that gives stars or named labels.

A model trained on reviews has never seen text without an opinion, and spreads its vote over both
poles. So part of what the weaker pole gets counts as evidence for neutral.
"""

import re
from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from nlp.intent.ngrams import script_of
from nlp.language import detect
from nlp.sentiment.korean import analyze_korean
from nlp.sentiment.scores import LABELS, NEGATIVE, NEUTRAL, POSITIVE, Sentiment, combined
from sangdam.errors import ModelUnavailable
from sangdam.models import TextModel, Window
from sangdam.runtime import Runtime

MODEL = "sentiment"

# The odds by which one pole must beat the other. In a review, asking for anything is a complaint;
# in a support chat it is the usual case.
STATEMENT_ODDS = 1.5
REQUEST_ODDS = 50

_ASKS = re.compile(
    r"""[?？] | 주세요 | 싶[어습은] | 줘 | [나까가]요
    | \b(?:please | (?:i|we)\ (?:need|want|would\ like) | (?:i|we)['’]d\ like)\b
    | ^\W*(?:what(?!\ an?\b)|when|where|who|why|which|how|can|could|(?:do|does|did|is|are)(?!\ not))\s
    | ^\W*(?:cancel|change|check|delete|give|help|refund|reset|return|send|show|tell|track|update)\s""",
    re.IGNORECASE | re.VERBOSE,
)


class SentimentAnalyzer:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def analyze(self, texts: Sequence[str]) -> list[Sentiment]:
        korean = dict.fromkeys(filter(self.needs_korean_head, texts))
        others = [text for text in texts if text not in korean]
        found: dict[str, Sentiment] = {}
        if others:
            found.update(zip(others, self._by_classifier(others), strict=True))
        if korean:
            found.update(zip(korean, analyze_korean(list(korean), self._runtime), strict=True))
        return [found[text] for text in texts]

    def needs_korean_head(self, text: str) -> bool:
        """A model that the operator chose lists no languages, and is taken at its word."""
        known = self._runtime.spec(MODEL).languages
        if not known or "ko" in known:
            return False
        # The script is far quicker to check than the language.
        return script_of(text) == "hangul" and detect(text) == "ko"

    def _by_classifier(self, texts: Sequence[str]) -> list[Sentiment]:
        model = self._runtime.text_model(MODEL)
        grouping, knows_neutral = _grouping(model)
        sentiments = []
        for text, windows in zip(texts, model.read(texts), strict=True):
            votes = np.array([softmax(window.output) @ grouping for window in windows])
            if not knows_neutral:
                odds = np.array([_odds_needed(text, window) for window in windows])
                votes[:, NEUTRAL] += odds * np.minimum(votes[:, POSITIVE], votes[:, NEGATIVE])
            lengths = [len(window.tokens) for window in windows]
            scores = combined(votes, lengths) if text.strip() else np.eye(3)[NEUTRAL]
            sentiments.append(Sentiment.of(scores, model.source))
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


def _odds_needed(text: str, window: Window) -> float:
    spans = [(start, end) for start, end in window.tokens.offsets if end > start]
    asks = spans and _ASKS.search(text[spans[0][0] : spans[-1][1]])
    return REQUEST_ODDS if asks else STATEMENT_ODDS
