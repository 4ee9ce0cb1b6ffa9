"""Every move that one fighter could make, listed at once for every way that the combat's qualities could be closed.

All the fighters' masks side by side make one number, a state. `moves.effects` is handed arrays, so the rules run once
for each choice, not once for each state.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from diceless.games.dharma.pack.model import Pack
from diceless.games.dharma.rules.moves import END, Effect, Fighter, Position, effects, resting, techniques_of
from diceless.games.dharma.solver.budget import MEMORY, Budget, OverBudget

_EDGE_BYTES = 48  # memory for each edge at the peak, while the edges are sorted
_REACH = 2 * END  # A longer push does no more.
_PUSHES = 2 * _REACH + 1


class States:
    """The numbering of states, with an array axis for each fighter."""

    def __init__(self, fighters: Mapping[int, Fighter]) -> None:
        self.shape = tuple(1 << len(each.qualities) for each in fighters.values())
        self.count = 1 << sum(len(each.qualities) for each in fighters.values())
        if self.count * 4 * _EDGE_BYTES > MEMORY:
            raise OverBudget
        self.shift: dict[int, int] = {}
        below = 0
        for each in reversed(list(fighters.values())):
            self.shift[each.id] = below
            below += len(each.qualities)
        self.masks = dict(zip(fighters, np.indices(self.shape, np.int32, sparse=True), strict=True))

    def of(self, closed: Mapping[int, int]) -> int:
        return sum(mask << self.shift[who] for who, mask in closed.items())


class Graph(Struct, frozen=True):
    """One fighter's legal moves as edges between states. Edges of one kind push as far and move up as many places."""

    pushes: list[int]
    places: list[int]
    """Like `pushes`, one entry for each kind of edge."""
    leads: NDArray[np.intp]
    """For each edge, in the order of the states that they leave: its kind times the count of states, plus its end."""
    starts: NDArray[np.intp]
    """For each state, its first edge. Every state has one, since resting is always allowed."""

    def biggest_pushes(self, direction: int) -> "Graph":
        """Keep only the moves that push furthest this way."""
        push = direction * np.array(self.pushes)[self.leads // len(self.starts)]
        kept = push == np.repeat(np.maximum.reduceat(push, self.starts), np.diff(self.starts, append=len(push)))
        return replace(self, leads=self.leads[kept], starts=(np.cumsum(kept) - kept)[self.starts])


def list_moves(pack: Pack, position: Position, states: States, who: int, spend: Budget, memory: int) -> Graph:
    every = np.arange(states.count, dtype=np.int32).reshape(states.shape)
    own, orders = states.masks[who], [0]
    pieces: list[tuple[Any, Any, Any]] = []
    for order, target, ways in _ways(pack, position, states, who):
        cells = len(ways) * states.count
        spend(cells)
        if cells * 9 > memory:
            raise OverBudget
        legal = np.empty((len(ways), *states.shape), bool)
        end, kind = np.empty(legal.shape, np.int32), np.empty(legal.shape, np.int32)
        others = every - (own << states.shift[who])
        if target is not None:
            others -= states.masks[target] << states.shift[target]
        for row, way in enumerate(ways):
            legal[row], kind[row] = way.legal, way.push
            changed = way.own << states.shift[who]
            end[row] = changed if target is None else changed + (way.theirs << states.shift[target])
        end += others
        if order not in orders:
            orders.append(order)
        found = np.flatnonzero(legal)
        pushes = np.minimum(np.maximum(kind.take(found), -_REACH), _REACH)
        pieces.append((found & (states.count - 1), end.take(found), pushes + (orders.index(order) * _PUSHES + _REACH)))
        memory -= len(found) * _EDGE_BYTES
        if memory < 0:
            raise OverBudget
    start, end, kind = (np.concatenate(column) for column in zip(*pieces, strict=True))
    used = np.bincount(kind) > 0
    leads = ((np.cumsum(used) - 1) * states.count)[kind]
    leads += end
    kinds = np.flatnonzero(used).tolist()
    degrees = np.bincount(start)
    return Graph(
        [each % _PUSHES - _REACH for each in kinds],
        [orders[each // _PUSHES] for each in kinds],
        leads[np.argsort(start.astype(np.min_scalar_type(states.count - 1)), kind="stable")],
        np.cumsum(degrees) - degrees,
    )


def _ways(pack: Pack, position: Position, states: States, who: int) -> Iterator[tuple[int, int | None, list[Effect]]]:
    """Give the ways to use each technique on each target, with the places that it moves up; then resting."""
    user = position.fighters[who]
    alike = {replace(each, name="", text="", line=""): each for each in techniques_of(pack, user)}
    for technique in alike.values():
        for target in position.opponents(who) if technique.targets else [None]:
            other, theirs = (None, 0) if target is None else (position.fighters[target], states.masks[target])
            yield technique.order, target, list(effects(technique, user, states.masks[who], other, theirs))
    yield 0, None, [resting(0)]
