"""Every command of a game's table: the game's own, and those of every game."""

from functools import partial
from typing import Any

from diceless.kit.commands import Command, declared
from diceless.kit.game import Game
from diceless.language.grammar import Grammar
from diceless.service.adventures import editing_steps, preparing, starting
from diceless.service.cache.cached_table import CachedTable
from diceless.service.commands import handover, help_command, past_scenes, revising, standing_orders, story, undo
from diceless.service.commands.base import Groups, ServiceState
from diceless.service.notebook.commands import arranging, reading, sharing, writing
from diceless.service.notebook.notebook import Notebook
from diceless.service.read.feed import Feed
from diceless.store.games.words import Finder
from diceless.table.commands import (
    characters,
    counters,
    deadlines,
    house_rules,
    notices,
    people,
    posts,
    questions,
    scenes,
    seats,
    waiting,
)

COMMON: Groups = {
    "The story": declared(Command, posts, scenes, past_scenes, story, revising),
    "Prepared scenes": declared(Command, preparing, editing_steps, starting),
    "Counters": declared(Command, counters),
    "The notebook": declared(Command, reading, writing, sharing, arranging),
    "Characters": declared(Command, characters, people),
    "Turns": declared(Command, questions, waiting, undo, deadlines, notices, standing_orders),
    "The table": declared(Command, seats, handover, house_rules, help_command),
}


def groups_of(game: Game[Any]) -> Groups:
    return {game.title: game.commands, **COMMON}


_grammars: dict[str, Grammar] = {}


def grammar_of(game: Game[Any]) -> Grammar:
    if game.name not in _grammars:
        _grammars[game.name] = Grammar(command for commands in groups_of(game).values() for command in commands)
    return _grammars[game.name]


def service_state(cached: CachedTable, seat: int, places_of: Finder | None = None) -> ServiceState:
    game = cached.table.game
    notebook = partial(Notebook, cached, seat)
    places_of = places_of or Finder(cached.db, cached.listing.id)
    return ServiceState(cached.table, Feed(cached, seat), grammar_of(game), groups_of(game), notebook, places_of)
