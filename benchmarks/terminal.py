"""Time the terminal and the Python API, with saving on: commands a second, and the wait for the prompt.

    python -m benchmarks.terminal [--commands 20000] [--starts 7]

A script is timed as the whole `diceless play --json` process, start-up included, on a new SQLite file. The prompt is
timed on a pseudo-terminal, until it shows "gm>", so this needs Linux or macOS. CPU time stands beside each figure,
since a busy machine stretches the other.
"""

import argparse
import os
import platform
import pty
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from diceless import api

DICELESS = Path(sys.executable).with_name("diceless")

# For each game: how the table is set, and a round of play that can be repeated for ever.
PLAY = {
    "karma": (
        """ann> take Nell Okafor
        bo> take Tomas Reyk
        gm> npc Smuggler: average, Lying good, Might good""",
        """ann> conflict against Smuggler with Interrogation/Willpower: learn where the crates went
        gm> answer with Lying/Charm: send her to the wrong pier
        gm> resolve
        bo> conflict with Climbing/Might: reach the warehouse roof
        gm> resolve difficulty good
        gm> conflict as Smuggler against Tomas Reyk with Lying/Reason: talk his way out
        bo> answer with Intimidation/Might: make him sit down again
        gm> resolve
        ann> say: She writes the name of the ship in her notebook.
        ann> sheet""",
    ),
    "balance": (
        """ann> take Odile Marsh
        bo> take Wren""",
        """gm> conflict: slip past the customs launch
        ann> burn 2 dharma: the fog thickens
        gm> narrate: The searchlight slides over you, and moves on.
        gm> conflict: keep the cargo dry
        bo> pass
        ann> burn 2 karma: a crate of turnips goes overboard
        gm> narrate: The river comes over the side.
        bo> say: Wren bails, and sings to keep time.
        ann> sheet""",
    ),
    "dharma": (
        """ann> create Asha awake background Merchant: Right Speech, Right Mindfulness, Right View, Hatred
        gm> npc Toll Keeper ignorant: Hatred, Scorn, Greed, Right View""",
        """ann> challenge raise against Toll Keeper with Look to the Righteous: she asks to pass
        gm> number 0
        gm> use Violence: he swings his staff
        ann> rest
        gm> rest
        ann> status
        ann> use Look to the Righteous: she stands her ground
        gm> use Violence: he swings again
        ann> say: She looks at the blisters on his hands.
        gm> yield: he lifts the bar""",
    ),
}


def script(game: str, commands: int) -> list[str]:
    setting, round_of_play = ([line.strip() for line in part.split("\n")] for part in PLAY[game])
    return setting + list(islice(cycle(round_of_play), commands - len(setting)))


def timed(work: Callable[[], object], who: int) -> tuple[float, float]:
    """Give the seconds that some work takes on the clock, and of CPU."""
    start, before = time.perf_counter(), resource.getrusage(who)
    work()
    end, after = time.perf_counter(), resource.getrusage(who)
    return end - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def by_script(game: str, commands: int, folder: Path) -> tuple[float, float]:
    file = folder / f"{game}.txt"
    file.write_text("\n".join(script(game, commands)), encoding="utf-8")
    call = [DICELESS, "play", game, "--game", game, "--script", file, "--json", "--db", folder / f"{game}.db"]
    with (folder / "answers.jsonl").open("wb") as answers:  # A refused line would make the exit status 1.
        return timed(partial(subprocess.run, call, stdout=answers, check=True), resource.RUSAGE_CHILDREN)


def by_api(game: str, commands: int, folder: Path) -> tuple[float, float]:
    lines = [line.split("> ", 1) for line in script(game, commands)]
    with api.open_table(game, game, db=folder / "api.db") as table:
        seats = {"gm": table.gm, "ann": table.join("ann"), "bo": table.join("bo")}
        return timed(lambda: [seats[seat].do(command) for seat, command in lines], resource.RUSAGE_SELF)


def until_ready(game: str, db: Path) -> tuple[float, float]:
    """Give the seconds until the prompt shows, and the CPU seconds of the whole process."""
    ready = 0.0

    def visit() -> None:
        nonlocal ready
        ours, theirs = pty.openpty()
        start, shown = time.perf_counter(), b""
        call = [DICELESS, "play", game, "--game", game, "--db", db]
        with subprocess.Popen(call, stdin=theirs, stdout=theirs, env=os.environ | {"TERM": "xterm"}):
            os.close(theirs)
            while b"gm>" not in shown:
                shown += os.read(ours, 65536)
            ready = time.perf_counter() - start
            os.write(ours, b"\x1b[1;1R\x04")  # The cursor's place, which a terminal reports when asked, and Ctrl-D.
        os.close(ours)

    cpu = timed(visit, resource.RUSAGE_CHILDREN)[1]
    return ready, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--commands", type=int, default=20_000, help="in each script; the API gets a tenth")
    parser.add_argument("--starts", type=int, default=7, help="of the prompt, for each median")
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, {platform.platform()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for game in PLAY:
            for name, way, count in (("script", by_script, options.commands), ("API", by_api, options.commands // 10)):
                clock, cpu = way(game, count, folder)
                print(f"{game:8}{name:32}{count / clock:7,.0f} commands a second ({count / cpu:,.0f} a CPU second)")
            new = [folder / f"{game}-{each}.db" for each in range(options.starts)]
            played = [folder / f"{game}.db"] * options.starts
            for name, files in (("new database", new), (f"after {options.commands:,} commands", played)):
                clock, cpu = map(median, zip(*(until_ready(game, db) for db in files), strict=True))
                print(f"{game:8}{'prompt, ' + name:32}{clock:7.2f} s ({cpu:.2f} s of CPU)")


if __name__ == "__main__":
    main()
