"""Limits, secrets and failures on Discord."""

import re

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from discord import PermissionOverwrite, Permissions
from discord.http import Route

from diceless import games
from diceless.fronts.chat.transport import ChatMessage
from diceless.fronts.discord.bot import DiscordBot
from diceless.fronts.discord.buttons import Buttons
from diceless.fronts.discord.rendering import draw
from diceless.fronts.discord.slash import SlashCommands
from diceless.kit.display import Panel, Row, Section
from diceless.kit.errors import Refused
from diceless.service.commands.catalogue import groups_of
from diceless.service.live import Live
from tests.fronts.chat.discord_rules import check_commands, check_message
from tests.fronts.chat.guild import Guild, answers, buttons_of, press, said, text_of
from tests.fronts.chat.people import CODE, until
from tests.fronts.chat.twins import TWINS
from tests.support import Sitting


def test_every_command_has_a_slash_command_within_the_limits():
    every = [games.load(name) for name in games.NAMES]
    slash_commands = SlashCommands(every)
    check_commands(slash_commands.payload)
    assert len(slash_commands.payload) <= 80  # These leave room for more games, and for more commands in each.
    assert max(len(each["options"]) for each in slash_commands.payload) <= 23
    declared = {command for game in every for group in groups_of(game).values() for command in group}
    assert declared <= {slash.command for slash in slash_commands.slashes.values()}


async def test_commands_that_are_listed_together_run_and_complete(guild):
    await guild.seated("dharma")
    assert "Merchant" in said(await guild.slash(guild.gm, "dharma list backgrounds"))
    found = await guild.gm.autocomplete(guild.channel, "dharma list backgrounds", "name", "merch")
    assert [each["value"] for each in found] == ["Merchant"]


def test_a_huge_panel_is_drawn_whole_within_the_limits():
    rows = tuple(Row(f"Row {n}", "*" * 300) for n in range(30))
    parts = (*rows, *(Section("S" * 300, rows[:count]) for count in [1] * 30 + [30]))
    drawn = draw(ChatMessage(panels=[Panel("T" * 300, parts)]), Buttons())
    for each in drawn:
        check_message({"embeds": [each["embed"].to_dict()], "allowed_mentions": each["allowed_mentions"].to_dict()})
    assert sum(str(each["embed"].to_dict()).count("Row ") for each in drawn) == 90


async def test_it_needs_no_privileged_intent_and_shows_its_invitation(guild):
    intents = guild.bot.intents
    assert not (intents.members or intents.presences or intents.message_content)
    assert f"client_id={guild.bot.application_id}&scope=bot+applications.commands" in guild.links[0]


async def test_a_wrong_token_gets_a_clear_message(monkeypatch):
    async def unauthorized(_):
        return web.json_response({"message": "401: Unauthorized", "code": 0}, status=401)

    app = web.Application()
    app.router.add_get("/users/@me", unauthorized)
    async with TestServer(app, host="127.0.0.1") as server:
        monkeypatch.setattr(Route, "BASE", f"http://127.0.0.1:{server.port}")
        with pytest.raises(Refused, match="does not accept DICELESS_DISCORD_TOKEN") as refusal:
            await DiscordBot(Live(Sitting(None).service), print).serve("sesame")
    assert "sesame" not in str(refusal.value)


async def test_a_long_post_arrives_whole_and_in_order(guild):
    await guild.seated("balance")
    text, start = " ".join(f"word{n:04}" for n in range(500)) + ".", len(guild.posts)
    guild.table.play(f"gm> say: {text}")
    await guild.settled()
    parts = [post["content"].removeprefix("**Referee**\n>>> ") for post in guild.posts[start:]]
    assert (len(text), len(parts), "".join(parts)) == (4500, 3, text)


