"""Conversations, their messages and attachments."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "conversations",
        sa.Column("id", sa.String(32)),
        sa.Column("token_hash", sa.String(64), nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("memory", sa.JSON, nullable=False),
        sa.Column("last_number", sa.Integer, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("team", sa.Text),
        sa.Column("priority", sa.String(16)),
        sa.Column("reason", sa.String(32)),
        sa.Column("handed_off_at", sa.DateTime(timezone=True)),
        sa.Column("queued_at", sa.DateTime(timezone=True)),
        sa.Column("first_reply_at", sa.DateTime(timezone=True)),
        sa.Column("owner", sa.Text),
        sa.Column("customer", sa.Text),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("intent", sa.Text),
        sa.Column("language", sa.String(8)),
        sa.Column("sentiment", sa.String(16)),
        sa.Column("progress", sa.String(16), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_conversations_id"),
    )
    for column in ("state", "customer", "updated_at"):
        op.create_index(f"ix_conversations_{column}", "conversations", [column])
    op.create_table(
        "messages",
        sa.Column("conversation_id", sa.String(32)),
        sa.Column("number", sa.Integer),
        sa.Column("role", sa.String(16), nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("data", sa.JSON, nullable=False),
        sa.Column("id_hash", sa.String(64)),
        sa.Column("pending", sa.Boolean, nullable=False),
        sa.Column("author", sa.Text),
        sa.Column("answers", sa.Integer),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("conversation_id", "number", name="pk_messages_conversation_id_number"),
        sa.UniqueConstraint("conversation_id", "id_hash", name="uq_messages_conversation_id_id_hash"),
        sa.ForeignKeyConstraint(
            ["conversation_id"], ["conversations.id"], name="fk_messages_conversation_id", ondelete="CASCADE"
        ),
    )
    op.create_table(
        "staff",
        sa.Column("name", sa.Text),
        sa.Column("role", sa.String(16), nullable=False),
        sa.Column("password_hash", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_staff_name"),
    )
    op.create_table(
        "sessions",
        sa.Column("token_hash", sa.String(64)),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("token_hash", name="pk_sessions_token_hash"),
        sa.ForeignKeyConstraint(["name"], ["staff.name"], name="fk_sessions_name", ondelete="CASCADE"),
    )
    op.create_table(
        "sign_ins",
        sa.Column("id", sa.String(32)),
        sa.Column("name_hash", sa.String(64), nullable=False),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_sign_ins_id"),
    )
    op.create_table(
        "attachments",
        sa.Column("conversation_id", sa.String(32)),
        sa.Column("number", sa.Integer),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("media_type", sa.Text, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("conversation_id", "number", name="pk_attachments_conversation_id_number"),
        sa.ForeignKeyConstraint(
            ["conversation_id", "number"],
            ["messages.conversation_id", "messages.number"],
            name="fk_attachments_conversation_id_number",
            ondelete="CASCADE",
        ),
    )
