"""Putting edited or erased words into a table in memory, which spares reading it again."""

import dataclasses
from collections.abc import Iterable
from operator import is_
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from diceless.kit.words import Words
from diceless.table.history import steps
from diceless.table.table import Table


def reworded(table: Table, changed: Iterable[Words]) -> Table:
    """Give the table with these words' new texts, in its history too. What holds none of them stays the same object."""
    texts = {each.id: each.text for each in changed}
    fixed = (getattr(table.undoable.state, name) for name in table.game.fixed_fields)
    done: dict[int, Any] = {id(each): each for each in (table.game, *fixed)}

    def visit(value: Any) -> Any:
        if isinstance(value, Words):
            return Words(value.id, texts[value.id], value.author) if value.id in texts else value
        if value is None or isinstance(value, (str, int)):
            return value
        if id(value) not in done:
            new = list(map(visit, old := _parts(value)))
            done[id(value)] = value if all(map(is_, old, new)) else _rebuilt(value, new)
        return done[id(value)]

    for step in reversed(list(steps(table.past))):  # The oldest first, so that the chain is not followed by recursion.
        visit(step)
    after: Table = visit(table)
    return after


def _parts(value: Any) -> tuple[Any, ...]:
    if isinstance(value, Struct):
        return astuple(value)
    if isinstance(value, dict):
        return (*value, *value.values())
    if dataclasses.is_dataclass(value):
        return tuple(getattr(value, each.name) for each in dataclasses.fields(value))
    return tuple(value) if isinstance(value, (tuple, list, set, frozenset)) else ()


def _rebuilt(value: Any, parts: list[Any]) -> Any:
    if isinstance(value, Struct):
        return replace(value, **dict(zip(value.__struct_fields__, parts, strict=True)))
    if isinstance(value, dict):
        return dict(zip(parts[: len(value)], parts[len(value) :], strict=True))
    if isinstance(value, (tuple, list, set, frozenset)):
        return getattr(value, "_make", type(value))(parts)
    return type(value)(**{each.name: part for each, part in zip(dataclasses.fields(value), parts, strict=True)})
