"""The saving of read marks and chat cursors, which change far more often than they need saving."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

from diceless.kit.errors import DicelessError
from diceless.store.database import Collision

K = TypeVar("K")
V = TypeVar("V")

_GATHER_SECONDS = 0.2


class SavedShortly(Generic[K, V]):
    """For an event loop. The changes of a moment share a commit, and nobody waits for it."""

    def __init__(self, write: Callable[[dict[K, V]], None]) -> None:
        """`write` stores some changes, in a thread."""
        self._write = write
        self._unsaved: dict[K, V] = {}
        self._changed = asyncio.Event()

    def put(self, key: K, value: V) -> None:
        self._unsaved[key] = value
        self._changed.set()

    async def run(self) -> None:
        while True:
            if not self._unsaved:
                self._changed.clear()
                await self._changed.wait()
            await asyncio.sleep(_GATHER_SECONDS)
            await self.save()

    async def save(self) -> None:
        """Save what has changed. If that fails or is cancelled, it is kept for the next time."""
        if saving := dict(self._unsaved):
            with suppress(DicelessError, Collision):
                await asyncio.to_thread(self._write, saving)
                self._unsaved = {key: value for key, value in self._unsaved.items() if saving.get(key) != value}
