"""Decides commands and saves them.

Invariants:

- A command is decided into a pending write, which nothing else can see. The cached table takes the new state, the
  command gets its answer, and followers are woken only after the transaction is on disk.
- The log's key, (table, sequence number), is the only lock that is needed, between threads as between processes. A
  write that was decided on an old state collides with the record that it missed, and is decided again.
- A refusal or a read writes no record. Its table is checked for newer records all the same.
- A repeated idempotency key collides too, on the stored answer, and so does a write that a sign-out has overtaken.
  Only the retry looks keys and sessions up, which spares the usual command those queries.
- An unexpected error belongs to one request. Those before it are saved without it.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from diceless.blocking import KeyedLocks, WouldBlock
from diceless.kit.errors import Unavailable
from diceless.kit.text.names import fold
from diceless.service.cache.cached_table import CachedTable
from diceless.service.cache.sign_ins import SignIns
from diceless.service.cache.tables import TableCache
from diceless.service.results import Request, Result
from diceless.service.write.pending import Deferral, PendingWrite
from diceless.store.database import Collision, Database
from diceless.store.games import log

T = TypeVar("T")

_TRIES = 200
_BUSY = "The table is too busy just now. Nothing was done; try again."


class Writer:
    def __init__(
        self, db: Database, cache: TableCache, sign_ins: SignIns, clock: Callable[[], float], coin: Callable[[], bool]
    ) -> None:
        self._db, self._cache, self._sign_ins, self._clock, self._coin = db, cache, sign_ins, clock, coin
        self._turns = KeyedLocks()
        """Threads take turns at a table, rather than collide again and again."""
        self.on_due: Callable[[list[str]], None] = lambda _: None
        """Called, in any thread, with the tables at which a saved write has made an automatic action due."""

    def begin(self, cached: CachedTable) -> PendingWrite:
        return PendingWrite(cached, self._clock(), self._coin, self._sign_ins.mark)

    def decide(self, requests: Sequence[Request], look_up_keys: bool = False) -> PendingWrite:
        """Decide the first of a table's requests, and as many of the next as can be saved with it.

        It stops after one that sets off an automatic action. That, and slow replies, are left to the caller.
        """
        pending = self.begin(self._cache.get(requests[0].table))
        while (count := len(pending.results)) < len(requests):
            try:
                deferral = pending.submit(requests[count], look_up_keys)
            except (Exception, WouldBlock):
                if count:  # Start again without it. It comes first in the next round, where its error is its own.
                    return self.decide(requests[:count], look_up_keys)
                raise
            if deferral is Deferral.LOAD_HISTORY and not count:
                pending = self.begin(self._cache.with_more_history(pending.cached))
            elif deferral or pending.is_due:
                break
        return pending

    def commit(self, batch: Sequence[PendingWrite]) -> None:
        """Save pending writes of different tables in one transaction, or raise `Collision` if any is out of date."""
        for pending in batch:
            if pending.is_empty and not self._is_current(pending):
                raise Collision
        if written := [pending for pending in batch if not pending.is_empty]:
            log.append(self._db, [each.finish() for each in written], {each.sign_out_mark for each in written})
        recorded = [pending for pending in written if pending.changes.records]
        self._cache.keep(pending.saved() for pending in recorded)
        if due := [pending.cached.listing.name for pending in recorded if pending.is_due]:
            self.on_due(due)

    def _is_current(self, pending: PendingWrite) -> bool:
        decided_on = pending.cached
        newest = self._cache.fresh(decided_on.listing.name)
        same = (newest.listing.id, newest.table.seq) == (decided_on.listing.id, decided_on.table.seq)
        return same and self._sign_ins.mark == pending.sign_out_mark

    def save(self, requests: Sequence[Request], collided: bool = False) -> list[Result]:
        """Save the first of a table's requests, and as many of the next as can go with it. If it raises, none is.

        `collided` says that the caller has tried once already.
        """
        with self._turns.hold(fold(requests[0].table)):
            for attempt in range(collided, _TRIES):
                if attempt:
                    self._cache.fresh(requests[0].table)
                pending = self.decide(requests[: max(1, len(requests) >> attempt)], look_up_keys=attempt > 0)
                with suppress(Collision):
                    self.commit([pending])
                    return pending.results
        raise Unavailable(_BUSY)

    def change(self, table: str, change: Callable[[PendingWrite], T]) -> T:
        """Call `change` on the newest state of one table and save what it adds, again after each collision."""
        with self._turns.hold(fold(table)):
            for _ in range(_TRIES):
                done = change(pending := self.begin(self._cache.fresh(table)))
                with suppress(Collision):
                    if not pending.is_empty:
                        self.commit([pending])
                    return done
        raise Unavailable(_BUSY)
