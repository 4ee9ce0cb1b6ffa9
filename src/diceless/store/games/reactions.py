"""Reactions to posts. A post is named as in the feed: by its record, and its place among that record's messages."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from sqlalchemy import Connection, Row, select, text, union_all

from diceless.kit.people import PUBLIC
from diceless.store.database import Database
from diceless.store.schema.company import reactions
from diceless.store.schema.games import feed

_KEY = ("origin", "part", "seat", "name")
_ADD = text(
    "INSERT INTO reactions (table_id, origin, part, seat, name) "
    "SELECT table_id, origin, part, CAST(:seat AS INTEGER), CAST(:name AS TEXT) FROM feed WHERE table_id = :table "
    "AND origin = :origin AND part = :part AND reader IN (0, :seat) AND body <> '' ON CONFLICT DO NOTHING"
)
_TO_POSTS = feed.join(
    reactions,
    (reactions.c.table_id == feed.c.table_id)
    & (reactions.c.origin == feed.c.origin)
    & (reactions.c.part == feed.c.part),
)


def add(connection: Connection, table: int, keys: Iterable[Sequence[object]]) -> None:
    """Add reactions, each as `_KEY` has it. One is dropped if it is there, or if its seat cannot read that post."""
    connection.execute(_ADD, [dict(zip(_KEY, each, strict=True), table=table) for each in keys])


def put(db: Database, table: int, key: tuple[int, int, int, str], given: bool) -> None:
    """Give a reaction, or take it back. Doing either twice changes nothing."""
    with db.writing() as connection:
        if given:
            add(connection, table, [key])
        else:
            connection.execute(reactions.delete().filter_by(table_id=table, **dict(zip(_KEY, key, strict=True))))


def every(connection: Connection, table: int) -> Iterator[Row[int, int, int, str]]:
    key = [reactions.c[name] for name in _KEY]
    yield from connection.execute(select(*key).filter_by(table_id=table).order_by(*key))


def erase(connection: Connection, table: int, origin: int, part: int) -> None:
    connection.execute(reactions.delete().filter_by(table_id=table, origin=origin, part=part))


def to_posts(
    db: Database, table: int, seat: int, public: Collection[int], own: Collection[int]
) -> Sequence[tuple[int, int, int, str]]:
    """Give the reactions to some public rows of the feed and some of a seat's own, which are named by their `seq`.

    Each is the row's reader and number, then who reacted and how.
    """
    query = select(feed.c.reader, feed.c.number, reactions.c.seat, reactions.c.name).select_from(_TO_POSTS)
    query = query.where(feed.c.table_id == table, feed.c.body != "")
    parts = (query.where(feed.c.reader == who, feed.c.seq.in_(seqs)) for who, seqs in ((PUBLIC, public), (seat, own)))
    return db.rows(union_all(*parts))
