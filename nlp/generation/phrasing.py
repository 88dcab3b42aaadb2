"""Tell a text to continue from an instruction to follow, and find either in a chat message."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from sangdam.payload import LONGEST_INSTRUCTION, split_payload

Mode = Literal["auto", "continue", "instruct"]


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_POLITE = r"(?:(?:hi|hey|ok|now|please|pls|(?:can|could|would) you|i(?:'d like| want) you to)[,!]? +)*"
_WRITE = rf"{_POLITE}(?:write|compose|generate|draft|make up|come up with|create|tell|give)\b(?: me\b| us\b)?"
_GENRE = "poem|haiku|limerick|sonnet|story|tale|essay|song|lyrics|slogan|toast|speech|paragraph"
_PIECE = r"(?:(?:this|that|the following|the|my)\b ?)?(?:(?:text|sentence|story|paragraph|poem|phrase)\b)?"
_THIS_TEXT = r"(?:this|the|my) (?:text|sentence|story|phrase)"
_KO_PLEASE = r" ?(?:(?:줘|주|줄|봐|보)[가-힣]{0,5}(?: 수 있[가-힣]{1,3})?)?"
_KO_CONTINUE = rf"(?:(?:이어서?|계속|뒷이야기[을를]?) ?(?:써|쓰기|작성해)|완성해){_KO_PLEASE}"
_KO_NOUN = r"(?:문장|문단|글|줄|뒷?이야기|내용|거)[을를]?"
_KO_PIECE = rf"(?:(?:이|그|다음|아래) ?)?(?:{_KO_NOUN} ?)?(?:뒤에 (?:올 내용을 )?)?(?:좀 |끝까지 )?"
_GO_ON = r"(?:keep (?:writing|going)|carry on|write the next (?:line|sentence|paragraph))"
_END = r"(?:,? (?:for me|please|pls))*[ .?!:~]*"

_COMMAND = _pattern(
    rf"\s*(?:{_WRITE}|{_POLITE}(?:explain|describe|list|summari[sz]e|rewrite|suggest|answer|define)\b)"
)
_CONTINUE = _pattern(
    rf"(?:{_POLITE}(?:continue(?: writing)?|(?:auto)?complete|finish|{_GO_ON})\b"
    rf"(?: from(?: here)?| with)? ?{_PIECE}"
    rf"|{_KO_PIECE}{_KO_CONTINUE}){_END}"
)
# Without a colon, "complete my order" must not pass for a text to complete.
_CONTINUE_BEFORE = _pattern(
    rf"{_POLITE}(?:continue|complete|finish) {_THIS_TEXT}\b,?(?= )"
    rf"|{_KO_PIECE}{_KO_CONTINUE}(?= [A-Za-z])"
)
_CONTINUE_AFTER = _pattern(
    rf"(?:(?:[을를] )?(?:뒤에 |다음을 )?(?:이어서?|계속|뒷이야기) ?써{_KO_PLEASE}"
    rf"|(?<= )이 {_KO_NOUN} ?{_KO_CONTINUE}"
    rf"|(?:(?<=[.!?…] )|- ){_POLITE}(?:continue|complete|finish) {_THIS_TEXT}|\bkeep writing){_END}$"
)
_CONTINUE_LOOSELY = _pattern(
    r"continu|complet|finish|comes next|(?:start|begin)\w* with|이어|완성|계속|시작하는"
)
_CONTINUE_FIRST = _pattern(rf"{_POLITE}continue\b")
_CREATIVE = _pattern(rf"{_WRITE} (?:an?|some|\d+|two|three) (?:[\w-]+ ){{0,2}}?(?:{_GENRE})s?\b")
_NO_TOPIC = _pattern(
    rf"(?:{_WRITE}(?: (?:something|anything|(?:some |a )?text))?"
    r"|(?:영어로 )?(?:아무 )?(?:글|텍스트|문장)?(?:이나|[을를])? ?(?:좀 |하나 )?"
    rf"(?:써|생성해?|작성해|짓기 ?해){_KO_PLEASE}){_END}"
)


@dataclass(frozen=True)
class Wish:
    instruction: str
    prompt: str | None
    mode: Mode


def is_instruction(prompt: str) -> bool:
    """A question, or a command such as "Write ...". Anything else is the beginning of a text."""
    return prompt.rstrip().endswith("?") or bool(_COMMAND.match(prompt, 0, LONGEST_INSTRUCTION))


def read_wish(message: str) -> Wish | None:
    """None unless the message plainly asks for writing."""
    message = unicodedata.normalize("NFC", message).strip()
    split = split_payload(message)
    instruction, payload = (split.instruction, split.payload) if split else (message, None)
    if len(instruction) <= LONGEST_INSTRUCTION:
        if _CONTINUE.fullmatch(instruction):
            return Wish(instruction, payload, "continue")
        if _NO_TOPIC.fullmatch(instruction):
            return Wish(instruction, payload, "auto")
    if head := _CONTINUE_BEFORE.match(message, 0, LONGEST_INSTRUCTION):
        return Wish(head[0], message[head.end() :].strip(), "continue")
    if tail := _CONTINUE_AFTER.search(message, max(0, len(message) - LONGEST_INSTRUCTION)):
        return Wish(tail[0].lstrip("을를- "), payload or message[: tail.start()].strip(), "continue")
    if head := _CREATIVE.match(message, 0, LONGEST_INSTRUCTION):
        return Wish(head[0], message, "instruct")
    return None


def loose_wish(message: str) -> Wish:
    """For a message known to ask for writing, in whatever words."""
    split = split_payload(message)
    if split and _CONTINUE_LOOSELY.search(split.instruction):
        return Wish(split.instruction, split.payload, "continue")
    if head := _CONTINUE_FIRST.match(message, 0, LONGEST_INSTRUCTION):
        return Wish(head[0], message[head.end() :].strip(), "continue")
    return Wish(message, message, "instruct")
