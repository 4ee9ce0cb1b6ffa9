"""What the solver has to say: the odds for the GM, a hint for a player, and a review for anyone."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from typing import Annotated

from diceless.games.dharma import fields, lookup, news, offers
from diceless.games.dharma.challenges import line_up, opposed, usual_direction
from diceless.games.dharma.characters import opponent_sheet
from diceless.games.dharma.moves import LOWER, NUMBERS, RAISE, Move, Position
from diceless.games.dharma.pack import Pack
from diceless.games.dharma.state import SIGN, Combat, Direction, Sheet, State
from diceless.games.dharma.wording import spoken
from diceless.kit.commands import As, Command, Flag, Keyword, Number
from diceless.kit.conflicts import numbered, pick, visible
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Later, Reply
from diceless.kit.display import Offer, Panel, Part, Row, Track
from diceless.kit.errors import Refused
from diceless.kit.names import find, fold, listed

Expired = Callable[[], bool]

_RESULTS = {
    2: "an outright win",
    1: "a win on points",
    0: "no win for either side",
    -1: "a loss on points",
    -2: "an outright loss",
}
_BEST = 4  # best moves that are shown


def _certainty(exact: bool) -> str:
    return "exact" if exact else "an estimate: the fight is too large to solve in the time"


def _runs(numbers: Iterable[int]) -> str:
    """Give "-3 to 2, 5" for those numbers."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs)


def _starting(
    pack: Pack, position: Position, opening: Move | None, sides: list[str], number: Offer | None, expired: Expired
) -> Reply:
    from diceless.games.dharma.solver.odds import starting_odds

    odds = starting_odds(pack, position, opening, expired)
    levels = {"easy": odds.easy, "fair": odds.fair, "hard": odds.hard}
    parts: list[Part] = [Track(NUMBERS[0], NUMBERS[-1], None, tuple(odds.values[each] for each in NUMBERS))]
    for value, result in _RESULTS.items():
        if runs := _runs(each for each in NUMBERS if odds.values[each] == value):
            parts.append(Row(f"Best play gives {result}", f"from {runs}"))
    shares = {each: round(odds.ordinary[each] * 10) * 10 for each in NUMBERS}
    bands = (
        f"{share}% from {_runs(n for n in NUMBERS if shares[n] == share)}" for share in dict.fromkeys(shares.values())
    )
    parts.append(Row("Ordinary play wins about", "; ".join(bands)))
    notes = {
        level: f"ordinary play wins {odds.ordinary[each]:.0%}; best play gives {_RESULTS[odds.values[each]]}"
        for level, each in levels.items()
    }
    parts += [Row(level.title(), str(each), notes[level]) for level, each in levels.items()]
    ways = ["raising" if each == RAISE else "lowering" for each in position.directions]
    title = f"The odds for {sides[0]} ({ways[0]}) against {sides[1]} ({ways[1]})"
    data = {
        "exact": odds.exact,
        "values": {str(each): odds.values[each] for each in NUMBERS},
        "ordinary": {str(each): odds.ordinary[each] for each in NUMBERS},
        **levels,
    }
    buttons = [
        Offer(f"{level.title()}: {each}", number.verb, number.values | {"number": each}, detail=notes[level])
        for level, each in levels.items()
        if number
    ]
    return Reply(data=data, panels=(Panel(title, tuple(parts), _certainty(odds.exact)),), offers=tuple(buttons))


def _running(pack: Pack, at: Context, combat: Combat, side: int, expired: Expired) -> Reply:
    """Give the value of a running combat, worded for this side, and the mover's best moves."""
    from diceless.games.dharma.solver.odds import analyse

    position, mover = combat.position, combat.position.order[combat.position.turn]
    found = analyse(pack, position, expired)
    best = {spoken(move, at.name): move for move in found.best[:_BEST]}
    result = _RESULTS[-found.value if side else found.value]
    text = (
        f"From {position.number}, best play on both sides gives {news.names(at, position.side(side))} {result} "
        f"({_certainty(found.exact)}). Best for {at.name(mover)} now: {'; or '.join(best)}."
    )
    buttons = tuple(offers.for_move(at, combat, mover, move, label, "") for label, move in best.items())
    return Reply(text, {"exact": found.exact, "value": found.value, "best": list(best)}, offers=buttons)


def _candidates(state: State, at: Context) -> dict[str, Sheet]:
    """Give everyone whom an encounter can be tried with: the cast, and the pack's ready characters."""
    pack = state.pack
    ready = {name: opponent_sheet(each, None) for name, each in pack.opponents.items()}
    for name, monk in pack.monks.items():
        ready[name] = Sheet(monk.nature, pack.starting_qualities(monk.nature, monk.background, monk.qualities))
    cast = {each.name: state.sheets[each.id] for each in at.known()}
    taken = set(map(fold, cast))
    return cast | {name: sheet for name, sheet in ready.items() if fold(name) not in taken}


