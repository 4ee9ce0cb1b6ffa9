"""All that has been written at a table since some record, in one query."""

from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, cast, literal_column, null, select, union_all

from diceless.kit.words import PER_RECORD
from diceless.store.database import Database
from diceless.store.games import feeds, log
from diceless.store.games.feeds import FeedRow
from diceless.store.games.words import WordsRow
from diceless.store.schema.games import feed, words
from diceless.store.schema.games import log as log_table
from diceless.store.schema.people import installation


class News(NamedTuple):
    """It was all read at one moment."""

    records: list[tuple[int, str]]
    """From the given record on. There are none if the table has been deleted."""
    rows: list[FeedRow]
    """The first feed rows of the later records, oldest first."""
    words: dict[int, WordsRow]
    """Those that the later records kept."""
    sign_out_mark: str


_ROW, _RECORD, _WORDS, _MARK = range(4)
_FIELDS = FeedRow.__struct_fields__


def _shaped(kind: int, /, **columns: ColumnElement[Any]) -> list[ColumnElement[Any]]:
    """Give a kind and a feed row's columns, since the parts of a union must be alike."""
    return [literal_column(str(kind)), *(columns.get(name, cast(null(), feed.c[name].type)) for name in _FIELDS)]


_told = (
    feeds.EVERY_ROW.where(feed.c.table_id == bindparam("table"), feed.c.origin > bindparam("first"))
    .order_by(feed.c.origin, feed.c.part)
    .limit(bindparam("most"))
    .subquery()
)
_PARTS: list[Select[Any]] = [
    select(*_shaped(_ROW, **_told.c)),
    log.SINCE.with_only_columns(*_shaped(_RECORD, seq=log_table.c.seq, body=log_table.c.record)).order_by(None),
    select(*_shaped(_WORDS, seq=words.c.id, author=words.c.author, body=words.c.text, quote=words.c.copied_from)).where(
        words.c.table_id == bindparam("table"), words.c.id >= bindparam("first_words")
    ),
    select(*_shaped(_MARK, body=installation.c.value)).where(installation.c.name == "sign-outs"),
]
_NEWS = union_all(*_PARTS)


def since(db: Database, table: int, first: int, most_rows: int) -> News:
    given = {"table": table, "first": first, "first_words": (first + 1) * PER_RECORD, "most": most_rows}
    found: dict[int, list[FeedRow]] = {kind: [] for kind in range(len(_PARTS))}
    for kind, *columns in db.rows(_NEWS, given):
        found[kind].append(FeedRow(*columns))
    return News(
        sorted((each.seq, each.body) for each in found[_RECORD]),
        feeds.in_order(found[_ROW]),
        {each.seq: WordsRow(each.seq, each.author, each.body, each.quote) for each in found[_WORDS]},
        found[_MARK][0].body if found[_MARK] else "",
    )
