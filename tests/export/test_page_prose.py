import random
import re
from io import StringIO
from xml.etree import ElementTree

import pytest
from rich.console import Console

from diceless.export import page_links, page_prose, prose
from diceless.export.markup import BBCODE, MARKDOWN
from diceless.fronts.chat.transport import ChatMessage
from diceless.fronts.discord import rendering
from diceless.fronts.irc import lines
from diceless.fronts.terminal import rendering as terminal
from diceless.kit.errors import Refused
from diceless.kit.text.links import labelled
from diceless.service.accounts.notices import Notices
from diceless.service.results import CommandFields
from tests.export.test_prose import SHAPES, calls_made
from tests.support import Sitting, to_html


def html(markdown):
    return page_prose.render(markdown).html


@pytest.mark.parametrize("render", [prose.render, page_prose.render])
def test_a_link_reads_as_its_label_until_it_is_resolved(render):
    shown = render('See [[Inn]], *[[The "Ox" & <b>|a friend]]*, ![[Inn#Cellar]], [[Room #3]] and `[[code]]`.')
    assert shown.excerpt == "See Inn, a friend, Inn › Cellar, Room #3 and [[code]]."
    assert shown.html == "<p>See Inn, <em>a friend</em>, Inn › Cellar, Room #3 and <code>[[code]]</code>.</p>\n"
    assert [link.target for link in page_links.links(shown.linked)] == [
        "Inn",
        'The "Ox" & <b>',
        "Inn#Cellar",
        "Room #3",
    ]
    assert "<em>(a friend)</em>" in page_links.resolved(shown.linked, lambda _, label: f"({label})")


def test_only_a_real_link_is_marked():
    for typed in ('<page-link to="Inn">a</page-link>', r"\[[Inn]]", "[see [[Inn]]](https://example.org/)", "*a*"):
        assert prose.render(typed).linked == ""
    assert to_html("[see [[Inn]]](https://example.org/)") == '<p><a href="https://example.org/">see Inn</a></p>\n'


def test_books_and_chat_show_a_links_label():
    typed = "Ask [[Veiled Abbot|the stranger]] at the [[Inn]]."
    assert {MARKDOWN.post(typed), BBCODE.post(typed), labelled(typed)} == {"Ask the stranger at the Inn."}


def test_headings_are_below_the_sites_own_and_skip_no_level():
    found = re.findall(r'<(h\d) data-heading="(.*?)">.*?</\1>', html("## Début\n#### *B*\n### C\n# D\n## E"))
    assert found == [("h3", "debut"), ("h4", "b"), ("h4", "c"), ("h3", "d"), ("h4", "e")]


def test_a_table_has_links_and_no_inline_style():
    shown = page_prose.render("| Who | Owes |\n| --- | --: |\n| [[Ox\\|he]] | 3 |")
    assert '<td>he</td>\n<td class="right">3</td>' in shown.html
    assert [link.target for link in page_links.links(shown.linked)] == ["Ox"]


def test_front_matter_is_set_apart_but_words_between_two_rules_are_not():
    shown = page_prose.render("---\r\ntags:\r\n  - <inn>\r\n---\r\nWarm.")
    assert shown[:2] == ('<p class="properties">tags:\n  - &lt;inn&gt;</p>\n<p>Warm.</p>\n', "Warm.")
    assert "<p>Next day</p>" in html("---\nNext day\n\n---\nWarm.")


def test_a_callout_has_a_title():
    assert html("> [!warning]- Mind *it*\n> Deep.\n\n> [!tip]") == (
        '<blockquote class="callout warning">\n<p><strong>Mind <em>it</em></strong><br />\nDeep.</p>\n</blockquote>\n'
        '<blockquote class="callout">\n<p><strong>Tip</strong></p>\n</blockquote>\n'
    )


def boxes(markdown):
    found = ElementTree.fromstring(f"<div>{html(markdown)}</div>").iter("input")
    return {int(box.attrib["data-line"]): "checked" in box.attrib for box in found}


def test_a_checkbox_knows_its_line():
    typed = "---\na: b\n---\n- [ ] rope [ ]\n  1. [X] knot\n\n```\n- [ ] code\n```\n> - [ ]\n- [ ](no)"
    assert boxes(typed) == {3: False, 4: True, 9: False}
    assert page_prose.ticked(typed, 3, True) == typed.replace("[ ] rope", "[x] rope")
    for line in (-1, 0, 99):
        with pytest.raises(Refused, match="no longer on the page"):
            page_prose.ticked(typed, line, True)


def test_any_page_is_well_formed_and_each_of_its_boxes_can_be_ticked():
    pieces = [
        "\n",
        "\n",
        "\n- ",
        "\n- [ ] ",
        "[x] ",
        "> ",
        "1. ",
        "  ",
        "\t",
        "# ",
        "[!a]",
        "[[",
        "]]",
        "|",
        "-|-",
        "*",
    ]
    pieces += ["<script>", '"', "a", "`", "\r", "---\n", "a: b"]
    chance, ticks = random.Random(1), 0
    for _ in range(300):
        typed = "".join(chance.choices(pieces, k=20))
        assert "<script" not in html(typed)
        for line, done in (before := boxes(typed)).items():
            assert boxes(page_prose.ticked(typed, line, not done)) == before | {line: not done}, typed
            ticks += 1
    assert ticks > 50


@pytest.mark.parametrize("shape", [*SHAPES[:3], "[[", "[[a]]", "- [ ] a\n", "a|b\n-|-\n", "> [!a]\n\n"])
def test_the_work_grows_no_faster_than_the_page(shape):
    short, long = (calls_made(page_prose.render, shape * (length // len(shape))) for length in (500, 2000))
    assert long < 5 * short


def test_a_table_of_missing_cells_cannot_multiply_a_pages_size():
    typed = "|a" * 200 + "\n" + "|-" * 200 + "\n" + "b\n" * 200
    assert len(html(typed)) < 10 * len(typed)


def test_chat_quotes_and_notices_show_a_links_label():
    t = Sitting("balance")
    t.play("ann> say: Hi\ngm> say: @ann meets [[Veiled Abbot|a stranger]].")
    post = t.entries("ann")[-1]
    t.submit("ann", CommandFields("say", {"text": "Who?", "quote": post.label}))
    message = ChatMessage(entries=[post])
    texts = [t.entries("ann")[-1].quote.start, Notices(t.view("ann")).of(post).text]
    texts += [lines.draw(message, lambda _: None)[0], rendering.draw(message, None)[0]["content"]]
    assert all(text.endswith("meets a stranger.") for text in texts), texts


def test_a_card_is_drawn_in_the_terminal_and_in_a_book():
    t = Sitting("balance")
    t.play("gm> write Map: Here.\ngm> share Map")
    card, console = t.entries("gm")[-1], Console(file=StringIO())
    console.print(terminal.entry(card))
    for text in console.file.getvalue(), *MARKDOWN.entry(card):
        assert "shares a page: “Map”" in text


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("a ==b **c**== d", "a <mark>b <strong>c</strong></mark> d"),
        ("[==a==](https://example.org)", '<a href="https://example.org"><mark>a</mark></a>'),
        ("*a ==b* c==", "<em>a ==b</em> c=="),
        ("a == b == c ===d=== `==e==`", "a == b == c ===d=== <code>==e==</code>"),
    ],
)
def test_highlights(typed, shown):
    assert html(typed) == f"<p>{shown}</p>\n"
