"""Opponents that play themselves. Their budget is work, never time, so a position always gives the same move."""

from collections.abc import Collection
from contextlib import suppress
from math import factorial

from diceless.games.dharma.pack.model import Pack, Strength
from diceless.games.dharma.rules.moves import Move, Position, options
from diceless.games.dharma.solver.budget import OverBudget, at_most
from diceless.games.dharma.solver.evaluator import Evaluator
from diceless.games.dharma.solver.exact import Solution
from diceless.games.dharma.solver.search import look_ahead

_SOLVING = 100_000_000  # table entries and edges that the master may work through
_SEARCHING = 200_000  # moves that it may weigh in a fight that it cannot solve


def choose(pack: Pack, position: Position, strength: Strength, vetoed: Collection[Move] = ()) -> Move:
    """Give the mover's move. The techniques of the `vetoed` moves are not used, nor a vetoed rest if there is a choice.

    A novice takes the biggest push. An adept weighs what a move opens and closes too. A master plays best wherever
    it can solve the fight, and otherwise searches ahead.
    """
    barred = {move.technique for move in vetoed}
    legal = options(pack, position)
    allowed = [each for each in legal if each.move.technique not in barred] or legal[-1:]
    if strength == "novice" or len(allowed) == 1:
        direction = position.direction(position.order[position.turn])
        return max(allowed, key=lambda each: (direction * each.push, not each.move.technique)).move
    if strength == "master" and _might_solve(position):
        with suppress(OverBudget):
            return Solution(pack, position, at_most(_SOLVING)).ranked(position, allowed)[0][1].move
    evaluator = Evaluator(pack, position)
    ranked = [each for each in evaluator.promising(position) if each[1].move.technique not in barred]
    return (look_ahead(evaluator, position, ranked, at_most(_SEARCHING)) if strength == "master" else ranked[0][1]).move


def _might_solve(position: Position) -> bool:
    """Estimate whether solving fits the master's budget, so that no time goes on a hopeless try."""
    fighters = len(position.fighters)
    rounds = 8 if position.last_round is None else max(0, position.last_round - position.round)
    tables = fighters * (1 + rounds * factorial(fighters))
    states = 1 << sum(len(each.qualities) for each in position.fighters.values())
    return tables * states * 64 <= _SOLVING
