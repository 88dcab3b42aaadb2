"""How a customer says whether an answer helped. Thanks alone say neither."""

import re

CHIPS = [{"en": "That solved it", "ko": "해결됐어요"}, {"en": "That didn't help", "ko": "도움이 안 됐어요"}]

_FLAGS = re.IGNORECASE | re.VERBOSE
_LONGEST = 200
_POLITE = r"""(?:yes|yeah|yep|ok(?:ay)?|great|perfect|awesome|oh|sorry|but|thanks?(?:\ you)?|thx|cheers|bye
    |a\ lot|(?:so|very)\ much|now|네|넵|예|아|오|이제|덕분에|잘|다|정말|죄송(?:한데|하지만)
    |감사(?:합니다|해요)|고맙습니다|고마워요?|[ㅎㅋㅠㅜ])"""
_THAT = r"(?:(?:that|this|it|your)(?:\ answer)?)"
_NOT = r"(?:\ not|n['’]?t)"
_PROBLEM = r"(?:it|that|(?:my|the)\ (?:problem|issue|question))"

_SOLVED = re.compile(
    rf"""\W*(?:{_POLITE}\W*)*
    (?:{_THAT}\ (?:has\ )?(?:solve[ds]|fixe[ds]|resolve[ds]|answer(?:ed|s)|sorted)\ {_PROBLEM}
    | {_THAT}\ (?:really\ )?(?:worked|works\ now|helped|helps|did\ (?:it|the\ trick))
    | {_THAT}(?:['’]s|\ is|\ was)\ (?:(?:very\ |really\ )?helpful
        |(?:just\ |exactly\ )?(?:what|all)\ I\ needed)
    | (?:all\ |(?:{_PROBLEM}|problem|issue)(?:['’]s|\ is)?\ )?(?:solved|resolved|fixed|sorted)
    | (?:(?:문제|궁금증)[가이는]?\s?)?(?:잘\s?)?
        해결(?:이?\s?(?:됐|되었|했)(?:어요?|습니다|네요|음|다)|\s?완료|됨)?
    | 도움이?\s?(?:많이\s?)?(?:됐|되었)(?:어요?|습니다|네요))
    (?:\W*{_POLITE})*\W*""",
    _FLAGS,
)
_UNHELPFUL = re.compile(
    rf"""\W*(?:(?:no|nope|아니요|아뇨|{_POLITE})\W*)*
    (?:(?:{_THAT}\ )?(?:still\ )?(?:did|does){_NOT}\ (?:really\ )?
        (?:help|work|(?:answer|solve|fix)\ (?:{_PROBLEM}|anything))
    | {_THAT}(?:['’]s|\ is|\ was){_NOT}\ (?:very\ )?(?:helpful|what\ I\ (?:asked|meant|needed))
    | (?:still\ )?not\ (?:helpful|solved) | still\ not\ working | unhelpful
    | I(?:['’]ve)?\ already\ tried\ that
    | (?:(?:전혀|별로|하나도|아직|그\s?답변은?)\s?)?(?:도움|해결)[이은]?\s?(?:(?:전혀|별로|하나도)\s?)?
        (?:안\s?[되돼됐됩됨]|되지\s?않)\w*
    | (?:여전히|그래도|해\s?봤는데도?)\s?안\s?[되돼됩]\w* | 그게\s?아니\w*)
    (?:\ me)?(?:\ at\ all)?\b(?:\W*{_POLITE}\b)*\W*""",
    _FLAGS,
)


def says_solved(text: str) -> bool:
    return len(text) <= _LONGEST and "?" not in text and bool(_SOLVED.fullmatch(text))


def says_unhelpful(text: str) -> bool:
    return len(text) <= _LONGEST and bool(_UNHELPFUL.fullmatch(text))


def begins_unhelpful(text: str) -> bool:
    return bool(_UNHELPFUL.match(text[:_LONGEST]))
