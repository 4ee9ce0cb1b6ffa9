"""Wager: two characters each stake some of their nerve in secret, and the higher stake wins."""

from importlib.resources import files

from diceless.kit.commands import Command, declared
from diceless.kit.game import Game

from . import commands, events, views
from .state import State, engaged, with_sheet

GAME: Game[State] = Game(
    name="wager",
    title="Wager",
    summary="Stake your nerve in secret: the higher stake wins, and both are lost.",
    files=files(__name__) / "content",
    commands=declared(Command, commands),
    events=declared(events.WagerEvent, events),
    first_state=State(),
    sheet=views.sheet,
    board=views.board,
    prompts=views.prompts,
    engaged=engaged,
    with_sheet=with_sheet,
)