async def test_a_trait_named_everyone_shows_and_pings_nobody(guild):
    await guild.seated("karma", guild.ann, guild.bo)
    guild.table.play(
        f"""
        ann> take Nell
        bo> take Tomas
        gm> set Nell: @everyone good
        ann> say: <@{guild.gm.id}> @here
        ann> conflict against Tomas with @everyone/Charm: tell <@{guild.gm.id}>
        """
    )
    await guild.settled()
    assert "@everyone and Charm" in guild.posts[-1]["content"]
    assert not any(message.mention_everyone for message in guild.seen_by(guild.onlooker))
    assert [user for post in guild.posts for user in post["allowed_mentions"].get("users", [])] == [guild.bo.id]


@pytest.mark.parametrize("twins", TWINS, ids=lambda twins: twins.game)
async def test_twin_games_look_the_same_from_outside(tmp_path, twins):
    async def outside(number):
        async with Guild(tmp_path / f"{number}.db") as guild:
            await guild.seated(twins.game, guild.ann, guild.bo)
            guild.table.play(twins.opening)
            await guild.settled()
            start = len(guild.posts)
            guild.table.play(twins.secrets[number])
            seen = []
            for command in twins.probes:
                await guild.slash(guild.gm, "do", command=command)
                for member in (guild.bo, guild.onlooker):
                    answer = await guild.slash(member, "do", command=command)
                    seen += [said(answer), [each.components for each in answers(answer)]]
            for member in (guild.bo, guild.onlooker):
                seen.append(await member.autocomplete(guild.channel, "sheet", "name", ""))
                seen.append(await member.autocomplete(guild.channel, "do", "command", "sheet "))
            gm_sees = await guild.gm.autocomplete(guild.channel, "sheet", "name", "abb")
            return seen, guild.posts[start:], text_of(*guild.bo.user.dm_channel.history()), gm_sees

    one, other = await outside(0), await outside(1)
    assert one[:3] == other[:3]
    assert one[0][-1]
    assert ([each["value"] for each in one[3]], other[3]) == (["Veiled Abbot"], [])


async def test_a_whisper_goes_by_direct_message_and_a_failed_one_waits_for_the_next_answer(guild):
    await guild.seated("balance", guild.ann)
    direct = guild.ann.user.dm_channel
    await guild.slash(guild.gm, "whisper", to="ann", text="The key is under the mat.")
    await until(lambda: "under the mat" in text_of(*direct.history()))
    path = f"/channels/{direct.id}/messages"
    guild.env.inject_error("POST", path, status=403, code=50007, message="Cannot send messages", times=None)
    guild.table.play("gm> whisper ann: The dog is asleep.")
    await until(lambda: [each for each in guild.env.http_requests if each.path == path and "dog" in str(each.json)])
    assert "The dog is asleep" in said(await guild.slash(guild.ann, "seats"))
    assert "The dog is asleep" not in said(await guild.slash(guild.ann, "seats"))
    assert not re.search("dog|mat\\b", str(guild.posts))


async def test_a_direct_message_is_a_command(guild):
    await guild.seated("balance", guild.ann)
    await guild.ann.send_dm("ooc: From my phone.")
    await guild.settled()
    assert "From my phone." in guild.posts[-1]["content"]


async def test_a_move_that_is_out_of_date_is_refused_and_keeps_its_prose(guild):
    await guild.seated("balance", guild.ann)
    guild.table.play("ann> take Odile\ngm> conflict: cross the river")
    asked = await press(guild.ann, await guild.make_move(guild.ann), "Burn 2 Dharma")
    guild.table.play("gm> cancel\ngm> conflict: climb the wall")
    answer = await guild.ann.submit_modal(asked, {"text": "the rope holds"})
    assert re.search("moved on.*climb the wall.*the rope holds", said(answer), re.DOTALL)
    assert guild.table.view("ann").awaited


async def test_the_channels_button_gives_nobody_else_the_choices(guild):
    await guild.seated("balance", guild.ann, guild.bo)
    guild.table.play("ann> take Odile\ngm> conflict: cross the river")
    assert "You have no seat" in said(await guild.make_move(guild.onlooker))
    answer = await guild.make_move(guild.bo)
    assert "Nothing is awaited from you" in said(answer)
    assert not [label for label in buttons_of(answer) if label.startswith("Burn")]


