"""Each server's report of who has a table open, and when each seat was last seen."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import func, select

from diceless.kit.people import PUBLIC
from diceless.store.database import Database, execute_with_values
from diceless.store.schema.company import last_seen, presence
from diceless.store.schema.games import feed, tables

_PUT_REPORTS = (
    "INSERT INTO presence (table_id, server, report, expires) {values} "
    "ON CONFLICT (table_id, server) DO UPDATE SET report = excluded.report, expires = excluded.expires"
)
_PUT_SEEN = (
    "INSERT INTO last_seen (table_id, seat, at, pauses) {values} ON CONFLICT (table_id, seat) "
    "DO UPDATE SET at = excluded.at, pauses = excluded.pauses WHERE excluded.at > last_seen.at"
)


class Sighting(NamedTuple):
    at: float
    pauses: int


def save(
    db: Database, reports: Mapping[int, str | None], seen: Mapping[tuple[int, int], Sighting], now: float, lease: float
) -> None:
    """Replace this server's reports of these tables, where None ends one, and note sightings by table and seat."""
    named = {*reports, *(table for table, _ in seen)}
    ended = [table for table, report in reports.items() if report is None]
    with db.writing() as connection:
        living = set(connection.scalars(select(tables.c.id).where(tables.c.id.in_(named), tables.c.purge_at.is_(None))))
        own_ended = (presence.c.server == db.id) & presence.c.table_id.in_(ended)
        connection.execute(presence.delete().where(own_ended | (presence.c.expires < now - lease)))
        rows = [(table, db.id, report, now + lease) for table, report in reports.items() if report and table in living]
        execute_with_values(connection, _PUT_REPORTS, rows)
        # Sorted, so that two servers never deadlock.
        execute_with_values(connection, _PUT_SEEN, sorted((*key, *seen[key]) for key in seen if key[0] in living))


def of_other_servers(db: Database, now: float, table: int | None = None) -> Sequence[tuple[int, str, str]]:
    """Give the table, server and text of each report that has not expired."""
    query = select(presence.c.table_id, presence.c.server, presence.c.report)
    query = query.where(presence.c.server != db.id, presence.c.expires > now)
    return db.rows(query if table is None else query.filter_by(table_id=table))


def seen_at(db: Database, table: int, pauses: int) -> dict[int, float]:
    """Give when each seat was last seen, if the pause card had been raised just this often by then."""
    query = select(last_seen.c.seat, last_seen.c.at).filter_by(table_id=table, pauses=pauses)
    return dict(db.rows(query))


def posted_at(db: Database, table: int, after: int) -> dict[int, float]:
    """Give when each seat last posted for everyone, among the public entries after this one."""
    query = select(feed.c.author, func.max(feed.c.at)).filter_by(table_id=table, reader=PUBLIC)
    return dict(db.rows(query.where(feed.c.seq > after).group_by(feed.c.author)))
