"""Name each device, end invitations when someone is removed, and remember who was signed out of a seat."""

from alembic import op
from sqlalchemy import Column, Double, ForeignKey, Integer, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("keys", Column("made", Double))
    op.add_column("keys", Column("device", Text, nullable=False, server_default=""))
    op.add_column("keys", Column("removals", Integer, nullable=False, server_default="0"))
    op.create_table(
        "former_members",
        Column("table_id", Integer, ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True),
        Column("seat", Integer, primary_key=True),
        Column("account", Text, primary_key=True),
        Column("seen", Integer, nullable=False),
        Column("parting", Text, nullable=False),
    )
    op.create_table("installation", Column("name", Text, primary_key=True), Column("value", Text, nullable=False))
    op.execute("DELETE FROM keys WHERE purpose = 'host'")  # These links could be used again and again.
