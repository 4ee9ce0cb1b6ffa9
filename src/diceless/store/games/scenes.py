"""A seat's feed by scene: the rows of one thread, where each scene starts, and the summaries."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, func, select

from diceless.kit.people import PUBLIC
from diceless.store.database import Database
from diceless.store.games.feeds import EVERY_ROW, FeedRow, in_order
from diceless.store.schema.games import IN_PRIVATE_SCENE, MARKS_SCENE, feed

_PLACES = select(feed.c.seq).correlate(None)
_OF_SUMMARIES = _PLACES.where(MARKS_SCENE, feed.c.kind == "summary")


class _Whose(NamedTuple):
    rows: ColumnElement[bool]
    last: int
    """The last `seq` that counts. As a second bound in a query, it could take the place of a nearer one."""


class SceneQueries:
    """Queries of one seat's feed, up to where it had `public` public rows and `own` rows of its own.

    SQLite prefers the primary key to an index that lacks a wanted column. So rows are found by a subquery of `_PLACES`.
    """

    def __init__(self, db: Database, table: int, seat: int, public: int, own: int) -> None:
        self._db, its = db, feed.c.table_id == table
        self._public = _Whose(its & (feed.c.reader == PUBLIC), public)
        self._own = _Whose(its & (feed.c.reader == seat), public + own if own else 0)

    def _rows(self, whose: _Whose, places: Select[Any], *more: ColumnElement[bool]) -> list[FeedRow]:
        query = EVERY_ROW.where(whose.rows, feed.c.seq.in_(places.where(whose.rows)), *more).order_by(feed.c.seq)
        return [FeedRow(*row) for row in self._db.rows(query) if row.seq <= whose.last]

    def outside(self, scenes: Collection[int], seq: int, most: int) -> list[FeedRow]:
        """Give `most` rows after `seq` that are in none of these scenes; or if `most` is negative, up to `seq`."""
        own_before = sum(row.number for row in self._rows(self._own, _page(_PLACES, seq, -1)))
        public = self._rows(self._public, _page(_PLACES, seq - own_before, most))
        own = self._rows(self._own, _page(_PLACES.where(feed.c.scene.not_in(scenes)), seq, most))
        return _nearest(public + own, most)

    def inside(self, scene: int, seq: int, most: int) -> list[FeedRow]:
        """Likewise give a private scene's rows, with the private rows of no scene that have come since it began."""
        if not (first := self._rows(self._own, _page(_of_scene(scene), 0, 1))):
            return []
        whispers = _PLACES.where(feed.c.scene == 0, *[feed.c.seq > first[0].seq] * (most < 0))
        pages = _page(_of_scene(scene), seq, most), _page(whispers, max(seq, first[0].seq), most)
        return _nearest([row for each in pages for row in self._rows(self._own, each)], most)

    def places_in(self, scene: int, after: int) -> list[int]:
        """Give the `seq` of each later row of a private scene."""
        query = _of_scene(scene).where(self._own.rows, feed.c.seq.between(after + 1, self._own.last))
        return sorted(self._db.rows_as(int, query))

    def places_of_whispers(self, after: int, most: int) -> list[int]:
        """Give the `seq` of each later private row of no scene, among the seat's `most` newest own rows."""
        query = select(feed.c.seq, feed.c.scene).where(self._own.rows, feed.c.seq.between(after + 1, self._own.last))
        return sorted(seq for seq, scene in self._db.rows(query.order_by(feed.c.seq.desc()).limit(most)) if not scene)

    def starts(self) -> list[FeedRow]:
        """Give the heading of each public scene, and the seat's first row in each private one, oldest first."""
        firsts = select(func.min(feed.c.seq)).correlate(None).where(IN_PRIVATE_SCENE).group_by(feed.c.scene)
        headings = _PLACES.where(MARKS_SCENE, feed.c.kind == "scene")
        return in_order(self._rows(self._public, headings) + self._rows(self._own, firsts))

    def summaries_of(self, headings: Collection[int], scenes: Collection[int]) -> list[FeedRow]:
        """Give the summaries of the public scenes with these headings and of these private ones, oldest first."""
        public = self._rows(self._public, _OF_SUMMARIES, feed.c.quote.in_(headings))
        return [row for row in public + self._rows(self._own, _OF_SUMMARIES, feed.c.scene.in_(scenes)) if row.body]

    def newest_summaries(self, most: int) -> list[FeedRow]:
        """Erased ones count towards `most`, and are left out."""
        newest = _OF_SUMMARIES.order_by(feed.c.seq.desc()).limit(most)
        found = self._rows(self._public, newest) + self._rows(self._own, newest)
        return [row for row in _nearest(found, -most) if row.body]


def _of_scene(scene: int) -> Select[Any]:
    return _PLACES.where(IN_PRIVATE_SCENE, feed.c.scene == scene)


def _page(places: Select[Any], seq: int, most: int) -> Select[Any]:
    if most > 0:
        return places.where(feed.c.seq > seq).order_by(feed.c.seq).limit(most)
    return places.where(feed.c.seq <= seq).order_by(feed.c.seq.desc()).limit(-most)


def _nearest(rows: list[FeedRow], most: int) -> list[FeedRow]:
    return in_order(rows)[:most] if most > 0 else in_order(rows)[most:]
