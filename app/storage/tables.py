"""The schema. A change here needs a revision in `migrations/versions`."""

from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import (
    JSON,
    DateTime,
    ForeignKey,
    ForeignKeyConstraint,
    MetaData,
    String,
    Text,
    UniqueConstraint,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

State = Literal["bot", "waiting", "agent", "closed"]
Role = Literal["customer", "bot", "agent"]


def now() -> datetime:
    return datetime.now(UTC)


class Row(DeclarativeBase):
    # SQLite can only alter a constraint that has a name.
    metadata = MetaData(
        naming_convention={kind: f"{kind}_%(table_name)s_%(column_0_N_name)s" for kind in ("pk", "fk", "uq")}
    )


class ConversationRow(Row):
    __tablename__ = "conversations"

    id: Mapped[str] = mapped_column(String(32), primary_key=True)
    token_hash: Mapped[str] = mapped_column(String(64))
    state: Mapped[State] = mapped_column(String(16))
    memory: Mapped[dict[str, Any]] = mapped_column(JSON)
    # Messages are numbered per conversation, as a database's own ids can commit out of order.
    last_number: Mapped[int]
    created_at: Mapped[datetime] = mapped_column(DateTime(timezone=True), default=now)

    # Set by a hand-off.
    team: Mapped[str | None] = mapped_column(Text)
    priority: Mapped[str | None] = mapped_column(String(16))
    reason: Mapped[str | None] = mapped_column(String(32))
    handed_off_at: Mapped[datetime | None] = mapped_column(DateTime(timezone=True))


class MessageRow(Row):
    __tablename__ = "messages"
    __table_args__ = (UniqueConstraint("conversation_id", "id_hash"),)

    conversation_id: Mapped[str] = mapped_column(
        ForeignKey(ConversationRow.id, ondelete="CASCADE"), primary_key=True
    )
    number: Mapped[int] = mapped_column(primary_key=True)
    role: Mapped[Role] = mapped_column(String(16))
    text: Mapped[str] = mapped_column(Text)
    data: Mapped[dict[str, Any]] = mapped_column(JSON)
    id_hash: Mapped[str | None] = mapped_column(String(64))  # of the sender's `message_id`
    pending: Mapped[bool] = mapped_column(default=False)  # the bot has yet to answer it
    answers: Mapped[int | None]  # for a bot's reply, the number of the customer's message
    created_at: Mapped[datetime] = mapped_column(DateTime(timezone=True), default=now)


class AttachmentRow(Row):
    __tablename__ = "attachments"
    __table_args__ = (
        ForeignKeyConstraint(
            ["conversation_id", "number"], [MessageRow.conversation_id, MessageRow.number], ondelete="CASCADE"
        ),
    )

    conversation_id: Mapped[str] = mapped_column(String(32), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(Text)
    media_type: Mapped[str] = mapped_column(Text)
    content: Mapped[bytes]
