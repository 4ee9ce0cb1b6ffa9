"""The first answer to each idempotency key."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct, json
from msgspec.structs import astuple
from sqlalchemy import ColumnElement, Connection, Select, false, select

from diceless.store.database import Database, chunks, insert
from diceless.store.schema.games import answers

ERASED = '{"ok": true, "reply": "Those words have been erased or edited since."}'
_START = 40  # Characters of a text by which an answer that shows it is found.

Keys = Sequence[str] | Select[Any]


class Answer(Struct, frozen=True):
    """A row of `schema.games.answers`, which describes the columns."""

    seat: int
    origin: int | None
    command: str | None
    answer: str
    day: int


def day_of(time: float) -> int:
    return int(time // 86_400)


def add(connection: Connection, by_table: Iterable[tuple[int, Mapping[str, Answer]]]) -> None:
    rows = ((table, key, *astuple(answer)) for table, given in by_table for key, answer in given.items())
    insert(connection, answers, rows)


def find(db: Database, table: int, key: str) -> Answer | None:
    query = select(*(answers.c[name] for name in Answer.__struct_fields__)).filter_by(table_id=table, key=key)
    return db.row_as(Answer, query)


def erase(connection: Connection, table: int, origins: Iterable[int]) -> None:
    """Blank the answers that came with these records."""
    its = answers.update().where(answers.c.table_id == table, answers.c.origin.in_(list(origins)))
    connection.execute(its.values(answer=ERASED))


def showing(db: Database, table: int, last: int, text: str, readers: Collection[int] | None) -> Keys:
    """Give the keys of these seats' answers that came with a record up to `last`, and contain the start of this text.

    SQLite is asked now, since other tables wait for its writes. PostgreSQL is asked within the write, to save a trip.
    """
    query = select(answers.c.key).where(answers.c.table_id == table, answers.c.origin <= last, _shows(text))
    query = query if readers is None else query.where(answers.c.seat.in_(readers))
    return db.rows_as(str, query) if db.is_sqlite else query.correlate(None)


def forget(connection: Connection, table: int, text: str, keys: Keys = ()) -> None:
    """Blank the answers that show a text which has been edited or erased. `keys` are what `showing` gave.

    Any others came with no record, so they may be newer than that. Their commands are answered afresh from now on.
    """
    its = answers.update().where(answers.c.table_id == table)
    connection.execute(its.where(answers.c.origin.is_(None), _shows(text)).values(answer=""))
    for some in chunks(keys) if isinstance(keys, Sequence) else [keys]:
        connection.execute(its.where(answers.c.key.in_(some)).values(answer=ERASED))


def _shows(text: str) -> ColumnElement[bool]:
    start = re.split(r"\s\s|[^\S ]", text[:_START])[0].strip()
    return answers.c.answer.contains(json.encode(start).decode()[1:-1], autoescape=True) if start else false()
