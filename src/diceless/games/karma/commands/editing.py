"""What the GM does to sheets: making NPCs, editing free of the creation limits, and approving Merits."""

from typing import Annotated

from msgspec.structs import replace

from diceless.games.karma.commands.fields import Whom
from diceless.games.karma.events import Written
from diceless.games.karma.rules.edits import edited
from diceless.games.karma.rules.ranks import AVERAGE
from diceless.games.karma.rules.secrecy import is_open, readers
from diceless.games.karma.state import Sheet, State
from diceless.kit.commands import Command, Hidden, Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, PostedLater, Reply
from diceless.kit.events import GM, Message
from diceless.kit.hidden_npcs import ONCE_IT_APPEARS
from diceless.kit.text.names import listed


class Npc(Command[State], frozen=True, kw_only=True, tag="npc"):
    """Make an NPC. The players learn its name, and nothing else.

    A bare rank covers whatever is not listed; without one, that is Average. With no “karma” it is a mook.
    """

    label = "Make an NPC"
    role = "gm"
    examples = ("npc Ferryman: good, Rowing outstanding, Might excellent, karma 3", "npc The Heir hidden: excellent")
    name: Annotated[str, Subject(help="The NPC's name")]
    hidden: Hidden = False
    ranks: Annotated[
        tuple[str, ...],
        Text(help="One rank for most things, then any exceptions, and any Karma", quotes=True, secret=True),
    ] = ()

    def decide(self, state: State, ctx: Context) -> Decision:
        character = yield from ctx.enrol(self.name, None, self.hidden)
        sheet, done = edited(Sheet(base=AVERAGE), self.ranks)
        yield Written(character.id, sheet)
        if not self.hidden:
            yield Message(ctx.told_of(character), f"{character.name} enters the story.")
        elif not is_open(sheet, ctx, character):
            yield PostedLater(GM, ONCE_IT_APPEARS)
        what = ("a hidden " if self.hidden else "a ") + ("mook" if sheet.karma is None else "major NPC")
        yield Message(readers(sheet, ctx, character), f"{character.name} is {what}: {done or 'Average at everything'}.")


class Set(Command[State], frozen=True, kw_only=True, tag="set"):
    """Edit any sheet, free of the creation limits. Whoever may read that sheet is told.

    “Might poor” and “Law (knowledge) good” set ranks, and a bare rank covers whatever is not listed. (tag), (tank) and
    (plain) mark a Trait. “Law none” removes one. “Golf uses 4” corrects a count, as do wins, losses and weeks.
    “karma 7” sets the pool, and “karma none” makes a mook. There are also “alive”, “dead” and “costs none”.
    """

    label = "Edit a sheet"
    role = "gm"
    examples = ("set Wren: Might poor, Law (knowledge) good, karma 7", "set Wren: Archery uses 4, Lying none")
    name: Whom
    changes: Annotated[tuple[str, ...], Text(help="What changes on the sheet", quotes=True, secret=True)]

    def preview(self, state: State, ctx: Context) -> str:
        done = edited(state.sheets[ctx.character(self.name).id], self.changes)[1]
        return done and f"{done}."

    def decide(self, state: State, ctx: Context) -> Decision:
        character = ctx.character(self.name)
        before = state.sheets[character.id]
        sheet, done = edited(before, self.changes)
        yield Written(character.id, sheet)
        yield Message(told := readers(sheet, ctx, character), f"The GM edits {character.name}: {done}.")
        if sheet.alive != before.alive and told == GM != ctx.told_of(character):
            yield Message(
                ctx.told_of(character), f"{character.name} is {'alive after all' if sheet.alive else 'dead'}."
            )


class Approve(Command[State], frozen=True, kw_only=True, tag="approve"):
    """Approve a character's Merits, so that they can be used in conflicts.

    To turn one down, edit the sheet.
    """

    label = "Approve Merits"
    role = "gm"
    examples = ("approve Wren",)
    name: Whom

    def decide(self, state: State, ctx: Context) -> Decision:
        character = ctx.character(self.name)
        sheet = state.sheets[character.id]
        if not sheet.unapproved:
            yield Reply(f"{character.name} has no Merit that waits for approval.")
            return
        traits = {name: replace(trait, approved=True) for name, trait in sheet.traits.items()}
        yield Written(character.id, replace(sheet, traits=traits))
        yield Message(readers(sheet, ctx, character), f"The GM approves {character.name}'s {listed(sheet.unapproved)}.")
