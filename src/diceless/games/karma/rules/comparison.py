"""The comparison that decides a conflict, and the ladder that explains it."""

from collections.abc import Iterable

from msgspec import Struct

from diceless.games.karma.rules.ranks import RANKS, rank_name
from diceless.games.karma.state import Conflict, Declaration, Result, Sheet, Standing, Step
from diceless.kit.context import Context

_STEPS: tuple[Step, ...] = ("trait", "attribute", "pool")


def standing(character: int, side: int, sheet: Sheet, method: Declaration, spent: bool) -> Standing:
    ranks = sheet.trait(method.trait).rank, sheet.attribute(method.attribute)
    return Standing(character, side, *ranks, sheet.karma, spent)


def _strength(one: Standing) -> tuple[int, int, int]:
    """Give the Trait, Attribute and pool to compare. A spend adds 1 to each, which makes up for the point paid."""
    return one.trait + one.spent, one.attribute + one.spent, -1 if one.pool is None else one.pool


def best(standings: Iterable[Standing], side: int) -> Standing:
    return max((each for each in standings if each.side == side), key=_strength)


def compare(first: Standing, second: Standing) -> tuple[Step, int | None]:
    """Give the step that decides, and the side that wins there: None if it is left to the coin."""
    for step, ours, theirs in zip(_STEPS, _strength(first), _strength(second), strict=True):
        if ours != theirs:
            return step, first.side if ours > theirs else second.side
    return "coin", None


def reaches(one: Standing, difficulty: int) -> bool:
    return one.trait + one.spent >= difficulty


class Rung(Struct, frozen=True):
    step: Step
    values: tuple[str, str]
    """What each side counts as here. Empty for a coin that was never flipped."""
    outcome: str
    """One of "tied", "decided" and "unreached"."""


class Ladder(Struct, frozen=True):
    names: tuple[str, str]
    """The best entry of each side, or "the world"."""
    rungs: tuple[Rung, ...]
    winner: int
    """0 or 1, to index `names` and each rung's `values`."""
    spenders: tuple[str, ...]
    explanation: str


def ladder(conflict: Conflict, result: Result, ctx: Context) -> Ladder:
    """Show how each step (Trait, Attribute, pool, coin) compared. The caller must check that the viewer may know."""
    first = best(result.standings, 0)
    spenders = tuple(ctx.name(each.character) for each in result.standings if each.spent)
    if result.difficulty is not None:
        name, brought = ctx.name(first.character), _values(conflict, first, first.spent, first.spent)[0]
        difficulty = RANKS[result.difficulty]
        why = f"{name}'s {brought} {'falls short of' if result.winner else 'meets'} the difficulty, {difficulty}."
        rung = Rung("difficulty", (brought, difficulty), "decided")
        return Ladder((name, "the world"), (rung,), result.winner, spenders, why)
    second = best(result.standings, 1)
    names = ctx.name(first.character), ctx.name(second.character)
    both = first.spent and second.spent
    left, right = (_values(conflict, each, each.spent, each.spent and not both) for each in (first, second))
    faces = (("lost", "won") if result.winner else ("won", "lost")) if result.step == "coin" else ("", "")
    steps: tuple[Step, ...] = (*_STEPS, "coin")
    decided = steps.index(result.step)
    outcomes = ["tied"] * decided + ["decided"] + ["unreached"] * (len(steps) - decided - 1)
    rungs = tuple(map(Rung, steps, [*zip(left, right, strict=True), faces], outcomes))
    reasons = ["Both spent, so the bonuses cancel."] * both
    reasons += [_explained(rung, names, result.winner) for rung in rungs[: decided + 1]]
    if len(result.standings) > 2:
        reasons.insert(0, f"The best entries are {names[0]}'s and {names[1]}'s.")
    return Ladder(names, rungs, result.winner, spenders, " ".join(reasons))


def _values(conflict: Conflict, one: Standing, paid: bool, bonus: bool) -> tuple[str, str, str]:
    method = conflict.declared[one.character]
    trait, attribute = (
        f"{name} at {rank_name(rank + 1)} ({RANKS[rank]} and a spend)" if bonus else f"{name} at {RANKS[rank]}"
        for name, rank in ((method.trait, one.trait), (method.attribute, one.attribute))
    )
    if one.pool is None:
        return trait, attribute, "lack of a pool"
    left = one.pool - paid
    return trait, attribute, f"pool of {left + 1} ({left} and a spend)" if bonus else f"pool of {left}"


def _explained(rung: Rung, names: tuple[str, str], winner: int) -> str:
    if rung.step == "coin":
        return f"The coin falls for {names[winner]}."
    verb = "ties with" if rung.outcome == "tied" else "beats"
    return f"{names[winner]}'s {rung.values[winner]} {verb} {names[1 - winner]}'s {rung.values[1 - winner]}."


def verdict(conflict: Conflict, result: Result, ctx: Context) -> str:
    winners = conflict.side(result.winner)
    if not winners:
        return f"{conflict.names(0, ctx)} {'fails' if len(conflict.sides) == 1 else 'fail'}"
    return f"{conflict.names(result.winner, ctx)} {'wins' if len(winners) == 1 else 'win'}"


def method_ranks(sheet: Sheet, said: Declaration) -> str:
    """Give the ranks of a method, such as "Good/Excellent"."""
    return f"{RANKS[sheet.trait(said.trait).rank]}/{RANKS[sheet.attribute(said.attribute)]}"
