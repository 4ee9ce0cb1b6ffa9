"""Making a player's character, and the limits on a new one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated

from msgspec.structs import replace

from diceless.games.karma.events import Chosen, Written
from diceless.games.karma.rules.lookup import read_item
from diceless.games.karma.rules.ranks import (
    ATTRIBUTE_TOTAL,
    ATTRIBUTES,
    EXCELLENT,
    FIRST_POOL,
    GOOD,
    OUTSTANDING,
    POOR,
    RANKS,
    read_rank,
)
from diceless.games.karma.state import Mark, Sheet, State, Trait, engaged
from diceless.kit.commands import As, Command, For, Keyword, Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.errors import Refused
from diceless.kit.events import Message
from diceless.kit.people import Character
from diceless.kit.text.names import clipped, counted, find, fold, is_quoted, listed, new_name

SOME_ATTRIBUTES = "Might poor, Finesse average, Reason excellent, Intuition good, Willpower good, Charm average"
SOME_TRAITS = "Tracking outstanding, Herbs (knowledge) excellent, Archery good, Wealth (merit) good, Lying poor"
ATTRIBUTES_HELP = "All six, each with a rank, such as “Might poor”"
TRAITS_HELP = "One Outstanding, one Excellent, two Good and one Poor, such as “Law (knowledge) good”"
_MARKS: dict[int, Mark] = {OUTSTANDING: "tag", POOR: "tank"}


def read_attributes(items: Iterable[str], faults: list[str]) -> dict[str, int]:
    """Read a new character's Attributes, and add everything that is wrong with them to `faults`."""
    ranks: dict[str, int] = {}
    for typed in items:
        try:
            item = read_item(typed)
            if not item.name:
                raise Refused(f"“{clipped(typed)}” needs both an Attribute and a rank, such as “Might good”.")
            name = find(item.name, ATTRIBUTES, "Attribute")
            if name in ranks:
                raise Refused(f"{name} is given twice. Keep one.")
            ranks[name] = read_rank(item.value)
        except Refused as fault:
            faults.append(str(fault))
    if high := [name for name, rank in ranks.items() if rank > OUTSTANDING]:
        faults.append(f"No Attribute starts above Outstanding. Lower {listed(high)}.")
    if missing := [name for name in ATTRIBUTES if name not in ranks]:
        faults.append(f"Give a rank to {listed(missing)}.")
        return ranks
    if over := sum(ranks.values()) - ATTRIBUTE_TOTAL:
        fix = f"{counted(abs(over), 'rank')} too {'high. Lower' if over > 0 else 'low. Raise'} some"
        faults.append(f"The Attributes are {fix}: they must add up to one Excellent, two Good, two Average, one Poor.")
    if min(ranks.values()) > POOR:
        faults.append("One Attribute must be Poor or worse.")
    if max(ranks.values()) < EXCELLENT:
        faults.append("One Attribute must be Excellent or better.")
    return {name: ranks[name] for name in ATTRIBUTES}


def read_traits(items: Sequence[str], faults: list[str]) -> dict[str, Trait]:
    """Read a new character's Traits, and add everything that is wrong with them to `faults`."""
    traits: dict[str, Trait] = {}
    for typed in items:
        try:
            item = read_item(typed)
            if not item.name:
                raise Refused(f"“{clipped(typed)}” needs both a name and a rank, such as “Tracking good”.")
            name, rank = new_name(item.name, "Trait's name"), read_rank(item.value)
            if fold(name) in map(fold, traits):
                raise Refused(f"{name} is given twice. Keep one.")
            if fold(name) in map(fold, ATTRIBUTES) and not item.kind and not is_quoted(item.name):
                raise Refused(f"{name} is an Attribute. For a Skill of that name, write “{name} (skill)”.")
            if not POOR <= rank <= OUTSTANDING:
                raise Refused(f"{name} cannot start at {RANKS[rank]}. Choose a rank from Poor to Outstanding.")
            traits[name] = Trait(rank, item.kind or "skill", _MARKS.get(rank, ""), approved=item.kind != "merit")
        except Refused as fault:
            faults.append(str(fault))
    if not items:
        faults.append("Name five Traits: one Outstanding, one Excellent, two Good and one Poor.")
        return traits
    have = Counter(trait.rank for trait in traits.values())
    if have[OUTSTANDING] != 1:
        faults.append(f"Exactly one Trait, the Tag, must be Outstanding; you have {have[OUTSTANDING]}.")
    if have[EXCELLENT] != 1:
        faults.append(f"Exactly one Trait must be Excellent; you have {have[EXCELLENT]}.")
    if not have[POOR]:
        faults.append("One Trait, the Tank, must be Poor; you have 0.")
    if have[GOOD] != (goods := max(have[POOR], 1) + 1):
        faults.append(f"{goods} Traits must be Good; you have {have[GOOD]}. Each extra Poor Trait buys one more.")
    return traits


