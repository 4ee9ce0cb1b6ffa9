"""One table's log and feeds as a whole: read at one moment, or written in one transaction."""

import pickle
from collections.abc import Callable, Iterator
from itertools import chain, groupby, starmap
from typing import IO, Any, Generic, TypeVar

from msgspec.structs import astuple
from sqlalchemy import Select, select

from diceless.kit.words import PER_RECORD
from diceless.store import bulk
from diceless.store.database import Database, insert
from diceless.store.games import feeds, tables
from diceless.store.games.feeds import FeedRow
from diceless.store.games.log import Changes, write
from diceless.store.games.tables import TableInfo
from diceless.store.games.words import ROWS, WordsRow
from diceless.store.schema import metadata
from diceless.store.schema.games import feed, log, snapshots, words
from diceless.version import VERSION

T = TypeVar("T")


def read(db: Database, table: int) -> Iterator[tuple[int, float, str, list[FeedRow], list[WordsRow]]]:
    """Give each record with its sequence number and time, the feed rows that it told, and the words that it kept."""
    records = select(log.c.seq, log.c.at, log.c.record).where(log.c.table_id == table).order_by(log.c.seq)
    rows = feeds.EVERY_ROW.where(feed.c.table_id == table)
    with bulk.consistent_read(db) as connection:

        def each(query: Select[Any]) -> Iterator[Any]:
            return chain.from_iterable(bulk.batches(connection, query))

        in_order = each(rows.order_by(feed.c.origin, feed.c.reader, feed.c.seq))
        told = _ByRecord(starmap(FeedRow, in_order), lambda row: row.origin)
        typed = each(ROWS.where(words.c.table_id == table).order_by(words.c.id))
        kept = _ByRecord(starmap(WordsRow, typed), lambda row: row.id // PER_RECORD)
        for seq, at, record in each(records):
            yield seq, at, record, told.of(seq), kept.of(seq)


class _ByRecord(Generic[T]):
    """Rows in the order of their records, to be asked for record by record."""

    def __init__(self, rows: Iterator[T], record_of: Callable[[T], int]) -> None:
        self._groups = ((seq, list(group)) for seq, group in groupby(rows, record_of))
        self._next = next(self._groups, None)

    def of(self, seq: int) -> list[T]:
        if self._next is None or self._next[0] != seq:
            return []
        (_, rows), self._next = self._next, next(self._groups, None)
        return rows


class ImportBuffer:
    """A new table's rows. They wait in a scratch file, so that the database is held only while they are copied in."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._batches = 0

    def add(self, changes: Changes) -> None:
        rows = {
            log.name: changes.records,
            feed.name: [(*astuple(row)[1:], feeds.folded(row.byline, row.body)) for row in changes.rows],
            words.name: list(map(astuple, changes.words)),
            snapshots.name: [(VERSION, *changes.snapshot)] if changes.snapshot else [],
        }
        pickle.dump(rows, self._scratch)
        self._batches += 1

    def save(self, db: Database, name: str, game: str, **listing: Any) -> TableInfo:
        """Write it all, or raise `Collision` if the name is taken."""
        self._scratch.seek(0)
        with db.writing() as connection:
            added = tables.add(connection, name, game)
            for _ in range(self._batches):
                for table, rows in pickle.load(self._scratch).items():
                    insert(connection, metadata.tables[table], ((added.id, *row) for row in rows))
            write(connection, [Changes(added.id, listing=listing)])
        return added
