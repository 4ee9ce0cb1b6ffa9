"""Draws all the pages that have news together, a step at a time: every story, then every card, and so on.

The code for one step fits in the processor's caches, and that for a whole page does not. So on a busy server this
is quicker than drawing the pages one after another.
"""

import asyncio
from collections.abc import Callable, Generator
from functools import partial
from operator import call
from typing import Any, TypeVar

from diceless import blocking
from diceless.kit.caching import cached_property

T = TypeVar("T")
Steps = Generator[None, None, T]
"""Work that yields between its steps, and returns its result."""
_TURNS_FIRST = 2
"""A batch waits so many turns of the event loop. The next commit is then under way, and is saved meanwhile."""


def finished(steps: Steps[T]) -> T:
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: T = end.value
        return result


class Batches:
    def __init__(self) -> None:
        self._waiting: list[tuple[Steps[Any], asyncio.Future[Any]]] = []

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        return asyncio.get_running_loop()

    async def run(
        self, table: str, start: Callable[[], Steps[T]], when: Callable[[Callable[[], None]], None] = call
    ) -> T:
        """Do some work in a batch. If it would block, it is started again in a thread, in its table's turn.

        `when` is given a function to call once the work is due, so that a task need not wake up just to ask.
        """
        done: asyncio.Future[T] = self._loop.create_future()
        when(partial(self._add, start(), done))
        try:
            return await done
        except blocking.WouldBlock:
            return await asyncio.to_thread(_in_turn, table, start)

    def _add(self, steps: Steps[T], done: asyncio.Future[T]) -> None:
        if not self._waiting:
            self._loop.call_soon(self._run_batch, _TURNS_FIRST)
        self._waiting.append((steps, done))

    def _run_batch(self, turns: int) -> None:
        if turns:
            self._loop.call_soon(self._run_batch, turns - 1)
            return
        left, self._waiting = self._waiting, []
        with blocking.forbidden():
            while left:
                left = [each for each in left if _goes_on(*each)]


def _goes_on(steps: Steps[T], done: asyncio.Future[T]) -> bool:
    """Take one step, and say whether there are more."""
    if done.cancelled():
        return False
    try:
        next(steps)
    except StopIteration as end:
        done.set_result(end.value)
    except (Exception, blocking.WouldBlock) as error:
        done.set_exception(error)
    return not done.done()


def _in_turn(table: str, start: Callable[[], Steps[T]]) -> T:
    with blocking.turns.hold(table):
        return finished(start())
