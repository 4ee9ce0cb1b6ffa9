"""The addresses that the server answers to, the one that links start with, and the address of a visitor."""

from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from diceless.fronts.network import is_loopback
from diceless.kit.errors import Refused

if TYPE_CHECKING:  # `diceless link` needs no web framework.
    from litestar.connection import ASGIConnection

USUAL_PORTS = range(8000, 8020)
USUAL_URL = f"http://127.0.0.1:{USUAL_PORTS[0]}"
PROXY = "diceless.proxy"
"""In a connection's ASGI state: the `Proxy` that its listener is for, if any."""


def read_url(url: str) -> str:
    """Give a server's address without a final slash, or refuse."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.path.strip("/"):
            return f"{parts.scheme}://{parts.netloc.lower()}"
    raise Refused("--url takes an address with no path, such as https://table.example.org.")


@dataclass(frozen=True)
class Proxy:
    """What stands in front of one listener. Its headers are believed on that listener alone."""

    visitor_header: str = "x-forwarded-for"
    """The header at whose end it puts the visitor's address."""
    is_tunnel: bool = False


class Addresses:
    def __init__(self, own: str) -> None:
        self.own = own
        """The address that the server started with. It always works."""
        self.shared: str | None = None
        """The address that sharing has added, while it lasts."""

    @property
    def public(self) -> str:
        """Give the address that links start with just now."""
        return self.shared or self.own

    @property
    def local_only(self) -> bool:
        """Do links work only on this computer?"""
        return not self.shared and is_loopback(urlsplit(self.own).hostname)

    def origin(self, connection: "ASGIConnection[Any, Any, Any, Any]") -> str:
        """Give the address that a request came by. Only the server's own settings say whether that was HTTPS."""
        proxy, host = connection.scope["state"].get(PROXY), connection.headers.get("host", "").lower()
        if proxy and proxy.is_tunnel and self.shared:
            return self.shared
        return f"https://{host}" if f"https://{host}" in (self.own, self.shared) else f"http://{host}"


def client_of(connection: "ASGIConnection[Any, Any, Any, Any]") -> str:
    """Name a visitor by their network address, to count their allowances by. It grants nothing."""
    address = connection.client.host if connection.client else ""
    if proxy := connection.scope["state"].get(PROXY):
        address = ",".join(connection.headers.getall(proxy.visitor_header, [])).rpartition(",")[2].strip()
    try:
        parsed = ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, IPv6Address):  # One household has a whole /64 to choose from.
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return str(parsed)
