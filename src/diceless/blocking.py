"""Keeps whatever can wait or run long off the event loop.

Such code calls `may_block` first, as every use of the database does. Work that is usually quick is given to `run`,
which tries it on the loop and moves it to a thread only if it meets such a call.
"""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

P = ParamSpec("P")
T = TypeVar("T")


class WouldBlock(BaseException):
    """Raised on the event loop, in place of waiting. It is no `Exception`, so that error handlers let it through."""


class _ThisThread(threading.local):
    must_not_block = False


_this_thread = _ThisThread()


def may_block() -> None:
    """Call this before waiting, or before work that may take over a few milliseconds."""
    if _this_thread.must_not_block:
        raise WouldBlock


@contextmanager
def forbidden() -> Iterator[None]:
    """Make `may_block` raise in this thread. A server does so on its event loop for as long as it runs."""
    before, _this_thread.must_not_block = _this_thread.must_not_block, True
    try:
        yield
    finally:
        _this_thread.must_not_block = before


def at_once(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Do some work, or raise `WouldBlock`. Every message comes through here, so it avoids a context manager's cost."""
    before, _this_thread.must_not_block = _this_thread.must_not_block, True
    try:
        return work(*args, **kwargs)
    finally:
        _this_thread.must_not_block = before


async def run(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Do some work at once, or again from its start in a thread if it would block. It must be safe to start twice."""
    try:
        return at_once(work, *args, **kwargs)
    except WouldBlock:
        pass
    return await asyncio.to_thread(work, *args, **kwargs)


class KeyedLocks:
    """A lock for each key, which lasts only while it is held or awaited."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, threading.RLock] = WeakValueDictionary()
        self._guard = threading.Lock()

    def hold(self, key: str) -> "threading.RLock":
        may_block()
        with self._guard:
            return self._locks.setdefault(key, threading.RLock())


turns = KeyedLocks()
"""By table, for long drawing. Each busy thread takes an equal share of the interpreter from the event loop, so a
table's viewers take turns."""
