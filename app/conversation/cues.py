"""Wordings that every bot must catch, whatever it was trained on."""

import re

_FLAGS = re.IGNORECASE | re.VERBOSE
_STAFF = r"""(?:human(?:\ being)?|person|agent|operator|representative|rep|staff(?:\ member)?|manager
    |supervisor|someone|somebody|customer\ (?:service|support))"""
_SOME = r"(?:(?:an?|the|your|any|one\ of\ your)\ )?(?:(?:real|live|actual|human|support)\ )*"
# After another word, 사람 is mostly a parcel's recipient.
_STAFF_KO = r"""(?:상담원|상담사|직원|담당자|책임자
    | (?:(?<![가-힣])(?<![가-힣]\s) | (?:진짜|실제|그냥|말고|빨리|제발)\s?)사람)(?:분|님)?"""
_CLAUSE_END = r"(?=\s*(?:$|[.,!?\n]|(?:please|now|right\ now|asap|immediately|not)\b))"

PERSON = re.compile(
    rf"""\b(?:(?:talk|speak|chat)\ (?:to|with)
        | (?:connect|transfer|put|pass)\ me\ (?:through\ |on\ )?(?:to|with)
        )\ {_SOME}{_STAFF}s?\b(?!['’]s)
    | \b(?:(?:get|give)\ me | (?<!do\ I\ )(?:want|need))\ {_SOME}{_STAFF}{_CLAUSE_END}
    | ^\W*{_SOME}(?:human|person|agent|operator|representative)(?:,?\ (?:please|pls|now))?\W*$
    | {_STAFF_KO}(?:이랑|랑|하고|과|와|에게|한테|을|를|으로)?\s?(?:좀\s?|직접\s?|바로\s?|빨리\s?)*
        (?:연결|바꿔|불러|통화|(?:얘기|이야기|대화|상담)\s?(?:하고\s?싶|할래|할게|하게|좀|원))
        (?![^.?!\n]{{0,8}}(?:시간|몇\s?시))
    | ^\W*(?:상담원|상담사)(?:이?요)?\W*$""",
    _FLAGS,
)
_PERSON_DECLINED = re.compile(
    rf"""(?:\bI(?:['’]d|\ would)?\ )?\b
        (?:(?:do\ not|don['’]?t)\ (?:\w+ly\ |even\ )?(?:need|want|have) | no\ need(?:\ for)?
        | (?:rather|prefer)\ not | (?<!why\ )don['’]?t | without\ having)\ (?:to\ )?
        (?:(?:talk|speak|chat)\ (?:to|with)\ |(?:connect|transfer)\ me\ to\ )?{_SOME}{_STAFF}s?\b
    | \bno\ {_STAFF}\ needed
    | {_STAFF_KO}(?:\s?(?:연결|통화))?(?:까지)?[은는이가도을]?\s?
        (?:필요\s?없|말고|없이|안\s?해\s?(?:주셔|줘)?도\s?[되돼괜]|하지\s?(?:말|마)|됐고|괜찮|싫|원(?:하지|치)\s?않)
        (?:고요?|구요|으니까?|어요|습니다|세요|아요)?""",
    _FLAGS,
)
NONE_OF_THESE = re.compile(
    r"\W*(?:neither | none\ of\ (?:these|those|them) | 그거\s?말고요? | [둘셋]\s?다\s?아니\w*)\W*$", _FLAGS
)
NEVER_MIND = re.compile(r"\W*(?:never\ ?mind|forget\ it|stop|됐어요?|됐습니다|그만(?:할게)?요?)\W*$", _FLAGS)

