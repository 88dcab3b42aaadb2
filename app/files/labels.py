"""When two labels are the same one."""

import unicodedata
from collections.abc import Mapping
from dataclasses import replace

from app.bot.dataset import Dataset
from app.bot.definition import Intent
from app.files.names import squeezed
from nlp.intent.example import OUT_OF_SCOPE

_OUT_OF_SCOPE = {"oos", "outofscope", "nlufallback", "nonodesdetected"}


def label_key(label: str) -> str:
    """Equal across case, spacing, letter width and a final full stop, and for all names of out-of-scope."""
    if squeezed(label) in _OUT_OF_SCOPE:
        return OUT_OF_SCOPE
    return "".join(unicodedata.normalize("NFKC", label).casefold().split()).removesuffix(".")


def renamed(dataset: Dataset, intents: Mapping[str, Intent]) -> Dataset:
    """With the names of a bot's own intents, where the spelling or the answer shows them to be the same."""
    by_key = {label_key(name): name for name in intents}
    by_answer = {text: name for name, intent in intents.items() for text in intent.answer.values()}
    names = {OUT_OF_SCOPE: OUT_OF_SCOPE}
    for label, intent in dataset.intents.items():
        same_answer = next((by_answer[text] for text in intent.answer.values() if text in by_answer), label)
        names[label] = by_key.get(label_key(label), same_answer)
    return replace(
        dataset,
        examples=[replace(example, intent=names[example.intent]) for example in dataset.examples],
        intents={names[label]: intent for label, intent in dataset.intents.items()},
    )
