"""The table page, and reading its story: older pages, search, and the GM's look through a player's eyes."""

import asyncio
from dataclasses import replace

from litestar import Response, Router, get

from diceless.fronts.web.pages.rendering import GZIP, page
from diceless.fronts.web.pages.table import regions
from diceless.fronts.web.pages.visitors import COOKIE, WebRequest, viewer_of, with_cookie
from diceless.kit.errors import Refused
from diceless.kit.text.names import find
from diceless.service.read.feed import PAGE

SHOWN = 60
"""Entries on a page that has just been opened."""
_CONTEXT = 5
"""Entries before the one that a page is opened at."""
_FOUND = 50


@get("/", middleware=[GZIP])
async def table_page(request: WebRequest, table: str, at: str = "") -> Response[str]:
    """Open at the newest entries, or `at` a linked one."""
    viewer = viewer_of(request, table)
    feed = viewer.view.feed
    linked = feed.entry(at) if at else None
    start = linked.seq if linked else feed.last
    entries = feed.after(min(start - _CONTEXT, feed.last - SHOWN), SHOWN)
    # Someone who plays every seat of a sample has been there for all of it.
    alone = viewer.switches == viewer.view.seats
    drawn = page(
        "table/table.html",
        viewer=viewer,
        story=regions.story(viewer, entries),
        seen=feed.last if alone else viewer.member.seen,
        first=entries[0].seq if entries else 1,
        regions=regions.regions(viewer),
        at=linked.label if linked else "",
    )
    return with_cookie(request, drawn, request.cookies[COOKIE])


@get("/story")
async def story(request: WebRequest, table: str, after: int, most: int = SHOWN) -> dict[str, str]:
    viewer = viewer_of(request, table)
    return {"story": regions.story(viewer, viewer.view.feed.after(after, max(1, min(most, PAGE))))}


@get("/search")
async def search(request: WebRequest, table: str, q: str = "") -> Response[str]:
    viewer, found, why = viewer_of(request, table), [], ""
    try:
        if q.strip():
            viewer.site.pace(viewer.visitor.account)
            found = await asyncio.to_thread(viewer.view.feed.search, q, _FOUND)
    except Refused as refusal:
        why = str(refusal)
    return page(
        "table/search.html", viewer=viewer, q=q, found=found, story=regions.story(viewer, found), most=_FOUND, why=why
    )


@get("/sheet")
async def sheet(request: WebRequest, table: str, name: str) -> Response[str]:
    """One character's sheet on a page of its own, to print."""
    viewer = viewer_of(request, table)
    known = {each.name: each for each in viewer.view.characters}
    return page("table/sheet.html", viewer=viewer, character=known[find(name, known, "character")])


@get("/as/{number:int}")
async def view_as(request: WebRequest, table: str, number: int) -> Response[str]:
    viewer = viewer_of(request, table)
    viewer.must_be_gm()
    view = viewer.site.service.view_as(table, viewer.member.seat, number)
    theirs = replace(viewer, view=view, held=())
    drawn = regions.story(theirs, view.entries(SHOWN))
    return page("table/view_as.html", viewer=viewer, view=view, story=drawn, regions=regions.regions(theirs))


router = Router("/t/{table:str}", route_handlers=[table_page, story, search, sheet, view_as])
