"""The bots' own commands: opening a table in a channel, getting a seat at it, and answering for held words."""

import sys
from contextlib import suppress
from itertools import count
from typing import Annotated, ClassVar, Literal
from urllib.parse import urlsplit

from diceless.fronts.chat.lobby import Lobby
from diceless.fronts.chat.medium import ChatMessage, Speaker, Undelivered
from diceless.fronts.chat.playing import Play, start_of
from diceless.kit import limits
from diceless.kit.commands import Command, Flag, Keyword, Subject, declared
from diceless.kit.errors import Refused
from diceless.kit.people import PUBLIC, Seat
from diceless.kit.text.names import find, fold, listed
from diceless.language.grammar import Grammar
from diceless.service.accounts.access import CODE_SECONDS
from diceless.service.accounts.channels import Held
from diceless.service.read.views import View
from diceless.service.results import CommandFields, Request
from diceless.service.write.creation import GM_SEAT

_TALK_VERBS = {"on": "ooc", "story": "say", "off": ""}
_STORED = "What seated people say in this channel is stored with the table, and shows in its exports."


class ChatCommand(Command[None], frozen=True):
    """A refusal of one may be read out in the channel, so none names anything that the public may not know."""

    role = "anyone"
    suggests: ClassVar[bool] = False

    @classmethod
    def suggest(cls, lobby: Lobby, who: Speaker) -> list[str]:
        """Give the values of its subject, if it `suggests` any."""
        return []

    async def run(self, lobby: Lobby, who: Speaker) -> None:
        raise NotImplementedError


def _need_free_channel(lobby: Lobby, who: Speaker) -> None:
    lobby.need_place(who)
    if channel := lobby.channels.at(who.place):
        join, stop = lobby.cue("join"), lobby.cue("stop")
        raise Refused(f"This channel has a table, {channel.table}. Take a seat with {join}, or its GM can {stop} it.")


class Start(ChatCommand, frozen=True, kw_only=True, tag="start"):
    """Open a table in this channel, with you as its GM."""

    suggests = True
    examples = ("start {game}", "start {game} sample", "start {game} called Iron Peak")
    game: Annotated[str, Subject(help="The game to play")] = ""
    sample: Annotated[bool, Flag(help="Begin with the sample adventure and its ready characters")] = False
    called: Annotated[str, Keyword(help="The table's name; by default the channel's", shown="NAME")] = ""

    @classmethod
    def suggest(cls, lobby: Lobby, who: Speaker) -> list[str]:
        return list(lobby.service.games)

    async def run(self, lobby: Lobby, who: Speaker) -> None:
        _need_free_channel(lobby, who)
        if not self.game:
            choices = (lobby.cue(f"start {each}") for each in lobby.service.games)
            raise Refused(f"Name the game: {listed(choices, 'or')}.")
        game, name = lobby.service.game(self.game), self.called or _free_name(lobby, who.place_name)
        table = lobby.service.create(name, game.name, gm=who.name, sample=self.sample).name
        lobby.access.admit(who.account, table, GM_SEAT)
        lobby.channels.link(who.place, table, is_open=True)
        lobby.channels.change(who.place, seen=0)
        try:
            await lobby.medium.send(
                who.place,
                ChatMessage(
                    text=f"{who.name} opens the table {table}, to play {game.title} as its GM. "
                    f"Take a seat with {lobby.cue('join')}; {lobby.cue('help')} lists the commands."
                ),
            )
        finally:
            await lobby.welcome(
                who, table, GM_SEAT, f"You are the GM of {table}. Whatever is secret comes to you alone."
            )


def _free_name(lobby: Lobby, channel: str) -> str:
    name = "".join(c if c.isalnum() else "-" for c in channel[: limits.NAME - 10]).strip("-") or "table"
    taken = {fold(each.name) for each in lobby.service.tables()}
    return next(each for n in count(1) if fold(each := name if n == 1 else f"{name}-{n}") not in taken)


