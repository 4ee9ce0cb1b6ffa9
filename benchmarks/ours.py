"""Diceless under the load, through the table page's own socket, or through the API."""

import asyncio
import html
import os
import re
import secrets
import subprocess
import time
from contextlib import ExitStack, asynccontextmanager, closing
from pathlib import Path

import msgspec

from benchmarks.load import SEATS, Table
from benchmarks.rounds import lines, prepare
from diceless.fronts.web.pages.visitors import COOKIE
from diceless.kit.commands import fields_of, verb_of
from diceless.service.accounts.access import BROWSER, Access, Key
from tests.servers import Server

MARK_AFTER, MARKS_APART = 0.3, 3
"""The seconds that a page waits before it says how far it has read, and between two such marks, as in socket.js."""


class _OurTable(Table):
    """Its seats are spread over the servers at `urls`. Each seat sends to the server that it listens to."""

    def __init__(self, number, sitting):
        super().__init__(number, lines(sitting.table.game.name))
        self.name, self.script = sitting.name, lines(sitting.table.game.name, number)
        self.seats = list(sitting.table.setup.seats)
        self.last = [sitting.service.view(self.name, seat).feed.last for seat in self.seats]
        self.sockets, self.tasks = [], []

    async def connect(self, session, urls):
        self.hosts = [urls[(self.number + seat) % len(urls)].removeprefix("http://") for seat in range(len(SEATS))]
        for seat, host in enumerate(self.hosts):
            socket = await self.open_socket(session, f"http://{host}", seat)
            self.sockets.append(socket)
            self.tasks.append(asyncio.create_task(self.listen(seat, socket)))
        return self


class ApiTable(_OurTable):
    """Four programs, each with a token. It plays only Balance, whose every round tells the same number of entries."""

    def __init__(self, number, sitting):
        super().__init__(number, sitting)
        self.tokens = [f"Bearer {Access(sitting.service).token(self.name, seat)}" for seat in self.seats]
        self.told, self.connections = _entries_told(sitting.table.game.name), {}

    async def open_socket(self, session, url, seat):
        live = f"{url}/api/tables/{self.name}/live?after={self.last[seat]}"
        return await session.ws_connect(live, headers={"Authorization": self.tokens[seat]})

    async def listen(self, seat, socket):
        async for _ in socket:
            self.watchers.saw(seat)

    async def post(self, seat, path, headers, value):
        """Send JSON without an HTTP library, which would cost the load as much as the command costs the server."""
        host, body = self.hosts[seat], msgspec.json.encode(value)
        if host not in self.connections or self.connections[host][0].at_eof():  # An idle connection is closed.
            self.connections[host] = await asyncio.open_connection(*host.split(":"))
        reader, writer = self.connections[host]
        start = f"POST {path} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {len(body)}\r\n{headers}\r\n\r\n"
        writer.write(start.encode() + body)
        head = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(head.split(b"content-length: ")[1].split(b"\r")[0]))
        assert head.startswith(b"HTTP/1.1 200") and b'"ok":true' in answer, answer

    async def send(self, step):
        seat, line = self.script[step]
        seen = self.watchers.expect(self.told[step])
        path = f"/api/tables/{self.name}/commands"
        await self.post(
            seat, path, f"Authorization: {self.tokens[seat]}", {"text": self.fresh(line) if ":" in line else line}
        )
        return await seen


def _entries_told(game):
    """Give how many entries each step adds to each seat's feed."""
    sitting = prepare(":memory:", "table", game)
    names = [seat.name for seat in sitting.table.setup.seats.values()]
    with closing(sitting.service):
        results = [sitting.submit(names[seat], line).told for seat, line in lines(game)]
    return [[len(told[name]) for name in names] for told in results]


class _Update(msgspec.Struct):
    """A message to a page. What the load does not read is left as it came."""

    last: int = 0
    regions: dict[str, msgspec.Raw] = {}
    answered: dict | msgspec.UnsetType | None = msgspec.UNSET


