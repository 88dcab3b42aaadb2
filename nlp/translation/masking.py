"""Hide what must not change behind stand-ins that the model copies: `Order A-20391` becomes `Order X1`."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

LONGEST_WORD = 40

_ADDRESS = r"(?:https?://|www\.)[^\s<>\"]*[\w/=#]"
_TIME = r"\d\d?(?::\d\d)? ?[ap]\.?m\b"
_TOKEN = re.compile(rf"{_ADDRESS}|{_TIME}|[#@+$€£]?\w+(?:[-./:,+@%?=&*]+\w+)*|\S", re.IGNORECASE)
_ADDRESS_OR_ID = re.compile(r"[\d@_]|://|\w\.[a-z]{2}")
# The model needs to see a count to get the grammar right, so these are checked afterwards instead.
_QUANTITY = re.compile(r"\d{1,4}(?:st|nd|rd|th|s|(?:-[a-z]{3,})+)?")
_STAND_IN = re.compile(r"X(\d+)")
_DIGITS = re.compile(r"\d+")
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True)
class Masked:
    text: str
    hidden: dict[str, str]  # by stand-in

    @property
    def prose(self) -> str:
        return _STAND_IN.sub("", self.text)

    @property
    def has_words(self) -> bool:
        return bool(_LETTER.search(self.prose))

    def restore(self, translation: str) -> tuple[str, list[str]]:
        """The translation with the hidden values back, and the values that the model did not carry over."""
        found = Counter(match[0] for match in _STAND_IN.finditer(translation))
        numbers = Counter(_DIGITS.findall(self.prose)) - Counter(
            _DIGITS.findall(_STAND_IN.sub("", translation))
        )
        misplaced = [value for stand_in, value in self.hidden.items() if found[stand_in] != 1]
        dropped = [value for stand_in, value in self.hidden.items() if not found[stand_in]]
        restored = _STAND_IN.sub(lambda match: self.hidden.get(match[0], ""), translation)
        return " ".join([restored, *dropped]), [*misplaced, *numbers]


def mask(sentence: str, can_read: Callable[[str], bool]) -> Masked:
    """Hides ids, numbers and addresses, and words or emoji that are outside the model's vocabulary."""
    spans: list[tuple[int, int]] = []
    for token in _TOKEN.finditer(sentence):
        if _must_stay(token[0]) or not can_read(token[0]):
            joins = spans and not sentence[spans[-1][1] : token.start()].strip()
            spans.append((spans.pop()[0] if joins else token.start(), token.end()))
    text, hidden, done = "", {}, 0
    for number, (start, end) in enumerate(spans, 1):
        hidden[f"X{number}"] = sentence[start:end]
        text += f"{_calmed(sentence[done:start], sentence)}{_gap(sentence[start - 1 : start])}X{number}"
        text += _gap(sentence[end : end + 1])
        done = end
    return Masked(text + _calmed(sentence[done:], sentence), hidden)


def _must_stay(token: str) -> bool:
    return len(token) > LONGEST_WORD or bool(_ADDRESS_OR_ID.search(token) and not _QUANTITY.fullmatch(token))


def _gap(neighbour: str) -> str:
    return " " if neighbour.isalnum() else ""


def _calmed(words: str, sentence: str) -> str:
    """The model copies shouted words instead of translating them. One alone may be an acronym."""
    return words.lower() if sentence.isupper() and " " in sentence else words
