"""The first schema."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, Text

revision = "0001"
down_revision = None


def _table_id(primary_key: bool = True) -> Column[int]:
    return Column("table_id", Integer, ForeignKey("tables.id", ondelete="CASCADE"), primary_key=primary_key)


def upgrade() -> None:
    op.create_table(
        "tables",
        Column("id", Integer, primary_key=True),
        Column("name", Text, nullable=False),
        Column("folded", Text, nullable=False, unique=True),
        Column("game", Text, nullable=False),
        Column("archived", Boolean, nullable=False),
        Column("due", Double, index=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "log",
        _table_id(),
        Column("seq", Integer, primary_key=True),
        Column("at", Double, nullable=False),
        Column("record", Text, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "feed",
        _table_id(),
        *(Column(name, Integer, primary_key=True) for name in ("reader", "seq")),
        *(Column(name, Integer, nullable=False) for name in ("number", "origin", "part")),
        Column("at", Double, nullable=False),
        Column("author", Integer, nullable=False),
        *(Column(name, Text, nullable=False) for name in ("kind", "byline", "body", "scene")),
        Column("quote", Integer),
        *(Column(name, Boolean, nullable=False) for name in ("struck", "edited")),
        Column("folded", Text),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_feed_origin", "feed", ["table_id", "origin"])
    op.create_table(
        "snapshots",
        _table_id(),
        Column("version", Text, primary_key=True),
        Column("seq", Integer, primary_key=True),
        Column("state", Text, nullable=False),
    )
    op.create_table(
        "answers",
        _table_id(),
        Column("seat", Integer, primary_key=True),
        Column("key", Text, primary_key=True),
        Column("origin", Integer),
        Column("answer", Text, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "keys",
        Column("digest", Text, primary_key=True),
        Column("purpose", Text, nullable=False),
        Column("account", Text, index=True),
        _table_id(primary_key=False),
        Column("seat", Integer),
        Column("detail", Text, nullable=False),
        Column("expires", Double),
    )
    op.create_index("ix_keys_table_id", "keys", ["table_id"])
    op.create_table(
        "members",
        _table_id(),
        Column("seat", Integer, primary_key=True),
        Column("account", Text, primary_key=True, index=True),
        Column("seen", Integer, nullable=False),
    )
    op.create_table(
        "mailboxes",
        Column("account", Text, primary_key=True),
        Column("address", Text, nullable=False),
        Column("confirmed", Boolean, nullable=False),
        Column("stop", Text, nullable=False, unique=True),
        Column("due", Double, index=True),
        Column("failures", Integer, nullable=False),
    )
    op.create_table(
        "mailed",
        _table_id(),
        Column("seat", Integer, primary_key=True),
        Column("account", Text, ForeignKey("mailboxes.account", ondelete="CASCADE"), primary_key=True, index=True),
        *(Column(name, Integer, nullable=False) for name in ("head", "seq")),
        Column("awaited", Text, nullable=False),
    )
    op.create_table(
        "mail_requests",
        Column("id", Integer, primary_key=True),
        *(Column(name, Text, nullable=False) for name in ("account", "digest")),
        Column("at", Double, nullable=False),
    )
    op.create_table(
        "channels",
        Column("place", Text, primary_key=True),
        _table_id(primary_key=False),
        Column("open", Boolean, nullable=False),
        Column("talk", Text, nullable=False),
        Column("seen", Integer, nullable=False),
        *(Column(name, Text, nullable=False) for name in ("heard", "called")),
    )
