"""Moves as buttons."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from diceless.games.dharma.pack.model import Pack
from diceless.games.dharma.rules import choices, lookup
from diceless.games.dharma.rules.choices import Option
from diceless.games.dharma.rules.moves import Move, Position
from diceless.games.dharma.state import Combat, State
from diceless.games.dharma.views.descriptions import describe, forecast
from diceless.kit.context import Context
from diceless.kit.display import Offer

SUMMON = Offer("Summon an opponent", "summon", ask=("auto", "hidden"))


def addressed(ctx: Context, combat: Combat, who: int) -> dict[str, Any]:
    """Give the fields that say who acts, and in which combat."""
    return {"actor": ctx.name(who), "conflict": combat.number}


def for_move(pack: Pack, ctx: Context, combat: Combat, move: Move, label: str) -> Offer:
    """Offer the mover a move with its choices. One that has a single answer is left out."""
    position, so_far = combat.position, Move(move.technique)
    values = addressed(ctx, combat, position.on_turn)
    if not move.technique:
        return Offer(label, "rest", values)
    values["technique"] = move.technique
    for choice in choices.CHOICES:
        value = getattr(move, choice)
        if value and choices.has_several(pack, position, so_far, choice):
            values[choice] = lookup.shown(ctx, value)
        so_far = replace(so_far, **{choice: value})
    return _to_play(combat, position.on_turn, label, values, (), "")


def for_technique(state: State, ctx: Context, combat: Combat, position: Position, option: Option, label: str) -> Offer:
    """Offer the position's mover a technique, or resting, and ask for the choices that it leaves."""
    best, ask = option
    who, name = position.on_turn, best.move.technique
    values, now = addressed(ctx, combat, who), who == combat.mover
    detail = describe(state.pack.techniques[name]) if ask else forecast(state, ctx, combat, position, best)
    if name:
        return _to_play(combat, who, label if now else f"Queue {label}", values | {"technique": name}, ask, detail)
    ask = () if combat.rung else ("how",)
    if now:
        return Offer(label, "rest", values, ask, detail)
    return Offer(label, "queue", values | {"technique": "rest"}, ask)


def for_the_rest(pack: Pack, ctx: Context, combat: Combat, position: Position, shown: Collection[str]) -> list[Offer]:
    """Offer to pick from all of the position's mover's usable techniques, if some are not `shown`."""
    who = position.on_turn
    if all(name in shown for name in choices.usable(pack, position)):
        return []
    label = f"{'Use' if combat.mover == who else 'Queue'} another technique"
    return [_to_play(combat, who, label, addressed(ctx, combat, who), tuple(choices.CHOICES), "")]


def _to_play(combat: Combat, who: int, label: str, values: dict[str, Any], ask: tuple[str, ...], detail: str) -> Offer:
    now = combat.mover == who
    ask += (() if now else ("fallback",)) + (() if combat.rung else ("how",))
    return Offer(label, "use" if now else "queue", values, ask, detail)
