"""People on IRC, the bot that they play with, and a proxy between it and the server that can be cut."""

import asyncio
import re
from contextlib import AsyncExitStack, suppress
from itertools import count

from irctokens import tokenise

from diceless.fronts.irc.address import Login, read_address
from diceless.fronts.irc.bot import IrcBot
from diceless.service.accounts.access import Access
from diceless.service.accounts.channels import Channels
from diceless.service.live import Live
from tests.support import Sitting

BOT, CHANNEL = "Diceless", "#temple"
CODE = re.compile(r"\w{4}-\w{4}-\w{4}-\w{4}")


async def until(check, context=lambda: ""):
    """Give the first true value of `check`."""
    for _ in range(4000):
        if found := check():
            return found
        await asyncio.sleep(0.005)
    raise AssertionError(f"it never happened\n{context()}")


class Person:
    """`public` and `private` hold what the bot has said in a channel and to this person alone, as it looks."""

    def __init__(self, nick, reader, writer):
        self.nick, self._reader, self._writer = nick, reader, writer
        self.raw, self.lines, self.public, self.private = [], [], [], []
        self._read = {id(self.public): 0, id(self.private): 0}
        self._pings = count()
        self._task = asyncio.create_task(self._listen())

    async def _listen(self):
        while data := await self._reader.readline():
            self.raw.append(data)
            self.lines.append(line := tokenise(data.decode()))
            if line.command == "PING":
                self.send(f"PONG :{line.params[0]}")
            elif line.command in ("PRIVMSG", "NOTICE") and (line.hostmask.username or "").endswith("diceless"):
                (self.public if line.params[0].startswith("#") else self.private).append(
                    line.params[1].replace("\u200b", "")
                )

    def send(self, line):
        self._writer.write(f"{line}\r\n".encode())

    async def sees(self, command, text="", since=0):
        def found():
            return [each for each in self.lines[since:] if each.command == command and text in each.format()]

        return (await until(found, lambda: b"".join(self.raw).decode()))[0]

    async def do(self, line):
        """Send a line, and wait until the server has dealt with it."""
        self.send(line)
        self.send(f"PING :{(mark := f'mark{next(self._pings)}.')}")
        await self.sees("PONG", mark)

    async def _next(self, heard, text):
        def found():
            return next((at + 1 for at in range(self._read[id(heard)], len(heard)) if text in heard[at]), None)

        self._read[id(heard)] = await until(found, lambda: f"{text!r}\n" + b"".join(self.raw[-25:]).decode())
        return heard[self._read[id(heard)] - 1]

    async def hears(self, text):
        """Give the next line in the channel that holds this text."""
        return await self._next(self.public, text)

    async def is_told(self, text):
        """Give the next private line that holds this text."""
        return await self._next(self.private, text)

    async def says(self, text, hears=None, is_told=None, to=CHANNEL):
        await self.do(f"PRIVMSG {to} :{text}")
        return await self.hears(hears) if hears else await self.is_told(is_told) if is_told else None

    async def tells(self, text, is_told=None, hears=None):
        return await self.says(text, hears, is_told, to=BOT)

    async def services(self, text, answer):
        since = len(self.lines)
        self.send(f"PRIVMSG NickServ :{text}")
        await self.sees(answer, since=since)

    async def quit(self):
        self.send("QUIT")
        await self._task

    async def close(self):
        self._task.cancel()
        self._writer.close()


class Proxy:
    """A TCP proxy. Once cut, the server still believes in the old connection, and new ones wait until it is mended."""

    def __init__(self, port):
        self._port, self._near, self._far = port, [], []
        self.carried = bytearray()
        self.whole = asyncio.Event()
        self.whole.set()

    async def carry(self, reader, writer):
        self._near.append(writer)
        await self.whole.wait()
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        self._far.append(far_writer)
        await asyncio.gather(self._copy(reader, far_writer), self._copy(far_reader, writer))

    async def _copy(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                if self.whole.is_set() and not writer.is_closing():
                    writer.write(data)
                    self.carried += data

    async def ping(self):
        """Ping the bot as the server would, and wait for its answer."""
        self._near[-1].write(b"PING :" + (mark := b"alive%d." % len(self.carried)) + b"\r\n")
        await until(lambda: b"PONG " + mark in self.carried)

    def cut(self, ghost=True):
        self.whole.clear()
        for writer in self._near + ([] if ghost else self._far):
            writer.close()


class IrcHarness(AsyncExitStack):
    """Runs the IRC bot in this process, on a database that others can share, and connects people to its server."""

    def __init__(self, network, db):
        super().__init__()
        self.network, self.db = network, db
        self.table = Sitting(None, db=db, name="temple")
        self.access = Access(self.table.service)
        self.callback(self.table.service.close)

    @property
    def channel(self):
        return Channels(self.table.service, "irc:").every()[0]

    async def start_bot(self, url=None, login=None, pace=1000, wait=True):
        """The server lets clients in once a second, so it is quicker not to `wait` before people connect too."""
        if url is None:
            self.proxy = Proxy(self.network.port)
            listener = await asyncio.start_server(self.proxy.carry, "127.0.0.1", 0)
            self.callback(listener.close)
            self.callback(self.proxy.cut, ghost=False)
            url = f"irc://127.0.0.1:{listener.sockets[0].getsockname()[1]}/{CHANNEL},#annex"
        service = self.bots_service = Sitting(None, db=self.db).service
        self.callback(service.close)
        live = await self.enter_async_context(Live(service))
        address = read_address(url, self.network.certificate if url.startswith("ircs") else None)
        self.bot = IrcBot(live, address, login or Login(BOT), pace)
        self._running = asyncio.create_task(self.bot.run())
        self.push_async_callback(self.stop_bot, self._running)
        if wait:
            await self._bot_is_in()

    async def _bot_is_in(self):
        await until(lambda: self._running.done() or self.bot.can_reach(f"{self.bot.network}{CHANNEL}"))
        if self._running.done():
            self._running.result()

    async def stop_bot(self, running=None):
        (running := running or self._running).cancel()
        await asyncio.wait([running])

    async def person(self, nick, channel=CHANNEL, user=None):
        person = Person(nick, *await asyncio.open_connection("127.0.0.1", self.network.port))
        self.push_async_callback(person.close)
        person.send(f"NICK {nick}\r\nUSER {user or nick.split('[')[0]} 0 * :Someone")
        await person.sees("001")
        if channel:
            await person.do(f"JOIN {channel}")
        return person

    async def people(self, *nicks, user=None):
        people = await asyncio.gather(*(self.person(nick, None, user) for nick in nicks))
        await self._bot_is_in()
        for person in people:
            await person.do(f"JOIN {CHANNEL}")
        return people

    async def seated(self, game, *nicks):
        """Give the GM of a new table, then its players, then an onlooker."""
        gm, *players, onlooker = await self.people("gm", *nicks, "onlooker")
        await gm.says(f"!start {game}", is_told="Whatever is secret comes to you alone")
        for player in players:
            await player.says("!join", is_told="You sit at")
        await self.settled(gm, *players, onlooker)
        return gm, *players, onlooker

    async def settled(self, *people):
        """Wait until these people have heard all that the table has told the channel so far."""
        self.table.play("gm> ooc: " + (mark := f"Mark {self.table.view(None).feed.last}."))
        for person in people:
            await person.hears(mark)
