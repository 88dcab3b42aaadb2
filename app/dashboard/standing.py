"""The formula that puts each conversation in exactly one standing. Every figure and export uses it."""

from datetime import datetime
from typing import Literal, get_args

from sqlalchemy import ColumnElement, case

from app.storage.tables import ConversationRow

Standing = Literal["solved", "unconfirmed", "abandoned", "handed_off", "active"]
STANDINGS: tuple[Standing, ...] = get_args(Standing)


def standing(active_since: datetime) -> ColumnElement[Standing]:
    """The first line that fits. Silence never makes a conversation solved."""
    return case(
        (ConversationRow.handed_off_at.is_not(None), "handed_off"),
        (ConversationRow.progress == "solved", "solved"),
        (ConversationRow.updated_at >= active_since, "active"),
        (ConversationRow.progress == "answered", "unconfirmed"),
        else_="abandoned",
    )
