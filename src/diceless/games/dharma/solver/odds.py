"""What `analyse` asks: the odds from each starting number, the best moves now, and the move that turned a combat.

A small duel is solved first. A larger fight is estimated first, by careful but imperfect play, and the rest of the
time goes to solving it.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from statistics import median_low
from typing import TypeVar

from msgspec.structs import replace

from diceless.games.dharma.pack.model import Pack
from diceless.games.dharma.rules.choices import HAND
from diceless.games.dharma.rules.moves import NUMBERS, Effect, Move, Position, after, effect_of, play, techniques_of
from diceless.games.dharma.solver import duels
from diceless.games.dharma.solver.answers import Analysis, Review, StartingOdds, Turn
from diceless.games.dharma.solver.budget import Budget, Expired, OverBudget, at_most, until
from diceless.games.dharma.solver.evaluator import Evaluator
from diceless.games.dharma.solver.exact import Solution, is_small_duel
from diceless.games.dharma.solver.levels import easy_fair_hard, playable
from diceless.games.dharma.solver.search import Prover, look_ahead
from diceless.games.dharma.solver.simulate import CAREFUL, ORDINARY, fights, win_shares

T = TypeVar("T")

_NEAR = 12  # within so many turns of the last, a proof may take all the time that is left
_PROVING = 100_000  # moves that a proof may try further from the end
_SMALL_DUEL = 1_000_000_000  # work for a small duel: about two seconds
_STARTING = 5  # qualities of a starting character
_SOLVING = 100_000_000  # work for any other fight, without a clock
_CHECKS = 6_000  # without a clock, the time is up once it has been asked for so often


def starting_odds(
    pack: Pack, position: Position, opening: Move | None, expired: Expired | None, side: int = 0
) -> StartingOdds:
    effect = effect_of(pack, position, opening) if opening else None
    timed, asked = expired is not None, count()
    expired = expired or (lambda: next(asked) > _CHECKS)
    evaluator, fought = Evaluator(pack, position), max(20, 400 // len(position.fighters))

    def exact_values(solution: Solution) -> dict[int, int]:
        row = solution.values_after(position, effect) if effect else solution.values(position)
        return dict(zip(NUMBERS, row, strict=True))

    def ordinary_play(solution: Solution | None = None) -> dict[int, float]:
        if solution and duels.suits(solution):
            return duels.win_shares(solution, evaluator, effect, fought)
        return win_shares(fights(evaluator, position, effect, ORDINARY, fought, expired))

    def both(solution: Solution) -> tuple[dict[int, int], dict[int, float]]:
        return exact_values(solution), ordinary_play(solution)

    def levels(values: dict[int, int] | None, ordinary: dict[int, float]) -> tuple[int, int, int]:
        return easy_fair_hard(position, side, playable(evaluator, position, effect, side), values, ordinary)

    small = is_small_duel(position)
    if small and (found := _solved(pack, position, both, _duel_budget(pack, position, expired), timed)):
        return StartingOdds(True, False, *found, *levels(*found))
    guess, ordinary = _estimate(evaluator, position, effect, expired), ordinary_play()
    spend = until(expired) if timed else at_most(_SOLVING)
    values = None if small else _solved(pack, position, exact_values, spend, timed)
    if values is None:
        prover = _prover(evaluator, position, expired)
        with suppress(OverBudget):
            for number in sorted(NUMBERS, key=abs, reverse=True):
                start = replace(position, number=number)
                guess[number] = prover.value(after(pack, start, effect) if effect else start)
            values = guess
    rough = values is None and evaluator.partial
    return StartingOdds(values is not None, rough, values or guess, ordinary, *levels(values, ordinary))


def analyse(pack: Pack, position: Position, expired: Expired) -> Analysis:
    if position.end:
        return Analysis(True, position.end.value, ())

    def best(solution: Solution) -> Analysis:
        ranked = solution.ranked(position, solution.moves(position))
        return Analysis(True, ranked[0][0], tuple(each.move for value, each in ranked if value == ranked[0][0]))

    small, evaluator = is_small_duel(position), Evaluator(pack, position)
    guess = None if small else _estimated_analysis(evaluator, position, expired)
    return (
        _solved(pack, position, best, _duel_budget(pack, position, expired) if small else until(expired))
        or _proved(evaluator, position, expired)
        or guess
        or _estimated_analysis(evaluator, position, expired)
    )


def review(pack: Pack, first: Position, moves: Sequence[Move], expired: Expired) -> Review:
    """Find the last mistake that changed who would win, or else the last that changed by how much."""
    course = [first]
    for move in moves:
        course.append(play(pack, course[-1], move))

    def exactly(solution: Solution) -> Review:
        def judge(position: Position, made: Effect) -> tuple[int, int, Move]:
            best, better = solution.ranked(position, solution.moves(position))[0]
            return best, solution.values_after(position, made)[NUMBERS.index(position.number)], better.move

        return _turning_point(pack, course, moves, judge, lambda: False, exact=True)

    small = is_small_duel(first)
    guess = None if small else _likely_turning_point(pack, course, moves, expired)
    found = _solved(pack, first, exactly, _duel_budget(pack, first, expired) if small else until(expired))
    return found or guess or _likely_turning_point(pack, course, moves, expired)


def _duel_budget(pack: Pack, position: Position, expired: Expired) -> Budget:
    """Ignore the clock where a fixed amount of work is nearly sure to be enough: with few techniques or qualities."""
    fighters = position.fighters.values()
    if all(len(techniques_of(pack, each)) <= HAND for each in fighters):
        return at_most(2 * _SMALL_DUEL)
    if all(len(each.qualities) <= _STARTING for each in fighters):
        return at_most(_SMALL_DUEL)
    return at_most(_SMALL_DUEL, expired)


def _solved(
    pack: Pack, position: Position, use: Callable[[Solution], T], spend: Budget, timed: bool = True
) -> T | None:
    """Use the exact solution, if the budget allows. A machine's lack of memory may change only a `timed` answer."""
    with suppress(OverBudget, *([MemoryError] if timed else [])):
        return use(Solution(pack, position, spend))
    return None


