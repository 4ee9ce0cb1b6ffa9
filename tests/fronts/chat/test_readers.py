"""Words from chat reach only the readers that their writer expects, on a real IRC server and in simcord."""

import re

import pytest

from tests.fronts.chat.guild import buttons_of, press, said, text_of
from tests.fronts.chat.people import CODE, until

SECRET = "The key is under the mat."
CELLAR = "gm> scene Cellar with ann"


def times_read(table, seat, words=SECRET):
    return sum(words in text for text in table.feed(seat))


@pytest.mark.parametrize(
    ("change", "readers"),
    [
        ("scene Cellar close", "read by everyone."),
        ("scene Cellar with bo", "bo, the Referee and you, in Cellar."),
        ("scene Attic with ann, bo", "in Attic."),
        ("handover bo", "The Referee is now bo."),
    ],
)
async def test_irc_asks_once_after_somebody_else_widens_the_audience(irc, change, readers):
    _, ann, _, onlooker = await irc.seated("balance", "ann", "bo")
    table = irc.table
    table.play(CELLAR)
    await ann.tells("say: Anyone here?", is_told="Anyone here?")
    table.play(f"gm> {change}")
    assert readers in await ann.tells(f"say: {SECRET}", is_told="Not sent yet")
    assert not any(times_read(table, seat) for seat in ("gm", "ann", "bo"))
    assert "mat" not in str(onlooker.public)
    await ann.tells("send")
    await ann.tells("say: And the next.")
    await until(lambda: times_read(table, "bo", "And the next."))
    assert times_read(table, "bo") == 1
    await ann.tells("send", is_told="Nothing of yours is held")


async def test_irc_holds_every_line_of_a_paste_and_sends_only_what_is_chosen(irc):
    _, ann, _ = await irc.seated("balance", "ann")
    table = irc.table
    table.play(CELLAR)
    await ann.is_told("see what you post here")
    table.play("gm> scene Cellar close")
    await ann.tells(f"say: {SECRET}")
    await ann.tells("ooc: Harmless.", is_told="“send 2”")
    assert "1, “The key" in await ann.tells("send", is_told="Say which")
    await ann.tells("send 2", hears="Harmless.")
    await ann.tells("discard", is_told="now read by everyone")
    assert not times_read(table, "gm")


async def test_irc_asks_and_keeps_the_words_across_restarts(irc):
    _, ann, _ = await irc.seated("balance", "ann")
    table = irc.table

    async def restart(meanwhile):
        await irc.stop_bot()
        table.play(f"{meanwhile}\ngm> whisper ann: Still there?")
        await irc.start_bot()
        await ann.is_told("Still there?")

    table.play(CELLAR)
    await ann.is_told("see what you post here")
    await until(lambda: len(irc.access.keys("irc-connection")) == 2)  # The bot can know its guests again.
    await restart("gm> scene Cellar close")
    await restart("")
    await ann.tells(f"say: {SECRET}", is_told="read by everyone")
    await restart("")
    await ann.tells("send", hears=SECRET)


async def test_irc_asks_again_if_the_readers_change_before_the_answer(irc):
    _, ann, _, _ = await irc.seated("balance", "ann", "bo")
    table = irc.table
    table.play(CELLAR)
    await ann.is_told("see what you post here")
    table.play("gm> scene Cellar with bo")
    await ann.tells(f"say: {SECRET}", is_told="in Cellar.")
    table.play("gm> scene Cellar close")
    await ann.tells("send", is_told="read by everyone")
    assert not times_read(table, "gm")
    await ann.tells("send", hears=SECRET)


async def test_irc_does_not_ask_whoever_chose_their_readers(irc):
    gm, ann, bo, _ = await irc.seated("balance", "ann", "bo")
    await gm.tells("scene Cellar with ann: Dark.", is_told="Dark.")
    await ann.tells("say: Narrower is safe.", is_told="Narrower is safe.")
    await gm.tells("scene Cellar close", is_told="Cellar ends")
    await gm.tells("say: Back upstairs.", hears="Back upstairs.")
    await ann.tells("whisper bo: Psst.")
    await bo.is_told("Psst.")
    await ann.tells("say in-public: Hello, all.", hears="Hello, all.")
    assert "Not sent" not in str(gm.private + ann.private)
    await ann.tells(f"say: {SECRET}", is_told="Not sent yet")


