"""Opening a table in a channel, and the GM's settings for that channel."""

import asyncio
from functools import partial
from itertools import count
from typing import Annotated, Literal

from diceless.fronts.chat.commands.base import STORED, ChatCommand, under_nickname
from diceless.fronts.chat.context import Answer, ChatContext
from diceless.fronts.chat.transport import ChatMessage, Speaker
from diceless.kit import limits
from diceless.kit.commands import Flag, Keyword, Subject
from diceless.kit.errors import Refused
from diceless.kit.text.names import fold, listed
from diceless.service.write.creation import GM_SEAT

_TALK_VERBS = {"on": "ooc", "story": "say", "off": ""}


def _need_free_channel(chat: ChatContext, who: Speaker) -> None:
    chat.need_place(who)
    if channel := chat.channels.at(who.place):
        join, stop = chat.as_typed("join"), chat.as_typed("stop")
        raise Refused(f"This channel shows the table {channel.table}. Take a seat with {join}. {stop} frees it.")


class Start(ChatCommand, frozen=True, kw_only=True, tag="start"):
    """Open a table in this channel, with you as its GM."""

    suggests = takes_channel = True
    examples = ("start {game}", "start {game} sample", "start {game} called Iron Peak")
    game: Annotated[str, Subject(help="The game to play")] = ""
    sample: Annotated[bool, Flag(help="Begin with the sample adventure and its ready characters")] = False
    called: Annotated[str, Keyword(help="The table's name; by default the channel's", shown="NAME")] = ""

    @classmethod
    def suggest(cls, chat: ChatContext, who: Speaker) -> list[str]:
        return list(chat.service.games)

    def run(self, chat: ChatContext, who: Speaker) -> Answer:
        _need_free_channel(chat, who)
        if not self.game:
            choices = (chat.as_typed(f"start {each}") for each in chat.service.games)
            raise Refused(f"Name the game: {listed(choices, 'or')}.")
        game, name = chat.service.game(self.game), self.called or _name_for(who.place_name)
        with chat.tables.hold(fold(name)):
            name = self.called or _numbered(chat, name)
            create = partial(chat.service.create, name, game.name, sample=self.sample)
            table = under_nickname(who.name, game.gm_title, lambda gm: create(gm=gm)).name
        chat.access.admit(who.account, table, GM_SEAT)
        chat.channels.link(who.place, table, is_open=True, from_start=True)
        welcome = chat.welcome(
            who, table, GM_SEAT, f"You are the {game.gm_title} of {table}. Whatever is secret comes to you alone."
        )
        text = (
            f"{who.name} opens the table {table}, to play {game.title} as its {game.gm_title}. "
            f"Take a seat with {chat.as_typed('join')}; {chat.as_typed('help')} lists the commands."
        )

        async def answer() -> None:
            try:
                await chat.transport.send(who.place, ChatMessage(text=text))
            finally:
                chat.relay.refresh_readers()
                await welcome()

        return answer


def _name_for(channel: str) -> str:
    return "".join(c if c.isalnum() else "-" for c in channel[: limits.NAME - 10]).strip("-") or "table"


def _numbered(chat: ChatContext, name: str) -> str:
    """Give a table's name, with a number if it is taken."""
    taken = {fold(each.name) for each in chat.service.tables()}
    return next(each for n in count(1) if fold(each := name if n == 1 else f"{name}-{n}") not in taken)


class Host(ChatCommand, frozen=True, kw_only=True, tag="host"):
    """For the GM: play a table that already exists in this channel. First claim its GM's seat with “link”."""

    suggests = takes_channel = True
    examples = ("host", "host Iron Peak")
    table: Annotated[str, Subject(help="The table, if you are the GM of several")] = ""

    @classmethod
    def suggest(cls, chat: ChatContext, who: Speaker) -> list[str]:
        return [name for name, view in chat.seats(who.account).items() if view.me.role == "gm"]

    def run(self, chat: ChatContext, who: Speaker) -> Answer:
        _need_free_channel(chat, who)
        tables = [each for each in self.suggest(chat, who) if not self.table or fold(each) == fold(self.table)]
        if not tables:
            raise Refused(f"First show that you are its GM, with your seat's code: {chat.as_typed('link CODE', True)}")
        if len(tables) > 1:
            raise Refused(f"You are the GM of several tables. Name one: {chat.as_typed('host TABLE')}")
        chat.channels.link(who.place, tables[0], is_open=False)
        chat.relay.cursors.restart_channel(who.place, tables[0])
        text = (
            f"This channel now shows the table {tables[0]}. The {chat.view(who).game.gm_title} can let newcomers in "
            f"with {chat.as_typed('door open')}. Its players claim their seats with {chat.as_typed('link CODE', True)}"
        )
        return partial(chat.announce, who, text)


class Stop(ChatCommand, frozen=True, kw_only=True, tag="stop"):
    """For the GM or a moderator: part this channel from its table. The table is kept, and “host” brings it back."""

    examples = ("stop",)

    def run(self, chat: ChatContext, who: Speaker) -> Answer:
        channel = chat.channel(who)

        async def stop() -> None:
            if not (who.moderates and await who.moderates()):
                await asyncio.to_thread(chat.channel_as_gm, who)
            await asyncio.to_thread(chat.channels.unlink, who.place)
            await chat.announce(who, f"The table {channel.table} is kept, but this channel no longer shows it.")

        return stop


class Door(ChatCommand, frozen=True, kw_only=True, tag="door"):
    """For the GM: say whether anyone in this channel may take a seat."""

    examples = ("door closed", "door open")
    state: Annotated[Literal["open", "closed"], Subject(help="Open lets anyone join; closed needs a code")]

    def run(self, chat: ChatContext, who: Speaker) -> Answer:
        chat.channels.change(chat.channel_as_gm(who).place, open=self.state == "open")
        way_in = f"anyone here can {chat.as_typed('join')}" if self.state == "open" else "a seat now needs a code"
        return partial(chat.announce, who, f"The door is {self.state}: {way_in}.")


class Record(ChatCommand, frozen=True, kw_only=True, tag="record"):
    """For the GM: store this channel's ordinary talk with the table, or stop storing it."""

    examples = ("record on", "record story", "record off")
    what: Annotated[
        Literal["on", "story", "off"], Subject(help="On stores it as table talk, and story as posts in character")
    ]

    def run(self, chat: ChatContext, who: Speaker) -> Answer:
        place, verb = chat.channel_as_gm(who).place, _TALK_VERBS[self.what]
        gm = chat.view(who).game.gm_title
        if not verb:
            chat.channels.change(place, talk=verb)
            return partial(chat.announce, who, "Ordinary talk in this channel is no longer stored.")
        if not chat.transport.hears_talk:
            raise Refused("This bot cannot read ordinary talk. Whoever runs it can start it with --read-talk.")

        async def begin() -> None:
            async with chat.relay.lock(place):  # Talk that follows the announcement waits, and so is stored.
                await chat.announce(who, f"{STORED} The {gm} ends that with {chat.as_typed('record off')}.")
                await asyncio.to_thread(chat.channels.change, place, talk=verb)  # Only once the channel has been told.

        return begin
