"""What the solver has to say: the odds for the GM, a hint for a player, and a review for anyone."""

from collections.abc import Callable
from functools import partial
from itertools import groupby, pairwise
from typing import Annotated

from diceless.games.dharma.commands import fields
from diceless.games.dharma.commands.challenges import line_up, opposed, usual_direction
from diceless.games.dharma.commands.characters import opponent_sheet
from diceless.games.dharma.pack.model import Pack
from diceless.games.dharma.rules import difficulty, lookup
from diceless.games.dharma.rules.moves import LOWER, NUMBERS, RAISE, Move, Position
from diceless.games.dharma.state import SIGN, Combat, Direction, Sheet, State
from diceless.games.dharma.views import news, offers
from diceless.games.dharma.views.descriptions import briefly, spoken
from diceless.kit.commands import As, Command, Flag, Keyword, Number
from diceless.kit.conflicts import numbered, pick, running, visible
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply, SlowReply
from diceless.kit.display import Offer, Panel, Part, Row, Track
from diceless.kit.errors import Refused
from diceless.kit.text.names import find, fold, listed

Expired = Callable[[], bool]
Values = dict[str, object]

_RESULTS = {
    2: "an outright win",
    1: "a win on points",
    0: "no win for either side",
    -1: "a loss on points",
    -2: "an outright loss",
}
_SHARED = {
    2: "the favoured part of a shared win",
    0: "no favour for either side",
    -2: "the lesser part of a shared win",
}
_BEST = 4  # best moves that are shown


def _worded(position: Position, value: int) -> str:
    """When both sides raise, nobody loses at 15: one is only favoured."""
    return (_SHARED if position.directions == (RAISE, RAISE) else _RESULTS)[value]


def _certainty(exact: bool) -> str:
    return "exact" if exact else "an estimate, since the fight is too large to solve in the time"


def _bands(by_number: dict[int, int]) -> list[tuple[int, str]]:
    """Give each value, the highest first, with its numbers in words such as "-3 to 2, 5"."""
    runs: dict[int, list[str]] = {}
    for value, group in groupby(by_number, by_number.__getitem__):
        first, *rest = group
        runs.setdefault(value, []).append(f"{first} to {rest[-1]}" if rest else str(first))
    return [(value, ", ".join(runs[value])) for value in sorted(runs, reverse=True)]


def _starting(
    pack: Pack, position: Position, opening: Move | None, sides: list[str], side: int, fixed: Values, expired: Expired
) -> Reply:
    """Give the odds from each number, worded for this side. With `fixed` fields, offer three numbers to set."""
    from diceless.games.dharma.solver.odds import starting_odds

    odds = starting_odds(pack, position, opening, expired)
    values = {each: -odds.values[each] if side else odds.values[each] for each in NUMBERS}
    shares = {each: 1 - odds.ordinary[each] if side else odds.ordinary[each] for each in NUMBERS}
    wins = "wins or draws" if side else "wins"
    parts: list[Part] = [Track(NUMBERS[0], NUMBERS[-1], None, tuple(values.values()))]
    parts.append(
        Row("Best play", "; ".join(f"{_worded(position, value)} from {runs}" for value, runs in _bands(values)))
    )
    rounded = {each: round(share * 5) * 20 for each, share in shares.items()}
    bands = "; ".join(f"{share}% from {runs}" for share, runs in _bands(rounded))
    parts.append(Row("Ordinary play", f"{wins} about {bands}"))
    levels, buttons = difficulty.levels(odds, position, side), []
    for level, each in levels.items():
        note = f"Ordinary play {wins} {shares[each]:.0%}; best play gives {_worded(position, values[each])}"
        parts.append(Row(level.title(), str(each), note.lower()))
        buttons += [Offer(f"{level.title()}: {each}", "number", fixed | {"number": each}, (), note)] if fixed else []
    pushing = [
        f"{name} ({'raising' if way == RAISE else 'lowering'})"
        for name, way in zip(sides, position.directions, strict=True)
    ]
    panel = Panel(f"The odds for {pushing[side]} against {pushing[1 - side]}", tuple(parts), _certainty(odds.exact))
    data = {
        "exact": odds.exact,
        "values": {str(each): odds.values[each] for each in NUMBERS},
        "ordinary": {str(each): odds.ordinary[each] for each in NUMBERS},
        "levels": levels,
    }
    return Reply(data=data, panels=(panel,), offers=tuple(buttons))


def _running(pack: Pack, ctx: Context, combat: Combat, side: int, expired: Expired) -> Reply:
    """Give the value of a running combat, worded for this side, and the mover's best moves."""
    from diceless.games.dharma.solver.odds import analyse

    position, mover = combat.position, combat.position.order[combat.position.turn]
    found = analyse(pack, position, expired)
    best = {briefly(position, move, ctx.name): move for move in found.best[:_BEST]}
    result = _worded(position, -found.value if side else found.value)
    text = (
        f"From {position.number}, best play on both sides gives {news.names(ctx, position.side(side))} {result} "
        f"({_certainty(found.exact)}). Best for {ctx.name(mover)} now: {'; or '.join(best)}."
    )
    buttons = tuple(offers.for_move(pack, ctx, combat, mover, move, label, "") for label, move in best.items())
    return Reply(text, {"exact": found.exact, "value": found.value, "best": list(best)}, offers=buttons)


