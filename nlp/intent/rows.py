"""Examples as the rows that a head is fitted on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nlp.intent.example import OUT_OF_SCOPE, Example
from nlp.intent.ngrams import without_noise, words_of
from nlp.intent.nonsense import nonsense
from sangdam.errors import InvalidInput

MOST_INTENTS = 2000


@dataclass(frozen=True)
class Rows:
    """A row for each distinct text, so that leaving one out leaves no copy of it behind."""

    intents: list[str]
    texts: list[str]
    targets: np.ndarray  # each label's share of the row; the last column is out of scope
    is_example: np.ndarray
    is_typical: np.ndarray
    assessed: list[Example]  # those whose intent is still known when they are left out
    assessed_rows: np.ndarray
    assessed_labels: np.ndarray

    @property
    def is_in_scope_example(self) -> np.ndarray:
        return self.is_example & (self.targets[:, -1] == 0)

    def sample(self, most: int) -> np.ndarray:
        """At most that many rows, thinning the largest intents first."""
        labels = self.targets.argmax(axis=1)
        places = np.empty(len(labels), int)
        shuffled = np.random.default_rng(0).permutation(len(labels))
        for label in np.unique(labels):
            members = shuffled[labels[shuffled] == label]
            places[members] = np.arange(len(members))
        return np.sort(np.argsort(places * self.is_example, kind="stable")[:most])


def distinct_rows(examples: Sequence[Example], hints: Sequence[Example]) -> Rows:
    intents = sorted({example.intent for example in examples} - {OUT_OF_SCOPE})
    if not 2 <= len(intents) <= MOST_INTENTS:
        raise InvalidInput(
            f"A bot needs from 2 to {MOST_INTENTS:,} intents, and these examples have {len(intents):,}. "
            "Check which column holds the label."
        )
    labels = {intent: label for label, intent in enumerate([*intents, OUT_OF_SCOPE])}

    by_text: dict[str, list[Example]] = {}
    for example in examples:
        by_text.setdefault(text_key(example.text), []).append(example)
    example_count = len(by_text)
    for hint in [*hints, *(Example(text, OUT_OF_SCOPE) for text in nonsense())]:
        if hint.intent in labels:
            by_text.setdefault(text_key(hint.text), [hint])

    groups = list(by_text.values())
    targets = np.zeros((len(groups), len(labels)), np.float32)
    for row, copies in enumerate(groups):
        for copy in copies:
            targets[row, labels[copy.intent]] += 1 / len(copies)

    distinct = [
        (row, example)
        for row, copies in enumerate(groups[:example_count])
        for example in {copy.intent: copy for copy in reversed(copies)}.values()
    ]
    sizes = Counter(example.intent for _, example in distinct)
    assessed = [(row, example) for row, example in distinct if sizes[example.intent] > 1]
    return Rows(
        intents,
        [without_noise(copies[0].text) for copies in groups],
        targets,
        np.arange(len(groups)) < example_count,
        np.array([copies[0].typical for copies in groups]),
        [example for _, example in assessed],
        np.array([row for row, _ in assessed], int),
        np.array([labels[example.intent] for _, example in assessed], int),
    )


def text_key(text: str) -> str:
    return words_of(without_noise(text)).replace(" ", "")
