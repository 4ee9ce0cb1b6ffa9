"""Dharma: monks, demons and a tug of war."""

from importlib.resources import files

from diceless.games.dharma import (
    advice,
    challenges,
    characters,
    deaths,
    events,
    growth,
    ladder,
    library,
    plans,
    reader,
    rulings,
    turns,
    vetoes,
    views,
)
from diceless.games.dharma.automatic import automatic
from diceless.games.dharma.character_files import load_character, ready, save_character
from diceless.games.dharma.pack import Pack
from diceless.games.dharma.picture import picture
from diceless.games.dharma.prompts import prompts
from diceless.games.dharma.state import State, engaged, with_sheet
from diceless.kit.commands import Command, declared
from diceless.kit.game import Game, HouseRule

HOUSE_RULES = (
    HouseRule(
        "rounds",
        "The last round of a combat, after which it is decided on points",
        "8",
        {"4": "a short bout", "8": "the usual length", "12": "a long struggle", "none": "until an end is reached"},
        numbers=range(1, 201),
        featured=True,
    ),
    HouseRule(
        "hints",
        "Whether players may ask for the best move",
        "off",
        {"off": "only the GM sees the odds", "on": "a player may ask for a hint on their turn"},
        featured=True,
    ),
)


def _copy_pack(text: str | None) -> events.PackCopied:
    return events.PackCopied(reader.shipped_pack() if text is None else reader.read_pack(text))


GAME: Game[State] = Game(
    name="dharma",
    title="Dharma",
    summary="Wandering monks face demons and kings in a tug of war over one number, where only tactics decide.",
    files=files(__name__),
    commands=declared(
        Command, characters, challenges, turns, vetoes, plans, views, deaths, growth, advice, ladder, library, rulings
    ),
    events=declared(events.DharmaEvent, events),
    house_rules=HOUSE_RULES,
    first_state=State(Pack("", {}, {})),
    sheet=views.sheet,
    board=views.board,
    prompts=prompts,
    picture=picture,
    engaged=engaged,
    with_sheet=with_sheet,
    ready=ready,
    save_character=save_character,
    load_character=load_character,
    read_pack=_copy_pack,
    pack_name=library.pack_name,
    automatic=automatic,
)
