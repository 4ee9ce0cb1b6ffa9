"""Moves as buttons."""

from typing import Any

from diceless.games.dharma.pack.model import Pack
from diceless.games.dharma.rules import lookup
from diceless.games.dharma.rules.moves import Move, legal_moves
from diceless.games.dharma.state import Combat
from diceless.kit.context import Context
from diceless.kit.display import Offer

SUMMON = Offer("Summon an opponent", "summon", ask=("auto", "hidden"))


def addressed(ctx: Context, combat: Combat, who: int) -> dict[str, Any]:
    """Give the fields that say who acts, and in which combat."""
    return {"actor": ctx.name(who), "conflict": combat.number}


def for_move(
    pack: Pack, ctx: Context, combat: Combat, who: int, move: Move, label: str, detail: str, ask: tuple[str, ...] = ()
) -> Offer:
    """Offer to play a move, or to queue it if it is someone else's turn. A choice with one answer is left out."""
    values, now = addressed(ctx, combat, who), combat.mover == who
    if not move.technique:
        return Offer(label, "rest" if now else "queue", values if now else values | {"technique": "rest"}, (), detail)
    values["technique"] = move.technique
    ways = legal_moves(pack, lookup.as_mover(combat.position, who), move.technique)
    for choice in lookup.CHOICES:
        value = getattr(move, choice)
        if value and choice not in ask and any(getattr(way, choice) != value for way in ways):
            values[choice] = ctx.name(value) if choice == "target" else value
            ways = [way for way in ways if getattr(way, choice) == value]
    ask += (() if now else ("fallback",)) + (() if combat.rung else ("how",))
    return Offer(label, "use" if now else "queue", values, ask, detail)
