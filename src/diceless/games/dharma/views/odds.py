"""The solver's findings as replies: the odds from each number, the best moves now, and a review."""

from functools import partial, reduce
from itertools import groupby, pairwise

from diceless.games.dharma.pack.model import Pack
from diceless.games.dharma.rules import difficulty, lookup, news
from diceless.games.dharma.rules.moves import NUMBERS, RAISE, Move, Position, play
from diceless.games.dharma.solver import ask
from diceless.games.dharma.solver.answers import Analysis, Review, StartingOdds
from diceless.games.dharma.solver.budget import Expired
from diceless.games.dharma.state import PUSHING, Combat
from diceless.games.dharma.views import offers
from diceless.games.dharma.views.descriptions import briefly
from diceless.kit.context import Context
from diceless.kit.decisions import Reply
from diceless.kit.display import Offer, Panel, Part, Row, Track
from diceless.kit.text.names import joined, listed

Values = dict[str, object]
_RESULTS = {
    2: "an outright win",
    1: "a win on points",
    0: "a draw",
    -1: "a loss on points",
    -2: "an outright loss",
}
_SHARED = {
    2: "the favoured part of a shared win",
    0: "an equal share",
    -2: "the lesser part of a shared win",
}
_RACE = "Both sides push the same way, so it is a race: a higher number is not simply easier or harder."
_BEST = 4  # best moves that are shown


def _worded(position: Position, value: int) -> str:
    """Put a result in words. When both sides raise, nobody loses at 15: one side is only favoured."""
    return (_SHARED if position.directions == (RAISE, RAISE) else _RESULTS)[value]


def _certainty(found: StartingOdds | Analysis) -> str:
    if found.rough:
        return "a rough guess, since the fight has too many moves to try them all in the time"
    return "worked out exactly" if found.exact else "an estimate, since the fight is too large to solve in the time"


def _bands(by_number: dict[int, int]) -> list[tuple[int, str]]:
    """Give each value, the highest first, with its numbers in words such as "-3 to 2, 5"."""
    runs: dict[int, list[str]] = {}
    for value, group in groupby(by_number, by_number.__getitem__):
        first, *rest = group
        runs.setdefault(value, []).append(f"{first} to {rest[-1]}" if rest else str(first))
    return [(value, ", ".join(runs[value])) for value in sorted(runs, reverse=True)]


def starting_reply(
    pack: Pack, position: Position, opening: Move | None, sides: list[str], side: int, fixed: Values, expired: Expired
) -> Reply:
    """Give the odds from each number, for this side. If `fixed` holds fields for `number`, add buttons."""
    odds = ask.starting_odds(pack, position, opening, expired, side)
    values = {each: -odds.values[each] if side else odds.values[each] for each in NUMBERS}
    shares = {each: difficulty.share(odds, each, side) for each in NUMBERS}
    wins = "wins or draws" if side else "wins"
    parts: list[Part] = [Track(NUMBERS[0], NUMBERS[-1], None, tuple(values.values()))]
    play = "Best play" if odds.exact else "Careful play"
    parts.append(Row(play, "; ".join(f"{_worded(position, value)} from {runs}" for value, runs in _bands(values))))
    rounded = {each: round(share * 5) * 20 for each, share in shares.items()}
    bands = "; ".join(f"{share}% from {runs}" for share, runs in _bands(rounded))
    parts.append(Row("Ordinary play", f"{wins} about {bands}"))
    levels, buttons = difficulty.levels(odds), []
    ratings = {each: difficulty.rating(shares[each]) for each in levels.values()}
    for each, level in ratings.items():
        name = level.title()
        if each != odds.fair and level == ratings[odds.fair]:
            name += ", easier" if each == odds.easy else ", harder"
        result = _worded(position, values[each])
        at_best = f"{result} if both play their best" if odds.exact else f"probably {result} if both take care"
        note = f"{wins.capitalize()} {shares[each]:.0%} if both sides play ordinarily; {at_best}"
        parts.append(Row(name, str(each), note.lower()))
        buttons += [Offer(f"{name}: {each}", "number", fixed | {"number": each}, (), note)] if fixed else []
    pushing = [f"{name} ({PUSHING[way]})" for name, way in zip(sides, position.directions, strict=True)]
    about = f"The strip is for {play.lower()} on both sides, {_certainty(odds)}"
    panel = Panel(f"The odds for {pushing[side]} against {pushing[1 - side]}", tuple(parts), about)
    data = {
        "exact": odds.exact,
        "values": {str(each): odds.values[each] for each in NUMBERS},
        "ordinary": {str(each): odds.ordinary[each] for each in NUMBERS},
        "levels": levels,
    }
    missing = listed((level for level in levels if level not in ratings.values()), "or")
    warning = f"The table found no {missing} number for {sides[side]}." if missing else ""
    race = _RACE if position.directions[0] == position.directions[1] else ""
    return Reply(joined(race, warning), data, panels=(panel,), offers=tuple(buttons))


