"""The first answer to each idempotency key."""

from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import astuple
from sqlalchemy import Connection, select

from diceless.store.database import Database, insert
from diceless.store.schema.play import answers

ERASED = '{"ok": true, "reply": "Those words have been erased or edited since."}'


class Answer(Struct, frozen=True):
    """See the columns of `schema.play.answers`."""

    seat: int
    origin: int | None
    command: str | None
    answer: str


def add(connection: Connection, by_table: Iterable[tuple[int, Mapping[str, Answer]]]) -> None:
    rows = ((table, key, *astuple(answer)) for table, given in by_table for key, answer in given.items())
    insert(connection, answers, rows)


def find(db: Database, table: int, key: str) -> Answer | None:
    query = select(*(answers.c[name] for name in Answer.__struct_fields__)).filter_by(table_id=table, key=key)
    with db.reading() as connection:
        row = connection.execute(query).first()
    return Answer(*row) if row else None


def erase(connection: Connection, table: int, origins: Iterable[int]) -> None:
    """Blank the answers that came with these records."""
    its = answers.update().where(answers.c.table_id == table, answers.c.origin.in_(list(origins)))
    connection.execute(its.values(answer=ERASED))
