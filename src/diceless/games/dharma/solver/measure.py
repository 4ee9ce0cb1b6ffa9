"""Measuring a pack's balance over seeded fights of legal starting characters. `report` draws the figures."""

from collections import Counter
from collections.abc import Callable
from random import Random
from statistics import fmean, median

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from diceless.games.dharma.pack.model import OTHER_KIND, OWN_KIND, Nature, Opponent, Pack, qualities_to_choose
from diceless.games.dharma.pack.playable import natures
from diceless.games.dharma.rules import moves
from diceless.games.dharma.rules.choices import strongest
from diceless.games.dharma.rules.moves import END, LOWER, NUMBERS, RAISE, Move, Position
from diceless.games.dharma.solver.budget import OverBudget, at_most
from diceless.games.dharma.solver.evaluator import Evaluator
from diceless.games.dharma.solver.exact import Solution
from diceless.games.dharma.solver.simulate import ORDINARY, played_out
from diceless.kit.errors import Refused

ROUNDS = 8
DUELS = 200
_WALKS = 4  # random games of each duel, in search of positions where a technique is the only best move
_DUEL_WORK = 2_000_000_000  # the most for one duel
_MEAN_WORK = 75_000_000  # for each duel that is asked for; past the total, the rest are left out
_EVALUATOR_WORK = 100  # of the solver's work, for each unit of the evaluator's
_OPPONENTS = 20  # the most party opponents that are fought
_FITTED = 100  # the most qualities whose worth is fitted, for each nature
_NATURES: tuple[Nature, Nature] = ("awake", "ignorant")


class Tally(Struct, frozen=True):
    """How some fights from 0 went. All but `rounds` are shares of them."""

    outright: float
    rounds: float
    """The median of the rounds in which they ended."""
    starter_wins: float
    awake_win: float
    """The wins of the raising side in a duel, or of the monks against a party's opponent."""


class Party(Struct, frozen=True):
    """Three Awake starting monks against one opponent, from 0."""

    ordinary: Tally
    adepts: Tally
    opening: int
    """The opponent's biggest first push, towards its own end."""


class Balance(Struct, frozen=True):
    least: tuple[int, ...]
    """For each duel, the least number from which the raising side wins; 15 if there is none."""
    head_starts: tuple[int, ...]
    """For each side of each duel, the points more that it needs if it always takes its biggest push."""
    never_best: tuple[str, ...]
    """The techniques that were the only best move in no position that was tried."""
    worth: dict[Nature, dict[str, float]]
    """The points that each quality is worth to a holder of this nature, above the average of its kind."""
    ordinary: Tally
    adepts: Tally
    """The duels, played from 0 with each side starting."""
    parties: dict[str, Party]
    cut_short: bool
    """The budget allowed fewer duels than were asked for."""

    @property
    def strongest(self) -> tuple[float, str]:
        return max((points, name) for each in self.worth.values() for name, points in each.items())


def starting_character(pack: Pack, nature: Nature, rng: Random) -> tuple[str, ...]:
    """Draw the qualities of a legal starting character, of one of the pack's `natures`."""
    own, other = pack.of_kind(OWN_KIND[nature]), pack.of_kind(OTHER_KIND[nature])
    wanted = qualities_to_choose(nature)
    own_count, other_count = wanted[OWN_KIND[nature]], wanted[OTHER_KIND[nature]]
    background = rng.choice(list(pack.backgrounds.values()))
    spare = [name for name in other if name != background.gives(nature)]
    return pack.starting_qualities(nature, background.name, rng.sample(own, own_count) + rng.sample(spare, other_count))


def seeded_duel(pack: Pack, rng: Random, awake_starts: bool) -> Position:
    """Draw a duel between fighter 0, who is Awake and raises, and fighter 1, who is Ignorant and lowers."""
    drawn = [starting_character(pack, nature, rng) for nature in _NATURES]
    order = (0, 1) if awake_starts else (1, 0)
    fighters = [moves.fighter(pack, who, side, drawn[who]) for side, who in enumerate(order)]
    return moves.begin(fighters, (RAISE, LOWER) if awake_starts else (LOWER, RAISE), ROUNDS)


