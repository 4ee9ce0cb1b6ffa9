"""A heuristic score for each move, for fights that are too large to solve and for players who are not perfect.

A move gains its push, plus what it does to the user's and the target's prospects. A fighter's prospect is how far it
could push in its remaining turns if it were left alone.
"""

from operator import itemgetter

import numpy as np
from msgspec.structs import replace

from diceless.games.dharma.pack.model import Pack
from diceless.games.dharma.rules.moves import END, Effect, Fighter, Position, effects, resting, techniques_of

_TURNS = 8  # turns that a prospect looks ahead
_QUALITIES = 10  # only a fighter's first ten qualities count towards its prospect
_COUNTED = (1 << _QUALITIES) - 1
_CLOSING = 0.8  # points for closing a quality of an opponent
_THEIRS = (0, 0b0101010101, 0b1010101010)  # sample masks of an opponent's closed qualities, to average over
_MOST_CACHED = 400_000  # the most moves to cache, to stay within the memory cap


class Evaluator:
    """Scores moves for the fighters of one combat, and caches the moves that it has listed."""

    def __init__(self, pack: Pack, position: Position) -> None:
        self.pack, self.fighters = pack, position.fighters
        self.techniques = {who: techniques_of(pack, each) for who, each in self.fighters.items()}
        self.targets = {who: [None, *position.opponents(who)] for who in self.fighters}
        self.prospects: dict[int, list[list[float]]] = {}
        self.listed: dict[tuple[int, int, int | None, int], list[Effect]] = {}
        self.kept = 0
        for who, each in self.fighters.items():
            rival = self.fighters[position.opponents(who)[0]]
            self.prospects[who] = self._prospects(_trimmed(each), _trimmed(rival), position.direction(who))

    def ranked(self, position: Position) -> list[tuple[float, Effect]]:
        """Give each legal move with its gain for the mover's side, the best first. The number plays no part."""
        who, closed = position.order[position.turn], position.closed
        direction = position.direction(who)
        turns = _turns(position, who)
        mine = self.prospects[who][turns - 1]
        before = self.prospects[who][turns][closed[who] & _COUNTED]
        ranked = [(mine[0] - before, resting(0))]
        for target in self.targets[who]:
            mask = 0 if target is None else closed[target]
            theirs = [0.0] if target is None else self.prospects[target][_turns(position, target)]
            base = theirs[mask & _COUNTED] - before
            ranked += [
                (base + direction * each.push + mine[each.own & _COUNTED] - theirs[each.theirs & _COUNTED], each)
                for each in self._effects(who, closed[who], target, mask)
            ]
        ranked.sort(key=itemgetter(0), reverse=True)
        return ranked

    def promising(self, position: Position) -> list[tuple[float, Effect]]:
        """Like `ranked`, but a move that reaches the mover's own end comes first, and one to the other end last."""
        direction = position.direction(position.order[position.turn])
        number = position.number
        return sorted(self.ranked(position), key=lambda each: -direction * int((number + each[1].push) / END))

    def _effects(self, who: int, own: int, target: int | None, theirs: int) -> list[Effect]:
        key = (who, own, target, theirs)
        if (found := self.listed.get(key)) is None:
            other = None if target is None else self.fighters[target]
            found = [
                effect
                for technique in self.techniques[who]
                if technique.targets == (other is not None)
                for effect in effects(technique, self.fighters[who], own, other, theirs)
            ]
            if self.kept < _MOST_CACHED:
                self.kept += len(found) + 1
                self.listed[key] = found
        return found

    def _prospects(self, user: Fighter, rival: Fighter, direction: int) -> list[list[float]]:
        """Give the prospect for each count of turns left and each mask."""
        own = np.arange(1 << len(user.qualities))
        cases = []
        for closed in _THEIRS:
            theirs = closed & (1 << len(rival.qualities)) - 1
            ways = [way for each in self.techniques[user.id] for way in effects(each, user, own, rival, theirs)]
            gains, ends = np.zeros((len(ways) + 1, len(own))), np.zeros((len(ways) + 1, len(own)), int)
            for row, way in enumerate(ways, 1):  # The first row is a rest.
                gain = direction * way.push + _CLOSING * (way.theirs.bit_count() - theirs.bit_count())
                gains[row], ends[row] = np.where(way.legal, gain, -np.inf), way.own
            cases.append((gains, ends))
        prospects = [np.zeros(len(own))]
        for _ in range(_TURNS):
            prospects.append(np.mean([(gains + prospects[-1][ends]).max(axis=0) for gains, ends in cases], axis=0))
        return [each.tolist() for each in prospects]


def _trimmed(fighter: Fighter) -> Fighter:
    return replace(fighter, qualities=fighter.qualities[:_QUALITIES])


def _turns(position: Position, who: int) -> int:
    if position.last_round is None:
        return _TURNS
    return min(_TURNS, max(0, position.last_round - position.round) + (who in position.order[position.turn :]))
