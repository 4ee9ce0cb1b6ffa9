"""Every command and page, at small and crowded tables made by random play: `python -m benchmarks.features`."""

import statistics
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import unquote

from websockets.sync.client import connect

from benchmarks.size import timed
from diceless import games
from diceless.service.results import Request
from tests.properties.player import Player, settle
from tests.servers import Client, Server
from tests.support import Sitting

SIZES = {"small": (100, 0), "crowded": (1500, 200)}  # Random commands, and NPCs besides.
NPC = {"karma": "npc Extra {}: good", "balance": "npc Extra {}", "dharma": "npc Extra {} ignorant: Hatred, Scorn"}
PAGES = {"The table page": "/t/table", "Search": "/t/table/search?q=the", "Home": "/"}


def median_ms(action, *arguments):
    return f"{statistics.median(timed(action, *arguments) for _ in range(21)) * 1e3:.1f}"


def row(db, game, commands, npcs):
    player = Player.at_new_table(game, 11, db=db)
    sitting = player.play(commands)
    for number in range(npcs):
        sitting.service.submit(Request("table", sitting.table.gm.id, NPC[game].format(number)))
    times = defaultdict(list)
    for _ in range(400):
        seat, command = player.move()
        times[command.verb].append(timed(sitting.service.submit, Request("table", seat, command)))
        settle(sitting)
    medians = {verb: statistics.median(each) for verb, each in times.items()}
    slowest = ", ".join(f"`{verb}` {medians[verb] * 1e3:.0f}" for verb in sorted(medians, key=medians.get)[:-4:-1])
    with Server(db, "--rate", "0") as server:
        server.http.get(server.host_link)
        server.http.post("/t/table/sit")
        pages = [median_ms(lambda path=path: server.http.get(path).raise_for_status()) for path in PAGES.values()]
        log = median_ms(Client(server, sitting, sitting.table.gm.name).log)
    return " | ".join([f"{statistics.median(medians.values()) * 1e3:.1f}", slowest, *pages, log])


def to_the_pages(db, game):
    """Time a rules command at a sample, from its click until every seat's page has been sent its redraw."""
    with Server(db, "--rate", "0") as server, ExitStack() as stack:
        server.http.get(server.host_link)
        page = server.http.post(f"/try/{game}").headers["location"].partition("?")[0]
        cookie = {"Cookie": "; ".join(f"{name}={value}" for name, value in server.http.cookies.items())}
        live = f"ws{server.url.removeprefix('http')}{page}/live"
        sitting = Sitting(None, db=db, name=unquote(page.rpartition("/")[2]))
        sockets = []
        for seat in sitting.view("gm").seats:
            url = f"{live}?seat={seat.id}&after={sitting.view(seat.name).feed.last}"
            sockets.append(stack.enter_context(connect(url, additional_headers=cookie, proxy=None)))
            sockets[-1].recv()

        def click(line):
            assert server.http.post(f"{page}/do?seat=1", json={"line": line}).json()["ok"]
            for socket in sockets:
                socket.recv()

        waits = []
        for number in range(21):
            time.sleep(0.1)  # The server limits how often it redraws a page.
            waits.append(timed(click, NPC[game].format(number)))
    print(f"{game.title()}: from a click to {len(sockets)} redrawn pages, {statistics.median(waits) * 1e3:.0f} ms")


def beside_the_solver(db):
    """Time a post at one table while the solver works on a large fight at another."""
    fight, quiet = Sitting("dharma", db=db, name="fight"), Sitting("karma", db=db, name="quiet")
    monks = fight.play("gm> take").data["ready"]
    fight.play("\n".join(f"p{seat}> take {monk}" for seat, monk in enumerate(monks)))
    with Server(db, "--rate", "0") as server, ThreadPoolExecutor() as pool:
        gm, other = Client(server, fight, "gm"), Client(server, quiet, "gm")
        analyse = f"analyse for {', '.join(monks[:3])} against {', '.join(monks[3:])}"
        alone = median_ms(other.send, "say: Hello.")
        solving, waits = pool.submit(gm.send, analyse), []
        while not solving.done():
            waits.append(timed(other.send, "say: Hello.") * 1e3)
        solving.result().raise_for_status()
    beside = f"{statistics.median(waits):.1f} ms, and {max(waits):.0f} at most"
    print(f"\nA post takes {alone} ms; beside the solver, {beside}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(f"| Median ms | A typical verb | The slowest verbs | {' | '.join(PAGES)} | The API's log |")
        print("|---|--:|---|--:|--:|--:|--:|")
        for name in games.NAMES:
            for size, amounts in SIZES.items():
                print(
                    f"| {name.title()}, {size} | {row(Path(scratch, f'{name}-{size}.db'), name, *amounts)} |",
                    flush=True,
                )
        print()
        for name in games.NAMES:
            to_the_pages(Path(scratch, "pages.db"), name)
        beside_the_solver(Path(scratch, "solver.db"))
