"""Sending a message line by line, at a pace that its channel or person may be written to."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

from diceless.fronts.chat.transport import Blocked, ChatMessage, Undelivered
from diceless.fronts.irc import lines
from diceless.fronts.irc.connection import Connection
from diceless.fronts.irc.pace import Pace
from diceless.fronts.irc.roster import Person, Roster
from diceless.kit.images import PREFIX, described

logger = logging.getLogger(__name__)

BURST = 5
"""solanum takes 10 lines for a channel or person, from everyone together, and then one a second."""
RETRY_SECONDS = (2, 4, 8, 15, 20, 20)
"""The waits of a line that came too fast. Together they outlast the minute after which solanum allows a new target."""
_LINE_BYTES = 512
_LONGEST_FRAME = len(f":!{'u' * 12}@{'h' * 64} PRIVMSG  :\r\n")  # What the server wraps a line in, without the names.


class Sender:
    def __init__(
        self, connection: Connection, roster: Roster, rate: float, server_url: Callable[[], str | None]
    ) -> None:
        self._connection, self._roster, self._rate, self._server_url = connection, roster, rate, server_url
        self._channel_paces: dict[str, Pace] = {}
        self._people_paces: WeakKeyDictionary[Person, Pace] = WeakKeyDictionary()
        self._blocked: dict[str, str] = {}
        """For each channel that refused the bot's last line, why."""

    def pace_of(self, to: str | Person) -> Pace:
        new = Pace(BURST, self._rate)
        if isinstance(to, Person):
            return self._people_paces.setdefault(to, new)
        return self._channel_paces.setdefault(to, new)

    async def send(self, to: str, message: ChatMessage) -> None:
        roster = self._roster
        quiet = roster.nicks_in(to) if to in roster.channels else []
        room = _LINE_BYTES - _LONGEST_FRAME - len(roster.me) - max(32, len((roster.target(to) or "").encode()))
        for number, line in enumerate(lines.draw(message, roster.target, quiet)):
            if PREFIX in line:
                line = described(line, await asyncio.to_thread(self._server_url) or "")
            for part in lines.cut(line, room):
                await self._say(to, part, message)
            if message.arrived and number < len(message.entries):
                message.arrived(message.entries[number])

    async def tell_if_blocked(self, person: Person, place: str) -> None:
        """Tell someone who has given a command in a channel, once, that the bot cannot answer there."""
        if (why := self._blocked.get(place)) and why not in person.warnings:
            person.warnings.add(why)
            await self.send(person.account, ChatMessage(text=why))

    def _target(self, to: str) -> str:
        if (target := self._roster.target(to)) is None:
            raise Undelivered("they have left")
        return target

    async def _say(self, to: str, text: str, message: ChatMessage) -> None:
        """Deliver one line. While it waits to be tried again, so do the later ones for the same reader."""
        person = self._roster.with_account(to)
        self._target(to)
        pace = self.pace_of(person or to)
        async with pace.turn:
            for wait in (0, *RETRY_SECONDS):
                await asyncio.sleep(wait)
                if self._roster.voiced.isdisjoint(person.channels if person else [to]):
                    await pace.wait()
                try:
                    refusal = await self._connection.say(partial(self._target, to), text, bool(person), message.check)
                except OSError as error:
                    raise Undelivered(str(error)) from None
                if refusal is None:
                    self._blocked.pop(to, None)
                    return
                if not refusal.passes:
                    break
        assert refusal
        why = refusal.explain(self._roster.channels.get(to, ""), self._roster.me)
        logger.warning("A line for %s was refused. %s", self._roster.target(to), why)
        if person is None:
            self._blocked[to] = why
        elif message.expected and why not in person.warnings and person.channels:
            person.warnings.add(why)
            await self.send(min(person.channels), ChatMessage(text=f"{person.nick}: {why}"))
        raise Blocked(why)
