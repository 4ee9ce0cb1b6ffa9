"""The table page's socket. It sends nothing unless what the seat sees has changed, so its traffic betrays no secret.

It sends JSON as bytes, which saves decoding and encoding it again.

The page sends a number to say how far it has read, followed by THREAD:NUMBER for any marks of single threads. It
sends a JSON list to say which folds it has open. A JSON object is for `company.py`. After "!" comes a command, of
which it sends one at a time: that spares the server an HTTP request, and the player often a new connection.
"""

import asyncio
import logging
import re
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, NamedTuple

import msgspec
from litestar import Router, WebSocket, websocket

from diceless import blocking
from diceless.fronts.web.pages.notebook.watching import NotebookWatch
from diceless.fronts.web.pages.static import PAGE_VERSION
from diceless.fronts.web.pages.table.commands import CommandRequest, carry_out
from diceless.fronts.web.pages.table.company import Company
from diceless.fronts.web.pages.table.parts.regions import Regions
from diceless.fronts.web.pages.table.parts.story import story
from diceless.fronts.web.pages.visitors import NotAllowed, Viewer, Visitor, seat_of
from diceless.fronts.web.server.batches import Steps
from diceless.fronts.web.server.site import site_of
from diceless.fronts.web.server.sockets import GONE, send, stream
from diceless.kit import limits
from diceless.kit.errors import DicelessError, NotFound
from diceless.kit.text.names import fold
from diceless.service.accounts.access import Member
from diceless.service.read.followers import Follower
from diceless.service.read.views import View
from diceless.service.results import Entry

logger = logging.getLogger(__name__)

# A message with more entries, or for a page that last had more prompts or characters of HTML, is drawn in a thread.
_QUICK_ENTRIES, _QUICK_PROMPTS, _QUICK_HTML = 20, 20, 60_000
_UNFOLD_SECONDS = 0.05
_NUMBER = f"[0-9]{{1,{limits.DIGITS}}}"
_READ_MARKS = re.compile(f"{_NUMBER}(?: -?{_NUMBER}:{_NUMBER}){{0,200}}")
_read_folds = msgspec.json.Decoder(Annotated[frozenset[str], msgspec.Meta(max_length=100)]).decode
_read_command = msgspec.json.Decoder(CommandRequest).decode
_encode = msgspec.json.Encoder(enc_hook=str.__str__).encode


class OpenPage:
    """What an open table page has been sent. It keeps no view, so that an idle table can leave memory."""

    def __init__(self) -> None:
        self._regions: Regions | None = None
        self._stamp: object = None
        self.unfolded: frozenset[str] = frozenset()
        self._sent: dict[str, str] = {}
        self._notebook = NotebookWatch()
        self._large = True
        """Until the regions have been drawn, nothing says that they are not."""

    def message(
        self, viewer: Viewer, entries: list[Entry], unfolded: frozenset[str] = frozenset()
    ) -> Steps[list[bytes]]:
        """Give new entries, and the regions that have changed with them. With no news, give no message."""
        view, stamp = viewer.view, (viewer.view.stamp, viewer.held, unfolded)
        outdated = stamp != self._stamp
        if (outdated and (self._large or view.is_large)) or len(entries) > _QUICK_ENTRIES:
            blocking.may_block()
        if not self._regions or (outdated and not self._regions.fit(viewer)):
            self._regions = Regions(viewer)
        told, changed = story(view, self._regions.info, entries), {}
        self._notebook.note(entries)
        yield
        if outdated:
            notebook = self._notebook.region(view, self._regions.info, unfolded)
            drawn = (yield from self._regions.draw(view, unfolded)) | notebook
            yield
            self._large = len(view.prompts) > _QUICK_PROMPTS or sum(map(len, drawn.values())) > _QUICK_HTML
            self._stamp, self.unfolded = stamp, unfolded
            changed = {name: html for name, html in drawn.items() if self._sent.get(name) != html}
            self._sent = drawn
        if not (entries or changed):
            return []
        return [_encode({"story": told, "last": view.feed.last, "regions": changed})]


class _Seat(NamedTuple):
    visitor: Visitor
    member: Member
    held: tuple[int, ...]
    mark: str
    people: object


