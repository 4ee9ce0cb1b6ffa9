"""Slow replies and the thinking for automatic moves. Each kind has its own threads, so none waits for another."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from diceless.kit.decisions import calculator
from diceless.kit.errors import Refused
from diceless.kit.text.names import fold
from diceless.service.results import Result, refusal
from diceless.service.worker import Countdown
from diceless.service.workers import MOST_WORKERS, Workers

T = TypeVar("T")

_THREADS = {"reading": 4, "calculating": MOST_WORKERS - 1, "automatic": 32}
"""Replies never take the last worker process, so an automatic move does not wait for them."""


class SlowReplies:
    """For an event loop. Each table has one reply at a time in each queue, so tables take turns."""

    def __init__(self) -> None:
        self._workers = Workers()
        self._threads = {queue: ThreadPoolExecutor(count, queue) for queue, count in _THREADS.items()}
        self._turns: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def finish(self, table: str, result: Result) -> Result:
        """Compute a result's `SlowReply`, if it has one."""
        if not result.later:
            return result
        queue = result.later.queue
        async with self._turns.setdefault((fold(table), queue), asyncio.Lock()):
            return await self._in_thread(queue, partial(finish_slow_reply, result))

    async def think(self, work: Callable[[], T]) -> T:
        """Run work that chooses automatic moves."""
        return await self._in_thread("automatic", work)

    def close(self) -> None:
        for threads in self._threads.values():
            threads.shutdown(wait=False, cancel_futures=True)
        self._workers.close()

    async def _in_thread(self, queue: str, work: Callable[[], T]) -> T:
        context = copy_context()
        context.run(calculator.set, self._workers.run)
        return await asyncio.get_running_loop().run_in_executor(self._threads[queue], context.run, work)


def finish_slow_reply(result: Result) -> Result:
    """Compute a result's `SlowReply`, if it has one, in this thread and within that reply's time limit."""
    if later := result.later:
        try:
            result.add(later.work(Countdown(later.seconds)))
        except Refused as why:
            return refusal(why, result.gm_title)
        result.later = None
    return result
