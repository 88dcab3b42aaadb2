"""The parts of a message: what the customer wrote now, and the separate requests in it."""

import re

LONGEST_PAIR = 300
MOST_PAIRS = 3
LONGEST_SIGNATURE = 400

_QUOTED_MAIL = re.compile(
    r"""^(?:On\ .{5,200}\swrote: | .{0,200}님이\ 작성: | 20\d\d[.년]\ .{5,200}\ 작성:
    | -{2,20}\s?(?:Forwarded\ message|전달된\ 메(?:일|시지))\s?-{2,20} | Begin\ forwarded\ message:
    | -{2,20}\s?(?:Original\ Message|원본\ 메(?:일|[시세]지))\s?-{2,20}
    | (?:From|보낸\ ?사람):.{1,200}\n(?:Sent|Date|To|보낸\ ?날짜|날짜|받는\ ?사람):.*
    | --\ (?=\r?\n(?![\s\S]{0,500}^P\.?S\b))
    )[ \r]?$""",
    re.MULTILINE | re.VERBOSE,
)
_QUOTED_LINE = re.compile(r"^[ \t]{0,8}>(?![.<_]).*$", re.MULTILINE)
_DEVICE_LINE = re.compile(r"^(?:Sent from my [\w ]{1,20}|.{1,20}에서 보냄)\r?$", re.MULTILINE)
_DISCLAIMER = re.compile(
    r"""^(?:This\ (?:e-?mail|message)\b.{0,80}\b(?:confidential|intended\ (?:only|solely))
    | [본이]\ ?(?:이?메일|전자우편)[은에].{0,80}(?:기밀|비밀\ ?정보|지정된\ ?수신)).*$""",
    re.MULTILINE | re.VERBOSE,
)
_SIGN_OFF = re.compile(
    r"""\n(?:(?i:(?:(?:best|kind|warm)\ )?regards | best(?:\ wishes)? | (?:yours\ )?sincerely | cheers
        | thanks | thank\ you | --),?\s{1,4}[A-Z][\w.'-]*(?:\ [A-Z][\w.'-]*){0,3}
    | [가-힣 ]{2,20}\ (?:드림|올림|배상))[ \r]?(?=\n|$)""",
    re.VERBOSE,
)
_STILL_TALKING = re.compile(
    r"\?(?!\w)|\b(?:I|my|me|please|order|P\.?S)\b|추신|주문|(?:요|니다)\b", re.IGNORECASE
)
_JOINT = re.compile(
    r"""(?:[.?!,]\s|\s)(?:and\ also|and|also|plus|그리고)[,\s] | (?<=[.?!;\n])\s | ,\s(?=I\ also\b)
    | (?<=[가-힣][고구]),?\s(?![싶있계나]) | (?<=[고구]요),?\s
    | (?<=[하시꾸]고)(?=[가-힣]{2,5}도) | (?<=[가-힣]{2})이?랑\s""",
    re.IGNORECASE | re.VERBOSE,
)
_ENOUGH = re.compile(r"\S\s+\S|[가-힣]{3}")  # to be a request: two words, or Korean typed without spaces


def own_words(text: str) -> str:
    """Without quoted mail and signatures, unless nothing else is there."""
    header = _QUOTED_MAIL.search(text)
    above, below = (text[: header.start()], text[header.end() :]) if header else (text, "")
    # Below a header, lines with no mark are the customer's own only if the quoted ones have one.
    own = above + below if _QUOTED_LINE.search(below) else above
    for line in (_QUOTED_LINE, _DEVICE_LINE, _DISCLAIMER):
        own = line.sub("", own)
    return _unsigned(own.strip()) or text


def _unsigned(text: str) -> str:
    sign_off = _SIGN_OFF.search(text, max(len(text) - LONGEST_SIGNATURE, 0))
    is_signature = sign_off and not _STILL_TALKING.search(text, sign_off.start())
    return text[: sign_off.start()].strip() if sign_off and is_signature else text


def pairs(text: str) -> list[tuple[str, str]]:
    """Ways to read a short message as two requests."""
    if len(text) > LONGEST_PAIR:
        return []
    halves = [(text[: joint.start()], text[joint.end() :]) for joint in _JOINT.finditer(text)]
    return [pair for pair in halves if all(map(_ENOUGH.search, pair))][-MOST_PAIRS:]


def clauses(text: str) -> list[str]:
    """A short message, cut wherever one request may end and another begin."""
    return _JOINT.split(text) if len(text) <= LONGEST_PAIR else [text]
