"""Before and after the result: reading, rewording, sending back, calling off, and showing what was hidden."""

from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from diceless.games.karma.commands.fields import Declarer, Whom
from diceless.games.karma.events import Cancelled, Reworded, SentBack, Shown, Written
from diceless.games.karma.rules.comparison import ladder
from diceless.games.karma.rules.lookup import may_cancel
from diceless.games.karma.state import Conflict, Culture, State
from diceless.games.karma.views.cards import card, card_panel
from diceless.games.karma.views.sheets import sheet_panel, sheet_view
from diceless.kit.commands import Command, Flag, Number, Subject, Text, characters
from diceless.kit.conflicts import numbered, pick
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.errors import Refused
from diceless.kit.events import Audience, Message
from diceless.kit.people import Character
from diceless.kit.text.names import listed
from diceless.kit.text.plain import plain
from diceless.kit.words import NO_WORDS


def _declarer(state: State, ctx: Context, number: int | None, typed: str) -> tuple[Conflict, Character]:
    character = ctx.character(typed)
    none = f"{character.name} has declared no goal and method in an open conflict."
    conflict = pick(state.conflicts, number, ctx, lambda each: character.id in each.declared, none)
    if character.id not in conflict.declared:
        raise Refused(f"{character.name} has declared no goal and method in conflict #{conflict.number}.")
    return conflict, character


class Status(Command[State], frozen=True, kw_only=True, tag="status"):
    """Read a conflict: by default the newest."""

    label = "Read a conflict"
    role = "anyone"
    reads = True
    examples = ("status", "status #2")
    number: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        conflict = numbered(state.conflicts, self.number, ctx)
        shown = card(state, ctx, conflict)
        data = msgspec.json.decode(msgspec.json.encode(shown))
        if shown.ladder and conflict.result:
            data["decided_by"] = conflict.result.step
        yield Reply(data=data, panels=(card_panel(shown),))


class Reword(Command[State], frozen=True, kw_only=True, tag="reword"):
    """Reword a goal before the result, to trim what is implausible. It pays no Karma."""

    label = "Reword a goal"
    role = "gm"
    examples = ("reword Wren: he lowers the fare", "reword Wren nonlethal: she wings him")
    name: Declarer
    stakes: Annotated[Literal["lethal", "nonlethal"] | None, Flag(help="Change whether the goal kills")] = None
    number: Number = None
    goal: Annotated[str, Text(help="The goal as it now stands")]

    def decide(self, state: State, ctx: Context) -> Decision:
        conflict, character = _declarer(state, ctx, self.number, self.name)
        said = conflict.declared[character.id]
        lethal = self.stakes == "lethal" if self.stakes else said.lethal
        yield Reworded(conflict.number, character.id, replace(said, goal=(goal := ctx.keep(self.goal)), lethal=lethal))
        stakes = " It is lethal." if lethal else " It is no longer lethal." if said.lethal else ""
        news = f"The GM rewords {character.name}'s goal in conflict #{conflict.number}: {goal:quoted}{stakes}"
        yield Message(Audience(scene=conflict.scene), f"{news} Anyone in it may still change course.")


class SendBack(Command[State], frozen=True, kw_only=True, tag="send-back"):
    """Send back a method that makes no sense or lacks its equipment. The conflict waits for a new answer."""

    label = "Send a method back"
    role = "gm"
    examples = ("send-back Wren: your bow is at the bottom of the river",)
    name: Declarer
    number: Number = None
    why: Annotated[str, Text(help="What is wrong with it")] = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        conflict, character = _declarer(state, ctx, self.number, self.name)
        yield SentBack(conflict.number, character.id)
        method, why = conflict.declared[character.id].means, f": {ctx.keep(self.why):sentence}" if self.why else "."
        news = f"The GM sends back {character.name}'s {method} in conflict #{conflict.number}{why}"
        yield Message(Audience(scene=conflict.scene), f"{news} {character.name} must choose again.")


