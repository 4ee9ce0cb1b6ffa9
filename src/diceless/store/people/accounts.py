"""Keys, which are stored only as digests, and which account sits where. None of this is in the log."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import ColumnElement, Table, and_, bindparam, select, union_all

from diceless.store.database import Database, execute_with_values
from diceless.store.installation import note_sign_out
from diceless.store.schema.games import tables
from diceless.store.schema.people import former_members, keys, members

BROWSER = "web:"
"""The prefix of a browser's account."""
Parting = Literal["left", "signed out", "to be given back"]
"""How a browser lost a seat. With "to be given back", its mail passes to the seat's next browser."""


class Key(Struct, frozen=True):
    """What a secret grants: a session, a token, an invitation and so on."""

    purpose: str
    account: str | None = None
    table: str | None = None
    seat: int | None = None
    detail: str = ""
    expires: float | None = None
    made: float | None = None
    device: str = ""
    """Of a session: its browser and system."""
    removals: int = 0
    """Of an invitation: how many seats had been removed when it was made."""


class Member(Struct, frozen=True):
    account: str
    table: str
    seat: int
    seen: int


class Place(NamedTuple):
    """Whose read mark one is."""

    table: int
    seat: int
    account: str


_MARK_SEEN = (
    "UPDATE members SET seen = marks.column4 FROM ({values}) AS marks "
    "WHERE (table_id, seat, account) = (marks.column1, marks.column2, marks.column3) AND seen < marks.column4"
)
_KEYS = select(
    keys.c.digest, *(tables.c.name if field == "table" else keys.c[field] for field in Key.__struct_fields__)
).outerjoin_from(keys, tables)
_KEY = _KEYS.where(keys.c.digest == bindparam("digest"))
_MEMBERS = select(members.c.account, tables.c.name, members.c.seat, members.c.seen).join(tables)


def _where(table: Table, values: dict[str, Any]) -> ColumnElement[bool]:
    return and_(*(table.c[column] == value for column, value in values.items()))


def add_key(db: Database, digest: str, key: Key, table: int | None, now: float) -> None:
    row = asdict(key) | {"digest": digest, "table_id": table, "made": now}
    del row["table"]
    with db.writing() as connection:
        if key.expires:
            connection.execute(keys.delete().where(keys.c.expires < now))
        connection.execute(keys.insert(), row)


def find_key(db: Database, digest: str) -> Key | None:
    return db.row_as(lambda _, *rest: Key(*rest), _KEY, {"digest": digest})


def find_keys(db: Database, **columns: Any) -> dict[str, Key]:
    """Give keys by their digests, the oldest first."""
    query = _KEYS.where(_where(keys, columns)).order_by(keys.c.made.nulls_first())
    return {digest: Key(*rest) for digest, *rest in db.rows(query)}


def change_keys(db: Database, values: dict[str, Any], **columns: Any) -> int:
    return db.write(keys.update().where(_where(keys, columns)).values(values))


def drop_keys(db: Database, **columns: Any) -> int:
    with db.writing() as connection:
        purposes = connection.scalars(keys.delete().where(_where(keys, columns)).returning(keys.c.purpose)).all()
        if "session" in purposes or "token" in purposes:
            note_sign_out(connection)
    return len(purposes)


def add_member(db: Database, account: str, table: int, seat: int, seen: int, displaces: bool) -> None:
    """Let an account use a seat. `displaces` says that another account may lose it thereby.

    Then, or if this account has a seat there already, what servers remember of the table's members is out of date.
    """
    with db.writing() as connection:
        displaces |= connection.scalar(select(members.c.seat).filter_by(account=account, table_id=table)) is not None
        connection.execute(members.insert(), {"account": account, "table_id": table, "seat": seat, "seen": seen})
        connection.execute(former_members.delete().filter_by(account=account, table_id=table, seat=seat))
        if displaces:
            note_sign_out(connection)


def was_signed_out(db: Database, **columns: Any) -> bool:
    """Has a browser lost a seat other than by its own choice?"""
    return any(how != "left" for (how,) in db.rows(select(former_members.c.parting).filter_by(**columns)))


def furthest_read(db: Database, table: int, seat: int) -> int:
    return max(read_marks(db, table, seat), default=0)


def read_marks(db: Database, table: int, seat: int) -> list[int]:
    """Give the read marks of the seat's browsers, including former members."""
    marks = (
        select(each.c.seen).filter_by(table_id=table, seat=seat).where(each.c.account.startswith(BROWSER))
        for each in (members, former_members)
    )
    return db.rows_as(int, union_all(*marks))


def find_members(db: Database, **columns: Any) -> list[Member]:
    query = _MEMBERS.where(_where(members, columns)).order_by(tables.c.folded, members.c.seat)
    return db.rows_as(Member, query)


def drop_members(db: Database, parting: Parting, **columns: Any) -> None:
    """Browsers are kept as former members."""
    with db.writing() as connection:
        dropped = connection.execute(members.delete().where(_where(members, columns)).returning(members)).all()
        if former := [each._asdict() for each in dropped if each.account.startswith(BROWSER)]:
            connection.execute(former_members.insert().values(parting=parting), former)
        if dropped:
            note_sign_out(connection)


def give_back(db: Database, table: int, seat: int) -> list[str]:
    """Give the former members whose mail should pass to the seat's new browser, furthest read first.

    They are marked, so that a second call gives none.
    """
    its = former_members.update().filter_by(table_id=table, seat=seat, parting="to be given back")
    with db.writing() as connection:
        rows = connection.execute(
            its.values(parting="signed out").returning(former_members.c.seen, former_members.c.account)
        )
        return [account for _, account in sorted(rows, reverse=True)]


def mark_seen(db: Database, marks: Mapping[Place, int]) -> None:
    """Move read marks on, in one transaction. None goes back."""
    with db.writing(at_once=True) as connection:
        execute_with_values(connection, _MARK_SEEN, ((*place, seen) for place, seen in sorted(marks.items())))
