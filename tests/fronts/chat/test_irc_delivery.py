"""A line counts as delivered only when it was, on a server that drops what it does not like."""

import asyncio
import re
from contextlib import asynccontextmanager

import pytest
from irctokens import tokenise

from diceless.fronts.irc import connection, identity
from diceless.fronts.irc.bot import PACE
from diceless.fronts.irc.refusals import refusal_in
from tests.fronts.chat.outages import silent
from tests.fronts.chat.people import BOT, CHANNEL, IrcHarness, until
from tests.fronts.chat.strict_server import Flood, StrictServer

SPEED = 200


@asynccontextmanager
async def strict(tmp_path, speed=SPEED, echo=True, pace=PACE):
    async with StrictServer(speed, echo) as server, IrcHarness(server, tmp_path / "diceless.db") as irc:
        await irc.start_bot(pace=pace * speed)
        yield irc


@pytest.fixture
async def irc(tmp_path):
    async with strict(tmp_path) as irc:
        yield irc


def numbers(lines):
    return [int(number) for line in lines for number in re.findall(r"Post (\d+)\.", line)]


def highlights(person):
    """Give the channel's lines in which a client would find its user's nick."""
    said = (each.params[1] for each in person.lines if each.command == "PRIVMSG" and each.params[0] == CHANNEL)
    return [line.replace("\u200b", "") for line in said if re.search(rf"\b{person.nick}\b", line, re.I)]


@pytest.mark.parametrize("echo", [True, False])
async def test_every_post_arrives_once_and_in_order_and_a_throttled_one_is_tried_again(tmp_path, echo):
    async with strict(tmp_path, echo=echo) as irc:
        gm, _ = await irc.seated("balance")
        irc.table.play("\n".join(f"gm> say: Post {n}." for n in range(30)))
        await gm.hears("Post 29.")
        assert not set(irc.network.refused) - {"263"}
        irc.network.floods[CHANNEL] = Flood(40, irc.network.now, shut=True)  # As if others had flooded the channel.
        irc.table.play("\n".join(f"gm> say: Post {n}." for n in range(30, 33)))
        await until(lambda: 32 in numbers(gm.public))
        assert numbers(gm.public) == list(range(33))


async def test_guests_keep_their_seats_though_whois_is_rationed(irc, monkeypatch):
    monkeypatch.setattr(identity, "RETRY_SECONDS", 2 / SPEED)
    *guests, _ = await irc.seated("balance", "ann", "bo", "cy")
    await until(lambda: len(irc.access.keys("irc-connection")) == 4)
    await irc.stop_bot()
    await until(lambda: BOT not in irc.network.clients)
    irc.table.play("gm> whisper ann, bo, cy: Welcome back.\nann> whisper gm: Welcome back.")
    irc.network.refused.clear()
    irc.network.whois_at = irc.network.now + 1e6
    await irc.start_bot()
    await until(lambda: irc.network.refused.count("263") > 4)
    irc.network.whois_at = -1
    for guest in guests:
        await guest.is_told("Welcome back.")


async def test_a_whisper_waits_for_a_free_target_and_a_voice_lifts_the_limits(irc):
    gm, ann, _ = await irc.seated("balance", "ann")
    bot = irc.network.clients[BOT]
    bot.targets.remove("ann")
    bot.free_targets = -1e6
    irc.table.play("gm> whisper ann: Psst.")
    await until(lambda: "707" in irc.network.refused)
    await gm.do(f"MODE {CHANNEL} +v {BOT}")
    await ann.is_told("Psst.")
    await until(lambda: irc.bot._session.roster.voiced)
    await gm.do(f"MODE {CHANNEL} -v {BOT}")
    await until(lambda: not irc.bot._session.roster.voiced)


async def test_a_channel_that_refuses_lines_is_reported_once_and_then_gets_them_all(irc):
    gm, ann, _ = await irc.seated("balance", "ann")
    irc.network.refuses[CHANNEL] = "415"
    irc.table.play("gm> say: Post 0.")
    assert "DICELESS_IRC_PASSWORD" in await gm.is_told(f"/mode {CHANNEL} +v {BOT}")
    await ann.says("!seats", is_told=f"I cannot write to {CHANNEL}: “Refused with 415”")
    await until(lambda: irc.network.refused.count("415") > 4)
    irc.network.refuses.clear()
    await until(lambda: numbers(ann.public) and "At the table" in str(ann.public))
    assert (numbers(ann.public), str(gm.private).count("I cannot write")) == ([0], 1)


@pytest.mark.parametrize("code", ["404", ""])
async def test_a_filtered_line_repeats_none_before_it(irc, monkeypatch, code):
    gm, _ = await irc.seated("balance")
    monkeypatch.setattr(connection, "ECHO_SECONDS", 0.01)
    irc.network.refuses["darn"] = code
    irc.table.play("gm> say: Post 0.\ngm> say: Post 1. darn\ngm> say: Post 2.")
    await gm.is_told("I cannot write")
    await until(lambda: irc.network.refused.count(code) > 2)
    irc.table.play(f"gm> edit {irc.table.view(None).feed.last - 1}: Post 1.")
    await gm.hears("Post 2.")
    assert numbers(gm.public)[:3] == [0, 1, 2]


