"""Karma outside conflicts: awards, overruling, and what players ask of the GM."""

from typing import Annotated

from msgspec.structs import replace

from diceless.games.karma.commands.belongings import Revive
from diceless.games.karma.commands.editing import Set
from diceless.games.karma.commands.fields import Whom, the_dead
from diceless.games.karma.events import Suggested, Written
from diceless.games.karma.rules.edits import edited
from diceless.games.karma.rules.lookup import able_sheet
from diceless.games.karma.rules.ranks import FULL_POOL
from diceless.games.karma.rules.secrecy import need_point, readers
from diceless.games.karma.state import State, Suggestion
from diceless.kit.commands import As, Command, Flag, Keyword, Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, FollowUp
from diceless.kit.errors import Refused
from diceless.kit.events import Audience, Message
from diceless.kit.people import Character
from diceless.kit.text.names import listed


def _gain(state: State, ctx: Context, character: Character, why: str) -> Decision:
    sheet = state.sheets[character.id]
    if sheet.karma is None:
        raise Refused(
            f"{character.name} is a mook, with no pool.",
            clicked="Edit its sheet to give it one.",
            typed=f"Give it one with “set {character.name}: karma 1”.",
        )
    karma = min(sheet.karma + 1, FULL_POOL)
    yield Written(character.id, replace(sheet, karma=karma))
    now = f"That makes {karma}." if karma > sheet.karma else f"It is lost, since the pool is full at {FULL_POOL}."
    yield Message(readers(sheet, ctx, character), f"{character.name} earns a point of Karma{why} {now}")


class Award(Command[State], frozen=True, kw_only=True, tag="award"):
    """Reward a bold deed or a bitter setback with a point of Karma, up to a pool of 10."""

    label = "Award a point"
    role = "gm"
    examples = ("award Wren: she went back for the dog",)
    name: Whom
    reason: Annotated[str, Text(help="What earned it")] = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        yield from _gain(
            state, ctx, ctx.character(self.name), f": {ctx.keep(self.reason):sentence}" if self.reason else "."
        )


class Overrule(Command[State], frozen=True, kw_only=True, tag="overrule"):
    """Say no to a fair action or a won goal, for the story's sake, and pay a point of Karma for it.

    To trim an implausible goal before the result, use “reword”, which pays nothing.
    """

    role = "gm"
    examples = ("overrule Wren: the bridge holds", "overrule Wren sparing Ferryman: he goes under, and is not found")
    name: Whom
    sparing: Annotated[str, Keyword(help="Someone whose death this takes back", shown="NAME", choices=the_dead)] = ""
    instead: Annotated[str, Text(help="What happens instead")]

    def decide(self, state: State, ctx: Context) -> Decision:
        character = ctx.character(self.name)
        yield Message(ctx.told_of(character), f"The GM overrules {character.name}: {ctx.keep(self.instead):sentence}")
        if state.sheets[character.id].karma is not None:
            yield from _gain(state, ctx, character, ".")
        if self.sparing:
            yield FollowUp(Revive(name=self.sparing))


def _asker(state: State, ctx: Context, typed: str) -> Character:
    character = ctx.actor(typed)
    if character.seat is None:
        raise Refused(f"{character.name} is an NPC, so the GM need not ask.", typed="Use “say” or “set”.")
    if (earlier := state.suggestions.get(character.id)) and earlier.scene != ctx.scene_for([character]):
        raise Refused(f"{character.name} has a request waiting in another scene. Ask the GM to rule on that first.")
    return character


def _replacement_note(state: State, character: Character) -> str:
    return " This replaces their earlier request." if character.id in state.suggestions else ""


class Suggest(Command[State], frozen=True, kw_only=True, tag="suggest"):
    """Suggest a detail of the scene.

    The GM allows it free, charges the point that you offer, or denies it.
    """

    label = "Suggest a detail"
    examples = ("suggest: a rowing boat is tied to the jetty", "suggest spend: the guard is my cousin")
    spend: Annotated[bool, Flag(help="Offer a point of Karma for it, openly")] = False
    actor: As = ""
    detail: Annotated[str, Text(help="What you would like to be there")]

    def decide(self, state: State, ctx: Context) -> Decision:
        character = _asker(state, ctx, self.actor)
        able_sheet(state, character)
        if self.spend:
            need_point(
                Suggested(character.id, None).apply(state), ctx, character, "Suggest it without offering a point."
            )
        scene = ctx.scene_for([character])
        yield Suggested(character.id, Suggestion(detail := ctx.keep(self.detail), scene, self.spend))
        asks = f"{ctx.acting(character.id)} {'offers a point of Karma, and ' * self.spend}suggests"
        yield Message(Audience(scene=scene), f"{asks}: {detail:sentence}{_replacement_note(state, character)}")


