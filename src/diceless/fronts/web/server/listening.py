"""Listening on a port, and working out which address to put in links."""

import gc
import socket
from contextlib import suppress
from ipaddress import ip_address

import uvicorn
from litestar.types import ASGIApp

from diceless.fronts.web.server.addresses import USUAL_PORTS, read_url
from diceless.fronts.web.server.connections import Http, Socket
from diceless.fronts.web.server.guards import MOST_BODY
from diceless.kit.errors import Refused


def listen(host: str, port: int | None) -> socket.socket:
    """Take this port, or the first free one of the usual ports."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for each in USUAL_PORTS if port is None else [port]:
        try:
            listener = socket.create_server((host, each), family=family, backlog=2048)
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
        host = _own_address()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _own_address() -> str:
    """Give this computer's address on its network, as far as its own name tells."""
    name = socket.gethostname()
    with suppress(OSError):
        for address in socket.gethostbyname_ex(name)[2]:
            if not ip_address(address).is_loopback:
                return address
    return f"{name.lower().removesuffix('.local')}.local"


def run(app: ASGIApp, listener: socket.socket) -> None:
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
    gc.freeze()  # What has been loaded stays, so the collector need not keep looking at it.
    uvicorn.Server(config).run([listener])
