"""Who is here, who is typing, and reactions: their part of the table page's socket, and their two requests.

The socket carries none of this until the page has said whether it is in view.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, Any, NamedTuple

import msgspec
from litestar import Router, get, post
from msgspec import Meta, Struct

from diceless.fronts.web.pages.visitors import Viewer, WebRequest, viewer_of
from diceless.fronts.web.server.site import Site
from diceless.kit.errors import DicelessError
from diceless.kit.people import PUBLIC
from diceless.service.company.last_seen import last_seen
from diceless.service.company.presence import Page, Reacted, Signal, Typing
from diceless.service.company.reactions import REACTIONS, Reaction, react, reactions_to

_TYPING_APART = 2.0  # seconds
_MOST_WAITING, _MOST_EARLY = 200, 10
_REACTION_COST = 5  # commands, against the rate limit

_Numbers = Annotated[list[Annotated[int, Meta(ge=0, lt=2**31)]], Meta(max_length=500)]


class _Posts(Struct, frozen=True, forbid_unknown_fields=True):
    """Posts on the page: public ones by their numbers, and private ones by their places in the feed."""

    public: _Numbers = []
    private: _Numbers = []


class _Said(Struct, frozen=True, forbid_unknown_fields=True):
    """A message from the page. It says one of three things."""

    looking: bool | None = None
    shown: bool = False
    typing: str | None = None
    """The key of the readers for whom a post is being written."""
    posts: _Posts | None = None
    """It asks for the reactions to these."""


_read = msgspec.json.Decoder(_Said).decode


class _Seat(NamedTuple):
    """What the page's seat knows of the table's people."""

    table: int
    id: int
    names: dict[int, str]
    """Of every seat that there has been, since a reaction outlasts its seat."""
    others: frozenset[int]
    """The seats that are taken, but for the visitor's own."""
    places: dict[int, tuple[str, str]]
    """Each scene that it can post to, with its name and the key of its readers."""
    pauses: int | None


def _seat(viewer: Viewer) -> _Seat:
    view = viewer.view
    return _Seat(
        view.table_id,
        view.me.id,
        view.seat_names,
        frozenset(seat.id for seat in view.seats) - {view.me.id, *viewer.held},
        {scene: (each.title if scene else "", each.readers.key) for scene, each in view.threads.items()},
        None if view.paused else view.pauses,
    )


class Company:
    """One socket's company."""

    def __init__(self, site: Site, send: Callable[[bytes], Awaitable[None]]) -> None:
        self._site, self._presence, self._send = site, site.live.presence, send
        self._seat: _Seat | None = None
        self._taken_up: _Seat | None = None
        self._page: Page | None = None
        self._early: deque[_Said] = deque(maxlen=_MOST_EARLY)
        """What the page said before its seat was known."""
        self._waiting: deque[Signal | _Posts] = deque(maxlen=_MOST_WAITING)
        self._told: dict[str, object] = {}
        self._typed_at = -_TYPING_APART
        self._telling: asyncio.Task[None] | None = None

    def note(self, viewer: Viewer) -> None:
        """Call this, in any thread, when the table's people have changed; and then `refresh`, on the event loop."""
        self._seat = _seat(viewer)

    def refresh(self) -> None:
        if (seat := self._seat) is self._taken_up or seat is None:
            return
        self._taken_up = seat
        if self._page:
            self._page.pauses = seat.pauses
            self._hear(None)
        while self._early:
            self._act(self._early.popleft(), seat)

    def receive(self, text: str) -> None:
        said = _read(text)
        if seat := self._taken_up:
            self._site.throttle((seat.table, seat.id, "company"), _REACTION_COST if said.posts else 1)
            self._act(said, seat)
        else:
            self._early.append(said)

    def _act(self, said: _Said, seat: _Seat) -> None:
        if said.looking is not None:
            self._page = self._page or Page(seat.table, seat.id, self._hear, pauses=seat.pauses)
            self._page.looking, self._page.shown = said.looking, said.shown
            self._presence.update(self._page)
            self._hear(None)
        elif said.posts:
            self._hear(said.posts)
        elif self._page and self._page.shown and time.monotonic() >= self._typed_at + _TYPING_APART:
            self._typed_at = time.monotonic()
            for scene, (_, key) in seat.places.items():
                if key == said.typing:
                    self._presence.signal(seat.table, Typing(seat.id, scene))

    def _hear(self, news: Signal | _Posts | None) -> None:
        if news:
            self._waiting.append(news)
        self._telling = self._telling or asyncio.create_task(self._tell())

    async def _tell(self) -> None:
        """Tell the page what has come, in order: so no list of reactions overtakes a later change to it."""
        try:
            with suppress(OSError):  # The other end has gone.
                while (seat := self._taken_up) and ((news := self._changes(seat)) or self._waiting):
                    if news := news or await self._of(self._waiting.popleft(), seat):
                        await self._send(msgspec.json.encode({"company": news}))
        finally:
            self._telling = None

    def _changes(self, seat: _Seat) -> dict[str, object]:
        here = None if seat.pauses is None else sorted(self._presence.here(seat.table) & seat.others)
        before, self._told = self._told, {"names": seat.names, "here": here, "emoji": REACTIONS}
        return {name: value for name, value in self._told.items() if name not in before or before[name] != value}

    async def _of(self, news: Signal | _Posts, seat: _Seat) -> dict[str, object]:
        """Give what this seat may know of something, which is often nothing."""
        if isinstance(news, Typing):
            shown = seat.pauses is not None and news.seat in seat.others and news.scene in seat.places
            return {"typing": {"seat": news.seat, "scene": seat.places[news.scene][0]}} if shown else {}
        found: list[Reaction] = []
        if isinstance(news, Reacted):
            found = [news.told[reader] for reader in (PUBLIC, seat.id) if reader in news.told]
        else:
            with suppress(DicelessError):
                service = self._site.service
                found = await asyncio.to_thread(reactions_to, service, seat.table, seat.id, news.public, news.private)
        return {"reactions": found} if found else {}

    def close(self) -> None:
        if self._page:
            self._presence.close(self._page)
        if self._telling:
            self._telling.cancel()


class _Reacting(Struct, frozen=True):
    entry: str
    name: str
    given: bool = True


@post("/react", status_code=200)
async def give_reaction(request: WebRequest, table: str, data: _Reacting) -> dict[str, Any]:
    viewer = await asyncio.to_thread(viewer_of, request, table)
    site, id, seat = viewer.site, viewer.view.table_id, viewer.member.seat
    site.throttle((id, seat, "reactions"), _REACTION_COST)
    told = await asyncio.to_thread(react, site.service, table, seat, data.entry, data.name, data.given)
    site.live.presence.signal(id, Reacted(told))
    return {"ok": True}


@get("/seen", sync_to_thread=True)
def seen(request: WebRequest, table: str) -> dict[int, float]:
    return last_seen(viewer_of(request, table).site.service, table)


router = Router("/t/{table:str}", route_handlers=[give_reaction, seen])