async def test_codes_join_seats_in_both_directions(guild):
    guild.table.service.create("temple", "karma")
    assert "First show that you are its GM" in said(await guild.slash(guild.gm, "host"))
    assert "/host" in said(await guild.slash(guild.gm, "link", code=guild.access.code("temple", 1)))
    await guild.slash(guild.gm, "host")
    assert "The door is closed" in said(await guild.slash(guild.ann, "join"))
    await guild.slash(guild.gm, "door", state="open")
    await guild.slash(guild.ann, "join", name="Marta")
    code = CODE.search(said(await guild.slash(guild.ann, "code")))[0]
    assert guild.access.claim("web:1", code).seat == guild.table.seat("Marta")
    assert "This table plays Karma" in said(await guild.slash(guild.ann, "balance pass"))


async def test_a_thread_is_a_table_of_its_own(guild):
    await guild.seated("balance")
    await guild.bot.get_channel(guild.channel.id).create_thread(
        name="Side quest", message=guild.seen_by(guild.onlooker)[0]
    )
    thread = guild.channel.threads[0]
    await guild.ann.slash(thread, "start", game="karma")
    await guild.ann.slash(thread, "say", text="In the thread.")
    await guild.settled()
    assert "In the thread." in thread.last_message.content
    assert "thread" not in str(guild.posts)


async def test_a_channel_that_the_bot_cannot_write_in_gets_no_table(guild):
    mute = guild.guild.create_text_channel(
        "mute", overwrites={guild.guild.me: PermissionOverwrite(send_messages=False)}
    )
    assert "Give me Send Messages" in said(await guild.gm.slash(mute, "start", game="karma"))
    assert not guild.table.service.tables()


async def test_a_moderator_can_stop_a_table(guild):
    await guild.seated("balance")
    role = guild.guild.create_role("Mods", permissions=Permissions(manage_channels=True))
    assert "Only the Referee" in said(await guild.slash(guild.ann, "stop"))
    await guild.slash(guild.guild.add_member(guild.env.create_user("mod"), roles=[role]), "stop")
    assert "no longer shows it" in guild.posts[-1]["content"]


async def test_entries_wait_out_an_outage(guild):
    await guild.seated("balance")
    guild.env.inject_error("POST", f"/channels/{guild.channel.id}/messages", status=403, code=50013, times=2)
    guild.table.play("gm> say: One.\ngm> say: Two.")
    await guild.settled()
    assert [each.content[-4:] for each in guild.seen_by(guild.onlooker)[1:]] == ["One.", "Two."]


@pytest.mark.parametrize("hears_talk", [False, True])
async def test_talk_is_stored_only_when_it_is_asked_for(tmp_path, hears_talk):
    async with Guild(tmp_path / "diceless.db", hears_talk) as guild:
        await guild.seated("balance", guild.ann)
        await guild.ann.send(guild.channel, "Before.")
        answer = said(await guild.slash(guild.gm, "record", what="story"))
        await guild.ann.send(guild.channel, "After.")
        await guild.settled()
        assert ("--read-talk" in answer) != hears_talk
        assert ("is stored with the table" in str(guild.posts)) == hears_talk
        assert guild.table.feed("gm")[1:] == ["ann: After."] * hears_talk
        assert "After." not in str(guild.posts)


async def test_verbs_that_do_not_fit_under_one_name_spill_into_a_second(tmp_path, monkeypatch):
    monkeypatch.setattr("diceless.fronts.discord.limits.ITEMS", 7)
    async with Guild(tmp_path / "diceless.db") as guild:
        await guild.seated("balance", guild.ann)
        guild.table.play("ann> create Mira: A pilot\nann> conflict: land in fog\nann> burn 5 dharma")
        slash_commands = SlashCommands([games.load("balance")])
        assert {each.command for each in slash_commands.slashes.values() if each.game} == set(
            games.load("balance").commands
        )
        assert max(len(each["options"]) for each in slash_commands.payload if each["name"].startswith("balance")) == 7
        await guild.slash(guild.ann, "balance-2 narrate", text="Down at last.")
        assert any("Down at last." in text for text in guild.table.feed("gm"))
