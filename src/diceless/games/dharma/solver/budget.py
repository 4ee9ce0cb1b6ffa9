"""How a search is told to stop: by a clock that it is handed, or by an amount of work."""

from collections.abc import Callable
from math import inf

MEMORY = 300_000_000
"""The most bytes that one search may hold. With Python, NumPy and the caches, a process stays under 400 MB."""

Expired = Callable[[], bool]
"""Says whether the time is up."""

Budget = Callable[[int], None]
"""A search calls this with the amount of work that it is about to do. It raises `OverBudget` to stop the search."""


class OverBudget(Exception):
    """The search has run out of time, work or memory."""


def unlimited(work: int) -> None:
    """Never stop."""


def until(expired: Expired) -> Budget:
    return at_most(inf, expired)


def at_most(total: float, expired: Expired = lambda: False) -> Budget:
    def spend(work: int) -> None:
        nonlocal total
        total -= work
        if total < 0 or expired():
            raise OverBudget

    return spend
