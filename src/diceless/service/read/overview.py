"""Where things stand, for someone who has been away."""

import re
from collections.abc import Iterable, Sequence
from functools import partial

from msgspec import Struct

from diceless.kit.context import Context
from diceless.kit.display import Panel, Row
from diceless.kit.errors import Refused
from diceless.kit.text.names import clipped
from diceless.service.notebook.notebook import Notebook
from diceless.service.read.feed import Feed, label_of
from diceless.service.read.threads import threads_of
from diceless.table.prompts import prompts_for
from diceless.table.table import Table

BREAK_SECONDS = 3 * 86400
"""Someone whose last read entry is this old is back from a break."""
_MOST = 5
_CONFLICT = re.compile(r"\w+ #(\d+)")


class SceneSummary(Struct, frozen=True):
    title: str
    entry: str
    text: str


class Overview(Struct, frozen=True):
    """Each list is short: the last few summaries, and the first few of the others."""

    scene: str
    text: str
    """The Markdown that sets the scene."""
    elsewhere: list[str]
    """The seat's other running scenes."""
    summaries: list[SceneSummary]
    pages: list[str]
    more_pages: int
    conflicts: list[str]
    awaited: list[tuple[str, str]]
    """Seats' names, each with what it is awaited for."""


def overview(table: Table, ctx: Context, feed: Feed, notebook: Notebook, since: float) -> Overview:
    """Summaries and pages are new if they were written or shared after `since`."""
    threads = threads_of(table, ctx)
    notebook.expect(partial(_summaries, feed, since))
    here, pages = threads[ctx.me.scene], notebook.changed_since(since)
    awaited = (each for each in prompts_for(table, ctx) if not each.optional)
    own_first = sorted(awaited, key=lambda each: each.seat != ctx.me.id)
    return Overview(
        scene=here.title,
        text=here.text,
        elsewhere=[each.title or "The open table" for each in threads.values() if not each.here][:_MOST],
        summaries=_summaries(feed, since),
        pages=[page.name for page in pages[:_MOST]],
        more_pages=len(pages[_MOST:]),
        conflicts=[*conflicts_on(table.game.board(table.seen(ctx).state, ctx)).values()][:_MOST],
        awaited=[(ctx.seats[each.seat].name, each.brief or each.text) for each in own_first[:_MOST]],
    )


def last_posted(feed: Feed) -> float:
    try:
        return feed.newest_post().at
    except Refused:
        return 0


def since_last_post(table: Table, ctx: Context, feed: Feed, notebook: Notebook) -> Overview:
    notebook.expect(partial(feed.by_scene.newest_summaries, _MOST))
    return overview(table, ctx, feed, notebook, last_posted(feed))


def _summaries(feed: Feed, since: float) -> list[SceneSummary]:
    """Give the new ones; with none new, the last, as a reminder."""
    rows = feed.by_scene.newest_summaries(_MOST)
    rows = [each for each in rows if each.at > since] or rows[-1:]
    headings = feed.public({row.quote for row in rows if row.quote})
    return [
        SceneSummary(headings[row.quote].body if row.quote else feed.scenes[row.scene].name, label_of(row), row.body)
        for row in rows
    ]


def conflicts_on(board: Iterable[Panel]) -> dict[int, str]:
    """A conflict's panel starts with its number, as in "Combat #2". If that is all, its next words say what it is."""

    def about(panel: Panel) -> Sequence[str]:
        rows = [part.value for part in panel.parts[:1] if isinstance(part, Row)]
        return [] if ":" in panel.title else [panel.subtitle] if panel.subtitle else rows

    numbered = ((found[1], each) for each in board if (found := _CONFLICT.match(each.title)))
    return {int(number): clipped(": ".join((each.title, *about(each))), 140) for number, each in numbered}
