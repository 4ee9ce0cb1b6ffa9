"""Numbering, picking and changing conflicts. What a conflict is, each game says for itself."""

import re
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import count
from string import ascii_uppercase
from typing import Any, Generic, Protocol, TypeVar

from msgspec.structs import replace

from diceless.kit import limits
from diceless.kit.caching import cached_by_identity
from diceless.kit.context import Context
from diceless.kit.errors import Refused
from diceless.kit.events import OPEN_TABLE, Event
from diceless.kit.text.names import clipped, listed


class Numbered(Protocol):
    @property
    def number(self) -> int: ...
    @property
    def scene(self) -> int: ...
    @property
    def over(self) -> bool: ...
    def title(self, ctx: Context) -> str:
        """Give a few words that tell it from the others."""


C = TypeVar("C", bound=Numbered)
S = TypeVar("S")

_BLOCK = 100
"""A private scene's conflicts are numbered within a block of its own, which holds more than are ever kept."""
_FIRST_BLOCK = 100
LONG_NUMBER = re.compile(r"#(?<!&#)([0-9]{5,9})\b")
"""What may be the number of a private scene's conflict, in text or in HTML."""
_AFTER_A_WORD = re.compile(r"(?<=\w )")


class ConflictEvent(Event[S], Generic[S, C], frozen=True):
    """The base of an event that changes one conflict. A subclass defines `change`.

    If the conflict is gone, the event does nothing: a `lasting` event is applied again after an undo, which may have
    taken back the conflict's opening.
    """

    number: int

    def change(self, conflict: C) -> C:
        raise NotImplementedError

    def apply(self, state: S) -> S:
        conflict = self.conflict_in(state)
        return state if conflict is None else self.state_with(state, self.change(conflict))

    def conflict_in(self, state: Any) -> C | None:
        """Find the conflict. Override this and `state_with` if the state has no dict called `conflicts`."""
        conflicts: Mapping[int, C] = state.conflicts
        return conflicts.get(self.number)

    def state_with(self, state: Any, changed: C) -> S:
        """Give the state with the changed conflict in place of the old one."""
        after: S = replace(state, conflicts=state.conflicts | {self.number: changed})
        return after


def visible(conflicts: Mapping[int, C], ctx: Context) -> list[C]:
    return [conflict for conflict in conflicts.values() if ctx.sees(conflict.scene)]


def running(conflicts: Mapping[int, C], ctx: Context) -> list[C]:
    return [conflict for conflict in _unfinished(conflicts) if ctx.sees(conflict.scene)]


@cached_by_identity
def _unfinished(conflicts: Mapping[int, C]) -> tuple[C, ...]:
    return tuple([conflict for conflict in conflicts.values() if not conflict.over])


def where(conflict: Numbered, ctx: Context) -> str:
    """Say which scene a conflict is in. That goes without saying at the open table, until a private scene runs."""
    if conflict.scene != OPEN_TABLE:
        scene = ctx.scenes[conflict.scene]
        return f"Begun in {scene.name}, and still private" if scene.ended else f"In {scene.name}"
    return "At the open table" if ctx.scenes and ctx.running_scenes() else ""


def among_others(conflicts: Mapping[int, C], conflict: C) -> bool:
    """Does another conflict run that all who see this one can see too? Then news of it needs its number."""
    others = (each for each in conflicts.values() if not each.over and each.number != conflict.number)
    return any(each.scene in (OPEN_TABLE, conflict.scene) for each in others)


def first_number(title: str, earlier: Collection[int]) -> int:
    """Choose a new private scene's first number, given those of the earlier ones.

    It comes from the title, since a count would tell the scene's members how many others there have been.
    """
    blocks = max(900, 4 * len(earlier))
    start = zlib.crc32(title.encode())
    firsts = ((_FIRST_BLOCK + (start + step) % blocks) * _BLOCK + 1 for step in count())
    return next(each for each in firsts if each not in earlier)


