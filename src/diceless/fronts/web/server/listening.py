"""Listening on a port, and working out which address to put in links."""

import asyncio
import gc
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from ipaddress import ip_address

import uvicorn
from litestar.types import ASGIApp

from diceless.fronts.web.server.addresses import PROXY, USUAL_PORTS, Proxy, read_url
from diceless.fronts.web.server.connections import Http, Socket
from diceless.fronts.web.server.guards import MOST_BODY
from diceless.fronts.web.server.network import network_address
from diceless.kit.errors import Refused

_BACKLOG = 2048
_OPEN_FILES = 10240
"""The most that every macOS grants. It starts a program with 256, and each connection takes one."""


def listen(host: str, port: int | None) -> socket.socket:
    """Take this port, or the first free one of the usual ports."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for each in USUAL_PORTS if port is None else [port]:
        try:
            listener = socket.create_server((host, each), family=family, backlog=_BACKLOG)
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
        except (OSError, OverflowError, TypeError) as error:  # The last is for a name that cannot be encoded.
            cause = str(error).rstrip(".")
    raise Refused(f"Cannot listen on {host}: {cause}. Choose another --host or --port.")


def link_start(listener: socket.socket, url: str | None) -> str:
    """Give the address by which others reach this server."""
    if url:
        return read_url(url)
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        host = network_address() or f"{socket.gethostname().lower().removesuffix('.local')}.local"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Listeners:
    """The HTTP server. It can take more listeners while it runs, each with a proxy of its own in front, or none."""

    _server: uvicorn.Server

    def serve(self, app: ASGIApp, listener: socket.socket, proxy: Proxy | None = None) -> None:
        """Serve until told to stop, then finish the requests in hand."""
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,  # Paths hold keys.
            server_header=False,
            proxy_headers=False,
            http=Http,
            ws=Socket,
            ws_max_size=MOST_BODY,
            ws_per_message_deflate=False,  # It costs far more memory than the rest of a socket.
            timeout_graceful_shutdown=5,
        )
        _allow_more_open_files()
        gc.freeze()  # What has been loaded stays, so the collector need not keep looking at it.
        self._server = _Server(config, proxy)
        self._server.run([listener])

    def stop(self) -> None:
        self._server.should_exit = True

    @asynccontextmanager
    async def also(self, listener: socket.socket, proxy: Proxy | None = None) -> AsyncIterator[None]:
        """Serve on one more listener. Afterwards it is closed, with all its connections."""
        server, state = self._server, {PROXY: proxy}
        with listener:
            while not server.started:
                await asyncio.sleep(0.01)
            protocol = partial(Http, server.config, server.server_state, state)
            added = await asyncio.get_running_loop().create_server(protocol, sock=listener, backlog=_BACKLOG)
            server.servers.append(added)
            try:
                yield
            finally:
                server.servers.remove(added)
                added.close()
                for connection in list(server.server_state.connections):
                    if connection.app_state is state:
                        connection.shutdown()


def _allow_more_open_files() -> None:
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= now < _OPEN_FILES:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (most if 0 <= most < _OPEN_FILES else _OPEN_FILES, most))


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, proxy: Proxy | None) -> None:
        super().__init__(config)
        self._proxy = proxy

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self.lifespan.state[PROXY] = self._proxy  # Each connection to the first listener gets a copy of this state.
        await super().startup(sockets)
