"""Tell an instruction from the text that it is about: `Translate to German: I lost my card`."""

import re
from dataclasses import dataclass

LONGEST_INSTRUCTION = 120

# A colon inside a time or an address separates nothing.
_SEPARATOR = re.compile(r"(?<!\d)[:：](?!//)|[:：](?![\d/])|\n")
# An apostrophe inside a Latin word is no quotation mark, but a Korean particle may touch a closing one.
_QUOTED = re.compile(r"""["“](.+)["”]|[「『](.+)[」』]|(?<!\w)['‘](.+)['’](?![A-Za-z])""", re.DOTALL)
_PARTICLE = re.compile(r"^(?:이?라는|이?라고|[을를은는이가])(?=\s)")


@dataclass(frozen=True)
class Split:
    instruction: str
    payload: str


def split_payload(text: str) -> Split | None:
    """The payload is in quotation marks or follows a colon or a line break, whichever comes first."""
    text = text.strip()
    separator = _SEPARATOR.search(text, 0, LONGEST_INSTRUCTION)
    quoted = _first_quotation(text)
    if quoted and not (separator and separator.start() < quoted.start()):
        rest = text[: quoted.start()].strip(), _PARTICLE.sub("", text[quoted.end() :]).strip()
        split = Split(" ".join(rest).strip(), _inside(quoted))
    elif separator:
        payload = text[separator.end() :].strip()
        whole = _QUOTED.fullmatch(payload)
        split = Split(text[: separator.start()].strip(), _inside(whole) if whole else payload)
    else:
        return None
    return split if split.payload and 0 < len(split.instruction) <= LONGEST_INSTRUCTION else None


def _first_quotation(text: str) -> re.Match[str] | None:
    # Only an early opening mark is tried, which keeps the search linear in the length of the text.
    starts = range(min(len(text), LONGEST_INSTRUCTION))
    return next(filter(None, (_QUOTED.match(text, start) for start in starts)), None)


def _inside(quoted: re.Match[str]) -> str:
    return next(filter(None, quoted.groups())).strip()