NO = re.compile(r"\W*(?:no|nope|아니[요오]?|아뇨)\W*$", _FLAGS)
CANCEL = re.compile(r"\W*(?:cancel|취소(?:요|할게요)?)\W*$", _FLAGS)
SECOND_THOUGHTS = re.compile(
    r"\W*(?:actually|wait|never\ ?mind|forget\ (?:it|that)|아니|그보다|잠깐|됐고)", _FLAGS
)
_RETRACTION = re.compile(
    r"""^\W*(?:(?:actually|wait|no|oh|아|아니[요다]?|잠깐만?요?)\W+){0,3}
    (?:(?:never\ ?mind|forget\ (?:it|that)|scratch\ that)[,.!]
    | (?:don['’]?t|do\ not)\ \w+(?:\ it|\ that|\ (?:my|the)\ \w+)?[,.](?=\ (?:just|only|instead)\b)
    | (?:그[거건]|(?:주문\ )?[가-힣]{2,3}(?:하지|[은는])?)\s?(?:말고|됐고)요?,?)\s*(?=\w.)""",
    _FLAGS,
)
ALSO = re.compile(r"\b(?:also|and|too|plus)\b|그리고|[가-힣]도\b", _FLAGS)
ANOTHER = re.compile(r"\b(?:(?:an)?other|different|second)\b|다른", _FLAGS)

_ABUSE = re.compile(
    r"""\b(?:fuck\ (?:you|off)|bullshit|furious|livid|outraged|pissed|idiots?(?![- ]proof)|morons?|assholes?
        | (?:so|very|really|extremely)\ angry)\b
    | (?<![가-힣])(?:시발(?![점역])|열\s?받(?:네|는다|게|음|습|아\s?죽|아요|았)|개새|개같|개소리|병신)
    | 씨발 | ㅅㅂ | ㅆㅂ | 좆 | 지랄 | 빡[치쳐친] | 장난\s?(?:하[냐나세는자]|해요?\?|합니까)
    | (?:너무|진짜|정말)\s?화가?\s?[나납났]""",
    _FLAGS,
)
_SWEARING = re.compile(r"\b(?:f+u+c+k\w*|f\*+c?k\w*|wtf)\b | (?<![가-힣])존나", _FLAGS)
_ANNOYANCE = re.compile(
    r"""\b(?:angry|unacceptable|ridiculous|disgrace\w*|outrageous|disgusting|pathetic|incompetent|useless
        |worst|fed\ up|sick\ of|had\ enough|never\ again|shit\w*|damn|a\ joke|scam)\b
    | (?<![가-힣])화가?\s?[나납났] | 짜증 | 최악 | 어이가?\s?없 | 미쳤 | 미친 | 도대체 | 몇\s?번(?:째|을)
    | 따위 | 쓰레기(?!통) | 다시는 | 너무하 | !!!""",
    _FLAGS,
)

_DENIAL_BEFORE = re.compile(r"(?:\bnot|n['’]t)\ (?:(?:an?|been|at\ all|think\ it['’]?s|about)\ )?$", _FLAGS)
_DENIAL_AFTER = re.compile(
    r"[가-힣]{0,3}\s?(?:(?:[건게]|것은)?\s?(?:아니[고라]|아닌데) | (?:적은|생각은)\s?없 | 지는\s?않)", _FLAGS
)
_QUESTION = re.compile(r"[^.,!\n]{0,12}\?")


def affirms(pattern: re.Pattern[str], text: str) -> bool:
    """Whether the text says what the pattern looks for, other than to deny it."""
    return any(not _is_denied(match) for match in pattern.finditer(text))


def _is_denied(match: re.Match[str]) -> bool:
    text, (start, end) = match.string, match.span()
    negated = _DENIAL_BEFORE.search(text, max(start - 20, 0), start) and not _QUESTION.match(text, end)
    return bool(negated or _DENIAL_AFTER.match(text, end))


def without_declined_person(text: str) -> str:
    """The classifier would take "no need for an agent" for a request for one."""
    return _PERSON_DECLINED.sub("", text).lstrip(" ,.;")


def without_retraction(text: str) -> str:
    """The classifier would take "don't cancel, just track it" for a cancellation."""
    return _RETRACTION.sub("", text)


def retracts(text: str) -> bool:
    return bool(_RETRACTION.match(text))


def sounds_furious(text: str, delighted: bool = False) -> bool:
    """One complaint is not fury: that takes abuse, or several signs of annoyance. Praise may swear."""
    if affirms(_ABUSE, text):
        return True
    shouting = text.isupper() and text.isascii() and len(text.split()) > 2
    signs = len({sign.lower() for sign in _ANNOYANCE.findall(text)}) + shouting
    return not delighted and (signs >= 2 or bool(_SWEARING.search(text)))
