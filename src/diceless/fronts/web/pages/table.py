"""The table page, and reading its story: older pages, search, and the GM's look through a player's eyes."""

import asyncio
from dataclasses import replace

from litestar import Response, Router, get

from diceless.fronts.web.pages import parts
from diceless.fronts.web.pages.drawing import GZIP, page
from diceless.fronts.web.pages.visitors import COOKIE, Web, chair_of, with_cookie
from diceless.kit.errors import Refused
from diceless.kit.names import find
from diceless.service.reading import PAGE

SHOWN = 60
"""Entries on a page that has just been opened."""
_CONTEXT = 5
"""Entries before the one that a page is opened at."""
_FOUND = 50


@get("/", middleware=[GZIP])
async def table_page(request: Web, table: str, at: str = "") -> Response[str]:
    """Open at the newest entries, or `at` a linked one."""
    chair = chair_of(request, table)
    feed = chair.view.feed
    linked = feed.entry(at) if at else None
    start = linked.seq if linked else feed.last
    entries = feed.after(min(start - _CONTEXT, feed.last - SHOWN), SHOWN)
    # Someone who plays every seat of a sample has been there for all of it.
    alone = chair.switches == chair.view.seats
    drawn = page(
        "table.html",
        chair=chair,
        story=parts.story(chair, entries),
        seen=feed.last if alone else chair.member.seen,
        first=entries[0].seq if entries else 1,
        regions=parts.regions(chair),
        at=linked.label if linked else "",
    )
    return with_cookie(request, drawn, request.cookies[COOKIE])


@get("/story")
async def story(request: Web, table: str, after: int, most: int = SHOWN) -> dict[str, str]:
    chair = chair_of(request, table)
    return {"story": parts.story(chair, chair.view.feed.after(after, max(1, min(most, PAGE))))}


@get("/search")
async def search(request: Web, table: str, q: str = "") -> Response[str]:
    chair, found, why = chair_of(request, table), [], ""
    try:
        if q.strip():
            chair.site.pace(chair.visitor.account)
            found = await asyncio.to_thread(chair.view.feed.search, q, _FOUND)
    except Refused as refusal:
        why = str(refusal)
    return page("search.html", chair=chair, q=q, found=found, story=parts.story(chair, found), most=_FOUND, why=why)


@get("/sheet")
async def sheet(request: Web, table: str, name: str) -> Response[str]:
    """One character's sheet on a page of its own, to print."""
    chair = chair_of(request, table)
    known = {each.name: each for each in chair.view.characters}
    return page("sheet.html", chair=chair, character=known[find(name, known, "character")])


@get("/as/{number:int}")
async def view_as(request: Web, table: str, number: int) -> Response[str]:
    chair = chair_of(request, table)
    chair.must_be_gm()
    view = chair.site.service.view_as(table, chair.member.seat, number)
    theirs = replace(chair, view=view, held=())
    drawn = parts.story(theirs, view.entries(SHOWN))
    return page("view_as.html", chair=chair, view=view, story=drawn, regions=parts.regions(theirs))


router = Router("/t/{table:str}", route_handlers=[table_page, story, search, sheet, view_as])
