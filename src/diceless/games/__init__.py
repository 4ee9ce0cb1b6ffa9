"""The games. A new one is a folder here, which defines `GAME`, and its name in `NAMES`."""

from functools import cache
from importlib import import_module
from typing import Any

from diceless.kit.game import Game

NAMES = ("karma", "balance", "dharma")


@cache
def load(name: str) -> Game[Any]:
    """Import a game when a table first needs it."""
    game: Game[Any] = import_module(f"{__name__}.{name}").GAME
    return game
