"""Two changes to uvicorn's connections: fewer system calls, and an end to sockets that stop reading."""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

STALLED_SECONDS = 10


class _BufferedTransport:
    """Joins the writes of one event loop iteration into one send."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport, self._loop = transport, asyncio.get_running_loop()
        self._pieces: list[bytes] = []

    def write(self, data: bytes) -> None:
        if not self._pieces:
            self._loop.call_soon(self._send)
        self._pieces.append(data)

    def _send(self) -> None:
        pieces, self._pieces = self._pieces, []
        if pieces and not self._transport.is_closing():
            self._transport.write(b"".join(pieces))

    def close(self) -> None:
        self._send()
        self._transport.close()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)


class Http(HttpToolsProtocol):
    def connection_made(self, transport: Any) -> None:
        buffered: Any = _BufferedTransport(transport)  # A WebSocket takes it over from here.
        super().connection_made(buffered)


class Socket(WebSocketsSansIOProtocol):
    """Aborts a socket whose peer has stopped reading, since a normal close would wait for it to read everything."""

    def pause_writing(self) -> None:
        super().pause_writing()
        self._cut_off = self.loop.call_later(STALLED_SECONDS, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._cut_off.cancel()
