"""A quiet table's slowest read and post, while another does its worst: `python -m benchmarks.stalls`."""

import argparse
import gc
import json
import sqlite3
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import func, select

from benchmarks.quiet_table import HEAD, Bench
from benchmarks.size import timed
from benchmarks.slow_disk import SlowDisk
from diceless.service.results import Request
from diceless.store.schema.games import answers, log, snapshots
from tests.games.dharma import large_packs
from tests.proxy import Proxy
from tests.servers import Client, Postgres, eventually

PROSE = "The *fog* came early, and **we** waited by the ford for a long time. "
PLAYERS = "\n".join(f"p{seat}> create Hero {seat}: bold" for seat in range(10))


def seconds(action, *arguments):
    taken = timed(action, *arguments)
    return f"{taken:.1f} s" if taken >= 1 else f"{taken * 1e3:.0f} ms"


def post_all(sitting, texts):
    assert all(each.ok for each in sitting.service.submit_all(Request(sitting.name, 1, f"say: {t}") for t in texts))


def at_once(action, things):
    with ThreadPoolExecutor(len(things)) as pool:
        return list(pool.map(action, things))


def load(browser, table="busy"):
    return browser.get(f"/t/{table}").raise_for_status()


def page_figure(browser, table="busy"):
    first = seconds(load, browser, table)
    return f"{len(load(browser, table).content) / 1e3:,.0f} kB in {first}; again in {seconds(load, browser, table)}"


def stored(sitting, measure, table):
    with sitting.service.db.reading() as connection:
        its = select(measure).where(table.c.table_id == sitting.service.listing(sitting.name).id)
        return connection.scalar(its) or 0


def kilobytes(sitting, column):
    return stored(sitting, func.sum(func.length(column)), column.table) // 1000


def nothing(folder):
    with Bench(folder / "a.db") as bench, bench.row("Nothing"):
        time.sleep(3)


def posts(folder):
    shapes = {
        "60 posts of 20,000 characters": (60, PROSE),
        "10 posts of nested quotes": (10, ">>>>>>>>>> # a\nb\n"),
        "10 posts of open brackets": (10, "[*"),
    }
    with Bench(folder / "a.db") as bench:
        for name, (title, (count, shape)) in zip("abc", shapes.items(), strict=True):
            t = bench.table("balance", PLAYERS, name=name)
            post_all(t, (f"{number}\n\n{shape * (19_900 // len(shape))}" for number in range(count)))
            browsers = [bench.browser(t, f"p{seat}") for seat in range(10)]
            with bench.row(f"Ten seats open a page of {title}") as row:
                first = seconds(at_once, lambda browser, name=name: load(browser, name), browsers)
                row.figure = f"All in {first}; one again in {seconds(load, browsers[0], name)}"


def locked(folder):
    with Bench(folder / "a.db") as bench, closing(sqlite3.connect(bench.db)) as other, ThreadPoolExecutor() as pool:
        gm = Client(bench.server, bench.table("balance"), "gm")
        with bench.row("Another process holds SQLite's write lock for 3 s") as row:
            other.execute("BEGIN IMMEDIATE")
            posting = pool.submit(seconds, lambda: gm.send("say: Hello.").raise_for_status())
            time.sleep(3)
            other.rollback()
            row.figure = f"A post is saved after {posting.result()}"


@contextmanager
def through_proxy(delay):
    cluster = Postgres()
    try:
        url = cluster.new_database()
        gc.freeze()  # The proxy runs in this process, so a long collection here would look like a stall.
        with Proxy(url, delay) as proxy, Bench(url, through=proxy.url) as bench:
            yield bench, proxy
    finally:
        cluster.remove()


def silent(_):
    with through_proxy(0) as (bench, proxy):
        gm = Client(bench.server, bench.table("balance"), "gm")
        with bench.row("A PostgreSQL connection goes silent during a post") as row:
            proxy.silent_at = b"Anyone there?"
            start = time.perf_counter()
            saved = any(gm.send("say: Anyone there?", key="once").is_success for _ in range(3))
            row.figure = f"Sent again, it is {'' if saved else 'not '}saved after {time.perf_counter() - start:.0f} s"


def post_to_pages(gm, pages, marks=False):
    gm.send("say: Hello.").raise_for_status()
    for page in pages:
        last = json.loads(page.recv(30))["last"]
        if marks:
            page.send(str(last))


def distant(_):
    with through_proxy(0.005) as (bench, _):
        t = bench.table("balance", PLAYERS)
        gm, pages = Client(bench.server, t, "gm"), [bench.open_page(t, f"p{seat}") for seat in range(4)]
        with bench.row("20 posts to four pages, with PostgreSQL 5 ms away") as row:
            row.figure = f"{sum(timed(post_to_pages, gm, pages) for _ in range(20)) / 20 * 1e3:.0f} ms each"


def slow_sync(folder):
    disk = SlowDisk(folder, 0.1)
    with Bench(folder / "a.db", env=disk.environment) as bench:
        t = bench.table("balance", PLAYERS)
        gm, pages = Client(bench.server, t, "gm"), [bench.open_page(t, f"p{seat}") for seat in range(10)]

        def read_by_all():
            post_to_pages(gm, pages, marks=True)
            time.sleep(1.5)

        read_by_all()
        before = disk.syncs  # They are counted while the quiet table is still.
        read_by_all()
        syncs = disk.syncs - before
        with bench.row("Ten pages read a post, on a disk that syncs in 100 ms") as row:
            read_by_all()
            row.figure = f"{syncs} syncs"


