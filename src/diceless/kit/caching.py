"""Caches for immutable values that several threads use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
_MOST_KEPT = 512  # Several for each busy table.


class cached_property(Generic[T]):
    """Like the standard one, but with no lock, so two threads may both compute the value.

    Python 3.11's has one lock for all instances, so one table's slow value would hold up every other table.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value


def cached_by_identity(compute: Callable[[*Arguments], T]) -> Callable[[*Arguments], T]:
    """Keep a pure function's recent results, for parts of the state that every seat's view asks about.

    The arguments must never change. They are matched by identity, so they need not be hashable or quick to compare.
    """
    kept: dict[tuple[int, ...], tuple[T, object]] = {}

    def cached(*arguments: *Arguments) -> T:
        if not (found := kept.get(key := tuple(map(id, arguments)))):
            if len(kept) >= _MOST_KEPT:
                kept.clear()
            found = kept[key] = compute(*arguments), arguments  # While they are held, their ids are not used again.
        return found[0]

    return cached
