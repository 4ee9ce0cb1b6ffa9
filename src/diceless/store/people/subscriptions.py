"""Which browsers get pushes, and how far each has been told. No push is stored: it is written afresh for every try."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, astuple
from sqlalchemy import ColumnElement, Connection, and_, func, select

from diceless.store.database import Database, execute_with_values
from diceless.store.schema.games import log, tables
from diceless.store.schema.people import keys, members
from diceless.store.schema.push import pushed, subscriptions


class Subscription(Struct, frozen=True):
    """See the columns of `schema.push.subscriptions`."""

    session: str
    endpoint: str
    public_key: str
    auth: str
    names_tables: bool = True
    due: float = 0
    failures: int = 0


class PushCursor(Struct, frozen=True):
    """See the columns of `schema.push.pushed`."""

    table_id: int
    seat: int
    session: str
    head: int
    seq: int
    awaited: str
    pushed_at: float


class Behind(NamedTuple):
    """A subscriber's seat whose table has changed since its cursor was saved. `cursor.head` is already the new one."""

    table: str
    account: str
    cursor: PushCursor


_HEAD = select(func.max(log.c.seq)).where(log.c.table_id == members.c.table_id).scalar_subquery()
_ITS_CURSOR = and_(
    pushed.c.table_id == members.c.table_id, pushed.c.seat == members.c.seat, pushed.c.session == keys.c.digest
)
_BEHIND = (
    select(
        tables.c.name, members.c.account, members.c.table_id, members.c.seat, subscriptions.c.session, _HEAD,
        func.coalesce(pushed.c.seq, 0), func.coalesce(pushed.c.awaited, ""), func.coalesce(pushed.c.pushed_at, 0),
    )
    .join_from(subscriptions, keys)
    .join(members, members.c.account == keys.c.account)
    .join(tables, tables.c.id == members.c.table_id)
    .outerjoin(pushed, _ITS_CURSOR)
    .where(tables.c.purge_at.is_(None), func.coalesce(pushed.c.head, 0) < _HEAD)
)  # fmt: skip
_MOVE_ON = (
    "INSERT INTO pushed (table_id, seat, session, head, seq, awaited, pushed_at) {values} "
    "ON CONFLICT (table_id, seat, session) DO UPDATE SET head = excluded.head, seq = excluded.seq, "
    "awaited = excluded.awaited, pushed_at = excluded.pushed_at WHERE excluded.head > pushed.head"
)


def find(db: Database, session: str) -> Subscription | None:
    return db.row_as(Subscription, select(subscriptions).filter_by(session=session))


def put(db: Database, subscription: Subscription, cursors: Iterable[PushCursor]) -> None:
    """Store a subscription, in place of its session's earlier one, and of an earlier session's in the same browser."""
    earlier = (subscriptions.c.session == subscription.session) | (subscriptions.c.endpoint == subscription.endpoint)
    with db.writing() as connection:
        connection.execute(subscriptions.delete().where(earlier))
        connection.execute(subscriptions.insert(), asdict(subscription))
        _move_on(connection, cursors)


def drop(db: Database, **columns: str) -> None:
    db.write(subscriptions.delete().filter_by(**columns))


def change(db: Database, values: dict[str, Any], **columns: Any) -> None:
    db.write(subscriptions.update().filter_by(**columns).values(values))


def due(db: Database, now: float) -> list[Behind]:
    """Give the changed seats of all the subscriptions that may be sent to now."""
    return _behind(db, subscriptions.c.due <= now)


def behind(db: Database, session: str) -> list[Behind]:
    return _behind(db, subscriptions.c.session == session)


def _behind(db: Database, condition: ColumnElement[bool]) -> list[Behind]:
    return [
        Behind(table, account, PushCursor(*cursor)) for table, account, *cursor in db.rows(_BEHIND.where(condition))
    ]


def claim(db: Database, session: str, now: float, until: float) -> Subscription | None:
    """Reserve a subscription for this process, unless it has gone, must wait, or is another's."""
    free = subscriptions.update().filter_by(session=session).where(subscriptions.c.due <= now)
    with db.writing() as connection:
        row = connection.execute(free.values(due=until).returning(*subscriptions.c)).first()
    return Subscription(*row) if row else None


def move_on(db: Database, cursors: Iterable[PushCursor]) -> None:
    """Save cursors. None goes back, so a process that has looked at an older table cannot cause a repeat."""
    with db.writing() as connection:
        _move_on(connection, cursors)


def _move_on(connection: Connection, cursors: Iterable[PushCursor]) -> None:
    execute_with_values(connection, _MOVE_ON, sorted(map(astuple, cursors)))  # Sorted, so that none deadlock.
