"""Getting a seat, taking it to another chat or the web, and choosing among one's tables."""

from contextlib import suppress
from functools import partial
from typing import Annotated
from urllib.parse import urlsplit

from diceless.fronts.chat.commands.base import STORED, ChatCommand, in_private, under_nickname
from diceless.fronts.chat.context import Answer, ChatContext
from diceless.fronts.chat.transport import ChatMessage, Speaker, Undelivered
from diceless.fronts.network import is_loopback
from diceless.kit.commands import Flag, Keyword, Subject
from diceless.kit.errors import NotFound, Refused
from diceless.kit.people import PUBLIC, Role, Seat
from diceless.kit.text.names import find, fold, listed, spare_name
from diceless.service.accounts.access import BAD_CODE, CODE_SECONDS, GIVEN_BACK
from diceless.service.accounts.devices import take_over
from diceless.service.read.views import View
from diceless.service.results import CommandFields, Request


class Join(ChatCommand, frozen=True, kw_only=True, tag="join"):
    """Take a seat at this channel's table."""

    examples = ("join", "join Marta", "join spectator")
    name: Annotated[str, Subject(help="Your name at the table; by default your name here")] = ""
    spectator: Annotated[bool, Flag(help="Only watch, and talk out of character")] = False

    def run(self, chat: ChatContext, who: Speaker) -> Answer:
        channel, view = chat.channel(who), chat.view(who)
        if view.me.id != PUBLIC:
            raise Refused(
                f"You already have a seat, as {view.me.name}. {chat.as_typed('waiting')} shows what to do next."
            )
        link, gm = chat.as_typed("link CODE", True), view.game.gm_title
        if not channel.open:
            door = chat.as_typed("door open")
            raise Refused(f"The door is closed. Ask the {gm} for {door}, or for a code to use with {link}")
        name = self.name or who.name
        with chat.tables.hold(fold(view.name)):
            ready = None if self.spectator or self.name else _ready_seat(chat, view)
            names = {fold(each.name) for each in view.seats}
            if not ready and fold(name) in names:
                raise Refused(
                    f"The seat {name} is taken. For a new one, type {chat.as_typed('join NAME')} with another name. "
                    f"If it is yours, use its code, or one from the {gm}: {link}"
                )
            role: Role = "spectator" if self.spectator else "player"
            sit = partial(chat.service.join, view.name, role=role)
            seat = ready or (sit(name) if self.name else under_nickname(name, spare_name(role.title(), names), sit))
            chat.access.admit(who.account, view.name, seat.id)
        text = f"You sit at {view.name} as {seat.name}. " + STORED * bool(channel.talk)
        welcome = chat.welcome(who, view.name, seat.id, text.strip())
        taken = ChatMessage(text=f"{who.name} takes the ready seat {seat.name}.")

        async def answer() -> None:
            if ready:
                with suppress(Undelivered):
                    await chat.transport.send(who.place, taken)
            await welcome()

        return answer


def _ready_seat(chat: ChatContext, view: View) -> Seat | None:
    """Give one of a sample adventure's seats that nobody has had, and that holds no secrets."""
    had = {member.seat for member in chat.access.members(view.name)}
    had |= {each.id for each in view.seats if chat.channels.memory(view.name, each.id)}  # Once used in chat.
    free = (each for each in view.seats if view.sample and each.role == "player" and each.id not in had)
    return next((each for each in free if not chat.service.view(view.name, each.id).feed.private_after(0)), None)


