"""People's words that the state or the table's own lines hold. The log has only their ids."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple
from sqlalchemy import Connection, Integer, Select, Text, bindparam, cast, func, select, union

from diceless.kit.people import PUBLIC
from diceless.kit.words import PER_RECORD, Words
from diceless.store.database import SOME, Database, insert
from diceless.store.games import answers, feeds
from diceless.store.games.feeds import FeedRow
from diceless.store.schema.games import feed, words
from diceless.store.schema.images import image_uses


class WordsRow(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A row of `schema.games.words`, which describes the columns."""

    id: int
    author: int
    text: str
    copied_from: int | None = None


ROWS = select(*(words.c[name] for name in WordsRow.__struct_fields__))
_BY_ID = ROWS.where(words.c.table_id == bindparam("table"), words.c.id.in_(SOME))


def add(connection: Connection, by_table: Iterable[tuple[int, Iterable[WordsRow]]]) -> None:
    insert(connection, words, ((table, *astuple(row)) for table, rows in by_table for row in rows))


def find(db: Database, table: int, ids: Collection[int]) -> dict[int, WordsRow]:
    return {row[0]: WordsRow(*row) for row in db.rows_for(ids, _BY_ID, {"table": table})}


class Places(Struct, frozen=True):
    """Some stored words, and where else they are held."""

    words: WordsRow
    pictures: frozenset[str]
    """Those that they show."""
    rows: list[FeedRow]
    """Every reader's rows that show them, oldest first."""


def _places_query() -> Select[Any]:
    given, copy = words.alias(), words.alias()
    table, uses = bindparam("table", type_=Integer), image_uses.c
    meant = select(given.c.id).where(given.c.table_id == table, given.c.id.in_(SOME))
    same = copy.c.table_id == table, copy.c.copied_from == given.c.copied_from, copy.c.text == given.c.text
    ids = union(meant, meant.with_only_columns(given.c.copied_from), meant.with_only_columns(copy.c.id).where(*same))
    pictures = select(func.aggregate_strings(uses.name, " ")).filter_by(table_id=table, kind="words", holder=words.c.id)
    later = (feed.c.table_id == table) & (feed.c.origin >= words.c.id // PER_RECORD)
    return (
        ROWS.add_columns(pictures.scalar_subquery(), *feeds.EVERY_ROW.selected_columns)
        .outerjoin(feed, later & feed.c.citations.contains("," + cast(words.c.id, Text) + ',"'))
        .where(words.c.table_id == table, words.c.id.in_(ids))
        .order_by(feed.c.origin, feed.c.part)
    )


_PLACES = _places_query()


class Finder:
    """Finds where words are held. That is slow, so one write's steps share it, and it is done before the transaction.

    Only a new record could add a place meanwhile, and then the write collides.
    """

    def __init__(self, db: Database, table: int) -> None:
        self._db, self._table = db, table
        self.found: dict[int, Places] = {}

    def __call__(self, ids: Collection[int]) -> list[Places]:
        """Give those that are stored. The same query finds any standing order that they came from, and its copies."""
        new: dict[int, Places] = {}
        found = self._db.rows_for(set(ids) - self.found.keys(), _PLACES, {"table": self._table})
        for id, author, text, order, pictures, *row in dict.fromkeys(found):
            if id not in new:
                new[id] = Places(WordsRow(id, author, text, order), frozenset((pictures or "").split()), [])
            if row[0] is not None:
                new[id].rows.append(FeedRow(*row))
        self.found |= new
        return [self.found[id] for id in dict.fromkeys(ids) if id in self.found]

    def with_copies(self, kept: Places) -> list[Places]:
        """Give them with any others that the same standing order has posted with this text."""
        alike = (each for each in self.found.values() if each.words.copied_from == kept.words.copied_from)
        return [each for each in alike if each.words.text == kept.words.text] if kept.words.copied_from else [kept]


class Rewordings:
    """Changes words everywhere that they are stored, as of the record `after`."""

    def __init__(
        self, db: Database, table: int, after: int, changed: Sequence[Words], places: Mapping[int, Places]
    ) -> None:
        self._table, self._changed = table, changed
        self._rows: dict[tuple[int, int], FeedRow] = {}
        self._answers: list[tuple[str, answers.Keys]] = []
        for new in (each for each in changed if each.id in places):  # Any other's table has been deleted.
            shown, old = places[new.id].rows, places[new.id].words
            for row in shown:
                self._rows[row.reader, row.seq] = feeds.reworded(self._rows.get((row.reader, row.seq), row), new)
            readers = {old.author, *(row.reader for row in shown)}
            keys = answers.showing(db, table, after, old.text, None if PUBLIC in readers else readers)
            self._answers.append((old.text, keys))

    def write(self, connection: Connection) -> None:
        for new in self._changed:
            connection.execute(words.update().filter_by(table_id=self._table, id=new.id).values(text=new.text))
        for row in self._rows.values():
            feeds.rewrite(connection, row)
        for text, keys in self._answers:
            answers.forget(connection, self._table, text, keys)
