"""Karma: ranks, and a pool of luck."""

from importlib.resources import files

from diceless.games.karma import (
    analysis,
    belongings,
    cards,
    creation,
    declaring,
    editing,
    events,
    growth,
    points,
    resolving,
    reviewing,
)
from diceless.games.karma.character_files import load_character, ready, save_character
from diceless.games.karma.picture import picture
from diceless.games.karma.prompts import prompts
from diceless.games.karma.sheets import read_sheet
from diceless.games.karma.state import State
from diceless.kit.commands import Command, declared
from diceless.kit.events import Event
from diceless.kit.game import Game, HouseRule

GAME = Game(
    name="karma",
    title="Karma",
    summary="Name a goal and a method, and the better rank wins, unless a secret point of luck tips it.",
    files=files(__name__),
    commands=declared(
        Command, creation, declaring, cards, resolving, reviewing, points, growth, belongings, editing, analysis
    ),
    events=declared(Event, events),
    house_rules=(
        HouseRule(
            "ranks",
            "Whether players see NPCs’ sheets, difficulties and how each conflict was decided",
            "hidden",
            {"hidden": "only the GM sees them", "open": "everyone sees everything but a sealed spend"},
            featured=True,
        ),
        HouseRule(
            "supernatural",
            "Whether improvement can pass Incredible, the human peak",
            "no",
            {"no": "it stops at Incredible", "yes": "it goes on to Phenomenal"},
        ),
    ),
    first_state=State(),
    sheet=read_sheet,
    board=cards.board,
    prompts=prompts,
    picture=picture,
    engaged=creation.engaged,
    ready=ready,
    save_character=save_character,
    load_character=load_character,
)
