"""Diceless beside its peers, in one run: `python -m benchmarks.community`."""

import argparse
import asyncio
import statistics
import tempfile
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

import aiohttp
import uvloop

from benchmarks import ours
from benchmarks.load import measure
from benchmarks.peers import boardgame, evennia_mud

TABLES, RUNS, SECONDS = 50, 3, 5
OURS, AGED = "Diceless", "Diceless, after 2,000 commands at each table"


async def compare(products):
    """Start everything, then take turns, so that a noisy moment falls on all alike."""
    async with AsyncExitStack() as stack:
        session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        tables, loaded, alone = {}, {name: [] for name in products}, {name: [] for name in products}
        for name, serving in products.items():
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            tables[name] = await stack.enter_async_context(serving(session, folder, TABLES))
            await measure(tables[name], 1)
        await stack.enter_async_context(session)
        for _ in range(RUNS):
            for name in products:
                loaded[name].append(await measure(tables[name], SECONDS))
                await asyncio.sleep(0.5)
                alone[name].append(await measure(tables[name][:1], 0.3))
    print("| | Commands a second | Diceless is | p99, loaded | Median, alone |\n|---|--:|--:|--:|--:|")
    rates = {name: statistics.median(run.rate for run in runs) for name, runs in loaded.items()}
    for name in products:
        p99, median = statistics.median(r.p99 for r in loaded[name]), statistics.median(r.median for r in alone[name])
        speed = f"{rates[name]:,.0f} | {rates[OURS] / rates[name]:.2f}×"
        print(f"| {name} | {speed} | {p99 * 1e3:,.0f} ms | {median * 1e3:.2f} ms |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, default=Path(tempfile.gettempdir(), "diceless-peers"))
    parser.add_argument("--python", default="python3.12", help="for Evennia, which needs 3.12 or later")
    parser.add_argument("--alone", action="store_true", help="leave the peers out")
    options = parser.parse_args()
    products = {OURS: ours.serving}
    if not options.alone:
        boardgame.install(options.peers)
        evennia_mud.install(options.peers, options.python)
        products |= {
            AGED: partial(ours.serving, commands=2000),
            f"boardgame.io {boardgame.VERSION}, FlatFile": partial(boardgame.serving, peers=options.peers, saving=True),
            "boardgame.io, saving nothing": partial(boardgame.serving, peers=options.peers, saving=False),
            f"Evennia {evennia_mud.VERSION}": partial(evennia_mud.serving, peers=options.peers),
        }
    uvloop.run(compare(products))


if __name__ == "__main__":
    main()
