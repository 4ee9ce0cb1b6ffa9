"""Dharma: monks, demons and a tug of war.

`rules/moves.py` is the combat itself, which both the table and `solver/` play. `pack/` reads qualities and techniques.
"""

from importlib.resources import files

from diceless.games.dharma import events
from diceless.games.dharma.character_files import about, load_character, load_npc, ready, save_character, save_npc
from diceless.games.dharma.commands import characters, corrections, deaths, growth, listings
from diceless.games.dharma.commands.combat import advice, challenges, ladder, queueing, turns, vetoes
from diceless.games.dharma.commands.own import entries, forms
from diceless.games.dharma.pack import reader, writer
from diceless.games.dharma.pack.model import Pack
from diceless.games.dharma.rules.automatic import automatic
from diceless.games.dharma.state import State, engaged, with_sheet
from diceless.games.dharma.views import cards, sheets
from diceless.games.dharma.views.challenge_form import challenge_form
from diceless.games.dharma.views.character_form import create_form, reincarnate_form, summon_form
from diceless.games.dharma.views.editables import editables
from diceless.games.dharma.views.move_form import move_form
from diceless.games.dharma.views.picture import picture
from diceless.games.dharma.views.prompts import prompts
from diceless.kit.commands import Command, declared
from diceless.kit.display import Offer
from diceless.kit.events import Event
from diceless.kit.game import TABLE_TOOLS, Game, HouseRule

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
    files=files(__name__) / "content",
    web=files(__name__) / "web",
    commands=declared(
        Command,
        characters,
        challenges,
        turns,
        vetoes,
        queueing,
        deaths,
        growth,
        advice,
        ladder,
        listings,
        corrections,
        entries,
    ),
    events=declared(Event, events),
    house_rules=HOUSE_RULES,
    first_state=State(Pack("", {}, {})),
    sheet=sheets.sheet,
    board=cards.board,
    prompts=prompts,
    picture=picture,
    sheet_picture=lambda state, ctx, character: sheets.sheet(state, ctx, character).panels,
    form_pictures={
        "challenge": challenge_form,
        "create": create_form,
        "reincarnate": reincarnate_form,
        "npc": create_form,
        "summon": summon_form,
        "use": move_form,
        "queue": move_form,
        **forms.PICTURES,
    },
    orders=(
        Offer("Use a technique", "use", ask=("how",), detail="whenever it is open"),
        Offer("Rest", "rest", detail="to open your qualities"),
        Offer("Agree", "agree", detail="to an ally's challenge"),
        Offer("Spare them", "spare", detail="when you could kill"),
        Offer("Set a fair number", "number", {"level": "fair"}, detail="when a challenge starts"),
    ),
    steps=("number", "time"),
    editables=lambda *given: (*editables(*given), *forms.own_editables(*given)),
    gm_tools=(Offer("Make an NPC", "npc"), Offer("Let time pass", "time"), *TABLE_TOOLS, Offer("The odds", "analyse")),
    engaged=engaged,
    is_dead=lambda state, character: not state.sheets[character].alive,
    with_sheet=with_sheet,
    ready=ready,
    about_ready=about,
    save_character=save_character,
    load_character=load_character,
    save_npc=save_npc,
    load_npc=load_npc,
    read_pack=_copy_pack,
    write_pack=lambda state: writer.text(state.pack),
    fixed_fields=("copied",),
    pack_name=listings.pack_name,
    show_pack=Offer("Pack", "pack"),
    automatic=automatic,
    practice=Offer("Practise alone", "ladder"),
)
