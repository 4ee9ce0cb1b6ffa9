"""Who a connection is: a services account, a new guest, or a guest that the bot had lost sight of.

A guest is recognised after an outage or a netsplit only if WHOIS shows the very same connection: the same nick, user,
host and real name, signed on in the same second. Anyone else needs the seat's code.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from hashlib import sha256
from typing import TypeVar

from irctokens.line import Line

from diceless.fronts.chat.context import ChatContext
from diceless.fronts.irc.connection import Connection
from diceless.fronts.irc.refusals import TRY_AGAIN
from diceless.fronts.irc.roster import Person, Roster
from diceless.kit.errors import Unavailable
from diceless.service.accounts.access import Key

T = TypeVar("T")

_PURPOSE = "irc-connection"
_WHOIS_SECONDS = 10
_WHOIS_TRIES = 10
RETRY_SECONDS = 1.1
"""solanum answers one WHOIS a second, of all its users together."""
_USER, _SIGNED_ON, _END, _CHANNELS = "311", "317", "318", "319"

Whois = dict[str, list[str]]
"""The parameters of each numeric, after the nick."""


class Identities:
    def __init__(self, chat: ChatContext, connection: Connection, roster: Roster) -> None:
        self._chat, self._access, self._connection, self._roster = chat, chat.access, connection, roster
        self._asking: tuple[str, Whois, asyncio.Event] | None = None
        self._one_whois = asyncio.Lock()
        self._storing = asyncio.Lock()

    def log_in(self, person: Person, name: str | None) -> bool:
        """Note a connection's services account, or that it has none. If this gives True, `settle` has work to do."""
        was_guest = self._chat.is_guest(person.account)
        account = self._roster.account(name) if name else person.account if was_guest else self._roster.guest()
        if account == person.account:
            return False
        if was_guest:
            person.logins.append((person.account, account))
        person.account, person.asked = account, False
        self._chat.relay.refresh_readers()
        return was_guest

    async def settle(self, person: Person) -> None:
        """Give a connection the seats that it has had as a guest. The caller holds the person's lock."""
        if person.unchecked_nick:
            await self._recognise(person)
            person.unchecked_nick = ""
        while person.logins:
            await self._chat.move_seats(*person.logins[0])
            del person.logins[0]

    async def settle_in_turn(self, person: Person) -> None:
        """Like `settle`, but it takes the lock itself, and waits out a database or server that does not answer."""

        async def settle() -> None:
            async with person.lock:
                await self.settle(person)

        await _until_available(settle)

    async def _recognise(self, person: Person) -> None:
        """If the bot has known this very connection as a guest before, give that guest's seats back to it."""
        key = await asyncio.to_thread(self._access.check, self._secret(person.unchecked_nick), _PURPOSE)
        if key and key.account and await self._fingerprint(person) == key.detail:
            if self._chat.is_guest(person.account):
                person.account, person.fingerprint, person.asked = key.account, key.detail, True
                self._chat.relay.refresh_readers()
            else:
                person.logins.append((key.account, person.account))

    async def remember(self, person: Person, renamed: bool = False) -> None:
        """Store the fingerprint of a seated guest's connection under its present nick, for `_recognise`."""
        if not self._chat.is_guest(person.account) or (person.asked and not renamed):
            return
        seats = await _until_available(lambda: asyncio.to_thread(self._access.members, account=person.account))
        if not seats or (person.asked and not renamed):
            return
        person.asked = True
        if not person.fingerprint:
            # The fingerprint holds the second of signing on. Wait it out, then check that nobody else shares it.
            await asyncio.sleep(person.met + 1 - time.monotonic())
            try:
                fingerprint = await self._fingerprint(person)
                others = [await self._fingerprint(other) for other in self._roster.alike(person)]
            except Unavailable:
                person.asked = False  # Their next command tries again.
                return
            if fingerprint not in others:
                person.fingerprint = fingerprint

        async def store() -> None:
            async with self._storing:  # Nicks are stored in the order in which they changed hands.
                if person.fingerprint and self._chat.is_guest(person.account):
                    await asyncio.to_thread(self._store, person.account, person.fingerprint, self._secret(person.nick))

        await _until_available(store)

    def _store(self, guest: str, fingerprint: str, secret: str) -> None:
        self._access.revoke(_PURPOSE, account=guest)
        if older := self._access.check(secret, _PURPOSE):
            self._access.revoke(_PURPOSE, account=older.account or "")
        self._access.issue(Key(_PURPOSE, guest, detail=fingerprint), secret)

    async def is_operator(self, person: Person, channel: str) -> bool:
        names = (await self._whois(person)).get(_CHANNELS, [])
        return any(
            self._roster.fold(name).endswith(self._roster.fold(channel))
            and set(ranks) & set("~&@")
            and "#" not in ranks
            for name in " ".join(names).split()
            for ranks in [name[: -len(channel)]]
        )

    def _secret(self, nick: str) -> str:
        return f"{_PURPOSE} {self._roster.place(nick)}"

    async def _fingerprint(self, person: Person) -> str:
        """Hash the connection's mask and sign-on time from WHOIS; "" if the server does not give them."""
        whois = await self._whois(person)
        match whois.get(_USER), whois.get(_SIGNED_ON):
            case [*mask], [_, second, *_] if second.isdecimal() and int(second):
                return sha256(" ".join([*mask, second]).encode()).hexdigest()
        return ""

    async def _whois(self, person: Person) -> Whois:
        """Ask the server about someone; nothing if they have left. Getting no answer raises `Unavailable`."""
        for _ in range(_WHOIS_TRIES):
            async with self._one_whois:
                if self._roster.named(nick := person.nick) is not person:
                    return {}
                whois: Whois = {}
                self._asking = self._roster.fold(nick), whois, (done := asyncio.Event())
                try:
                    await self._connection.paced("WHOIS", nick, nick)  # The nick twice asks their own server.
                    async with asyncio.timeout(_WHOIS_SECONDS):
                        await done.wait()
                except OSError:  # A timeout is one too.
                    break
                finally:
                    self._asking = None
                if _USER in whois and self._roster.named(nick) is person:
                    return whois
                await asyncio.sleep(RETRY_SECONDS)
        raise Unavailable("The IRC server has not yet told me who you are. Try again in a moment.")

    def read(self, line: Line) -> None:
        """Take a numeric that may be part of an answer to WHOIS."""
        if self._asking is None or len(line.params) < 3:
            return
        nick, whois, done = self._asking
        is_about = self._roster.fold(line.params[1]) == nick
        if (line.command, line.params[1]) == (TRY_AGAIN, "WHOIS") or (is_about and line.command == _END):
            done.set()
        elif is_about and not done.is_set():
            earlier = whois.get(_CHANNELS, []) if line.command == _CHANNELS else []
            whois[line.command] = earlier + line.params[2:]


async def _until_available(work: Callable[[], Awaitable[T]]) -> T:
    while True:
        with suppress(Unavailable):
            return await work()
        await asyncio.sleep(RETRY_SECONDS)
