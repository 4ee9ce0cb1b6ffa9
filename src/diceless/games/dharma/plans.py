"""Queued moves, for play by post. Only the mover's own side learns of them."""

from typing import Annotated

from msgspec.structs import replace

from diceless.games.dharma import fields, lookup, play
from diceless.games.dharma.events import Queued, Unqueued
from diceless.games.dharma.moves import REST, Effect, Move, Position
from diceless.games.dharma.state import Combat, Plan, State
from diceless.games.dharma.turns import allowed, needs_account
from diceless.games.dharma.words import spoken
from diceless.kit.commands import As, Command, Keyword, Number, Subject, Text
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, PostedLater
from diceless.kit.errors import Refused
from diceless.kit.events import Audience, Tell
from diceless.kit.names import fold

MOST = 10  # queued moves for one character in one combat


def side_seats(at: Context, combat: Combat, who: int) -> set[int]:
    return {at.owner(each).id for each in combat.position.side(combat.position.fighters[who].side)}


def _to_side(at: Context, combat: Combat, who: int, text: str) -> Tell:
    return Tell(Audience(tuple(sorted({at.me.id, *side_seats(at, combat, who)}))), text)


def worded(at: Context, plan: Plan) -> str:
    return spoken(plan.move, at.name) + ("" if plan.fallback is None else f", or else {plan.fallback or 'rest'}")


def _strongest(state: State, at: Context, combat: Combat, wished: Move) -> Effect:
    """Settle the choices that a queued move left open, by the biggest push its own way."""
    position = combat.position
    if not allowed(at, combat, wished.technique):
        raise Refused(f"{wished.technique} was vetoed this turn.")
    way = position.direction(position.order[position.turn])
    return max(lookup.ways(state.pack, at, position, wished), key=lambda each: each.push * way)


def _playable(state: State, at: Context, combat: Combat, plan: Plan) -> tuple[Effect, list[Tell]]:
    """Give the move that a plan comes to now, with its prose, or refuse it."""
    who = combat.position.order[combat.position.turn]
    try:
        effect, how = _strongest(state, at, combat, plan.move), plan.how
    except Refused as refusal:
        if plan.fallback is None:
            raise
        try:
            effect = _strongest(state, at, combat, Move(plan.fallback))
        except Refused:
            raise refusal from None
        how = plan.fallback_how
    unexplained = not how and (effect.move.technique or plan.move.technique)
    return effect, [play.stock_line(state, at, combat, effect.move)] if unexplained else play.post(at, combat, who, how)


def run_next(state: State, at: Context, combat: Combat, who: int) -> Decision:
    """Play the mover's first queued move, or stop the queue and hand its prose back."""
    plans = combat.plans[who]
    try:
        effect, prose = _playable(state, at, combat, plans[0])
    except Refused as refusal:
        yield Unqueued(combat.number, who)
        dropped = "; ".join(worded(at, each) + (f" (“{each.how}”)" if each.how else "") for each in plans)
        text = f"{at.name(who)}'s queue has stopped, and it is their turn. {refusal} It held: {dropped}."
        yield Tell(Audience((at.owner(who).id,)), text)
        return
    yield from (replace(each, by=each.by and at.name(who), author=at.owner(who).id) for each in prose)
    yield from play.make_move(state, at, combat, effect, at.name(who), itself=True, queued=True)


def _moves(state: State, at: Context) -> list[str]:
    return [*fields.own_techniques(state, at), "rest"]


class Queue(Command[State], frozen=True, kw_only=True, tag="queue"):
    """Leave a move to be played on your turn, seen only by your side. Queue several to play them in order.

    If it has become illegal by then, the fallback is played; failing that, the queue stops and you are told.
    A choice that you leave open goes to the biggest push your way.
    """

    secret = True
    examples = ("queue Look to the Righteous else rest: I quote my teacher", "queue rest")
    technique: Annotated[str, Subject(help="A technique, or “rest”", choices=_moves)]
    source: fields.Source = ""
    target: fields.Target = ""
    closing: fields.Closing = ""
    opening: fields.Opening = ""
    fallback: Annotated[
        str,
        Keyword(word="else", help="What to play if that cannot be played", shown="TECHNIQUE", choices=_moves),
    ] = ""
    saying: Annotated[str, Keyword(help="How the fallback is done, in double quotes", shown="HOW", long=True)] = ""
    actor: As = ""
    conflict: Number = None
    how: Annotated[str, Text(help="What your character will do", needed=True)] = ""

    def decide(self, state: State, at: Context) -> Decision:
        combat, who = lookup.fighting(state, at, self.conflict, self.actor)
        position = lookup.as_mover(combat.position, who)
        move = _wished(state, at, position, self.technique, self.target, self.source, self.closing, self.opening)
        fallback = _wished(state, at, position, self.fallback, "", "", "", "").technique if self.fallback else None
        if move.technique:
            needs_account(combat, move.technique, self.how)
        plan = Plan(move, at.keep(self.how), fallback, at.keep(self.saying))
        if combat.mover == who:
            effect, prose = _playable(state, at, combat, plan)
            yield from prose
            yield from play.make_move(state, at, combat, effect, at.acting(who))
            return
        if len(combat.plans.get(who, ())) >= MOST:
            raise Refused(f"A queue holds {MOST} moves. Wait until one is played, or start again with “unqueue”.")
        yield Queued(combat.number, who, plan)
        yield PostedLater(Audience(scene=combat.scene))
        yield _to_side(at, combat, who, f"{at.acting(who)} queues {worded(at, plan)}. Only their side is told.")


def _wished(state: State, at: Context, position: Position, technique: str, *choices: str) -> Move:
    return REST if fold(technique) == "rest" else lookup.wish(state.pack, at, position, technique, *choices)


class Unqueue(Command[State], frozen=True, kw_only=True, tag="unqueue"):
    """Drop all the moves that you have queued in a combat."""

    secret = True
    examples = ("unqueue",)
    actor: As = ""
    conflict: Number = None

    def decide(self, state: State, at: Context) -> Decision:
        combat, who = lookup.fighting(state, at, self.conflict, self.actor)
        yield Unqueued(combat.number, who)
        yield _to_side(at, combat, who, f"{at.acting(who)} now has no move queued.")
