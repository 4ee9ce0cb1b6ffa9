"""What a seat can take away: the story as it saw it, and its characters. A character can also be brought."""

import asyncio

from litestar import Response, Router, get, post
from litestar.response import Stream

from diceless.export import characters
from diceless.export.formats import STORY_FORMATS
from diceless.export.story import Story
from diceless.fronts.web.pages.file_transfer import download, paced_viewer, upload_of
from diceless.fronts.web.pages.rendering import page
from diceless.fronts.web.pages.viewer_info import viewer_info
from diceless.fronts.web.pages.visitors import Viewer, WebRequest, redirect, viewer_of
from diceless.kit.errors import Refused, Unreadable
from diceless.kit.people import PUBLIC
from diceless.kit.text.names import find


def _page(viewer: Viewer, why: str = "") -> Response[str]:
    own = [each.name for each in viewer.view.characters if viewer.is_gm or each.seat == viewer.view.me.id]
    return page("table/downloads.html", viewer=viewer_info(viewer), formats=STORY_FORMATS, characters=own, why=why)


@get("/downloads", sync_to_thread=True)
def downloads(request: WebRequest, table: str) -> Response[str]:
    return _page(viewer_of(request, table))


@get("/downloads/story")
async def story(request: WebRequest, table: str, format: str, public: bool = False) -> Stream:
    viewer = await paced_viewer(request, table)
    site, chosen = viewer.site, STORY_FORMATS[find(format, STORY_FORMATS, "format")]
    view = await asyncio.to_thread(site.service.view, table, PUBLIC) if public else viewer.view
    name = view.name if public else f"{view.name} - {view.me.name}"
    return await download(request, name + chosen.suffix, chosen.media_type, lambda out: chosen.write(Story(view), out))


@get("/downloads/character")
async def character(request: WebRequest, table: str, name: str) -> Stream:
    content = await asyncio.to_thread(lambda: characters.write(viewer_of(request, table).view, name))
    return await download(request, f"{name}.toml", "application/toml", lambda out: out.write(content))


@post("/characters")
async def bring_character(request: WebRequest, table: str) -> Response[str]:
    viewer = await asyncio.to_thread(viewer_of, request, table)
    try:
        viewer.site.throttle(viewer.visitor.account)
        content = await (await upload_of(request)).read()
        name = str((await request.form()).get("name", ""))
        await asyncio.to_thread(characters.read, viewer.site.service, table, viewer.member.seat, content, name)
    except (Refused, Unreadable) as why:
        return await asyncio.to_thread(_page, viewer, why.for_buttons)
    return redirect(request, viewer.url())


router = Router("/t/{table:str}", route_handlers=[downloads, story, character, bring_character])
