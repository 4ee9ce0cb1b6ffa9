"""The list of tables. One that is being imported or removed is hidden, so that the work can take its time."""

import secrets
import time
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, bindparam, select

from diceless.kit.errors import Unavailable
from diceless.kit.text.names import fold
from diceless.store.database import Database
from diceless.store.installation import note_sign_out
from diceless.store.schema import metadata
from diceless.store.schema.games import answers, feed, log, snapshots, tables, words
from diceless.store.schema.images import image_files
from diceless.store.schema.notebook import page_keys, page_versions, page_words, pages

DELETED = 0
"""The `purge_at` of a deleted table."""
BULKY = (
    image_files.c.content,
    page_versions.c.text,
    page_words.c.words,
    page_keys.c.value,
    pages.c.page,
    feed.c.body,
    words.c.text,
    answers.c.answer,
    snapshots.c.state,
    log.c.record,
)
"""The longest column of each SQL table that grows with play."""
_KEPT_HIDDEN = 600  # seconds


class TableInfo(Struct, frozen=True):
    id: int
    name: str
    game: str
    archived: bool = False


_ALL = select(tables.c.id, tables.c.name, tables.c.game, tables.c.archived).where(tables.c.purge_at.is_(None))
_NAMED = _ALL.where(tables.c.folded == bindparam("folded"))


def named(db: Database, name: str) -> TableInfo | None:
    return db.row_as(TableInfo, _NAMED, {"folded": fold(name)})


def every(db: Database) -> list[TableInfo]:
    return db.rows_as(TableInfo, _ALL.order_by(tables.c.folded))


def due(db: Database, now: float) -> list[str]:
    """Give the names of the tables at which an automatic move or a deadline is due."""
    return db.rows_as(str, select(tables.c.name).where(tables.c.due <= now))


def delete(db: Database, table: int) -> None:
    """Hide a table for good, free its name, and end everyone's access. `pruning.purge` removes its `BULKY` rows."""
    bulky = {each.table for each in BULKY}
    with db.writing() as connection:
        connection.execute(tables.update().where(tables.c.id == table).values(_hidden(DELETED)))
        for each in reversed(metadata.sorted_tables):
            if "table_id" in each.c and each not in bulky:
                connection.execute(each.delete().where(each.c.table_id == table))
        note_sign_out(connection)


def _hidden(purge_at: float) -> dict[str, Any]:
    name = f"/{secrets.token_hex(16)}"  # No real name holds a slash.
    return {"name": name, "folded": name, "due": None, "purge_at": purge_at}


def add_hidden(connection: Connection, game: str) -> int:
    """Add a table to be filled bit by bit. It is purged unless `keep_hidden` or `reveal` is called in time."""
    row = _hidden(time.time() + _KEPT_HIDDEN) | {"game": game, "archived": False}
    return int(connection.execute(tables.insert().returning(tables.c.id), row).scalar_one())


def keep_hidden(connection: Connection, table: int) -> None:
    _change_hidden(connection, table, purge_at=time.time() + _KEPT_HIDDEN)


def reveal(connection: Connection, table: TableInfo, due: float | None) -> None:
    name = table.name
    _change_hidden(connection, table.id, name=name, folded=fold(name), archived=table.archived, due=due, purge_at=None)


def _change_hidden(connection: Connection, table: int, **values: Any) -> None:
    its = tables.update().where(tables.c.id == table, tables.c.purge_at != DELETED)
    if not connection.execute(its.values(values)).rowcount:
        raise Unavailable("The import stood still for too long. Nothing was imported. Try again.")


def abandon(db: Database, table: int) -> None:
    """Delete a table if it is still hidden."""
    db.write(tables.update().where(tables.c.id == table, tables.c.purge_at.is_not(None)).values(purge_at=DELETED))