class Join(ChatCommand, frozen=True, kw_only=True, tag="join"):
    """Take a seat at this channel's table."""

    examples = ("join", "join Marta", "join spectator")
    name: Annotated[str, Subject(help="Your name at the table; by default your name here")] = ""
    spectator: Annotated[bool, Flag(help="Only watch, and talk out of character")] = False

    async def run(self, lobby: Lobby, who: Speaker) -> None:
        channel, view = lobby.channel(who), lobby.view(who)
        if view.me.id != PUBLIC:
            raise Refused(f"You already have a seat, as {view.me.name}. {lobby.cue('waiting')} shows what to do next.")
        link = lobby.cue("link CODE", True)
        if not channel.open:
            door = lobby.cue("door open")
            raise Refused(f"The door is closed. Ask the GM for {door}, or for a code to use with {link}")
        name = self.name or who.name
        ready = None if self.spectator or self.name else _ready_seat(lobby, view)
        if not ready and fold(name) in {fold(each.name) for each in view.seats}:
            raise Refused(
                f"The seat {name} is taken. For a new one, type {lobby.cue('join NAME')} with another name. "
                f"If it is yours, use its code, or one from the GM: {link}"
            )
        seat = ready or lobby.service.join(view.name, name, "spectator" if self.spectator else "player")
        lobby.access.admit(who.account, view.name, seat.id)  # Before any wait, or the next to join gets it too.
        if ready:
            with suppress(Undelivered):
                await lobby.medium.send(who.place, ChatMessage(text=f"{who.name} takes the ready seat {seat.name}."))
        text = f"You sit at {view.name} as {seat.name}. " + _STORED * bool(channel.talk)
        await lobby.welcome(who, view.name, seat.id, text.strip())


def _ready_seat(lobby: Lobby, view: View) -> Seat | None:
    """Give one of a sample adventure's seats that nobody has had, and that holds no secrets."""
    had = {member.seat for member in lobby.access.members(view.name)}
    had |= {each.id for each in view.seats if lobby.channels.memory(view.name, each.id)}  # Signed out since.
    free = (each for each in view.seats if view.sample and each.role == "player" and each.id not in had)
    return next((each for each in free if not lobby.service.view(view.name, each.id).feed.private_after(0)), None)


class Link(ChatCommand, frozen=True, kw_only=True, tag="link"):
    """Claim a seat with its one-time code, from the web page or from “code”. Send it in private."""

    secret = True
    examples = ("link 7hq2-m4xe-9kda-p3wn",)
    code: Annotated[str, Subject(help="The one-time code")]

    async def run(self, lobby: Lobby, who: Speaker) -> None:
        if who.overheard:
            lobby.access.cancel_code(self.code)
            raise Refused(
                f"A code that the channel has seen no longer works. Send a new one: {lobby.cue('link CODE', True)}"
            )
        key = lobby.access.check_code(self.code)
        if key and (held := lobby.seats(who.account).get(key.table or "")):
            raise Refused(f"You already sit at {held.name}, as {held.me.name}. The code has not been used.")
        member = lobby.access.claim(who.account, self.code)
        view = lobby.service.view(member.table, member.seat)
        others = [each for each in lobby.access.members(view.name, seat=member.seat) if each.account != who.account]
        lost = [each for each in others if lobby.is_guest(each.account)]
        lobby.access.mark_seen(member, max((each.seen for each in lost), default=view.feed.last))
        for each in lost:
            lobby.access.dismiss(view.name, account=each.account)
        text = f"You sit at {view.name} as {view.me.name}."
        if view.me.role == "gm" and all(each.table != view.name for each in lobby.channels.every()):
            text += f" To play it in a channel, type {lobby.cue('host')} there."
        await lobby.welcome(who, view.name, member.seat, text)


