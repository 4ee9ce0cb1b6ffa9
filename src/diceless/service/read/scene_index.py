"""The scenes that a seat has been told of, with their summaries. They are read from its feed, and are in no state."""

from msgspec import Struct

from diceless.kit.events import OPEN_TABLE
from diceless.service.read.feed import Feed, label_of
from diceless.store.games.feeds import FeedRow

PAGE = 30


class IndexedScene(Struct, frozen=True):
    title: str
    entry: str
    """The label of its first entry."""
    at: float
    scene: int
    """Its id if it is private, which must not be shown."""
    running: bool


class Summary(Struct, frozen=True):
    entry: str
    text: str
    author: int


def scenes_in(feed: Feed) -> list[IndexedScene]:
    """Give them all, the newest first."""
    starts = [row for row in reversed(feed.by_scene.starts()) if row.scene or not row.struck]
    present = next((row for row in starts if not row.scene), None)
    return [
        IndexedScene(scene.name, label_of(row), row.at, row.scene, not scene.ended)
        if (scene := feed.scenes.get(row.scene))
        else IndexedScene(row.body, label_of(row), row.at, OPEN_TABLE, row is present)
        for row in starts
    ]


def with_summaries(feed: Feed, scenes: list[IndexedScene]) -> list[tuple[IndexedScene, Summary | None]]:
    """Give each scene its newest summary. A public one's quotes its heading, and a private one's is posted in it."""
    headings, private = [int(each.entry) for each in scenes if not each.scene], [each.scene for each in scenes]
    rows: dict[object, FeedRow] = {
        row.scene or str(row.quote): row for row in feed.noted(feed.by_scene.summaries_of(headings, private))
    }
    found = ((each, rows.get(each.scene or each.entry)) for each in scenes)
    return [(each, Summary(label_of(row), row.body, row.author) if row else None) for each, row in found]


def page_of(feed: Feed, number: int) -> tuple[list[tuple[IndexedScene, Summary | None]], bool]:
    """Give a page of the index, counted from 1, and whether older scenes follow."""
    scenes, end = scenes_in(feed), max(number, 1) * PAGE
    return with_summaries(feed, scenes[end - PAGE : end]), len(scenes) > end
