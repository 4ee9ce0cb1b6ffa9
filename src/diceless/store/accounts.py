"""Keys, which are stored only as digests, and which account sits where. None of this is in the log."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Table, and_, bindparam, select

from diceless.store.database import Database
from diceless.store.schema.people import keys, members
from diceless.store.schema.play import tables


class Key(Struct, frozen=True):
    """What a secret opens."""

    purpose: str
    account: str | None = None
    table: str | None = None
    seat: int | None = None
    detail: str = ""
    expires: float | None = None


class Member(Struct, frozen=True):
    account: str
    table: str
    seat: int
    seen: int


_KEY = (
    select(keys.c.purpose, keys.c.account, tables.c.name, keys.c.seat, keys.c.detail, keys.c.expires)
    .outerjoin(tables)
    .where(keys.c.digest == bindparam("digest"))
)
_MEMBERS = select(members.c.account, tables.c.name, members.c.seat, members.c.seen).join(tables)


def _where(table: Table, values: dict[str, Any]) -> ColumnElement[bool]:
    return and_(*(table.c[column] == value for column, value in values.items()))


def add_key(db: Database, digest: str, key: Key, table: int | None, now: float) -> None:
    row = {"digest": digest, "purpose": key.purpose, "account": key.account, "table_id": table, "seat": key.seat}
    with db.writing() as connection:
        if key.expires:
            connection.execute(keys.delete().where(keys.c.expires < now))
        connection.execute(keys.insert(), row | {"detail": key.detail, "expires": key.expires})


def find_key(db: Database, digest: str) -> Key | None:
    with db.reading() as connection:
        row = connection.execute(_KEY, {"digest": digest}).first()
    return Key(*row) if row else None


def existing(db: Database, digests: Iterable[str]) -> list[str]:
    with db.reading() as connection:
        return list(connection.scalars(select(keys.c.digest).where(keys.c.digest.in_(list(digests)))))


def drop_keys(db: Database, **columns: Any) -> int:
    with db.writing() as connection:
        return connection.execute(keys.delete().where(_where(keys, columns))).rowcount


def add_member(db: Database, account: str, table: int, seat: int) -> None:
    with db.writing() as connection:
        connection.execute(members.insert(), {"account": account, "table_id": table, "seat": seat, "seen": 0})


def find_members(db: Database, **columns: Any) -> list[Member]:
    query = _MEMBERS.where(_where(members, columns)).order_by(tables.c.folded, members.c.seat)
    with db.reading() as connection:
        return [Member(*row) for row in connection.execute(query)]


def drop_members(db: Database, **columns: Any) -> None:
    with db.writing() as connection:
        connection.execute(members.delete().where(_where(members, columns)))


def mark_seen(db: Database, seen: int, **columns: Any) -> None:
    with db.writing() as connection:
        connection.execute(members.update().where(_where(members, columns), members.c.seen < seen).values(seen=seen))