class Link(ChatCommand, frozen=True, kw_only=True, tag="link"):
    """Claim a seat with its one-time code, from the web page or from “code”. Send it in private."""

    secret = True
    examples = ("link 7hq2-m4xe-9kda-p3wn",)
    code: Annotated[str, Subject(help="The one-time code")]

    def run(self, chat: ChatContext, who: Speaker) -> Answer:
        if who.in_channel:
            raise Refused(
                f"A code that the channel has seen no longer works. Send a new one: {chat.as_typed('link CODE', True)}"
            )
        if self.code in chat.exposed_codes:
            raise NotFound(BAD_CODE)
        key = chat.access.check_code(self.code)
        if key and (held := chat.seat_at(who.account, key.table or "")):
            raise Refused(f"You already sit at {held.name}, as {held.me.name}. The code has not been used.")
        member = chat.access.claim(who.account, self.code)
        if key and key.detail == GIVEN_BACK:
            take_over(chat.service, member, same_person=False)  # A chat identity has no mail or feed to be given.
        view = chat.service.view(member.table, member.seat)
        others = [each for each in chat.access.members(view.name, seat=member.seat) if each.account != who.account]
        lost = [each for each in others if chat.is_guest(each.account)]
        chat.access.mark_seen(member, max(map(chat.relay.cursors.seen, lost), default=view.feed.last))
        for each in lost:
            chat.access.dismiss(view.name, account=each.account)
        text = f"You sit at {view.name} as {view.me.name}."
        if view.me.role == "gm" and all(each.table != view.name for each in chat.channels.every()):
            text += f" To play it in a channel, type {chat.as_typed('host')} there."
        return chat.welcome(who, view.name, member.seat, text)


class Code(ChatCommand, frozen=True, kw_only=True, tag="code"):
    """Get a one-time code for your seat, to use in another chat or on the web page."""

    examples = ("code", "code for bo")
    seat: Annotated[
        str, Keyword(word="for", help="For the GM: the seat to make it for. That seat is told", shown="SEAT")
    ] = ""

    def run(self, chat: ChatContext, who: Speaker) -> Answer:
        view = chat.seat(who)
        seats = {each.name: each for each in view.seats}
        seat = seats[find(self.seat, seats, "seat")] if self.seat else view.me
        if seat.id != view.me.id:
            if view.me.role != "gm":
                raise Refused(f"Only the {view.game.gm_title} can make a code for another seat.")
            # Whoever holds the code can read that seat's whispers, so the seat is always told.
            whisper = CommandFields(
                "whisper", {"to": f"@{seat.name}", "text": "I have made a code that opens your seat."}
            )
            told = chat.service.submit(Request(view.name, view.me.id, whisper))
            if not told.ok:
                raise Refused(told.reply)
        code = chat.access.code(view.name, seat.id, maker=who.account)
        text = (
            f"The code for {seat.name} at {view.name} is {code}. It works once, within {CODE_SECONDS // 86400} days: "
        )
        return in_private(who, f"{text}on the web table's /seat page, or with {chat.as_typed('link CODE', True)}")


class Web(ChatCommand, frozen=True, kw_only=True, tag="web"):
    """Get a one-time link, in private, that opens your seat in a browser."""

    examples = ("web",)

    def run(self, chat: ChatContext, who: Speaker) -> Answer:
        view = chat.seat(who)
        if (url := chat.access.server_url()) is None:
            raise Refused(
                "This table is not on the web yet. Whoever runs this bot can start “diceless serve” on its database."
            )
        link = url + chat.access.link(view.name, view.me.id, maker=who.account)
        text = (
            f"{link} opens your seat, {view.me.name} at {view.name}. "
            f"It works once, within {CODE_SECONDS // 86400} days. Keep it to yourself."
        )
        if is_loopback(urlsplit(url).hostname):
            text += " That address works only on the host's own computer: for others, the host must share the server."
        return in_private(who, text)


class Choose(ChatCommand, frozen=True, kw_only=True, tag="table"):
    """List your tables, or choose the one that your private messages are for."""

    suggests = True
    examples = ("table", "table Iron Peak")
    name: Annotated[str, Subject(help="One of your tables")] = ""

    @classmethod
    def suggest(cls, chat: ChatContext, who: Speaker) -> list[str]:
        return list(chat.seats(who.account))

    def run(self, chat: ChatContext, who: Speaker) -> Answer:
        if not (tables := self.suggest(chat, who)):
            raise chat.no_seat()
        text = f"You sit at {listed(tables)}."
        if self.name:
            try:
                chat.chosen[who.account] = find(self.name, tables, "table of yours")
                chat.relay.guard.set_topic(who.account, chat.chosen[who.account])
                text = f"Your private messages are now for {chat.chosen[who.account]}."
            except Refused as why:  # The refusal names their other tables, so it is answered in private.
                text = str(why)
        return in_private(who, text)
