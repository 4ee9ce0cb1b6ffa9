"""The GM's page for the table's pack, which the game draws, and the pack as a file."""

import asyncio

from litestar import Response, Router, get
from litestar.response import Stream

from diceless.fronts.web.pages.file_transfer import download, paced_viewer
from diceless.fronts.web.pages.rendering import page
from diceless.fronts.web.pages.viewer_info import viewer_info
from diceless.fronts.web.pages.visitors import Viewer, WebRequest, viewer_of
from diceless.kit.errors import NotFound
from diceless.service.transfer.packs import pack_file


def _gm_with_pack(viewer: Viewer) -> Viewer:
    if not viewer.view.game.write_pack:
        raise NotFound(f"{viewer.view.game.title} has no packs.")
    viewer.must_be_gm("Only the GM can see the whole pack, which may hold their secrets.")
    return viewer


@get("/pack", sync_to_thread=True)
def pack(request: WebRequest, table: str) -> Response[str]:
    viewer = _gm_with_pack(viewer_of(request, table))
    shown = viewer.view.game.show_pack
    return page(
        "table/pack.html", viewer=viewer_info(viewer), picture=shown and viewer.view.form_picture(shown.verb, {})
    )


@get("/downloads/pack")
async def pack_download(request: WebRequest, table: str) -> Stream:
    viewer = _gm_with_pack(await paced_viewer(request, table))
    text = await asyncio.to_thread(lambda: pack_file(viewer.site.service.cached(table).table).encode())
    return await download(request, f"{viewer.view.name} - pack.toml", "application/toml", lambda out: out.write(text))


router = Router("/t/{table:str}", route_handlers=[pack, pack_download])
