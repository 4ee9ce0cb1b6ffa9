"""Streams each seat's new entries to whoever follows it.

Invariants:

- A follower reads from its own cursor. A wake-up carries no data, so a lost or repeated one cannot lose, repeat or
  reorder an entry.
- A follower clears its wake-up before it reads, so a write during the read wakes it again.
- `_Followed.seq` is the newest record for which the table's followers have been woken. Whoever first sees a newer one
  updates it and wakes them all.
- A waiting follower holds no view, so an idle table can leave memory.
"""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from diceless.kit.errors import DicelessError, NotFound, Unavailable
from diceless.kit.text.names import fold
from diceless.service.read.views import View
from diceless.service.results import Entry
from diceless.service.service import Service
from diceless.store.games import log

_RETRY_SECONDS = 1.0


@dataclass
class _Followed:
    name: str
    id: int
    seq: int = 0
    wake_ups: set[asyncio.Event] = field(default_factory=set)

    def wake(self) -> None:
        for each in self.wake_ups:
            each.set()


class Followers:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._tables: dict[str, _Followed] = {}

    async def follow(
        self, table: str, seat: int, after: int, check: Callable[[], None] = lambda: None
    ) -> AsyncGenerator[tuple[list[Entry], View], None]:
        """Give a seat's entries after this one as they happen, a page at a time, with the view that they belong to.

        When a private scene ends, what it concealed comes into view without an entry, so that page is empty.
        `check` runs before any entries, and may raise to end the stream. Both wait out a database that is unavailable.
        It raises `NotFound` when the seat is removed or the table deleted. Close it with `contextlib.aclosing`.
        """
        table_id = self._service.cached(table).listing.id
        followed = self._tables.setdefault(fold(table), _Followed(table, table_id))
        followed.wake_ups.add(woken := asyncio.Event())
        concealing: set[int] = set()
        try:
            while True:
                try:
                    view = self._view(followed, table_id, seat)
                    woken.clear()
                    if entries := view.feed.after(after):
                        check()
                except Unavailable:
                    await asyncio.sleep(_RETRY_SECONDS)
                    continue
                before, concealing = concealing, self._concealing(table)
                if entries or before - concealing:
                    after = entries[-1].seq if entries else after
                    yield entries, view
                behind = after < view.feed.last
                del view
                await (asyncio.sleep(0) if behind and entries else woken.wait())
        finally:
            followed.wake_ups.discard(woken)
            if not followed.wake_ups:
                del self._tables[fold(table)]

    def _view(self, followed: _Followed, table_id: int, seat: int) -> View:
        cached = self._service.cached(followed.name, fresh=False)
        if cached.listing.id != table_id:
            raise NotFound(f"The table {followed.name} has been deleted.")
        if followed.seq != cached.table.seq:
            followed.seq = cached.table.seq
            followed.wake()
        return self._service.view(followed.name, seat, fresh=False)

    def _concealing(self, table: str) -> set[int]:
        return {each.scene for each in self._service.cached(table, fresh=False).table.undoable.concealed}

    def saved(self, table: str) -> None:
        """Wake a table's followers, after this process has changed it."""
        if followed := self._tables.get(fold(table)):
            followed.wake()
            with suppress(DicelessError):
                followed.seq = self._service.cached(table, fresh=False).table.seq

    def catch_up(self) -> None:
        """Load what other processes have written to the followed tables, and wake their followers."""
        heads = log.heads(self._service.db, (each.id for each in self._tables.values())) if self._tables else {}
        for followed in self._tables.values():
            if heads.get(followed.id) != followed.seq:
                followed.wake()
                with suppress(DicelessError):
                    self._service.cached(followed.name)
