"""Commits for an event loop. They run in threads, and the tables that are ready meanwhile share the next."""

import asyncio
from collections.abc import Sequence

from diceless.kit.errors import Unavailable
from diceless.service.write.pending import PendingWrite
from diceless.service.write.writer import Writer
from diceless.store.database import Collision

_Waiting = tuple[PendingWrite, asyncio.Future[bool]]
_ENOUGH = 25
"""Gathering more would leave the event loop with nothing to do during their commit."""
_TURNS_TO_ARRIVE = 4
"""A command takes so many turns of the event loop to get from its socket to here."""


class SharedCommits:
    def __init__(self, writer: Writer, at_once: int) -> None:
        """`at_once` is how many transactions may be under way."""
        self._writer, self._at_once = writer, at_once
        self._ready: list[_Waiting] = []
        self._committing: set[asyncio.Task[None]] = set()

    async def save(self, pending: PendingWrite) -> bool:
        """Save it and give True, or give False if it is out of date."""
        saved: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        if pending.is_empty:  # It is only checked, so it need not wait for writes.
            await self._commit([(pending, saved)])
        else:
            self._ready.append((pending, saved))
            if len(self._ready) == 1 and len(self._committing) < self._at_once:
                self._committing.add(asyncio.create_task(self._commit_all()))
        return await saved

    async def _commit_all(self) -> None:
        try:
            while self._ready:
                await self._gather()
                # Of many, half wait, so that the event loop can tell the first half while they are saved.
                most = max(_ENOUGH, len(self._ready) // 2)
                batch, self._ready = self._ready[:most], self._ready[most:]
                await self._commit(batch)
        finally:
            self._committing.discard(asyncio.current_task())

    async def _gather(self) -> None:
        """Let commands that have already arrived join in, since a commit costs as much as deciding several."""
        count = 0
        while count < len(self._ready) < _ENOUGH:
            count = len(self._ready)
            for _ in range(_TURNS_TO_ARRIVE):
                await asyncio.sleep(0)

    async def _commit(self, batch: Sequence[_Waiting]) -> None:
        failure: Exception | None = None
        try:
            await asyncio.to_thread(self._writer.commit, [pending for pending, _ in batch])
        except Exception as error:
            failure = error
        if failure and len(batch) > 1 and not isinstance(failure, Unavailable):
            # The fault is some table's own, so the others are saved without it.
            await self._commit(batch[: len(batch) // 2])
            await self._commit(batch[len(batch) // 2 :])
            return
        for _, saved in batch:
            if saved.done():
                continue
            if failure is None or isinstance(failure, Collision):
                saved.set_result(failure is None)
            else:
                saved.set_exception(failure)