def measure(
    pack: Pack, duels: int = DUELS, seed: int = 0, progress: Callable[[int, int], None] = lambda done, steps: None
) -> Balance:
    """Solve and play seeded duels, and play party fights. `progress` is given the steps done and the steps in all."""
    if len(natures(pack)) < len(_NATURES):
        raise Refused("Starting characters need a background, three attainments and three attachments. Add some.")
    rng = Random(seed)
    positions = [seeded_duel(pack, rng, index % 2 == 0) for index in range(duels)]
    opponents = [each for each in pack.opponents.values() if each.party][:_OPPONENTS]
    least, head_starts, unproven = [], [], set(pack.techniques)
    spent, fought = 0, _Fights(pack, Random(seed))

    def spend(work: int) -> None:
        nonlocal spent
        spent += work
        within_duel(work)

    for done, position in enumerate(positions, 1):
        if spent > duels * _MEAN_WORK:
            break
        within_duel = at_most(_DUEL_WORK)
        try:
            solution = Solution(pack, position, spend)
            least.append(_least_winning(solution, position.fighters[0].side))
            head_starts += [
                _least_winning(solution.if_greedy(side), side) - _least_winning(solution, side) for side in (0, 1)
            ]
            for walk in range(_WALKS):
                unproven -= _only_best(solution, unproven, Random(done * _WALKS + walk))
        except (OverBudget, MemoryError):
            raise Refused("Its characters have too many moves to solve. Give each quality fewer techniques.") from None
        del solution  # Two at once could pass the memory cap.
        spent += fought.play(position)
        progress(done, duels + len(opponents))
    parties = {}
    for done, opponent in enumerate(opponents, duels + 1):
        parties[opponent.name] = _party(pack, opponent, max(1, duels // 4), rng)
        progress(done, duels + len(opponents))
    never_best = tuple(name for name in pack.techniques if name in unproven)
    worth = _worth(pack, positions[: len(least)], least)
    return Balance(tuple(least), tuple(head_starts), never_best, worth, *fought.tallies(), parties, len(least) < duels)


def _least_winning(solution: Solution, side: int) -> int:
    """Give the least number, counted in a side's own direction, from which it wins."""
    first = solution.first
    values = zip(NUMBERS, solution.values(first), strict=True)
    return min((n * first.directions[side] for n, value in values if value * (1 - 2 * side) > 0), default=END)


def _only_best(solution: Solution, wanted: set[str], rng: Random) -> set[str]:
    """Play random moves, and give the techniques that were the only best move at a number that those moves reach."""
    position, numbers = solution.first, list(NUMBERS)
    found: set[str] = set()
    while wanted - found and position.mover is not None:
        legal = solution.moves(position)
        if any(each.move.technique in wanted for each in legal):
            values = position.sign * np.array(solution.outcomes(position, legal))
            twinned = {each[0].name for each in solution.alike[position.mover] if len(each) > 1}
            for column in values.T[[NUMBERS.index(number) for number in numbers]]:
                best = {legal[row].move.technique for row in np.flatnonzero(column == column.max())}
                found |= best - twinned if len(best) == 1 else set()
        effect = rng.choice(legal)
        numbers = [number + effect.push for number in numbers if number + effect.push in NUMBERS]
        position = moves.after(solution.pack, position, replace(effect, push=0))
    return found


def _worth(pack: Pack, positions: list[Position], least: list[int]) -> dict[Nature, dict[str, float]]:
    """Fit each duel's least winning number as a sum over who starts and who holds what, by least squares."""
    drawn = [Counter(name for each in positions for name in each.fighters[who].qualities) for who in (0, 1)]
    held = [(who, name) for who in (0, 1) for name, _ in sorted(drawn[who].most_common(_FITTED))]
    rows = [
        [1, each.order[0], *((2 * who - 1) * (name in each.fighters[who].qualities) for who, name in held)]
        for each in positions
    ]
    fitted = dict(
        zip(held, np.linalg.lstsq(np.array(rows, float), np.array(least, float))[0][2:].tolist(), strict=True)
    )
    worth: dict[Nature, dict[str, float]] = {nature: {} for nature in _NATURES}
    for who, nature in enumerate(_NATURES):
        for kind in OWN_KIND.values():
            points = {name: fitted[who, name] for name in pack.of_kind(kind) if (who, name) in fitted}
            worth[nature] |= {name: each - fmean(points.values()) for name, each in points.items()}
    return worth


def _party(pack: Pack, opponent: Opponent, parties: int, rng: Random) -> Party:
    fought, opening = _Fights(pack, rng), 0
    directions = (RAISE, RAISE if opponent.nature == "awake" else LOWER)
    foe = moves.fighter(pack, 3, 1, opponent.qualities)
    for _ in range(parties):
        monks = [moves.fighter(pack, who, 0, starting_character(pack, "awake", rng)) for who in range(3)]
        fought.play(moves.begin([*monks, foe], directions, ROUNDS))
        first = moves.begin([foe, *monks], directions, ROUNDS)
        openings = filter(None, (strongest(pack, first, Move(each.name)) for each in moves.techniques_of(pack, foe)))
        opening = max([opening, *(directions[1] * each.push for each in openings)])
    return Party(*fought.tallies(), opening)


class _Fights:
    """Fights from 0, in ordinary play and between adepts. Fighter 0 is Awake."""

    def __init__(self, pack: Pack, rng: Random) -> None:
        self.pack, self.rng = pack, rng
        self.ends: dict[float, list[tuple[int, Position]]] = {ORDINARY: [], 0: []}
        """For each size of error, each fight's starter and last position."""

    def play(self, position: Position) -> int:
        """Let each side start, once in ordinary play and once between adepts. Give the work done."""
        evaluator, everyone = Evaluator(self.pack, position), list(position.fighters.values())
        for line_up in (everyone, [everyone[-1], *everyone[:-1]]):
            first = moves.begin(line_up, position.directions, ROUNDS)
            for error in self.ends:
                self.ends[error].append((line_up[0].id, played_out(evaluator, first, error, self.rng)))
        return evaluator.work * _EVALUATOR_WORK

    def tallies(self) -> tuple[Tally, Tally]:
        ordinary, adepts = (
            Tally(
                fmean(abs(last.number) == END for _, last in ends),
                median(last.round for _, last in ends),
                fmean(starter in last.winners for starter, last in ends),
                fmean(0 in last.winners for _, last in ends),
            )
            for ends in self.ends.values()
        )
        return ordinary, adepts
