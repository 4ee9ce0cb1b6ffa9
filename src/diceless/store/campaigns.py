"""One table's log and feeds as a whole: read at one moment, or written in one transaction."""

import pickle
from collections.abc import Iterator
from itertools import chain, groupby
from typing import IO, Any

from msgspec.structs import astuple
from sqlalchemy import select

from diceless.kit.version import VERSION
from diceless.store import bulk, feeds, tables
from diceless.store.database import Database, insert
from diceless.store.feeds import FeedRow
from diceless.store.log import Changes, write
from diceless.store.schema import metadata
from diceless.store.schema.play import feed, log, snapshots
from diceless.store.tables import Listing


def read(db: Database, table: int) -> Iterator[tuple[int, float, str, list[FeedRow]]]:
    """Give each record with its sequence number and time, and the feed rows that it told."""
    records = select(log.c.seq, log.c.at, log.c.record).where(log.c.table_id == table).order_by(log.c.seq)
    rows = select(*(feed.c[name] for name in FeedRow.__struct_fields__)).where(feed.c.table_id == table)
    with bulk.one_moment(db) as connection:
        in_order = bulk.batches(connection, rows.order_by(feed.c.origin, feed.c.reader, feed.c.seq))
        by_origin = groupby((FeedRow(*row) for row in chain.from_iterable(in_order)), lambda row: row.origin)
        origin, told = next(by_origin, (0, iter(())))
        for seq, at, record in chain.from_iterable(bulk.batches(connection, records)):
            yield seq, at, record, list(told) if origin == seq else []
            if origin == seq:
                origin, told = next(by_origin, (0, iter(())))


class Arrival:
    """A new table's rows. They wait in a scratch file, so that the database is held only while they are copied in."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._batches = 0

    def add(self, changes: Changes) -> None:
        rows = {
            log.name: changes.records,
            feed.name: [(*astuple(row)[1:], feeds.folded(row.byline, row.body)) for row in changes.rows],
            snapshots.name: [(VERSION, *changes.snapshot)] if changes.snapshot else [],
        }
        pickle.dump(rows, self._scratch)
        self._batches += 1

    def save(self, db: Database, name: str, game: str, **listing: Any) -> Listing:
        """Write it all, or raise `Collision` if the name is taken."""
        self._scratch.seek(0)
        with db.writing() as connection:
            added = tables.add(connection, name, game)
            for _ in range(self._batches):
                for table, rows in pickle.load(self._scratch).items():
                    insert(connection, metadata.tables[table], ((added.id, *row) for row in rows))
            write(connection, [Changes(added.id, listing=listing)])
        return added
