"""How a search is told to stop: by a clock that it is handed, or by an amount of work."""

from collections.abc import Callable

MEMORY = 400_000_000
"""The most bytes that one search may hold."""

Spend = Callable[[int], None]
"""A search calls it with the work that it is about to do. It raises `Spent` when there is no more to be had."""


class Spent(Exception):
    """The search has run out of time, work or memory."""


def unlimited(work: int) -> None:
    """Never stop."""


def until(expired: Callable[[], bool]) -> Spend:
    def spend(work: int) -> None:
        if expired():
            raise Spent

    return spend


def at_most(total: int, expired: Callable[[], bool] = lambda: False) -> Spend:
    def spend(work: int) -> None:
        nonlocal total
        total -= work
        if total < 0 or expired():
            raise Spent

    return spend
