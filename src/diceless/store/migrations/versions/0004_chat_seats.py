"""Let the bots remember whom each seat expects to write to, and the words that they hold for it."""

from alembic import op
from sqlalchemy import Column, ForeignKey, Integer, Text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "chat_seats",
        Column("table_id", Integer, ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True),
        Column("seat", Integer, primary_key=True),
        Column("network", Text, primary_key=True),
        Column("memory", Text, nullable=False),
    )