class Claim(Command[State], frozen=True, kw_only=True, tag="claim"):
    """Ask the GM for changes to your sheet.

    They are written as for “set”. A character file claims its growth this way.
    """

    label = "Ask to change ranks"
    examples = ("claim: Archery excellent, karma 8",)
    actor: As = ""
    changes: Annotated[tuple[str, ...], Text(help="What you would like changed", quotes=True)]

    def decide(self, state: State, ctx: Context) -> Decision:
        character = _asker(state, ctx, self.actor)
        _, done = edited(state.sheets[character.id], self.changes)
        scene = ctx.scene_for([character])
        yield Suggested(character.id, Suggestion(asked := ctx.keep(done), scene, changes=self.changes))
        news = f"{character.name} asks the GM for changes to the sheet, which stays as it is until then: {asked}."
        yield Message(Audience(scene=scene), news + _replacement_note(state, character))


def _askers(state: State, ctx: Context) -> list[str]:
    asked = state.suggestions
    return [each.name for each in ctx.known() if each.id in asked and ctx.sees(asked[each.id].scene)]


class SuggestionAnswer(Command[State], frozen=True, kw_only=True):
    role = "gm"
    name: Annotated[str, Subject(help="Whose suggestion, if several wait", choices=_askers)] = ""

    def find(self, state: State, ctx: Context) -> tuple[Character, Suggestion]:
        waiting = _askers(state, ctx)
        if not self.name and len(waiting) != 1:
            raise Refused(f"Say whose suggestion: {listed(waiting, 'or')}." if waiting else "No suggestion is waiting.")
        character = ctx.character(self.name or waiting[0])
        if character.id not in state.suggestions:
            raise Refused(f"{character.name} has no suggestion waiting.")
        return character, state.suggestions[character.id]


def _rule(character: Character, suggestion: Suggestion, verb: str, terms: str) -> Decision:
    yield Suggested(character.id, None)
    what = "request." if suggestion.changes else f"suggestion: {suggestion.text:300 sentence}"
    yield Message(Audience(scene=suggestion.scene), f"The GM {verb} {character.name}'s {what} {terms}")


class Allow(SuggestionAnswer, frozen=True, kw_only=True, tag="allow"):
    """Allow a player's suggestion or claim, free."""

    label = "Allow a suggestion"
    examples = ("allow", "allow Wren")

    def decide(self, state: State, ctx: Context) -> Decision:
        character, suggestion = self.find(state, ctx)
        yield from _rule(character, suggestion, "allows", "It costs nothing.")
        if suggestion.changes:
            yield FollowUp(Set(name=character.name, changes=suggestion.changes))


class Charge(SuggestionAnswer, frozen=True, kw_only=True, tag="charge"):
    """Allow a player's suggestion for the point of Karma that they offered."""

    label = "Allow it for a point"
    examples = ("charge", "charge Wren")

    def decide(self, state: State, ctx: Context) -> Decision:
        character, suggestion = self.find(state, ctx)
        sheet = state.sheets[character.id]
        if not (suggestion.offered and sheet.karma):
            why = "no longer has the point" if suggestion.offered else "offered no point"
            raise Refused(f"{character.name} {why}, so allow it free or deny it.", typed="Use “allow” or “deny”.")
        yield Written(character.id, replace(sheet, karma=sheet.karma - 1))
        yield from _rule(character, suggestion, "allows", f"It costs a point of Karma, which leaves {sheet.karma - 1}.")


class Deny(SuggestionAnswer, frozen=True, kw_only=True, tag="deny"):
    """Turn down a player's suggestion or claim, at no cost to them."""

    label = "Deny a suggestion"
    examples = ("deny", "deny Wren")

    def decide(self, state: State, ctx: Context) -> Decision:
        yield from _rule(*self.find(state, ctx), "denies", "It costs nothing.")
