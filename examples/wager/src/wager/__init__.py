"""Wager: two characters each stake some of their nerve in secret, and the higher stake wins."""

from importlib.resources import files

from diceless.kit.commands import Command, declared
from diceless.kit.display import Offer
from diceless.kit.events import Event
from diceless.kit.game import TABLE_TOOLS, Game

from . import commands, events, views
from .state import State, engaged, with_sheet

GAME: Game[State] = Game(
    name="wager",
    title="Wager",
    summary="Stake your nerve in secret: the higher stake wins, and both are lost.",
    files=files(__name__) / "content",
    web=files(__name__) / "web",
    commands=declared(Command, commands),
    events=declared(Event, events),
    first_state=State(),
    sheet=views.sheet,
    board=views.board,
    prompts=views.prompts,
    picture=views.picture,
    gm_tools=(Offer("NPC", "npc"), Offer("Rest", "rest"), Offer("Call off", "cancel"), *TABLE_TOOLS),
    engaged=engaged,
    with_sheet=with_sheet,
)
