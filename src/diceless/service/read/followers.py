"""Streams each seat's new entries to whoever follows it.

Invariants:

- A follower reads from its own cursor. A wake-up carries no data, so a lost or repeated one cannot lose, repeat or
  reorder an entry.
- A wake-up is used up before the read that it leads to, so a write during the read wakes the follower again.
- Whenever a cached table changes, by a commit or by catching up, its followers are woken.
- A waiting follower holds no view, so an idle table can leave memory.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from diceless import blocking
from diceless.kit.errors import DicelessError, NotFound, Unavailable
from diceless.kit.text.names import fold
from diceless.service.read.views import View
from diceless.service.results import Entry
from diceless.service.service import Service
from diceless.store.games import log

_RETRY_SECONDS = 1.0

News = tuple[list[Entry], View]
_Place = tuple[int, object]
"""How far a follower has come: the newest entry, and the view's stamp."""


class Follower:
    """One seat's cursor. Only `read` may be called off the event loop."""

    def __init__(self, service: Service, table: str, table_id: int, seat: int, after: int) -> None:
        self._service, self._table, self._table_id, self._seat = service, table, table_id, seat
        self._loop = asyncio.get_running_loop()
        self._passed_on: _Place = after, None
        self._read: _Place = self._passed_on
        self._is_woken = True
        self._waiting: Callable[[], None] | None = None

    def wake(self) -> None:
        waiting, self._waiting = self._waiting, None
        self._is_woken = waiting is None
        if waiting:
            waiting()

    def when_woken(self, waiting: Callable[[], None]) -> None:
        """Say that what was read has been passed on, and ask for one call when there may be more."""
        self._passed_on, self._waiting = self._read, waiting
        if self._is_woken:
            self.wake()

    def read(self, check: Callable[[], object] = lambda: None) -> News | None:
        """Give a page of the entries that have not been passed on, with the view that they belong to.

        The page is empty if the table has changed without an entry for this seat, as when a private conflict changes
        a public sheet. The change may be a secret, so pass an empty page on only if the seat would see a difference.
        `check` runs before any entries, and may raise. Both are tried again later if the database is unavailable.
        It raises `NotFound` when the seat is removed or the table deleted.
        """
        after, stamp = self._read = self._passed_on
        try:
            cached = self._service.cached(self._table, fresh=False)
            if cached.listing.id != self._table_id:
                raise NotFound(f"The table {self._table} has been deleted.")
            view = self._service.view_of(cached, self._seat)
            if entries := view.feed.after(after):
                check()
        except Unavailable:
            self._loop.call_soon_threadsafe(self._loop.call_later, _RETRY_SECONDS, self.wake)
            return None
        if entries and (after := entries[-1].seq) < view.feed.last:
            self._is_woken = True
        self._read = after, view.stamp
        return (entries, view) if entries or stamp not in (None, view.stamp) else None


@dataclass
class _Followed:
    name: str
    id: int
    seq: int | None = None
    """The newest record for which its followers have been woken."""
    head: int | None = None
    """The newest record in the database at the last check; None if the table has gone."""
    followers: list[Follower] = field(default_factory=list)
    catching_up: asyncio.Task[None] | None = None

    @property
    def is_behind(self) -> bool:
        return self.head is None or self.head > (self.seq or 0)

    def wake(self) -> None:
        for each in self.followers:
            each.wake()


class Followers:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._tables: dict[str, _Followed] = {}
        self.check_due = asyncio.Event()
        """Set it when another process may have written."""

    @asynccontextmanager
    async def follower(self, table: str, seat: int, after: int) -> AsyncIterator[Follower]:
        """Give a follower of a seat's entries after this one, which starts out woken."""
        table_id = (await asyncio.to_thread(self._service.listing, table)).id
        followed = self._tables.setdefault(fold(table), _Followed(table, table_id))
        followed.id = max(followed.id, table_id)
        self.check_due.set()
        followed.followers.append(follower := Follower(self._service, table, table_id, seat, after))
        try:
            yield follower
        finally:
            followed.followers.remove(follower)
            if not followed.followers:
                del self._tables[fold(table)]

    async def follow(
        self, table: str, seat: int, after: int, check: Callable[[], object] = lambda: None
    ) -> AsyncGenerator[News, None]:
        """Give what `Follower.read` does, as it happens. Close it with `contextlib.aclosing`."""
        async with self.follower(table, seat, after) as follower:
            while True:
                woken = asyncio.Event()
                follower.when_woken(woken.set)
                await (asyncio.sleep(0) if woken.is_set() else woken.wait())
                if news := await blocking.run(follower.read, check):
                    yield news
                del news

    def changed(self, newest: Mapping[str, int | None]) -> None:
        """Wake the followers of these tables, each of which is given with its newest record in memory."""
        for table, seq in newest.items():
            if followed := self._tables.get(fold(table)):
                followed.seq = seq
                followed.wake()

    async def run(self) -> None:
        """Load what other processes have written to the followed tables, whenever a check is due."""
        while True:
            await self.check_due.wait()
            self.check_due.clear()
            if tables := list(self._tables.values()):
                with suppress(DicelessError):
                    heads = await asyncio.to_thread(log.heads, self._service.db, [each.id for each in tables])
                    for followed in tables:
                        followed.head = heads.get(followed.id)
                        if followed.is_behind and not followed.catching_up:
                            followed.catching_up = asyncio.create_task(self._catch_up(followed))

    async def _catch_up(self, followed: _Followed) -> None:
        """Each table has its own task for this, so that one which is slow to read holds up no other."""
        try:
            while followed.is_behind:
                cached = await asyncio.to_thread(self._service.cached, followed.name)
                self.changed({followed.name: max(cached.table.seq, followed.seq or 0)})
                if followed.head is None or cached.listing.id != followed.id or not followed.followers:
                    break
        except DicelessError:
            followed.wake()
        finally:
            followed.catching_up = None