class PageTable(_OurTable):
    """Four open pages. Each command is sent as its button's form sends it, with the prompt that the button carries."""

    _decode = msgspec.json.Decoder(_Update).decode

    def __init__(self, number, sitting):
        super().__init__(number, sitting)
        access, self.cookies, self.cards = Access(sitting.service), [], [b""] * len(SEATS)
        for seat in self.seats:
            account = f"{BROWSER}{secrets.token_hex(8)}"
            access.admit(account, self.name, seat)
            self.cookies.append(f"{COOKIE}={access.issue(Key('session', account))}")
        grammar = sitting.service.view(self.name, self.seats[0]).grammar
        self.forms = [_form(grammar.parse(line)) for _, line in self.script]
        self.marking, self.marked_at = set(), [-MARKS_APART] * len(SEATS)

    async def open_socket(self, session, url, seat):
        live = f"{url}/t/{self.name}/live?seat={self.seats[seat]}&after={self.last[seat]}"
        socket = await session.ws_connect(live, headers={"Cookie": self.cookies[seat], "Origin": url})
        self.cards[seat] = self._decode((await socket.receive()).data).regions["card"]
        return socket

    async def listen(self, seat, socket):
        async for message in socket:
            update = self._decode(message.data)
            if update.answered is not msgspec.UNSET:
                self.answer.set_result(update.answered)
            self.cards[seat] = update.regions.get("card", self.cards[seat])
            if update.last > self.last[seat]:  # A command's entries and its redraw come in one message.
                self.last[seat] = update.last
                self.watchers.saw(seat)
                if seat not in self.marking:
                    self.marking.add(seat)
                    self.tasks[len(SEATS) :] = [task for task in self.tasks[len(SEATS) :] if not task.done()]
                    self.tasks.append(asyncio.create_task(self.mark_read(seat, socket)))

    async def mark_read(self, seat, socket):
        await asyncio.sleep(max(MARK_AFTER, self.marked_at[seat] + MARKS_APART - time.monotonic()))
        self.marking.remove(seat)
        self.marked_at[seat] = time.monotonic()
        if not socket.closed:
            await socket.send_str(str(self.last[seat]))

    def button(self, seat, verb):
        """Give the offer of the first button for a verb on the seat's card."""
        card = bytes(self.cards[seat])
        at = card.index(f"&#34;verb&#34;:&#34;{verb}&#34;".encode())
        carried = card[card.rindex(b'"', 0, at) : card.index(b'\\"', at)] + b'"'
        return msgspec.json.decode(html.unescape(msgspec.json.decode(carried).replace("&#34;", '"')))

    async def send(self, step):
        seat, (verb, values, prose) = self.script[step][0], self.forms[step]
        offer = self.button(seat, verb)
        place = {name: value for name, value in offer.get("values", {}).items() if name in ("conflict", "actor")}
        command = {
            "verb": verb,
            "values": place | values | {name: self.fresh(values[name]) for name in prose},
            "started": {},
            "prompt": offer["prompt"],
            "readers": "all",
            "key": secrets.token_hex(16),
        }
        seen = self.watchers.expect([1] * len(SEATS))
        self.answer = asyncio.get_running_loop().create_future()
        await self.sockets[seat].send_str(f"!{msgspec.json.encode(command).decode()}")
        answer = await self.answer
        assert answer and answer["ok"], answer
        return await seen


def _form(command):
    """Give a command's verb, its values as a form holds them, and the names of those that are prose."""
    declared = {field.name: field.default for field in msgspec.structs.fields(command)}
    values = {name: value for name, value in msgspec.structs.asdict(command).items() if value != declared[name]}
    prose = [field for field in fields_of(type(command)) if field.place.long and field.name in values]
    values |= {field.name: "; ".join(values[field.name]) for field in prose if field.kind == "list"}
    return verb_of(type(command)), values, [field.name for field in prose]


def make_tables(db, count, kind=PageTable, game="balance", **options):
    """Make tables in a database, and give a client for each. Then await each one's `connect(session, urls)`.

    The options are those of `prepare`.
    """
    tables = []
    for number in range(count):
        sitting = prepare(db, f"{game}-{kind.__name__}-{number}", game, number, **options)
        with closing(sitting.service):
            tables.append(kind(number, sitting))
    return tables


def cpu_seconds(pid):
    """Give the CPU time that a process has used so far."""
    if (stat := Path(f"/proc/{pid}/stat")).exists():
        return sum(map(int, stat.read_text().rpartition(")")[2].split()[11:13])) / os.sysconf("SC_CLK_TCK")
    minutes, seconds = re.findall(r"[\d.]+", subprocess.check_output(["ps", "-o", "time=", "-p", str(pid)], text=True))
    return int(minutes) * 60 + float(seconds)


class Served(list):
    """The tables of some servers, whose processes are `pids`."""

    pids = ()


@asynccontextmanager
async def serving(session, folder, count, servers=1, **options):
    """Server processes on one SQLite file, each with its own tables. The other options are those of `make_tables`."""
    db = folder / "diceless.db"
    tables = await asyncio.to_thread(make_tables, db, count, **options)  # Meanwhile, open sockets must answer pings.
    with ExitStack() as stack:
        started = [stack.enter_context(Server(db, "--rate", "0")) for _ in range(servers)]
        served = Served([await each.connect(session, [started[each.number % servers].url]) for each in tables])
        served.pids = [each.process.pid for each in started]
        yield served
