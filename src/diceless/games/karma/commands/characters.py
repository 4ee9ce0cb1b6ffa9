"""Making a player's character, and the limits on a new one."""

from typing import Annotated

from msgspec.structs import replace

from diceless.games.karma.events import Chosen, Written
from diceless.games.karma.rules.creation import (
    _MARKS,
    SOME_ATTRIBUTES,
    SOME_TRAITS,
    check_name,
    choose,
    described,
    next_step,
    read_attributes,
    read_traits,
    refuse_faults,
)
from diceless.games.karma.rules.ranks import (
    FIRST_POOL,
)
from diceless.games.karma.state import Sheet, State, engaged
from diceless.kit.commands import As, Command, For, Keyword, Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.errors import Refused
from diceless.kit.events import Message
from diceless.kit.people import Character
from diceless.kit.text.names import listed, new_name

ATTRIBUTES_HELP = "All six, each with a rank, such as “Might poor”"
TRAITS_HELP = "One Outstanding, one Excellent, two Good and one Poor, such as “Law (knowledge) good”"


def _chooser(state: State, ctx: Context, typed: str, part: str) -> Character:
    """Give the character whose Attributes or Traits are being chosen, if they still may be."""
    character = ctx.actor(typed, (each.id for each in ctx.known() if part in state.sheets[each.id].lacks))
    sheet = state.sheets[character.id]
    if character.seat is None:
        raise Refused(f"{character.name} is an NPC. Change its ranks with “set”.")
    if part not in sheet.lacks and (sheet.settled or engaged(state, character.id)):
        raise Refused(f"{character.name} is already in play. Ask the GM to change the sheet with “set”.")
    return character


class Create(Command[State], frozen=True, kw_only=True, tag="create"):
    """Start a character. Then give “attributes” and “traits”, in either order."""

    examples = ("create Wren: Poacher turned guide",)
    name: Annotated[str, Subject(help="The character's name")]
    seat: For = ""
    concept: Annotated[str, Text(help="Who they are, in a few words")]

    def preview(self, state: State, ctx: Context) -> str:
        return f"{check_name(ctx, self.name)} starts with {FIRST_POOL} Karma. Attributes and Traits come next."

    def decide(self, state: State, ctx: Context) -> Decision:
        name, seat = ctx.newcomer(self.name, self.seat)
        character = yield from ctx.enrol(name, seat.id)
        sheet = Sheet(ctx.keep(self.concept), FIRST_POOL)
        yield Written(character.id, sheet)
        yield Message(ctx.told_of(character), f"{seat.name} plays {character.name}: {sheet.concept:sentence}")
        yield Reply(next_step(sheet))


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
        return described(self._chosen(_chooser(state, ctx, self.actor, "attributes")))

    def decide(self, state: State, ctx: Context) -> Decision:
        character = _chooser(state, ctx, self.actor, "attributes")
        yield from choose(state, ctx, character, self._chosen(character))

    def _chosen(self, character: Character) -> Chosen:
        faults: list[str] = []
        chosen = Chosen(character.id, read_attributes(self.attributes, faults), {})
        refuse_faults(faults)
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
        return described(self._chosen(_chooser(state, ctx, self.actor, "traits")))

    def decide(self, state: State, ctx: Context) -> Decision:
        character = _chooser(state, ctx, self.actor, "traits")
        yield from choose(state, ctx, character, self._chosen(character))

    def _chosen(self, character: Character) -> Chosen:
        faults: list[str] = []
        chosen = Chosen(character.id, {}, read_traits(self.traits, faults))
        refuse_faults(faults)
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
        return f"{new_name(self.name)} is ready to play. {described(chosen)}"

    def decide(self, state: State, ctx: Context) -> Decision:
        chosen = self._chosen(ctx)
        name, seat = ctx.newcomer(self.name, self.seat)
        character = yield from ctx.enrol(name, seat.id)
        yield (written := Written(character.id, Sheet(concept := ctx.keep(self.concept), FIRST_POOL)))
        tag, tanks = (
            listed(name for name, each in chosen.traits.items() if each.mark == mark) for mark in _MARKS.values()
        )
        opening = f"{seat.name} plays {character.name}: {concept:sentence} Best at {tag}, and worst at {tanks}."
        yield from choose(written.apply(state), ctx, character, replace(chosen, character=character.id), opening)

    def _chosen(self, ctx: Context) -> Chosen:
        """Give the ranks, for a character yet to be enrolled, or refuse with one line for each thing that is wrong."""
        faults: list[str] = []
        if blank := [what for what, typed in (("a name", self.name), ("a concept", self.concept)) if not typed.strip()]:
            faults.append(f"Give them {listed(blank)}.")
        try:
            if self.name.strip():
                check_name(ctx, self.name)
        except Refused as fault:
            faults.append(str(fault))
        chosen = Chosen(0, read_attributes(self.attributes, faults), read_traits(self.traits, faults))
        refuse_faults(faults)
        return chosen
