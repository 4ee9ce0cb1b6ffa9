"""What the table does without a command: picking a number by difficulty, queued moves, and NPCs' own moves."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from diceless.games.dharma.pack.model import Strength
from diceless.games.dharma.rules import combat_flow, difficulty, moves
from diceless.games.dharma.rules.characters import strength_of
from diceless.games.dharma.rules.queues import run_next
from diceless.games.dharma.solver import ask
from diceless.games.dharma.state import Combat, State
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.game import Automatic

UNATTENDED = 20  # rounds that a combat without a last round goes on by itself

Decide = Callable[[Context], Decision]


def automatic(state: State, ctx: Context) -> Automatic | None:
    for combat in state.combats.values():
        if combat.over:
            continue
        if (who := combat.mover) is None:
            if combat.automatic_number:
                return partial(_work_out_number, state, combat, difficulty.players_side(ctx, combat.position))
        elif combat.plans.get(who) and not (combat.barred or combat.rethinking):
            return partial(_run_queue, state, combat, who)
        elif strength := strength_of(state, ctx, who):
            return partial(_npc_move, state, combat, who, strength)
    return None


def _work_out_number(state: State, combat: Combat, side: int) -> Decide:
    number, share = difficulty.work_out(state.pack, combat, side)
    position = replace(combat.position, number=number)
    said = f"The number is {number}."
    if combat.level not in (None, rated := difficulty.rating(share)):
        said += f" The table found no {combat.level} one: this one is {rated}."
    return lambda ctx: combat_flow.start(state, ctx, combat, position, said)


def _run_queue(state: State, combat: Combat, who: int) -> Decide:
    return lambda ctx: run_next(state, ctx, combat, who)


def _npc_move(state: State, combat: Combat, who: int, strength: Strength) -> Decide:
    position = combat.position
    if position.last_round is None and position.round > combat.attended + UNATTENDED:
        why = f"It has gone on by itself for {UNATTENDED} rounds, so the combat is called on points."
        return lambda ctx: combat_flow.place(state, ctx, combat, moves.called(position), why)
    move = ask.choose(state.pack, position, strength, combat.barred)

    def decide(ctx: Context) -> Decision:
        yield combat_flow.stock_line(state, ctx, combat, move)
        effect = moves.effect_of(state.pack, position, move)
        yield from combat_flow.make_move(state, ctx, combat, effect, ctx.name(who), itself=True)

    return decide
