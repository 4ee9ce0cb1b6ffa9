"""Making a player's character, step by step or in one go."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from diceless.games.karma.events import Chosen, Written
from diceless.games.karma.rules import creation
from diceless.games.karma.rules.creation import SOME_ATTRIBUTES, SOME_TRAITS, Faults
from diceless.games.karma.rules.items import Item, read_item
from diceless.games.karma.rules.ranks import FIRST_POOL
from diceless.games.karma.state import Sheet, State, engaged
from diceless.kit.commands import As, Command, For, Keyword, Subject, Text, verb_of
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, MadeReady
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, Message
from diceless.kit.people import Character
from diceless.kit.text.names import clipped, new_name, sentence

ATTRIBUTES_HELP = "All six, each with a rank, such as “Might poor”"
TRAITS_HELP = "One Outstanding, one Excellent, two Good and one Poor, such as “Law (knowledge) good”"
_AN_ATTRIBUTE = "an Attribute and a rank, such as “Might good”"
_A_TRAIT = "a name and a rank, such as “Tracking good”"


def _items(typed: Iterable[str], needs: str, faults: Faults) -> Iterator[Item]:
    """Parse typed ranks, adding the unreadable ones to `faults`. It is lazy, so that faults keep the typed order."""
    for each in typed:
        with faults.collect():
            item = read_item(each)
            if not item.name:
                raise Refused(f"“{clipped(each)}” needs both {needs}.")
            yield item


def _chooser(state: State, ctx: Context, typed: str, part: str) -> Character:
    """Give the character whose Attributes or Traits are being chosen, if they still may be."""
    character = ctx.actor(typed, (each.id for each in ctx.known() if part in state.sheets[each.id].lacks))
    sheet = state.sheets[character.id]
    if character.seat is None:
        raise Refused(f"{character.name} is an NPC, so edit its sheet instead.", typed="That is “set”.")
    if part not in sheet.lacks and (sheet.settled or engaged(state, character.id)):
        raise Refused(
            f"{character.name} is already in play. Ask the GM to change the sheet.",
            typed="You can do that with “claim”.",
        )
    return character


class Create(Command[State], frozen=True, kw_only=True, tag="create"):
    """Start a character, with just a name and a concept.

    Then give “attributes” and “traits”, in either order.
    """

    label = "Start a character"
    makes_character = True
    examples = ("create Wren: Poacher turned guide",)
    name: Annotated[str, Subject(help="The character's name")]
    seat: For = ""
    concept: Annotated[str, Text(help="Who they are, in a few words")]

    def preview(self, state: State, ctx: Context) -> str:
        return f"{creation.check_name(ctx, self.name)} starts with {FIRST_POOL} Karma. Attributes and Traits come next."

    def decide(self, state: State, ctx: Context) -> Decision:
        name, seat = ctx.newcomer(self.name, self.seat)
        character = yield from ctx.enrol(name, seat.id)
        sheet = Sheet(ctx.keep(self.concept), FIRST_POOL)
        yield Written(character.id, sheet)
        yield Message(ctx.told_of(character), f"{seat.name} plays {character.name}: {sheet.concept:sentence}")
        yield creation.next_step(sheet)


class ChoosePart(Command[State], frozen=True, kw_only=True):
    """The base of `attributes` and `traits`, whose verbs are the parts of a sheet that they choose."""

    actor: As = ""

    def ranks(self, character: Character, faults: Faults) -> Chosen:
        raise NotImplementedError

    def preview(self, state: State, ctx: Context) -> str:
        return creation.described(self._checked(state, ctx)[1])

    def decide(self, state: State, ctx: Context) -> Decision:
        yield from creation.choose(state, ctx, *self._checked(state, ctx))

    def _checked(self, state: State, ctx: Context) -> tuple[Character, Chosen]:
        character, faults = _chooser(state, ctx, self.actor, verb_of(type(self))), Faults()
        chosen = self.ranks(character, faults)
        faults.refuse_if_any()
        return character, chosen


class Attributes(ChoosePart, frozen=True, kw_only=True, tag="attributes"):
    """Rank a new character's six Attributes.

    Put Body (Might, Finesse), Mind (Reason, Intuition) and Spirit (Willpower, Charm) in order. From the top,
    the pairs are Excellent with Good, Good with Average, and Average with Poor. Then lower any by a rank to raise
    another. None may pass Outstanding, one must stay Poor or worse, and one Excellent or better.
    """

    label = "Choose Attributes"
    examples = (f"attributes: {SOME_ATTRIBUTES}",)
    attributes: Annotated[tuple[str, ...], Text(help=ATTRIBUTES_HELP, shown="ATTRIBUTE RANK")]

    def ranks(self, character: Character, faults: Faults) -> Chosen:
        items = _items(self.attributes, _AN_ATTRIBUTE, faults)
        return Chosen(character.id, creation.check_attributes(items, faults), {})


class Traits(ChoosePart, frozen=True, kw_only=True, tag="traits"):
    """Choose all of a new character's Traits.

    One is Outstanding (the Tag), one Excellent, two Good and one Poor (the Tank). Each further Tank buys another Good
    Trait. A Trait is a Skill unless you add (knowledge) or (merit). Whatever you leave out is Average.
    """

    label = "Choose Traits"
    examples = (f"traits: {SOME_TRAITS}",)
    traits: Annotated[tuple[str, ...], Text(help=TRAITS_HELP, shown="TRAIT RANK", quotes=True)]

    def ranks(self, character: Character, faults: Faults) -> Chosen:
        return Chosen(character.id, {}, creation.check_traits(_items(self.traits, _A_TRAIT, faults), faults))


class WholeCharacter(Command[State], frozen=True, kw_only=True):
    """The base of `build` and `ready`. Every field has a default, so that a half-filled form can be previewed."""

    name: Annotated[str, Subject(help="The character's name")] = ""
    attributes: Annotated[tuple[str, ...], Keyword(help=ATTRIBUTES_HELP, shown="ATTRIBUTE RANK")] = ()
    traits: Annotated[tuple[str, ...], Keyword(help=TRAITS_HELP, shown="TRAIT RANK", quotes=True)] = ()
    concept: Annotated[str, Text(help="Who they are, in a few words")] = ""

    def preview(self, state: State, ctx: Context) -> str:
        chosen = self.chosen(ctx)
        return f"{new_name(self.name)} is ready to play. {creation.described(chosen)}"

    def chosen(self, ctx: Context) -> Chosen:
        faults = Faults()
        attributes, traits = _items(self.attributes, _AN_ATTRIBUTE, faults), _items(self.traits, _A_TRAIT, faults)
        return creation.check_character(ctx, self.name, self.concept, attributes, traits, faults)


class Build(WholeCharacter, frozen=True, kw_only=True, tag="build"):
    """Make a whole character in one go: name, Attributes, Traits and concept."""

    label = "Build a character"
    examples = (f"build Wren attributes {SOME_ATTRIBUTES} traits {SOME_TRAITS}: Poacher turned guide",)
    seat: For = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        chosen = self.chosen(ctx)
        name, seat = ctx.newcomer(self.name, self.seat)
        yield from creation.build(state, ctx, name, seat, self.concept, chosen)


class Ready(WholeCharacter, frozen=True, kw_only=True, tag="ready"):
    """Make a ready character of this table's own, which any player can take."""

    label = "New ready character"
    role = "gm"
    examples = (f"ready Wren attributes {SOME_ATTRIBUTES} traits {SOME_TRAITS}: Poacher turned guide",)

    def decide(self, state: State, ctx: Context) -> Decision:
        chosen, name = self.chosen(ctx), new_name(self.name)
        ctx.check_not_posing(name)
        about = f"{sentence(clipped(self.concept, 200))} {creation.best_and_worst(chosen)}"
        file = {"name": name, "concept": self.concept, "about": about}
        yield MadeReady(file | creation.ranks_in_file(chosen.attributes, chosen.traits))
        yield Message(EVERYONE, f"{name} is a new ready character, for any player to take.")
