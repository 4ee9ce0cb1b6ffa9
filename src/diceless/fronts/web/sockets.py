"""Sending a stream of messages down a WebSocket, until either end is done."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import aclosing, suppress
from typing import Any

from litestar import WebSocket

from diceless.kit.errors import DicelessError, NotFound

GONE = 4403
"""The close code that says that the seat or the table is no more."""
_TRY_AGAIN = 1013


async def stream(
    socket: WebSocket[Any, Any, Any],
    batches: AsyncGenerator[Iterable[str], None],
    hear: Callable[[str], None] = lambda _: None,
) -> None:
    """Accept a socket, send it each batch of messages, and `hear` what it says."""
    await socket.accept()
    tasks = asyncio.create_task(_send(socket, batches)), asyncio.create_task(_until_closed(socket, hear))
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    with suppress(OSError):  # The other end has gone.
        done.pop().result()


async def _send(socket: WebSocket[Any, Any, Any], batches: AsyncGenerator[Iterable[str], None]) -> None:
    try:
        async with aclosing(batches):
            async for batch in batches:
                for text in batch:
                    await socket.send({"type": "websocket.send", "text": text, "bytes": None})
    except DicelessError as error:
        await socket.close(GONE if isinstance(error, NotFound) else _TRY_AGAIN)


async def _until_closed(socket: WebSocket[Any, Any, Any], hear: Callable[[str], None]) -> None:
    while (message := await socket.receive())["type"] != "websocket.disconnect":
        if message["type"] == "websocket.receive" and (text := message.get("text")):
            hear(text)
