"""What a chat command works with: the service, the network, and the speaker's table and seat.

The coroutines are for the event loop. The plain methods may wait for the database, so they are called in threads.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from diceless.blocking import KeyedLocks
from diceless.fronts.chat.exposed_codes import ExposedCodes
from diceless.fronts.chat.refused_words import RefusedWords
from diceless.fronts.chat.relay import Relay
from diceless.fronts.chat.transport import GUEST, ChatMessage, Speaker, Transport
from diceless.kit.errors import NotFound, Refused, Unreadable
from diceless.kit.people import PUBLIC
from diceless.kit.text.names import listed
from diceless.service.accounts.access import Member
from diceless.service.accounts.channels import Channel
from diceless.service.live import Live
from diceless.service.read.views import View

GUEST_CODE_DAYS = 90

Answer = Callable[[], Awaitable[object]]
"""Sends what a command has to say. It is made in a thread, and awaited on the event loop."""


class ChatContext:
    def __init__(self, live: Live, transport: Transport) -> None:
        self.live, self.service, self.transport, self.as_typed = live, live.service, transport, transport.as_typed
        self.relay = Relay(live, transport)
        self.access, self.channels = self.relay.access, self.relay.channels
        self.exposed_codes = ExposedCodes(self.access)
        self.refused_words = RefusedWords()
        self.tables = KeyedLocks()
        """By a table's name. Held while looking for a free seat or name and taking it, since two channels may race."""
        self.chosen: dict[str, str] = {}
        """For each account, the table that its private messages are for: where it last played."""

    def seats(self, account: str) -> dict[str, View]:
        """Give the account's seats, by table. A damaged table is left out, so that the others carry on."""
        seats = {}
        for member in self.access.members(account=account):
            with suppress(Unreadable):
                if view := self._view_of(member):
                    seats[member.table] = view
        return seats

    def seat_at(self, account: str, table: str) -> View | None:
        """Give the account's seat at one table, without waiting for any other table."""
        views = (self._view_of(each) for each in self.access.members(account=account) if each.table == table)
        return next(filter(None, views), None)

    def _view_of(self, member: Member) -> View | None:
        """Give a member's view. If the seat has been removed, end the membership instead."""
        try:
            return self.service.view(member.table, member.seat)
        except NotFound:
            self.channels.remember(member.table, member.seat, None)
            self.access.dismiss(member.table, account=member.account, seat=member.seat)
            return None

    def channel(self, who: Speaker) -> Channel:
        self.need_place(who)
        if channel := self.channels.at(who.place):
            return channel
        games = listed(self.service.games, "or")
        raise Refused(f"There is no table here yet. Open one with {self.as_typed('start GAME')}: {games}.")

    def need_place(self, who: Speaker) -> None:
        if not who.place:
            raise Refused("Give that command in the table's channel.")

    def view(self, who: Speaker, table: str = "") -> View:
        """Give the speaker's view of the table that they mean: the public's, if they have no seat in its channel."""
        if table or who.place:
            table = table or self.channel(who).table
            return self.seat_at(who.account, table) or self.service.view(table, PUBLIC)
        if who.account in self.chosen and (view := self.seat_at(who.account, self.chosen[who.account])):
            return view
        seats, tables = self.seats(who.account), self.access.tables_of(who.account)
        if not tables:
            raise self.no_seat()
        if len(tables) > 1:
            raise Refused(f"You sit at {listed(tables)}. Say which you mean with {self.as_typed('table NAME', True)}")
        return seats.get(tables[0]) or self.service.view(tables[0], PUBLIC)  # A damaged table raises `Unreadable`.

    def seat(self, who: Speaker) -> View:
        if (view := self.view(who)).me.id == PUBLIC:
            raise self.no_seat()
        return view

    def no_seat(self) -> Refused:
        join, link = self.as_typed("join"), self.as_typed("link CODE", True)
        return Refused(f"You have no seat. Take one with {join} in the table's channel, or claim yours with {link}")

    def channel_as_gm(self, who: Speaker) -> Channel:
        """Give the speaker's channel, or refuse unless they are the GM of its table."""
        channel = self.channel(who)
        if (view := self.view(who)).me.role != "gm":
            raise Refused(f"Only the {view.game.gm_title}, {view.gm.name}, can do that.")
        return channel

    def is_guest(self, account: str) -> bool:
        return account.startswith(self.transport.network + GUEST)

    async def announce(self, who: Speaker, text: str) -> None:
        """Write to the speaker's channel, and confirm it to them if they asked out of its sight."""
        await self.transport.send(who.place, ChatMessage(text=text))
        if not who.in_channel:
            await who.reply(ChatMessage(text="Done."))

    async def answer(self, who: Speaker, message: ChatMessage) -> None:
        """Answer where the speaker asked. The message must hold nothing that the public may not know."""
        await (self.transport.send(who.place, message) if who.in_channel else who.reply(message))

    def welcome(self, who: Speaker, table: str, seat: int, text: str) -> Answer:
        """Give the greeting for someone in their new seat, with what they can do first."""
        self.chosen[who.account] = table
        self.relay.guard.set_topic(who.account, table)
        if self.is_guest(who.account):
            code = self.access.code(table, seat, GUEST_CODE_DAYS * 86400, maker=who.account)
            link = self.as_typed(f"link {code}", True)
            text += f"\nThe seat ends with your connection. Keep this secret, to get it back: {link}"
        greeting = ChatMessage(text=text, prompts=self.service.view(table, seat).own_prompts, expected=who.in_channel)
        return partial(self.relay.tell, (who.account, table, seat), who.reply, greeting)

    async def move_seats(self, guest: str, account: str) -> None:
        """Hand a guest's seats to the account that it has logged in to."""

        def move(members: list[Member]) -> None:
            taken = self.seats(account)
            for member in members:
                if member.table not in taken:
                    self.access.admit(account, member.table, member.seat)
                    self.access.mark_seen(replace(member, account=account), self.relay.cursors.seen(member))
                    self.access.dismiss(member.table, account=guest)

        async with self.relay.lock(guest):
            if members := await asyncio.to_thread(self.access.members, account=guest):
                async with self.relay.lock(account):
                    await asyncio.to_thread(move, members)
                self.relay.refresh_readers()
