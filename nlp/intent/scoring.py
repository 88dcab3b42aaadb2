"""How well predicted intents match labelled ones."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class IntentScore:
    intent: str
    precision: float
    recall: float
    f1: float
    rows: int


@dataclass(frozen=True)
class Confusion:
    """Two intents, and how often either was taken for the other."""

    first: str
    second: str
    rows: int


def score_intents(labelled: Sequence[str], predicted: Sequence[str]) -> list[IntentScore]:
    """Worst first."""
    hits = Counter(label for label, guess in zip(labelled, predicted, strict=True) if label == guess)
    guesses = Counter(predicted)
    scores = [
        IntentScore(
            intent,
            precision=hits[intent] / max(guesses[intent], 1),
            recall=hits[intent] / rows,
            f1=2 * hits[intent] / (guesses[intent] + rows),
            rows=rows,
        )
        for intent, rows in Counter(labelled).items()
    ]
    return sorted(scores, key=lambda score: (score.f1, score.intent))


def most_confused(labelled: Sequence[str], predicted: Sequence[str], most: int = 10) -> list[Confusion]:
    pairs = Counter(frozenset(pair) for pair in zip(labelled, predicted, strict=True) if pair[0] != pair[1])
    return [Confusion(min(pair), max(pair), rows) for pair, rows in pairs.most_common(most)]
