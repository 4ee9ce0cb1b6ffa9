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
from diceless.kit.text.names import fold
from diceless.service.cache.tables import CachedTable, TableCache
from diceless.service.results import Request, Result
from diceless.service.write import scheduler
from diceless.service.write.pending import Deferral, PendingWrite
from diceless.store.database import Collision, Database
from diceless.store.games import log

T = TypeVar("T")

_BATCH = 200  # The most commands that share one transaction.
_TRIES = 200
_BUSY = "The table is too busy just now. Nothing was done; try again."


class Writer:
    def __init__(self, db: Database, cache: TableCache, clock: Callable[[], float], coin: Callable[[], bool]) -> None:
        self.db, self.cache, self.clock, self.coin = db, cache, clock, coin
        self.lock = RLock()
        """Guards the table cache."""
        self.on_saved: Callable[[list[str]], None] = lambda _: None
        """Called with the names of the changed tables, once they are on disk."""

    def save(self, waiting: deque[Request], until_due: bool = False) -> list[Result]:
        """Take some requests off the queue, and save them in one transaction. If it raises, none was taken.

        Slow replies and what happens by itself are left to the caller. With `until_due`, it stops after
        a command that sets off such a thing, or before one for another table.
        """
        most = _BATCH
        with self.lock:
            for attempt in range(_TRIES):
                batch: dict[str, PendingWrite] = {}
                results = self._decide(waiting, batch, most, until_due, look_up_keys=attempt > 0)
                if results and self._commit(list(batch.values())):
                    for _ in results:
                        waiting.popleft()
                    return results
                most = max(1, most // 2)
        raise Unavailable(_BUSY)

    def _decide(
        self,
        waiting: deque[Request],
        batch: dict[str, PendingWrite],
        most: int,
        until_due: bool,
        look_up_keys: bool,
    ) -> list[Result]:
        results: list[Result] = []
        now = self.clock()
        for request in waiting:
            pending = batch.get(key := fold(request.table))
            if len(results) == most or (until_due and batch and not pending):
                break
            try:
                pending = batch[key] = pending or PendingWrite(self.cache.get(request.table), now, self.coin)
                outcome = pending.submit(request, look_up_keys)
            except Exception:
                if not results:
                    raise
                batch.clear()  # Start again without it. It comes first in the next round, where its error is its own.
                return self._decide(waiting, batch, len(results), until_due, look_up_keys)
            if outcome is Deferral.LOAD_HISTORY and not results:
                pending.cached.load_more_history()
            if isinstance(outcome, Deferral):
                break
            results.append(outcome)
            if until_due and (due := scheduler.due(pending.table)) is not None and due <= now:
                break
        return results

    def _commit(self, batch: list[PendingWrite]) -> bool:
        """Save the pending writes and give True. If one is out of date, save none, catch up and give False."""
        written = [pending for pending in batch if pending.changes.records or pending.changes.answers]
        try:
            if sum(pending.cached.catch_up() for pending in batch if not pending.changes.records):
                return False
            if written:
                log.append(self.db, [pending.finish() for pending in written])
        except (Collision, NotFound, Unreadable):
            for pending in batch:
                self._catch_up_or_forget(pending.cached)
            return False
        for pending in written:
            pending.saved()
        self.on_saved([pending.cached.listing.name for pending in written if pending.changes.records])
        return True

    def _catch_up_or_forget(self, cached: CachedTable) -> None:
        try:
            cached.catch_up()
        except (NotFound, Unreadable):
            self.cache.forget(cached.listing.name)

    def change(self, table: str, change: Callable[[PendingWrite], T]) -> T:
        """Call `change` on the newest state of one table and save what it adds, again after each collision."""
        with self.lock:
            for _ in range(_TRIES):
                pending = PendingWrite(self.cache.fresh(table), self.clock(), self.coin)
                done = change(pending)
                if not pending.changes.records or self._commit([pending]):
                    return done
        raise Unavailable(_BUSY)
