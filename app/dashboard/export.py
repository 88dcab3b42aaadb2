"""A period's conversations as CSV, one a row. It reads no message, so it holds no message text."""

import csv
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from io import StringIO
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import select, tuple_

from app.dashboard.period import Period
from app.dashboard.standing import standing
from app.files.writing import inert
from app.storage.database import Database
from app.storage.tables import ConversationRow, in_utc, now
from nlp.entities.masking import mask

PAGE = 2000


def export(database: Database, period: Period, active_minutes: int) -> Iterator[str]:
    """Each page is its own transaction, so a slow download holds no connection and delays no erasure."""
    row = ConversationRow
    query = select(
        row.id,
        row.created_at,
        standing(now() - timedelta(minutes=active_minutes)).label("standing"),
        *(row.state, row.intent, row.language, row.sentiment, row.customer),
        *(row.team, row.priority, row.reason, row.owner),
        *(row.handed_off_at, row.first_reply_at, row.updated_at),
    )
    query = page = query.where(period.includes()).order_by(row.created_at, row.id).limit(PAGE)
    # Without the byte-order mark, Excel reads Korean in the computer's own code page.
    lines = "\ufeff" + _lines([query.selected_columns.keys()])
    while True:
        with database.reading() as session:
            rows = session.execute(page).all()
        yield lines + _lines(_cells(one._asdict(), period.zone) for one in rows)
        if len(rows) < PAGE:
            return
        lines, page = "", query.where(tuple_(row.created_at, row.id) > (rows[-1].created_at, rows[-1].id))


def _cells(fields: dict[str, Any], zone: ZoneInfo) -> Iterator[str]:
    fields["customer"] = mask(fields["customer"] or "")  # a shop may know people by a resident number
    for cell in fields.values():
        if isinstance(cell, datetime):
            yield in_utc(cell).astimezone(zone).strftime("%Y-%m-%d %H:%M:%S")
        else:
            yield inert(cell)


def _lines(rows: Iterable[Iterable[str]]) -> str:
    text = StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
