"""The table page, and reading its story: older pages, search, and the GM's view of a player's page.

A page of long posts takes a while to draw, so each of these is drawn, encoded and compressed in a thread.
"""

from typing import Any

from litestar import Response, Router, get
from msgspec.structs import replace

from diceless import blocking
from diceless.fronts.web.pages.notebook.listing import matches
from diceless.fronts.web.pages.rendering import compressed, page, plain_json
from diceless.fronts.web.pages.table.parts.regions import Regions, regions
from diceless.fronts.web.pages.table.parts.side import sheet
from diceless.fronts.web.pages.table.parts.story import story
from diceless.fronts.web.pages.table.scenes import after_a_break
from diceless.fronts.web.pages.viewer_info import viewer_info, with_picture
from diceless.fronts.web.pages.visitors import WebRequest, session_secret, viewer_of, with_cookie
from diceless.fronts.web.server.batches import finished
from diceless.kit.errors import Refused
from diceless.kit.text.names import find, fold
from diceless.service.accounts.mail import Mail
from diceless.service.read.feed import PAGE
from diceless.service.read.threads import ThreadReader

SHOWN = 60
"""Entries on a page that has just been opened."""
_CONTEXT = 5
"""Entries before the one that a page is opened at."""
_FOUND = 50


@get("/", sync_to_thread=True)
def table_page(request: WebRequest, table: str, at: str = "", thread: int | None = None) -> Response[Any]:
    """Open at the newest entries of a thread, by default that of the seat's scene; or `at` a linked entry."""
    viewer = viewer_of(request, table)
    with blocking.turns.hold(fold(table)):
        around, view = Regions(viewer), viewer.view
        info, feed = around.info, view.feed
        linked = feed.entry(at) if at else None
        wanted = linked.thread if linked else view.threads[view.me.scene].key if thread is None else thread
        reader = ThreadReader(feed, view.threads, wanted)
        shown = reader.around(linked.seq, _CONTEXT, SHOWN) if linked else reader.up_to(feed.last, SHOWN)
        # Someone who plays every seat of a sample has been there for all of it.
        alone = info.switches == info.seats
        seen = feed.last if alone else viewer.member.seen
        unread = view.unread(seen)
        drawn = page(
            "table/table.html",
            database=viewer.site.database,
            viewer=info,
            last=feed.last,
            zone=view.zone or "",
            pack=viewer.site.service.pack_name(table),
            story=story(view, info, shown.entries),
            thread=reader.key,
            start=shown.start,
            end=shown.end,
            unread=unread.runs,
            overview=after_a_break(viewer, info, seen, unread.furthest),
            regions=finished(around.draw(view)),
            at=linked.label if linked else "",
            pushes=bool(viewer.site.pusher),
            alone=alone,
            gets_mail=Mail(viewer.site.service).is_on(viewer.visitor.account),
            # Whoever joins starts with everything read. The browser knows whether it has shown How to play before.
            first_visit=not ((viewer.member.seen and len(unread)) or linked or view.archived),
        )
        return with_cookie(request, compressed(request, drawn), session_secret(request))


@get("/story", sync_to_thread=True)
def story_page(
    request: WebRequest, table: str, after: int = 0, up_to: int | None = None, most: int = SHOWN, thread: int = 0
) -> Response[bytes]:
    viewer, most = viewer_of(request, table), max(1, min(most, PAGE))
    reader = ThreadReader(viewer.view.feed, viewer.view.threads, thread)
    read = reader.after(after, most) if up_to is None else reader.up_to(up_to, most)
    told = story(viewer.view, viewer_info(viewer), read.entries)
    drawn = plain_json({"story": told, "start": read.start, "end": read.end})
    return Response(drawn.encode(), media_type="application/json")


@get("/search", sync_to_thread=True)
def search(request: WebRequest, table: str, q: str = "") -> Response[str]:
    viewer, found, pages, why = viewer_of(request, table), [], [], ""
    try:
        if q.strip():
            viewer.site.throttle(viewer.visitor.account)
            found = viewer.view.feed.search(q, _FOUND)
            pages = matches(viewer.view.notebook, q)
    except Refused as refusal:
        why = refusal.for_buttons
    info = viewer_info(viewer)
    told = story(viewer.view, info, found)
    return page("table/search.html", 200, why, viewer=info, q=q, found=len(found), pages=pages, story=told, most=_FOUND)


@get("/sheet", sync_to_thread=True)
def sheet_page(request: WebRequest, table: str, name: str) -> Response[str]:
    """One character's sheet on a page of its own, to print."""
    viewer = viewer_of(request, table)
    known = {each.name: each for each in viewer.view.characters}
    info, character = with_picture(viewer), known[find(name, known, "character")]
    return page("table/sheet.html", viewer=info, name=character.name, sheet=sheet(viewer.view, info, character))


@get("/as/{number:int}", sync_to_thread=True)
def view_as(request: WebRequest, table: str, number: int) -> Response[str]:
    viewer = viewer_of(request, table)
    viewer.must_be_gm()
    view = viewer.site.service.view_as(table, viewer.member.seat, number)
    theirs = replace(viewer, view=view, held=())
    drawn = story(view, viewer_info(theirs), view.entries(SHOWN))
    return page(
        "table/view_as.html",
        database=viewer.site.database,
        viewer=viewer_info(viewer),
        player=view.player.name,
        number=number,
        story=drawn,
        regions=regions(theirs, None),
    )


router = Router("/t/{table:str}", route_handlers=[table_page, story_page, search, sheet_page, view_as])
