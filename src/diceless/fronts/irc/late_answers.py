"""Answers that could not be delivered, kept in memory until they can be.

Entries, prompts and pings need no keeping: the relay sends those again by itself.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

from msgspec.structs import replace

from diceless.fronts.chat.transport import ChatMessage, Undelivered
from diceless.kit.errors import DicelessError, NotFound

RETRY_SECONDS = 1.0
_KEPT_SECONDS = 3600
_MOST_KEPT = 100  # For one channel or person.


class LateAnswers:
    def __init__(self, send: Callable[[str, ChatMessage], Awaitable[None]], can_reach: Callable[[str], bool]) -> None:
        self._send, self._can_reach = send, can_reach
        self._kept: dict[str, deque[ChatMessage]] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def keep(self, to: str, message: ChatMessage) -> None:
        if not (message.text or message.panels) or message.repeats:
            return
        if to not in self._kept:
            self._kept[to] = deque()
            self._tasks[to] = asyncio.create_task(self._deliver(to))
        answer = replace(message, entries=(), prompts=(), pings=(), arrived=None)
        if len(self._kept[to]) < _MOST_KEPT and answer not in self._kept[to]:
            self._kept[to].append(answer)

    def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()

    async def _deliver(self, to: str) -> None:
        kept, began, wait = self._kept[to], time.monotonic(), RETRY_SECONDS
        try:
            while kept and time.monotonic() - began < _KEPT_SECONDS:
                await asyncio.sleep(wait)
                try:
                    while kept and self._can_reach(to):
                        with suppress(NotFound):  # They have lost the seat.
                            await self._send(to, kept[0])
                        kept.popleft()
                except (Undelivered, DicelessError):
                    wait = min(wait * 2, RETRY_SECONDS * 120)
        finally:
            del self._kept[to], self._tasks[to]
