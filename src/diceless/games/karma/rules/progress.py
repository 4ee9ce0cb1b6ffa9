"""How far a Skill or Knowledge has come toward its next rank."""

from collections.abc import Mapping

from msgspec import Struct

from diceless.games.karma.rules.ranks import EXCELLENT, GOOD, INCREDIBLE, PHENOMENAL, RANKS, WEEKS_IN
from diceless.games.karma.state import Sheet, Trait
from diceless.kit.context import Context
from diceless.kit.text.names import counted, listed


class Count(Struct, frozen=True):
    have: int
    need: int

    @property
    def short(self) -> int:
        return max(self.need - self.have, 0)


class Progress(Struct, frozen=True):
    """A Skill's two ways to its next rank: uses with enough wins and losses among them, or weeks of training."""

    next_rank: str
    uses: Count
    wins: Count
    losses: Count
    weeks: Count
    training: bool

    @property
    def earned(self) -> bool:
        return not (self.uses.short or self.wins.short or self.losses.short) or not self.weeks.short

    @property
    def missing(self) -> str:
        counts = ((self.uses, "more use", ""), (self.wins, "more win", ""), (self.losses, "more loss", "more losses"))
        by_use = listed(counted(count.short, one, many) for count, one, many in counts if count.short)
        return f"{by_use}, or {counted(self.weeks.short, 'more week' if self.training else 'week')} of training"


def barred(name: str, trait: Trait, rules: Mapping[str, str]) -> str:
    """Say why no use, training or study can raise this Trait, if that is so."""
    if trait.kind == "merit":
        return f"{name} is a Merit, which changes only through the story. Ask the GM."
    if trait.mark == "tank":
        return f"{name} is a Tank, which rises only by the GM's edit."
    if trait.rank == PHENOMENAL:
        return f"{name} is Phenomenal, and there is no higher rank."
    if trait.rank >= INCREDIBLE and rules["supernatural"] == "no":
        return f"{name} is at the human peak. It can pass Incredible only if the house rules allow the supernatural."
    return ""


def progress(sheet: Sheet, name: str, rules: Mapping[str, str]) -> Progress | None:
    """Give a Skill's progress, or None for a Trait that cannot rise by use or training."""
    trait = sheet.trait(name)
    if trait.kind != "skill" or barred(name, trait, rules):
        return None
    rank = trait.rank + 1
    uses, each = (5, 0) if rank <= GOOD else (5 << (rank - GOOD), 1 << (rank - EXCELLENT))
    course = sheet.training if sheet.training and sheet.training.trait == name else None
    weeks = Count(course.weeks if course else 0, uses * WEEKS_IN["months"])
    counts = Count(trait.uses, uses), Count(trait.wins, each), Count(trait.losses, each)
    return Progress(RANKS[rank], *counts, weeks, course is not None)


def newly_earned(before: Sheet, after: Sheet, name: str, ctx: Context) -> str:
    """Give a sentence for the moment at which a Skill becomes ready to rise."""
    now = progress(after, name, ctx.rules)
    if not now or not now.earned or ((was := progress(before, name, ctx.rules)) and was.earned):
        return ""
    return f"{name} can now rise to {now.next_rank}, for a point of Karma."
