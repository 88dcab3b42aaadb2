"""Tell a request such as "is this review positive?" from the text that it is about, in Korean or English."""

import re

from sangdam.payload import LONGEST_INSTRUCTION, Split, split_payload

FEWEST_WORDS = 3  # of a text that no punctuation sets apart; fewer may be the request's own

_TEXT = (
    r"(?:review|text|sentence|message|comment|feedback|paragraph|passage|article|document|e?-?mail"
    r"|note|tweet|post|headline)s?"
)
_TEXT_KO = r"(?:리뷰|후기|상품평|문장|문단|글|댓글|텍스트|메시지|메세지|메일|기사|내용)"

# Words that only frame a request. Text made of nothing else is not what the customer wants read.
_FRAME = re.compile(
    rf"""\b(?:{_TEXT}|a|about|above|an|and|at|below|can|check|could|customer|do|following|for|got|have|hello
        |help|here|hey|hi|i|in|is|it|know|last|let|look|me|mentioned|my|need|now|of|ok|okay|one|or|our|please
        |pls|previous|s|said|send|so|some|tell|thank|thanks|that|the|them|these|think|this|to|what|will|with
        |would|wrote|you)\b
    |(?<!\w)(?:{_TEXT_KO}|이|그|저|위|아래|다음|이거|이것|그거|그것|여기|방금|아까|고객|제가|내가|하나)
        (?:에서|인데요?|[은는이가을를의에]|입니다|이에요|예요)?(?!\w)
    |(?<!\w)(?:안녕(?:하세요)?|저기요?|혹시|좀|있는데요?|있어요|감사합니다|부탁\w*|(?:알려|해|봐)?\s?(?:줘|주세요))(?!\w)
    |[\s.,:;!?'’"“”~-]""",
    re.IGNORECASE | re.VERBOSE,
)
# Where a request that follows the text can begin.
_OPENING = re.compile(
    rf"""[.!?…~,:：]+\s+ | [\n。！？] | \s[-–—]\s | (?<=["”」』])(?!이?라고) | (?<=['’])(?![a-z])
    | \s(?=(?:이|위|위의)\s?{_TEXT_KO} | 이거 | 이건 | is\ th(?:is|at)\b)
    | (?<=["”])이?라고\ \w+데\s
    | (?<=[a-z\d요다ㅋㅎㅠㅜ.!?])(?=에서)
    | (?<=[a-z\d요다죠네ㅋㅎㅠㅜ\U0001f300-\U0001faff])\s(?=[가-힣])
    | (?:(?<=[가-힣]{{2}}[임음함]) | (?<=[았었했]어))\s(?=[가-힣])""",
    re.IGNORECASE | re.VERBOSE,
)
# Where a request that comes first can end.
_CLOSING = re.compile(
    r"""[.!?]+\s | [:：](?!//) | \n | \s[-–—](?=\s) | (?=["“「『]) | \s(?=['‘])
    | (?:줘요?|주세요|줄래요?|[해아]\s?봐|부탁\w+|[인일][가까]요?|이야|이에요|나요),?\s(?:[-–—]\s)?""",
    re.VERBOSE,
)
# With no punctuation to go by: the words that lead up to a topic, and those that finish its request.
_LEAD = re.compile(
    r"""(?<!\bto|\bis)(?<!not|n['’]t)\ (?=(?:(?:please|pls|can\ you|could\ you)\ )*
        (?:analy[sz]e|check|tell|what|which|who|how|find|extract|pull|list))
        (?:(?:please|pls|can|could|you|analy[sz]e|check|tell|me|what(?:['’]?s)?|which|is|the)\ )*""",
    re.IGNORECASE | re.VERBOSE,
)
# What follows is no text if it reads as more of the request.
_FINISH = re.compile(
    r"""[가-힣]*(?:\ (?:please|pls|check|좀|ㄱㄱ|판단|분석|인식|추출)\b)*[ ]
    (?!(?:please|pls|is|are|and|or|for|from|with|to|that|of|in|on|by|as|if|using)\b
        | 하[고는려면기] | [해할되돼] | 가능 | 기능 | 어떻 | 부탁
        | (?:\S+\ ){0,2}\S*(?:줘|줄래|주[세시실]))""",
    re.IGNORECASE | re.VERBOSE,
)
_POINTER = re.compile(
    rf"(?:(?:this|the following) {_TEXT}|the following|(?<=in )this(?! \w+[:?])"
    r"|this(?= (?:(?:the|an?|my|our|we)\b|(?-i:[A-Z]))))\b,? ",
    re.IGNORECASE,
)
_DESCRIPTION = re.compile(
    rf"(?:an?|the|th[ia][st]|these|my|our) (?:\w+ )?{_TEXT}\b|this \w+[:?]", re.IGNORECASE
)
_REPORTED = re.compile(
    rf"""[^"“:.]{{0,60}}(?:\b{_TEXT}\b[^"“:.]{{0,60}}: ["“]([^"“”]+)["”]\.?"""
    r"""|["“]([^"“”]+)["”]이?라고 \w+데)""",
    re.IGNORECASE,
)
_PARTICLE = re.compile(r"^(?:에서|이?라는|[을를은는의])\s")
_QUOTED = re.compile(r"""["“「『]([^"“”]*)["”」』][.?]?|['‘](.*)['’][.?]?""", re.DOTALL)
_EARLIER = re.compile(
    rf"""\bthat(?=\W*$|\ (?:{_TEXT}|one|positive|negative|sounds?|please|for\ me)\b)
    | \b(?:previous|above|last\ (?:{_TEXT}|one)|i\ just\ (?:said|sent|wrote))\b
    | 방금 | 아까 | (?<!\w)(?:그거|그건|그것|거기|(?:그|위|위의|앞|앞의|이전)\s?{_TEXT_KO})""",
    re.IGNORECASE | re.VERBOSE,
)


