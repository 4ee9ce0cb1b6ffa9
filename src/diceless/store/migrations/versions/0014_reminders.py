"""Which prompt a reminder or a nudge is about."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("feed", Column("reminds", Text))
