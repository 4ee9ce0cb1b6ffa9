"""Numbering and picking conflicts. What a conflict is, each game says for itself."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, TypeVar

from diceless.kit import limits
from diceless.kit.context import Context
from diceless.kit.errors import Refused
from diceless.kit.names import clipped, listed


class Numbered(Protocol):
    @property
    def number(self) -> int: ...
    @property
    def scene(self) -> int: ...
    @property
    def over(self) -> bool: ...
    def title(self, at: Context) -> str:
        """Give a few words that tell it from the others."""


C = TypeVar("C", bound=Numbered)


def visible(conflicts: Mapping[int, C], at: Context) -> list[C]:
    return [conflict for conflict in conflicts.values() if at.sees(conflict.scene)]


def running(conflicts: Mapping[int, C], at: Context) -> list[C]:
    return [conflict for conflict in conflicts.values() if not conflict.over and at.sees(conflict.scene)]


def next_number(conflicts: Mapping[int, C], at: Context) -> int:
    if len(running(conflicts, at)) >= limits.OPEN_CONFLICTS:
        raise Refused(f"{limits.OPEN_CONFLICTS} conflicts are open, which is the most. Finish or cancel one first.")
    return max(conflicts, default=0) + 1


def with_new(conflicts: Mapping[int, C], conflict: C) -> dict[int, C]:
    """Add a conflict, and let the oldest finished ones go, so that the state does not grow with the campaign."""
    finished = [number for number, each in conflicts.items() if each.over]
    kept = {**conflicts, conflict.number: conflict}
    for number in finished[: -limits.FINISHED_CONFLICTS]:
        del kept[number]
    return kept


def numbered(conflicts: Mapping[int, C], number: int | None, at: Context) -> C:
    """Give the conflict of that number, or the newest."""
    seen = visible(conflicts, at)
    if not seen:
        raise Refused("There has been no conflict yet. “help” says how to open one.")
    if number is None:
        return seen[-1]
    if number not in conflicts or not at.sees(conflicts[number].scene):
        raise Refused(f"There is no conflict #{number} on the table. The newest is #{seen[-1].number}.")
    return conflicts[number]


def pick(conflicts: Mapping[int, C], number: int | None, at: Context, fits: Callable[[C], bool], none: str) -> C:
    """Read a `#N` field: that running conflict, or the only one that the command fits.

    If none fits but only one is running, it is given all the same, so that the command can say what is wrong with it.
    `none` is the refusal for when there is nothing to give.
    """
    if number is not None:
        conflict = numbered(conflicts, number, at)
        if conflict.over:
            raise Refused(f"Conflict #{number} is over. “status #{number}” shows how it ended.")
        return conflict
    candidates = running(conflicts, at)
    if len(candidates) != 1:
        candidates = [conflict for conflict in candidates if fits(conflict)]
    if not candidates:
        raise Refused(none)
    return only(candidates, at)


def only(candidates: Sequence[C], at: Context) -> C:
    """Give the one conflict that a command could mean, or refuse with the list."""
    if len(candidates) > 1:
        choices = (f"#{conflict.number} ({clipped(conflict.title(at), 50)})" for conflict in candidates)
        raise Refused(f"Say which conflict: add {listed(choices, 'or')}.")
    return candidates[0]
