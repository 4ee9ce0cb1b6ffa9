"""While something waits, the rest goes on. Waits are made endless or counted, so that nothing here is timed."""

import asyncio
import sqlite3
from contextlib import aclosing, closing, contextmanager
from threading import Event

import pytest
from sqlalchemy import event

from diceless import blocking
from diceless.kit.errors import NotFound, Unavailable
from diceless.service.accounts.access import Access, Key, Member
from diceless.service.cache.cached_table import CachedTable
from diceless.service.live import Live
from diceless.service.results import Request
from tests.games.dharma import large_packs
from tests.proxy import Proxy
from tests.support import Sitting


async def soon(awaitable):
    return await asyncio.wait_for(awaitable, 30)


@contextmanager
def commits_of(service):
    found = []
    event.listen(service.db.engine, "commit", listener := lambda _: found.append(1))
    yield found
    event.remove(service.db.engine, "commit", listener)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("diceless.store.database.TIME_LIMIT_SECONDS", 1.0)


async def test_reads_go_on_while_a_write_waits_for_another_process(tmp_path):
    t = Sitting("karma", db=tmp_path / "a.db")
    t.service.create("other", "karma")
    with closing(sqlite3.connect(tmp_path / "a.db", isolation_level=None)) as holder:
        async with Live(t.service) as live:
            holder.execute("BEGIN IMMEDIATE")
            write = asyncio.create_task(live.submit(Request("table", 1, "say: At last.")))
            await asyncio.sleep(0.1)
            assert (await soon(live.submit(Request("other", 1, "recap")))).ok
            assert await soon(asyncio.to_thread(lambda: t.service.view("table", 1).feed.last)) == 0
            assert not write.done()
            holder.execute("COMMIT")
            assert (await soon(write)).ok


async def test_a_table_that_is_slow_to_open_holds_up_no_other(db, monkeypatch):
    t, go_on, loaded = Sitting("karma", db=db), Event(), CachedTable.loaded
    t.service.create("slow", "karma")

    def slowly(self, *args):
        assert self.listing.name != "slow" or go_on.wait(60)
        return loaded(self, *args)

    monkeypatch.setattr(CachedTable, "loaded", slowly)
    async with Live(t.service) as live:
        slow = asyncio.create_task(live.submit(Request("slow", 1, "say: Late.")))
        await asyncio.sleep(0.1)
        assert (await soon(live.submit(Request("table", 1, "say: Early.")))).ok
        assert not slow.done()
        go_on.set()
        assert (await soon(slow)).ok


def test_a_table_with_a_large_pack_is_kept_off_the_event_loop(db):
    t = Sitting("dharma", db=db)
    t.service.create("large", "dharma", pack=large_packs.many_techniques(2000))
    for name in ("table", "large"):
        t.service.cached(name)
    with blocking.forbidden():
        t.service.writer.decide([Request("table", 1, "take")])
        with pytest.raises(blocking.WouldBlock):
            t.service.writer.decide([Request("large", 1, "take")])


async def test_tables_share_a_commit_and_one_that_collides_spoils_it_for_nobody(db):
    here = Sitting("karma", db=db)
    names = [here.service.create(f"t{n}", "karma").name for n in range(8)]
    for name in names:
        here.service.cached(name)
    async with Live(here.service) as live:
        with commits_of(here.service) as commits:
            await asyncio.gather(*(live.submit(Request(name, 1, "say: One.", "k")) for name in names))
        assert len(commits) < len(names) / 2
        Sitting(None, db=db, name="t3").play("gm> say: Between.")
        again = [
            Request(name, 1, "say: One.", "k") if name == "t6" else Request(name, 1, "say: Two.") for name in names
        ]
        assert all(result.ok for result in await asyncio.gather(*map(live.submit, again)))
    told = {name: [entry.body for entry in here.service.view(name, 1).feed.after(0)] for name in names}
    assert told == {name: ["One.", "Two."] for name in names} | {"t3": ["One.", "Between.", "Two."], "t6": ["One."]}


async def test_read_marks_share_a_commit_and_are_saved_on_the_way_out(db):
    t, accounts = Sitting("karma", db=db), [f"web:{n}" for n in range(10)]
    t.play("gm> say: One.\ngm> say: Two.")
    for account in accounts:
        Access(t.service).admit(account, "table", 1)
    async with Live(t.service) as live:
        with commits_of(t.service) as commits:
            for account in accounts:
                live.read_marks.add(Member(account, "table", 1, 0), 1)
            await live.read_marks.save()
        assert len(commits) < len(accounts) / 2
        live.read_marks.add(Member(accounts[0], "table", 1, 0), 99)
    seen = {each.account: each.seen for each in Access(t.service).members("table")}
    assert seen == dict.fromkeys(accounts, 1) | {accounts[0]: 2}


