"""The IRC bot: it connects to a server, and reconnects whenever the connection is lost."""

import asyncio
import logging
import ssl
import time

from diceless.fronts.chat.dispatcher import Dispatcher
from diceless.fronts.chat.transport import ChatMessage, Undelivered
from diceless.fronts.irc.address import Address, Login
from diceless.fronts.irc.connection import Connection
from diceless.fronts.irc.late_answers import LateAnswers
from diceless.fronts.irc.registration import register
from diceless.fronts.irc.session import Session
from diceless.kit.errors import Refused
from diceless.service.live import Live

logger = logging.getLogger(__name__)

PACE = 1.0
"""Lines a second to one channel or person, after a burst. The bot sends twice as many in all."""
RECONNECT_SECONDS = (1, 2, 4, 8, 15, 30, 60)
_CONNECT_SECONDS = 60
_STEADY_SECONDS = 60
_STOP_SECONDS = 5
_BACK = "I was cut off for a while. If you typed a command meanwhile and nothing came of it, type it again."


class IrcBot:
    has_buttons = False
    hears_talk = True
    usage_hint = "In the channel, start a command with “!”. Send secrets to me in private, where the “!” is optional."

    def __init__(self, live: Live, address: Address, login: Login, pace: float = PACE) -> None:
        self._address, self._login, self._pace = address, login, pace
        self.network = f"irc:{address.host}:"
        self._dispatcher = Dispatcher(live, self)
        self._session: Session | None = None
        self._has_connected = False
        self._commands: set[asyncio.Task[None]] = set()
        self._late = LateAnswers(self._send_now, self.can_reach)

    def as_typed(self, command: str, privately: bool = False) -> str:
        nick = session.roster.me if (session := self._session) else self._login.nick
        return f"/msg {nick} {command}" if privately else f"!{command}"

    def can_reach(self, to: str) -> bool:
        return bool(self._session and self._session.roster.target(to))

    async def send(self, to: str, message: ChatMessage) -> None:
        try:
            await self._send_now(to, message)
        except Undelivered:
            self._late.keep(to, message)
            raise

    async def _send_now(self, to: str, message: ChatMessage) -> None:
        if self._session is None:
            raise Undelivered("the bot is not connected")
        await self._session.sender.send(to, message)

    async def run(self) -> None:
        """Serve until cancelled. A failure of the first connection is raised, since it points to a wrong setting."""
        async with self._dispatcher.relay.running():
            try:
                await self._stay_connected()
            finally:
                if self._commands:
                    await asyncio.wait(self._commands, timeout=_STOP_SECONDS)
                for task in self._commands:
                    task.cancel()
                self._late.close()

    async def _stay_connected(self) -> None:
        failures = 0
        while True:
            began = time.monotonic()
            try:
                await self._serve()
            except (OSError, Refused) as error:
                if not self._has_connected:
                    raise Refused(self._explain(error)) from None
                failures = 0 if time.monotonic() - began > _STEADY_SECONDS else failures
                wait = RECONNECT_SECONDS[min(failures, len(RECONNECT_SECONDS) - 1)]
                logger.warning("%s Trying again in %g s.", self._explain(error), wait)
                failures += 1
                await asyncio.sleep(wait)

    async def _serve(self) -> None:
        address = self._address
        async with asyncio.timeout(_CONNECT_SECONDS):
            connection = Connection(
                *await asyncio.open_connection(address.host, address.port, ssl=address.tls), 2 * self._pace
            )
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                nick, granted = await register(connection, self._login)
            self._session = Session(self._dispatcher, connection, nick, granted, self._pace, self._commands)
            self._has_connected = True
            await self._session.run(self._login, address.channels)
        finally:
            for place in self._session.roster.channels if self._session else ():
                self._late.keep(place, ChatMessage(text=_BACK))
            self._session = None
            self._dispatcher.relay.refresh_readers()
            connection.write("QUIT", "The table is saved")
            connection.close()

    def _explain(self, error: Exception) -> str:
        where = f"{self._address.host}:{self._address.port}"
        if isinstance(error, Refused):
            return str(error)
        if isinstance(error, ssl.SSLCertVerificationError):
            why = error.verify_message.rstrip(".")
            return f"The certificate of {where} is not trusted: {why}. If it is your own, name it with --ca-file."
        if isinstance(error, ssl.SSLError):
            return f"{where} does not speak TLS. Use its TLS port, which is usually 6697, or irc://."
        advice = "" if self._has_connected else " Check the host and port, and whether it needs ircs://."
        return f"No connection to {where}: {str(error) or 'it does not answer'}.{advice}"
