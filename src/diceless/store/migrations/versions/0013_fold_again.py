"""Folding now covers letters such as ł and ø, vowel marks and emoji selectors, so what is stored is folded again.

The new folding only goes further than the old, so it can start from the folded text.
"""

import logging
from collections.abc import Callable, Iterator
from typing import Any

from alembic import op
from sqlalchemy import Connection, TableClause, column, select, table, tuple_

from diceless.kit.text.folding import fold_text
from diceless.kit.text.names import spare_name
from diceless.store.notebook.writing import searched

revision = "0013"
down_revision = "0012"

logger = logging.getLogger("diceless.store.migrations")

_AT_ONCE = 200  # rows


def _table(name: str, columns: str) -> TableClause:
    return table(name, *map(column, columns.split()))


def upgrade() -> None:
    connection = op.get_bind()
    _fold_table_names(connection)
    _fold_last_column(connection, _table("feed", "table_id reader seq folded"), fold_text)
    _fold_last_column(connection, _table("page_words", "table_id part page words"), lambda old: " ".join(searched(old)))
    _fold_page_keys(connection)


def _beyond_ascii(connection: Connection, rows: TableClause, keys: int) -> Iterator[Any]:
    """Give the rows whose last column is not plain ASCII, reading a few at a time. The first columns are the key."""
    key = list(rows.c)[:keys]
    first = query = select(rows).where(list(rows.c)[-1].is_not(None)).order_by(*key).limit(_AT_ONCE)
    while some := connection.execute(query).all():
        yield from (row for row in some if not row[-1].isascii())
        query = first.where(tuple_(*key) > tuple_(*some[-1][:keys]))


def _fold_last_column(connection: Connection, rows: TableClause, fold: Callable[[str], str]) -> None:
    *key, last = rows.c.keys()
    for *values, old in _beyond_ascii(connection, rows, len(key)):
        if (new := fold(old)) != old:
            connection.execute(rows.update().filter_by(**dict(zip(key, values, strict=True))).values({last: new}))


def _fold_page_keys(connection: Connection) -> None:
    """Two keys of one page may become one. Pages whose titles now fold alike are told apart as any namesakes are."""
    keys = _table("page_keys", "table_id page kind value")
    for row in _beyond_ascii(connection, keys, 4):
        if (value := fold_text(row.value)) != row.value:
            for each in (row.value, value):
                connection.execute(keys.delete().filter_by(**row._asdict() | {"value": each}))
            connection.execute(keys.insert(), row._asdict() | {"value": value})


def _fold_table_names(connection: Connection) -> None:
    """A table's name is its address, so of two that now fold alike, one gets a number."""
    tables = _table("tables", "id name folded")
    taken = set(connection.scalars(select(tables.c.folded)))
    for id, old_name, old in _beyond_ascii(connection, tables, 1):
        if (folded := fold_text(old)) == old:
            continue
        name = old_name if folded and folded not in taken else spare_name(old_name, taken)
        if name != old_name:
            logger.warning("The table “%s” is now “%s”, since another table's name reads the same.", old_name, name)
        taken.add(folded := fold_text(name))
        connection.execute(tables.update().filter_by(id=id).values(name=name, folded=folded))
