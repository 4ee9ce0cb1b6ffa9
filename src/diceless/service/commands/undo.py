"""The `undo` command. `table/history.py` has the mechanism, and says which actions a seat may take back."""

from typing import Any
from zlib import crc32

from diceless.kit.commands import Command
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, Audience, Message
from diceless.kit.text.names import joined
from diceless.service.commands import scene_starts
from diceless.service.commands.base import ServiceCommand, ServiceState
from diceless.table.commands.people import erase_lost_portraits
from diceless.table.history import (
    SCENE_START,
    Action,
    Taken,
    Undone,
    UndoStep,
    as_player,
    hindrance,
    is_whole,
    to_take_back,
)
from diceless.table.privacy import rename_namesakes
from diceless.table.table import Table

VERSION_PREFIX = "undo "
_POSTS_TOO = "What was posted with it is struck out too."


class Undo(ServiceCommand, frozen=True, kw_only=True, tag="undo"):
    """Take back the newest rules action; repeat to go further. Other posts stay.

    The GM may undo any action. A player may undo only their own, and not one that revealed a secret or a coin.
    Moves that made themselves go together with the action that set them off.
    """

    examples = ("undo",)

    def preview(self, state: ServiceState, ctx: Context) -> str:
        lines = []
        for step, action in reversed(_undoable(state.table, ctx)):
            posts = action.gist != SCENE_START and state.feed.posted_in(step.seq)
            lines.append(joined(f"This takes back: {_told(state, ctx, step, action)}", _POSTS_TOO * bool(posts)))
        return "\n".join(lines)

    def decide(self, state: ServiceState, ctx: Context) -> Decision:
        taken = _undoable(state.table, ctx)
        undone = Undone(tuple(step.seq for step, _ in taken))
        try:
            after = state.table.after(undone)
        except LookupError:  # A later action, which this player cannot see, depends on the one being undone.
            raise Refused("That action can no longer be undone by a player. Ask the GM.") from None
        yield undone
        for step, action in taken:
            audience = EVERYONE if action.readers is None else Audience((ctx.me.id, *action.readers))
            who = f"The {ctx.gm_title}" if ctx.is_gm else ctx.me.name
            yield Message(audience, f"{who} takes back: {_told(state, ctx, step, action)}", "revision")
            if action.gist == SCENE_START:
                yield from scene_starts.take_back(state, ctx, step)
        yield from erase_lost_portraits(state.table, after)
        yield from rename_namesakes(after)


def _told(state: ServiceState, ctx: Context, step: UndoStep, action: Action) -> str:
    return (
        f"{SCENE_START}. {scene_starts.consequences(state, ctx, step)}" if action.gist == SCENE_START else action.gist
    )


def version(table: Table, ctx: Context) -> str:
    """Give what a form sends back, as a button does its prompt's version, so that no newer action is taken back.

    It comes from the action's words, since a record's number would count those that the seat cannot see.
    """
    taken = to_take_back(table.past, as_player(ctx.me))
    return f"{VERSION_PREFIX}{crc32(taken[-1][1].gist.encode()) if taken else 0:08x}"


def needs_older_history(table: Table, ctx: Context, command: Command[Any]) -> bool:
    """Is this an undo that may reach back past the steps that are in memory?"""
    return (
        isinstance(command, Undo)
        and table.history_after > 0
        and not is_whole(to_take_back(table.past, as_player(ctx.me)))
    )


def _undoable(table: Table, ctx: Context) -> Taken:
    taken = to_take_back(table.past, player := as_player(ctx.me))
    if why := hindrance(taken, player) if is_whole(taken) else "There is nothing to undo.":
        raise Refused(why)
    return taken
