"""One connection to an IRC server: lines in, and paced lines out.

Only one paced line is on its way at a time. So a refusal belongs to that line, and a slow server is never flooded.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

from irctokens.line import Line, build, tokenise

from diceless.fronts.irc.pace import Pace
from diceless.fronts.irc.refusals import UNCONFIRMED, Refusal, refusal_in

BURST = 10
QUIET_SECONDS = 60
ECHO_SECONDS = 4.0


class _Sent(NamedTuple):
    target: str
    text: str
    refusal: asyncio.Future[Refusal | None]


class Connection:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, rate: float) -> None:
        self._reader, self._writer, self._pace = reader, writer, Pace(BURST, rate)
        self.echoes = False
        """Whether the server sends back each message that it has passed on: IRCv3's echo-message."""
        self._writing = asyncio.Lock()
        self._sent: _Sent | None = None
        self._pings, self._pong = 0, asyncio.Event()
        self._answers_pings = False

    def close(self) -> None:
        self._writer.close()
        self._pong.set()
        self._answer(UNCONFIRMED)

    async def read(self) -> Line:
        """Give the next line, or raise `OSError` once the connection is dead. Pings are dealt with here."""
        while True:
            try:
                data = await self._next_line()
            except ValueError:
                raise ConnectionError("the server sent a line of over 64 KiB") from None
            if not data.endswith(b"\n"):
                raise ConnectionError("the server closed the connection")
            with suppress(ValueError, IndexError):  # A line with no command.
                line = tokenise(data)
                if line.command == "PING":
                    self.write("PONG", *line.params)
                elif line.command == "PONG":
                    self._answers_pings = True
                    if line.params[-1] == str(self._pings):
                        self._pong.set()
                elif self._sent and (refusal := refusal_in(line, self._sent.target)):
                    self._answer(refusal)
                else:
                    return line

    async def _next_line(self) -> bytes:
        for _ in range(2):
            with suppress(TimeoutError):
                async with asyncio.timeout(QUIET_SECONDS):
                    return await self._reader.readline()
            self.write("PING", "awake")
        raise ConnectionError("the server stopped answering")

    def echoed(self, target: str, text: str) -> None:
        """Take one of the bot's own messages, which the server has sent back. It may have changed either part."""
        if self._sent and (self._sent.target == target or self._sent.text == text):
            self._answer(None)

    def _answer(self, refusal: Refusal | None) -> None:
        if self._sent and not self._sent.refusal.done():
            self._sent.refusal.set_result(refusal)

    def write(self, command: str, *params: str) -> None:
        """Send a line at once, without pacing."""
        if not self._writer.is_closing():
            self._writer.write(build(command, list(params)).format().encode(errors="replace") + b"\r\n")

    async def paced(self, command: str, *params: str) -> None:
        """Send a command in its turn, and wait until the server has dealt with it."""
        await self._wait_for_turn()
        async with self._writing:
            self.write(command, *params)
            await self._ping()

    async def say(
        self, target: Callable[[], str], text: str, private: bool, check: Callable[[], Awaitable[object]] | None
    ) -> Refusal | None:
        """Send a message in its turn, and give the server's refusal unless it was passed on.

        Before a private one, all that the server has to report is read, since a nick may have changed hands.
        `check` and `target` may raise to stop the line. `check` holds up no other writer.
        """
        await self._wait_for_turn()
        if check:
            await check()
        async with self._writing:
            if private:
                await self._ping()
            self._need_open()
            self._sent = sent = _Sent(target(), text, asyncio.Future())
            try:
                self.write("PRIVMSG", sent.target, text)
                if self.echoes:
                    await asyncio.wait([sent.refusal], timeout=ECHO_SECONDS)
                if not sent.refusal.done():
                    await self._ping()  # The server may be slow to read the line, or the next one to echo it.
                    if self.echoes:
                        await asyncio.wait([sent.refusal], timeout=ECHO_SECONDS)
                    self._answer(UNCONFIRMED if self.echoes else None)
            finally:
                self._sent = None
            if refusal := sent.refusal.result():
                self._need_open()
            return refusal

    async def _wait_for_turn(self) -> None:
        async with self._pace.turn:
            self._need_open()
            await self._pace.wait()

    async def _ping(self) -> None:
        """Wait until the server has dealt with every line so far. It answers in order, so a PONG shows that."""
        if self._answers_pings and not self._writer.is_closing():
            self._pings += 1
            self._pong.clear()
            self.write("PING", str(self._pings))
            await self._pong.wait()
        self._need_open()

    def _need_open(self) -> None:
        if self._writer.is_closing():
            raise ConnectionError("the connection is closed")