class Code(ChatCommand, frozen=True, kw_only=True, tag="code"):
    """Get a one-time code for your seat, to use in another chat or on the web page."""

    examples = ("code", "code for bo")
    seat: Annotated[str, Keyword(word="for", help="GM: the seat to make it for. That seat is told", shown="SEAT")] = ""

    async def run(self, lobby: Lobby, who: Speaker) -> None:
        view = lobby.seat(who)
        seats = {each.name: each for each in view.seats}
        seat = seats[find(self.seat, seats, "seat")] if self.seat else view.me
        if seat.id != view.me.id:
            if view.me.role != "gm":
                raise Refused("Only the GM can make a code for another seat.")
            # Whoever holds the code can read that seat's whispers, so it is never made in silence.
            whisper = CommandFields(
                "whisper", {"to": f"@{seat.name}", "text": "I have made a code that opens your seat."}
            )
            told = await lobby.live.submit(Request(view.name, view.me.id, whisper))
            if not told.ok:
                raise Refused(told.reply)
        code = lobby.access.code(view.name, seat.id, maker=who.account)
        text = (
            f"The code for {seat.name} at {view.name} is {code}. It works once, within {CODE_SECONDS // 86400} days: "
        )
        await who.reply(
            ChatMessage(text=f"{text}on the web table's /seat page, or with {lobby.cue('link CODE', True)}")
        )


class Web(ChatCommand, frozen=True, kw_only=True, tag="web"):
    """Get a one-time link, in private, that opens your seat in a browser."""

    examples = ("web",)

    async def run(self, lobby: Lobby, who: Speaker) -> None:
        view = lobby.seat(who)
        if (url := lobby.access.server_url()) is None:
            raise Refused(
                "This table is not on the web yet. Whoever runs this bot can start “diceless serve” on its database."
            )
        link = url + lobby.access.link(view.name, view.me.id, maker=who.account)
        text = (
            f"{link} opens your seat, {view.me.name} at {view.name}. "
            f"It works once, within {CODE_SECONDS // 86400} days. Keep it to yourself."
        )
        if urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1"):
            text += " That address works only on the host's own computer: for others, the host must share the server."
        await who.reply(ChatMessage(text=text))


Which = Annotated[str, Subject(help="Its number, or “all”, if several are held", shown="N")]


async def _chosen(lobby: Lobby, who: Speaker, verb: str, which: str) -> list[tuple[View, Held]]:
    """Give the held commands that are meant. If that is not clear, say so in private, and give none."""
    views = [lobby.seat(who)] if who.place or which else list(lobby.seats(who.account).values())
    held = [(view, each) for view in views for each in lobby.relay.holding.held(view)]
    if fold(which) == "all" or (not which and len(held) == 1):
        chosen = held
    else:
        chosen = [(view, each) for view, each in held if str(each.number) == which]
    if not chosen:
        starts = "; ".join(f"{each.number}, {start_of(view, each.command)}" for view, each in held)
        ask = f"Say which, with “{verb} N” or “{verb} all”. These are held: {starts}."
        await who.reply(ChatMessage(text=ask if held else "Nothing of yours is held."))
    return chosen


class Send(ChatCommand, frozen=True, kw_only=True, tag="send"):
    """Post words of yours that were held because their readers had changed."""

    examples = ("send", "send 2", "send all")
    which: Which = ""

    async def run(self, lobby: Lobby, who: Speaker) -> None:
        for view, held in await _chosen(lobby, who, "send", self.which):
            await Play(lobby, who, lobby.service.view(view.name, view.me.id)).send(held)


class Discard(ChatCommand, frozen=True, kw_only=True, tag="discard"):
    """Throw away words of yours that were held."""

    examples = ("discard", "discard 2", "discard all")
    which: Which = ""

    async def run(self, lobby: Lobby, who: Speaker) -> None:
        if chosen := await _chosen(lobby, who, "discard", self.which):
            for view, held in chosen:
                lobby.relay.holding.release(view, held)
            lobby.relay.holding.knows_readers(who.account, view)
            await who.reply(ChatMessage(text=f"Discarded. What you post is now read by {view.readers.text}."))


