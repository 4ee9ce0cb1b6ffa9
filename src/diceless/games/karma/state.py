"""What a table of Karma remembers: sheets, conflicts, suggestions and story time."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from diceless.games.karma.rules.ranks import ATTRIBUTES, AVERAGE, POOR
from diceless.kit.context import Context
from diceless.kit.game import with_entry
from diceless.kit.text.folding import QUOTES
from diceless.kit.text.names import called, fold, listed
from diceless.kit.words import NO_WORDS, Words

Kind = Literal["skill", "knowledge", "merit"]
Mark = Literal["", "tag", "tank"]
Step = Literal["trait", "attribute", "pool", "coin", "difficulty"]


class Trait(Struct, frozen=True, omit_defaults=True):
    rank: int
    kind: Kind = "skill"
    mark: Mark = ""
    approved: bool = True
    uses: int = 0
    wins: int = 0
    losses: int = 0


class Course(Struct, frozen=True):
    """A Skill in training, or a Knowledge under study."""

    trait: str
    weeks: int = 0
    months: int | None = None
    """How long a study takes, once the GM has said."""


class Sheet(Struct, frozen=True, omit_defaults=True):
    concept: Words = NO_WORDS
    karma: int | None = None
    """None for a mook, which is not the same as 0."""
    attributes: dict[str, int] = {}
    traits: dict[str, Trait] = {}
    base: int | None = None
    """The GM's rank for whatever is not listed."""
    alive: bool = True
    equipment: tuple[str, ...] = ()
    costs: tuple[Words, ...] = ()
    """What each saved life has cost."""
    owes: int = 0
    """Saved lives whose cost the GM has yet to record."""
    training: Course | None = None
    study: Course | None = None
    settled: bool = False
    """Play has changed the sheet, so its player can no longer choose its ranks again."""
    shown: bool = False
    """The GM has opened this NPC's sheet to the players."""

    @property
    def unlisted(self) -> int:
        return AVERAGE if self.base is None else self.base

    @property
    def lacks(self) -> tuple[str, ...]:
        """The creation commands that are still needed before the character can act."""
        if self.base is not None:
            return ()
        return ("attributes",) * (len(self.attributes) < len(ATTRIBUTES)) + ("traits",) * (not self.traits)

    @property
    def can_act(self) -> bool:
        return self.alive and not self.lacks

    @property
    def unapproved(self) -> list[str]:
        return [name for name, trait in self.traits.items() if not trait.approved]

    def attribute(self, name: str) -> int:
        return self.attributes.get(name, self.unlisted)

    def spelling(self, name: str) -> str:
        """Give a Trait's name as this sheet writes it, if it does."""
        if name in self.traits:
            return name
        return next(iter(called(name, self.traits)), name)

    def lists(self, name: str) -> bool:
        return self.spelling(name) in self.traits

    def trait(self, name: str) -> Trait:
        return self.traits.get(self.spelling(name)) or Trait(self.unlisted)

    def with_trait(self, name: str, trait: Trait) -> "Sheet":
        return replace(self, traits=self.traits | {self.spelling(name): trait}, settled=self.settled or not self.lacks)

    def after_weeks(self, weeks: int) -> "Sheet":
        training, study = (each and replace(each, weeks=each.weeks + weeks) for each in (self.training, self.study))
        return replace(self, training=training, study=study)

    def without_course(self, name: str) -> "Sheet":
        training, study = (None if each and each.trait == name else each for each in (self.training, self.study))
        return replace(self, training=training, study=study)

    def raised(self, name: str, rank: int) -> "Sheet":
        """Set a Trait's rank, reset its counts, and end its training or study."""
        trait = replace(self.trait(name), rank=rank, uses=0, wins=0, losses=0)
        return self.with_trait(name, trait).without_course(name)


class Origin(Struct, frozen=True):
    """A character as the creation rules accepted it, which is what a character file holds."""

    attributes: dict[str, int] = {}
    traits: dict[str, Trait] = {}


class Declaration(Struct, frozen=True, omit_defaults=True):
    trait: str
    attribute: str
    goal: Words
    lethal: bool = False

    @property
    def method(self) -> str:
        """Such as "Archery/Finesse". Always capitalised, so that it does not show whether an NPC lists the Trait."""
        return f"{self.trait_title}/{self.attribute}"

    @property
    def trait_title(self) -> str:
        return f"{self.trait[:1].upper()}{self.trait[1:]}"

    @property
    def means(self) -> str:
        """The method in a sentence, such as "Archery and Finesse"."""
        return f"{self.trait_title} and {self.attribute}"


