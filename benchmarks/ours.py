"""Diceless under the load: one server process on SQLite, commands by HTTP, and a WebSocket for each seat."""

import asyncio
import json
from contextlib import asynccontextmanager
from itertools import cycle, islice

from benchmarks.load import ROUND, SEATS, Table
from diceless.service.accounts.access import Access
from diceless.service.results import Request
from tests.servers import Server
from tests.support import Sitting

LINES = [(seat, f"{verb} 2 {pool}: {text}" if pool else f"{verb}: {text}") for seat, verb, pool, text in ROUND]


def prepare(db, name, commands=0):
    """Make a table that has had about this many commands, in whole rounds, and give its seats' tokens."""
    sitting = Sitting("balance", db=db, name=name)
    sitting.play("\n".join(f"{seat}> create {seat.title()}ka: A smuggler" for seat in SEATS[1:]))
    lines = islice(cycle(LINES), -(-commands // len(LINES)) * len(LINES))
    assert all(each.ok for each in sitting.service.submit_all(Request(name, seat + 1, line) for seat, line in lines))
    tokens = [(Access(sitting.service).token(name, sitting.seat(seat)), sitting.view(seat).feed.last) for seat in SEATS]
    sitting.service.close()
    return tokens


def entries_told():
    """Give how many entries each step adds to each seat's feed."""
    sitting = Sitting("balance")
    sitting.play("\n".join(f"{seat}> create {seat.title()}ka: A smuggler" for seat in SEATS[1:]))
    return [[len(told[seat]) for seat in SEATS] for told in (sitting.play(f"{SEATS[s]}> {c}").told for s, c in LINES)]


class OurTable(Table):
    async def connect(self, session, url, name, tokens, told):
        host = url.removeprefix("http://")
        self.address, self.reader = host.split(":"), None
        self.told, self.requests, self.tasks = told, [], []
        for seat, line in LINES:
            body = json.dumps({"text": line})
            head = f"POST /api/tables/{name}/commands HTTP/1.1\r\nHost: {host}\r\nContent-Length: {len(body)}\r\n"
            self.requests.append(f"{head}Authorization: Bearer {tokens[seat][0]}\r\n\r\n{body}".encode())
        for seat, (token, last) in enumerate(tokens):
            headers = {"Authorization": f"Bearer {token}"}
            socket = await session.ws_connect(f"{url}/api/tables/{name}/live?after={last}", headers=headers)
            self.tasks.append(asyncio.create_task(self.listen(seat, socket)))
        return self

    async def listen(self, seat, socket):
        async for _ in socket:
            self.watchers.saw(seat)

    async def send(self, step):
        if not self.reader or self.reader.at_eof():  # The server closes a connection that has been idle.
            self.reader, self.writer = await asyncio.open_connection(*self.address)
        seen = self.watchers.expect(self.told[step])
        self.writer.write(self.requests[step])
        head = await self.reader.readuntil(b"\r\n\r\n")
        body = await self.reader.readexactly(int(head.split(b"content-length: ")[1].split(b"\r")[0]))
        assert head.startswith(b"HTTP/1.1 200"), body
        return await seen


@asynccontextmanager
async def serving(session, folder, count, commands=0):
    db, told = folder / "diceless.db", entries_told()
    tokens = {f"t{number}": prepare(db, f"t{number}", commands) for number in range(count)}
    with Server(db, "--rate", "0") as server:
        yield [await OurTable().connect(session, server.url, name, tokens[name], told) for name in tokens]
