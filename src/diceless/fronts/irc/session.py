"""The bot on one connection: it follows who is where, and hands what they say to the dispatcher."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

from irctokens.line import Line

from diceless.fronts.chat.dispatcher import Dispatcher
from diceless.fronts.chat.transport import Speaker, Undelivered
from diceless.fronts.irc import lines
from diceless.fronts.irc.address import Login
from diceless.fronts.irc.connection import Connection
from diceless.fronts.irc.identity import Identities
from diceless.fronts.irc.refusals import TRY_AGAIN
from diceless.fronts.irc.roster import Person, Roster
from diceless.fronts.irc.sender import Sender
from diceless.kit.errors import DicelessError

logger = logging.getLogger(__name__)

REJOIN_SECONDS = 30
_MOST_WAITING = 100  # Messages from one person.
_RANKS = "~&@%+!*."
_CANNOT_JOIN = ("403", "405", "471", "473", "474", "475", "476", "477", "489")
WHO_AGAIN_SECONDS = 5


class Session:
    def __init__(
        self,
        dispatcher: Dispatcher,
        connection: Connection,
        nick: str,
        granted: set[str],
        rate: float,
        commands: set[asyncio.Task[None]],
    ) -> None:
        """`commands` holds the messages that have been heard and not yet handled. They outlast the connection."""
        self._dispatcher, self._connection = dispatcher, connection
        self._commands, self._earlier_commands = commands, set(commands)
        self._has_accounts, connection.echoes = "account-tag" in granted, "echo-message" in granted
        self._has_whox = self._asks_again = False
        self.roster = Roster(dispatcher.chat.transport.network, nick)
        self.sender = Sender(connection, self.roster, rate, dispatcher.chat.access.server_url)
        self._identities = Identities(dispatcher.chat, connection, self.roster)
        self._listed: set[str] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    async def run(self, login: Login, channels: tuple[str, ...]) -> None:
        """Serve until the connection is lost."""
        self._connection.write("PING", "hello")
        self._spawn(self._keep_joined(login, channels))
        try:
            while True:
                self._read(await self._connection.read())
        finally:
            for task in self._tasks:
                task.cancel()

    def _spawn(self, work: Coroutine[Any, Any, None], is_command: bool = False) -> None:
        tasks = self._commands if is_command else self._tasks
        tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(tasks.discard)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()) and not isinstance(error, OSError):
            ours = isinstance(error, DicelessError)  # Any other message might quote a secret.
            logger.error("%s", error if ours else "An error in the bot", exc_info=None if ours else error)

    async def _keep_joined(self, login: Login, channels: tuple[str, ...]) -> None:
        """Get into each channel, and back in after a kick. Take the wanted nick back once it is free."""
        while True:
            for channel in channels:
                if self.roster.place(channel) not in self.roster.channels:
                    await self._connection.paced("JOIN", channel, *login.channel_key.split())
            await asyncio.sleep(REJOIN_SECONDS)
            if not self._is_me(login.nick):
                self._connection.write("NICK", login.nick)

    def _is_me(self, nick: str) -> bool:
        return self.roster.fold(nick) == self.roster.fold(self.roster.me)

    # Reading

    def _read(self, line: Line) -> None:
        nick, roster = line.hostmask.nickname if line.source else "", self.roster
        match line.command, line.params:
            case "PRIVMSG", _ if "batch" in (line.tags or {}):  # Replayed history.
                pass
            case "PRIVMSG", [target, text] if self._is_me(nick):
                self._connection.echoed(target, text)
            case "PRIVMSG", [target, text]:
                self._message(nick, (line.tags or {}).get("account"), target, text)
            case "MODE", [channel, _, *nicks]:
                self._dispatcher.relay.retry(roster.place(channel))  # The bot may be free to speak now.
                if any(map(self._is_me, nicks)):
                    roster.voiced.discard(roster.place(channel))
                    self._spawn(self._connection.paced("NAMES", channel))  # It shows the bot's rank now.
            case "JOIN", [channel, *_] if self._is_me(nick):
                self._joined(channel)
            case "JOIN", [channel, *extended]:
                person = self._enter(nick, channel)
                if extended:
                    self._log_in(person, extended[0])
            case ("PART", [channel, *_]) | ("KICK", [channel, _, *_]):
                self._left(line.params[1] if line.command == "KICK" else nick, channel)
            case "QUIT", _:
                roster.quit(nick)
                self._dispatcher.relay.refresh_readers()
            case "NICK", [new, *_]:
                if self._is_me(nick):
                    roster.me = new
                elif renamed := roster.rename(nick, new):
                    self._spawn(self._identities.remember(renamed, renamed=True))
            case "ACCOUNT", [account]:
                self._log_in(roster.named(nick), account)
            case "ERROR", [*_, why]:
                raise ConnectionError(lines.clean(why))
            case _:
                self._numeric(line)
        if line.source and (source := roster.named(nick)):
            source.mask = line.source.partition("!")[2]

    def _numeric(self, line: Line) -> None:
        match line.command, line.params:
            case "005", tokens:
                features = dict(token.partition("=")[::2] for token in tokens)
                self.roster.mapping = features.get("CASEMAPPING", self.roster.mapping)
                self._has_whox |= "WHOX" in features
            case "353", [*_, channel, names] if self.roster.place(channel) in self.roster.channels:
                self._listed.add(self.roster.place(channel))
                for name in names.split():
                    if not self._is_me(nick := name.lstrip(_RANKS)):
                        self._enter(nick, channel)
                    elif nick != name:
                        self.roster.voiced.add(self.roster.place(channel))
            case "354", [_, nick, account]:
                self._log_in(self.roster.named(nick), account)
            case code, [_, "WHO", _] if code == TRY_AGAIN:
                self._spawn(self._ask_accounts_again())
            case code, [_, channel, *_, why] if code in _CANNOT_JOIN:
                logger.warning("The server says of %s: %s", lines.clean(channel), lines.clean(why))
            case code, _ if code.isdecimal():
                self._identities.read(line)

    def _joined(self, channel: str) -> None:
        logger.info("In %s as %s. Type !start GAME or !help there.", channel, self.roster.me)
        self.roster.channels[self.roster.place(channel)] = channel
        if self._has_accounts and self._has_whox:
            self._connection.write("WHO", channel, "%na")
        self._dispatcher.relay.refresh_readers()

    async def _ask_accounts_again(self) -> None:
        """The server's refusal names no channel, so ask about them all, once for any number of refusals."""
        if not self._asks_again:
            self._asks_again = True
            await asyncio.sleep(WHO_AGAIN_SECONDS)
            self._asks_again = False
            for channel in list(self.roster.channels.values()):
                await self._connection.paced("WHO", channel, "%na")

    def _enter(self, nick: str, channel: str) -> Person:
        is_new = self.roster.named(nick) is None
        person = self.roster.enter(nick, channel)
        if is_new:
            person.unchecked_nick = nick
            self._spawn(self._identities.settle_in_turn(person))
        return person

    def _left(self, nick: str, channel: str) -> None:
        if self._is_me(nick):
            self.roster.close(channel)
        else:
            self.roster.leave(nick, channel)
        self._dispatcher.relay.refresh_readers()

    def _log_in(self, person: Person | None, account: str | None) -> None:
        name = None if account in ("*", "0") else account
        if person and self._has_accounts and self._identities.log_in(person, name):
            self._spawn(self._identities.settle_in_turn(person))

    def _message(self, nick: str, account: str | None, target: str, text: str) -> None:
        place = "" if self._is_me(target) else self.roster.place(target)
        is_action = text.startswith("\x01ACTION ")
        if (place and place not in self.roster.channels) or (text.startswith("\x01") and not (place and is_action)):
            return
        if place:
            self.sender.pace_of(place).count()
        if place and place not in self._listed:
            self._enter(nick, target)
        text = f"*{lines.as_typed(text[8:])}*" if is_action else lines.as_typed(text)
        person = self.roster.named(nick)
        if person and text and person.waiting < _MOST_WAITING:
            self.roster.rename(nick, nick)
            self._log_in(person, account)
            person.waiting += 1
            self._spawn(self._hear(person, place, text), is_command=True)
        elif person and text and not person.overflowed:
            person.overflowed = True
            notice = f"{_MOST_WAITING} of your lines are waiting, so I have left out the next, and may leave out more."
            self._spawn(self._connection.paced("NOTICE", nick, notice))
        elif not person and not place and len(self._tasks) < _MOST_WAITING:
            notice = "Join the table's channel first. Only there can I tell you from whoever takes your nick next."
            self._spawn(self._connection.paced("NOTICE", nick, notice))

    async def _hear(self, person: Person, place: str, text: str) -> None:
        sent_as, sent_at, unidentified = person.account, time.monotonic(), None
        try:
            async with person.lock:
                try:
                    await self._identities.settle(person)
                except DicelessError as why:
                    unidentified = why
                if self._earlier_commands:
                    await asyncio.wait(self._earlier_commands)
                    self._earlier_commands = set()
                # A guest may have been recognised meanwhile. A services account is the one that sent the message.
                account = person.account if self._dispatcher.chat.is_guest(sent_as) else sent_as
                channel = self.roster.channels.get(place, "")
                who = Speaker(
                    account=account,
                    name=person.nick,
                    reply=partial(self._dispatcher.chat.transport.send, account),
                    moderates=partial(self._identities.is_operator, person, channel),
                    place=place,
                    place_name=channel,
                    in_channel=bool(place),
                    at=sent_at,
                    unidentified=unidentified,
                )
                if place and not (text[0] == "!" and (text[1:2].isalpha() or text[1:2] == "?")):
                    await self._dispatcher.handle_talk(who, text)
                    return
                await self._dispatcher.handle_command(who, text)
        finally:
            person.waiting -= 1
            person.overflowed &= person.waiting > 0
        if self._tasks:  # There are none once the connection is lost.
            self._spawn(self._identities.remember(person))
        with suppress(Undelivered):
            await self.sender.tell_if_blocked(person, place)