class Wording:
    """How customers ask for one skill.

    `topic` is a verbose regular expression for the heart of the request, such as "find the names".
    The text may follow it with no punctuation after one of `prepositions`.
    """

    def __init__(self, topic: str, prepositions: str) -> None:
        self._topic = re.compile(topic, re.IGNORECASE | re.VERBOSE)
        self._preposition = re.compile(rf" (?:{prepositions}) ", re.IGNORECASE)

    def split(self, text: str) -> Split | None:
        """None when the message brings no text to work on."""
        text = text.strip()
        for split in (self._request_first(text), self._request_last(text)):
            if split and self._has_content(split.payload):
                return Split(split.instruction.strip(" \n,:：-–—"), _unwrapped(split.payload))
        split = split_payload(text)
        return split if split and not self._topic.fullmatch(split.payload.rstrip("?.")) else None

    def is_bare_request(self, text: str) -> bool:
        return bool(self._topic.search(text, 0, LONGEST_INSTRUCTION)) and not self.split(text)

    def _request_first(self, text: str) -> Split | None:
        head = text[:LONGEST_INSTRUCTION]
        topic = self._topic.search(head)
        if not topic or self._has_content(head[: _request_start(head, topic)]):
            return None
        closing = _CLOSING.search(head, topic.end())
        end = closing.end() if closing else len(text)
        if head.startswith(",", topic.end()):
            end = topic.end() + 1
        elif preposition := self._preposition.match(head, topic.end()):
            start = (_POINTER.match(head, preposition.end()) or preposition).end()
            introduced = _DESCRIPTION.match(head, start) or not self._has_content(text[start:end])
            if not introduced:
                end = start
        elif (finish := _FINISH.match(head, topic.end())) and _is_text(head[finish.end() : end]):
            end = finish.end()
        return Split(text[:end], text[end:])

    def _request_last(self, text: str) -> Split | None:
        tail = text[-LONGEST_INSTRUCTION:]
        for topic in self._topic.finditer(tail):
            start = _request_start(tail, topic)
            if not self._has_content(tail[topic.end() :]):
                start = _unpunctuated_start(tail, start, topic)
            closing = _CLOSING.search(tail, topic.end())
            if start and not (closing and self._has_content(tail[closing.end() :])):
                payload = text[: len(text) - len(tail) + start].rstrip(" \n,:：-–—")
                return Split(_PARTICLE.sub("", tail[start:]), payload)
        return None

    def _has_content(self, text: str) -> bool:
        return len(text) > LONGEST_INSTRUCTION or not _only_frames(self._topic.sub("", text))


def points_back(text: str) -> bool:
    """Whether a request is about the message before it, as in "is that positive?"."""
    return bool(_EARLIER.search(text, 0, LONGEST_INSTRUCTION))


def _request_start(text: str, topic: re.Match[str]) -> int:
    return max(
        (opening.end() for opening in _OPENING.finditer(text) if opening.end() <= topic.start()), default=0
    )


def _unpunctuated_start(text: str, start: int, topic: re.Match[str]) -> int:
    """A later start, where the text runs straight into the request: "it broke what is the sentiment"."""
    leads = (
        lead.start() for lead in _LEAD.finditer(text, start) if lead.start() < topic.start() <= lead.end()
    )
    lead = next(leads, start)
    return lead if _is_text(text[start:lead]) else start


def _only_frames(text: str) -> bool:
    return not _FRAME.sub("", text)


def _is_text(words: str) -> bool:
    """Whether words that run into a request are the text. Up to a colon, they are the request's."""
    enough = len(words.split()) >= FEWEST_WORDS and len(_FRAME.sub(" ", words).split()) > 1
    return enough and not words.endswith((":", "："))


def _unwrapped(payload: str) -> str:
    """Without a lead-in such as "here is the review:", and without quotation marks around it."""
    payload = payload.strip().removeprefix(": ").lstrip()
    inner = split_payload(payload)
    if inner and _only_frames(inner.instruction) and not _only_frames(inner.payload):
        payload = inner.payload
    quoted = _QUOTED.fullmatch(payload) or _REPORTED.fullmatch(payload)
    return (quoted[1] or quoted[2] or payload) if quoted else payload
