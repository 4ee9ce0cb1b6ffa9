"""Importing a zip or a folder of Markdown into the notebook, and downloading it."""

import asyncio
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO

import msgspec
from litestar import Router, get, post
from litestar.exceptions.http_exceptions import RequestEntityTooLarge
from litestar.response import Stream

from diceless.export.disk_space import DiskSpace, size_text
from diceless.fronts.web.pages.file_transfer import download, in_worker_thread, paced_viewer
from diceless.fronts.web.pages.notebook.places import Number, Typed
from diceless.fronts.web.pages.visitors import Viewer, WebRequest
from diceless.kit import limits
from diceless.kit.errors import Refused, Unreadable
from diceless.service.notebook.files.archive import Archive, Opener
from diceless.service.notebook.files.exporting import export_pages
from diceless.service.notebook.files.importing import import_pages

_LONGEST_INDEX = 300 * limits.ARCHIVE_FILES  # bytes
_read_index = msgspec.json.Decoder(list[tuple[Typed, Number]]).decode


@get("/download")
async def download_notebook(request: WebRequest, table: str) -> Stream:
    viewer = await paced_viewer(request, table)
    write = partial(export_pages, viewer.site.service, table, viewer.member.seat)
    return await download(request, f"{viewer.view.name} - notebook.zip", "application/zip", write)


def _folder_files(body: IO[bytes]) -> Iterator[tuple[str, Opener]]:
    """A folder comes as a line of JSON with each file's path and size, and then their bytes.

    A multipart form would hold every one of thousands of files open, or in memory.
    """

    def opened(start: int, size: int) -> IO[bytes]:
        body.seek(start)
        return BytesIO(body.read(min(size, limits.IMAGE_BYTES + 1)))  # Any more would be refused anyway.

    try:
        index = _read_index(body.readline(_LONGEST_INDEX))
    except (msgspec.DecodeError, UnicodeError):
        raise Unreadable("That folder cannot be read, or has too many files. Import it in parts.") from None
    start = body.tell()
    for path, size in index:
        yield path, partial(opened, start, size)
        start += size


def _import(viewer: Viewer, body: IO[bytes], folder: bool) -> str:
    body.seek(0)
    archive = Archive(_folder_files(body)) if folder else Archive.of_zip(body)
    return import_pages(viewer.site.service, viewer.view.name, viewer.member.seat, archive).text


@post("/import", status_code=200, request_max_body_size=limits.ARCHIVE_UPLOAD)
async def import_notebook(request: WebRequest, table: str, folder: bool = False) -> dict[str, str]:
    viewer = await paced_viewer(request, table)  # Before the body is read.
    space = await asyncio.to_thread(DiskSpace, viewer.site.service)
    with TemporaryFile() as body:
        try:
            async for chunk in request.stream():
                await asyncio.to_thread(body.write, chunk)
                if body.tell() > space.largest:
                    raise Refused("The server has too little disk space for that. Tell its host.")
            return {"said": await in_worker_thread(request, partial(_import, viewer, body, folder))}
        except RequestEntityTooLarge:
            raise Refused(f"That is larger than {size_text(limits.ARCHIVE_UPLOAD)}. Import it in parts.") from None
        except Unreadable as why:
            raise Refused(str(why)) from None


router = Router("/t/{table:str}/notebook", route_handlers=[download_notebook, import_notebook])
