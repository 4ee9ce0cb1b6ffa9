"""Who may open a table on Discord, and what people are told when the bot cannot write."""

import pytest
from discord import ChannelType

from diceless.fronts.chat import relay
from tests.fronts.chat.guild import Guild, said, text_of
from tests.fronts.chat.people import until


@pytest.fixture(autouse=True)
def slow_retries(quick_retries, monkeypatch):
    monkeypatch.setattr(relay, "RETRY_SECONDS", (300,))


async def test_a_lost_permission_is_reported_and_the_story_catches_up_once_it_is_back(guild):
    await guild.seated("balance", guild.ann)
    guild.access.admit("web:1", "temple", guild.table.seat("gm"))
    guild.forbid("send_messages")
    for command in ("say: One.", "say: Two.", "door closed"):
        answer = said(await guild.gm.slash(guild.channel, "do", command=command))
        assert answer.count("I cannot post in this channel: I may not write there. Give me Send Messages") == 1
    await guild.ann.send_dm("ooc: Three.")
    assert "I cannot post in the table's channel" in text_of(*guild.ann.user.dm_channel.history())
    assert text_of(*guild.gm.user.dm_channel.history()).count("Give me Send Messages") == 1
    assert "One." not in str(guild.posts)  # Not through a webhook either.
    guild.forbid()
    await guild.settled()
    assert [each["content"].split()[-1] for each in guild.posts[-3:]] == ["One.", "Two.", "Three."]
    assert said(await guild.slash(guild.gm, "say", text="Four.")) == "Done."


async def test_a_private_thread_must_let_the_bot_in_and_a_locked_one_is_reported(guild):
    thread, backend = guild.new_thread(ChannelType.private_thread), guild.env.backend
    for name, options in (("start", {"game": "balance"}), ("do", {"command": "start balance"})):
        assert "mention me in it" in said(await guild.gm.slash(thread, name, **options))
    assert not guild.table.service.tables()
    backend.add_thread_member(thread.id, guild.bot.user.id)
    await guild.gm.slash(thread, "start", game="balance")
    state = backend.get_channel(thread.id).thread_metadata
    state.locked = True
    assert "the thread is locked" in said(await guild.gm.slash(thread, "say", text="One."))
    state.locked, state.archived = False, True
    assert said(await guild.gm.slash(thread, "say", text="Two.")) == "Done."
    assert [each.content for each in thread.history()[-2:]] == ["One.", "Two."]
    backend.remove_thread_member(thread.id, guild.bot.user.id)
    assert "mention me in it" in said(await guild.gm.slash(thread, "ooc", text="Three."))


async def test_closed_direct_messages_are_reported_to_a_posts_writer_and_reader_alone(guild):
    await guild.seated("balance", guild.ann, guild.bo)
    guild.rules.closed.add(guild.ann.id)
    assert "ann has not got that yet" in said(await guild.slash(guild.gm, "whisper", to="ann, bo", text="The key."))
    for name, options in (("ooc", {"text": "Hm."}), ("whisper", {"to": "gm", "text": "Hm."}), ("waiting", {})):
        assert "has not got" not in said(await guild.slash(guild.bo, name, **options))
    answer = said(await guild.slash(guild.ann, "seats"))
    assert ("The key." in answer, "Privacy Settings" in answer) == (True, True)
    assert "Privacy Settings" not in said(await guild.slash(guild.ann, "note", text="Later."))
    guild.rules.closed.clear()
    assert "has not got" not in said(await guild.slash(guild.gm, "whisper", to="ann", text="The dog."))
    await until(lambda: "The dog." in text_of(*guild.ann.user.dm_channel.history()))
    assert "direct" not in str(guild.posts)


async def test_strangers_start_no_table_unless_their_server_is_named(tmp_path):
    async with Guild(tmp_path / "diceless.db", servers=(allowed := [])) as guild:
        elsewhere = guild.env.create_guild("Elsewhere")
        stranger = elsewhere.add_member(guild.env.create_user("stranger"))
        channels = [elsewhere.create_text_channel(name) for name in ("one", "two")]
        assert f"--server {elsewhere.id}" in said(await stranger.slash(channels[0], "start", game="karma"))
        assert "only in servers" in said(await stranger.slash(channels[0], "do", command="START karma"))
        assert not guild.table.service.tables()
        assert "You are the GM" in said(await guild.slash(guild.ann, "start", game="karma"))
        for channel, name in zip(channels, (str(elsewhere.id), "any"), strict=True):
            allowed[:] = [name]
            assert "You are the GM" in said(await stranger.slash(channel, "start", game="karma"))


async def test_any_nickname_can_start_and_join(guild):
    def member(nick):
        return guild.guild.add_member(guild.env.create_user("someone"), nick=nick)

    await guild.slash(member("Bob >:3"), "start", game="balance")
    for nick in ("[TAG] Cy", "@dee", "GM: Eve", ">_<", "Referee", "🐉", "Fay :)"):
        assert "You sit at temple" in said(await guild.slash(member(nick), "join"))
    names = [each.name for each in guild.table.view(None).seats]
    assert names == ["Bob", "TAG Cy", "dee", "GM Eve", "Player 2", "Player 3", "🐉", "Fay :)"]
    other = guild.guild.create_text_channel("🎲")
    assert "You are the GM" in said(await member(">:3").slash(other, "start", game="karma", sample=True))
