"""A few named values that all the processes of one database share, such as the server's address."""

import secrets
from collections.abc import Callable
from typing import Literal

from sqlalchemy import Connection, bindparam, select, text

from diceless.store.database import Database
from diceless.store.schema.people import installation
from diceless.store.write_watcher import notify

Name = Literal["id", "url", "push-key", "sign-outs", "probe"]

_GET = select(installation.c.value).where(installation.c.name == bindparam("name"))
_PUT = text(
    "INSERT INTO installation (name, value) VALUES (:name, :value) "
    "ON CONFLICT (name) DO UPDATE SET value = excluded.value"
)
_ADD = text("INSERT INTO installation (name, value) VALUES (:name, :value) ON CONFLICT (name) DO NOTHING")
_COPY_IF_CHANGED = text(
    "INSERT INTO installation SELECT * FROM installation WHERE name = 'sign-outs' AND value <> :known"
)
_LARGE_PROBE = 50_000  # bytes, written as twice as many digits: more than the longest post


def get(db: Database, name: Name) -> str | None:
    return db.row_as(str, _GET, {"name": name})


def get_or_make(db: Database, name: Name, make: Callable[[], str]) -> str:
    """Give a value that is made once. If two processes make it at the same moment, both get the first one's."""
    while (value := get(db, name)) is None:
        db.write(_ADD, {"name": name, "value": make()})
    return value


def put(connection: Connection, name: Name, value: str) -> None:
    connection.execute(_PUT, {"name": name, "value": value})


def note_sign_out(connection: Connection) -> None:
    """Change the value "sign-outs", by which every process learns that it must check its sockets and tokens again."""
    put(connection, "sign-outs", secrets.token_hex(8))
    notify(connection)


def collide_after_sign_out(connection: Connection, known: str) -> None:
    """Make this transaction fail with `Collision` unless "sign-outs" has this value. It reads no result."""
    connection.execute(_COPY_IF_CHANGED, {"known": known})


def probe(db: Database) -> None:
    """Make a test write. After a failed write it is a large one, since a full disk may still take a small one."""
    value = secrets.token_hex(_LARGE_PROBE if db.write_failed else 8)
    with db.writing() as connection:
        put(connection, "probe", value)
