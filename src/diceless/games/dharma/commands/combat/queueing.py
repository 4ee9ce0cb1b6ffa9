"""Queued moves, for play by post. Only the mover's own side learns of them."""

from typing import Annotated

from diceless.games.dharma.commands import fields
from diceless.games.dharma.events import Queued, Unqueued
from diceless.games.dharma.rules import combat_flow, lookup
from diceless.games.dharma.rules.moves import REST, Move, Position
from diceless.games.dharma.rules.news import dropped_queue, spoken_plan
from diceless.games.dharma.rules.queues import playable, side_seats
from diceless.games.dharma.state import Combat, Plan, State
from diceless.kit.commands import As, Command, Keyword, Number, Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, PostedLater
from diceless.kit.errors import Refused
from diceless.kit.events import Audience, Message
from diceless.kit.text.names import fold

_MOST_QUEUED = 10  # queued moves for one character in one combat


def _to_side(ctx: Context, combat: Combat, who: int, text: str) -> Message:
    return Message(Audience(tuple(sorted({ctx.me.id, *side_seats(ctx, combat, who)}))), text)


def _moves(state: State, ctx: Context) -> list[str]:
    return [*fields.own_techniques(state, ctx), "rest"]


class Queue(Command[State], frozen=True, kw_only=True, tag="queue"):
    """Leave a move to be played on your turn, seen only by your side. Queue several to play them in order.

    If it has become illegal by then, the fallback is played; failing that, the queue stops and you are told.
    A choice that you leave open is made then, for the biggest push your way. Put the fallback's prose in double quotes.
    """

    label = "Queue a move"
    secret = True
    examples = ("queue Look to the Righteous else rest: I quote my teacher", "queue rest")
    technique: Annotated[str, Subject(help="A technique, or a rest", choices=_moves)]
    source: fields.Source = ""
    target: fields.Target = ""
    closing: fields.Closing = ""
    opening: fields.Opening = ""
    fallback: Annotated[
        str,
        Keyword(word="else", help="What to play if that cannot be played", shown="TECHNIQUE", choices=_moves),
    ] = ""
    saying: Annotated[str, Keyword(help="How the fallback is done", shown="HOW", long=True)] = ""
    actor: As = ""
    conflict: Number = None
    how: Annotated[str, Text(help="What your character will do", needed=True)] = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        combat, who = lookup.fighting(state, ctx, self.conflict, self.actor)
        position = lookup.as_mover(combat.position, who)
        move = _read_move(state, ctx, position, self.technique, self.target, self.source, self.closing, self.opening)
        fallback = _read_move(state, ctx, position, self.fallback, "", "", "", "").technique if self.fallback else None
        if move.technique:
            combat_flow.require_account(move.technique, self.how, bool(combat.rung))
        plan = Plan(move, ctx.keep(self.how), fallback, ctx.keep(self.saying))
        if combat.mover == who:
            effect, prose = playable(state, ctx, combat, plan)
            yield from prose
            yield from combat_flow.make_move(state, ctx, combat, effect, ctx.acting(who))
            return
        if len(combat.plans.get(who, ())) >= _MOST_QUEUED:
            raise Refused(f"A queue holds {_MOST_QUEUED} moves. Wait until one is played, or drop the queue.")
        yield Queued(combat.number, who, plan)
        yield PostedLater(Audience(scene=combat.scene), "once it is played")
        yield _to_side(ctx, combat, who, f"{ctx.acting(who)} queues {spoken_plan(ctx, plan)}. Only their side is told.")
        for words, technique in ((plan.how, move.technique), (plan.fallback_how, fallback)):
            if words:  # Without an entry, their writer could not read, edit or erase them.
                by = f"Queued for {ctx.name(who)}'s {technique or 'rest'}"
                yield Message(Audience((ctx.me.id,)), f"{words}", "whisper", by)

    def preview(self, state: State, ctx: Context) -> str:
        combat, who = lookup.fighting(state, ctx, self.conflict, self.actor)
        if combat.mover == who:
            return "Your turn has come, so it is played at once."
        return "It waits for your turn. Until then, only your side knows of it."


def _read_move(state: State, ctx: Context, position: Position, technique: str, *choices: str) -> Move:
    return REST if fold(technique) == "rest" else lookup.read_move(state.pack, ctx, position, technique, *choices)


class Unqueue(fields.AsFighter, frozen=True, kw_only=True, tag="unqueue"):
    """Drop all the moves that you have queued in a combat."""

    label = "Drop the queue"
    secret = True
    examples = ("unqueue",)

    def decide(self, state: State, ctx: Context) -> Decision:
        combat, who = lookup.fighting(state, ctx, self.conflict, self.actor)
        yield Unqueued(combat.number, who)
        yield _to_side(ctx, combat, who, f"{ctx.acting(who)} now has no move queued.")
        yield from dropped_queue(ctx, combat, who)
