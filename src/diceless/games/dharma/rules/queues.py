"""Playing a queued move once its turn comes."""

from msgspec.structs import replace

from diceless.games.dharma.events import Unqueued
from diceless.games.dharma.pack.model import Pack
from diceless.games.dharma.rules import choices, combat_flow, lookup, moves
from diceless.games.dharma.rules.moves import Effect, Move, Position
from diceless.games.dharma.rules.news import dropped_queue
from diceless.games.dharma.rules.vetoes import may_use
from diceless.games.dharma.state import Combat, Plan, State
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.events import Message


def side_seats(ctx: Context, combat: Combat, who: int) -> set[int]:
    return {ctx.owner(each).id for each in combat.position.allies(who)}


def filled_in(state: State, ctx: Context, combat: Combat, partial_move: Move) -> Effect:
    """Fill in the choices that a queued move or a standing order left open."""
    position = combat.position
    if not may_use(ctx, combat, partial_move.technique):
        raise Refused(f"{partial_move.technique} was vetoed this turn.")
    pack = state.pack
    if partial_move.technique and partial_move.technique not in pack.techniques:  # Its adding has been undone.
        raise Refused(f"{partial_move.technique} is no longer in the pack.")
    return choices.likeliest(pack, position, partial_move) or lookup.matches(pack, ctx, position, partial_move)[0]


def foreseen(pack: Pack, combat: Combat, who: int) -> Position:
    """Give the position in which a fighter's next move would be made: after their queue, if nobody else moved."""
    position = lookup.as_mover(combat.position, who)
    for plan in () if who == combat.mover else combat.plans.get(who, ()):
        tried = (plan.move,) if plan.fallback is None else (plan.move, Move(plan.fallback))
        known = (each for each in tried if not each.technique or each.technique in pack.techniques)
        if effect := next(filter(None, (choices.likeliest(pack, position, each) for each in known)), None):
            position = replace(position, closed=moves.closed_after(position, effect))
    return position


def playable(state: State, ctx: Context, combat: Combat, plan: Plan) -> tuple[Effect, list[Message]]:
    """Give a queued move, or else its fallback, with the prose to post. Refuse if neither is legal now."""
    try:
        effect, how = filled_in(state, ctx, combat, plan.move), plan.how
    except Refused as refusal:
        if plan.fallback is None:
            raise
        try:
            effect = filled_in(state, ctx, combat, Move(plan.fallback))
        except Refused:
            raise refusal from None
        how = plan.fallback_how
    if not how and (effect.move.technique or plan.move.technique):
        return effect, [combat_flow.stock_line(state, ctx, combat, effect.move)]
    return effect, combat_flow.post(ctx, combat, combat.position.on_turn, how)


def run_next(state: State, ctx: Context, combat: Combat, who: int) -> Decision:
    """Play the mover's first queued move, or stop the queue and hand its prose back."""
    plan = combat.plans[who][0]
    try:
        if any(ctx.joined_since(combat.scene, each) for each in plan.words):
            raise Refused(f"Someone has joined {ctx.scenes[combat.scene].name} since you wrote it.")
        effect, prose = playable(state, ctx, combat, plan)
    except Refused as refusal:
        yield Unqueued(combat.number, who)
        why = f"{ctx.name(who)}'s queue has stopped, and it is their turn. {refusal.for_buttons}"
        yield from dropped_queue(ctx, combat, who, why)
        return
    yield from (replace(each, by=each.by and ctx.name(who), author=ctx.owner(who).id) for each in prose)
    yield from combat_flow.make_move(state, ctx, combat, effect, ctx.name(who), itself=True, queued=True)
