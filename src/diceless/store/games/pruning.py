"""Removing a great many rows, in short transactions. Each job yields after each, and may be left off at any point."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy import Column, ColumnElement, Select, bindparam, func, select, tuple_

from diceless.kit.errors import DicelessError
from diceless.store.bulk import ShortWrites
from diceless.store.database import Database
from diceless.store.games.tables import BULKY, DELETED
from diceless.store.schema.games import answers, tables

_MOST_BYTES = 1_000_000
_MOST_ROWS = 1000
_MOST_SCATTERED = 100  # rows, each of which may be on a page of its own


def purge(db: Database) -> Iterator[None]:
    """Remove the rows of every table that has been deleted, or whose import has died."""
    writes, due = ShortWrites(db), tables.c.purge_at <= time.time()
    for table in db.rows_as(int, select(tables.c.id).where(due)):
        with writes.next() as connection:  # From here on, an import that was only slow cannot go on.
            claimed = connection.execute(tables.update().where(tables.c.id == table, due).values(purge_at=DELETED))
            if not claimed.rowcount:
                continue
        for text in BULKY:
            yield from _empty(db, writes, text, table)
        with writes.next() as connection:
            connection.execute(tables.delete().where(tables.c.id == table))
        db.scrub()


def purge_now(db: Database) -> None:
    """Do all of `purge`. If the database fails meanwhile, the rest is left for a later time."""
    with suppress(DicelessError):
        for _ in purge(db):
            pass


def _empty(db: Database, writes: ShortWrites, text: Column[Any], table: int) -> Iterator[None]:
    its, key = text.table.c.table_id == table, list(text.table.primary_key)[1:]
    while keys := _first_keys(db, select(*key).where(its).order_by(*key).limit(_MOST_ROWS), text):
        with writes.next() as connection:
            connection.execute(text.table.delete().where(its, tuple_(*key) <= keys[-1]))
        yield


def drop_answers(db: Database, before_day: int) -> Iterator[None]:
    """Remove the stored answers that were given before this day."""
    writes, key, last = ShortWrites(db), tuple_(answers.c.table_id, answers.c.key), (0, "")
    old = select(*key.clauses).where(answers.c.day < before_day).order_by(*key.clauses).limit(_MOST_SCATTERED)
    one = answers.delete().filter_by(table_id=bindparam("table"), key=bindparam("digest"))
    while keys := _first_keys(db, old.where(key > last), answers.c.answer):
        with writes.next() as connection:
            connection.execute(one.where(answers.c.day < before_day), [{"table": a, "digest": b} for a, b in keys])
        last = keys[-1]
        yield


def _first_keys(db: Database, query: Select[Any], text: Column[Any]) -> Sequence[Any]:
    """Give the first of a query's rows, as far as their `text` stays within what one transaction should remove."""
    size: ColumnElement[int] = func.length(text) if db.is_sqlite else func.octet_length(text)
    keys, total = [], 0
    with db.reading() as connection, connection.execute(query.add_columns(size)) as rows:
        for *key, length in rows:
            keys.append(tuple(key))
            if (total := total + length) > _MOST_BYTES:
                break
    return keys
