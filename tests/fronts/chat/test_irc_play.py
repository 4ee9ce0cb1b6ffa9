"""Each game on a network with accounts: the GM and one player on IRC, and another player through the API."""

import asyncio
import time

import pytest

from tests.fronts.chat.people import until
from tests.servers import Client, Server

pytestmark = pytest.mark.parametrize("irc", [{"services": True}], indirect=True)


@pytest.fixture
def server(irc):
    with Server(irc.db) as server:
        yield server


async def sit_down(irc, server, game, ann_takes, bo_takes):
    gm, ann = await irc.people("gm", "ann")
    await ann.services("REGISTER sesame-ann ann@example.org", "900")
    await gm.says(f"!start {game}", hears="opens the table temple")
    await ann.says("!join", is_told="You sit at temple as ann")
    await ann.says(f"!take {ann_takes}", hears=ann_takes)
    client = Client(server, irc.table, "bo")

    async def bo(command):
        answer = await asyncio.to_thread(client.send, command)
        assert answer.status_code == 200, answer.text

    await bo(f"take {bo_takes}")
    await ann.hears(bo_takes)
    return gm, ann, bo, lambda: "\n".join(entry["text"] for entry in client.log().json()["entries"])


async def test_karma(irc, server):
    gm, ann, bo, log = await sit_down(irc, server, "karma", "Nell Okafor", "Tomas Reyk")
    await bo("conflict against Nell with Intimidation/Might: scare her off")
    assert (await ann.hears("opens conflict #1")).endswith("Waiting for ann.")
    await ann.is_told("answer with TRAIT/ATTRIBUTE")
    await ann.tells("answer with Interrogation/Willpower spend: make him talk", is_told="In secret")
    assert (await gm.hears("answers conflict #1")).endswith("Waiting for gm.")
    assert "spend" not in log() + " ".join(gm.public)
    await gm.says("!resolve", hears="Nell Okafor wins")
    assert "Nell Okafor wins" in log()


async def test_balance(irc, server):
    gm, ann, bo, log = await sit_down(irc, server, "balance", "Odile Marsh", "Wren")
    await gm.says("!conflict: cross the river")
    assert (await gm.hears("may burn or pass")).endswith("Waiting for ann and bo.")
    await bo("pass")
    await ann.says("!burn 2 dharma: the ferry’s rope holds", hears="the ferry’s rope holds")
    await gm.says("!narrate: You land, dripping.")
    await until(lambda: "You land, dripping." in log())
    assert "the ferry’s rope holds" in log()
    assert not irc.table.view("gm").awaited


async def test_dharma(irc, server):
    gm, ann, bo, log = await sit_down(irc, server, "dharma", "Sumana", "Tissa")
    await ann.says("!challenge raise against Tissa with Honest Measure: I bind his wound.", hears="challenges Tissa")
    await gm.says("!number 10 opposing lower", hears="Tissa's turn")
    await bo("rest")
    await ann.hears("It is Sumana's turn. Waiting for ann.")
    await ann.is_told("Round 2 of 8: Sumana's turn. Your move. Type: use ")
    await ann.tells("use Thousand Arms: I catch him.", hears="uses Thousand Arms")
    assert irc.table.play("gm> status").data["winners"] == ["Sumana"]
    assert "uses Thousand Arms" in log()


async def test_whoever_asks_for_every_post_gets_each_once_in_private(irc):
    _, ann, _ = await irc.seated("balance", "ann")
    irc.table.now = 0
    irc.table.play("gm> say: Before.")
    await ann.tells("notices every-post", is_told="for every story post")
    irc.table.now = time.time() + 1
    irc.table.play("gm> ooc: Chatter.\ngm> say: Rain falls.")
    await ann.is_told("Rain falls.")
    irc.table.play("gm> whisper ann: Psst.")
    await ann.is_told("Psst.")
    assert [str(ann.private).count(each) for each in ("Before", "Chatter", "Rain falls")] == [0, 0, 1]