def _prover(evaluator: Evaluator, position: Position, expired: Expired) -> Prover:
    """Make a prover, with a small budget if the last turn is far off: only a quick finish can be proved then."""
    last = position.last_round
    near = last is not None and (last - position.round + 1) * len(position.fighters) - position.turn <= _NEAR
    return Prover(evaluator, until(expired) if near else at_most(_PROVING, expired))


def _estimate(
    evaluator: Evaluator, position: Position, opening: Effect | None, expired: Expired, count: int = 21
) -> dict[int, int]:
    played = fights(evaluator, position, opening, CAREFUL, count, expired)
    return {number: median_low(fight[number].value for fight in played) for number in NUMBERS}


def _estimated_analysis(evaluator: Evaluator, position: Position, expired: Expired) -> Analysis:
    best = look_ahead(evaluator, position, evaluator.promising(position), at_most(50_000))
    value = _estimate(evaluator, position, best, expired)[position.number]
    return Analysis(False, value, (best.move,), evaluator.partial)


def _proved(evaluator: Evaluator, position: Position, expired: Expired) -> Analysis | None:
    """Find the best moves by exhaustive search. If time runs out, give those found so far, or None."""
    pack, prover = evaluator.pack, _prover(evaluator, position, expired)
    best: list[Move] = []
    with suppress(OverBudget):
        value, turns = prover.value(position), prover.turns
        for _, effect in evaluator.promising(position):
            own = position.sign * value
            if own == -2 or prover.forces(after(pack, position, effect), position.sign, own, turns):
                best.append(effect.move)
    return Analysis(True, value, tuple(best)) if best else None


def _likely_turning_point(pack: Pack, course: list[Position], moves: Sequence[Move], expired: Expired) -> Review:
    """Estimate each move beside the one that looks best."""
    evaluator = Evaluator(pack, course[0])

    def judge(position: Position, made: Effect) -> tuple[int, int, Move]:
        better = evaluator.promising(position)[0][1]
        if better.move == made.move:
            return 0, 0, better.move
        best, value = (_estimate(evaluator, position, each, expired, 5)[position.number] for each in (better, made))
        return best, value, better.move

    return _turning_point(pack, course, moves, judge, expired, exact=False)


def _turning_point(
    pack: Pack,
    course: list[Position],
    moves: Sequence[Move],
    judge: Callable[[Position, Effect], tuple[int, int, Move]],
    expired: Expired,
    exact: bool,
) -> Review:
    """Go back from the last move while there is time. `judge` gives the best value, the move's, and the best move."""
    lesser = None
    for index in reversed(range(len(moves))):
        position = course[index]
        best, value, better = judge(position, effect_of(pack, position, moves[index]))
        if expired():
            return Review(lesser, False, exact)
        if position.sign * (best - value) > 0:
            turn = Turn(index, position.round, position.on_turn, best, value, better)
            if best * value <= 0:
                return Review(turn, True, exact)
            lesser = lesser or turn
    return Review(lesser, True, exact)
