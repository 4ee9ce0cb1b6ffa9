"""The games themselves: their logs, feeds, words and snapshots."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TextClause,
    event,
    text,
)

metadata = MetaData()


def table_id(primary_key: bool = True) -> Column[int]:
    return Column("table_id", ForeignKey("tables.id", ondelete="CASCADE"), primary_key=primary_key)


tables = Table(
    "tables",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("folded", Text, nullable=False, unique=True),
    Column("game", Text, nullable=False),
    # These two repeat what the log says, so that no table has to be opened to find out.
    Column("archived", Boolean, nullable=False),
    Column("due", Double, index=True),  # When the next automatic move or deadline is due.
    # Null for a table in use. Any other is hidden, and its rows are removed from this time on: 0 once it is deleted,
    # and a little ahead while it is being imported.
    Column("purge_at", Double, index=True),
    sqlite_autoincrement=True,  # An id never returns, so a deleted table cannot be taken for its namesake.
)

log = Table(
    "log",
    metadata,
    table_id(),
    Column("seq", Integer, primary_key=True),
    Column("at", Double, nullable=False),
    Column("record", Text, nullable=False),
    sqlite_with_rowid=False,
)

# A deleted table's rows are removed bit by bit. Meanwhile a process that has it in memory must fail to write to it.
_REFUSE_DELETED = {
    "sqlite": [
        """CREATE TRIGGER refuse_deleted BEFORE INSERT ON log
        WHEN (SELECT purge_at FROM tables WHERE id = NEW.table_id) = 0
        BEGIN SELECT RAISE(ABORT, 'the table has been deleted'); END"""
    ],
    "postgresql": [
        """CREATE OR REPLACE FUNCTION refuse_deleted() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF (SELECT purge_at FROM tables WHERE id = NEW.table_id FOR KEY SHARE) = 0 THEN RAISE foreign_key_violation;
        END IF; RETURN NEW; END $$""",
        "CREATE TRIGGER refuse_deleted BEFORE INSERT ON log FOR EACH ROW EXECUTE FUNCTION refuse_deleted()",
    ],
}


@event.listens_for(log, "after_create")
def _add_trigger(_table: Table, connection: Connection, **_: object) -> None:
    for statement in _REFUSE_DELETED[connection.dialect.name]:
        connection.exec_driver_sql(statement)


# A query must repeat one of these, or SQLite will not use the index of those rows.
IN_PRIVATE_SCENE, MARKS_SCENE = text("scene != 0"), text("kind IN ('scene', 'summary')")


def _feed_index(column: str, rows: TextClause) -> Index:
    return Index(f"ix_feed_{column}", "table_id", "reader", column, "seq", sqlite_where=rows, postgresql_where=rows)


feed = Table(
    "feed",
    metadata,
    table_id(),
    Column("reader", Integer, primary_key=True),  # A seat, or 0 for the public.
    Column("seq", Integer, primary_key=True),  # Its place in that reader's feed, public entries included.
    Column("number", Integer, nullable=False),  # Its place among that reader's own rows.
    Column("origin", Integer, nullable=False),  # The log record that produced it.
    Column("part", Integer, nullable=False),  # Its place among that record's messages.
    Column("at", Double, nullable=False),
    Column("author", Integer, nullable=False),
    Column("kind", Text, nullable=False),
    Column("byline", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("scene", Integer, nullable=False),  # The private scene that it was told in, or 0.
    Column("quote", Integer),
    Column("struck", Boolean, nullable=False),
    Column("edited", Boolean, nullable=False),
    Column("citations", Text),  # Where the body shows kept words, as JSON.
    Column("reminds", Text),  # The key of the prompt that a reminder or a nudge is about.
    Column("folded", Text),  # For search, where lower-casing the text is not enough.
    Index("ix_feed_origin", "table_id", "origin"),
    _feed_index("scene", IN_PRIVATE_SCENE),
    _feed_index("kind", MARKS_SCENE),
    sqlite_with_rowid=False,
)

words = Table(
    "words",
    metadata,
    table_id(),
    Column("id", BigInteger, primary_key=True),
    Column("author", Integer, nullable=False),
    Column("text", Text, nullable=False),  # Empty once it is erased.
    Column("copied_from", BigInteger),  # The standing order that it came from.
    sqlite_with_rowid=False,
)

snapshots = Table(
    "snapshots",
    metadata,
    table_id(),
    Column("version", Text, primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("state", Text, nullable=False),
)

answers = Table(
    "answers",
    metadata,
    table_id(),
    Column("key", Text, primary_key=True),  # A digest of the seat and its idempotency key.
    Column("seat", Integer, nullable=False),  # 0 for the pause card, which is raised without a name.
    Column("origin", Integer),  # The record that the command made, if any.
    Column("command", Text),  # A digest of the command, if that is known.
    Column("answer", Text, nullable=False),  # Empty if a repeat is answered afresh.
    Column("day", Integer, nullable=False, server_default="0"),  # When it was given, in days since 1970.
    sqlite_with_rowid=False,
)
