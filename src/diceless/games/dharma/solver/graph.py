"""Every move that one fighter could make, listed at once for every way that the combat's qualities could be closed.

All the fighters' masks side by side make one number, a state. `moves.effects` is handed arrays, so the rules run once
for each choice, not once for each state.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from diceless.games.dharma.pack.model import Pack, Technique
from diceless.games.dharma.rules import moves
from diceless.games.dharma.rules.choices import HAND
from diceless.games.dharma.rules.moves import END, REST, Effect, Fighter, Position
from diceless.games.dharma.solver.budget import MEMORY, Budget, OverBudget

_EDGE_BYTES = 48  # memory for each edge at the peak, while the edges are sorted
_CELL_BYTES = 32  # memory for each way in each state, while one technique is listed
WAY_WORK = 5000  # the work of handling one way in Python, beside one unit for each state
_MOST_FIGHTERS = 12
_REACH = 2 * END  # A longer push does no more.
_PUSHES = 2 * _REACH + 1
_THIN_AT = 1_000_000  # new edges after which those of a fighter with many techniques are thinned

Edges = tuple[Any, Any, Any]
"""Arrays of their starts, ends and kinds."""


class States:
    """The numbering of states, with an array axis for each fighter."""

    def __init__(self, fighters: Mapping[int, Fighter]) -> None:
        self.shape = tuple(1 << len(each.qualities) for each in fighters.values())
        self.count = 1 << sum(len(each.qualities) for each in fighters.values())
        if self.count * 4 * _EDGE_BYTES > MEMORY or len(fighters) > _MOST_FIGHTERS:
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
    techniques: NDArray[np.uint16]
    """For each edge, a number for its technique and target."""
    starts: NDArray[np.intp]
    """For each state, its first edge. Every state has one, since resting is always allowed."""
    thinned: bool
    """The fighter has so many techniques that needless edges were dropped, and `techniques` means nothing."""

    def biggest_pushes(self, direction: int) -> "Graph":
        """Keep only the moves that push furthest this way."""
        push = direction * np.array(self.pushes)[self.leads // len(self.starts)]
        kept = push == np.repeat(np.maximum.reduceat(push, self.starts), np.diff(self.starts, append=len(push)))
        return replace(
            self, leads=self.leads[kept], techniques=self.techniques[kept], starts=(np.cumsum(kept) - kept)[self.starts]
        )


def list_moves(
    techniques: list[Technique], position: Position, states: States, who: int, spend: Budget, memory: int
) -> Graph:
    every = np.arange(states.count, dtype=np.int32).reshape(states.shape)
    own, orders = states.masks[who], [0]
    crowded, opposed = len(techniques) > HAND, position.directions[0] != position.directions[1]
    pieces: list[Edges] = []
    held, thin_at = 0, _THIN_AT
    for order, target, unlisted in _ways(techniques, position, states, who):
        room = (memory - held * _EDGE_BYTES) // (states.count * _CELL_BYTES)
        ways = list(islice(unlisted, max(0, room) + 1))
        spend(len(ways) * (states.count + WAY_WORK) + 3 * WAY_WORK)
        if len(ways) > room:
            raise OverBudget
        if order not in orders:
            orders.append(order)
        others = every - (own << states.shift[who])
        if target is not None:
            others -= states.masks[target] << states.shift[target]
        pieces.append(_edges(ways, states, others, who, target, orders.index(order)))
        held += len(pieces[-1][0])
        if held * _EDGE_BYTES > memory:
            raise OverBudget
        if crowded and (held > thin_at or ways[0].move == REST):
            spend(20 * held)
            pieces = [_thinned(pieces, states, position.direction(who) * opposed)]
            held = len(pieces[0][0])
            thin_at = held + _THIN_AT
    spend(2 * held)
    numbers = np.repeat(np.arange(len(pieces), dtype=np.uint16), [len(each[0]) for each in pieces])
    start, end, kind = _joined(pieces)
    used = np.bincount(kind) > 0
    leads = ((np.cumsum(used) - 1) * states.count)[kind]
    leads += end
    kinds = np.flatnonzero(used).tolist()
    degrees = np.bincount(start)
    by_state = np.argsort(start.astype(np.min_scalar_type(states.count - 1)), kind="stable")
    return Graph(
        [each % _PUSHES - _REACH for each in kinds],
        [orders[each // _PUSHES] for each in kinds],
        leads[by_state],
        numbers[by_state],
        np.cumsum(degrees) - degrees,
        crowded,
    )


def _edges(ways: list[Effect], states: States, others: Any, who: int, target: int | None, order: int) -> Edges:
    """Give an edge for each state in which each way is legal. `others` is each state without the two who take part."""
    legal = np.empty((len(ways), *states.shape), bool)
    end, push = np.empty(legal.shape, np.int32), np.empty(legal.shape, np.int32)
    for row, way in enumerate(ways):
        legal[row], push[row] = way.legal, way.push
        changed = way.own << states.shift[who]
        end[row] = changed if target is None else changed + (way.theirs << states.shift[target])
    end += others
    found = np.flatnonzero(legal)
    pushes = np.minimum(np.maximum(push.take(found), -_REACH), _REACH)
    return found & (states.count - 1), end.take(found), pushes + (order * _PUSHES + _REACH)


def _joined(pieces: list[Edges]) -> Edges:
    """Join the pieces, and empty the list to free them."""
    start, end, kind = (np.concatenate(column) for column in zip(*pieces, strict=True))
    pieces.clear()
    return start, end, kind


def _thinned(pieces: list[Edges], states: States, better: int) -> Edges:
    """Drop the edges that repeat another, or that differ from another only by a smaller push in the `better` way.

    That way is 0 in a race. Otherwise a number further one's own way is never worse, so no value changes.
    """
    start, end, kind = _joined(pieces)
    keys = (start * states.count + end) * (_MOST_FIGHTERS * _PUSHES) + kind
    keys.sort()
    differs = np.diff(keys // _PUSHES if better else keys) != 0
    keys = keys[np.append(differs, True) if better > 0 else np.append(True, differs)]
    pair, kind = np.divmod(keys, _MOST_FIGHTERS * _PUSHES)
    return pair // states.count, (pair % states.count).astype(np.int32), kind.astype(np.int32)


def alike(pack: Pack, position: Position, who: int) -> list[list[Technique]]:
    """Give a fighter's techniques, with those that do the same in this combat grouped together."""
    user, groups = position.fighters[who], defaultdict[object, list[Technique]](list)
    for each in moves.techniques_of(pack, user):
        steps = (each.push, each.each, each.per, each.closes, each.opens, _places(each, position))
        groups[*steps, *moves.sources(each, user)].append(each)
    return list(groups.values())


def _places(technique: Technique, position: Position) -> int:
    return min(technique.order, len(position.fighters) - 1)


def _ways(
    techniques: list[Technique], position: Position, states: States, who: int
) -> Iterator[tuple[int, int | None, Iterable[Effect]]]:
    """Give the ways to use each technique on each target, with the places that it moves up; then resting."""
    user = position.fighters[who]
    for technique in techniques:
        for target in position.opponents(who) if technique.targets else [None]:
            other, theirs = (None, 0) if target is None else (position.fighters[target], states.masks[target])
            yield _places(technique, position), target, moves.effects(technique, user, states.masks[who], other, theirs)
    yield 0, None, [moves.resting(0)]
