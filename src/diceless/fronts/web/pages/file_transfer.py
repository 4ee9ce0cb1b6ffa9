"""Files that go to or come from a browser."""

import asyncio
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from tempfile import TemporaryFile
from typing import IO, TypeVar
from urllib.parse import quote
from weakref import WeakValueDictionary

from litestar.datastructures import UploadFile
from litestar.response import Stream

from diceless.fronts.web.pages.visitors import Viewer, WebRequest, viewer_of
from diceless.fronts.web.server.addresses import client_of
from diceless.kit.errors import Refused

T = TypeVar("T")

_CHUNK = 1 << 18
_workers = ThreadPoolExecutor(2)  # A pool of their own, so that long exports hold up nothing else.
_turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


async def paced_viewer(request: WebRequest, table: str) -> Viewer:
    """Give the visitor in their seat, and allow them one download or import a second."""
    viewer = await asyncio.to_thread(viewer_of, request, table)
    viewer.site.throttle(("downloads", viewer.visitor.account), viewer.site.settings.rate)
    return viewer


async def in_worker_thread(request: WebRequest, work: Callable[[], T]) -> T:
    """A visitor's jobs take turns, so that they leave a worker for everyone else."""
    async with _turns.setdefault(client_of(request), asyncio.Lock()):
        return await asyncio.get_running_loop().run_in_executor(_workers, work)


async def download(request: WebRequest, name: str, media_type: str, write: Callable[[IO[bytes]], object]) -> Stream:
    """Make a file in full before sending it, so that a slow reader holds no database open."""
    file = TemporaryFile()  # noqa: SIM115
    try:
        await in_worker_thread(request, partial(write, file))
    except BaseException:
        file.close()
        raise
    name = re.sub(r"[^\w .-]", "-", name)
    disposition = f"attachment; filename*=UTF-8''{quote(name)}"
    headers = {"content-disposition": disposition, "content-length": str(file.tell())}
    return Stream(_chunks(file), media_type=media_type, headers=headers)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, _CHUNK), b"")


async def upload_of(request: WebRequest) -> UploadFile:
    upload = (await request.form()).get("file")
    if not isinstance(upload, UploadFile):
        raise Refused("No file was chosen, or it is empty. Choose one, and send it again.")
    return upload
