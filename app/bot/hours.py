"""When the team is at work."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import count
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BeforeValidator, Field

from app.bot.fields import Section

_DAYS = "mon tue wed thu fri sat sun".split()
_DAY = timedelta(days=1)
_TO = r"\s*[-–~]\s*"
_DAY_RANGE = re.compile(rf"({'|'.join(_DAYS)})(?:{_TO}({'|'.join(_DAYS)}))?")
_CLOCK = r"(?:[01]?[0-9]|2[0-3]):[0-5][0-9]"
_SPAN = re.compile(rf"({_CLOCK}){_TO}({_CLOCK}|24:00)")


def _weekdays(written: str) -> list[int]:
    found = _DAY_RANGE.fullmatch(written.lower())
    if not found:
        raise ValueError(f"give a day or a range such as mon-fri, from {', '.join(_DAYS)}")
    first, last = _DAYS.index(found[1]), _DAYS.index(found[2] or found[1])
    return [(first + step) % 7 for step in range((last - first) % 7 + 1)]


def _spans(written: str) -> list[tuple[timedelta, timedelta]]:
    """Counted from midnight. A span that ends before it starts runs into the next day."""
    spans = []
    for span in written.split(","):
        found = _SPAN.fullmatch(span.strip())
        if not found:
            raise ValueError("give 24-hour times, as in 09:00-18:00 or 09:00-12:00, 13:00-18:00")
        start, end = (timedelta(hours=int(at[:-3]), minutes=int(at[-2:])) for at in found.groups())
        if start == end:
            raise ValueError("the span is empty. A whole day is 00:00-24:00")
        spans.append((start, end if end > start else end + _DAY))
    return spans


def _are_days(written: str) -> str:
    _weekdays(written)
    return written


def _are_spans(written: object) -> str:
    text = ", ".join(map(str, written)) if isinstance(written, list) else str(written)
    _spans(text)
    return text


def _is_zone(name: str) -> str:
    if name not in available_timezones():
        raise ValueError(f"{name} is not a time zone such as Asia/Seoul or Europe/London")
    return name


def _as_date(written: object) -> date:
    try:
        return date.fromisoformat(str(written))
    except ValueError:
        raise ValueError(f"{written} is not a date such as 2027-12-25") from None


Days = Annotated[str, AfterValidator(_are_days)]
Spans = Annotated[str, BeforeValidator(_are_spans)]


class OfficeHours(Section):
    time_zone: Annotated[str, AfterValidator(_is_zone)]
    open: dict[Days, Spans] = Field(min_length=1)
    closed: list[Annotated[date, BeforeValidator(_as_date)]] = []  # no shift starts on these dates

    def back_at(self, now: datetime) -> datetime | None:
        """When the next shift starts, in the team's time zone. None during a shift."""
        local = now.astimezone(ZoneInfo(self.time_zone))
        start = next(start for start, end in self._shifts(local.date() - _DAY) if local < end)
        return start if local < start else None

    def _shifts(self, since: date) -> Iterator[tuple[datetime, datetime]]:
        for day in (since + _DAY * days for days in count()):
            if day not in self.closed:
                midnight = datetime.combine(day, time(), ZoneInfo(self.time_zone))
                today = [spans for days, spans in self.open.items() if day.weekday() in _weekdays(days)]
                for start, end in sorted(span for spans in today for span in _spans(spans)):
                    yield midnight + start, midnight + end
