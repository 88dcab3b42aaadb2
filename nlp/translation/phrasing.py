"""Find the text and the languages in a request to translate, in English or Korean."""

import re
import unicodedata
from dataclasses import dataclass

from nlp.translation.languages import NAME, code_of, named_in
from sangdam.payload import LONGEST_INSTRUCTION, split_payload

_POLITE = r"(?:(?:hi|hey|hello|ok|now|and|also|please|pls|kindly|(?:can|could|would) you|help me)[,!]? +)*"
_SOURCE = rf"(?:from (?P<source>{NAME}) +)?"
_TARGET = rf"{_SOURCE}(?:in ?to|to|in) +(?P<target>{NAME})\b"
_THANKS = r"(?:,? +(?:please|pls|for me|thanks|thank you))*[ .?!]*$"
_TRANSLATE = rf"{_POLITE}(?:(?:i (?:need|want) (?:you )?to )?translate|(?:i need a )?translation of)\b"
_SAY = rf"{_POLITE}(?:how (?:do|would|can|should) (?:you|i|we|one)|how to) (?:say|write)\b"
_KO_TARGET = rf"(?:(?P<source>{NAME})(?:에서|를|을) ?)?(?:(?P<target>{NAME})|\b[가-힣]+어)으?로는? ?(?:좀 ?)?"
_KO_ENDING = r"(?: ?(?:주|줘|줄|수|있|뭐|어떻|돼|되)[가-힣]{0,6}){0,3}"
_KO_PLEASE = rf"(?: ?(?:좀|을|를))? ?(?:해|하|부탁|가능|바랍)[가-힣]{{0,6}}{_KO_ENDING}"
_KO_TRANSLATE = rf"(?:번역(?:{_KO_PLEASE}| ?좀|요)?)"
_KO_SAY = r"(?:하면 ?)?(?:뭐[야예에죠지니]|뭔가|뭐라고? ?[해하합]|어떻게 (?:말|표현|써|쓰))[가-힣]{0,5}"
_KO_END = r"[ .?!~]*$"

# What stands before the text and what stands after it. The first that fits is taken.
_FORMS = [
    (re.compile(before, re.IGNORECASE), re.compile(after, re.IGNORECASE))
    for before, after in [
        (f"{_TRANSLATE} (?P<source>{NAME}) (?:in)?to (?P<target>{NAME})\\b(?:{_THANKS}|,)?", "$"),
        (f"{_TRANSLATE}(?: this)? +{_TARGET}(?:{_THANKS}|,| -)?", "$"),
        (f"{_TRANSLATE}|{_SAY}", rf"\b{_TARGET}{_THANKS}"),
        (rf"{_POLITE}what(?:'s|’s| is) the (?P<target>{NAME}) (?:word |phrase )?for\b", _THANKS),
        ("", rf"{_KO_TARGET}(?:{_KO_TRANSLATE}|{_KO_SAY}){_KO_END}"),
        (rf"{_KO_TARGET}{_KO_TRANSLATE}[ .,]", "$"),
        ("", rf"{_POLITE}\btranslate(?: this| that| it)? {_TARGET}{_THANKS}"),
        ("", rf"(?P<target>{NAME}) ?{_KO_TRANSLATE}{_KO_END}"),
        (_TRANSLATE, "$"),
        ("", rf"(?:^번역|번역{_KO_PLEASE}){_KO_END}"),
    ]
]
_VERB = re.compile(r"translat|번역", re.IGNORECASE)
_MARKED_TARGET = re.compile(rf"\b(?:in ?to|to|in) +({NAME})\b|({NAME})으?로", re.IGNORECASE)
_MARKED_SOURCE = re.compile(rf"\bfrom +({NAME})\b|\b({NAME}) (?:in)?to |({NAME})에서", re.IGNORECASE)
_BARE = re.compile(
    rf"{_POLITE}(?:(?:say|put|what(?:'s|’s| is)) +)?(?:(?:that|it|this) +)?{_TARGET}{_THANKS}"
    rf"|(?:그거|그걸|이거|이걸)? ?(?:{NAME})으?로[는도]?(?:요| ?(?:바꿔|옮겨)[가-힣 ]{{0,6}})?{_KO_END}",
    re.IGNORECASE,
)
_NOUN = r"(?:message|text|sentence|reply|answer|one|phrase|word|line|paragraph)s?"
_KO_NOUN = r"(?:메시지|문장|글|내용|답변|말|단어|거|것|걸)"
_EARLIER = re.compile(
    rf"it|that(?: {_NOUN})?|(?:the|your|my) (?:last|previous|above)(?: {_NOUN})?|the {_NOUN} above"
    r"|what (?:you|i) (?:just )?(?:said|wrote)"
    rf"|(?:그|위|위의|위에|방금|이전|아까|앞)(?: [그한]| 말한| 보낸)? ?{_KO_NOUN}?",
    re.IGNORECASE,
)
_COMING = re.compile(
    rf"(?:this|these|something|for me|please|the following)(?: {_NOUN})?|(?:a|some|the) {_NOUN}"
    rf"|(?:이|다음|아래) ?{_KO_NOUN}?",
    re.IGNORECASE,
)
_PARTICLE = re.compile(r"(?:[을를은는이가]|이?라는 말[을은])(?: ?좀)?$| 좀$")


