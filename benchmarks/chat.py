"""Time a move from one front end to another, between separate processes on one SQLite file.

    python -m benchmarks.chat [--moves 40]

`diceless serve`, `diceless irc` and InspIRCd each run as a process, on loopback. The Discord bot runs here, against
simcord, so its figures leave out Discord's own delay. A move is a post, timed from its sending until it is read.
"""

import argparse
import asyncio
import json
import os
import platform
import subprocess
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from statistics import median

from tests.fronts.chat.guild import Guild
from tests.fronts.chat.ircd import Network
from tests.fronts.chat.people import IrcHarness, until
from tests.servers import DICELESS, Client, Server

PAUSE = 0.61  # Within the pace that the IRC bot is given, and out of step with the database's polling.

Step = Callable[[str], Awaitable[object]]


async def measure(title: str, moves: int, send: Step, read: Step) -> None:
    times = []
    for number in range(moves):
        await asyncio.sleep(PAUSE)
        text, began = f"{title}, move {number}.", time.perf_counter()
        sending = asyncio.ensure_future(send(text))
        await read(text)
        times.append((time.perf_counter() - began) * 1000)
        await sending
    print(f"{title:16} median {median(times):4.0f} ms, slowest {max(times):4.0f} ms", flush=True)


async def both_ways(name: str, moves: int, client: Client, send: Step, read: Step) -> None:
    with client.live() as socket:

        def on_socket(text: str) -> None:
            while text not in json.loads(socket.recv(30))["text"]:
                pass

        await measure(f"API to {name}", moves, lambda text: asyncio.to_thread(client.send, f"ooc: {text}"), read)
        await measure(f"{name} to API", moves, send, partial(asyncio.to_thread, on_socket))


async def time_irc(folder: Path, moves: int) -> None:
    async with IrcHarness(network := Network(folder), folder / "irc.db") as irc:
        irc.callback(network.stop)
        gm = await irc.person("gm")
        bot = [DICELESS, "irc", f"irc://127.0.0.1:{network.port}/#temple", "--db", str(irc.db), "--pace", "4"]
        irc.callback(irc.enter_context(subprocess.Popen(bot, stderr=subprocess.DEVNULL)).terminate)
        await gm.sees("JOIN", "diceless@")
        await gm.says("!start balance", is_told="You are the Referee")
        client = Client(irc.enter_context(Server(irc.db)), irc.table, "bo")
        await both_ways("IRC", moves, client, lambda text: gm.says(f"!ooc: {text}"), gm.hears)


async def time_discord(folder: Path, moves: int) -> None:
    async with Guild(db := folder / "discord.db") as guild:
        await guild.seated("balance")
        client = Client(guild.enter_context(Server(db)), guild.table, "bo")

        async def read(text: str) -> None:
            await until(lambda: text in guild.channel.last_message.content)

        await both_ways("Discord", moves, client, lambda text: guild.gm.slash(guild.channel, "ooc", text=text), read)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=40)
    moves = parser.parse_args().moves
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, {moves} moves each way")
    with tempfile.TemporaryDirectory() as folder:
        for run in (time_irc, time_discord):
            asyncio.run(run(Path(folder), moves))


if __name__ == "__main__":
    main()
