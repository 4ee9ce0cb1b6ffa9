"""Techniques and moves in a player's words."""

from collections.abc import Callable

from diceless.games.dharma.moves import Move
from diceless.games.dharma.pack import Technique, Which
from diceless.kit.names import counted


def describe(technique: Technique) -> str:
    """Say what a technique does, such as "+2; move up 1 place." """
    pushes = [f"{technique.push:+}"] if technique.push else []
    if technique.per:
        pushes.append(f"{technique.each:+} for each of {_qualities(technique.per, technique.per.state)}")
    steps = [", and ".join(pushes) or "No push"]
    if technique.closes:
        steps.append(f"close one of {_qualities(technique.closes, None)}")
    if technique.opens:
        steps.append(f"open one of {_qualities(technique.opens, None, other=True)}")
    if technique.order:
        steps.append(f"move up {counted(technique.order, 'place')}")
    if technique.kills:
        steps.append("at -15, you may kill an opponent")
    return "; ".join(steps) + "."


def _qualities(which: Which, state: str | None, other: bool = False) -> str:
    whose = "the target's" if which.whose == "target" else "your other" if other else "your"
    return " ".join(filter(None, (whose, state, f"{which.kind}s" if which.kind else "qualities")))


def spoken(move: Move, name: Callable[[int], str]) -> str:
    """Give a move with its choices, such as "Sneer on Asha, closing Right Speech". `name` gives a fighter's name."""
    if not move.technique:
        return "Rest"
    words = move.technique if move.target is None else f"{move.technique} on {name(move.target)}"
    choices = (("closing", move.closing), ("opening", move.opening))
    return ", ".join([words, *(f"{verb} {quality}" for verb, quality in choices if quality)])
