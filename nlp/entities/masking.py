"""Find card numbers and Korean resident numbers, and hide their digits without moving any offset."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from stdnum import luhn

from nlp.entities.entity import Entity

CARD = "CARD"
RESIDENT_NUMBER = "RESIDENT_NUMBER"

_GAP = r"[\s.．·\-－‐-―−\u200b]{1,3}"
# A run of stars is a number that was masked before.
_RUN = re.compile(rf"\d+(?:{_GAP}\d+)*|\*+(?:{_GAP}\*+)*")
_GROUP = re.compile(r"\d+|\*+")
_DIGIT = re.compile(r"\d")

_RESIDENT_SHAPES = {(13,), (6, 7), (6, 1, 6), (2, 2, 2, 7)}
_FOUR_GROUPS = {(4, 4, 4, 3), (4, 4, 4, 4), (4, 4, 4, 5)}
_CARD_SHAPES = {
    *_FOUR_GROUPS,
    *((length,) for length in range(13, 20)),
    *[(8, 8), (4, 6, 4), (4, 6, 5), (4, 4, 4, 2), (4, 4, 4, 4, 3)],
}
# The first digits and the lengths that card networks issue. Korean domestic cards begin with 9.
_ISSUED = re.compile(r"(?:2[2-7]|[3-689]\d)\d{14}|3[47]\d{13}|3[0689]\d{12}|4\d{12}|[46]\d{18}")

# What the words just before a number call it.
_LEAD = 30
_IS = r"(?:\s*(?:number|num|no|id|is|was|번호|[은는이가]))*[\s:：#.=-]*$"
_CALLED = {
    CARD: re.compile(rf"(?:card|visa|amex|카드){_IS}", re.IGNORECASE),
    RESIDENT_NUMBER: re.compile(
        rf"(?:resident|registration|rrn|주민|외국인)\s?(?:등록)?{_IS}", re.IGNORECASE
    ),
    "other": re.compile(
        rf"(?:order|tracking|invoice|serial|imei|주문|송장|등기|접수|예약){_IS}|(?-i:[A-Z]-?|\+)$",
        re.IGNORECASE,
    ),
}
_CARD_AFTER = re.compile(r" is (?:my|the) (?:\w+ )?card|\s?[이가]?\s?(?:제|내)?\s?카드\s?번호", re.IGNORECASE)


def mask(text: str) -> str:
    """The text at the same length, with a `*` for each digit of a card or resident number."""
    pieces, done = [], 0
    for number in find_private_numbers(text):
        pieces += [text[done : number.start], _DIGIT.sub("*", number.text)]
        done = number.end
    return "".join([*pieces, text[done:]])


def find_private_numbers(text: str) -> Iterator[Entity]:
    """In order, masked or not."""
    for run in _RUN.finditer(text):
        if len(run[0]) >= 13:
            lead = text[max(0, run.start() - _LEAD) : run.start()]
            called = next((label for label, words in _CALLED.items() if words.search(lead)), None)
            if not called and _CARD_AFTER.match(text, run.end()):
                called = CARD
            yield from _Run(text, list(_GROUP.finditer(text, *run.span())), called).numbers()


@dataclass(frozen=True)
class _Run:
    """Groups of digits with little between them. A card number may be followed by its expiry date."""

    text: str
    groups: list[re.Match[str]]
    called: str | None

    def numbers(self) -> Iterator[Entity]:
        lengths = tuple(len(group[0]) for group in self.groups)
        if sum(lengths) == 22 and lengths[:5] == (4,) * 5 and self.groups[0][0].startswith("9"):
            return  # a US postal tracking number
        first = 0
        while first < len(lengths):
            ends = range(first + 1, min(first + 5, len(lengths)) + 1)
            for last in [*ends, len(lengths)] if first == 0 else ends:
                if label := self._label(first, last, lengths[first:last]):
                    start, end = self.groups[first].start(), self.groups[last - 1].end()
                    yield Entity(label=label, start=start, end=end, text=self.text[start:end], score=1)
                    first = last
                    break
            else:
                first += 1

    def _label(self, first: int, last: int, shape: tuple[int, ...]) -> str | None:
        if not 13 <= sum(shape) <= 19:
            return None
        called = self.called if first == 0 else None
        whole = len(shape) == len(self.groups)
        card_shaped = shape in _CARD_SHAPES or (whole and (called == CARD or sum(shape) in (15, 16)))
        digits = "".join(group[0] for group in self.groups[first:last])
        if "*" in digits:
            return RESIDENT_NUMBER if shape in _RESIDENT_SHAPES else CARD if card_shaped else None
        digits = "".join(str(int(digit)) for digit in digits)  # full-width digits too
        if shape in _RESIDENT_SHAPES and (
            called == RESIDENT_NUMBER or (called != "other" and _begins_with_birth(digits))
        ):
            return RESIDENT_NUMBER
        if not card_shaped:
            return None
        if called == CARD:
            return CARD
        if _ISSUED.fullmatch(digits) and luhn.is_valid(digits):
            # One number in ten passes the check by chance, but few others are written in fours.
            return CARD if called != "other" or (whole and shape in _FOUR_GROUPS) else None
        begins_with_year = digits.startswith("20")
        mistyped = shape in _FOUR_GROUPS and self._stands_apart(first, last) and not begins_with_year
        return CARD if mistyped and called != "other" else None

    def _stands_apart(self, first: int, last: int) -> bool:
        """Evenly spaced on one line, and no part of a longer number in fours."""
        gaps = {self._gap_before(index) for index in range(first + 1, last)}
        neighbours = [(first - 1, first), (last, last)]
        continued = any(
            0 <= index < len(self.groups)
            and len(self.groups[index][0]) == 4
            and self._gap_before(gap) in gaps
            for index, gap in neighbours
        )
        return len(gaps) == 1 and "\n" not in min(gaps) and not continued

    def _gap_before(self, index: int) -> str:
        return self.text[self.groups[index - 1].end() : self.groups[index].start()]


def _begins_with_birth(digits: str) -> bool:
    """The seventh digit gives the century. Numbers issued since October 2020 have no check digit."""
    if digits[6] in "09":
        return False
    century = 1900 if digits[6] in "1256" else 2000
    try:
        return date(century + int(digits[:2]), int(digits[2:4]), int(digits[4:6])) <= date.today()
    except ValueError:
        return False
