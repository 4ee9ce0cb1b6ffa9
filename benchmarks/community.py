"""Diceless beside its peers, in one run: `python -m benchmarks.community`."""

import argparse
import asyncio
import statistics
import tempfile
from collections import defaultdict
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

import aiohttp
import uvloop

from benchmarks import ours
from benchmarks.load import measure
from benchmarks.peers import boardgame, evennia_mud
from benchmarks.rounds import CAMPAIGN

TABLES = 50
OURS = "Diceless, Balance's pages"


async def compare(products, runs, seconds):
    """Start everything, then take turns, so that a noisy moment falls on all alike."""
    async with AsyncExitStack() as stack:
        session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        tables, loaded, alone, cpu = {}, defaultdict(list), defaultdict(list), defaultdict(list)
        for name, serving in products.items():
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            tables[name] = await stack.enter_async_context(serving(session, folder, TABLES))
            await measure(tables[name], 1)
        await stack.enter_async_context(session)
        for _ in range(runs):
            for name in products:
                pids = getattr(tables[name], "pids", ())
                before = sum(map(ours.cpu_seconds, pids))
                loaded[name].append(await measure(tables[name], seconds))
                await asyncio.sleep(0.5)
                if pids:
                    cpu[name].append((sum(map(ours.cpu_seconds, pids)) - before) / loaded[name][-1].commands)
                alone[name].append(await measure(tables[name][:1], 0.3))
    print("| | Commands a second | Balance's pages are | p99, loaded | Median, alone | Server CPU a command |")
    print("|---|--:|--:|--:|--:|--:|")
    rates = {name: statistics.median(run.rate for run in runs) for name, runs in loaded.items()}
    for name in products:
        p99, median = statistics.median(r.p99 for r in loaded[name]), statistics.median(r.median for r in alone[name])
        speed = f"{rates[name]:,.0f} | {rates[OURS] / rates[name]:.2f}×"
        spent = f"{statistics.median(cpu[name]) * 1e3:.2f} ms" if cpu[name] else ""
        print(f"| {name} | {speed} | {p99 * 1e3:,.0f} ms | {median * 1e3:.2f} ms | {spent} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, default=Path(tempfile.gettempdir(), "diceless-peers"))
    parser.add_argument("--python", default="python3.12", help="for Evennia, which needs 3.12 or later")
    parser.add_argument("--alone", action="store_true", help="leave the peers out")
    parser.add_argument("--runs", type=int, default=3, help="turns of each product")
    parser.add_argument("--seconds", type=float, default=3, help="of each turn")
    options = parser.parse_args()
    products = {
        OURS: ours.serving,
        "Diceless, Karma's pages": partial(ours.serving, game="karma"),
        "Diceless, Dharma's pages": partial(ours.serving, game="dharma"),
        "Diceless, Balance by the API": partial(ours.serving, kind=ours.ApiTable),
        f"{OURS}, on two servers that each have half the tables": partial(ours.serving, servers=2),
    }
    if not options.alone:
        boardgame.install(options.peers)
        evennia_mud.install(options.peers, options.python)
        products |= {
            f"{OURS}, after 2,000 commands at each table": partial(ours.serving, commands=2000),
            f"{OURS}, with a scene, 10 NPCs, 3 counters and 20 pages": partial(ours.serving, prepared=CAMPAIGN),
            f"boardgame.io {boardgame.VERSION}, FlatFile": partial(boardgame.serving, peers=options.peers, saving=True),
            "boardgame.io, saving nothing": partial(boardgame.serving, peers=options.peers, saving=False),
            f"Evennia {evennia_mud.VERSION}": partial(evennia_mud.serving, peers=options.peers),
        }
    uvloop.run(compare(products, options.runs, options.seconds))


if __name__ == "__main__":
    main()
