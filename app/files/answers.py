"""Answers on their way from a user's file into a bot."""

import re
from collections.abc import Iterable

from nlp.language import detect

# Rasa's {slot}, and the {{ticket.requester.name}} of a help desk's macro.
_PLACEHOLDER = re.compile(r"\{\{[^{}]*\}\}|\{[^{}\s]+\}")


def placeholder(answer: str) -> str | None:
    """The first blank that another program would have filled in. Customers must not see its braces."""
    found = _PLACEHOLDER.search(answer)
    return found[0] if found else None


def by_language(texts: Iterable[str]) -> dict[str, str]:
    """The first of each language."""
    found: dict[str, str] = {}
    for text in texts:
        found.setdefault(detect(text, fallback="en"), text)
    return found