def running_reply(pack: Pack, ctx: Context, combat: Combat, side: int, expired: Expired) -> Reply:
    """Give the value of a running combat, worded for this side, and the mover's best moves."""
    position, mover = combat.position, combat.position.on_turn
    found = ask.analyse(pack, position, expired)
    best = {briefly(position, move, ctx.name): move for move in found.best[:_BEST]}
    result = _worded(position, -found.value if side else found.value)
    who, options = news.names(ctx, position.side(side)), "; or ".join(best)
    if found.exact:
        text = f"{ctx.name(mover)}'s best move is {options}. If nobody slips, that gives {who} {result}."
    else:
        text = (
            f"{ctx.name(mover)}'s most promising move is {options}. With careful play that is likely to give {who} "
            f"{result}. This is {_certainty(found)}."
        )
    own = best.items() if ctx.owner(mover).id == ctx.me.id else ()
    buttons = tuple(offers.for_move(pack, ctx, combat, move, label) for label, move in own)
    return Reply(text, {"exact": found.exact, "value": found.value, "best": list(best)}, offers=buttons)


def review_reply(pack: Pack, ctx: Context, combat: Combat, first: Position, expired: Expired) -> Reply:
    course = combat.course
    since = max(index for index, step in enumerate(course) if step.who is None)
    played = [step.move for step in course[since + 1 :]]
    found = ask.review(pack, first, played, expired) if played else Review(None, True, True)
    turn = found.turn
    rounds: dict[int, list[str]] = {}
    for before, step in pairwise(course):
        if step.who is not None:
            rounds.setdefault(step.round, []).append(
                f"{ctx.name(step.who)}, {step.move.technique or 'rest'}: {step.number}"
            )
        elif step.number != before.number:
            rounds.setdefault(step.round, []).append(f"corrected: {step.number}")
    parts = [Row("", news.result(ctx, combat))]
    if turn is None and not found.complete:
        parts.append(Row("Turning point", "None was found, but there was not time to weigh every move."))
    elif turn is None and not found.exact:
        unsure = "None was found, but there may be one: the fight is too large to solve in the time."
        parts.append(Row("Turning point", unsure, "an estimate"))
    elif turn is None:
        scope = " after the last correction or change of fighters" if since else ""
        early = (
            "" if reduce(partial(play, pack), played, first).end else " The combat was ended before it was played out."
        )
        parts.append(Row("Turning point", f"No move{scope} gave away a better result.{early}"))
    else:
        at = lookup.as_mover(first, turn.mover)
        verdict = (
            f"In round {turn.round}, {ctx.name(turn.mover)} chose {briefly(at, played[turn.index], ctx.name)}. Against "
            f"{'best' if found.exact else 'careful'} play that meant {_worded(first, at.sign * turn.after)}. A better "
            f"move was {briefly(at, turn.better, ctx.name)}, for {_worded(first, at.sign * turn.before)}."
        )
        parts.append(Row("Turning point", verdict, "" if found.exact else "an estimate"))
    parts += [Row("Start", str(course[0].number)), *(Row(f"Round {n}", "; ".join(each)) for n, each in rounds.items())]
    data = {
        "course": [step.number for step in course],
        "turning_point": turn and {"round": turn.round, "by": ctx.name(turn.mover), "exact": found.exact},
    }
    return Reply(data=data, panels=(Panel(f"Review of #{combat.number}", tuple(parts), combat.title(ctx)),))
