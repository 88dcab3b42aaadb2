"""Count conversations by standing: in all, by day, and by intent, language and sentiment."""

from collections import defaultdict
from datetime import date, timedelta
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import SQLColumnExpression, func, select
from sqlalchemy.orm import Session

from app.dashboard.period import Period
from app.dashboard.standing import STANDINGS, Standing, standing
from app.dashboard.waiting import Waiting, waiting
from app.storage.database import Database
from app.storage.tables import ConversationRow, now

Counts = dict[Standing, int]


class Group(BaseModel):
    name: str | None = Field(description="Null for the conversations that have none.")
    total: int
    counts: Counts


class Figures(BaseModel):
    start: date
    end: date
    time_zone: str
    active_minutes: int
    total: int
    counts: Counts
    shares: dict[Standing, float] = Field(description="Each count over `total`, active ones included.")
    days: list[Group] = Field(description="Every day of the range, named by its date.")
    intents: list[Group] = Field(description="The largest first, as with languages and sentiments.")
    languages: list[Group]
    sentiments: list[Group]
    waiting: Waiting


def figures(database: Database, period: Period, active_minutes: int) -> Figures:
    moment, row = now(), ConversationRow

    def count(session: Session, *keys: SQLColumnExpression[Any]) -> list[Any]:
        # Through a subquery, as PostgreSQL cannot group by an expression that has parameters.
        each = select(*keys, standing(moment - timedelta(minutes=active_minutes)).label("standing"))
        columns = each.where(period.includes()).subquery().columns
        return list(session.execute(select(*columns, func.count()).group_by(*columns)))

    with database.reading() as session:
        by_day = count(session, period.day_number().label("day"))
        by_kind = count(session, row.intent, row.language, row.sentiment)
        waits = waiting(session, period.includes(), moment)

    daily = _sum_by(by_day, 0)
    counts = {name: sum(day[name] for day in daily.values()) for name in STANDINGS}
    total, days = sum(counts.values()), period.days
    return Figures(
        start=days[0],
        end=days[-1],
        time_zone=period.time_zone,
        active_minutes=active_minutes,
        total=total,
        counts=counts,
        shares={name: number / (total or 1) for name, number in counts.items()},
        days=[_group(day.isoformat(), daily[number]) for number, day in enumerate(days)],
        intents=_largest_first(_sum_by(by_kind, 0)),
        languages=_largest_first(_sum_by(by_kind, 1)),
        sentiments=_largest_first(_sum_by(by_kind, 2)),
        waiting=waits,
    )


def _sum_by(rows: list[Any], key: int) -> defaultdict[Any, Counts]:
    """Each row is its keys, a standing and a count."""
    sums: defaultdict[Any, Counts] = defaultdict(lambda: dict.fromkeys(STANDINGS, 0))
    for *keys, name, number in rows:
        sums[keys[key]][name] += number
    return sums


def _group(name: str | None, counts: Counts) -> Group:
    return Group(name=name, total=sum(counts.values()), counts=counts)


def _largest_first(sums: dict[str | None, Counts]) -> list[Group]:
    groups = (_group(name, counts) for name, counts in sums.items())
    return sorted(groups, key=lambda group: (-group.total, group.name or ""))
