"""Drawing templates. Every value is escaped, unless it is `Markup`."""

import zlib
from datetime import UTC, datetime
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from litestar import Response
from litestar.config.compression import CompressionConfig
from litestar.datastructures import CacheControlHeader
from litestar.middleware import DefineMiddleware
from litestar.middleware.compression import CompressionMiddleware

from diceless.kit.display import Offer
from diceless.kit.text.names import clipped, counted, listed


def static_files(folder: Traversable) -> dict[str, bytes]:
    """Read every file under a folder, by its path within it."""
    found: dict[str, bytes] = {}
    for each in sorted(folder.iterdir(), key=lambda each: each.name):
        if each.is_dir():
            found |= {f"{each.name}/{path}": content for path, content in static_files(each).items()}
        else:
            found[each.name] = each.read_bytes()
    return found


def checksum(files: dict[str, bytes]) -> str:
    return f"{zlib.crc32(b''.join(files.values())):08x}"


_WEB = Path(__file__).parent.parent
STATIC_FOLDER = _WEB / "static"
STATIC_URL = f"/static/{checksum(static_files(STATIC_FOLDER))}"
CACHE_FOR_GOOD = CacheControlHeader(max_age=365 * 86400, immutable=True)
"""For static files, whose address changes whenever any of them does."""
GZIP = DefineMiddleware(CompressionMiddleware, config=CompressionConfig("gzip", gzip_compress_level=5))
"""Only for pages that repeat nothing from their address: otherwise the size would let another site guess at secrets."""


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _offer_json(offer: Offer, **more: object) -> str:
    """Give an offer as the JSON that its button carries."""
    given = msgspec.structs.asdict(offer) | more
    return _json({name: value for name, value in given.items() if value})


TEMPLATES = Environment(
    loader=FileSystemLoader(_WEB / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals |= {"static": STATIC_URL, "Offer": Offer}
TEMPLATES.filters |= {
    "moment": lambda at: datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%dT%H:%MZ"),
    "offered": _offer_json,
    "plain_json": _json,
    "counted": counted,
    "listed": listed,
    "clipped": clipped,
}


def page(template: str, status: int = 200, **values: Any) -> Response[str]:
    return Response(TEMPLATES.get_template(template).render(values), status_code=status, media_type="text/html")


def macros(template: str) -> Any:
    """Give a template's macros, to call as functions."""
    return TEMPLATES.get_template(template).module
