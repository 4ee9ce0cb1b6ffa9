"""Time a long story: paging, search, notices, each export, and import.

    python -m benchmarks.story [--entries 100000] [--game balance] [--db FILE]

The table is real play, with three posts of about 400 characters to each round of rules commands: one plain, one with
Markdown and accents, one whispered. Exports and the import are timed as whole `diceless` processes, with their peak
memory, so this needs Linux or macOS. CPU time stands beside each figure, since a busy machine stretches the other.
"""

import argparse
import os
import platform
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path
from statistics import median

from benchmarks.terminal import DICELESS, PLAY, timed
from diceless.api import open_service
from diceless.export.formats import STORY_FORMATS
from diceless.fronts.web.notifications.atom import feed_of
from diceless.service.accounts.access import Access
from diceless.service.results import Request
from diceless.service.service import Service

TABLE = "saga"
WORDS = [f"{a}{b}{c}" for a in "bdfghklmnprstw" for b in ("a", "ee", "i", "o", "ou") for c in ("", "n", "ll", "rest")]


def lines(game: str) -> Iterator[str]:
    setting, round_of_play = (part.split("\n") for part in PLAY[game])
    dice = random.Random(1)

    def words(how_many: int) -> str:
        return " ".join(dice.choices(WORDS, k=how_many))

    yield from setting
    for number in count():
        if number % 50 == 0:
            yield f"gm> scene Day {number // 50 + 1}"
        yield from round_of_play
        yield f"gm> say: {words(80)}."
        yield f"ann> say: “{words(30)},” said Zoë, *{words(3)}*.\n\n{words(45)}."
        yield f"ann> whisper bo: {words(80)}."


def play(service: Service, game: str, entries: int) -> None:
    service.create(TABLE, game)
    seats = {name: service.seat(TABLE, name, join=True).id for name in ("gm", "ann", "bo")}
    commands = (line.strip().split("> ", 1) for line in lines(game))
    while service.view(TABLE, seats["ann"]).feed.last < entries:
        for result in service.submit_all(Request(TABLE, seats[seat], text) for seat, text in islice(commands, 500)):
            if not result.ok:
                sys.exit(result.reply)


def report(name: str, work: Callable[[], object]) -> None:
    clock, cpu = map(median, zip(*(timed(work, resource.RUSAGE_SELF) for _ in range(7)), strict=True))
    print(f"{name:34}{clock * 1000:8.1f} ms ({cpu * 1000:.1f} of CPU)")


def run(name: str, *words: str | Path) -> None:
    start = time.perf_counter()
    _, status, used = os.wait4(subprocess.Popen([DICELESS, *words], stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{name} failed")
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    cpu = used.ru_utime + used.ru_stime
    print(f"{name:34}{time.perf_counter() - start:8.1f} s  ({cpu:.1f} of CPU), {megabytes:.0f} MB of memory")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--game", choices=PLAY, default="balance")
    parser.add_argument("--db", type=Path, help="keep the table in this file, and use it again next time")
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, {platform.platform()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        service = open_service(db := str(options.db or folder / "story.db"))
        if not service.tables():
            play(service, options.game, options.entries)
        ann = service.seat(TABLE, "ann").id
        Access(service).admit("ann", TABLE, ann)
        feed = service.view(TABLE, ann).feed
        print(f"{feed.last:,} entries of {service.listing(TABLE).game}")
        for name, start in (("first", 0), ("middle", feed.last // 2), ("last", feed.last - 200)):
            report(f"the {name} page of 200", lambda start=start: feed.after(start))
        report("a link to an old entry", lambda: feed.entry("100"))
        report("a link to a private entry", lambda: feed.entry("p100"))
        for name, words in (("a common word", "said"), ("50 old entries", "ends #20"), ("a missing word", "zzz")):
            report(f"search for {name}", lambda words=words: feed.search(words))
        report("the Atom feed", lambda: feed_of(service, "ann", "http://localhost"))
        for format in ("json", *STORY_FORMATS):
            seat = () if format == "json" else ("--as", "ann")
            run(f"export {format}", "export", TABLE, "--format", format, *seat, "-o", folder / format, "--db", db)
        run(
            f"import {(folder / 'json').stat().st_size / 1e6:.0f} MB", "import", folder / "json", "--db", folder / "new"
        )
        run("backup", "backup", folder / "backup", "--db", db)
        service.close()


if __name__ == "__main__":
    main()
