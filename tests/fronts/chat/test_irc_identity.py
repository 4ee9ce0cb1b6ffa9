"""A nick is not an identity."""

import asyncio

import pytest

from diceless.fronts.irc.connection import Connection
from tests.fronts.chat.people import CODE, IrcHarness, until
from tests.support import Sitting

with_accounts = pytest.mark.parametrize("irc", [{"services": True}], indirect=True)


async def gets_nothing(irc, impostor):
    irc.table.play("gm> whisper ann: The password is heron.")
    await impostor.says("!say: I am ann.", hears="You have no seat")
    await impostor.tells("recap", is_told="You have no seat")
    await impostor.says("!join", hears="The seat ann is taken")
    await irc.settled(impostor)
    assert len(impostor.private) == 1


async def is_remembered(irc, nick):
    await until(lambda: irc.access.check(f"irc-connection {irc.bot.network}{nick}", "irc-connection"))


async def test_a_seat_follows_a_rename_and_the_old_nick_gets_nothing(irc):
    _, ann, impostor = await irc.seated("balance", "ann")
    await ann.do("NICK anna")
    await impostor.do("NICK ann")
    await gets_nothing(irc, impostor)
    await ann.is_told("heron")
    await ann.tells("ooc: Still me.", hears="ann (ooc): Still me.")


async def test_a_seat_ends_with_a_quit_and_is_claimed_back_with_its_code(irc):
    _, ann, _ = await irc.seated("balance", "ann")
    code = CODE.search(await ann.is_told("/msg Diceless link"))[0]
    await is_remembered(irc, "ann")
    await ann.quit()
    await gets_nothing(irc, await irc.person("ann"))
    again = await irc.person("ann_")
    await again.tells(f"link {code}", is_told="heron")
    assert CODE.search(await again.is_told("/msg Diceless link"))[0] != code


async def test_a_rename_out_of_the_bots_sight_hands_nothing_over(irc):
    _, ann, impostor = await irc.seated("balance", "ann")
    await ann.do("PART #temple")
    await ann.do("NICK anna")
    await impostor.do("NICK ann")
    await gets_nothing(irc, impostor)
    await ann.tells("sheet")
    await ann.sees("NOTICE", "Join the table's channel first")


async def test_the_servers_news_is_read_before_every_private_line_however_soon_after_the_last():
    heard, hung_up = [], asyncio.Event()

    async def serve(reader, writer):
        writer.write(b"PONG server hello\r\nNOTICE bot :Ready.\r\n")
        async for line in reader:
            heard.append(line.split()[0].decode())
            if line.startswith(b"PING"):
                writer.write(b"PONG server " + line.split()[1] + b"\r\n")
        writer.close()
        await writer.wait_closed()
        hung_up.set()

    async with await asyncio.start_server(serve, "127.0.0.1") as server:
        connection = Connection(*await asyncio.open_connection(*server.sockets[0].getsockname()), 100)
        await connection.read()
        reading = asyncio.create_task(connection.read())
        for text in ("One.", "Two."):
            await connection.say(lambda: "ann", text, True, None)
        reading.cancel()
        connection.close()
        await hung_up.wait()
    assert heard == ["PING", "PRIVMSG", "PING"] * 2


async def test_queued_private_lines_follow_the_person(new_network, tmp_path):
    async with IrcHarness(new_network(), tmp_path / "diceless.db") as irc:
        await irc.start_bot(pace=40, wait=False)
        _, ann, impostor = await irc.seated("balance", "ann")
        irc.table.play("gm> whisper ann: " + "secret " * 2000 + "end")
        await ann.is_told("secret secret")
        await ann.do("NICK anna")
        assert "end" not in ann.private[-1]
        await impostor.do("NICK ann")
        await ann.is_told("secret end")
        assert not impostor.private


@pytest.mark.parametrize("remembered", [False, True])
async def test_a_quit_that_the_bot_missed_hands_nothing_over(irc, remembered):
    _, ann, _ = await irc.seated("balance", "ann")
    if remembered:
        await is_remembered(irc, "ann")
    irc.proxy.cut(ghost=False)
    await ann.quit()
    irc.table.play("gm> whisper ann: Sent in the outage.")
    impostor = await irc.person("ann")
    irc.proxy.whole.set()
    await impostor.sees("JOIN", "diceless@")
    await gets_nothing(irc, impostor)


