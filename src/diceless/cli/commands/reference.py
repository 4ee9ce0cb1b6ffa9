"""`diceless commands`."""

from diceless.game_checks import load_checked, working_games
from diceless.language.reference import markdown
from diceless.service.commands.catalogue import COMMON

_INTRODUCTION = """\
# Commands

This page is made from the declarations, by `diceless commands > docs/commands.md`. [The language](language.md) says how
to read and type a command. The GM may give any of them, and act for anyone. Each game's own come first, then those of
every game.
"""


def commands() -> None:
    """Print every command of every game, as Markdown."""
    own = {game.title: game.commands for game in map(load_checked, working_games())}
    print(_INTRODUCTION, markdown({**own, **COMMON}), sep="\n", end="")
