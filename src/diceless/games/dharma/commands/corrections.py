"""What only the GM changes: natures, sheets, who plays itself, and a running combat."""

from typing import Annotated, Any, Literal

from msgspec.structs import replace

from diceless.games.dharma.commands import fields
from diceless.games.dharma.events import SheetWritten
from diceless.games.dharma.pack.model import OTHER_KIND, Nature, Strength
from diceless.games.dharma.rules import combat_flow, lookup, moves, news
from diceless.games.dharma.rules.challenges import in_range
from diceless.games.dharma.rules.characters import imbalance, nature_of
from diceless.games.dharma.state import DRIFT, Sheet, State
from diceless.kit.commands import Command, Flag, Keyword, Number, Subject, Text, characters, npc_names
from diceless.kit.conflicts import running, visible
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.events import Message
from diceless.kit.text.names import find, listed, new_name

Name = Annotated[str, Subject(help="The character", choices=characters)]


class GmCommand(Command[State], frozen=True, kw_only=True):
    role = "gm"


class ChangeNature(GmCommand, frozen=True, kw_only=True, tag="nature"):
    """Change a character's nature. Their drift starts again."""

    label = "Change a nature"
    examples = ("nature Bandu awake",)
    name: Name
    nature: Annotated[Nature, Flag(help="The new nature")]

    def decide(self, state: State, ctx: Context) -> Decision:
        who = ctx.character(self.name)
        sheet = state.sheets[who.id]
        if sheet.nature == self.nature:
            raise Refused(f"{who.name} is {nature_of(self.nature)} already. Name another nature.")
        yield SheetWritten(who.id, replace(sheet, nature=self.nature, drift=0, gained=""))
        drift = " Their drift starts again from 0." if sheet.drift else ""
        yield Message(ctx.told_of(who), f"The GM rules that {who.name} is now {nature_of(self.nature)}.{drift}")


class Set(GmCommand, frozen=True, kw_only=True, tag="set"):
    """Correct a sheet, free of the creation rules. Everyone who knows the character is told."""

    label = "Edit a sheet"
    examples = ("set Asha add Scorn remove Hatred", "set Asha alive drift 1", "set River Demon: Hatred, Greed")
    name: Name
    add: Annotated[tuple[str, ...], Keyword(help="Qualities to add", shown="QUALITY", choices=fields.qualities)] = ()
    remove: Annotated[
        tuple[str, ...], Keyword(help="Qualities to remove", shown="QUALITY", choices=fields.qualities)
    ] = ()
    life: Annotated[Literal["alive", "dead"] | None, Flag(help="Overrule a death, or rule one")] = None
    drift: Annotated[int | None, Keyword(help="Challenges against their nature, from 0 to 2", shown="N")] = None
    earned: Annotated[int | None, Keyword(help="Qualities that they may still pick", shown="N")] = None
    background: Annotated[
        str, Keyword(help="Their background, which changes no quality", shown="NAME", choices=fields.backgrounds)
    ] = ""
    gear: Annotated[str, Keyword(help="What they carry")] = ""
    qualities: Annotated[
        tuple[str, ...], Text(help="All their qualities", shown="quality", choices=fields.qualities, long=False)
    ] = ()

    def decide(self, state: State, ctx: Context) -> Decision:
        who = ctx.character(self.name)
        old = state.sheets[who.id]
        sheet = replace(old, qualities=self._qualities(state, old), **self._details(state, old))
        gained = listed(name for name in sheet.qualities if name not in old.qualities)
        lost = listed(name for name in old.qualities if name not in sheet.qualities)
        changes = [f"{verb} {names}" for verb, names in (("gains", gained), ("loses", lost)) if names]
        for before, now, words in (
            (old.alive, sheet.alive, f"is {self.life}"),
            (old.drift, sheet.drift, f"has drift {sheet.drift} instead of {old.drift}"),
            (old.earned, sheet.earned, f"has {len(sheet.earned)} still to choose"),
            (old.background, sheet.background, f"has the background {sheet.background}"),
            (old.gear, sheet.gear, f"carries {sheet.gear}"),
        ):
            changes += [words] if before != now else []
        if not changes:
            raise Refused(f"That changes nothing on {who.name}'s sheet.", typed="“help set” shows what can be set.")
        warning = imbalance(state.pack, who.name, sheet) if sheet.qualities != old.qualities else ""
        yield Message(ctx.told_of(who), f"The GM corrects a sheet: {who.name} {'; '.join(changes)}. {warning}".strip())
        yield from combat_flow.write_sheet(state, ctx, who.id, sheet)

    def _qualities(self, state: State, old: Sheet) -> tuple[str, ...]:
        whole, add, remove = (lookup.qualities(state.pack, each) for each in (self.qualities, self.add, self.remove))
        held = tuple(name for name in dict.fromkeys((*(whole or old.qualities), *add)) if name not in remove)
        return old.qualities if set(held) == set(old.qualities) else held

    def _details(self, state: State, old: Sheet) -> dict[str, Any]:
        details: dict[str, Any] = {}
        if self.life and old.alive != (self.life == "alive"):
            details["died"] = state.day if old.alive else None
        if self.drift is not None:
            if self.drift not in range(DRIFT):
                raise Refused("Drift is 0, 1 or 2.", typed="To let them pick a quality, use “earned 1”.")
            details["drift"] = self.drift
        if self.earned is not None:
            if old.nature == "object" or not 0 <= self.earned <= len(state.pack.qualities):
                raise Refused("They cannot have earned that many. Give 0 or a few, or add the qualities yourself.")
            details["earned"] = (OTHER_KIND[old.nature],) * self.earned
        if self.background:
            details["background"] = find(self.background, state.pack.backgrounds, "background")
        if self.gear:
            details["gear"] = new_name(self.gear, "piece of gear")
        return details


