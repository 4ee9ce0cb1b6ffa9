"""Sending or discarding the posts that were held because their readers had changed."""

import asyncio
from typing import Annotated

from diceless.fronts.chat.commands.base import ChatCommand, in_private
from diceless.fronts.chat.context import Answer, ChatContext
from diceless.fronts.chat.table_commands import CommandRunner, start_of
from diceless.fronts.chat.transport import Speaker
from diceless.kit.commands import Subject
from diceless.kit.text.names import fold
from diceless.service.accounts.channels import Held
from diceless.service.read.views import View

Which = Annotated[str, Subject(help="Its number, or “all”, if several are held", shown="N")]


def _chosen(chat: ChatContext, who: Speaker, verb: str, which: str) -> list[tuple[View, Held]] | str:
    """Give the held commands that `which` means, or if that is unclear, what to tell the speaker in private."""
    views = [chat.seat(who)] if who.place or which else list(chat.seats(who.account).values())
    held = [(view, each) for view in views for each in chat.relay.guard.held(view)]
    if fold(which) == "all" or (not which and len(held) == 1):
        chosen = held
    else:
        chosen = [(view, each) for view, each in held if str(each.number) == which]
    if not chosen:
        starts = "; ".join(f"{each.number}, {start_of(view, each.command)}" for view, each in held)
        ask = f"Say which, with “{verb} N” or “{verb} all”. These are held: {starts}."
        return ask if held else "Nothing of yours is held."
    return chosen


class Send(ChatCommand, frozen=True, kw_only=True, tag="send"):
    """Post words of yours that were held because their readers had changed."""

    examples = ("send", "send 2", "send all")
    which: Which = ""

    def run(self, chat: ChatContext, who: Speaker) -> Answer:
        if isinstance(chosen := _chosen(chat, who, "send", self.which), str):
            return in_private(who, chosen)

        async def send() -> None:
            for view, held in chosen:
                now = await asyncio.to_thread(chat.service.view, view.name, view.me.id)
                await CommandRunner(chat, who, now).send(held)

        return send


class Discard(ChatCommand, frozen=True, kw_only=True, tag="discard"):
    """Throw away words of yours that were held."""

    examples = ("discard", "discard 2", "discard all")
    which: Which = ""

    def run(self, chat: ChatContext, who: Speaker) -> Answer:
        if isinstance(chosen := _chosen(chat, who, "discard", self.which), str):
            return in_private(who, chosen)
        guard = chat.relay.guard
        for view, held in chosen:
            was_asked = held.readers == view.readers.key and not guard.held_after(view, held, who.at)
            guard.release(view, held)
        if was_asked:  # If not, words that are already on their way were written for other readers.
            guard.knows_readers(who.account, view)
        return in_private(who, f"Discarded. What you post is now read by {view.readers.text}.")
