"""A range of days in the viewer's time zone. A conversation belongs to the day on which it began."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field, field_validator, model_validator
from sqlalchemy import ColumnElement, and_, case, literal

from app.storage.tables import ConversationRow

USUAL_DAYS, MOST_DAYS = 30, 731
Day = Annotated[date, Field(ge=date(1970, 1, 1), le=date(2999, 12, 31))]


class Period(BaseModel):
    time_zone: str = Field("UTC", description="An IANA name, such as `Asia/Seoul`.")
    start: Day | None = Field(None, description=f"The first day. Without it, {USUAL_DAYS} days are shown.")
    end: Day | None = Field(None, description="The last day, included. Without it, today.")

    @field_validator("time_zone")
    @classmethod
    def _is_known(cls, name: str) -> str:
        try:
            return ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            raise ValueError("no such time zone; write a name such as Asia/Seoul") from None

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        self.end = self.end or datetime.now(self.zone).date()
        self.start = self.start or self.end - timedelta(USUAL_DAYS - 1)
        if self.start > self.end:
            raise ValueError("start is after end")
        if (self.end - self.start).days >= MOST_DAYS:
            raise ValueError(f"start and end may span {MOST_DAYS} days")
        return self

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def days(self) -> list[date]:
        assert self.start and self.end
        return [self.start + timedelta(offset) for offset in range((self.end - self.start).days + 1)]

    def includes(self) -> ColumnElement[bool]:
        first, last = self.days[0], self.days[-1]
        began = ConversationRow.created_at
        return and_(began >= self._midnight(first), began < self._midnight(last + timedelta(1)))

    def day_number(self) -> ColumnElement[int]:
        """An index into `days`. SQLite knows no time zones, so this is a binary search among midnights."""
        days = self.days

        def between(low: int, high: int) -> ColumnElement[int]:
            if high - low == 1:
                return literal(low)
            middle = (low + high) // 2
            earlier = ConversationRow.created_at < self._midnight(days[middle])
            return case((earlier, between(low, middle)), else_=between(middle, high))

        return between(0, len(days))

    def _midnight(self, day: date) -> datetime:
        return datetime.combine(day, time(), self.zone).astimezone(UTC)