class Auto(GmCommand, frozen=True, kw_only=True, tag="auto"):
    """Let an NPC or object play itself, so that nobody waits for you. It never kills."""

    label = "Let an NPC play itself"
    examples = ("auto River Demon", "auto River Demon strength master", "auto River Demon off")
    name: Annotated[str, Subject(help="The NPC", choices=npc_names)]
    strength: Annotated[Strength, Keyword(help="A novice is hasty; a master plays its best")] = "adept"
    off: Annotated[bool, Flag(help="Play it yourself again")] = False

    def decide(self, state: State, ctx: Context) -> Decision:
        who = ctx.character(self.name)
        if who.seat is not None:
            raise Refused(f"{who.name} is a player's character. They can queue moves, or you can act for them.")
        yield SheetWritten(who.id, replace(state.sheets[who.id], strength=None if self.off else self.strength))
        plays = "is played by the GM again" if self.off else f"now plays itself, at {self.strength} strength"
        yield Message(ctx.told_of(who), f"{who.name} {plays}.")


class Correct(GmCommand, frozen=True, kw_only=True, tag="correct"):
    """Correct a running combat: its number, or which of a character's qualities are closed."""

    label = "Correct a combat"
    examples = ("correct number 3", "correct Asha open Right Speech close Hatred")
    name: Annotated[str, Subject(help="Whose qualities to open or close", choices=fields.fighters)] = ""
    number: Annotated[int | None, Keyword(help="The number, from -14 to 14", shown="N")] = None
    open: Annotated[tuple[str, ...], Keyword(help="Qualities to open", shown="QUALITY", choices=fields.in_combat)] = ()
    close: Annotated[
        tuple[str, ...], Keyword(help="Qualities to close", shown="QUALITY", choices=fields.in_combat)
    ] = ()
    conflict: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        if not running(state.combats, ctx) and any(each.position.end for each in visible(state.combats, ctx)[-1:]):
            raise Refused("The combat is over. If a wrong number ended it, undo that.")
        if self.open or self.close:
            if not self.name:
                raise Refused("Say whose qualities those are.", typed="For example, “correct Asha open Right Speech”.")
            combat, who = lookup.fighting(state, ctx, self.conflict, self.name)
            position = lookup.begun(combat).position
            held, what = position.fighters[who].qualities, f"quality of {ctx.name(who)}"
            opened, closed = ({find(each, held, what) for each in typed} for typed in (self.open, self.close))
            position = combat_flow.with_closed(position, who, {*position.closed_names(who), *closed} - opened)
            changes = [f"{ctx.name(who)} has {listed(position.closed_names(who)) or 'nothing'} closed"]
        else:
            combat, changes = lookup.underway(state, ctx, self.conflict), []
            position = combat.position
        if self.number is not None:
            changes.append(f"the number is {in_range(self.number)} instead of {position.number}")
            position = replace(position, number=self.number)
        if position == combat.position:
            raise Refused("That changes nothing. Give another number, or someone's qualities to open or close.")
        yield from combat_flow.place(state, ctx, combat, position, f"The GM corrects the combat: {'; '.join(changes)}.")


class Call(GmCommand, frozen=True, kw_only=True, tag="call"):
    """End a combat now, and decide it on points."""

    label = "Call it on points"
    examples = ("call", "call #2")
    conflict: Number = None

    def preview(self, state: State, ctx: Context) -> str:
        combat = lookup.underway(state, ctx, self.conflict)
        return news.result(ctx, replace(combat, position=moves.called(combat.position)))

    def decide(self, state: State, ctx: Context) -> Decision:
        combat = lookup.underway(state, ctx, self.conflict)
        yield from combat_flow.place(
            state, ctx, combat, moves.called(combat.position), "The GM calls the combat on points."
        )