async def test_whoever_blocks_private_lines_is_told_in_the_channel_but_never_because_of_a_secret(irc):
    gm, ann, cy = await irc.seated("balance", "ann")
    await ann.tells("note: Seated.", is_told="Seated.")  # By then, her whole welcome has arrived.
    irc.network.refuses |= {"ann": "486", cy.nick: "716"}
    irc.table.play("gm> whisper ann: Psst.")
    await until(lambda: irc.network.refused.count("486") > 1)
    await irc.settled(gm)
    assert "I cannot" not in str(gm.public)
    await cy.says("!join", hears=f"onlooker: I cannot write to you in private: “Refused with 716”. Type /accept {BOT}")
    irc.table.play("ann> take Odile\ngm> conflict: cross the river")
    await ann.hears("ann: I cannot write to you in private")
    irc.network.refuses.clear()
    await cy.is_told(f"/msg {BOT} link")
    await ann.is_told("Psst.")
    assert str(gm.public).count("I cannot") == 2


async def test_commands_that_wait_when_the_link_drops_are_carried_out_and_answered(irc):
    _, ann, _ = await irc.seated("balance", "ann")
    await until(lambda: len(irc.access.keys("irc-connection")) == 2)
    with silent(irc.bots_service):
        for line in ("say: Post 0.", "say: Post 1.", "frobnicate"):
            await ann.tells(line)
        await until(lambda: len(irc.bot._commands) == 3)
        irc.proxy.cut(ghost=False)
        await until(lambda: BOT not in irc.network.clients and not irc.bot._session)
    await until(lambda: not irc.bot._commands)
    irc.proxy.whole.set()
    await ann.is_told("frobnicate")
    await until(lambda: numbers(ann.public) == [0, 1] and "type it again" in str(ann.public))


async def test_a_bot_that_is_stopped_first_carries_out_what_it_has_heard(irc):
    _, ann, _ = await irc.seated("balance", "ann")
    await until(lambda: not irc.bot._commands)
    with silent(irc.bots_service):
        await ann.tells("say: Post 0.")
        await ann.tells("say: Post 1.")
        await until(lambda: len(irc.bot._commands) == 2)
        stopping = asyncio.create_task(irc.stop_bot())
        await until(lambda: not irc.bot._session)
    await stopping
    assert numbers(irc.table.feed(None)) == [0, 1]


async def test_only_those_who_are_awaited_or_mentioned_are_highlighted(irc):
    gm, ann, onlooker = await irc.seated("balance", "ann")
    start = len(ann.public)
    irc.table.play("ann> take Odile\ngm> say: Ann nods to the onlooker.\ngm> ooc: Well, @ann?\ngm> ooc: And @Odile?")
    await ann.hears("And @Odile?")
    irc.table.play("gm> npc Rat hidden\nann> ooc: Is there a @Rat?\ngm> conflict: cross the river")
    await ann.hears("Waiting for ann")
    await ann.says("!seats", hears="At the table")
    await irc.settled(gm, ann, onlooker)
    told = [line for line in ann.public[start:] if "Odile" in line and "cross the river" in line]
    assert highlights(ann) == ["Referee (ooc): Well, @ann?", "Referee (ooc): And @Odile? (for ann)", *told]
    assert len(told) == 1
    assert not [line for line in highlights(onlooker) + highlights(gm) if line in ann.public[start:]]


async def test_a_refused_moves_prose_is_kept(irc):
    _, ann, onlooker = await irc.seated("dharma", "ann")
    irc.table.play("ann> take Sumana\nbo> take Tissa")
    prose = "I kneel by him: the wound is deep, and I bind it."
    await ann.says(f"!chalenge raise against Tissa: {prose}", hears="end your next try with “: ditto”")
    await ann.says("!use Honest Measure: ditto", is_told="Your words are kept")
    await ann.says("!challenge raise against Tissa with Honest Measure: Ditto")
    await onlooker.hears(f"Sumana: {prose}")
    await ann.tells("ooc: ditto", hears="(ooc): ditto")


async def test_ditto_never_publishes_a_refused_secret(irc):
    _, ann, onlooker = await irc.seated("balance", "ann")
    secret = "The abbot has the key, and nobody must learn of it."
    await ann.tells(f"whisper nobody: {secret}", is_told="Your words are kept")
    await ann.tells("ooc: ditto")
    assert (await onlooker.hears("nn (ooc): ")).endswith("ditto")
    await ann.tells(f"wisper gm: {secret}", is_told="Your words are kept")
    await ann.says("!say: ditto")
    await until(lambda: irc.table.feed(None)[-1].startswith("ann: "))
    assert irc.table.feed(None)[-1] == "ann: ditto"
    await ann.tells(f"whisper nobody: {secret}", is_told="Your words are kept")
    await ann.tells("whisper gm: ditto", is_told=secret)


@pytest.mark.parametrize(
    ("line", "passes"),
    [
        (":s 404 me Ann :Cannot send", False),
        (":s 477 me ann :You need a registered nick", False),
        (":s 531 me ann :Cannot send to user", False),
        (":s 493 me :You must share a common channel with ann", False),
        (":s 439 me ann :Target change too fast", True),
        (":s 263 me PRIVMSG :Try again", True),
        (":s 263 me WHOIS :Try again", None),
        (":s 301 me ann :Away", None),
        (":s 433 me Diceless :Nickname is in use", None),
        (":bo!b@h NOTICE me :*** Message to ann throttled due to flooding", None),
    ],
)
def test_what_counts_as_a_refusal(line, passes):
    refusal = refusal_in(tokenise(line), "ann")
    assert (refusal and refusal.passes) is passes
    assert not refusal or ("keep trying" in refusal.explain("", BOT)) is passes