class Host(ChatCommand, frozen=True, kw_only=True, tag="host"):
    """GM: play a table that already exists in this channel. First claim its GM's seat with “link”."""

    suggests = True
    examples = ("host", "host Iron Peak")
    table: Annotated[str, Subject(help="The table, if you are the GM of several")] = ""

    @classmethod
    def suggest(cls, lobby: Lobby, who: Speaker) -> list[str]:
        return [name for name, view in lobby.seats(who.account).items() if view.me.role == "gm"]

    async def run(self, lobby: Lobby, who: Speaker) -> None:
        _need_free_channel(lobby, who)
        tables = [each for each in self.suggest(lobby, who) if not self.table or fold(each) == fold(self.table)]
        if not tables:
            raise Refused(f"First show that you are its GM, with your seat's code: {lobby.cue('link CODE', True)}")
        if len(tables) > 1:
            raise Refused(f"You are the GM of several tables. Name one: {lobby.cue('host TABLE')}")
        lobby.channels.link(who.place, tables[0], is_open=False)
        lobby.relay.review()
        await lobby.announce(
            who,
            f"This channel now shows the table {tables[0]}. The GM can let newcomers in with "
            f"{lobby.cue('door open')}. Its players claim their seats with {lobby.cue('link CODE', True)}",
        )


class Stop(ChatCommand, frozen=True, kw_only=True, tag="stop"):
    """GM or moderator: part this channel from its table. The table is kept, and “host” brings it back."""

    examples = ("stop",)

    async def run(self, lobby: Lobby, who: Speaker) -> None:
        channel = lobby.channel(who)
        if not (who.moderates and await who.moderates()):
            lobby.run_by(who)
        lobby.channels.unlink(who.place)
        lobby.relay.review()
        await lobby.announce(who, f"The table {channel.table} is kept, but this channel no longer shows it.")


class Door(ChatCommand, frozen=True, kw_only=True, tag="door"):
    """GM: say whether anyone in this channel may take a seat."""

    examples = ("door closed", "door open")
    state: Annotated[Literal["open", "closed"], Subject(help="Open lets anyone join; closed needs a code")]

    async def run(self, lobby: Lobby, who: Speaker) -> None:
        lobby.channels.change(lobby.run_by(who).place, open=self.state == "open")
        way_in = f"anyone here can {lobby.cue('join')}" if self.state == "open" else "a seat now needs a code"
        await lobby.announce(who, f"The door is {self.state}: {way_in}.")


class Record(ChatCommand, frozen=True, kw_only=True, tag="record"):
    """GM: store this channel's ordinary talk with the table, or stop storing it."""

    examples = ("record on", "record story", "record off")
    what: Annotated[
        Literal["on", "story", "off"], Subject(help="On stores it as table talk, and story as posts in character")
    ]

    async def run(self, lobby: Lobby, who: Speaker) -> None:
        place, verb = lobby.run_by(who).place, _TALK_VERBS[self.what]
        if not verb:
            lobby.channels.change(place, talk=verb)
            await lobby.announce(who, "Ordinary talk in this channel is no longer stored.")
            return
        if not lobby.medium.hears_talk:
            raise Refused("This bot cannot read ordinary talk. Whoever runs it can start it with --read-talk.")
        await lobby.announce(who, f"{_STORED} The GM ends that with {lobby.cue('record off')}.")
        lobby.channels.change(place, talk=verb)  # Only once the channel has been told.


class Choose(ChatCommand, frozen=True, kw_only=True, tag="table"):
    """List your tables, or choose the one that your private messages are for."""

    suggests = True
    examples = ("table", "table Iron Peak")
    name: Annotated[str, Subject(help="One of your tables")] = ""

    @classmethod
    def suggest(cls, lobby: Lobby, who: Speaker) -> list[str]:
        return list(lobby.seats(who.account))

    async def run(self, lobby: Lobby, who: Speaker) -> None:
        if not (tables := self.suggest(lobby, who)):
            raise lobby.no_seat()
        text = f"You sit at {listed(tables)}."
        if self.name:
            try:
                lobby.chosen[who.account] = find(self.name, tables, "table of yours")
                lobby.relay.holding.talk_about(who.account, lobby.chosen[who.account])
                text = f"Your private messages are now for {lobby.chosen[who.account]}."
            except Refused as why:  # It names their other tables, which are not the channel's business.
                text = str(why)
        await who.reply(ChatMessage(text=text))


GRAMMAR = Grammar(declared(ChatCommand, sys.modules[__name__]))
