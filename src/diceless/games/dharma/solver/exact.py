"""The exact solver: backward induction over every state of closed qualities, for all 29 numbers at once.

For each state, a table holds the set of numbers from which side 0 gets at least a given value, as 29 bits. A push
shifts such a set; side 0 takes the union over its moves, and side 1 the intersection. Nothing assumes that a higher
number is better for anyone, so races are solved the same way. Two sets share a 64-bit word, and a plane is one word
for every state.
"""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator
from copy import copy
from functools import cache
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from diceless.games.dharma.pack.model import Pack
from diceless.games.dharma.rules import moves
from diceless.games.dharma.rules.moves import END, NUMBERS, Effect, Move, Position
from diceless.games.dharma.solver.budget import MEMORY, Budget, OverBudget, unlimited
from diceless.games.dharma.solver.graph import WAY_WORK, Graph, States, alike, list_moves

Order = tuple[int, ...]
Planes = NDArray[np.uint64]

_LANE = 32
_ALL = (1 << len(NUMBERS)) - 1


def is_small_duel(position: Position) -> bool:
    """Is this a duel with so few states that it is worth solving whatever the time?"""
    return len(position.fighters) == 2 and all(len(each.qualities) <= 7 for each in position.fighters.values())


def _floors(directions: tuple[int, int]) -> tuple[tuple[int, int], ...]:
    """Give the values that the two sets of each plane ask for. No race is won on points."""
    return ((2, 0),) if directions[0] == directions[1] else ((2, 1), (0, -1))


def _words(directions: tuple[int, int], value: Callable[[int], int]) -> list[int]:
    """Give a word for each plane from the value of each number."""
    return [
        sum(1 << lane * _LANE + bit for lane in (0, 1) for bit, n in enumerate(NUMBERS) if value(n) >= floors[lane])
        for floors in _floors(directions)
    ]


@cache
def _push(directions: tuple[int, int], side: int, push: int) -> tuple[int, ...]:
    """Say how to read a word through a push: shift left, shift right, keep these bits, and add each plane's ends."""
    kept = _words(directions, lambda n: 2 if abs(n + push) < END else -2)[0]
    ends = _words(directions, lambda n: moves.at_end(directions, n + push, side).value if abs(n + push) >= END else -2)
    return max(-push, 0), max(push, 0), kept, *ends


