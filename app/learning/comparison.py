"""Score two versions on the same rows, none of which the model that is scored was fitted on."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from app.bot.bot import open_bot
from app.bot.folder import read_examples
from app.bot.learning import lessons
from app.learning.shapes import ComparedRows, Tally
from nlp.intent.example import OUT_OF_SCOPE, Example
from nlp.intent.rows import text_key
from nlp.intent.training import Trained, train
from sangdam.runtime import Runtime

Answers = dict[str, str | None]  # by `text_key`; None where the model is unsure


def compare(base: Path, new: Trained, labelled: Collection[str], runtime: Runtime) -> list[ComparedRows]:
    """`labelled` holds the `text_key` of each labelled message."""
    old = open_bot(base, runtime)
    examples, hints = lessons(old.definition, read_examples(base), old.chat_skills)
    old_answers = _left_out(
        train(examples, hints, old.definition.training, runtime), old.classifier.card.threshold
    )
    new_answers = _left_out(new, new.model.card.threshold)

    fitted = {text_key(example.text) for example in [*examples, *hints]}
    rows = [(text_key(row.example.text), row.example) for row in new.held_out]
    unseen = {key: example.text for key, example in rows if key not in fitted}
    predictions = old.classifier.predict(list(unseen.values()))
    old_answers |= {key: prediction.intent for key, prediction in zip(unseen, predictions, strict=True)}

    known = {(text_key(example.text), example.intent) for example in examples}
    fresh: list[tuple[str, Example]] = []
    earlier: list[tuple[str, Example]] = []
    for key, example in rows:
        if key in old_answers:  # else the old model was fitted on it, and could not leave it out
            is_new = key in labelled and (key, example.intent) not in known
            (fresh if is_new else earlier).append((key, example))
    return [
        ComparedRows(name="new labels", count=len(fresh), **_both(fresh, old_answers, new_answers)),
        ComparedRows(name="earlier examples", count=len(earlier), **_both(earlier, old_answers, new_answers)),
    ]


def _left_out(trained: Trained, threshold: float) -> Answers:
    return {
        text_key(row.example.text): row.predicted if row.confidence > threshold else None
        for row in trained.held_out
    }


def _both(rows: Sequence[tuple[str, Example]], old: Answers, new: Answers) -> dict[str, Tally]:
    return {
        name: tally((example.intent, answers[key]) for key, example in rows)
        for name, answers in {"old": old, "new": new}.items()
    }


def tally(labels_and_answers: Iterable[tuple[str, str | None]]) -> Tally:
    verdicts = Counter(
        "right" if (answer or OUT_OF_SCOPE) == label else "wrong" if answer else "unanswered"
        for label, answer in labels_and_answers
    )
    return Tally(**verdicts)