def _check(faults: list[str]) -> None:
    if faults:
        raise Refused("\n".join(faults))


def _chooser(state: State, ctx: Context, typed: str, part: str) -> Character:
    """Give the character whose Attributes or Traits are being chosen, if they still may be."""
    character = ctx.actor(typed, (each.id for each in ctx.known() if part in state.sheets[each.id].lacks))
    sheet = state.sheets[character.id]
    if character.seat is None:
        raise Refused(f"{character.name} is an NPC. Change its ranks with “set”.")
    if part not in sheet.lacks and (sheet.settled or engaged(state, character.id)):
        raise Refused(f"{character.name} is already in play. Ask the GM to change the sheet with “set”.")
    return character


def _described(chosen: Chosen) -> str:
    attributes = ", ".join(f"{name} {RANKS[rank]}" for name, rank in chosen.attributes.items())
    traits = ", ".join(f"{name} {RANKS[trait.rank]}{_labels(trait)}" for name, trait in chosen.traits.items())
    return " ".join(f"{title}: {text}." for title, text in (("Attributes", attributes), ("Traits", traits)) if text)


def _labels(trait: Trait) -> str:
    labels = [word.title() for word in (trait.kind, trait.mark) if word not in ("", "skill")]
    return f" ({', '.join(labels)})" if labels else ""


def _still_approved(chosen: Chosen, sheet: Sheet) -> Chosen:
    """A Merit that is chosen again, unchanged, keeps the GM's approval."""
    kept = {name: replace(trait, approved=True) for name, trait in chosen.traits.items()}
    return replace(chosen, traits=chosen.traits | {name: t for name, t in kept.items() if sheet.trait(name) == t})


def _choose(state: State, ctx: Context, character: Character, chosen: Chosen, opening: str = "") -> Decision:
    chosen = _still_approved(chosen, state.sheets[character.id])
    yield chosen
    sheet = chosen.apply(state).sheets[character.id]
    news = [opening or f"{character.name} takes shape. {_described(chosen)}"]
    if chosen.traits and sheet.unapproved:
        news.append(f"The GM has yet to approve {listed(sheet.unapproved)}.")
    if not sheet.lacks:
        news.append(f"{character.name} is ready to play, with {sheet.karma or 0} Karma.")
    yield Message(ctx.told_of(character), " ".join(news))
    if sheet.lacks:
        yield Reply(_next_step(sheet))


def _next_step(sheet: Sheet) -> str:
    example = {"attributes": SOME_ATTRIBUTES, "traits": SOME_TRAITS}[sheet.lacks[0]]
    return f"Next, choose the {sheet.lacks[0].title()}. For example, “{sheet.lacks[0]}: {example}”."


def _check_name(ctx: Context, typed: str) -> str:
    name = new_name(typed)
    if any(fold(each.name) == fold(name) for each in ctx.known()):
        raise Refused(f"There is already a character called {name}. Choose another name.")
    return name


class Create(Command[State], frozen=True, kw_only=True, tag="create"):
    """Start a character. Then give “attributes” and “traits”, in either order."""

    examples = ("create Wren: Poacher turned guide",)
    name: Annotated[str, Subject(help="The character's name")]
    seat: For = ""
    concept: Annotated[str, Text(help="Who they are, in a few words")]

    def preview(self, state: State, ctx: Context) -> str:
        return f"{_check_name(ctx, self.name)} starts with {FIRST_POOL} Karma. Attributes and Traits come next."

    def decide(self, state: State, ctx: Context) -> Decision:
        name, seat = ctx.newcomer(self.name, self.seat)
        character = yield from ctx.enrol(name, seat.id)
        sheet = Sheet(ctx.keep(self.concept), FIRST_POOL)
        yield Written(character.id, sheet)
        yield Message(ctx.told_of(character), f"{seat.name} plays {character.name}: {sheet.concept:sentence}")
        yield Reply(_next_step(sheet))


