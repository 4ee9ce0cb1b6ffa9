"""What each seat has been told.

A public entry is one row. A private one has a row for each reader. A seat's feed is the two merged, and it is numbered
1, 2, 3 for that seat alone, so that no gap shows that something was said out of its hearing.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct, json
from msgspec.structs import astuple, replace
from sqlalchemy import (
    ColumnElement,
    CompoundSelect,
    Connection,
    Select,
    bindparam,
    func,
    select,
    text,
    tuple_,
    union_all,
)

from diceless.kit.events import Kind, Revision
from diceless.kit.images import PREFIX, described
from diceless.kit.people import PUBLIC
from diceless.kit.text.folding import fold_text
from diceless.kit.text.links import without_hidden_titles
from diceless.kit.words import Citation, Words, with_changed_words
from diceless.store.database import SOME, Database, insert
from diceless.store.games import reactions
from diceless.store.schema.games import feed


class FeedRow(Struct, frozen=True, gc=False):
    """A row of `schema.games.feed`, which describes the columns."""

    table_id: int
    reader: int
    seq: int
    number: int
    origin: int
    part: int
    at: float
    author: int
    kind: Kind
    byline: str
    body: str
    scene: int
    quote: int | None
    struck: bool = False
    edited: bool = False
    citations: str | None = None
    reminds: str | None = None

    @property
    def cited(self) -> tuple[Citation, ...]:
        return _read_citations(self.citations) if self.citations else ()


_read_citations = json.Decoder(tuple[Citation, ...]).decode


def stored(citations: Sequence[Citation]) -> str | None:
    return json.encode(citations).decode() if citations else None


class Numbering:
    """Gives new rows their places. A seat's `seq` counts the public rows and its own; `number` counts its own alone."""

    def __init__(self, counts: Mapping[int, int] = {}) -> None:
        """`counts` says how many rows each reader already has."""
        self._counts = dict(counts)

    def count(self, reader: int) -> int:
        return self._counts.get(reader, 0)

    def next_seq(self, seat: int) -> int:
        return self.count(PUBLIC) + self.count(seat) + 1

    def add(self, readers: Sequence[int] | None) -> Iterator[tuple[int, int, int]]:
        """Count one entry, which is public without `readers`, and give each row's reader, `seq` and `number`."""
        for reader in (PUBLIC,) if readers is None else readers:
            number = self._counts[reader] = self.count(reader) + 1
            yield reader, number if reader == PUBLIC else number + self.count(PUBLIC), number


_OF_TABLE = feed.c.table_id == bindparam("table")
_OF_READER = _OF_TABLE & (feed.c.reader == bindparam("who"))
EVERY_ROW = select(*(feed.c[name] for name in FeedRow.__struct_fields__))
_ROWS = EVERY_ROW.where(_OF_READER)
_OWN = _ROWS.where(feed.c.seq > bindparam("after"), bindparam("own_count") > 0).order_by(feed.c.seq)
_NEXT_OWN = _OWN.with_only_columns(feed.c.number).correlate(None).limit(1).scalar_subquery()
_OWN_BEFORE = func.coalesce(_NEXT_OWN - 1, bindparam("own_count"))
_PUBLIC = EVERY_ROW.where(_OF_TABLE, feed.c.reader == PUBLIC, feed.c.seq > bindparam("after") - _OWN_BEFORE).order_by(
    feed.c.seq
)
_PAGE = union_all(*(each.limit(bindparam("most")).subquery().select() for each in (_OWN, _PUBLIC)))
_COUNTS = text(
    "WITH RECURSIVE readers (who) AS (SELECT 0 UNION ALL SELECT who + 1 FROM readers WHERE who < :seats) "
    "SELECT who, (SELECT number FROM feed WHERE table_id = :table AND reader = who AND origin <= :head "
    "ORDER BY seq DESC LIMIT 1) FROM readers"
)


def in_order(rows: Iterable[FeedRow]) -> list[FeedRow]:
    return sorted(rows, key=lambda row: (row.origin, row.part))


def folded(byline: str, body: str) -> str | None:
    is_simple = body.isascii() and byline.isascii() and PREFIX not in body and "[[" not in body
    return None if is_simple else fold_text(f"{byline} {without_hidden_titles(described(body))}")


def add(connection: Connection, rows: Sequence[FeedRow]) -> None:
    insert(connection, feed, ((*astuple(row), folded(row.byline, row.body)) for row in rows))


def strike(connection: Connection, table: int, origins: Sequence[int]) -> None:
    connection.execute(feed.update().where(feed.c.table_id == table, feed.c.origin.in_(origins)).values(struck=True))


def strike_posts(connection: Connection, table: int, origin: int, whole: bool, struck: bool) -> None:
    entries = feed.update().where(feed.c.table_id == table, feed.c.origin == origin).values(struck=struck)
    connection.execute(entries if whole else entries.where(feed.c.byline != ""))


def reworded(row: FeedRow, words: Words) -> FeedRow:
    """Give a row that cites these words with their new text. Erasing them erases a post that consists of them."""
    body, cited = with_changed_words(row.body, row.cited, words)
    body = "" if row.byline and not words else body
    edited = bool(body and (words or row.edited))
    return replace(row, body=body, citations=stored(cited) if body else None, edited=edited)


