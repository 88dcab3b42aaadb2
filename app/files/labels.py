"""When two labels are the same one."""

import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from app.bot.dataset import OUT_OF_SCOPE, Dataset
from app.files import names

_OUT_OF_SCOPE = {"oos", "outofscope", "nlufallback", "nonodesdetected"}


def label_key(label: str) -> str:
    """Equal across case, spacing, letter width and a final full stop, and for all names of out-of-scope."""
    if names.squeezed(label) in _OUT_OF_SCOPE:
        return OUT_OF_SCOPE
    return "".join(unicodedata.normalize("NFKC", label).casefold().split()).removesuffix(".")


def respelt(dataset: Dataset, intents: Iterable[str]) -> Dataset:
    """With its labels spelt as a bot's own intents are."""
    own = {label_key(intent): intent for intent in intents}
    names = {label: own.get(label_key(label), label) for label in [*dataset.intents, OUT_OF_SCOPE]}
    return replace(
        dataset,
        examples=[replace(example, intent=names[example.intent]) for example in dataset.examples],
        intents={names[label]: intent for label, intent in dataset.intents.items()},
    )
