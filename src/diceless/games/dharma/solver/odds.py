"""What `analyse` asks: the odds from each starting number, the best moves now, and the move that turned a combat.

A small duel is always solved. A larger fight is estimated first, by careful but imperfect play, and the rest of the
time goes to solving it.
"""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from diceless.games.dharma.pack.model import Pack
from diceless.games.dharma.rules.moves import NUMBERS, Effect, Move, Position, after, effect_of, options, play
from diceless.games.dharma.solver.budget import Expired, OverBudget, at_most, unlimited, until
from diceless.games.dharma.solver.evaluator import Evaluator
from diceless.games.dharma.solver.exact import Solution, is_small_duel
from diceless.games.dharma.solver.search import Prover, look_ahead
from diceless.games.dharma.solver.simulate import CAREFUL, ORDINARY, fights, typical_values, win_shares

_EASY, _HARD = 0.8, 0.2  # the shares that ordinary play wins from an easy and from a hard number
_NEAR = 12  # within so many turns of the last, a proof may take all the time that is left
_PROVING = 100_000  # moves that a proof may try further from the end
_REVIEWING = 100_000_000  # table entries and edges that a review may solve, since anyone may ask for one
_STEP = 2  # the least points between a fair number and an easy or hard one


class StartingOdds(Struct, frozen=True):
    exact: bool
    values: dict[int, int]
    ordinary: dict[int, float]
    easy: int
    fair: int
    hard: int


class Analysis(Struct, frozen=True):
    exact: bool
    value: int
    best: tuple[Move, ...]


class Turn(Struct, frozen=True):
    """A move that made its side's result under best play worse."""

    index: int
    round: int
    mover: int
    before: int
    after: int
    better: Move
    exact: bool