@dataclass(frozen=True)
class Wish:
    instruction: str
    text: str | None = None
    target: str | None = None
    source: str | None = None
    about_earlier: bool = False  # as in "translate that"


def read_wish(message: str) -> Wish | None:
    """None unless the message asks for a translation. Naming a language is not enough."""
    message = unicodedata.normalize("NFC", message).strip()
    split, inline = split_payload(message), _inline(message)
    if split:
        framed = _inline(split.instruction)
        only_instruction = (framed and not framed.text) or _BARE.fullmatch(split.instruction)
        target = _marked(_MARKED_TARGET, split.instruction)
        # Otherwise the colon or the quotation marks may be part of the text.
        comes_first = (target and message.startswith(split.instruction)) or not (inline and inline.target)
        if only_instruction or (_VERB.search(split.instruction) and (target or framed) and comes_first):
            wish = loose_wish(split.instruction)
            return Wish(split.instruction, split.payload, wish.target, wish.source)
    if len(message) <= LONGEST_INSTRUCTION and _BARE.fullmatch(message):
        return Wish(message, target=named_in(message), about_earlier=True)
    return inline


def loose_wish(message: str) -> Wish:
    """For a message known to be about translating, in whatever words."""
    split = split_payload(message)
    instruction = split.instruction if split else message[:LONGEST_INSTRUCTION]
    source = _marked(_MARKED_SOURCE, instruction)
    target = _marked(_MARKED_TARGET, instruction) or (None if source else named_in(instruction))
    return Wish(instruction, split.payload if split else None, target, source)


def _inline(message: str) -> Wish | None:
    for before, after in _FORMS:
        # Each end is sought only near its edge, which keeps a long message cheap.
        head = before.match(message, 0, LONGEST_INSTRUCTION)
        tail = head and after.search(message, max(head.end(), len(message) - LONGEST_INSTRUCTION))
        if head and tail:
            named = {
                name: code_of(value) for name, value in (head.groupdict() | tail.groupdict()).items() if value
            }
            instruction = f"{head[0].strip()} {tail[0].strip()}".strip()
            text = message[head.end() : tail.start()].strip(" \n:")
            if not _refers(text):
                text = _PARTICLE.sub("", text)
            if _refers(text):
                earlier = bool(_EARLIER.fullmatch(text))
                return Wish(message, None, named.get("target"), named.get("source"), earlier)
            return Wish(instruction, text.strip() or None, named.get("target"), named.get("source"))
    return None


def _refers(text: str) -> bool:
    return bool(_EARLIER.fullmatch(text) or _COMING.fullmatch(text))


def _marked(pattern: re.Pattern[str], instruction: str) -> str | None:
    match = pattern.search(instruction)
    return code_of(next(filter(None, match.groups()))) if match else None
