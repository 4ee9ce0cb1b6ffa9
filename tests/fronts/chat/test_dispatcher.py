"""What both bots share, on a network that takes a moment over each message."""

import asyncio

import pytest

from diceless.service.live import Live
from tests.fronts.chat.people import until
from tests.fronts.chat.plain_network import Network
from tests.service.test_writer import sql
from tests.support import Sitting


@pytest.fixture
def t(tmp_path):
    return Sitting(None, db=tmp_path / "diceless.db")


@pytest.fixture
async def net(t):
    async with Live(t.service) as live:
        yield Network(live)


async def test_two_who_join_at_once_get_a_ready_seat_each(net):
    await net.say("gil", "start karma sample")
    await asyncio.gather(net.say("una", "join"), net.say("vic", "join"))
    assert [member.seat for member in net.dispatcher.chat.access.members("table")] == [1, 2, 3]
    assert not net.dispatcher.relay._locks


async def test_a_damaged_table_stops_no_other_and_gets_no_stand_in(net, t):
    await net.say("gil", "start karma called good")
    await net.say("gil", "start karma called bad", "net:#two")
    sql(t, "INSERT INTO log VALUES (2, 2, 0, 'junk')")
    assert not await net.say("gil", "note: for the bad one", place="")
    assert not await net.say("gil", "say: Hello?", "net:#two")
    assert all("damaged" in text for text in net.sent[-2:])
    assert await net.say("gil", "say: Still here.")
    assert await net.say("gil", "note: for the good one", place="")


async def test_the_log_never_quotes_an_unexpected_error(net, caplog):
    await net.say("gil", "start karma")
    await net.say("gil", "say: One.", place="")
    net.fault = ValueError("the abbot lies")
    async with net.dispatcher.relay.running():
        await until(lambda: caplog.records)
    assert not any("abbot" in record.getMessage() for record in caplog.records)


async def test_the_examples_of_start_name_the_installed_games(net):
    await net.say("gil", "help start")
    assert all(each in net.sent[-1] for each in ("start karma", "start balance sample", "start dharma called Iron"))


async def test_the_bot_calls_the_gm_what_the_game_does(net):
    await net.say("gil", "start balance")
    await net.say("una", "join")
    for name, line in (
        *(("una", each) for each in ("start karma", "door closed", "code for gil", "help door", "help code")),
        ("vic", "join una"),
        *(("gil", each) for each in ("record on", "stop", "host")),
        ("vic", "join"),
    ):
        await net.say(name, line)
    assert [text for text in net.sent if "GM" in text] == []
    assert "Only the Referee, gil, can do that." in net.got["#one"]
