"""A seat's feed by scene: the rows of one thread, where each scene starts, and the summaries."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Executable, Select, func, select, union_all

from diceless.kit.people import PUBLIC
from diceless.store.database import Database
from diceless.store.games.feeds import EVERY_ROW, FeedRow, in_order, with_copies
from diceless.store.schema.games import IN_PRIVATE_SCENE, MARKS_SCENE, feed

_PLACES = select(feed.c.seq).correlate(None)
_OF_SUMMARIES = _PLACES.where(MARKS_SCENE, feed.c.kind == "summary")


class SceneQueries:
    """Queries of one seat's feed, up to where it had `public` public rows and `own` rows of its own.

    SQLite prefers the primary key to an index that lacks a wanted column. So rows are found by a subquery of `_PLACES`.
    """

    def __init__(self, db: Database, table: int, seat: int, public: int, own: int) -> None:
        self._db, its = db, feed.c.table_id == table
        self._public = its & (feed.c.reader == PUBLIC)
        self._own = its & (feed.c.reader == (seat if own else -1))
        self._public_count, self._last = public, public + own

    def _rows(self, query: Executable) -> list[FeedRow]:
        """Newer rows are left out only here. As a second bound in a query, the end could displace a nearer one."""
        rows = in_order(self._db.rows_as(FeedRow, query))
        return [row for row in rows if row.seq <= (self._public_count if row.reader == PUBLIC else self._last)]

    def outside(self, scenes: Collection[int], seq: int, most: int) -> list[FeedRow]:
        """Give `most` rows after `seq` that are in none of these scenes; or if `most` is negative, up to `seq`."""
        own_before = sum(row.number for row in self._rows(_at(self._own, _page(_PLACES, seq, -1))))
        public = _at(self._public, _page(_PLACES, seq - own_before, most))
        own = _at(self._own, _page(_PLACES.where(feed.c.scene.not_in(scenes)), seq, most))
        return _nearest(self._rows(union_all(public, own)), most)

    def inside(self, scene: int, seq: int, most: int) -> list[FeedRow]:
        """Likewise give a private scene's rows, with the private rows of no scene that have come since it began."""
        if not (first := self._rows(_at(self._own, _page(_of_scene(scene), 0, 1)))):
            return []
        whispers = _PLACES.where(feed.c.scene == 0, *[feed.c.seq > first[0].seq] * (most < 0))
        pages = _page(_of_scene(scene), seq, most), _page(whispers, max(seq, first[0].seq), most)
        return _nearest(self._rows(union_all(*(_at(self._own, each) for each in pages))), most)

    def places_in(self, scene: int, after: int) -> list[int]:
        """Give the `seq` of each later row of a private scene."""
        query = _of_scene(scene).where(self._own, feed.c.seq.between(after + 1, self._last))
        return sorted(self._db.rows_as(int, query))

    def places_of_whispers(self, after: int, most: int) -> list[int]:
        """Give the `seq` of each later private row of no scene, among the seat's `most` newest own rows."""
        query = select(feed.c.seq, feed.c.scene).where(self._own, feed.c.seq.between(after + 1, self._last))
        return sorted(seq for seq, scene in self._db.rows(query.order_by(feed.c.seq.desc()).limit(most)) if not scene)

    def starts(self) -> list[FeedRow]:
        """Give the heading of each public scene, and the seat's first row in each private one, oldest first."""
        firsts = select(func.min(feed.c.seq)).correlate(None).where(IN_PRIVATE_SCENE).group_by(feed.c.scene)
        headings = _PLACES.where(MARKS_SCENE, feed.c.kind == "scene")
        return self._rows(union_all(_at(self._public, headings), _at(self._own, firsts)))

    def summaries_of(self, headings: Collection[int], scenes: Collection[int]) -> list[FeedRow]:
        """Give the summaries of the public scenes with these headings and of these private ones, with their copies."""
        public = _at(self._public, _OF_SUMMARIES).where(feed.c.quote.in_(headings))
        own = _at(self._own, _OF_SUMMARIES).where(feed.c.scene.in_(scenes))
        return self._db.rows_as(FeedRow, with_copies(union_all(public, own)).where(feed.c.body != ""))

    def newest_summaries(self, most: int) -> list[FeedRow]:
        """Erased ones count towards `most`, and are left out."""
        newest = _OF_SUMMARIES.order_by(feed.c.seq.desc()).limit(most)
        found = self._rows(union_all(_at(self._public, newest), _at(self._own, newest)))
        return [row for row in found[-most:] if row.body]


def _at(whose: ColumnElement[bool], places: Select[Any]) -> Select[Any]:
    return EVERY_ROW.where(whose, feed.c.seq.in_(places.where(whose)))


def _of_scene(scene: int) -> Select[Any]:
    return _PLACES.where(IN_PRIVATE_SCENE, feed.c.scene == scene)


def _page(places: Select[Any], seq: int, most: int) -> Select[Any]:
    if most > 0:
        return places.where(feed.c.seq > seq).order_by(feed.c.seq).limit(most)
    return places.where(feed.c.seq <= seq).order_by(feed.c.seq.desc()).limit(-most)


def _nearest(rows: list[FeedRow], most: int) -> list[FeedRow]:
    return rows[:most] if most > 0 else rows[most:]
