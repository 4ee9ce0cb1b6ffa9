"""Moves as buttons."""

from typing import Any

from diceless.games.dharma.moves import Move
from diceless.games.dharma.state import Combat
from diceless.kit.context import Context
from diceless.kit.display import Offer


def addressed(at: Context, combat: Combat, who: int) -> dict[str, Any]:
    """Give the fields that say who acts, and in which combat."""
    return {"actor": at.name(who), "conflict": combat.number}


def for_move(
    at: Context, combat: Combat, who: int, move: Move, label: str, detail: str, ask: tuple[str, ...] = ()
) -> Offer:
    """Offer to play a move, or to queue it if it is someone else's turn."""
    values, now = addressed(at, combat, who), combat.mover == who
    if not move.technique:
        return Offer(label, "rest" if now else "queue", values if now else values | {"technique": "rest"}, (), detail)
    target = "" if move.target is None else at.name(move.target)
    choices = {"source": move.source, "target": target, "closing": move.closing, "opening": move.opening}
    values |= {"technique": move.technique} | {key: value for key, value in choices.items() if value and key not in ask}
    ask += (() if now else ("fallback",)) + (() if combat.rung else ("how",))
    return Offer(label, "use" if now else "queue", values, ask, detail)