class Solution:
    """Best play from a position and all that can follow it. The constructor solves. Any use may raise `OverBudget`."""

    def __init__(self, pack: Pack, position: Position, spend: Budget = unlimited) -> None:
        self.pack, self.first, self.spend = pack, position, spend
        self.states = States(position.fighters)
        self.memory = MEMORY
        self.graphs: dict[int, Graph] = {}
        self.alike = {who: alike(pack, position, who) for who in position.fighters}
        for who, groups in self.alike.items():
            self.graphs[who] = list_moves([each[0] for each in groups], position, self.states, who, spend, self.memory)
            self.memory -= self.graphs[who].leads.nbytes + self.graphs[who].techniques.nbytes
        steps = (len(each.leads) + len(each.pushes) * self.states.count for each in self.graphs.values())
        self.memory -= 8 * max(steps)  # what `_step` needs while it works
        self._solve()

    def if_greedy(self, side: int) -> "Solution":
        """Solve the fight again with one side held to its biggest push; among equal pushes it still chooses well."""
        held, direction = copy(self), self.first.directions[side]
        held.memory -= 2 * sum(self.graphs[who].leads.nbytes for who in self.first.side(side))
        held.graphs = self.graphs | {who: self.graphs[who].biggest_pushes(direction) for who in self.first.side(side)}
        held._solve()
        return held

    def values(self, position: Position) -> list[int]:
        """Give the value of a running position at each of the 29 numbers."""
        table = self._table(self._rounds(position), position.order[position.turn :], position.next_order)
        return self._decode(table[:, self.states.of(position.closed)].tolist())

    def values_after(self, position: Position, effect: Effect, rounds: int | None = None) -> list[int]:
        """Give the value at each number if this move is made. `rounds` is how many follow this one."""
        self.spend(WAY_WORK)
        who, *later = position.order[position.turn :]
        next_order = moves.moved_up(position.next_order, who, moves.places(self.pack, effect.move))
        table = self._table(self._rounds(position) if rounds is None else rounds, tuple(later), next_order)
        push = max(-2 * END, min(2 * END, effect.push))
        left, right, kept, *ends = _push(position.directions, position.fighters[who].side, push)
        words = table[:, self.states.of(moves.closed_after(position, effect))].tolist()
        return self._decode([word << left >> right & kept | end for word, end in zip(words, ends, strict=True)])

    def moves(self, position: Position, barred: Collection[str] = ()) -> list[Effect]:
        """Give the legal moves, resting last. Of techniques that do the same, only the first that is not `barred`."""
        found: list[Effect] = []
        for group in self.alike[position.order[position.turn]]:
            if name := next((each.name for each in group if each.name not in barred), ""):
                before = len(found)
                found += moves.ways(self.pack, position, Move(name))
                self.spend((1 + len(found) - before) * WAY_WORK // 5)
        return [*found, moves.resting(0)] if "" not in barred or not found else found

    def outcomes(self, position: Position, effects: list[Effect]) -> list[list[int]]:
        """Give `values_after` for each of these moves."""
        known: dict[object, list[int]] = {}
        keys = [
            (each.push, each.own, each.theirs, each.move.target, moves.places(self.pack, each.move)) for each in effects
        ]
        for key, effect in zip(keys, effects, strict=True):
            if key not in known:
                known[key] = self.values_after(position, effect)
        return [known[key] for key in keys]

    def ranked(self, position: Position, effects: list[Effect]) -> list[tuple[int, Effect]]:
        """Give these moves with their values, the mover's best first.

        Of equal moves, one that wins now comes first; then, with `rounds none`, the one that wins soonest or loses
        latest, so that a winner gets on with it; then the one that would do best from other numbers, which leaves
        an opponent the least room.
        """
        place, sign = NUMBERS.index(position.number), position.sign

        def merit(effect: Effect, values: list[int]) -> tuple[int, int, int]:
            value, delay = sign * values[place], 0
            if abs(position.number + effect.push) >= END:
                delay = -1
            elif position.last_round is None and value:
                rounds = range(self.settled + 1)
                delay = bisect_left(rounds, True, key=lambda n: self.values_after(position, effect, n)[place] != 0)
            return value, -value * delay, sign * sum(values)

        found = zip(map(merit, effects, self.outcomes(position, effects)), effects, strict=True)
        merits = sorted(found, key=itemgetter(0), reverse=True)
        return [(sign * value, effect) for (value, _, _), effect in merits]

    def _decode(self, words: list[int]) -> list[int]:
        """Decode one state's words into the value at each number."""
        values = [-2] * len(NUMBERS)
        for word, floors in reversed(list(zip(words, _floors(self.first.directions), strict=True))):
            for lane in (1, 0):
                numbers = word >> lane * _LANE & _ALL
                values = [floors[lane] if numbers >> bit & 1 else value for bit, value in enumerate(values)]
        return values

    def _rounds(self, position: Position) -> int:
        last = position.last_round
        return self.settled if last is None else max(0, min(self.settled, last - position.round))

    def _solve(self) -> None:
        """Work back a round at a time, to the first position or until another round changes nothing.

        With `rounds none`, a fight that nobody can finish is worth 0, and the sets of won numbers only ever grow.
        """
        first, directions = self.first, self.first.directions
        endless = first.last_round is None
        last = _words(directions, lambda n: 0 if endless else moves.on_points(directions, n).value)
        self.last = np.repeat(np.array(last, np.uint64)[:, None], self.states.count, axis=1)
        self.tables: dict[tuple[int, Order, Order], Planes] = {}
        self.shifts = {
            who: np.array([_push(directions, first.fighters[who].side, push) for push in graph.pushes], np.uint64).T
            for who, graph in self.graphs.items()
        }
        self.settled = 0
        """How many rounds were worked back. More rounds than this give the same values."""
        orders: list[Order] = []
        while first.last_round is None or self.settled < first.last_round - first.round:
            orders = orders or self._orders()
            self.settled += 1
            pairs = [(self._table(self.settled, (), each), self._table(self.settled - 1, (), each)) for each in orders]
            if all(np.array_equal(*pair) for pair in pairs):
                break
        self.values(first)

    def _orders(self) -> list[Order]:
        """Give every order that a later round could have."""
        orders, seen = [self.first.next_order], {self.first.next_order}
        for order in orders:
            self.spend(len(order) * (self.states.count + WAY_WORK // 5))
            for other in self._reordered(order):
                if other not in seen:
                    seen.add(other)
                    orders.append(other)
            self._reserve(self.last.nbytes)
        return orders

    def _reordered(self, order: Order) -> Iterator[Order]:
        return (moves.moved_up(order, who, up) for who, graph in self.graphs.items() for up in set(graph.places))

    def _reserve(self, size: int) -> None:
        """Count a new table against the memory cap."""
        self.memory -= size + 500  # the table, and its place in the dict
        if self.memory < 0:
            raise OverBudget

    def _table(self, rounds: int, movers: Order, next_order: Order) -> Planes:
        """Give the planes for when these fighters are still to move in this round, and so many rounds follow it."""
        if not movers:
            return self._table(rounds - 1, next_order, next_order) if rounds else self.last
        key = (rounds, movers, next_order)
        if key not in self.tables:
            graph = self.graphs[movers[0]]
            following = {
                up: self._table(rounds, movers[1:], moves.moved_up(next_order, movers[0], up))
                for up in set(graph.places)
            }
            self.spend(len(self.last) * (len(graph.leads) + len(graph.pushes) * self.states.count) + 10_000)
            self._reserve(self.last.nbytes)
            self.tables[key] = self._step(movers[0], [following[up] for up in graph.places])
        return self.tables[key]

    def _step(self, who: int, following: list[Planes]) -> Planes:
        """Go back over one turn, from the table that follows each kind of move."""
        graph = self.graphs[who]
        left, right, kept, *ends = self.shifts[who][:, :, None]
        choose = np.bitwise_and if self.first.fighters[who].side else np.bitwise_or
        table = np.empty_like(self.last)
        for plane, end in enumerate(ends):
            words = np.array([each[plane] for each in following])
            words <<= left
            words >>= right
            words &= kept
            words |= end
            choose.reduceat(words.take(graph.leads), graph.starts, out=table[plane])
        return table
