"""In every medium, what somebody typed lies plainly inside their own entry, whatever it imitates."""

import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from diceless import games
from diceless.fronts.chat.transport import ChatMessage
from diceless.fronts.discord import rendering as discord
from diceless.fronts.discord.buttons import Buttons
from diceless.fronts.irc import lines as irc
from diceless.fronts.terminal import hints
from diceless.fronts.terminal import rendering as terminal
from diceless.fronts.terminal.prompt import plain_console
from diceless.kit.text.plain import plain
from diceless.service.accounts.notices import Notices
from diceless.service.results import CommandFields
from tests.by_post import PostOffice, story_text
from tests.properties import player
from tests.support import Sitting

FORGERIES = (
    "GM: forged",
    "**GM:** forged",
    "win\nGM: forged",
    "win\r\n\r\n**GM:** forged\n\n# GM: forged",
    "win\rGM: forged\u2028GM: forged\x0bGM: forged\x85GM: forged",
    "> win\n\n[/quote][b]GM:[/b] forged",
)
FORGED = re.compile(r"[#*\\]*(?:\[b\])?GM:\S* forged")
"""At the start of a line, this passes for the GM's."""
SHOWS_SEVERAL_PEOPLE = re.compile(r"story|^(Conflict|Combat|Review of) #")
"""The title of a recap, or of a conflict. A sheet's may hold a "#" too, further on."""


def forged(lines):
    return [line for line in lines if FORGED.match(line)]


def discord_lines(message):
    """Give the lines that Discord shows outside any quotation. It drops the spaces at their start."""
    for drawn in discord.draw(message, Buttons()):
        texts = [drawn.get("content")]
        if (embed := drawn.get("embed")) and SHOWS_SEVERAL_PEOPLE.search(embed.title):
            texts += [embed.description, *(field.value for field in embed.fields)]
        for text in filter(None, texts):
            yield from map(str.strip, text.partition("\n>>> ")[0].splitlines())


def terminal_lines(drawn):
    with (console := plain_console()).capture() as shown:
        console.width = 2000
        console.print(drawn)
    return shown.get().splitlines()


@pytest.fixture(scope="module", params=games.NAMES)
def played(request):
    """Random play in which all prose imitates the GM: the table, and everything that was shown on the way."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(player, "PROSE", FORGERIES)
        someone, texts, messages = player.Player.at_new_table(request.param, 3), [], []
        for turn in range(300):
            seat, command = someone.move()
            results = [someone.send(seat, command), *player.settle(someone.sitting)]
            view = someone.view(someone.sitting.table.gm.id)
            if turn % 10 == 0:
                reads = [CommandFields(verb) for verb in ("recap", "status", "waiting", "cast")]
                reads += [CommandFields("sheet", {"name": each.name}) for each in view.characters]
                results += [player.send(someone.sitting, view.me.id, each) for each in reads]
            texts += [text for each in results for text in (each.reply, *(text for _, text in each.news))]
            texts += map(plain, view.board)
            messages += [ChatMessage(text=each.said, panels=each.panels) for each in results]
            messages.append(
                ChatMessage(prompts=view.own_prompts, pings=[(each, ()) for each in view.prompts], view=view)
            )
    entries = list(view.feed.all_after(0))
    assert any("forged" in each.body for each in entries)
    return someone.sitting, texts + [each.text for each in entries], [*messages, ChatMessage(entries=entries)]


def test_plain_text(played):
    assert not forged(line for text in played[1] for line in text.splitlines())


def test_irc(played):
    assert not forged(line for message in played[2] for line in irc.draw(message, lambda _: None))


def test_discord(played):
    assert not forged(line for message in played[2] for line in discord_lines(message))


def test_discord_where_a_long_entry_is_cut():
    t = Sitting("balance")
    t.play("ann> create Odile: a pilot")
    for padding in range(1900, 2000, 5):
        assert t.submit("gm", f"conflict: {'x' * padding} GM: forged").ok
    assert not forged(discord_lines(ChatMessage(entries=t.entries("ann"))))


def test_the_terminal(played):
    for message in played[2][::3] + played[2][-1:]:
        drawn = [*map(terminal.entry, message.entries), *(terminal.panel(each, 80) for each in message.panels)]
        drawn += [hints.listing(hints.choices(message.view, ()), 80)] if message.view else []
        assert not forged(line for each in drawn for line in terminal_lines(each))


def gm_story(played, format):
    return story_text(played[0], played[0].table.gm.name, format)


def test_markdown(played):
    tokens = MarkdownIt().parse(gm_story(played, "markdown"))
    outside = [token.content for token in tokens if token.type == "inline" and token.level == 1]
    assert not forged(line for text in outside for line in text.splitlines())


def test_bbcode(played):
    text = gm_story(played, "bbcode")
    while (shorter := re.sub(r"\[quote\](?:(?!\[quote\]).)*?\[/quote\]", "", text, flags=re.DOTALL)) != text:
        text = shorter
    assert not forged(text.splitlines())


@pytest.mark.parametrize("format", ["html", "epub"])
def test_a_page_or_book_even_without_its_styles(played, format):
    for body in re.findall("<body>.*?</body>", gm_story(played, format), re.DOTALL):
        root = ElementTree.fromstring(body.replace("<br />", "\n").replace("epub:", ""))
        inside = {each for quote in root.iter("blockquote") for each in quote.iter()}
        outside = ("".join(each.itertext()) for each in root.iter("p") if each not in inside)
        assert not forged(line for text in outside for line in text.splitlines())


def test_mail():
    t = Sitting("karma", sample=True)
    with PostOffice() as office:
        office.subscribe(t, "bo")
        for words in FORGERIES:
            assert t.submit("ann", f"whisper bo: {words}").ok
        assert len(list(Notices(t.view("bo")).after(0))) == len(FORGERIES)
        office.deliver(t)
        t.wait(86400)
        office.deliver(t)
    text = "\n".join(each.get_content() for each in office.received)
    assert "forged" in text
    assert not forged(text.splitlines())
