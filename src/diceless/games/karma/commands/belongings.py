"""The parts of a sheet that have no rank: concept, equipment, and what a saved life has cost."""

from collections.abc import Iterable
from typing import Annotated

from msgspec.structs import replace

from diceless.games.karma.commands.fields import Whom, the_dead
from diceless.games.karma.events import Written
from diceless.games.karma.rules.ranks import PATHETIC, RANKS, Attribute
from diceless.games.karma.rules.secrecy import readers
from diceless.games.karma.state import State
from diceless.kit import limits
from diceless.kit.commands import As, Command, Flag, Keyword, Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, FollowUp
from diceless.kit.errors import Refused
from diceless.kit.events import Message
from diceless.kit.text.names import find, listed, new_name, sentence, spelling


class Concept(Command[State], frozen=True, kw_only=True, tag="concept"):
    """Reword a character's concept."""

    label = "Reword a concept"
    examples = ("concept: Guide with a price on her head",)
    actor: As = ""
    concept: Annotated[str, Text(help="Who they are, in a few words")]

    def decide(self, state: State, ctx: Context) -> Decision:
        character = ctx.actor(self.actor)
        sheet = replace(state.sheets[character.id], concept=ctx.keep(self.concept))
        yield Written(character.id, sheet)
        news = f"{ctx.acting(character.id)} has a new concept: {sheet.concept:sentence}"
        yield Message(readers(sheet, ctx, character), news)


def _distinct(things: Iterable[str]) -> tuple[str, ...]:
    equipment = tuple({spelling(each): each for each in things}.values())
    if len(equipment) > limits.LIST:
        raise Refused(f"A sheet holds at most {limits.LIST} belongings. Take some off first.")
    return equipment


class Equip(Command[State], frozen=True, kw_only=True, tag="equip"):
    """Add ordinary equipment to the sheet, free. It allows a method, and adds no rank.

    Anything unusual for the campaign is a Merit instead, and so, at Good, is anything beyond the character's Wealth.
    """

    label = "Add belongings"
    examples = ("equip: longbow, snare wire",)
    actor: As = ""
    things: Annotated[tuple[str, ...], Text(help="What they carry or own, with commas between")]

    def decide(self, state: State, ctx: Context) -> Decision:
        character = ctx.actor(self.actor)
        sheet = state.sheets[character.id]
        things = [new_name(each, "item") for each in self.things]
        equipment = _distinct((*sheet.equipment, *things))
        yield Written(character.id, replace(sheet, equipment=equipment))
        yield Message(readers(sheet, ctx, character), f"{ctx.acting(character.id)} has {listed(things)}.")


def _carried(state: State, ctx: Context) -> list[str]:
    carried = (thing for each in ctx.known() if ctx.controls(each) for thing in state.sheets[each.id].equipment)
    return list(dict.fromkeys(carried))


class Unequip(Command[State], frozen=True, kw_only=True, tag="unequip"):
    """Take equipment off the sheet."""

    label = "Remove belongings"
    examples = ("unequip: snare wire",)
    actor: As = ""
    things: Annotated[tuple[str, ...], Text(help="What they no longer have", choices=_carried)]

    def decide(self, state: State, ctx: Context) -> Decision:
        character = ctx.actor(self.actor)
        sheet = state.sheets[character.id]
        gone = dict.fromkeys(find(each, sheet.equipment, "item") for each in self.things)
        yield Written(character.id, replace(sheet, equipment=tuple(e for e in sheet.equipment if e not in gone)))
        news = f"{ctx.acting(character.id)} no longer has {listed(gone, 'or')}."
        yield Message(readers(sheet, ctx, character), news)


class Describe(Command[State], frozen=True, kw_only=True, tag="describe"):
    """Change a character's concept, their whole list of belongings, or both."""

    label = "Concept and belongings"
    examples = ("describe carrying longbow, snare wire: Guide with a price on her head", "describe empty-handed")
    actor: As = ""
    carrying: Annotated[tuple[str, ...], Keyword(help="Their belongings, with commas between", shown="THING")] = ()
    empty_handed: Annotated[bool, Flag(help="They have no belongings", unasked=True)] = False
    concept: Annotated[str, Text(help="Who they are, in a few words")] = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        character = ctx.actor(self.actor)
        sheet = state.sheets[character.id]
        equipment = _distinct(new_name(each, "item") for each in self.carrying)
        if not (self.concept or equipment or self.empty_handed):
            raise Refused("Give a concept or some belongings.")
        if equipment or self.empty_handed:
            yield Written(character.id, replace(sheet, equipment=equipment))
            news = f"{ctx.acting(character.id)} now has {listed(equipment) or 'no belongings'}."
            yield Message(readers(sheet, ctx, character), news)
        if self.concept:
            yield FollowUp(Concept(actor=character.name, concept=self.concept))


class Cost(Command[State], frozen=True, kw_only=True, tag="cost"):
    """Record what a saved life has cost, such as weeks laid up or an Attribute lowered for good."""

    label = "Record a cost"
    role = "gm"
    examples = ("cost Wren lowering Finesse: a stiff knee", "cost Wren: six weeks in bed")
    name: Whom
    lowering: Annotated[Attribute | None, Keyword(help="An Attribute that drops one rank", shown="ATTRIBUTE")] = None
    cost: Annotated[str, Text(help="How they survived, and what it left")]

    def decide(self, state: State, ctx: Context) -> Decision:
        character = ctx.character(self.name)
        sheet = state.sheets[character.id]
        if len(sheet.costs) >= limits.LIST:
            raise Refused(
                f"A sheet holds at most {limits.LIST} costs. Clear them first.", typed="That is “set NAME: costs none”."
            )
        cost = sentence(self.cost)
        if self.lowering:
            if (rank := sheet.attribute(self.lowering)) == PATHETIC:
                raise Refused(f"{character.name}'s {self.lowering} is Pathetic already. Choose another cost.")
            sheet = replace(sheet, attributes=sheet.attributes | {self.lowering: rank - 1}, settled=True)
            cost += f" {self.lowering} drops from {RANKS[rank]} to {RANKS[rank - 1]}."
        kept = ctx.keep(cost)
        yield Written(character.id, replace(sheet, costs=(*sheet.costs, kept), owes=max(sheet.owes - 1, 0)))
        yield Message(readers(sheet, ctx, character), f"What living has cost {character.name}: {kept}")


class Revive(Command[State], frozen=True, kw_only=True, tag="revive"):
    """Overrule a death.

    If that takes away a goal that a player won, use “overrule”, which pays them a point.
    """

    role = "gm"
    examples = ("revive Wren: the river throws her up on a sandbank",)
    name: Annotated[str, Subject(help="Who lives after all", choices=the_dead)]
    how: Annotated[str, Text(help="How they survive")] = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        character = ctx.character(self.name)
        sheet = state.sheets[character.id]
        if sheet.alive:
            raise Refused(f"{character.name} is alive, so there is no death to overrule.")
        yield Written(character.id, replace(sheet, alive=True))
        how = f": {ctx.keep(self.how):sentence}" if self.how else "."
        yield Message(ctx.told_of(character), f"The GM rules that {character.name} is alive after all{how}")
