"""The comparison that decides a conflict, and the ladder that explains it."""

from collections.abc import Iterable

from msgspec import Struct

from diceless.games.karma.rules.ranks import RANKS, rank_name
from diceless.games.karma.state import Conflict, Declaration, Result, Sheet, Standing, Step
from diceless.kit.context import Context
from diceless.kit.text.names import counted, joined

_STEPS: tuple[Step, ...] = ("trait", "attribute", "pool")


def standing(conflict: Conflict, character: int, sheet: Sheet) -> Standing:
    said, spent = conflict.declared[character], character in conflict.seals and bool(sheet.karma)
    ranks = sheet.trait(said.trait).rank, sheet.attribute(said.attribute)
    return Standing(character, conflict.sides[character], *ranks, sheet.karma, spent)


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
    spenders = tuple(ctx.name(each.character) for each in result.standings if each.spent)
    pair = [best(result.standings, side) for side in range(1 + conflict.opposed)]
    both = conflict.opposed and all(each.spent for each in pair)
    first, *others = (_contender(conflict, each, ctx, each.spent and not both) for each in pair)
    if result.difficulty is not None:
        needed = RANKS[result.difficulty]
        goes = "falls short" if result.winner else "is enough"
        why = f"The task needs {needed}, so {first.name}'s {first.trait} {goes}."
        rung = Rung("difficulty", (first.cells[0], needed), "decided")
        return Ladder((first.name, "the world"), (rung,), result.winner, spenders, joined(first.lift(), why))
    second = others[0]
    faces = (("lost", "won") if result.winner else ("won", "lost")) if result.step == "coin" else ("", "")
    steps: tuple[Step, ...] = (*_STEPS, "coin")
    decided = steps.index(result.step)
    outcomes = ["tied"] * decided + ["decided"] + ["unreached"] * (len(steps) - decided - 1)
    rungs = tuple(map(Rung, steps, [*zip(first.cells, second.cells, strict=True), faces], outcomes))
    why = joined(
        f"It comes down to {first.name} and {second.name}." * (len(result.standings) > 2),
        "Both spent Karma, so neither gains by it." * both,
        *(each.lift(decided > 0) for each in (first, second)),
        _why(result.step, *((second, first) if result.winner else (first, second))),
    )
    return Ladder((first.name, second.name), rungs, result.winner, spenders, why)


class _Contender(Struct, frozen=True):
    """A side's best entry as it counts, after any spend."""

    name: str
    said: Declaration
    trait_rank: str
    attribute_rank: str
    pool: int | None
    """Before any spend, as it is compared."""
    spent: bool
    lifted: bool

    @property
    def trait(self) -> str:
        return f"{self.trait_rank} {self.said.trait_title}"

    @property
    def attribute(self) -> str:
        return f"{self.attribute_rank} {self.said.attribute}"

    @property
    def cells(self) -> list[str]:
        ranks = [each + ", with Karma" * self.lifted for each in (self.trait, self.attribute)]
        pool = "no Karma" if self.pool is None else counted(self.pool, "point")
        return [*ranks, pool + ", before spending" * self.spent]

    def lift(self, attribute_too: bool = False) -> str:
        more = f", and {self.said.attribute} to {self.attribute_rank}" * attribute_too
        return f"Karma lifts {self.name}'s {self.said.trait_title} to {self.trait_rank}{more}." * self.lifted


def _contender(conflict: Conflict, one: Standing, ctx: Context, lifted: bool) -> _Contender:
    ranks = rank_name(one.trait + lifted), rank_name(one.attribute + lifted)
    return _Contender(ctx.name(one.character), conflict.declared[one.character], *ranks, one.pool, one.spent, lifted)


def _why(step: Step, winner: _Contender, loser: _Contender) -> str:
    if step == "trait":
        return f"{winner.name}'s {winner.trait} beats {loser.name}'s {loser.trait}."
    if step == "attribute":
        beats = f"{winner.name}'s {winner.attribute} beats {loser.name}'s {loser.attribute}"
        return f"Both Traits are {winner.trait_rank}, but {beats}."
    if step == "coin":
        return f"They are evenly matched in every way, so a coin decides it for {winner.name}."
    level = f"They are level in both Trait and Attribute, but {winner.name} has"
    if loser.pool is None:
        return f"{level} a Karma pool and {loser.name} has none."
    counting = ", before spending" * (winner.spent or loser.spent)
    return f"{level} more Karma: {winner.pool} to {loser.pool}{counting}."


def verdict(conflict: Conflict, winner: int, ctx: Context) -> str:
    """Word a win by this side: "Wren wins", or against the world "Wren succeeds" or "Wren fails"."""
    side, verb = (winner, "win") if conflict.opposed else (0, "fail" if winner else "succeed")
    return f"{conflict.names(side, ctx)} {verb}{'s' * (len(conflict.side(side)) == 1)}"
