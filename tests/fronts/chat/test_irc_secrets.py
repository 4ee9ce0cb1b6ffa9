"""What the channel is told, and what only a seat is."""

import asyncio
import re

import pytest

from tests.fronts.chat.people import CODE, IrcHarness, until
from tests.fronts.chat.twins import TWINS


@pytest.mark.parametrize("twins", TWINS, ids=lambda twins: twins.game)
async def test_twin_games_look_the_same_from_outside(new_network, tmp_path, twins):
    async def outside(number):
        async with IrcHarness(new_network(), tmp_path / f"{number}.db") as irc:
            await irc.start_bot(wait=False)
            gm, ann, bo, onlooker = await irc.seated(twins.game, "ann", "bo")
            irc.table.play(twins.opening)
            await until(lambda: irc.channel.seen == irc.table.view(None).feed.last)
            await irc.settled(onlooker, bo)
            await bo.tells("table", is_told="You sit at temple.")
            start, bo_start = len(onlooker.public), len(bo.private)
            irc.table.play(twins.secrets[number])
            for person in (gm, ann, bo):
                for command in twins.probes:
                    person.send(f"PRIVMSG #temple :!{command}")
                await person.tells("table", is_told="You sit at temple.")
            await irc.settled(onlooker)
            return onlooker.public[start:], onlooker.private, bo.private[bo_start:], gm.private

    one, other = await asyncio.gather(outside(0), outside(1))
    assert one[:3] == other[:3]
    assert len(one[0]) > 10
    assert any("The abbot did it" in line for line in one[3])


async def test_a_spend_typed_in_the_channel_is_warned_of_and_can_be_chosen_again(irc):
    gm, ann, bo, _ = await irc.seated("karma", "ann", "bo")
    irc.table.play("ann> take Nell\nbo> take Tomas")
    warning = await ann.says(
        "!conflict against Tomas with Shadowing/Reason spend: slip by", hears="everyone could read"
    )
    assert warning.endswith("/msg Diceless spend yes|no")
    await ann.tells("!spend no", is_told="spends nothing")
    await bo.says("!spend yes", hears="bo: everyone could read")
    await irc.settled(gm)
    assert not [line for line in gm.public + gm.private if "In secret" in line]


async def test_private_entries_reach_only_their_seats(irc):
    gm, ann, bo, onlooker = await irc.seated("karma", "ann", "bo")
    irc.table.play(
        """
        gm> whisper ann: The key is under the mat.
        gm> scene The Cellar with ann: It is dark.
        ann> take Nell
        gm> npc Rat hidden: poor
        gm> conflict as Rat against Nell with Biting/Might: bite
        """
    )
    await ann.is_told("under the mat")
    await ann.is_told("It is dark")
    await ann.is_told("Nell Okafor must answer conflict")
    await ann.says("!say: Who is there?", is_told="The channel could read what you typed")
    await ann.says("!sheet Rat", is_told="Rat")
    await ann.says("!sheet Bat", is_told="Did you mean Rat?")
    irc.table.play("gm> scene")
    await irc.settled(bo, onlooker)
    assert not re.search("mat\\b|dark|Cellar|Rat", " ".join(bo.public + bo.private + onlooker.private))
    assert not any("ann: " in line for line in gm.public)


async def test_a_whisper_to_someone_who_has_gone_is_kept_and_never_said_aloud(irc):
    gm, ann, _ = await irc.seated("balance", "ann")
    code = CODE.search(await ann.is_told("/msg Diceless link"))[0]
    await ann.quit()
    irc.table.play("gm> whisper ann: Meet me at dusk.")
    await irc.settled(gm)
    again = await irc.person("ann2")
    await again.tells(code, is_told="Meet me at dusk")
    assert "dusk" not in " ".join(gm.public)


async def test_a_code_typed_in_the_channel_is_burnt(irc):
    _, ann, thief = await irc.seated("balance", "ann")
    for typed, between in (("!link {}", "-"), ("!link {}", " "), ("my code is {}, is it?", "-"), ("!say: {}", "")):
        code = irc.access.code("temple", irc.table.seat("ann"))
        await ann.says(typed.format(code.upper().replace("-", between)), hears="no longer works")
        await thief.tells(f"link {code}", is_told="wrong, used or out of date")


async def test_hosting_a_table_needs_its_gm_who_then_keeps_the_door(irc):
    irc.table.service.create("temple", "balance")
    irc.table.play("ann> note: Old news.\nann> ooc: Before the channel.")
    gm, ann, cy = await irc.people("gm", "ann", "cy")
    await gm.says("!host temple", hears="First show that you are its GM")
    await ann.tells(f"link {irc.access.code('temple', 2)}", is_told="You sit at temple as ann")
    await ann.says("!host temple", hears="ann: First show")
    await gm.tells(f"link https://example.org/seat/{irc.access.code('temple', 1)}", is_told="!host")
    await gm.says("!host", hears="now shows the table temple")
    await cy.says("!join", hears="The door is closed")
    await ann.says("!door open", hears="Only the Referee")
    await gm.says("!door open", hears="The door is open")
    await cy.says("!join", hears="cy joins the table")
    await cy.says("!start karma", hears="This channel shows the table")
    assert not re.search("Old news|Before the channel", " ".join(ann.public + ann.private))


async def test_a_chat_seat_gets_a_code_for_the_web(irc):
    gm, ann, _ = await irc.seated("balance", "ann")
    code = CODE.search(await ann.says("!code", is_told="The code for ann"))[0]
    assert irc.access.claim("web:1", code).seat == irc.table.seat("ann")
    await ann.says("!code for gm", hears="Only the Referee")
    await gm.says("!code for ann", is_told="The code for ann")
    await ann.is_told("a code that opens your seat")
    assert not CODE.search(" ".join(gm.public))


async def test_ordinary_talk_is_stored_only_once_the_channel_is_told(irc):
    gm, ann, onlooker = await irc.seated("balance", "ann")
    await ann.says("one")
    await ann.says("!record on", hears="Only the Referee")
    await gm.says("!record on", hears="is stored with the table")
    await until(lambda: irc.channel.talk)
    await onlooker.says("two")
    await ann.says("three")
    await ann.says("\x01ACTION bows\x01")
    await ann.tells("table", is_told="You sit at temple.")
    await gm.says("!record off", hears="no longer stored")
    await ann.says("four")
    await ann.tells("table", is_told="You sit at temple.")
    assert irc.table.feed("gm")[-2:] == ["ann (ooc): three", "ann (ooc): *bows*"]
    await irc.settled(gm)
    assert "three" not in " ".join(gm.public)


async def test_only_the_gm_or_an_operator_stops_a_table(irc):
    operator = await irc.person("operator", "#side")
    await irc.stop_bot()
    await irc.start_bot(f"irc://127.0.0.1:{irc.network.port}/#temple,side")
    gm, ann = await irc.person("gm", "#side"), await irc.person("ann", "#side")
    await gm.says("!start karma", is_told="You are the GM", to="#side")
    await ann.says("!stop", hears="Only the GM", to="#side")
    await operator.says("!stop", hears="is kept", to="#side")
    await gm.says("!host", hears="now shows the table side", to="#side")


async def test_a_seat_that_is_given_back_in_chat_signs_its_earlier_browsers_out(irc):
    await irc.seated("balance")
    seat, (newcomer,) = irc.table.seat("ann"), await irc.people("cy")
    irc.access.admit("web:lost", "temple", seat)
    await newcomer.tells(f"link {irc.access.code('temple', seat, back=True)}", is_told="You sit at temple as ann")
    assert irc.access.seats_of("web:lost", "temple") == []