async def test_a_whisper_to_the_gm_is_held_after_a_handover(irc):
    _, ann, bo, _ = await irc.seated("karma", "ann", "bo")
    irc.table.play("gm> npc Ferryman: good\ngm> handover bo")
    await ann.tells("say: Welcome.", hears="Welcome.")
    await ann.tells(f"whisper Ferryman: {SECRET}", is_told="The GM is now bo")
    await ann.tells("send")
    await bo.is_told(SECRET)


async def test_a_private_answer_to_one_scene_does_not_go_to_another_unasked(irc):
    gm, _, _, _ = await irc.seated("balance", "ann", "bo")
    await gm.tells("scene Cellar with ann", is_told="see what you post")
    await gm.tells("scene Attic with bo", is_told="see what you post")
    irc.table.play("ann> say: Where is the key?")
    await gm.is_told("Where is the key?")
    await gm.tells(f"say: {SECRET}", is_told="in Attic.")
    await gm.tells(f"say in-scene Cellar: {SECRET}", is_told=f"[Cellar] Referee: {SECRET}")
    assert not times_read(irc.table, "bo")


async def test_a_private_answer_to_one_table_does_not_go_to_another_unasked(irc):
    gm, ann, _ = await irc.seated("balance", "ann")
    for person in (gm, ann):
        await person.do("JOIN #annex")
    await gm.says("!start balance", is_told="You are the Referee of annex", to="#annex")
    await ann.says("!join", is_told="You sit at annex", to="#annex")
    irc.table.play(CELLAR)
    await ann.is_told("see what you post here")
    await ann.says("!seats", hears="ann", to="#annex")
    assert re.match(r"\[annex\].*read by everyone", await ann.tells(f"say: {SECRET}", is_told="Not sent yet"))
    await ann.tells("table temple", is_told="now for temple")
    await ann.tells(f"say: {SECRET}", is_told=f"[Cellar] ann: {SECRET}")
    assert "mat" not in str(gm.public)


async def test_nothing_of_a_private_scene_reaches_the_channel(irc):
    gm, ann, onlooker = await irc.seated("balance", "ann")
    await ann.tells("take Odile", hears="Odile")
    await irc.settled(onlooker)
    before = len(onlooker.public)
    await gm.tells("scene Cellar with ann: Dark.", is_told="Dark.")
    await gm.tells("conflict: pick the lock", is_told="pick the lock")
    await ann.tells("burn 2 dharma: the lock is old", is_told="the lock is old")
    await gm.tells("narrate: It opens.", is_told="It opens.")
    irc.table.play("gm> ooc in-public: Back soon.")
    await onlooker.hears("Back soon.")
    assert onlooker.public[before:] == ["Referee (ooc): Back soon."]


async def test_discord_asks_and_its_button_sends_once_also_after_a_restart(guild):
    await guild.seated("balance", guild.ann, guild.bo)
    guild.table.play(CELLAR)
    await guild.slash(guild.ann, "say", text="Anyone here?")
    guild.table.play("gm> scene Cellar close")
    await guild.restart()
    asked = await guild.slash(guild.ann, "say", text=SECRET)
    assert "read by everyone" in said(asked)
    assert list(buttons_of(asked)) == ["Send to everyone", "Discard"]
    await guild.restart()
    assert "mat" not in str(guild.posts)
    await press(guild.ann, asked, "Send to everyone")
    assert "Nothing of yours is held" in said(await press(guild.ann, asked, "Send to everyone"))
    assert times_read(guild.table, "bo") == 1


async def test_a_dialog_names_its_readers_and_sends_to_no_others(guild):
    await guild.seated("balance", guild.ann, guild.bo)
    guild.table.play(CELLAR)
    private = await guild.slash(guild.ann, "say")
    assert "Read by the Referee and you, in Cellar" in str(private.modal)
    guild.table.play("gm> scene Cellar close")
    public = await guild.slash(guild.ann, "say")
    assert "Read by everyone" in str(public.modal)
    await guild.ann.submit_modal(public, {"text": "Hello, all."})
    assert times_read(guild.table, "bo", "Hello, all.") == 1
    asked = await guild.ann.submit_modal(private, {"text": SECRET})
    assert "Not sent yet" in said(asked)
    assert "Discarded" in said(await press(guild.ann, asked, "Discard"))
    assert not times_read(guild.table, "ann")


async def test_irc_gives_a_link_to_the_web_in_private(irc):
    _, ann, onlooker = await irc.seated("balance", "ann")
    await ann.says("!web", hears="not on the web yet")
    irc.access.announce("https://games.example.org")
    link = (await ann.says("!web", is_told="opens your seat")).split()[0]
    assert link.startswith("https://games.example.org/seat/")
    assert "games.example" not in str(onlooker.public)
    assert irc.access.claim("web:1", link.rpartition("/")[2]).seat == irc.table.seat("ann")
    again = (await ann.tells("web", is_told="opens your seat")).split()[0]
    await ann.says(f"look: {again}", hears="no longer works")


