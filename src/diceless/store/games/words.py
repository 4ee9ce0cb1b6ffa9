"""People's words that the state or the table's own lines hold. The log has only their ids."""

from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import astuple
from sqlalchemy import Connection, select

from diceless.kit.people import PUBLIC
from diceless.kit.words import Words
from diceless.store.database import Database, chunks, insert
from diceless.store.games import answers, feeds
from diceless.store.games.feeds import FeedRow
from diceless.store.schema.games import words


class WordsRow(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A row of `schema.games.words`, which describes the columns."""

    id: int
    author: int
    text: str
    copied_from: int | None = None


ROWS = select(*(words.c[name] for name in WordsRow.__struct_fields__))


def add(connection: Connection, by_table: Iterable[tuple[int, Iterable[WordsRow]]]) -> None:
    insert(connection, words, ((table, *astuple(row)) for table, rows in by_table for row in rows))


def find(db: Database, table: int, ids: Collection[int]) -> dict[int, WordsRow]:
    queries = (ROWS.where(words.c.table_id == table, words.c.id.in_(some)) for some in chunks(ids))
    return {row.id: row for query in queries for row in db.rows_as(WordsRow, query)}


def copies(db: Database, table: int, row: WordsRow) -> list[int]:
    """Give the ids of all the words that a standing order has posted with this text."""
    same = select(words.c.id).filter_by(table_id=table, copied_from=row.copied_from, text=row.text)
    return db.rows_as(int, same)


class Rewordings:
    """Changes words everywhere that they are stored. Finding those places is slow, so it is done before the write.

    Only a new record could add one meanwhile, and then the write collides.
    """

    def __init__(self, db: Database, table: int, changed: Sequence[Words]) -> None:
        self._table, self._changed = table, changed
        self._rows: dict[tuple[int, int], FeedRow] = {}
        self._old = find(db, table, [new.id for new in changed])
        self._answers: set[str] = set()
        for new in (each for each in changed if each.id in self._old):  # Any other's table has been deleted.
            shown, old = feeds.citing(db, table, new.id), self._old[new.id]
            for row in shown:
                self._rows[row.reader, row.seq] = feeds.reworded(self._rows.get((row.reader, row.seq), row), new)
            readers = {old.author, *(row.reader for row in shown)}
            self._answers.update(answers.showing(db, table, old.text, None if PUBLIC in readers else readers))

    def write(self, connection: Connection) -> None:
        for new in self._changed:
            connection.execute(words.update().filter_by(table_id=self._table, id=new.id).values(text=new.text))
        for row in self._rows.values():
            feeds.rewrite(connection, row)
        answers.forget(connection, self._table, [old.text for old in self._old.values()], sorted(self._answers))
