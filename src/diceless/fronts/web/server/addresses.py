"""The address that links start with."""

from contextlib import suppress
from urllib.parse import urlsplit

from diceless.kit.errors import Refused

USUAL_PORTS = range(8000, 8020)
USUAL_URL = f"http://127.0.0.1:{USUAL_PORTS[0]}"


def read_url(url: str) -> str:
    """Give a server's address without a final slash, or refuse."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.path.strip("/"):
            return f"{parts.scheme}://{parts.netloc.lower()}"
    raise Refused("--url takes an address with no path, such as https://table.example.org.")
