"""Characters speak on Discord under their own names and portraits, where they may."""

from discord import ChannelType

from diceless.fronts.discord import webhooks
from tests.fronts.chat.guild import text_of
from tests.pictures import upload


def voices(guild, count):
    """Give the name, or None for the bot's, and the picture of each of the newest messages."""
    public = [each for each in guild.rules.posts if guild.env.backend.get_channel(each[0]).guild_id]
    return [(body.get("username"), avatar) for _, body, avatar in public[-count:]]


def portray(guild, *names):
    for name, colour in zip(names, ("red", "blue", "green"), strict=False):
        guild.table.play(f"gm> npc {name}\ngm> portrait {name}: {upload(guild.table, 'gm', colour=colour)[1]}")


async def say(guild, *speakers):
    await guild.settled()
    guild.table.play("\n".join(f"gm> say as {each}: Hello." for each in speakers))
    await guild.settled()
    return voices(guild, len(speakers))


async def test_each_portrait_has_a_webhook_that_outlasts_a_restart(guild, monkeypatch):
    monkeypatch.setattr(webhooks, "PORTRAITS", 2)
    await guild.seated("balance")
    portray(guild, "Ox", "Hen", "Cat")
    ox, hen, again = await say(guild, "Ox", "Hen", "Ox")
    assert (ox[0], hen[0], again) == ("Ox", "Hen", ox)
    assert ox[1].startswith("data:image/")
    await guild.restart()
    same, cat, later = await say(guild, "Ox", "Cat", "Hen")
    assert (same, later, len({ox[1], hen[1], cat[1]}), len(guild.env.backend.webhooks)) == (ox, hen, 3, 2)
    for id in list(guild.env.backend.webhooks):
        guild.env.backend.delete_webhook(id)
    assert await say(guild, "Hen", "Hen") == [(None, None), hen]


async def test_the_bot_speaks_where_a_webhook_may_not(guild):
    await guild.seated("balance")
    names = ("Clyde", "Eris of Discordia", "everyone", guild.bot.user.name)
    guild.table.play("\n".join(f"gm> npc {each}" for each in (*names, "Ox")))
    assert await say(guild, *names) == [(None, None)] * 4
    guild.forbid("manage_webhooks")
    await guild.env.settle()
    await say(guild, "Ox")
    assert guild.posts[-1]["content"] == "**Ox**\n>>> Hello."
    assert not [each for each in guild.env.http_requests if each.path.endswith("/webhooks")]
    for _ in range(15):
        guild.guild.create_webhook(guild.channel)
    guild.forbid()
    await guild.env.settle()
    assert await say(guild, "Ox", "Ox") == [(None, None)] * 2


async def test_a_secret_portrait_is_never_uploaded(guild):
    await guild.seated("balance", guild.ann)
    guild.table.play("ann> create Mira: A pilot\ngm> scene Cellar with ann")
    guild.table.play(f"ann> portrait: {upload(guild.table, 'ann')[1]}\nann> say: Psst.\nann> say in-public: Hello.")
    await guild.settled()
    assert voices(guild, 1) == [("Mira", None)]
    thread = guild.new_thread(ChannelType.private_thread)
    guild.env.backend.add_thread_member(thread.id, guild.bot.user.id)
    await guild.gm.slash(thread, "start", game="karma", sample=True)
    await guild.gm.slash(thread, "say", text="Halt.", **{"as": "Deckhand"})
    assert (voices(guild, 1), thread.last_message.content) == ([("Deckhand", None)], "Halt.")
    assert not any(guild.rules.avatars.values())


async def test_an_edit_or_erasure_reaches_the_channel(guild):
    await guild.seated("balance", guild.ann)

    async def shown(script):
        guild.table.play(script)
        await guild.settled()
        return text_of(*guild.seen_by(guild.ann))

    for verb in ("say", "ooc"):  # Through a webhook, and as the bot.
        assert (await shown(f"ann> {verb}: {'stale ' * 700}{upload(guild.table, 'ann')[1]}")).count("stale") == 700
        label = guild.table.view(None).feed.last
        assert "stale" not in await shown(f"ann> edit {label}: Short.")
        assert not any(each.attachments for each in guild.seen_by(guild.ann))
        assert "new … /recap has" in await shown(f"ann> edit {label}: {'new ' * 700}")
        assert "has the rest" not in await shown(f"gm> erase {label}")


async def test_a_post_is_not_repeated_when_what_follows_it_fails(guild):
    await guild.seated("balance", guild.ann)
    guild.env.inject_error("POST", f"/channels/{guild.channel.id}/messages", status=500, times=2)
    guild.table.play("gm> ask ann: Well?")
    await guild.settled()
    assert [each["content"] for each in guild.posts if each.get("username")] == ["Well?"]


async def test_an_edit_of_a_post_that_shows_nothing_does_not_stop_the_channel(guild):
    await guild.seated("balance", guild.ann)
    for line in ("say: \x01", "edit: Hello.", "say: Still here."):
        assert guild.table.submit("ann", line).ok
        await guild.settled()
    assert guild.posts[-1]["content"] == "Still here."