def _candidates(state: State, ctx: Context) -> dict[str, Sheet]:
    """Give everyone whom an encounter can be tried with: the cast, and the pack's ready characters."""
    pack = state.pack
    ready = {name: opponent_sheet(each, None) for name, each in pack.opponents.items()}
    for name, monk in pack.monks.items():
        ready[name] = Sheet(monk.nature, pack.starting_qualities(monk.nature, monk.background, monk.qualities))
    cast = {each.name: state.sheets[each.id] for each in ctx.known()}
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

    def decide(self, state: State, ctx: Context) -> Decision:
        if self.against or self.starters or self.direction:
            yield self._prepared(state, ctx)
            return
        if (ended := self._ended(state, ctx)) and (end := ended.position.end):
            text = f"Combat #{ended.number} is over. {news.result(ctx, ended)} “review” finds the move that turned it."
            yield Reply(text, {"exact": True, "value": end.value, "best": []})
            return
        none = "No combat is running. Try an encounter with “analyse against NAME”."
        combat = pick(state.combats, self.conflict, ctx, lambda _: True, none)
        side = difficulty.players_side(ctx, combat.position)
        if combat.started:
            yield SlowReply(partial(_running, state.pack, ctx, combat, side))
            return
        position = opposed(combat.position, self.opposing)
        fixed: Values = {"conflict": combat.number, **({"opposing": self.opposing} if self.opposing else {})}
        sides = [news.names(ctx, position.side(each)) for each in (0, 1)]
        yield SlowReply(partial(_starting, state.pack, position, combat.opening, sides, side, fixed))

    def _ended(self, state: State, ctx: Context) -> Combat | None:
        """Give the combat that is named, or the newest if none is running, in case it is over."""
        if self.conflict is None and (running(state.combats, ctx) or not state.combats):
            return None
        return numbered(state.combats, self.conflict, ctx)

    def _prepared(self, state: State, ctx: Context) -> SlowReply:
        sheets = _candidates(state, ctx)
        against = [find(each, sheets, "character") for each in self.against]
        starters = [find(each, sheets, "character") for each in self.starters]
        starters = starters or [each.name for each in lookup.party(state, ctx) if each.name not in against]
        if not starters or not against:
            raise Refused("Name both sides, as in “analyse for Asha, Bandu against River Demon”.")
        everyone = list(enumerate((sheets[name] for name in starters + against), 1))
        direction = SIGN[self.direction] if self.direction else usual_direction(sheets[starters[0]].nature, LOWER)
        position = line_up(state.pack, ctx, direction, everyone[: len(starters)], everyone[len(starters) :])
        sides = [listed(starters), listed(against)]
        return SlowReply(partial(_starting, state.pack, opposed(position, self.opposing), None, sides, 0, {}))


class Hint(Command[State], frozen=True, kw_only=True, tag="hint"):
    """Ask for the best move on your turn, if the house rule “hints” allows it."""

    reads = True
    examples = ("hint",)
    actor: As = ""
    conflict: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        combat, who = lookup.turn(state, ctx, self.conflict, self.actor)
        if not combat.hints and not ctx.is_gm:
            raise Refused("This combat began with hints off. The GM can allow them in later ones: “rule hints on”.")
        yield SlowReply(partial(_running, state.pack, ctx, combat, combat.position.fighters[who].side))


class Review(Command[State], frozen=True, kw_only=True, tag="review"):
    """Look back on a finished combat: the number's course, and the move that turned it."""

    role = "anyone"
    reads = True
    examples = ("review", "review #2")
    conflict: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        finished = [each.number for each in visible(state.combats, ctx) if each.position.end]
        combat = numbered(state.combats, self.conflict or max(finished, default=None), ctx)
        if combat.first is None or not combat.position.end:
            raise Refused(f"Combat #{combat.number} has not been fought to an end. “status” shows how it stands.")
        yield SlowReply(partial(_review, state.pack, ctx, combat, combat.first))


def _review(pack: Pack, ctx: Context, combat: Combat, first: Position, expired: Expired) -> Reply:
    from diceless.games.dharma.solver.odds import turning_point

    course = combat.course
    since = max(index for index, step in enumerate(course) if step.who is None)
    played = [step.move for step in course[since + 1 :]]
    turn = turning_point(pack, first, played, expired) if played else None
    rounds: dict[int, list[str]] = {}
    for before, step in pairwise(course):
        if step.who is not None:
            rounds.setdefault(step.round, []).append(
                f"{ctx.name(step.who)}, {step.move.technique or 'rest'}: {step.number}"
            )
        elif step.number != before.number:
            rounds.setdefault(step.round, []).append(f"corrected: {step.number}")
    parts = [Row("", news.result(ctx, combat))]
    if turn is None:
        scope = " after the last correction or change of fighters" if since else ""
        parts.append(Row("Turning point", f"No move was found{scope} that gave away a better result."))
    else:
        sign = -1 if first.fighters[turn.mover].side else 1
        verdict = (
            f"In round {turn.round}, {ctx.name(turn.mover)} chose {spoken(played[turn.index], ctx.name)}, which left "
            f"{_worded(first, sign * turn.after)} against best play. {spoken(turn.better, ctx.name)} would have kept "
            f"{_worded(first, sign * turn.before)}."
        )
        parts.append(Row("Turning point", verdict, "" if turn.exact else "an estimate"))
    parts += [Row("Start", str(course[0].number)), *(Row(f"Round {n}", "; ".join(each)) for n, each in rounds.items())]
    data = {
        "course": [step.number for step in course],
        "turning_point": turn and {"round": turn.round, "by": ctx.name(turn.mover), "exact": turn.exact},
    }
    return Reply(data=data, panels=(Panel(f"Review of #{combat.number}", tuple(parts), combat.title(ctx)),))
