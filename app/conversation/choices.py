"""Which "did you mean" choice a message picks."""

import re
from collections.abc import Mapping, Sequence

from nlp.intent.ngrams import words_of

_ORDINALS = ["1|1st|one|first|첫", "2|2nd|two|second|두|둘", "3|3rd|three|third|세|셋"]
_PICKS = [
    re.compile(
        rf"\W*(?:the |number |option |no\. ?)?(?:{ordinal})\s?(?:번째|번|째)?"
        r"(?: one| option| ?거| ?것)?(?:,? please|이?요|입니다|으로요?)?\W*"
    )
    for ordinal in _ORDINALS
]
_YES = re.compile(
    r"\W*(?:(?:yes|yeah|yep|right|correct|exactly|please|that one|네|넵|예|응|맞[아습]\w*)\W*)+"
)
_LONGEST = 200


def picked(text: str, offered: Sequence[str], titles: Mapping[str, Mapping[str, str]]) -> str | None:
    said = text.strip().casefold()
    if not offered or len(said) > _LONGEST:
        return None
    if len(offered) == 1 and _YES.fullmatch(said):
        return offered[0]
    for name, pick in zip(offered, _PICKS, strict=False):
        if pick.fullmatch(said) or words_of(said) in map(words_of, titles[name].values()):
            return name
    return None
