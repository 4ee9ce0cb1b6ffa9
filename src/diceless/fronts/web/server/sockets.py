"""Sending a stream of messages down a WebSocket, until either end is done."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable
from contextlib import aclosing, suppress
from typing import Any

from litestar import WebSocket
from litestar.connection import ASGIConnection

from diceless.fronts.web.server.site import site_of
from diceless.kit.errors import DicelessError, NotFound

GONE = 4403
"""The close code that says that the seat is signed out or removed, or the table deleted."""
_TRY_AGAIN = 1013


async def stream(
    socket: WebSocket[Any, Any, Any],
    batches: AsyncGenerator[Iterable[str | bytes], None],
    allowed: Callable[[], bool],
    on_message: Callable[[str], None] = lambda _: None,
) -> None:
    """Accept a socket. While it is `allowed`, send it each batch, and pass what it sends to `on_message`."""
    await socket.accept()
    with suppress(DicelessError):  # Then the stream fails too, or it waits for the database.
        await asyncio.to_thread(site_of(socket).service.sign_ins.check)
    jobs = _send(socket, batches), _until_closed(socket, on_message), _guard(socket, allowed)
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    errors = [error for task in done if (error := task.exception())]
    with suppress(OSError):  # The other end has gone.
        if errors and isinstance(errors[0], DicelessError):
            await socket.close(GONE if isinstance(errors[0], NotFound) else _TRY_AGAIN)
        elif errors:
            raise errors[0]


def send(socket: WebSocket[Any, Any, Any], message: str | bytes) -> Awaitable[None]:
    if isinstance(message, str):
        return socket.send({"type": "websocket.send", "text": message, "bytes": None})
    return socket.send({"type": "websocket.send", "text": None, "bytes": message})


def bearer_token(connection: ASGIConnection[Any, Any, Any, Any]) -> str:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


async def _guard(socket: WebSocket[Any, Any, Any], allowed: Callable[[], bool]) -> None:
    await site_of(socket).live.sign_outs.wait(allowed)
    raise NotFound("This has been signed out.")


async def _send(socket: WebSocket[Any, Any, Any], batches: AsyncGenerator[Iterable[str | bytes], None]) -> None:
    async with aclosing(batches):
        async for batch in batches:
            for message in batch:
                await send(socket, message)


async def _until_closed(socket: WebSocket[Any, Any, Any], on_message: Callable[[str], None]) -> None:
    while (message := await socket.receive())["type"] != "websocket.disconnect":
        if message["type"] == "websocket.receive" and (text := message.get("text")):
            on_message(text)