def solver(folder):
    duel = "analyse for Mira against Odo"
    with Bench(folder / "a.db") as bench:
        t = bench.table("dharma", large_packs.CAST, large_packs.many_techniques(600))
        gm = Client(bench.server, t, "gm")
        with bench.row("`analyse` of a duel, with 600 techniques") as row:
            taken = seconds(lambda: gm.send(duel).raise_for_status())
            row.figure = f"{taken}; {bench.peak_megabytes()} MB in all"
        with bench.row("Four `analyse` at once, and a `search`") as row, ThreadPoolExecutor() as pool:
            lines = [duel.replace("for", f"{way} for") + f" opposing {other}" for way in WAYS for other in WAYS]
            solving = [pool.submit(gm.send, line) for line in lines]
            time.sleep(0.2)
            row.figure = f"The search takes {seconds(lambda: gm.send('search: Giant').raise_for_status())}"
            assert any(each.result().status_code == 200 for each in solving)


def large_pack(folder):
    pack = large_packs.many_techniques()
    with Bench(folder / "a.db") as bench:
        host, ann = bench.host(), bench.browser(bench.table("dharma", large_packs.FIGHT, pack), "ann")
        with bench.row(f"A table is made with a pack of {len(pack) // 1000} kB") as row:
            form = {"data": {"name": "new", "game": "dharma"}, "files": {"dharma.pack": ("pack.toml", pack)}}
            row.figure = seconds(lambda: host.post("/new", **form, follow_redirects=True).raise_for_status())
        with bench.row("A player opens a combat with that pack") as row:
            row.figure = page_figure(ann)


def short_posts(folder):
    def post(gm, number):
        gm.send(f"say: Post {number}", key=str(number)).raise_for_status()

    with Bench(folder / "a.db") as bench:
        gm = Client(bench.server, t := bench.table("dharma"), "gm")
        with bench.row("4,000 short posts at a Dharma table") as row:
            at_once(lambda first: [post(gm, number) for number in range(first, 4000, 4)], range(4))
            row.figure = f"{kilobytes(t, snapshots.c.state)} kB of snapshots, {kilobytes(t, log.c.record)} kB of log"
        with t.service.db.writing() as connection:
            connection.execute(answers.update().values(day=answers.c.day - 31))
        with bench.row("Their answers expire, and another process drops them") as row:
            row.figure = seconds(
                eventually, lambda: t.service.housekeeper.tidy() or not stored(t, func.count(), answers)
            )


def deadline(folder):
    with Bench(folder / "a.db") as bench:
        t = bench.table("balance", PLAYERS + "\ngm> conflict: cross" * 10)
        for seat in range(10):
            bench.open_page(t, f"p{seat}")
        before, seq = kilobytes(t, log.c.record), t.table.seq
        with bench.row("One deadline, with 10 players and 10 open conflicts") as row:
            t.now = time.time() - 56
            t.play("gm> deadline: 1 minute")
            eventually(lambda: stored(t, func.max(log.c.seq), log) > seq + 200)
            row.figure = f"{kilobytes(t, log.c.record) - before} kB of log"


def crowds(folder):
    crowded = {
        "49 Balance conflicts and 10 players": ("balance", PLAYERS + "\ngm> conflict: cross" * 49),
        "200 Karma NPCs": ("karma", "\n".join(f"gm> npc Extra {number}: good" for number in range(200))),
    }
    with Bench(folder / "a.db") as bench:
        for title, (game, script) in crowded.items():
            gm = bench.browser(bench.table(game, script, name=game), "gm")
            with bench.row(f"The GM opens a page of {title}") as row:
                row.figure = page_figure(gm, game)


def large_table(folder):
    with Bench(folder / "a.db") as bench:
        t, file = bench.table("balance", "ann> take Wren\ngm> conflict: a secret door"), folder / "busy.json"
        gm, host, stakes = Client(bench.server, t, "gm"), bench.host(), t.entries("gm")[-1].label
        post_all(t, (f"{number} {'The fog thickens. ' * 1110}" for number in range(10_100)))

        def export():
            with host.stream("GET", "/t/busy/campaign") as answer, file.open("wb") as out:
                out.writelines(answer.raise_for_status().iter_bytes())

        def send(path, **form):
            assert host.post(path, **form).status_code == 303

        with bench.row("A table of 200 MB is searched") as row:
            row.figure = seconds(lambda: gm.send("search: door").raise_for_status())
        with bench.row("Its oldest words are erased") as row:
            row.figure = seconds(lambda: gm.send(f"erase {stakes}").raise_for_status())
        with bench.row("It is exported") as row:
            row.figure = seconds(export)
        with bench.row("It is deleted") as row:
            row.figure = seconds(lambda: send("/t/busy/delete", data={"name": "busy"}))
        with bench.row("It is imported") as row, file.open("rb") as upload:
            row.figure = seconds(lambda: send("/tables", files={"file": upload}))


def visitors(folder):
    with Bench(folder / "a.db", "--anyone-creates", rate=100) as bench:
        visitor, host = bench.browser(), bench.host()
        with bench.row("A visitor asks for 35 sample tables") as row:
            made = sum(visitor.post("/try/dharma").status_code == 303 for _ in range(35))
            row.figure = f"{made} are made; the host's is {'too' if host.post('/try/dharma').is_redirect else 'not'}"


WAYS = ("raise", "lower")
CASES = [
    nothing, posts, locked, silent, distant, slow_sync, solver, large_pack, short_posts, deadline, crowds, large_table,
    visitors,
]  # fmt: skip


def main():
    cases = {each.__name__: each for each in CASES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=cases, default=cases)
    chosen = parser.parse_args().only
    print(HEAD)
    for name in chosen:
        with tempfile.TemporaryDirectory() as folder:
            cases[name](Path(folder))


if __name__ == "__main__":
    main()
