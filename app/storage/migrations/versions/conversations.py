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
    for column in ("state", "customer", "created_at", "updated_at"):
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
    op.create_table(
        "labels",
        sa.Column("conversation_id", sa.String(32)),
        sa.Column("number", sa.Integer),
        sa.Column("id", sa.String(16), nullable=False),
        sa.Column("intent", sa.Text, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("conversation_id", "number", name="pk_labels_conversation_id_number"),
        sa.ForeignKeyConstraint(
            ["conversation_id", "number"],
            ["messages.conversation_id", "messages.number"],
            name="fk_labels_conversation_id_number",
            ondelete="CASCADE",
        ),
    )
    op.create_table(
        "new_intents",
        sa.Column("name", sa.Text),
        sa.Column("definition", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_new_intents_name"),
    )
    op.create_table(
        "bot_versions",
        sa.Column("number", sa.Integer, autoincrement=False),
        sa.Column("origin", sa.String(16), nullable=False),
        sa.Column("author", sa.Text),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("headline", sa.Text, nullable=False),
        sa.Column("comparison", sa.JSON),
        sa.Column("labels", sa.JSON, nullable=False),
        sa.Column("borrowed", sa.JSON, nullable=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("checksum", sa.String(64), nullable=False),
        sa.Column("archive", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_bot_versions_number"),
    )
    bot_state = op.create_table(
        "bot_state",
        sa.Column("id", sa.Integer, autoincrement=False),
        sa.Column("history", sa.JSON, nullable=False),
        sa.Column("source", sa.String(64)),
        sa.Column("run", sa.String(32)),
        sa.Column("run_seen_at", sa.Double),
        sa.Column("run_error", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_bot_state_id"),
    )
    op.bulk_insert(bot_state, [{"id": 1, "history": []}])
