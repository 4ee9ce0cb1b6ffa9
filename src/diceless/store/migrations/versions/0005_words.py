"""People's words leave the log for a table of their own, and an entry knows its scene by id."""

from collections import defaultdict
from typing import Any

from alembic import op
from msgspec import json
from msgspec.structs import asdict
from sqlalchemy import BigInteger, Boolean, Column, Connection, Double, ForeignKey, Integer, Table, Text, text

from diceless.store.games.feeds import stored
from diceless.store.migrations.extract_words import OldEntry, WordExtractor

revision = "0005"
down_revision = "0004"

_AT_ONCE = 500  # records
_RECORDS = text(f"SELECT seq, record FROM log WHERE table_id = :id AND seq > :after ORDER BY seq LIMIT {_AT_ONCE}")
_ROWS = text("SELECT * FROM feed WHERE table_id = :id AND origin > :after AND origin <= :last ORDER BY part, reader")
_REWRITE = text("UPDATE log SET record = :record WHERE table_id = :id AND seq = :seq")


def _table_id() -> Column[int]:
    return Column("table_id", Integer, ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    words = op.create_table(
        "words",
        _table_id(),
        Column("id", BigInteger, primary_key=True),
        Column("author", Integer, nullable=False),
        Column("text", Text, nullable=False),
        Column("copied_from", BigInteger),
        sqlite_with_rowid=False,
    )
    feed = op.create_table(
        "new_feed",
        _table_id(),
        *(Column(name, Integer, primary_key=True) for name in ("reader", "seq")),
        *(Column(name, Integer, nullable=False) for name in ("number", "origin", "part")),
        Column("at", Double, nullable=False),
        Column("author", Integer, nullable=False),
        *(Column(name, Text, nullable=False) for name in ("kind", "byline", "body")),
        Column("scene", Integer, nullable=False),
        Column("quote", Integer),
        *(Column(name, Boolean, nullable=False) for name in ("struck", "edited")),
        *(Column(name, Text) for name in ("citations", "folded")),
        sqlite_with_rowid=False,
    )
    connection = op.get_bind()
    for table, game in connection.execute(text("SELECT id, game FROM tables")).all():
        extractor, after = WordExtractor(game), 0
        while records := connection.execute(_RECORDS, {"id": table, "after": after}).all():
            _move(connection, extractor, table, [(seq, record) for seq, record in records], words, feed)
            after = records[-1].seq
    op.execute("DELETE FROM snapshots")
    op.drop_table("feed")
    op.rename_table("new_feed", "feed")
    op.create_index("ix_feed_origin", "feed", ["table_id", "origin"])


def _move(
    connection: Connection,
    extractor: WordExtractor,
    table: int,
    records: list[tuple[int, str]],
    words: Table,
    feed: Table,
) -> None:
    told: defaultdict[int, defaultdict[int, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for row in connection.execute(_ROWS, {"id": table, "after": records[0][0] - 1, "last": records[-1][0]}):
        told[row.origin][row.part].append(row)
    kept, rows, rewritten = [], [], []
    for seq, old in records:
        parts = list(told[seq].values())
        entries = [_entry(copies) for copies in parts]
        try:
            record = json.decode(old)
            kept += [asdict(each) | {"table_id": table} for each in extractor.record(seq, record, entries)]
            if (new := json.encode(record).decode()) != old:
                rewritten.append({"id": table, "seq": seq, "record": new})
        except (LookupError, TypeError, AttributeError, ValueError):
            pass  # A damaged record stops its own table when that is opened, and must not stop the others' upgrade.
        for entry, copies in zip(entries, parts, strict=True):
            changes = {"scene": entry.scene_id, "citations": stored(entry.citations)}
            rows += [dict(row._mapping) | changes for row in copies]
    for statement, values in ((words.insert(), kept), (feed.insert(), rows), (_REWRITE, rewritten)):
        if values:
            connection.execute(statement, values)


def _entry(copies: list[Any]) -> OldEntry:
    row = copies[0]
    readers = tuple(each.reader for each in copies if each.reader)
    return OldEntry(readers, row.kind, row.author, row.byline, row.body, row.scene)
