"""Karma: ranks, and a pool of luck."""

from importlib.resources import files

from diceless.games.karma import (
    analysis,
    belongings,
    cards,
    characters,
    declaring,
    editing,
    events,
    growth,
    points,
    resolving,
    reviewing,
)
from diceless.games.karma.character_files import load_character, save_character
from diceless.games.karma.picture import picture
from diceless.games.karma.prompts import prompts
from diceless.games.karma.sheets import read_sheet
from diceless.games.karma.state import State, engaged, with_sheet
from diceless.kit.commands import Command, declared
from diceless.kit.events import Event
from diceless.kit.files import ready_characters
from diceless.kit.game import Game, HouseRule

HOUSE_RULES = (
    HouseRule(
        "ranks",
        "Whether players see NPCs' sheets, difficulties and how each conflict was decided",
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
)

GAME: Game[State] = Game(
    name="karma",
    title="Karma",
    summary="Name a goal and a method, and the better rank wins, unless a secret point of luck tips it.",
    files=files(__name__),
    commands=declared(
        Command, characters, declaring, cards, resolving, reviewing, points, growth, belongings, editing, analysis
    ),
    events=declared(Event, events),
    house_rules=HOUSE_RULES,
    first_state=State(),
    sheet=read_sheet,
    board=cards.board,
    prompts=prompts,
    picture=picture,
    engaged=engaged,
    with_sheet=with_sheet,
    ready=lambda _: ready_characters(__name__),
    save_character=save_character,
    load_character=load_character,
)
