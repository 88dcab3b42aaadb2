"""Every entity in a text: what has a form first, then the names that the model finds in the rest."""

import re
from collections.abc import Iterable, Mapping, Sequence

from nlp.entities.entity import Entity
from nlp.entities.names import names_in
from nlp.entities.patterns import PatternFinder
from nlp.language import LATIN, LATIN_LANGUAGES
from sangdam.runtime import Runtime

MODEL = "entities"

_OTHER_SCRIPTS = re.compile(rf"[^\x00-\xff{LATIN}\u0300-\u036f\u1e00-\u1eff\u2010-\u2027]+")
_LATIN_LETTER = re.compile(f"[{LATIN}]")


class EntityFinder:
    """`patterns` are the bot's own entities, as label to regular expression. Entities never overlap."""

    def __init__(self, runtime: Runtime, patterns: Mapping[str, str]) -> None:
        self._runtime = runtime
        self._patterns = PatternFinder(patterns)

    def find_patterns(self, texts: Sequence[str]) -> list[list[Entity]]:
        """All but the names. Needs no model."""
        return [_without_overlaps(text, self._patterns.candidates(text)) for text in texts]

    def find(self, texts: Sequence[str]) -> list[list[Entity]]:
        found = self.find_patterns(texts)
        unread = {
            index: rest
            for index, text in enumerate(texts)
            if (rest := self._left_for_the_model(text, found[index]))
        }
        if unread:
            model = self._runtime.text_model(MODEL)
            for index, windows in zip(unread, model.read(list(unread.values())), strict=True):
                names = names_in(texts[index], windows, model.config["id2label"])
                found[index] = _without_overlaps(texts[index], [*found[index], *names])
        return found

    def _left_for_the_model(self, text: str, found: Sequence[Entity]) -> str | None:
        """The text at the same length, less what the model would only mistake for a name."""
        characters = list(text)
        for entity in found:
            characters[entity.start : entity.end] = " " * len(entity.text)
        text = "".join(characters)
        languages = self._runtime.spec(MODEL).languages
        if not (languages and LATIN_LANGUAGES.issuperset(languages)):
            return text.rstrip() or None
        # The comma keeps apart two names that stood on either side of a Korean word.
        text = _OTHER_SCRIPTS.sub(lambda words: ",".ljust(len(words[0])), text)
        return text if _LATIN_LETTER.search(text) else None


def _without_overlaps(text: str, candidates: Iterable[Entity]) -> list[Entity]:
    """Of two that overlap, the one given first stays."""
    taken = bytearray(len(text))
    kept = []
    for entity in candidates:
        if taken.find(1, entity.start, entity.end) < 0:
            taken[entity.start : entity.end] = b"\1" * len(entity.text)
            kept.append(entity)
    return sorted(kept, key=lambda entity: entity.start)
