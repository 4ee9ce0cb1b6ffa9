"""Pictures reach Discord as attachments, only where their readers are, and IRC as descriptions with links."""

from diceless.fronts.discord import limits
from diceless.service.accounts.access import Access
from tests.fronts.chat.guild import answers, text_of
from tests.fronts.chat.people import until
from tests.pictures import upload


def attached(messages):
    return [each.description for message in messages for each in message.attachments]


async def test_discord_gets_attachments_for_its_readers_alone(guild, monkeypatch):
    t = guild.table
    await guild.seated("balance", guild.ann)
    public, also, secret, handout = (upload(t, "gm", alt)[1] for alt in ("a map", "a flag", "a seal", "a letter"))
    monkeypatch.setattr(limits, "UPLOAD", 150)
    t.play(f"gm> say: Here. {public} {also}\ngm> whisper ann: {secret}\nbo> ooc: {secret}")
    t.play(f"gm> write Letter: {handout}\ngm> share Letter with ann")
    await guild.settled()
    assert attached(guild.seen_by(guild.onlooker)) == ["a map", "a flag"]
    assert r"Here. \[picture: a map] \[picture: a flag]" in text_of(*guild.seen_by(guild.onlooker))
    await until(lambda: attached(guild.ann.user.dm_channel.history()) == ["a seal"])
    assert attached(answers(await guild.slash(guild.ann, "do", command="read Letter"))) == ["a letter"]


async def test_a_picture_in_a_spoiler_is_covered_on_discord(guild):
    await guild.seated("balance")
    plain, hidden = (upload(guild.table, "gm", colour=colour)[1] for colour in ("red", "blue"))
    guild.table.play(f"gm> say: {plain} ||{hidden}||")
    await guild.settled()
    files = [file for each in guild.seen_by(guild.onlooker) for file in each.attachments]
    assert [file.filename.startswith("SPOILER_") for file in files] == [False, True]


async def test_the_story_goes_on_where_the_bot_may_not_attach_files(guild):
    await guild.seated("balance")
    guild.forbid("attach_files")
    guild.table.play(f"gm> say: {upload(guild.table, 'gm')[1]}\ngm> say: And on.")
    await guild.settled()
    seen = text_of(*guild.seen_by(guild.onlooker))
    assert all(words in seen for words in ("[picture: a map]", "Attach Files", "And on."))


async def test_irc_gets_a_description_and_a_link(irc):
    gm, *_ = await irc.seated("balance")
    Access(irc.table.service).announce("https://example.org")
    name, shown = upload(irc.table, "gm")
    irc.table.play(f"gm> say: Here. {shown}")
    await gm.hears(f"Here. [picture: a map] https://example.org/images/{name}")
