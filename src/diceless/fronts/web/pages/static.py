"""Scripts, styles and icons. They are read once, and served at an address that changes whenever any of them does."""

import re
import zlib
from importlib.resources.abc import Traversable
from pathlib import Path, PurePosixPath

from litestar import Response, Router, get
from litestar.config.compression import CompressionConfig
from litestar.middleware import DefineMiddleware
from litestar.middleware.compression import CompressionMiddleware

from diceless.kit.errors import NotFound
from diceless.version import VERSION

# Not `mimetypes`, which asks the system: Windows' registry may call a script plain text, and browsers then refuse it.
_MEDIA_TYPES = {
    ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css", ".html": "text/html",
    ".txt": "text/plain", ".json": "application/json", ".wasm": "application/wasm", ".pdf": "application/pdf",
    ".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif",
    ".webp": "image/webp", ".avif": "image/avif", ".ico": "image/vnd.microsoft.icon",
    ".woff2": "font/woff2", ".woff": "font/woff", ".ttf": "font/ttf", ".otf": "font/otf",
    ".mp3": "audio/mpeg", ".ogg": "audio/ogg", ".wav": "audio/wav", ".mp4": "video/mp4", ".webm": "video/webm",
}  # fmt: skip
_COMMENT = re.compile(rb"^ *(//.*|/\*([^*]|\*(?!/))*\*/\r?)$", re.MULTILINE)
_CACHE_FOR_GOOD = {"cache-control": f"max-age={365 * 86400}, immutable"}
GZIP = DefineMiddleware(CompressionMiddleware, config=CompressionConfig("gzip", gzip_compress_level=5))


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


def static_response(files: dict[str, bytes], path: str) -> Response[bytes]:
    if (content := files.get(path.removeprefix("/"))) is None:
        raise NotFound("There is no such file. Reload the page.")
    media_type = _MEDIA_TYPES.get(PurePosixPath(path).suffix.lower(), "application/octet-stream")
    return Response(content, media_type=media_type, headers=_CACHE_FOR_GOOD)


def _without_comments(path: str, content: bytes) -> bytes:
    """Blank the lines that hold only a comment, so that less is sent. The others keep their numbers."""
    if not path.endswith((".js", ".css")):
        return content
    return _COMMENT.sub(lambda comment: b"\n" * comment[0].count(b"\n"), content)


_SOURCES = static_files(Path(__file__).parent.parent / "static")
STATIC_FILES = {path: _without_comments(path, content) for path, content in _SOURCES.items()}
STATIC_URL = f"/static/{checksum(STATIC_FILES)}"
PAGE_VERSION = f"{VERSION}-{checksum(STATIC_FILES)}"
"""An open page that has another one cannot understand this server."""


@get(STATIC_URL + "/{file:path}", middleware=[GZIP])
async def static_file(file: str) -> Response[bytes]:
    return static_response(STATIC_FILES, file)


router = Router("/", route_handlers=[static_file])
