"""Tell an instruction from the text that it is about: `Translate to German: I lost my card`."""

import re
from dataclasses import dataclass

LONGEST_INSTRUCTION = 120

# A colon inside a time or an address separates nothing.
_SEPARATOR = re.compile(r"(?<!\d)[:：](?!//)|[:：](?![\d/])|\n")
# An apostrophe inside a Latin word is no quotation mark, but a Korean particle may touch a closing one.
_OPENING = re.compile(r"""(?P<double>["“])|(?P<corner>[「『])|(?<!\w)(?P<single>['‘])""")
_CLOSING = re.compile(r"""(?P<double>["”])|(?P<corner>[」』])|(?P<single>['’])(?![A-Za-z])""")
_PARTICLE = re.compile(r"^(?:이?라는|이?라고|[을를은는이가])(?=\s)")


@dataclass(frozen=True)
class Split:
    instruction: str
    payload: str


@dataclass(frozen=True)
class _Quotation:
    before: str
    inside: str
    after: str


def split_payload(text: str) -> Split | None:
    """The payload is in quotation marks or follows a colon or a line break, whichever comes first."""
    text = text.strip()
    separator = _SEPARATOR.search(text, 0, LONGEST_INSTRUCTION)
    quoted = _quotation(text)
    if quoted and not (separator and separator.start() < len(quoted.before)):
        rest = quoted.before.strip(), _PARTICLE.sub("", quoted.after).strip()
        split = Split(" ".join(rest).strip(), quoted.inside)
    elif separator:
        payload = text[separator.end() :].strip()
        if (quoted := _quotation(payload)) and not (quoted.before or quoted.after):
            payload = quoted.inside
        split = Split(text[: separator.start()].strip(), payload)
    else:
        return None
    return split if split.payload and 0 < len(split.instruction) <= LONGEST_INSTRUCTION else None


def _quotation(text: str) -> _Quotation | None:
    """From the first early opening mark that is ever closed, to the last closing mark of its kind."""
    last = {mark.lastgroup: mark.start() for mark in _CLOSING.finditer(text)}
    for opening in _OPENING.finditer(text, 0, LONGEST_INSTRUCTION):
        if (end := last.get(opening.lastgroup, 0)) > opening.end():
            return _Quotation(text[: opening.start()], text[opening.end() : end].strip(), text[end + 1 :])
    return None
