"""Seeded fights between players who are not perfect.

Each turn, such a player misjudges every technique by a random amount, and takes the one that then looks best. It
minds the number only when its side's biggest pushes would win before an opponent moves, so one sequence of moves
serves all 29 starting numbers.
"""

from collections.abc import Callable
from random import Random

from msgspec.structs import replace

from diceless.games.dharma.rules.moves import END, NUMBERS, Effect, Ending, Position, after, at_end, on_points, places
from diceless.games.dharma.solver.budget import Expired
from diceless.games.dharma.solver.evaluator import Evaluator

ORDINARY = 1.5
CAREFUL = 0.3
"""The standard deviation of a player's misjudgement, in points."""

_UNTIMED_WORK = 400_000  # of the evaluator's, which is done whatever the time
_MOST_WORK = 1_500_000  # for one set of fights
_ALLIES = 15  # the most whose pushes a player adds to its own
ENDLESS = 40  # rounds, after which a fight under `rounds none` counts as an impasse

Fight = dict[int, Ending]
"""How a fight ended from each number."""


def fights(
    evaluator: Evaluator,
    position: Position,
    opening: Effect | None,
    error: float,
    count: int,
    expired: Expired,
    seed: int = 0,
) -> list[Fight]:
    """Play so many fights, or as many as the time and the work allow. The first few are played whatever the time."""
    rng, start = Random(seed), evaluator.work

    def late() -> bool:
        work = evaluator.work - start
        return work > _MOST_WORK or (work > _UNTIMED_WORK and expired())

    played = [_fight(evaluator, position, opening, error, rng, late)]
    evaluator.partial |= late()
    while len(played) < count:
        fight = _fight(evaluator, position, opening, error, rng, late)
        if late():
            break
        played.append(fight)
    return played


def win_shares(played: list[Fight]) -> dict[int, float]:
    return {number: sum(fight[number].value > 0 for fight in played) / len(played) for number in NUMBERS}


def _fight(
    evaluator: Evaluator,
    position: Position,
    opening: Effect | None,
    error: float,
    rng: Random,
    expired: Callable[[], bool],
) -> Fight:
    """Play one fight for all starting numbers at once. If time runs out, it is called on points where it stands."""
    directions, first_round = position.directions, position.round
    position = replace(position, number=0)
    ended: Fight = {}
    running, moved, last_side = list(NUMBERS), 0, None
    while running and (who := position.mover) is not None:
        if position.last_round is None and position.round >= first_round + ENDLESS:
            return ended | dict.fromkeys(running, Ending("impasse"))
        if expired():
            break
        ranked = [(0.0, opening)] if opening else evaluator.ranked(position)
        side, direction = position.fighters[who].side, position.direction(who)
        effect, opening = _misjudged(ranked, error, rng), None
        furthest = reach(evaluator, position, ranked, _ALLIES if side != last_side else 0)
        last_side = None if places(evaluator.pack, effect.move) else side  # In a new order, the side may reach further.
        for way, push in ((direction, furthest), (-direction, -direction * effect.push)):
            nearest = -1 if way > 0 else 0
            while running and way * (running[nearest] + moved) + push >= END:
                ended[running.pop(nearest)] = at_end(directions, way * END, side)
        moved += effect.push
        evaluator.work += 20 + len(ranked)
        position = after(evaluator.pack, position, replace(effect, push=0))
    return ended | {number: on_points(directions, number + moved) for number in running}


def played_out(evaluator: Evaluator, position: Position, error: float, rng: Random) -> Position:
    """Play one fight that has a last round, from the position's own number. With no `error`, both sides are adepts."""
    while (who := position.mover) is not None:
        ranked, direction = evaluator.promising(position), position.direction(who)
        if not error:
            effect = ranked[0][1]
        elif direction * position.number + reach(evaluator, position, ranked) >= END:
            effect = _biggest(ranked, direction)
        else:
            effect = _misjudged(ranked, error, rng)
        position = after(evaluator.pack, position, effect)
    return position


def _biggest(ranked: list[tuple[float, Effect]], direction: int) -> Effect:
    return max((each for _, each in ranked), key=lambda each: direction * each.push)


def reach(evaluator: Evaluator, position: Position, ranked: list[tuple[float, Effect]], allies: int = _ALLIES) -> int:
    """Give how far the biggest pushes would carry the mover, and the allies who follow before any opponent moves."""
    sign, direction = position.sign, position.direction(position.order[position.turn])
    totals = [0]
    while True:
        effect = _biggest(ranked, direction)
        totals.append(totals[-1] + direction * effect.push)
        if len(totals) > allies + 1:
            break
        position = after(evaluator.pack, position, replace(effect, push=0))
        if position.end or position.sign != sign:
            break
        ranked = evaluator.ranked(position)
    return max(totals[1:])


def _misjudged(ranked: list[tuple[float, Effect]], error: float, rng: Random) -> Effect:
    best_ways = {effect.move.technique: (gain, effect) for gain, effect in reversed(ranked)}
    return max(best_ways.values(), key=lambda each: each[0] + rng.gauss(0, error))[1]
