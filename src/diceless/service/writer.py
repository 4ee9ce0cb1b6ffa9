"""Decides commands and saves them.

Invariants:

- A command is decided into a pending write, which nothing else can see. The cached table takes the new state, the
  command gets its answer, and followers are woken only after the transaction is on disk.
- The log's key, (table, sequence number), is the only lock between processes. A write that was decided on an old state
  collides with the record that it missed. Then none of the batch is saved: it is decided again, after catching up.
- A refusal or a read writes no record, so it cannot collide. Its table is checked for newer records instead.
- A repeated idempotency key collides too, on the stored answer. Only the retry looks keys up, which spares the usual
  command a query.
- An unexpected error belongs to one request. Those before it in the batch are saved without it.
"""

from collections import deque
from collections.abc import Callable
from threading import RLock
from typing import TypeVar

from diceless.kit.errors import NotFound, Unavailable, Unreadable
from diceless.kit.names import fold
from diceless.service import unprompted
from diceless.service.draft import Deferral, Draft
from diceless.service.results import Request, Result
from diceless.service.shelf import OpenTable, Shelf
from diceless.store import log
from diceless.store.database import Collision, Database

T = TypeVar("T")

_BATCH = 200  # The most commands that share one transaction.
_TRIES = 200
_BUSY = "The table is too busy just now. Nothing was done; try again."


class Writer:
    def __init__(self, db: Database, shelf: Shelf, clock: Callable[[], float], coin: Callable[[], bool]) -> None:
        self.db, self.shelf, self.clock, self.coin = db, shelf, clock, coin
        self.lock = RLock()
        """Held by whoever uses the shelf."""
        self.on_saved: Callable[[list[str]], None] = lambda _: None
        """Told which tables have changed, once that is on disk."""

    def save(self, waiting: deque[Request], until_due: bool = False) -> list[Result]:
        """Take some requests off the queue, and save them in one transaction. If it raises, none was taken.

        Slow replies and what happens by itself are left to the caller. With `until_due`, it stops after
        a command that sets off such a thing, or before one for another table.
        """
        most = _BATCH
        with self.lock:
            for attempt in range(_TRIES):
                drafts: dict[str, Draft] = {}
                results = self._decide(waiting, drafts, most, until_due, careful=attempt > 0)
                if results and self._commit(list(drafts.values())):
                    for _ in results:
                        waiting.popleft()
                    return results
                most = max(1, most // 2)
        raise Unavailable(_BUSY)

    def _decide(
        self, waiting: deque[Request], drafts: dict[str, Draft], most: int, until_due: bool, careful: bool
    ) -> list[Result]:
        results: list[Result] = []
        now = self.clock()
        for request in waiting:
            draft = drafts.get(key := fold(request.table))
            if len(results) == most or (until_due and drafts and not draft):
                break
            try:
                draft = drafts[key] = draft or Draft(self.shelf.get(request.table), now, self.coin)
                outcome = draft.submit(request, careful)
            except Exception:
                if not results:
                    raise
                drafts.clear()  # Start again without it. It comes first in the next round, where its error is its own.
                return self._decide(waiting, drafts, len(results), until_due, careful)
            if outcome is Deferral.LOAD_HISTORY and not results:
                draft.opened.remember_more()
            if isinstance(outcome, Deferral):
                break
            results.append(outcome)
            if until_due and (due := unprompted.due(draft.table)) is not None and due <= now:
                break
        return results

    def _commit(self, drafts: list[Draft]) -> bool:
        """Save the drafts and say so, or find that one was decided on an old state, catch up and say no."""
        written = [draft for draft in drafts if draft.changes.records or draft.changes.answers]
        try:
            if sum(draft.opened.catch_up() for draft in drafts if not draft.changes.records):
                return False
            if written:
                log.append(self.db, [draft.finish() for draft in written])
        except (Collision, NotFound, Unreadable):
            for draft in drafts:
                self._catch_up_or_forget(draft.opened)
            return False
        for draft in written:
            draft.saved()
        self.on_saved([draft.opened.listing.name for draft in written if draft.changes.records])
        return True

    def _catch_up_or_forget(self, opened: OpenTable) -> None:
        try:
            opened.catch_up()
        except (NotFound, Unreadable):
            self.shelf.forget(opened.listing.name)

    def change(self, table: str, change: Callable[[Draft], T]) -> T:
        """Stage something on the newest state of one table, and save it."""
        with self.lock:
            for _ in range(_TRIES):
                draft = Draft(self.shelf.fresh(table), self.clock(), self.coin)
                done = change(draft)
                if not draft.changes.records or self._commit([draft]):
                    return done
        raise Unavailable(_BUSY)