class _Connection:
    def __init__(self, socket: WebSocket[Any, Any, Any], table: str, unfolded: str) -> None:
        self._socket, self._table, self._site = socket, table, site_of(socket)
        self._seat: _Seat | None = None
        self._send = partial(send, socket)
        self._page, self._company = OpenPage(), Company(self._site, self._send)
        self._unfolded: frozenset[str] = frozenset()
        with suppress(msgspec.DecodeError):
            self._unfolded = _read_folds(unfolded)
        self._resting = False
        self._wake: Callable[[], None] = lambda: None
        self._answering: asyncio.Task[None] | None = None

    def _viewer(self, view: View | None = None) -> Viewer:
        """Look the seat up again whenever anyone has been signed out, or the table's people have changed."""
        site, known = self._site, self._seat
        mark = site.service.sign_ins.mark
        if not (view and known and (known.mark, known.people) == (mark, view.people_stamp)):
            try:
                visitor, member, own = seat_of(self._socket, self._table, known.member.seat if known else None, False)
            except NotAllowed as why:
                raise NotFound(str(why)) from None
            view = view or site.service.view(self._table, member.seat, fresh=False)
            known = self._seat = _Seat(visitor, member, tuple(each.seat for each in own), mark, view.people_stamp)
            self._company.note(Viewer(site, visitor, member, view, known.held))
        return Viewer(site, known.visitor, known.member, view, known.held)

    def _viewer_now(self) -> Viewer:
        return self._viewer(self._seat and self._site.service.view(self._table, self._seat.member.seat, fresh=False))

    def _check(self) -> None:
        if not self._seat or self._seat.mark != self._site.service.sign_ins.mark:
            self._viewer()

    def allowed(self) -> bool:
        try:
            self._viewer()
        except NotFound:
            return False
        return True

    def _first_message(self) -> Steps[list[bytes]]:
        return (yield from self._page.message(self._viewer(), [], self._unfolded))

    def _next_message(self, follower: Follower) -> Steps[list[bytes]]:
        news = follower.read()
        yield
        if not news and self._unfolded == self._page.unfolded:
            return []
        entries, view = news or ([], None)
        return (yield from self._page.message(self._viewer(view), entries, self._unfolded))

    async def messages(self, after: int) -> AsyncGenerator[list[bytes], None]:
        """Commands that come while one message is drawn and sent share the next."""
        draw = partial(self._site.drawing.run, fold(self._table))
        yield await draw(self._first_message)
        assert self._seat
        async with self._site.live.followers.follower(self._table, self._seat.member.seat, after) as follower:
            self._wake, next_message = follower.wake, partial(self._next_message, follower)
            while True:
                self._company.refresh()
                yield await draw(next_message, follower.when_woken)

    def receive(self, text: str) -> None:
        with suppress(DicelessError, msgspec.DecodeError):
            if text.startswith("!"):
                self._answering = self._answering or asyncio.create_task(self._answer(text[1:]))
            elif _READ_MARKS.fullmatch(text):
                self._mark_read(*text.split())
            elif text.startswith("{"):
                self._company.receive(text)
            else:
                self._unfolded = _read_folds(text)
                if not self._resting:
                    self._unfold()

    async def _answer(self, command: str) -> None:
        """After any error the answer is null. The page then sends the command to `/do`, which reports the error."""
        answer = None
        try:
            with suppress(DicelessError, msgspec.DecodeError, UnicodeError, RecursionError):
                answer = await carry_out(await blocking.run(self._viewer_now), _read_command(command), self._check)
        except Exception:
            logger.exception("command failed")
        self._answering = None
        with suppress(OSError):  # The other end has gone.
            await self._send(_encode({"answered": answer}))

    def _mark_read(self, seen: str, *in_threads: str) -> None:
        if seat := self._seat:
            self._site.throttle((seat.member.account, "seen"))
            self._site.live.read_marks.add(seat.member, int(seen))
            for thread, _, further in (each.partition(":") for each in in_threads):
                self._site.live.read_marks.add(seat.member, int(further), int(thread))

    def _unfold(self, drawn_for: frozenset[str] | None = None) -> None:
        """Draw for the newest list of folds. The rest in between keeps a page from asking for too much drawing."""
        self._resting = self._unfolded != drawn_for
        if self._resting:
            self._wake()
            asyncio.get_running_loop().call_later(_UNFOLD_SECONDS, self._unfold, self._unfolded)

    def close(self) -> None:
        self._company.close()
        if self._answering:
            self._answering.cancel()


def _is_outdated(socket: WebSocket[Any, Any, Any]) -> bool:
    """Is this a browser's page from before an upgrade? Those of 0.1.0 name no version, and nor do programs."""
    is_browser = socket.headers.get("user-agent", "").startswith("Mozilla/")
    return is_browser and socket.query_params.get("version") != PAGE_VERSION


@websocket("/t/{table:str}/live")
async def follow(socket: WebSocket[Any, Any, Any], table: str, after: int = 0, unfolded: str = "[]") -> None:
    if _is_outdated(socket):
        await socket.accept()
        return await socket.close(GONE)  # A page of any release then loads itself again.
    connection = _Connection(socket, table, unfolded)
    try:
        await stream(socket, connection.messages(after), connection.allowed, connection.receive)
    finally:
        connection.close()


router = Router("/", route_handlers=[follow])