async def test_discord_gives_a_link_to_the_web_in_private(guild):
    await guild.seated("balance", guild.ann)
    guild.access.announce("http://127.0.0.1:8000")
    answer = said(await guild.slash(guild.ann, "web"))
    assert re.match(rf"http://127\.0\.0\.1:8000/seat/{CODE.pattern} .*only on the host's own computer", answer)
    assert "You have no seat" in said(await guild.slash(guild.onlooker, "web"))


@pytest.mark.parametrize("how", ["signed out", "removed"])
async def test_private_lines_stop_at_once_even_within_a_long_whisper(irc, how):
    _, ann, bo, _ = await irc.seated("balance", "ann", "bo")
    table, seat = irc.table, irc.table.seat("ann")
    long = f"{'word ' * 3900}the end."
    table.play(f"gm> whisper ann: {long}")
    await ann.is_told("word")
    if how == "removed":
        table.play("gm> remove ann")
    else:
        irc.access.sign_out("temple", seat)
        table.play(f"gm> whisper ann: {SECRET}")
    table.play(f"gm> whisper bo: {long}")
    await bo.is_told("the end.")
    await ann.tells("recap", is_told="You have no seat")
    assert not re.search("the end|mat", str(ann.private))


async def test_discord_sends_nothing_more_to_a_seat_that_is_signed_out(guild):
    await guild.seated("balance", guild.ann, guild.bo)
    guild.access.sign_out("temple", guild.table.seat("ann"))
    guild.table.play(f"gm> whisper ann, bo: {SECRET}")
    await until(lambda: SECRET in text_of(*guild.bo.user.dm_channel.history()))
    assert SECRET not in said(await guild.slash(guild.ann, "recap")) + text_of(*guild.ann.user.dm_channel.history())


async def test_a_chat_identity_that_is_signed_out_has_no_code_or_link_left(irc):
    _, ann, _ = await irc.seated("balance", "ann")
    irc.access.announce("https://games.example.org")
    await ann.tells("web", is_told="opens your seat")
    await ann.tells("code", is_told="The code for")
    codes = CODE.findall(" ".join(ann.private))
    assert len([code for code in codes if irc.access.check_code(code)]) == 3
    [member] = irc.access.members("temple", seat=irc.table.seat("ann"))
    irc.access.dismiss("temple", account=member.account)
    assert not any(map(irc.access.check_code, codes))


async def test_a_ready_seat_that_was_signed_out_is_not_handed_to_the_next_who_joins(guild):
    await guild.slash(guild.gm, "start", game="balance", sample=True)
    assert "as ann" in said(await guild.slash(guild.ann, "join"))
    guild.access.sign_out("temple", guild.table.seat("ann"))
    guild.table.play(f"gm> whisper ann: {SECRET}")
    assert SECRET not in said(await guild.slash(guild.onlooker, "join"))


async def test_any_typed_words_are_held_and_a_command_without_any_is_not(guild):
    await guild.seated("balance", guild.ann, guild.bo)
    guild.table.play(f"ann> take Odile\n{CELLAR}")
    await guild.slash(guild.ann, "say", text="Anyone here?")
    guild.table.play("gm> scene Cellar close\ngm> conflict: cross the river")
    assert "Not sent" not in said(await guild.slash(guild.ann, "do", command="burn 2 dharma"))
    assert "Not sent yet" in said(await guild.slash(guild.ann, "do", command=f"fact: {SECRET}"))
    assert not times_read(guild.table, "bo")


async def test_a_conflicts_dialog_is_held_when_its_scene_gains_a_member(guild):
    await guild.seated("balance", guild.ann, guild.bo)
    guild.table.play(f"ann> take Odile\n{CELLAR}\ngm> conflict: pick the lock")
    dialog = await press(guild.ann, await guild.slash(guild.ann, "waiting"), "Burn 2 Dharma")
    assert "Read by the Referee and you, in Cellar" in str(dialog.modal)
    guild.table.play("gm> scene Cellar with bo")
    asked = await guild.ann.submit_modal(dialog, {"text": SECRET})
    assert not times_read(guild.table, "bo")
    await press(guild.ann, asked, "Send to bo, the Referee and you")
    assert times_read(guild.table, "bo") == 1