@pytest.mark.parametrize("command", ["say: Too late.", "recap", "frob"])
@pytest.mark.parametrize("key", [None, "k"])
async def test_a_remembered_token_is_refused_as_soon_as_another_process_revokes_it(db, command, key):
    here, there = Sitting("karma", db=db), Sitting(None, db=db)
    access = Access(here.service)
    token = access.token("table", 1)

    def check():
        if not access.check(token, "token", fresh=False):
            raise NotFound("Revoked.")

    assert here.submit("gm", "say: One.", check=check).ok
    Access(there.service).revoke("token")
    with pytest.raises(NotFound):  # Its watcher is not running, so only the write itself can find out.
        await Live(here.service).submit(Request("table", 1, command, key, check=check))
    assert here.feed("gm") == ["GM: One."]


def test_a_remembered_token_does_not_open_a_new_table_of_the_same_name(db):
    t = Sitting("karma", db=db)
    access = Access(t.service)
    token = access.token("table", 1)
    assert access.check(token, "token", fresh=False)
    t.service.delete("table")
    t.service.create("table", "karma")
    t.service.cached("table")
    assert access.check(token, "token", fresh=False) is None


def test_what_is_remembered_needs_no_query_and_a_sign_in_is_found_at_once(db):
    t = Sitting("karma", db=db)
    access = Access(t.service)
    assert access.seats_of("web:1", "table", fresh=False) == []
    access.admit("web:1", "table", 1)
    session = access.issue(Key("session", "web:1"))
    found = access.check(session, "session", fresh=False), access.seats_of("web:1", "table", fresh=False)
    with blocking.forbidden():
        assert (access.check(session, "session", fresh=False), access.seats_of("web:1", "table", fresh=False)) == found
    assert all(found)


@pytest.mark.parametrize(
    "command",
    ["say: One.", "whisper ann: Two.", "conflict: the storm", "undo", "frob", "sheet Mira", "deadline: 1 day"],
)
async def test_a_command_and_telling_its_followers_take_one_round_trip(postgresql, command):
    with Proxy(postgresql, delay=0.02) as proxy:
        t = Sitting("balance", db=proxy.url)
        t.play("ann> create Mira: A pilot\ngm> award Mira")
        after = t.view("ann").feed.last
        proxy.reset()
        assert (await Live(t.service).submit(Request("table", 1, command, "k"))).ok == (command != "frob")
        with blocking.forbidden():
            t.service.view("table", 2, fresh=False).feed.after(after)
        assert proxy.round_trips == 1
        t.service.close()


def test_another_server_catches_up_in_one_round_trip(postgresql):
    there = Sitting("balance", db=postgresql)
    there.play("ann> create Mira: A pilot")
    with Proxy(postgresql, delay=0.02) as proxy:
        here = Sitting(None, db=proxy.url)
        after = here.view("ann").feed.last
        there.play("gm> conflict: the storm\ngm> whisper ann: Hold on.\ngm> note: Not hers.")
        proxy.reset()
        assert here.service.view("table", 2).feed.after(after) == there.entries("ann")[after:]
        assert proxy.round_trips == 1
        assert here.table.undoable == there.table.undoable
        here.service.close()


@pytest.mark.parametrize("first", ["say: Lost.", "recap"])
async def test_a_silent_connection_is_given_up_and_replaced(postgresql, impatient, first):
    with Proxy(postgresql) as proxy:
        t = Sitting("karma", db=proxy.url)
        t.play("gm> say: One.")
        proxy.go_silent()
        with pytest.raises(Unavailable, match="cannot be used"):
            await soon(asyncio.to_thread(t.service.submit, Request("table", 1, first)))
        t.play("gm> say: Two.")
        assert t.feed("gm") == ["GM: One.", "GM: Two."]
        t.service.close()


async def test_a_command_whose_answer_was_lost_acts_once_and_reaches_its_followers(postgresql, impatient):
    with Proxy(postgresql) as proxy:
        t, request = Sitting("karma", db=proxy.url), Request("table", 1, "say: Once.", "k")
        t.play("gm> say: First.")
        proxy.go_silent(answers_only=True)
        with pytest.raises(Unavailable):
            await soon(asyncio.to_thread(t.service.submit, request))
        async with Live(t.service) as live, aclosing(live.followers.follow("table", 1, 1)) as following:
            assert (await soon(live.submit(request))).ok
            assert [entry.body for entry in (await soon(anext(following)))[0]] == ["Once."]
        t.service.close()


def test_a_write_that_waits_for_a_lock_gives_up(db, impatient):
    t, other = Sitting("karma", db=db), Sitting(None, db=db)
    with other.service.db.writing() as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if t.service.db.is_sqlite else "LOCK TABLE feed IN SHARE MODE")
        with pytest.raises(Unavailable):
            t.submit("gm", "say: Lost.")
    t.play("gm> say: Kept.")
    assert t.feed("gm") == ["GM: Kept."]