class Attributes(Command[State], frozen=True, kw_only=True, tag="attributes"):
    """Rank a new character's six Attributes.

    Put Body (Might, Finesse), Mind (Reason, Intuition) and Spirit (Willpower, Charm) in order. From the top,
    the pairs are Excellent with Good, Good with Average, and Average with Poor. Then lower any by a rank to raise
    another. None may pass Outstanding, one must stay Poor or worse, and one Excellent or better.
    """

    examples = (f"attributes: {SOME_ATTRIBUTES}",)
    actor: As = ""
    attributes: Annotated[tuple[str, ...], Text(help=ATTRIBUTES_HELP, shown="ATTRIBUTE RANK")]

    def preview(self, state: State, ctx: Context) -> str:
        return _described(self._chosen(_chooser(state, ctx, self.actor, "attributes")))

    def decide(self, state: State, ctx: Context) -> Decision:
        character = _chooser(state, ctx, self.actor, "attributes")
        yield from _choose(state, ctx, character, self._chosen(character))

    def _chosen(self, character: Character) -> Chosen:
        faults: list[str] = []
        chosen = Chosen(character.id, read_attributes(self.attributes, faults), {})
        _check(faults)
        return chosen


class Traits(Command[State], frozen=True, kw_only=True, tag="traits"):
    """Choose all of a new character's Traits.

    One is Outstanding (the Tag), one Excellent, two Good and one Poor (the Tank). Each further Tank buys another Good
    Trait. A Trait is a Skill unless you add (knowledge) or (merit). Whatever you leave out is Average.
    """

    examples = (f"traits: {SOME_TRAITS}",)
    actor: As = ""
    traits: Annotated[tuple[str, ...], Text(help=TRAITS_HELP, shown="TRAIT RANK", quotes=True)]

    def preview(self, state: State, ctx: Context) -> str:
        return _described(self._chosen(_chooser(state, ctx, self.actor, "traits")))

    def decide(self, state: State, ctx: Context) -> Decision:
        character = _chooser(state, ctx, self.actor, "traits")
        yield from _choose(state, ctx, character, self._chosen(character))

    def _chosen(self, character: Character) -> Chosen:
        faults: list[str] = []
        chosen = Chosen(character.id, {}, read_traits(self.traits, faults))
        _check(faults)
        return chosen


class Build(Command[State], frozen=True, kw_only=True, tag="build"):
    """Make a whole character in one go: name, Attributes, Traits and concept."""

    examples = (f"build Wren attributes {SOME_ATTRIBUTES} traits {SOME_TRAITS}: Poacher turned guide",)
    # Every field has a default, so that a half-filled form can be previewed.
    name: Annotated[str, Subject(help="The character's name")] = ""
    attributes: Annotated[tuple[str, ...], Keyword(help=ATTRIBUTES_HELP, shown="ATTRIBUTE RANK")] = ()
    traits: Annotated[tuple[str, ...], Keyword(help=TRAITS_HELP, shown="TRAIT RANK", quotes=True)] = ()
    seat: For = ""
    concept: Annotated[str, Text(help="Who they are, in a few words")] = ""

    def preview(self, state: State, ctx: Context) -> str:
        chosen = self._chosen(ctx)
        return f"{new_name(self.name)} is ready to play. {_described(chosen)}"

    def decide(self, state: State, ctx: Context) -> Decision:
        chosen = self._chosen(ctx)
        name, seat = ctx.newcomer(self.name, self.seat)
        character = yield from ctx.enrol(name, seat.id)
        yield (written := Written(character.id, Sheet(concept := ctx.keep(self.concept), FIRST_POOL)))
        tag, tanks = (
            listed(name for name, each in chosen.traits.items() if each.mark == mark) for mark in _MARKS.values()
        )
        opening = f"{seat.name} plays {character.name}: {concept:sentence} Best at {tag}, and worst at {tanks}."
        yield from _choose(written.apply(state), ctx, character, replace(chosen, character=character.id), opening)

    def _chosen(self, ctx: Context) -> Chosen:
        """Give the ranks, for a character yet to be enrolled, or refuse with one line for each thing that is wrong."""
        faults: list[str] = []
        if blank := [what for what, typed in (("a name", self.name), ("a concept", self.concept)) if not typed.strip()]:
            faults.append(f"Give them {listed(blank)}.")
        try:
            if self.name.strip():
                _check_name(ctx, self.name)
        except Refused as fault:
            faults.append(str(fault))
        chosen = Chosen(0, read_attributes(self.attributes, faults), read_traits(self.traits, faults))
        _check(faults)
        return chosen
