"""Which chat channel shows which table, how much has been posted to it, and what the bots remember of each seat."""

from collections.abc import Mapping

from msgspec import Struct
from sqlalchemy import ColumnElement, select

from diceless.store.database import Database, execute_with_values
from diceless.store.schema.games import tables
from diceless.store.schema.people import channels, chat_seats, members


class Channel(Struct, frozen=True):
    place: str
    table: str
    table_id: int
    open: bool
    """Anyone in it may take a seat."""
    talk: str
    """The verb that posts its ordinary talk; empty if that is not stored."""
    seen: int
    """The `seq` of the last public entry that was posted to the channel."""
    heard: str
    """Later entries that were typed in the channel, and so are not posted to it: `seq`s with spaces between."""
    called: str
    """The keys of the prompts that have been announced in the channel, with spaces between."""


_COLUMNS = [tables.c.name if name == "table" else channels.c[name] for name in Channel.__struct_fields__]
_CHANNELS = select(*_COLUMNS).join_from(channels, tables)
_MOVE_CURSORS = (
    "UPDATE channels SET seen = moved.column3, heard = moved.column4, called = moved.column5 FROM ({values}) AS moved "
    "WHERE (place, table_id) = (moved.column1, moved.column2) AND seen <= moved.column3"
)


def add(db: Database, place: str, table: int, is_open: bool, seen: int) -> None:
    row = {"place": place, "table_id": table, "open": is_open, "talk": "", "seen": seen, "heard": "", "called": ""}
    db.write(channels.insert(), row)


def at(db: Database, place: str) -> Channel | None:
    return db.row_as(Channel, _CHANNELS.where(channels.c.place == place))


def within(db: Database, network: str) -> list[Channel]:
    return db.rows_as(Channel, _CHANNELS.where(channels.c.place.startswith(network, autoescape=True)))


def change(db: Database, place: str, **columns: object) -> None:
    db.write(channels.update().where(channels.c.place == place).values(columns))


def move_cursors(db: Database, moved: Mapping[tuple[str, int], Channel]) -> None:
    """Save `seen`, `heard` and `called`, by place and table. None goes back, or passes to a channel's next table."""
    rows = sorted((*key, each.seen, each.heard, each.called) for key, each in moved.items())
    with db.writing(at_once=True) as connection:
        execute_with_values(connection, _MOVE_CURSORS, rows)


def drop(db: Database, place: str) -> None:
    db.write(channels.delete().where(channels.c.place == place))


def seated(db: Database, network: str) -> list[tuple[str, str, int]]:
    query = select(members.c.account, tables.c.name, members.c.seat).join(tables)
    return list(map(tuple, db.rows(query.where(members.c.account.startswith(network, autoescape=True)))))


def _seat(table: int, seat: int, network: str) -> ColumnElement[bool]:
    return (chat_seats.c.table_id == table) & (chat_seats.c.seat == seat) & (chat_seats.c.network == network)


def memory(db: Database, table: int, seat: int, network: str) -> str | None:
    return db.row_as(str, select(chat_seats.c.memory).where(_seat(table, seat, network)))


def remember(db: Database, table: int, seat: int, network: str, memory: str | None) -> None:
    with db.writing() as connection:
        connection.execute(chat_seats.delete().where(_seat(table, seat, network)))
        if memory is not None:
            row = {"table_id": table, "seat": seat, "network": network, "memory": memory}
            connection.execute(chat_seats.insert(), row)
