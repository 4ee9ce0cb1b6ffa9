"""Finding the installed games, through the entry point group `diceless.games`. Each is imported when first needed.

A faulty package stops only its own game: loading that raises `Unreadable`, with the package's name and the fault.
"""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from diceless.kit.errors import Unreadable
from diceless.kit.game import Game
from diceless.kit.text.names import clipped, listed

NAMES = ("karma", "balance", "dharma")
"""The games that come with Diceless, in the order in which they are offered."""


def installed() -> tuple[str, ...]:
    """Give every game's name without importing any: the shipped ones first, and the others in alphabetical order."""
    names = _entry_points().keys()
    return (*(name for name in NAMES if name in names), *sorted(names - set(NAMES)))


def packages(name: str) -> list[str]:
    """Give the packages that declare a game of this name, as pip calls them. Diceless itself comes first."""
    return [entry.dist.name if entry.dist else entry.module for entry in _entry_points()[name]]


def load(name: str) -> Game[Any]:
    if name not in _entry_points():
        raise Unreadable(
            f"The game “{clipped(name)}” is not installed. Install the package that provides it, or upgrade Diceless."
        )
    if isinstance(found := _game_or_fault(name), str):
        raise unusable(name, found)
    return found


def unusable(name: str, fault: str) -> Unreadable:
    """Make the error that tells a host which package is at fault, and what to do."""
    others = [each for each in packages(name) if each != "diceless"]
    advice = "Uninstall all but one of them" if len(others) > 1 else f"Upgrade or uninstall {listed(others)}"
    return Unreadable(f"The game “{name}” from {listed(others)} cannot be used: {fault.rstrip('.')}. {advice}.")


@cache
def _entry_points() -> dict[str, list[EntryPoint]]:
    """Give the entry points by name. Where packages clash there are several, and Diceless's own is the first."""
    found: dict[str, list[EntryPoint]] = {}
    for entry in sorted(entry_points(group="diceless.games"), key=lambda each: (not _is_shipped(each), each.value)):
        found.setdefault(entry.name, []).append(entry)
    return found


def _is_shipped(entry: EntryPoint) -> bool:
    return entry.module == f"{__name__}.{entry.name}"


@cache
def _game_or_fault(name: str) -> Game[Any] | str:
    """Import a game, or say why that failed. A failure is cached too, so that no import is tried twice."""
    entry, *rivals = _entry_points()[name]
    if rivals and not _is_shipped(entry):  # Choosing one could open a stored table with the other's rules.
        return "only one package may provide a game of that name"
    try:
        game = entry.load()
    except (Exception, SystemExit) as error:
        if _is_shipped(entry):
            raise
        return f"importing it raised {type(error).__name__}: {clipped(str(error), 200)}"
    if not isinstance(game, Game):
        return f"its entry point, {entry.value}, is not a Game"
    if game.name != name:
        return f"its Game.name is “{game.name}”, which is not the name of its entry point"
    return game