def rewrite(connection: Connection, row: FeedRow) -> None:
    its = feed.update().filter_by(table_id=row.table_id, reader=row.reader, seq=row.seq)
    searched = folded(row.byline, row.body)
    connection.execute(its.values(body=row.body, citations=row.citations, edited=row.edited, folded=searched))
    if not row.body:
        reactions.erase(connection, row.table_id, row.origin, row.part)


def revise(connection: Connection, table: int, revision: Revision) -> None:
    its = (feed.c.table_id == table) & (feed.c.origin == revision.origin) & (feed.c.part == revision.part)
    body = revision.text or ""
    searched = folded(revision.byline, body)
    connection.execute(feed.update().where(its).values(body=body, folded=searched, edited=bool(body)))
    if not body:
        reactions.erase(connection, table, revision.origin, revision.part)


def counts(db: Database, table: int, seats: int, head: int) -> dict[int, int]:
    """Give how many rows the public and seats 1 to `seats` had when the log's newest record was `head`."""
    found = db.rows(_COUNTS, {"table": table, "seats": seats, "head": head})
    return {reader: count for reader, count in found if count}


def page(db: Database, table: int, seat: int, after: int, most: int, own_count: int) -> list[FeedRow]:
    """Give entries `after + 1` to `after + most` of a seat's feed, all of which must exist."""
    given = {"table": table, "who": seat, "after": after, "most": most, "own_count": own_count}
    rows = in_order(db.rows_as(FeedRow, _PAGE, given))
    public = (row for row in rows if row.reader == PUBLIC)
    placed = {row.seq: row for row in rows if row.reader != PUBLIC}
    merged = (placed.get(seq) or next(public, None) for seq in range(after + 1, after + most + 1))
    return [row for row in merged if row]


def private(db: Database, table: int, seat: int, after: int, last: int) -> list[FeedRow]:
    """Give a seat's own rows among entries `after + 1` to `last` of its feed."""
    query = _ROWS.where(feed.c.seq > after, feed.c.seq <= last).order_by(feed.c.seq)
    return db.rows_as(FeedRow, query, {"table": table, "who": seat})


def with_copies(rows: Select[Any] | CompoundSelect[Any]) -> Select[Any]:
    """Widen a query of rows to every reader's row of their entries.

    SQLite uses the index of origins only for the columns that it holds, so the copies' keys are found first.
    """
    found, copy = rows.subquery(), feed.alias()
    same_record = (copy.c.table_id == found.c.table_id) & (copy.c.origin == found.c.origin)
    keys = select(copy.c.table_id, copy.c.reader, copy.c.seq, found.c.part).outerjoin_from(found, copy, same_record)
    return EVERY_ROW.where(tuple_(*feed.primary_key, feed.c.part).in_(keys))


# For the public, `seq` and `number` are equal, and the first is the key.
_PUBLIC_NUMBERED = _ROWS.where(feed.c.seq.in_(SOME))
_OWN_NUMBERED = with_copies(_ROWS.where(feed.c.number.in_(SOME)))
_TYPED = with_copies(_ROWS.where(feed.c.body != "", (feed.c.author == feed.c.reader) | feed.c.citations.is_not(None)))


def numbered(db: Database, table: int, reader: int, numbers: Iterable[int]) -> list[FeedRow]:
    """Give a reader's own rows of these numbers, with their copies."""
    query = _PUBLIC_NUMBERED if reader == PUBLIC else _OWN_NUMBERED
    return [FeedRow(*row) for row in db.rows_for(numbers, query, {"table": table, "who": reader})]


def privately_typed(db: Database, table: int, seat: int) -> list[FeedRow]:
    """Give a seat's private rows that are its posts or cite anyone's words, with their copies."""
    return in_order(db.rows_as(FeedRow, _TYPED, {"table": table, "who": seat}))


def public_before(db: Database, table: int, seat: int, public: int, own_count: int) -> Sequence[int]:
    """For each of a seat's own rows that came after this public one, give how many public rows came before it."""
    if not own_count:
        return []
    count = feed.c.seq - feed.c.number
    earlier = select(feed.c.seq).correlate(None).where(_OF_READER, count < public).order_by(feed.c.seq.desc()).limit(1)
    later = feed.c.seq > func.coalesce(earlier.scalar_subquery(), 0)
    query = select(count).where(_OF_READER, later, feed.c.number <= own_count)
    return db.rows_as(int, query.order_by(feed.c.seq), {"table": table, "who": seat})


def _newest(table: int, seat: int, most: int, *wanted: ColumnElement[bool]) -> CompoundSelect[Any]:
    query = EVERY_ROW.where(feed.c.table_id == table, feed.c.body != "", *wanted).order_by(feed.c.seq.desc())
    return union_all(*(query.filter_by(reader=reader).limit(most).subquery().select() for reader in {PUBLIC, seat}))


def holding(db: Database, table: int, seat: int, most: int, words: Sequence[str]) -> list[FeedRow]:
    """Give the rows of a seat's feed that hold all these folded words, the newest first."""
    searched = func.coalesce(feed.c.folded, func.lower(feed.c.byline + " " + feed.c.body))
    query = _newest(table, seat, most, *(searched.contains(word, autoescape=True) for word in words))
    return in_order(db.rows_as(FeedRow, query))[::-1][:most]


def newest_posts(db: Database, table: int, seat: int) -> list[FeedRow]:
    """Give a seat's newest public post and its newest private one, with their copies."""
    return db.rows_as(FeedRow, with_copies(_newest(table, seat, 1, feed.c.author == seat, feed.c.byline != "")))
