"""Taking in a picture, from a page or from the API."""

import asyncio
from typing import Any
from weakref import WeakValueDictionary

from litestar import Request
from litestar.exceptions.http_exceptions import RequestEntityTooLarge
from msgspec import Struct

from diceless.fronts.web.server.site import site_of
from diceless.kit import images
from diceless.kit.errors import Refused
from diceless.kit.text.names import fold
from diceless.service.images.uploads import TOO_LARGE

_AT_ONCE = 3
"""A seat's further uploads wait unread, which bounds the memory that it can take."""
_LONGEST = 600  # seconds
_places: WeakValueDictionary[tuple[str, int], asyncio.Semaphore] = WeakValueDictionary()


class TooLarge(Refused):
    """An upload is past the limit of bytes."""


class Uploaded(Struct):
    """A stored picture: its path, and the text that shows it in a post or a page."""

    url: str
    markdown: str


async def receive_image(request: Request[Any, Any, Any], table: str, seat: int) -> Uploaded:
    """Store a request's body as a seat's picture. Its route must limit a body to `limits.IMAGE_BYTES`."""
    site, who = site_of(request), (fold(table), seat)
    site.throttle(who)
    async with _places.setdefault(who, asyncio.Semaphore(_AT_ONCE)):
        name = await asyncio.to_thread(site.service.images.add, table, seat, await _body(request))
    return Uploaded(images.PREFIX + name, images.markdown(name, request.query_params.get("alt", "")))


async def _body(request: Request[Any, Any, Any]) -> bytes:
    try:
        async with asyncio.timeout(_LONGEST):
            return await request.body()
    except RequestEntityTooLarge:
        raise TooLarge(TOO_LARGE) from None
    except TimeoutError:
        raise Refused("The picture took too long to arrive. Try again, or choose a smaller one.") from None
