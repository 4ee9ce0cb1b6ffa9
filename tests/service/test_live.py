import asyncio
from collections import deque
from contextlib import aclosing

import pytest

from diceless.kit.errors import NotFound, Unavailable
from diceless.service.live import Live
from diceless.service.results import Request
from tests.support import Sitting


async def texts(following):
    entries, _ = await asyncio.wait_for(anext(following), 30)
    return [entry.text for entry in entries]


async def test_a_follower_hears_this_process_and_another_and_nothing_secret(db):
    here, there = Sitting("karma", db=db), Sitting(None, db=db)
    ann = here.seat("ann")
    async with Live(here.service) as live, aclosing(live.followers.follow("table", ann, 0)) as following:
        assert await texts(following) == ["ann joins the table as a player."]
        await live.submit(Request("table", 1, "note: hush"))
        await live.submit(Request("table", 1, "say: One."))
        assert await texts(following) == ["GM: One."]
        there.play("gm> note: hush\ngm> whisper ann: Two.")
        assert await texts(following) == ["gm whispers to ann: Two."]
        there.play("gm> remove ann")
        with pytest.raises(NotFound):
            await texts(following)


async def test_a_follower_whose_read_fails_tries_again_with_nothing_new_to_wake_it(db, monkeypatch):
    Sitting("karma", db=db).play("gm> say: One.")

    def down_once(*_):
        monkeypatch.undo()
        raise Unavailable("The database is down.")

    monkeypatch.setattr("diceless.store.games.feeds.page", down_once)
    async with Live(Sitting(None, db=db).service) as live, aclosing(live.followers.follow("table", 1, 0)) as following:
        assert await texts(following) == ["GM: One."]


async def test_a_follower_whose_check_cannot_be_made_waits_and_then_obeys_it(db):
    t = Sitting("karma", db=db)
    t.play("gm> say: One.")
    errors = deque([Unavailable("The database is down."), NotFound("That token has been revoked.")])

    def check():
        raise errors.popleft()

    async with Live(t.service) as live, aclosing(live.followers.follow("table", 1, 0, check)) as following:
        with pytest.raises(NotFound):
            await texts(following)


async def test_commands_that_arrive_together_keep_their_order_and_their_own_errors(db):
    t = Sitting("karma", db=db)
    requests = [Request("table", 1, "say: 1"), Request("nowhere", 1, "say: x"), Request("table", 1, "frob")]
    requests += [Request("table", 1, "say: 2"), Request("table", 1, "recap")]
    async with Live(t.service) as live:
        one, missing, refused, _, recap = await asyncio.gather(*map(live.submit, requests), return_exceptions=True)
    assert (one.ok, type(missing), refused.ok) == (True, NotFound, False)
    assert [entry["text"] for entry in recap.data["entries"]] == t.feed("gm") == ["GM: 1", "GM: 2"]


async def test_a_deadline_acts_once_however_many_processes_serve_it(db):
    sittings = [Sitting("balance", db=db), Sitting(None, db=db), Sitting(None, db=db)]
    sittings[0].play("ann> create Mira: A pilot\ngm> deadline: 1 day\ngm> conflict: the storm")
    after = sittings[0].view("ann").feed.last
    for sitting in sittings:
        sitting.now += 90_000
    one, two, three = (Live(sitting.service) for sitting in sittings)
    async with one, two, three, aclosing(three.followers.follow("table", 2, after)) as following:
        await texts(following)
    assert sum("moves on without ann" in text for text in sittings[0].feed("ann")) == 1


async def test_an_automatic_opponent_moves_once_however_many_processes_think(db):
    sittings = [Sitting("dharma", db=db), Sitting(None, db=db), Sitting(None, db=db)]
    t, alone = sittings[0], Sitting("dharma")
    for each in (t, alone):
        each.play("ann> take Sumana\ngm> summon Mara auto\nann> challenge raise against Mara with Skillful: I wait")
    assert "Mara uses" in alone.play("gm> number 0").reply
    t.service.writer.save([Request("table", 1, "number 0")])  # Saved, with the opponent's move still due.

    def serve(sitting):
        return [list(sitting.service.advance(table)) for table in sitting.service.due_tables()]

    await asyncio.gather(*(asyncio.to_thread(serve, sitting) for sitting in sittings))
    assert t.feed("ann") == alone.feed("ann")
    assert t.service.due_tables() == []


def test_idle_tables_leave_memory(monkeypatch):
    t = Sitting("karma")
    first = t.service.cached("table")
    t.service.sweep()
    assert t.service.cached("table") is first
    monkeypatch.setattr("diceless.service.cache.tables.IDLE_SECONDS", -1)
    t.service.sweep()
    assert t.service.cached("table") is not first


async def test_a_follower_is_woken_when_a_newer_one_sees_the_news_first(db):
    here, there = Sitting("karma", db=db), Sitting(None, db=db)
    async with Live(here.service) as live, aclosing(live.followers.follow("table", 0, 0)) as older:
        waiting = asyncio.create_task(texts(older))
        await asyncio.sleep(0.2)
        there.play("gm> say: One.")
        async with aclosing(live.followers.follow("table", 1, 0)) as newer:
            assert (await anext(newer))[0][0].text == "GM: One."
            assert await waiting == ["GM: One."]


@pytest.mark.parametrize(
    ("before", "seat", "last"),
    [("ann> burn 3 dharma", "gm", "scene close"), ("gm> scene close", "ann", "burn 3 dharma")],
)
async def test_an_outsider_is_woken_when_a_private_conflict_changes_a_sheet_for_all(before, seat, last):
    t = Sitting("balance")
    t.play(f"ann> take Wren\nbo> ooc: hi\ngm> scene Den with ann\nann> conflict: row\n{before}")
    async with Live(t.service) as live, aclosing(live.followers.follow(t.name, t.seat("bo"), 0)) as pages:
        await anext(pages)
        await live.submit(Request(t.name, t.seat(seat), last))
        entries, view = await asyncio.wait_for(anext(pages), 30)
    assert (entries, view.sheet(view.characters[0]).data["dharma"]) == ([], 7)