async def test_two_connections_that_look_alike_are_never_taken_for_each_other(irc):
    gm, ann, impostor = await irc.people("gm", "ann", "twin", user="same")
    await gm.says("!start balance", is_told="You are the Referee")
    await ann.says("!join", is_told="You sit at")
    await asyncio.sleep(1.5)  # Nothing is to be stored, so there is nothing to wait for.
    irc.proxy.cut(ghost=False)
    await ann.quit()
    await impostor.do("NICK ann")
    since = len(impostor.lines)
    irc.proxy.whole.set()
    await impostor.sees("JOIN", "diceless@", since)
    await gets_nothing(irc, impostor)


async def test_the_link_drops_mid_combat_and_the_old_nick_is_still_taken(irc):
    gm, ann, _ = await irc.seated("dharma", "ann")
    irc.table.play("ann> take Sumana\nbo> take Tissa\nann> challenge raise against Tissa with Honest Measure: so")
    await gm.says("!number 0", hears="Waiting for bo")
    await is_remembered(irc, "ann")
    await irc.settled(ann)
    await until(lambda: irc.channel.seen == irc.table.view(None).feed.last)
    irc.proxy.cut()
    irc.table.play("bo> rest\ngm> whisper ann: While it was away.")
    irc.proxy.whole.set()
    await ann.hears("Tissa rests")
    await ann.is_told("While it was away")
    assert "/msg Diceless " not in irc.bot.as_typed("link", True)
    await ann.says("!rest", hears="Sumana rests")
    assert len(set(ann.public)) == len(ann.public)


@pytest.mark.parametrize(("mapping", "same"), [("rfc1459", True), ("ascii", False)])
async def test_the_servers_case_mapping_decides_who_is_who(new_network, tmp_path, mapping, same):
    async with IrcHarness(new_network(mapping=mapping), tmp_path / "diceless.db") as irc:
        await irc.start_bot(wait=False)
        _, lotus, other = await irc.seated("balance", "Lotus[x]")
        await other.do("NICK lotus{x}")
        if same:
            await other.sees("433")
            await lotus.do("NICK lotus{x}")
        await other.says("!ooc: Hello.", hears="You have no seat")
        await lotus.tells("ooc: Here.", hears="Lotus[x] (ooc): Here.")
        roster = irc.bot._session.roster
        assert (roster.named("Lotus[x]") is roster.named("lotus{x}")) == same


@with_accounts
async def test_a_seat_belongs_to_the_account_under_any_nick(irc):
    _, ann, _ = await irc.seated("balance", "ann")
    await ann.services("REGISTER sesame-ann ann@example.org", "900")  # The guest's seat goes to the account.
    await ann.quit()
    await gets_nothing(irc, await irc.person("ann"))
    phone = await irc.person("phone")
    await phone.services("IDENTIFY ann sesame-ann", "900")
    await phone.is_told("heron")
    await phone.services("LOGOUT", "901")
    await phone.says("!ooc: Me?", hears="You have no seat")
    irc.table.play("gm> whisper ann: The new password is crane.")
    await irc.settled(phone)
    assert "crane" not in " ".join(phone.private)


@with_accounts
async def test_a_restarted_bot_finds_accounts_and_ignores_replayed_history(irc):
    ann = await irc.person("ann", "#side")
    await ann.services("REGISTER sesame-ann ann@example.org", "900")
    await ann.do("MODE #side +H 20:1h")
    url = f"irc://127.0.0.1:{irc.network.port}/#temple,#side"
    await irc.stop_bot()
    await irc.start_bot(url)
    await ann.sees("JOIN", "diceless@")
    await ann.says("!start balance", is_told="You are the Referee", to="#side")
    await ann.says("!ooc: Once.", to="#side")
    await ann.tells("table", is_told="You sit at side.")
    await irc.stop_bot()
    side = Sitting(None, db=irc.db, name="side")
    irc.callback(side.service.close)
    side.play("bo> whisper gm: Are you there?")
    await irc.start_bot(url)
    await ann.is_told("Are you there?")
    await ann.tells("table", is_told="You sit at side.")
    assert side.feed(None).count("ann (ooc): Once.") == 1
    assert not any("Once." in line or "has a table" in line for line in ann.public)


async def test_several_channels_have_a_table_each(irc):
    _, ann, onlooker = await irc.seated("balance", "ann")
    await ann.do("JOIN #annex")
    await ann.says("!start karma", is_told="You are the GM of annex", to="#annex")
    await ann.tells("note: For the annex.", is_told="[annex] Note: For the annex.")
    await ann.tells("table temple", is_told="now for temple")
    await ann.tells("ooc: For the temple.")
    await onlooker.hears("For the temple.")
    assert "annex" not in " ".join(onlooker.public)
