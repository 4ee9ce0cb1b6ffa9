"""Dharma: monks, demons and a tug of war."""

from importlib.resources import files as resources

from diceless.games.dharma import (
    advice,
    challenges,
    characters,
    events,
    files,
    ladder,
    library,
    plans,
    reader,
    rulings,
    turns,
    vetoes,
    views,
)
from diceless.games.dharma.automatic import automatic as next_automatic
from diceless.games.dharma.pack import Pack
from diceless.games.dharma.picture import picture as draw
from diceless.games.dharma.prompts import prompts as awaited
from diceless.games.dharma.state import State
from diceless.kit.commands import Command, declared
from diceless.kit.game import Game, HouseRule

HOUSE_RULES = (
    HouseRule(
        "rounds",
        "The last round of a combat, after which it is decided on points",
        "8",
        {"4": "a short bout", "8": "the usual length", "12": "a long struggle", "none": "until an end is reached"},
        numbers=range(1, 100),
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


def _engaged(state: State, character: int) -> bool:
    return any(character in each.position.fighters and not each.over for each in state.combats.values())


GAME: Game[State] = Game(
    name="dharma",
    title="Dharma",
    summary="Wandering monks face demons and kings in a tug of war over one number, where only tactics decide.",
    files=resources(__name__),
    commands=declared(Command, characters, challenges, turns, vetoes, plans, views, advice, ladder, library, rulings),
    events=declared(events.DharmaEvent, events),
    house_rules=HOUSE_RULES,
    first_state=State(Pack("", {}, {})),
    sheet=views.sheet,
    board=views.board,
    prompts=awaited,
    picture=draw,
    engaged=_engaged,
    ready=files.ready,
    save_character=files.save_character,
    load_character=files.load_character,
    read_pack=_copy_pack,
    unposted=plans.unposted,
    automatic=next_automatic,
)
