"""Uploading a picture from a page, and serving one to a browser or a program."""

import asyncio
from contextlib import suppress

from litestar import Response, Router, get, post

from diceless.fronts.web.pages.visitors import WebRequest, seat_of, seats_held
from diceless.fronts.web.server.site import site_of
from diceless.fronts.web.server.sockets import bearer_token
from diceless.fronts.web.server.uploads import Uploaded, receive_image
from diceless.kit import limits
from diceless.kit.errors import NotFound
from diceless.kit.images import PREFIX, WIDTHS, Shown
from diceless.service.images.library import NO_IMAGE

_HEADERS = {
    "cache-control": "private, no-cache",  # A browser keeps the file, but asks each time whether it may still see it.
    "vary": "Authorization, Cookie",
    "cross-origin-resource-policy": "same-origin",
}
_WIDTHS = {str(width): width for width in WIDTHS}


@post("/t/{table:str}/images", status_code=200, request_max_body_size=limits.IMAGE_BYTES)
async def upload(request: WebRequest, table: str) -> Uploaded:
    _, member, _ = await asyncio.to_thread(seat_of, request, table)
    return await receive_image(request, table, member.seat)


def _seats(request: WebRequest, table: str) -> list[int]:
    """Give the asker's seats at a table: a token's, or else a browser's."""
    if token := bearer_token(request):
        key = site_of(request).access.check(token, "token")
        return [key.seat] if key and key.seat and key.table == table else []
    return seats_held(request, table)


@get(PREFIX + "{name:str}", sync_to_thread=True)
def image(request: WebRequest, name: str) -> Response[bytes]:
    images, headers = site_of(request).service.images, _HEADERS | {"etag": f'"{name}"'}
    has_it, width = headers["etag"] in request.headers.get("if-none-match", ""), request.query_params.get("w", "")
    for table in images.tables_with(name):
        for seat in _seats(request, table):
            if has_it and images.may_see(table, seat, name):
                return Response(b"", status_code=304, headers=headers)
            with suppress(NotFound):
                content = images.read(table, seat, name, _WIDTHS.get(width))
                return Response(content, media_type=Shown(name).media_type, headers=headers)
    raise NotFound(NO_IMAGE)


router = Router("/", route_handlers=[upload, image])
