"""Karma: ranks, and a pool of luck."""

from importlib.resources import files

from diceless.games.karma import events
from diceless.games.karma.character_files import load_character, load_npc, save_character, save_npc
from diceless.games.karma.commands import (
    analysis,
    belongings,
    characters,
    culture,
    declaring,
    editing,
    growth,
    narration,
    points,
    resolving,
    reviewing,
)
from diceless.games.karma.rules.settings import DEFAULT_SETTING, SETTINGS, suits
from diceless.games.karma.state import State, engaged, with_sheet
from diceless.games.karma.views import cards
from diceless.games.karma.views.editables import editables
from diceless.games.karma.views.picture import FORM_PICTURES, picture, sheet_picture
from diceless.games.karma.views.prompts import prompts
from diceless.games.karma.views.sheets import read_sheet
from diceless.games.karma.world_files import load_world, save_world
from diceless.kit.commands import Command, declared
from diceless.kit.display import Offer
from diceless.kit.events import Event
from diceless.kit.game import TABLE_TOOLS, Game, HouseRule
from diceless.kit.text.files import ready_characters

HOUSE_RULES = (
    HouseRule(
        "setting",
        "The setting, for ready characters and Wealth",
        DEFAULT_SETTING,
        {name: each.about for name, each in SETTINGS.items()},
        featured=True,
    ),
    HouseRule(
        "spend",
        "Whether others know that you are spending Karma",
        "sealed",
        {"sealed": "a secret until the result", "open": "told at once, as the author plays it"},
        featured=True,
    ),
    HouseRule(
        "ranks",
        "Whether players see NPCs' sheets, difficulties and how each conflict was decided",
        "hidden",
        {"hidden": "only the GM sees them", "open": "everyone sees the sheets at once, and all of a new conflict"},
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
    summary="Name a goal and a method, and the better rank wins, unless a point of luck tips it.",
    files=files(__name__) / "content",
    web=files(__name__) / "web",
    commands=declared(
        Command,
        *(characters, declaring, resolving, narration, reviewing),
        *(points, growth, belongings, editing, culture, analysis),
    ),
    events=declared(Event, events),
    house_rules=HOUSE_RULES,
    first_state=State(),
    sheet=read_sheet,
    board=cards.board,
    prompts=prompts,
    picture=picture,
    sheet_picture=sheet_picture,
    form_pictures=FORM_PICTURES,
    editables=editables,
    orders=(
        Offer("Answer", "answer", ask=("spend", "lethal"), detail="with one goal and method, whatever the conflict"),
        Offer("Resolve", "resolve", detail="once all have declared"),
    ),
    gm_tools=(
        Offer("Make an NPC", "npc"),
        Offer("New ready character", "ready"),
        Offer("Let time pass", "time"),
        *TABLE_TOOLS,
        Offer("Words for Wealth", "wealth"),
        Offer("Who beats whom?", "analyse"),
    ),
    steps=("outcomes", "time", "award"),
    posted=narration.posted,
    reworded=narration.reworded,
    engaged=engaged,
    is_dead=lambda state, character: not state.sheets[character].alive,
    with_sheet=with_sheet,
    ready=lambda _: ready_characters(__name__),
    about_ready=lambda file: file.get("concept", ""),
    offers_ready=suits,
    save_character=save_character,
    load_character=load_character,
    save_npc=save_npc,
    load_npc=load_npc,
    save_world=save_world,
    load_world=load_world,
)
