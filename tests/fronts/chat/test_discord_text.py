"""What Discord does to text on its way in and out: mentions, pastes, addresses and Markdown."""

import time

from discord import PermissionOverwrite

from diceless.fronts.chat.transport import ChatMessage
from diceless.fronts.discord.mentions import names_in
from diceless.service.accounts.notices import Notices
from tests.fronts.chat.guild import Guild, answers, said, text_of


def pinged(guild):
    return [user for post in guild.posts for user in post["allowed_mentions"].get("users", [])]


async def test_codes_become_names_and_a_mentioned_seat_is_told(guild):
    gm, ann, bo = guild.gm, guild.ann, guild.bo
    await guild.seated("balance", bo)
    await guild.slash(ann, "join", name="Marta: the Bold, Jr")
    role, hidden = guild.guild.create_role("Monks"), {guild.guild.default_role: PermissionOverwrite(view_channel=False)}
    vault = guild.guild.create_text_channel("vault", overwrites=hidden)
    codes = (
        f"<@!{ann.id}> {guild.onlooker.mention} <@1> {role.mention} {guild.channel.mention} {vault.mention} "
        "<:om:12> <a:bell:34> <t:1815246000:R> </karma spend:56>"
    )
    names = "@Marta: the Bold, Jr onlooker someone @Monks #temple #unknown-channel :om: :bell: 2027-07-10 19:00 UTC "
    await guild.slash(bo, "ooc", text=codes)
    await guild.slash(bo, "do", command=f"ooc: {codes}")
    await bo.submit_modal(await guild.slash(bo, "ooc"), {"text": codes})
    await guild.settled()
    assert guild.table.feed("gm")[-3:] == [f"bo (ooc): {names}/karma spend"] * 3
    assert [each.reason for each in Notices(guild.table.view("Marta: the Bold, Jr")).after(0)] == ["mention"] * 3
    assert pinged(guild) == [ann.id] * 3

    both = f"{ann.mention} {bo.mention}"
    await guild.slash(gm, "whisper", to=both, text="One.")
    await gm.send_dm(f"whisper {both}: Two.")
    dialog = await guild.slash(gm, "whisper", to=ann.mention)
    assert "Marta" in str(dialog.modal)
    await gm.submit_modal(dialog, {"text": "Three."})
    assert [each.split()[-1] for each in guild.table.feed("Marta: the Bold, Jr")[-3:]] == ["One.", "Two.", "Three."]
    assert guild.table.feed("bo")[-1].endswith("Two.")
    guild.table.play("bo> take Odile")
    assert answers(await guild.slash(gm, "sheet", name=bo.mention))[0].embeds[0].title.startswith("Odile")


async def test_a_mention_never_reaches_a_namesake_or_betrays_a_hidden_npc(guild):
    await guild.seated("balance", guild.ann, guild.bo)
    namesake = guild.guild.add_member(guild.env.create_user("other"), nick="bo")
    for whom, why in ((namesake, "bo has no seat here"), (guild.guild.create_role("bo"), "A role")):
        answer = said(await guild.slash(guild.ann, "whisper", to=whom.mention, text="The key."))
        assert (why in answer, "The key." in answer) == (True, True)
    guild.table.play("gm> npc Abbot hidden")
    await guild.slash(guild.ann, "ooc", text=f"{namesake.mention} @Abbot @ann")
    assert not pinged(guild)
    assert "key" not in str(guild.table.feed("bo"))


async def test_a_line_full_of_codes_does_not_hold_up_the_event_loop(guild):
    await guild.seated("balance", guild.ann)
    await guild.ann.send_dm(f'create "Friend of {guild.gm.mention}": A pilot')
    assert [each.name for each in guild.table.view(None).characters] == ["Friend of @gm"]
    paste = ("message.txt", b"ooc " + b"<#1>" * 4900)
    files, began = guild.env.backend.store_attachments(guild.ann.user.dm_channel.id, [paste]), time.thread_time()
    await guild.ann.send_dm("", attachments=files)
    assert time.thread_time() - began < 0.3


def test_the_names_that_come_with_a_command_are_used():
    users = {"1": {"username": "a", "global_name": "Ann"}, "2": {"username": "b"}, "3": {"username": "c"}}
    resolved = {"users": users, "members": {"1": {"nick": None}, "2": {"nick": "Bo"}}, "roles": {"4": {"name": "R"}}}
    assert names_in(resolved) == {1: "Ann", 2: "Bo", 3: "c", 4: "R"}


async def test_a_long_paste_is_read(tmp_path):
    async with Guild(tmp_path / "diceless.db", hears_talk=True) as guild:
        ann, long = guild.ann, "é word" * 500
        await guild.seated("balance", ann)

        async def paste(content, data, name="message.txt"):
            files = guild.env.backend.store_attachments(ann.user.dm_channel.id, [(name, data)])
            await ann.send_dm(content, attachments=files)
            return ann.user.dm_channel.last_message.content

        for content, text in (("", f"ooc: {long}"), ("ooc:", long), ("ooc", long)):
            await paste(content, text.encode())
        assert guild.table.feed("gm")[-3:] == [f"ann (ooc): {long}"] * 3
        assert "limit of 20,000" in await paste("ooc:", b"x" * 20_001)
        assert "only .txt" in await paste("ooc:", b"", "map.png")
        await guild.slash(guild.gm, "record", what="story")
        await ann.send(guild.channel, attachments=[("message.txt", f"{guild.gm.mention} {long}".encode())])
        await ann.send(guild.channel, attachments=[("message.txt", b"x" * 90_000)])
        await guild.slash(guild.gm, "say", text="Heard.")  # The bot hears its own webhook, and must not store that.
        assert guild.table.feed("gm")[-2:] == [f"ann: @gm {long}", "GM: Heard."]
        assert "Your paste was not stored" in ann.user.dm_channel.last_message.content
        assert "@gm é" not in str(guild.posts)


async def test_an_address_gets_no_backslash_and_a_page_is_rendered(guild):
    address = "https://example.org/a_b_c?d=~e*f"
    await guild.seated("balance")
    guild.table.play(f"ann> take Odile\ngm> say: See {address} and_this.")
    guild.table.play(f"gm> conflict: reach {address} ||by night||")
    recap = said(await guild.slash(guild.gm, "recap"))
    assert (recap.count(address), "and\\_this" in recap) == (2, True)
    assert f"{address} ||by night||" in text_of(*guild.seen_by(guild.ann))
    await guild.slash(guild.gm, "notebook write", title="Clues", text="# Key\n- **under** [[Mat|the mat]]\n#### Deep")
    await guild.slash(guild.gm, "notebook secret", title="Clues", text="## Truth")
    page = answers(await guild.slash(guild.gm, "notebook read", title="Clues"))[0].embeds[0]
    assert page.description.endswith("# Key\n- **under** the mat\n**Deep**")
    assert page.fields[0].value == "**Truth**"


async def test_buttons_beside_a_long_post_are_not_kept_in_memory(guild):
    await guild.seated("balance", guild.ann)
    guild.table.play(f"ann> take Odile\ngm> conflict: cross the river\ngm> whisper ann: {'Wade. ' * 100}")
    view = guild.table.view("ann")
    message = ChatMessage(entries=view.feed.after(view.feed.last - 1), prompts=view.awaited, view=view)
    await guild.bot.send(f"discord:user:{guild.ann.id}", message)
    assert not guild.bot.persistent_views