def lettered(text: str, ctx: Context) -> str:
    """Call each private scene's conflicts A, B and so on, for a reader who need not type their numbers.

    Only scenes that the seat sees count, or it could find the others by writing numbers.
    """

    def letter(found: re.Match[str]) -> str:
        block, place = divmod(int(found[1]) - 1, _BLOCK)
        if not any(each.first_conflict // _BLOCK == block and ctx.sees(each.id) for each in ctx.scenes.values()):
            return found[0]
        laps, place = divmod(place, len(ascii_uppercase))
        name = ascii_uppercase[place] * (laps + 1)
        return name if _AFTER_A_WORD.match(text, found.start()) else f"({name})"  # Alone, "A" would read as a word.

    return LONG_NUMBER.sub(letter, text)


def check_room(conflicts: Mapping[int, C], ctx: Context) -> None:
    if len(running(conflicts, ctx)) >= limits.OPEN_CONFLICTS:
        raise Refused(f"{limits.OPEN_CONFLICTS} conflicts are open, which is the most. Finish or cancel one first.")


def next_number(conflicts: Mapping[int, C], ctx: Context, scene: int) -> int:
    """Count on from the scene's newest conflict, so that nothing that happens elsewhere leaves a gap."""
    check_room(conflicts, ctx)
    numbers: Iterable[int]
    if scene == OPEN_TABLE:
        blocks = {each.first_conflict // _BLOCK for each in ctx.scenes.values()}
        newest = next((number for number in sorted(conflicts, reverse=True) if number // _BLOCK not in blocks), 0)
        numbers = (number for number in count(newest + 1) if number // _BLOCK not in blocks)
    else:
        block = range(first := ctx.scenes[scene].first_conflict, first + _BLOCK - 1)
        newest = next((number for number in reversed(list(conflicts)) if number in block), block[-1])
        numbers = (*block[block.index(newest) + 1 :], *block)
    return next(number for number in numbers if number not in conflicts)


def with_new(conflicts: Mapping[int, C], conflict: C) -> dict[int, C]:
    """Add a conflict, and let its scene's oldest finished ones go, so that the state does not grow with play."""
    finished = [number for number, each in conflicts.items() if each.over and each.scene == conflict.scene]
    kept = {**conflicts, conflict.number: conflict}
    for number in finished[: -limits.FINISHED_CONFLICTS]:
        del kept[number]
    return kept


def numbered(conflicts: Mapping[int, C], number: int | None, ctx: Context) -> C:
    """Give the conflict of that number, or the newest."""
    seen = visible(conflicts, ctx)
    if not seen:
        raise Refused("There has been no conflict yet.", typed="“help” says how to open one.")
    if number is None:
        return seen[-1]
    if number not in conflicts or not ctx.sees(conflicts[number].scene):
        raise Refused(f"There is no conflict #{number} on the table. The newest is #{seen[-1].number}.")
    return conflicts[number]


def pick(
    conflicts: Mapping[int, C], number: int | None, ctx: Context, fits: Callable[[C], bool], none: str, typed: str = ""
) -> C:
    """Read a `#N` field: that running conflict, or the only one that the command fits.

    If none fits but only one is running, it is given all the same, so that the command can say what is wrong with it.
    `none` is the refusal for when there is nothing to give, and `typed` its advice for those who type.
    """
    if number is not None:
        conflict = numbered(conflicts, number, ctx)
        if conflict.over:
            raise Refused(f"Conflict #{number} is over.", typed=f"“status #{number}” shows how it ended.")
        return conflict
    candidates = running(conflicts, ctx)
    if len(candidates) != 1:
        candidates = [conflict for conflict in candidates if fits(conflict)]
    if not candidates:
        raise Refused(none, typed=typed)
    return only(candidates, ctx)


def only(candidates: Sequence[C], ctx: Context) -> C:
    """Give the one conflict that a command could mean, or refuse with the list."""
    if len(candidates) > 1:
        choices = (f"#{conflict.number} ({clipped(conflict.title(ctx), 50)})" for conflict in candidates)
        raise Refused(
            typed=f"Say which conflict: add {listed(choices, 'or')}.",
            clicked="Choose which conflict, under More options.",
        )
    return candidates[0]
