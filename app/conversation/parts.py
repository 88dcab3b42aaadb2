"""The parts of a message: what the customer wrote now, and the separate requests in it."""

import re

LONGEST_PAIR = 300
MOST_PAIRS = 3

_QUOTED_MAIL = re.compile(
    r"""^(?:On\ .{5,200}\swrote: | .{0,200}님이\ 작성:
    | -{2,20}\s?(?:Original\ Message|원본\ 메(?:일|[시세]지))\s?-{2,20}
    | (?:From|보낸\ ?사람):.{1,200}\n(?:Sent|Date|To|보낸\ ?날짜|날짜|받는\ ?사람):.*
    | --\ (?=\r?\n(?![\s\S]{0,500}^P\.?S\b))
    )[ \r]?$""",
    re.MULTILINE | re.VERBOSE,
)
_QUOTED_LINE = re.compile(r"^>(?![.<_]).*$", re.MULTILINE)
_DEVICE_LINE = re.compile(r"^(?:Sent from my [\w ]{1,20}|.{1,20}에서 보냄)\r?$", re.MULTILINE)
_JOINT = re.compile(
    r"""(?:[.?!,]\s|\s)(?:and\ also|and|also|plus|그리고)[,\s] | (?<=[.?!\n])\s
    | (?<=[가-힣][고구]),?\s(?![싶있계나]) | (?<=[고구]요),?\s""",
    re.IGNORECASE | re.VERBOSE,
)


def own_words(text: str) -> str:
    """Without quoted mail and signatures, unless nothing else is there."""
    header = _QUOTED_MAIL.search(text)
    above, below = (text[: header.start()], text[header.end() :]) if header else (text, "")
    # Below a header, lines with no mark are the customer's own only if the quoted ones have one.
    own = above + below if _QUOTED_LINE.search(below) else above
    return _DEVICE_LINE.sub("", _QUOTED_LINE.sub("", own)).strip() or text


def pairs(text: str) -> list[tuple[str, str]]:
    """Ways to read a short message as two requests, each of two words or more."""
    if len(text) > LONGEST_PAIR:
        return []
    halves = [(text[: joint.start()], text[joint.end() :]) for joint in _JOINT.finditer(text)]
    return [pair for pair in halves if all(len(half.split()) > 1 for half in pair)][-MOST_PAIRS:]
