"""Opponents that play themselves. Their budget is work, never time, so a position always gives the same move."""

from collections.abc import Collection
from contextlib import suppress
from math import factorial

from diceless.games.dharma.pack.model import Pack, Strength
from diceless.games.dharma.rules.choices import strongest
from diceless.games.dharma.rules.moves import REST, Move, Position, resting
from diceless.games.dharma.solver.budget import OverBudget, at_most
from diceless.games.dharma.solver.evaluator import Evaluator
from diceless.games.dharma.solver.exact import Solution
from diceless.games.dharma.solver.search import look_ahead
from diceless.games.dharma.solver.shortlist import shortlist

_SOLVING = 100_000_000  # table entries and edges that the master may work through
_SEARCHING = 200_000  # moves that it may weigh in a fight that it cannot solve


def choose(pack: Pack, position: Position, strength: Strength, vetoed: Collection[Move] = ()) -> Move:
    """Give the mover's move. The techniques of the `vetoed` moves are not used, nor a vetoed rest if there is a choice.

    A novice takes the biggest push. An adept weighs what a move opens and closes too. A master plays best wherever
    it can solve the fight, and otherwise searches ahead.
    """
    barred = {move.technique for move in vetoed}
    if strength == "novice":
        return _biggest_push(pack, position, barred)
    if strength == "master" and _might_solve(position):
        with suppress(OverBudget):
            solution = Solution(pack, position, at_most(_SOLVING))
            return solution.ranked(position, solution.moves(position, barred))[0][1].move
    evaluator = Evaluator(pack, position)
    ranked = [each for each in evaluator.promising(position) if each[1].move.technique not in barred]
    if strength == "master" and len(ranked) > 1:
        return look_ahead(evaluator, position, ranked, at_most(_SEARCHING)).move
    return ranked[0][1].move if ranked else REST


def _biggest_push(pack: Pack, position: Position, barred: Collection[str]) -> Move:
    who = position.on_turn
    names = (name for name in ("", *(each.name for each in shortlist(pack, position, who)[0])) if name not in barred)
    allowed = filter(None, (strongest(pack, position, Move(name)) for name in names))
    return max(allowed, key=lambda each: position.direction(who) * each.push, default=resting(0)).move


def _might_solve(position: Position) -> bool:
    """Estimate whether solving fits the master's budget, so that no time goes on a hopeless try."""
    fighters = len(position.fighters)
    rounds = 8 if position.last_round is None else max(0, position.last_round - position.round)
    tables = fighters * (1 + rounds * factorial(fighters))
    states = 1 << sum(len(each.qualities) for each in position.fighters.values())
    return tables * states * 64 <= _SOLVING