class Cancel(Command[State], frozen=True, kw_only=True, tag="cancel"):
    """Call a conflict off, at no cost.

    A player can call off their own until somebody else has declared in it.
    """

    label = "Call a conflict off"
    examples = ("cancel", "cancel #2")
    number: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        none = "There is no open conflict that you can call off."
        conflict = pick(state.conflicts, self.number, ctx, lambda each: may_cancel(each, ctx), none)
        if not may_cancel(conflict, ctx):
            raise Refused(f"Someone else has declared in conflict #{conflict.number}. Ask the GM to call it off.")
        yield Cancelled(conflict.number)
        news = f"{'The GM' if ctx.is_gm else ctx.me.name} calls off conflict #{conflict.number}, {conflict.title(ctx)}."
        yield Message(Audience(scene=conflict.scene), f"{news} Nobody pays anything.")


class Show(Command[State], frozen=True, kw_only=True, tag="show"):
    """Show the players a conflict's whole comparison, or open an NPC's sheet to them.

    The default is the newest conflict.
    """

    label = "Show the players"
    role = "gm"
    examples = ("show", "show #2", "show Ferryman")
    name: Annotated[str, Subject(help="An NPC whose sheet to open", choices=characters)] = ""
    number: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        if self.name and self.number is not None:
            raise Refused("Show one thing at a time: either an NPC or a conflict.")
        yield from self._sheet(state, ctx) if self.name else self._comparison(state, ctx)

    def _comparison(self, state: State, ctx: Context) -> Decision:
        resolved = {number: each for number, each in state.conflicts.items() if each.result}
        conflict = numbered(resolved if resolved and self.number is None else state.conflicts, self.number, ctx)
        if not conflict.result:
            raise Refused(f"Conflict #{conflict.number} has no result, so there is no comparison to show.")
        yield Shown(conflict.number)
        shown = ladder(conflict, conflict.result, ctx)
        news = f"The GM shows how conflict #{conflict.number} was decided. {shown.explanation}"
        yield Message(Audience(scene=conflict.scene), f"{news} {listed(shown.spenders) or 'Nobody'} spent Karma.")

    def _sheet(self, state: State, ctx: Context) -> Decision:
        character = _npc(ctx, self.name)
        if character.hidden:
            raise Refused(f"{character.name} is still hidden. Reveal them first.", typed="That is “reveal”.")
        sheet = replace(state.sheets[character.id], shown=True)
        yield Written(character.id, sheet)
        ranks = replace(sheet, concept=NO_WORDS, costs=())  # Typed words copied here could not be erased.
        panel = plain(sheet_panel(sheet_view(ranks, Culture(state.culture.uncommon), ctx, character)))
        yield Message(ctx.told_of(character), f"The GM opens {character.name}'s sheet to everyone.\n{panel}")


class Conceal(Command[State], frozen=True, kw_only=True, tag="conceal"):
    """Close an NPC's sheet again, after showing it."""

    label = "Close an NPC's sheet"
    role = "gm"
    examples = ("conceal Ferryman",)
    name: Whom

    def decide(self, state: State, ctx: Context) -> Decision:
        character = _npc(ctx, self.name)
        if ctx.rules["ranks"] == "open":
            raise Refused(
                "Every sheet is open at this table, by a house rule.", typed="Close them with “rule ranks hidden”."
            )
        if not state.sheets[character.id].shown:
            raise Refused(f"{character.name}'s sheet is closed to the players already.")
        yield Written(character.id, replace(state.sheets[character.id], shown=False))
        yield Message(ctx.told_of(character), f"The GM closes {character.name}'s sheet.")


def _npc(ctx: Context, typed: str) -> Character:
    character = ctx.character(typed)
    if character.seat is not None:
        raise Refused(f"{character.name} is a player's character, whose sheet is always open. Name an NPC.")
    return character
