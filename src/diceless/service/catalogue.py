"""Every command of a game's table: the game's own, and those of every game."""

from typing import Any

from diceless.kit.commands import Command, declared
from diceless.kit.game import Game
from diceless.language.grammar import Grammar
from diceless.service import adventure, helping, orders, revising, story
from diceless.service.desk import Desk, Groups
from diceless.service.reading import Feed
from diceless.service.shelf import OpenTable
from diceless.table import casting, deadlines, house_rules, posts, scenes, seating, undo, waiting

COMMON: Groups = {
    "The story": declared(Command, posts, scenes, story, revising, adventure),
    "Characters": declared(Command, casting),
    "Turns": declared(Command, waiting, undo, deadlines, orders),
    "The table": declared(Command, seating, house_rules, helping),
}


def groups_of(game: Game[Any]) -> Groups:
    return {game.title: game.commands, **COMMON}


_grammars: dict[str, Grammar] = {}


def grammar_of(game: Game[Any]) -> Grammar:
    if game.name not in _grammars:
        _grammars[game.name] = Grammar(command for commands in groups_of(game).values() for command in commands)
    return _grammars[game.name]


def desk_for(opened: OpenTable, seat: int) -> Desk:
    game = opened.table.game
    return Desk(opened.table, Feed(opened, seat), grammar_of(game), groups_of(game))
