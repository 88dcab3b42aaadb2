"""Score a classifier on labelled messages, at the threshold that it already has."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from nlp.intent.classifier import IntentClassifier
from nlp.intent.example import OUT_OF_SCOPE, Example
from nlp.intent.scoring import Confusion, IntentScore, most_confused, score_intents


@dataclass(frozen=True)
class Evaluation:
    """A rate is None where no row counts towards it."""

    model: str
    threshold: float
    rows: int
    out_of_scope_rows: int
    unknown_labels: list[str]  # which the bot lacks; their rows count as out of scope
    accuracy: float | None  # of the leading intent on in-scope rows, however unsure
    macro_f1: float | None  # likewise
    in_scope_accuracy: float | None  # where an unsure answer counts as wrong
    out_of_scope_recall: float | None
    overall_accuracy: float | None
    share_answered: float | None
    error_among_answered: float | None
    intents: list[IntentScore]
    confused: list[Confusion]


def evaluate(classifier: IntentClassifier, examples: Sequence[Example]) -> Evaluation:
    known = set(classifier.card.intents)
    labels = [example.intent if example.intent in known else OUT_OF_SCOPE for example in examples]
    predictions = classifier.predict([example.text for example in examples])
    outcomes = [
        (label, guess.intent or OUT_OF_SCOPE) for label, guess in zip(labels, predictions, strict=True)
    ]
    in_scope = [label for label in labels if label != OUT_OF_SCOPE]
    leaders = [
        guess.ranking[0].intent
        for label, guess in zip(labels, predictions, strict=True)
        if label != OUT_OF_SCOPE
    ]
    intents = score_intents(in_scope, leaders)
    named = {example.intent for example in examples} - {OUT_OF_SCOPE}
    return Evaluation(
        model=classifier.name,
        threshold=classifier.card.threshold,
        rows=len(examples),
        out_of_scope_rows=len(labels) - len(in_scope),
        unknown_labels=sorted(named - known),
        accuracy=_mean([label == leader for label, leader in zip(in_scope, leaders, strict=True)]),
        macro_f1=_mean([score.f1 for score in intents]),
        in_scope_accuracy=_mean([label == said for label, said in outcomes if label != OUT_OF_SCOPE]),
        out_of_scope_recall=_mean([label == said for label, said in outcomes if label == OUT_OF_SCOPE]),
        overall_accuracy=_mean([label == said for label, said in outcomes]),
        share_answered=_mean([said != OUT_OF_SCOPE for _, said in outcomes]),
        error_among_answered=_mean([label != said for label, said in outcomes if said != OUT_OF_SCOPE]),
        intents=intents,
        confused=most_confused(in_scope, leaders),
    )


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
