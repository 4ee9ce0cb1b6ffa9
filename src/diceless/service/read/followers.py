"""Streams each seat's new entries to whoever follows it.

Invariants:

- A follower reads from its own cursor. A wake-up carries no data, so a lost or repeated one cannot lose, repeat or
  reorder an entry.
- A follower renews its wake-up before it reads, so a write during the read wakes it again.
- Whenever a cached table changes, by a commit or by catching up, its followers are woken.
- A waiting follower holds no view, so an idle table can leave memory.
"""

import asyncio
from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from diceless import blocking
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
    seq: int | None = None
    """The newest record for which its followers have been woken."""
    head: int | None = None
    """The newest record in the database at the last check; None if the table has gone."""
    wake_ups: dict[object, asyncio.Future[None]] = field(default_factory=dict)
    """One for each follower. Futures cost far less than events."""
    catching_up: asyncio.Task[None] | None = None

    @property
    def is_behind(self) -> bool:
        return self.head is None or self.head > (self.seq or 0)

    def wake(self) -> None:
        for each in self.wake_ups.values():
            if not each.done():
                each.set_result(None)


class Followers:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._tables: dict[str, _Followed] = {}
        self.check_due = asyncio.Event()
        """Set it when another process may have written."""

    async def follow(
        self, table: str, seat: int, after: int, check: Callable[[], object] = lambda: None
    ) -> AsyncGenerator[tuple[list[Entry], View], None]:
        """Give a seat's entries after this one as they happen, a page at a time, with the view that they belong to.

        When a private scene ends, what it concealed comes into view without an entry, so that page is empty. So it is
        when a portrait or a page changes, even in secret: pass an empty page on only if the seat would see a change.
        `check` runs before any entries, and may raise to end the stream. Both wait out a database that is unavailable.
        It raises `NotFound` when the seat is removed or the table deleted. Close it with `contextlib.aclosing`.
        """
        table_id = (await asyncio.to_thread(self._service.listing, table)).id
        followed = self._tables.setdefault(fold(table), _Followed(table, table_id))
        followed.id = max(followed.id, table_id)
        self.check_due.set()
        loop = asyncio.get_running_loop()
        concealing: set[int] = set()
        people: object = None

        def read() -> tuple[list[Entry], View, set[int]]:
            cached = self._service.cached(table, fresh=False)
            if cached.listing.id != table_id:
                raise NotFound(f"The table {table} has been deleted.")
            view = self._service.view_of(cached, seat)
            if entries := view.feed.after(after):
                check()
            return entries, view, {each.scene for each in cached.table.undoable.concealed}

        try:
            while True:
                woken = followed.wake_ups[read] = loop.create_future()
                before = concealing
                try:
                    entries, view, concealing = await blocking.run(read)
                except Unavailable:
                    await asyncio.sleep(_RETRY_SECONDS)
                    continue
                known, people = people, view.people_stamp
                if entries or before - concealing or known not in (None, people):
                    after = entries[-1].seq if entries else after
                    yield entries, view
                behind = after < view.feed.last
                del view
                await (asyncio.sleep(0) if behind and entries else woken)
        finally:
            del followed.wake_ups[read]
            if not followed.wake_ups:
                del self._tables[fold(table)]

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
                        self._compare(followed, heads.get(followed.id))

    def _compare(self, followed: _Followed, head: int | None) -> None:
        followed.head = head
        if followed.is_behind and not followed.catching_up:
            followed.catching_up = asyncio.create_task(self._catch_up(followed))

    async def _catch_up(self, followed: _Followed) -> None:
        """Each table has its own task for this, so that one which is slow to read holds up no other."""
        try:
            while followed.is_behind:
                cached = await asyncio.to_thread(self._service.cached, followed.name)
                self.changed({followed.name: max(cached.table.seq, followed.seq or 0)})
                if followed.head is None or cached.listing.id != followed.id or not followed.wake_ups:
                    break
        except DicelessError:
            followed.wake()
        finally:
            followed.catching_up = None