class Analyse(Command[State], frozen=True, kw_only=True, tag="analyse"):
    """See the odds: from each starting number, or with the best moves once the combat runs.

    With “against”, try an encounter that you are only preparing: name characters, or the pack's ready ones.
    """

    role = "gm"
    reads = True
    secret = True
    aliases = ("analyze",)
    examples = ("analyse", "analyse opposing raise", "analyse against Mara", "analyse lower for Bandu against Mara")
    direction: Annotated[Direction | None, Flag(help="To prepare: the starter's direction")] = None
    starters: Annotated[
        tuple[str, ...],
        Keyword(word="for", help="To prepare: the starter's side, if not the party", shown="NAME", choices=_candidates),
    ] = ()
    against: Annotated[
        tuple[str, ...], Keyword(help="To prepare: the opponents", shown="NAME", choices=_candidates)
    ] = ()
    opposing: fields.Opposing = None
    conflict: Number = None

    def decide(self, state: State, at: Context) -> Decision:
        if self.against or self.starters or self.direction:
            yield self._prepared(state, at)
            return
        none = "No combat is running. Try an encounter with “analyse against NAME”, or look back with “review”."
        combat = pick(state.combats, self.conflict, at, lambda _: True, none)
        if combat.started:
            yield Later(partial(_running, state.pack, at, combat, 0))
            return
        position = opposed(combat.position, self.opposing)
        number = Offer(
            "", "number", {"conflict": combat.number} | ({"opposing": self.opposing} if self.opposing else {})
        )
        sides = [news.names(at, position.side(side)) for side in (0, 1)]
        yield Later(partial(_starting, state.pack, position, combat.opening, sides, number))

    def _prepared(self, state: State, at: Context) -> Later:
        sheets = _candidates(state, at)
        against = [find(each, sheets, "character") for each in self.against]
        starters = [find(each, sheets, "character") for each in self.starters]
        starters = starters or [each.name for each in lookup.party(state, at) if each.name not in against]
        if not starters or not against:
            raise Refused("Name both sides, as in “analyse for Asha, Bandu against River Demon”.")
        everyone = list(enumerate((sheets[name] for name in starters + against), 1))
        direction = SIGN[self.direction] if self.direction else usual_direction(sheets[starters[0]].nature, LOWER)
        position = line_up(state.pack, at, direction, everyone[: len(starters)], everyone[len(starters) :])
        sides = [listed(starters), listed(against)]
        return Later(partial(_starting, state.pack, opposed(position, self.opposing), None, sides, None))


class Hint(Command[State], frozen=True, kw_only=True, tag="hint"):
    """Ask for the best move on your turn, if the house rule “hints” allows it."""

    reads = True
    examples = ("hint",)
    actor: As = ""
    conflict: Number = None

    def decide(self, state: State, at: Context) -> Decision:
        combat, who = lookup.turn(state, at, self.conflict, self.actor)
        if not combat.hints and not at.is_gm:
            raise Refused("This combat began with hints off. The GM can allow them in later ones: “rule hints on”.")
        yield Later(partial(_running, state.pack, at, combat, combat.position.fighters[who].side))


class Review(Command[State], frozen=True, kw_only=True, tag="review"):
    """Look back on a finished combat: the number's course, and the move that turned it."""

    role = "anyone"
    reads = True
    examples = ("review", "review #2")
    conflict: Number = None

    def decide(self, state: State, at: Context) -> Decision:
        finished = [each.number for each in visible(state.combats, at) if each.position.end]
        combat = numbered(state.combats, self.conflict or max(finished, default=None), at)
        if combat.first is None or not combat.position.end:
            raise Refused(f"Combat #{combat.number} has not been fought to an end. “status” shows how it stands.")
        yield Later(partial(_review, state.pack, at, combat, combat.first))


def _review(pack: Pack, at: Context, combat: Combat, first: Position, expired: Expired) -> Reply:
    from diceless.games.dharma.solver.odds import turning_point

    course = combat.course
    since = max(index for index, step in enumerate(course) if step.who is None)
    played = [step.move for step in course[since + 1 :]]
    turn = turning_point(pack, first, played, expired) if played else None
    rounds: dict[int, list[str]] = {}
    for before, step in pairwise(course):
        if step.who is not None:
            rounds.setdefault(step.round, []).append(
                f"{at.name(step.who)}, {step.move.technique or 'rest'}: {step.number}"
            )
        elif step.number != before.number:
            rounds.setdefault(step.round, []).append(f"corrected: {step.number}")
    parts = [Row("Start", str(course[0].number)), *(Row(f"Round {n}", "; ".join(each)) for n, each in rounds.items())]
    parts.append(Row("", news.result(at, combat)))
    if turn is None:
        scope = " after the last correction or change of fighters" if since else ""
        parts.append(Row("Turning point", f"none was found. No move{scope} gave away a better result."))
    else:
        sign = -1 if first.fighters[turn.mover].side else 1
        verdict = (
            f"in round {turn.round}, {at.name(turn.mover)} chose {spoken(played[turn.index], at.name)}, which left "
            f"{_RESULTS[sign * turn.after]} against best play. {spoken(turn.better, at.name)} would have kept "
            f"{_RESULTS[sign * turn.before]}."
        )
        parts.append(Row("Turning point", verdict, "" if turn.exact else "an estimate"))
    data = {
        "course": [step.number for step in course],
        "turning_point": turn and {"round": turn.round, "by": at.name(turn.mover), "exact": turn.exact},
    }
    return Reply(data=data, panels=(Panel(f"Review of #{combat.number}", tuple(parts), combat.title(at)),))
