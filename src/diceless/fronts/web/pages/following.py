"""The table page's socket. It speaks only when the seat's feed has grown, so a secret that changes makes no sound."""

import asyncio
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Any

from litestar import Router, WebSocket, websocket
from litestar.exceptions import WebSocketDisconnect

from diceless.fronts.web.pages import parts
from diceless.fronts.web.pages.visitors import Chair, chair_of
from diceless.kit import limits
from diceless.kit.errors import DicelessError, Refused

Socket = WebSocket[Any, Any, Any]

_NO_SEAT = 4403
_TRY_LATER = 1013
_BREATH_SECONDS = 0.05
"""After each message. A burst of commands then shares one redraw."""


async def _send(socket: Socket, chair: Chair, after: int) -> None:
    """Send new entries, and the regions that have changed with them."""
    drawn, stamp = parts.regions(chair), chair.view.stamp
    await socket.send_json({"story": "", "last": chair.view.feed.last, "regions": drawn})
    async with aclosing(chair.site.live.follow(chair.view.name, chair.member.seat, after)) as pages:
        async for entries, view in pages:
            # The seat may have been signed out, or claimed, since the last message.
            chair = replace(chair_of(socket, view.name, chair.member.seat), view=view)
            before = drawn
            if view.stamp != stamp:
                drawn, stamp = parts.regions(chair), view.stamp
            changed = {name: html for name, html in drawn.items() if html != before[name]}
            await socket.send_json({"story": parts.story(chair, entries), "last": view.feed.last, "regions": changed})
            await asyncio.sleep(_BREATH_SECONDS)


async def _listen(socket: Socket, chair: Chair) -> None:
    """The page says how far its reader has come."""
    site, member = chair.site, chair.member
    while True:
        seen = await socket.receive_text()
        if seen.isascii() and seen.isdecimal() and len(seen) <= limits.DIGITS:
            with suppress(DicelessError):
                site.pace((member.account, "seen"))
                last = site.service.view(member.table, member.seat, fresh=False).feed.last
                site.access.mark_seen(member, min(int(seen), last))


@websocket("/t/{table:str}/live")
async def follow(socket: Socket, table: str, after: int = 0) -> None:
    await socket.accept()
    try:
        async with asyncio.TaskGroup() as both:
            chair = chair_of(socket, table)
            both.create_task(_send(socket, chair, after))
            both.create_task(_listen(socket, chair))
    except* WebSocketDisconnect:
        pass
    except* DicelessError as errors:
        await socket.close(_NO_SEAT if errors.subgroup(Refused) else _TRY_LATER)


router = Router("/", route_handlers=[follow])