class Standing(Struct, frozen=True):
    """What one character brings to the comparison."""

    character: int
    side: int
    trait: int
    attribute: int
    pool: int | None
    """The Karma pool before paying for a spend; None for a mook."""
    spent: bool


class Result(Struct, frozen=True, omit_defaults=True):
    standings: tuple[Standing, ...]
    winner: int
    """A side. In an unopposed conflict, side 1 is the world."""
    step: Step
    difficulty: int | None = None
    practice: bool = False
    saved: tuple[int, ...] = ()
    died: tuple[int, ...] = ()


class Outcomes(Struct, frozen=True):
    """The GM's narrations for a conflict that is still to be resolved."""

    texts: tuple[Words, Words] = (NO_WORDS, NO_WORDS)
    """For a win by side 0, and by side 1."""
    written_for: tuple[int, int] = (0, 0)
    """The conflict's `stage` when they were written."""


class Conflict(Struct, frozen=True):
    number: int
    scene: int
    sides: dict[int, int]
    """For each character, 0 for the opener's side or 1 for the other."""
    open_ranks: bool
    """The players may see the comparison, by the house rule or because the GM showed it."""
    declared: dict[int, Declaration] = {}
    sent_back: tuple[int, ...] = ()
    changes: int = 0
    """How often a goal, a method or a side was changed in public."""
    seals: tuple[int, ...] = ()
    """Who is spending a point. Only `rules/secrecy.py` and the resolution may read this."""
    open_spends: bool = False
    outcomes: Outcomes = Outcomes()
    """Only the GM may know these, or that there are any."""
    coin: bool | None = None
    """True favours side 0."""
    result: Result | None = None
    over: bool = False
    turn: int = 0
    """The order of resolution: higher for a conflict that was resolved later."""

    @property
    def opposed(self) -> bool:
        return 1 in self.sides.values()

    @property
    def awaited(self) -> list[int]:
        return [each for each in self.sides if each not in self.declared or each in self.sent_back]

    @property
    def stage(self) -> tuple[int, int]:
        """It changes when a goal or method does, or someone joins or leaves, but not with a first answer."""
        return self.changes, len(self.sides)

    def side(self, side: int) -> list[int]:
        return [each for each, its in self.sides.items() if its == side]

    def names(self, side: int, ctx: Context) -> str:
        return listed(map(ctx.name, self.side(side))) or "the world"

    def title(self, ctx: Context) -> str:
        return f"{self.names(0, ctx)} against {self.names(1, ctx)}"


class Suggestion(Struct, frozen=True, omit_defaults=True):
    """Something that a player asks of the GM: a detail of the scene, or changes to the sheet."""

    text: Words
    scene: int
    offered: bool = False
    changes: tuple[str, ...] = ()
    """For a claim: the edits, written as for `set`."""


def without_quotes(name: str) -> str:
    """An uncommon Trait is known without them, since a name that holds quotes cannot be typed in quotes."""
    return "".join(each for each in name if each not in QUOTES)


class Culture(Struct, frozen=True):
    """What the GM has said about the world in which the table plays."""

    uncommon: tuple[str, ...] = ()
    """The Traits at which a player's character is Poor, unless they are on the sheet."""
    wealth: dict[int, Words] = {}
    """What a rank of Wealth affords, where that differs from the setting's words."""

    def is_uncommon(self, name: str) -> bool:
        return bool(self.uncommon) and fold(without_quotes(name)) in map(fold, self.uncommon)


class State(Struct, frozen=True):
    sheets: dict[int, Sheet] = {}
    origins: dict[int, Origin] = {}
    conflicts: dict[int, Conflict] = {}
    suggestions: dict[int, Suggestion] = {}
    """At most one for each character."""
    weeks: int = 0
    culture: Culture = Culture()
    to_narrate: dict[int, int] = {}
    """For a scene, the number of its newest result, until the GM has told what happens."""

    def rank_using(self, character: int, trait: str) -> int:
        return self.sheet_using(character, trait).trait(trait).rank

    def sheet_using(self, character: int, trait: str) -> Sheet:
        """Give a sheet for using or training this Trait: with it at Poor, if it is unlisted and not common."""
        sheet = self.sheets[character]
        if sheet.base is None and self.culture.is_uncommon(trait) and not sheet.lists(trait):
            return replace(sheet, traits=sheet.traits | {trait: Trait(POOR)})
        return sheet


def engaged(state: State, character: int) -> bool:
    return any(character in conflict.sides for conflict in state.conflicts.values() if not conflict.over)


def with_sheet(state: State, source: State, character: int, seat: int | None) -> State:
    return replace(state, sheets=with_entry(state.sheets, source.sheets, character))