def starting_odds(
    pack: Pack, position: Position, opening: Move | None, expired: Expired, work: int | None = None
) -> StartingOdds:
    """Give the odds from each starting number. `work` caps the exact solver, in table entries and edges."""
    effect = effect_of(pack, position, opening) if opening else None
    evaluator = Evaluator(pack, position)
    small = is_small_duel(position)
    values = {} if small else _estimate(evaluator, position, effect, expired)
    count = max(20, 400 // len(position.fighters))
    ordinary = win_shares(fights(evaluator, position, effect, ORDINARY, count, expired))
    exact = False
    if solution := _solved(pack, position, expired, work):
        row = solution.values_after(position, effect) if effect else solution.values(position)
        exact, values = True, dict(zip(NUMBERS, row, strict=True))
    else:
        values = values or _estimate(evaluator, position, effect, expired)
        prover = _prover(evaluator, position, expired)
        with suppress(OverBudget):
            for number in sorted(NUMBERS, key=abs, reverse=True):
                start = replace(position, number=number)
                values[number] = prover.value(after(pack, start, effect) if effect else start)
            exact = True
    return StartingOdds(
        exact, values, ordinary, *_easy_fair_hard(position.directions, values if exact else None, ordinary)
    )


def analyse(pack: Pack, position: Position, expired: Expired) -> Analysis:
    if position.end:
        return Analysis(True, position.end.value, ())
    guess = None if is_small_duel(position) else _estimated_analysis(pack, position, expired)
    if solution := _solved(pack, position, expired):
        ranked = solution.ranked(position, options(pack, position))
        return Analysis(True, ranked[0][0], tuple(each.move for value, each in ranked if value == ranked[0][0]))
    return _proved(pack, position, expired) or guess or _estimated_analysis(pack, position, expired)


def turning_point(pack: Pack, first: Position, moves: Sequence[Move], expired: Expired) -> Turn | None:
    """Give the last mistake that changed who would win, or else the last that changed by how much."""
    course = [first]
    for move in moves:
        course.append(play(pack, course[-1], move))
    mistakes = None if is_small_duel(first) else _likely_mistakes(pack, course, moves, expired)
    if solution := _solved(pack, first, expired, _REVIEWING):
        mistakes = []
        for index, (position, move) in enumerate(zip(course, moves, strict=False)):
            ranked = solution.ranked(position, options(pack, position))
            best, better = ranked[0]
            if (value := next(value for value, each in ranked if each.move == move)) != best:
                mistakes.append(
                    Turn(index, position.round, position.order[position.turn], best, value, better.move, True)
                )
    elif mistakes is None:
        mistakes = _likely_mistakes(pack, course, moves, expired)
    return max(mistakes, key=lambda turn: (turn.before * turn.after <= 0, turn.index), default=None)


def _solved(pack: Pack, position: Position, expired: Expired, work: int | None = None) -> Solution | None:
    spend = until(expired) if work is None else at_most(work, expired)
    with suppress(OverBudget):
        return Solution(pack, position, unlimited if is_small_duel(position) else spend)
    return None


def _prover(evaluator: Evaluator, position: Position, expired: Expired) -> Prover:
    """Make a prover, with a small budget if the last turn is far off: only a quick finish can be proved then."""
    last = position.last_round
    near = last is not None and (last - position.round + 1) * len(position.fighters) - position.turn <= _NEAR
    return Prover(evaluator, until(expired) if near else at_most(_PROVING, expired))


def _estimate(
    evaluator: Evaluator, position: Position, opening: Effect | None, expired: Expired, count: int = 21
) -> dict[int, int]:
    return typical_values(fights(evaluator, position, opening, CAREFUL, count, expired))


def _estimated_analysis(pack: Pack, position: Position, expired: Expired) -> Analysis:
    evaluator = Evaluator(pack, position)
    best = look_ahead(evaluator, position, evaluator.promising(position), at_most(50_000))
    return Analysis(False, _estimate(evaluator, position, best, expired)[position.number], (best.move,))


def _proved(pack: Pack, position: Position, expired: Expired) -> Analysis | None:
    """Find the best moves by exhaustive search. If time runs out, give those found so far, or None."""
    prover = _prover(Evaluator(pack, position), position, expired)
    best: list[Move] = []
    with suppress(OverBudget):
        value, turns = prover.value(position), prover.turns
        for _, effect in prover.evaluator.promising(position):
            own = position.sign * value
            if own == -2 or prover.forces(after(pack, position, effect), position.sign, own, turns):
                best.append(effect.move)
    return Analysis(True, value, tuple(best)) if best else None


def _likely_mistakes(pack: Pack, course: list[Position], moves: Sequence[Move], expired: Expired) -> list[Turn]:
    """Estimate each move beside the one that looks best, from the last move back while there is time."""
    evaluator = Evaluator(pack, course[0])
    mistakes = []
    for index in reversed(range(len(moves))):
        position = course[index]
        better, made = evaluator.promising(position)[0][1], effect_of(pack, position, moves[index])
        if better.move == made.move:
            continue
        best, value = (_estimate(evaluator, position, each, expired, 5)[position.number] for each in (better, made))
        if expired():
            break
        if position.sign * (best - value) > 0:
            mistakes.append(Turn(index, position.round, position.order[position.turn], best, value, better.move, False))
            if best * value <= 0:  # This move changed who would win, so no earlier one can be the turning point.
                break
    return mistakes


def _easy_fair_hard(
    directions: tuple[int, int], values: dict[int, int] | None, ordinary: dict[int, float]
) -> tuple[int, int, int]:
    """Give an easy, a fair and a hard number for the starter's side.

    The fair one is the worst from which best play still wins, if the exact `values` are known, and otherwise the one
    from which ordinary play is nearest to even. A race has no such line, so ordinary play ranks all three,
    with a leaning towards the middle of the track.
    """
    if directions[0] == directions[1]:
        easy, fair, hard = (min(NUMBERS, key=lambda n: abs(ordinary[n] - share) + abs(n) / 50) for share in (1, 0.5, 0))
        return easy, fair, hard
    rising = list(NUMBERS)[:: directions[0]]
    if values:
        place = next((index for index, number in enumerate(rising) if values[number] > 0), len(rising) - 1)
    else:
        place = min(
            range(len(rising)), key=lambda i: (abs(ordinary[rising[i]] - 0.5), i if ordinary[rising[i]] > 0.5 else -i)
        )
    easy = next((n for n in rising[place + _STEP :] if ordinary[n] >= _EASY), rising[-1])
    hard = next((n for n in reversed(rising[: max(0, place - _STEP + 1)]) if ordinary[n] <= _HARD), rising[0])
    return easy, rising[place], hard
