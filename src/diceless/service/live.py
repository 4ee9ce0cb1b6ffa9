"""The door for servers and bots: commands that arrive together share a commit, and followers are woken."""

import asyncio
import logging
import sys
import threading
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import suppress
from typing import Self
from weakref import WeakValueDictionary

from diceless.kit.errors import DicelessError, NotFound, Unavailable, Unreadable
from diceless.kit.names import fold
from diceless.service.results import Entry, Request, Result
from diceless.service.service import Service, finished
from diceless.service.views import View
from diceless.store import installation, log
from diceless.store.watch import watch

logger = logging.getLogger(__name__)

TICK_SECONDS = 1.0
_SWITCH_SECONDS = 0.0002
"""While a thread is thinking, the loop waits this long for the interpreter after each system call. Python's is 5 ms."""


class _Followed:
    """A table that somebody follows."""

    def __init__(self, name: str, table_id: int) -> None:
        self.name, self.id = name, table_id
        self.seq = 0
        self.wakers: set[asyncio.Event] = set()


class Live:
    """Use it as `async with Live(service) as live`. It also serves the clocks and automatic moves of every table."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self._waiting: deque[Request] = deque()
        self._answers: deque[asyncio.Future[Result]] = deque()
        self._followed: dict[str, _Followed] = {}
        self._advancing: dict[str, asyncio.Task[None]] = {}
        self._working: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._guards: dict[asyncio.Event, Callable[[], bool]] = {}
        self._written, self._guards_due = asyncio.Event(), asyncio.Event()
        self._stop = threading.Event()

    async def __aenter__(self) -> Self:
        sys.setswitchinterval(_SWITCH_SECONDS)
        self._loop, self._thread = asyncio.get_running_loop(), threading.get_ident()
        self.service.writer.on_saved = self._saved
        self._watcher = threading.Thread(target=watch, args=(self.service.db, self._notice, self._stop), daemon=True)
        self._watcher.start()
        self._tasks = [asyncio.create_task(each) for each in (self._look_out(), self._check_guards(), self._tick())]
        return self

    async def __aexit__(self, *_: object) -> None:
        self._stop.set()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, *self._advancing.values(), return_exceptions=True)
        await asyncio.to_thread(self._watcher.join)
        self.service.writer.on_saved = lambda _: None

    async def submit(self, request: Request) -> Result:
        """Carry out a command, and answer once it is on disk. A refusal is a result; other errors are raised."""
        if not self._waiting:
            self._loop.call_soon(self._save)
        answer = self._loop.create_future()
        self._waiting.append(request)
        self._answers.append(answer)
        result: Result = await answer
        if not result.later:
            return result
        async with self._working.setdefault(fold(request.table), asyncio.Lock()):  # No table takes all the threads.
            return await asyncio.to_thread(finished, result)

    def _save(self) -> None:
        while self._waiting:
            try:
                outcomes: list[Result | Exception] = [*self.service.writer.save(self._waiting)]
            except Exception as error:
                # Without the database all fail alike. Any other error belongs to the first request.
                outcomes = [error] * (len(self._waiting) if isinstance(error, Unavailable) else 1)
                for _ in outcomes:
                    self._waiting.popleft()
            for outcome in outcomes:
                answer = self._answers.popleft()
                if answer.done():
                    continue
                if isinstance(outcome, Exception):
                    answer.set_exception(outcome)
                else:
                    answer.set_result(outcome)

    async def follow(self, table: str, seat: int, after: int) -> AsyncGenerator[tuple[list[Entry], View], None]:
        """Give a seat's entries after this one as they happen, a page at a time, with the view that they belong to.

        It raises `NotFound` when the seat is removed or the table deleted. Close it with `contextlib.aclosing`.
        """
        table_id = self.service.opened(table).listing.id
        followed = self._followed.setdefault(fold(table), _Followed(table, table_id))
        followed.wakers.add(woken := asyncio.Event())
        try:
            while True:
                woken.clear()
                try:
                    opened = self.service.opened(table, fresh=False)
                    if opened.listing.id != table_id:
                        raise NotFound(f"The table {table} has been deleted.")
                    view = self.service.view(table, seat, fresh=False)
                    if followed.seq != opened.table.seq:  # It saw this before `_look_out`, which now will not.
                        followed.seq = opened.table.seq
                        self._wake(table)
                        woken.clear()
                    entries = view.feed.after(after)
                except Unavailable:
                    await asyncio.sleep(TICK_SECONDS)
                    continue
                if entries:
                    after = entries[-1].seq
                    yield entries, view
                    if after < view.feed.last:
                        await asyncio.sleep(0)
                        continue
                view = opened = None  # type: ignore[assignment]  # An idle follower must not keep its table in memory.
                await woken.wait()
        finally:
            followed.wakers.discard(woken)
            if not followed.wakers:
                del self._followed[fold(table)]

    async def until_signed_out(self, allowed: Callable[[], bool]) -> None:
        """Wait until `allowed` says no. It is asked now, and whenever any process has signed anyone out."""
        out = asyncio.Event()
        self._guards[out] = allowed
        try:
            if allowed():
                await out.wait()
        finally:
            del self._guards[out]

    async def _check_guards(self) -> None:
        checked = None
        while True:
            await self._guards_due.wait()
            self._guards_due.clear()
            with suppress(Unavailable, Unreadable):  # The next tick tries again.
                if not self._guards or (sign_outs := installation.get(self.service.db, "sign-outs")) == checked:
                    continue
                for out, allowed in list(self._guards.items()):
                    with suppress(Unreadable):  # One damaged table must not shield the sockets of the others.
                        if out in self._guards and not allowed():
                            out.set()
                    await asyncio.sleep(0)
                checked = sign_outs

    def _saved(self, tables: Iterable[str]) -> None:
        if threading.get_ident() != self._thread:
            self._loop.call_soon_threadsafe(self._saved, tables)
            return
        for table in tables:
            self._wake(table)
            with suppress(DicelessError):
                if followed := self._followed.get(fold(table)):
                    followed.seq = self.service.opened(table, fresh=False).table.seq
                if self.service.is_due(table):
                    self._advance(table)

    def _wake(self, table: str) -> None:
        if followed := self._followed.get(fold(table)):
            for woken in followed.wakers:
                woken.set()

    def _notice(self) -> None:
        self._loop.call_soon_threadsafe(self._written.set)

    async def _look_out(self) -> None:
        """Wake the followers of tables that another process has changed."""
        while True:
            await self._written.wait()
            self._written.clear()
            self._guards_due.set()
            with suppress(DicelessError):
                heads = (
                    log.heads(self.service.db, (each.id for each in self._followed.values())) if self._followed else {}
                )
                for followed in self._followed.values():
                    if heads.get(followed.id) != followed.seq:
                        self._wake(followed.name)
                        with suppress(DicelessError):
                            self.service.opened(followed.name)

    async def _tick(self) -> None:
        while True:
            self.service.sweep()
            self._guards_due.set()
            with suppress(DicelessError):
                for table in self.service.due_tables():
                    self._advance(table)
            await asyncio.sleep(TICK_SECONDS)

    def _advance(self, table: str) -> None:
        if table not in self._advancing and not self._stop.is_set():
            self._advancing[table] = asyncio.create_task(self._advance_aside(table))

    async def _advance_aside(self, table: str) -> None:
        def run() -> None:
            self.service.opened(table)
            for _ in self.service.advance(table):
                if self._stop.is_set():
                    break

        try:
            await asyncio.to_thread(run)
        except Exception as error:
            logger.error("automatic move failed", extra={"table": table, "error": type(error).__name__})
            await asyncio.sleep(TICK_SECONDS)
        finally:
            del self._advancing[table]
