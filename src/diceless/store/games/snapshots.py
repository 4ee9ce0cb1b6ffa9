"""Snapshots, which spare reading a table's whole log. Few are kept: the older they are, the further apart."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, case, exists, literal_column, or_, select

from diceless.store.database import Database, insert
from diceless.store.schema.games import log, snapshots
from diceless.version import VERSION


class Stored(NamedTuple):
    seq: int
    state: str
    first_record: str
    """It holds what snapshots leave out: see `Game.fixed_fields`."""


_ITS = snapshots.c.table_id == bindparam("table")
_NEWEST = (
    select(snapshots.c.seq, snapshots.c.state, log.c.record)
    .where(_ITS, snapshots.c.version == VERSION, snapshots.c.seq <= bindparam("last"))
    .where(log.c.table_id == snapshots.c.table_id, log.c.seq == 1)
    .order_by(snapshots.c.seq.desc())
    .limit(1)
)

# For a snapshot of a given age, the log is cut into stretches of the largest power of two within that age. Only the
# first snapshot of a stretch is kept. So an undo that reaches back n records replays at most a few times n.
_POWERS = [literal_column(str(2**n)) for n in range(30, 6, -1)]  # type: ignore[var-annotated]
_STRETCH = case(*((bindparam("newest") - snapshots.c.seq >= each, each) for each in _POWERS), else_=1)
_earlier = snapshots.alias("earlier")
_NOT_FIRST = exists().where(
    _earlier.c.table_id == snapshots.c.table_id,
    _earlier.c.version == snapshots.c.version,
    _earlier.c.seq < snapshots.c.seq,
    _earlier.c.seq >= snapshots.c.seq - snapshots.c.seq % _STRETCH,
)
_THIN = snapshots.delete().where(_ITS, or_(snapshots.c.version != VERSION, _NOT_FIRST))


def add(connection: Connection, table: int, seq: int, state: str) -> None:
    """Add a table's newest snapshot, and thin out the older ones. It reads no result, so it may run in a pipeline."""
    insert(connection, snapshots, [(table, VERSION, seq, state)])
    connection.execute(_THIN, {"table": table, "newest": seq})


def newest(db: Database, table: int, last: int) -> Stored | None:
    """Give the newest snapshot that this release made at or before `last`."""
    return db.row_as(Stored, _NEWEST, {"table": table, "last": last})
