"""The story in each format: what was typed stays text, and the book is valid."""

import random
import re
import shutil
import subprocess
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from markdown_it import MarkdownIt

from diceless.export import epub, prose
from diceless.export.formats import STORY_FORMATS
from diceless.export.markup import BBCODE, MARKDOWN
from tests.by_post import story, story_text
from tests.pictures import upload
from tests.support import Sitting, to_html

EPUBCHECK = Path("/usr/share/java/epubcheck.jar")
HOSTILE = (
    "<script>alert(1)</script> <img src=x onerror=alert(1)> &lt;b&gt; &nbsp; ]]> <!-- x",
    "[b]loud[/b] [img]http://example.org/a.png[/img] [/quote] [url=http://example.org]x[/url]",
    "![seen](http://example.org/a.png) ![seen][r]\n\n[r]: http://example.org/b.png",
    "[a](javascript:alert(1)) [b](../other.xhtml) [c](http://bad_host/x) [d](http://a.example/#x#y) <ftp://x.example>",
    "```\n<script>alert(1)</script>\n[b]never closed",
    "`<i>` \\<u> \x01\x0b\x1b[2J\ufffe &#12; &#1;",
    "*" * 2000 + "deep" + "*" * 2000,
    "# Not a chapter\n\nNor this\n===\n\n7. seven\n8. > [a link](https://example.org/a_(b)?x=1&y=[2])\n\n---",
)
anything_goes = MarkdownIt("commonmark").enable(["strikethrough", "table"])


@pytest.fixture(scope="module")
def sitting():
    sitting = Sitting("balance", name="<i>Tom & [b]Jerry")
    sitting.play("""
        <u x=1 [i]> create <b>Sam [u]: a <script>pilot</script>
        gm> scene The <em>Ford [s]: Water.
        ann> say quote 2: First words.
        ann> edit: Second words.
        ann> say: Regretted words.
        gm> scene The Cellar with ann: Only for two.
        gm> scene The Cellar close
        gm> conflict: <script>cross</script> [img]x[/img] ![x](http://example.org/c.png)
        gm> undo
        gm> scene The Far Bank
    """)
    sitting.play(f"ann> erase {sitting.view('ann').feed.search('Regretted')[0].label}")
    for text in HOSTILE:
        assert sitting.submit("<u x=1 [i]", f"say: {text}").ok
    return sitting


def check_harmless(html):
    assert set(re.findall(r"<(\w+)", html)) <= {
        "h1",
        "h2",
        "h3",
        "p",
        "em",
        "strong",
        "s",
        "a",
        "ul",
        "ol",
        "li",
        "blockquote",
        "pre",
        "code",
        "br",
        "hr",
    }
    assert all(link.startswith(("http://", "https://")) for link in re.findall(r'href="([^"]*)"', html))


def test_markdown_holds_no_live_html_or_image_even_for_a_reader_that_allows_them(sitting):
    html = anything_goes.render(story_text(sitting, "ann", "markdown"))
    check_harmless(html)
    assert "&lt;script&gt;alert(1)&lt;/script&gt; &lt;img src=x onerror=alert(1)&gt;" in html
    assert re.findall("<h2>(.*)</h2>", html) == ["Prologue", "The &lt;em&gt;Ford [s]", "The Far Bank"]


def test_no_jumble_of_marks_gets_html_or_tags_through():
    dice = random.Random(1)
    pieces = [
        "<b>",
        "<",
        "`",
        "```",
        "\\",
        "\n",
        "\n\n",
        "    ",
        "> ",
        "- ",
        "1. ",
        "*",
        "**",
        "_",
        "~~",
        "!",
        "[",
        "]",
    ]
    pieces += [
        "[x](http://a.example)",
        "(http://a.example)",
        "&lt;",
        "&#91;",
        "img",
        "x",
        " ",
        "#",
        "|",
        "\x01",
        "[img]",
    ]
    for _ in range(1500):
        typed = "".join(dice.choices(pieces, k=dice.randint(1, 14)))
        check_harmless(anything_goes.render(MARKDOWN.post(typed)))
        check_harmless(to_html(typed))
        assert "[img" not in BBCODE.post(typed)


@pytest.mark.parametrize(
    "typed", ["> " * 50 + "x", "- " * 11 + "x", f"[x]: http://a.example/{'a' * 999}\n\n" + "[x] " * 999]
)
def test_odd_markdown_neither_vanishes_nor_multiplies(typed):
    for written in (to_html(typed), MARKDOWN.post(typed)):
        assert "x" in written and len(written) < 20 * len(typed)


def test_a_posts_own_markdown_is_kept():
    typed = "A *b* **c** ~~d~~ `e` [f](https://example.org/) snake_case, 2 * 3\nnext\n\n> quoted\n\n3. x\n4. y\n\n- z"
    assert anything_goes.render(MARKDOWN.post(typed)) == to_html(typed)
    assert BBCODE.post(typed).startswith("A [i]b[/i] [b]c[/b] [s]d[/s] e [url=https://example.org/]f[/url]")


@pytest.mark.parametrize("text", ['He said "no" > yes!', "Über. 1) x - y # z", "a\u00a0b = c"])
def test_the_short_cut_for_plain_posts_changes_nothing(text):
    assert prose.is_plain(text)
    assert to_html(text).replace('"', "&quot;") == anything_goes.render(text)


def test_bbcode_holds_only_its_own_tags_and_each_is_closed(sitting):
    text, opened = story_text(sitting, "ann", "bbcode"), []
    assert "［b］loud［/b］" in text
    for closing, tag in re.findall(r"\[(/?)(\w+)", text):
        assert tag in ("b", "i", "u", "s", "url", "quote", "code", "list", "color")
        assert opened.pop() == tag if closing else not opened.append(tag)
    assert not opened


def test_the_page_is_well_formed_and_fetches_nothing(sitting):
    page = ElementTree.fromstring(story(sitting, "ann", "html"))
    assert not {each.tag for each in page.iter()} & {"script", "img", "link", "b", "i", "u"}
    assert "url(" not in page.find("head/style").text
    assert "<script>alert(1)</script>" in "".join(page.itertext())
    assert [each.text for each in page.iter("h2")] == [each.text for each in page.find("body/nav").iter("a")]


@pytest.mark.parametrize("format", STORY_FORMATS)
def test_each_format_shows_the_story_as_it_now_reads_to_that_seat(sitting, format):
    anns, public = story_text(sitting, "ann", format), story_text(sitting, None, format)
    assert all(words in public for words in ("Second words.", "edited", "erased", "undone", "The Far Bank"))
    assert "Only for two." in anns and "Cellar" not in public
    assert not re.search("First words|Regretted|[\x00-\x08\x0b-\x1f\ufffe]", anns)


def test_a_book_quotes_without_markup_and_names_no_entry_by_its_number():
    t = Sitting("balance")
    t.play("gm> say: A **bell** rings.")
    bell = t.entries("gm")[-1].label
    t.play(f"ann> say quote {bell}: Hush.\nann> edit: Listen.\nann> say quote {bell}: Oops.")
    t.play(f"ann> erase {t.entries('ann')[-1].label}")
    book = story_text(t, None, "markdown")
    assert book.count("Referee: A bell rings.") == 1 and "entry" not in book


@pytest.mark.skipif(not (EPUBCHECK.exists() and shutil.which("java")), reason="epubcheck is not installed")
def test_the_book_passes_epubcheck(sitting, tmp_path, monkeypatch):
    monkeypatch.setattr(epub, "_LONGEST_FILE", 1000)
    shown = upload(sitting, "ann", '<a> "map"')[1]
    sitting.play(f"ann> say: {shown} *{shown}* [{shown}](https://example.org) ![gone](/images/{'0' * 20}-1x1.jpg)")
    sitting.submit("ann", f"say: ||a *b* {shown} https://example.org/||\n\n> שלום ||x||\n\na | ב\n--- | --:\n1 | 2")
    (book := tmp_path / "book.epub").write_bytes(content := story(sitting, "ann", "epub"))
    for post in sitting.entries("ann")[-2:]:
        sitting.play(f"ann> erase {post.label}")
    assert {"book/chapter-3-2.xhtml", "book/picture-1.png"} <= set(ZipFile(BytesIO(content)).namelist())
    done = subprocess.run(["java", "-XX:TieredStopAtLevel=1", "-jar", EPUBCHECK, book], capture_output=True, text=True)
    assert "No errors or warnings" in done.stdout, done.stderr


@pytest.mark.parametrize("format", STORY_FORMATS)
def test_a_table_with_no_story_yet_exports(format):
    assert "The public story" in story_text(Sitting("karma"), None, format)


@pytest.mark.parametrize("format", STORY_FORMATS)
@pytest.mark.parametrize("post", ["~~~ dawn breaks ~~~", "Night.\n~~~ dawn\nThey ride.", "```dawn"])
def test_words_after_a_row_of_tildes_or_backticks_are_kept(post, format):
    sitting = Sitting("balance")
    assert sitting.submit("gm", f"say: {post}").ok
    assert "dawn" in re.sub("<.*?>", "", story_text(sitting, "gm", format))


def test_a_fence_with_a_language_is_still_code():
    sitting = Sitting("balance")
    assert sitting.submit("gm", "say: The map:\n```text\n*--*\n```").ok
    assert "[code]*--*[/code]" in story_text(sitting, "gm", "bbcode")


@pytest.mark.parametrize("format", STORY_FORMATS)
def test_a_copy_heads_each_change_of_place_and_leaves_out_the_tables_whispers(format):
    t = Sitting("balance")
    t.play("gm> deadline: 1 day\nann> take Wren\nbo> say: ONE\ngm> scene Cellar with ann\nann> say: TWO")
    t.play("bo> whisper ann: THREE\nbo> say: FOUR\nbo> say: FIVE\nann> say: SIX\ngm> ask ann: Well?")
    t.wait(80_000)
    marks = "ONE|TWO|THREE|FOUR|FIVE|SIX|Private scene: Cellar|At the open table|Reminder"
    assert ", ".join(re.findall(marks, story_text(t, "ann", format))) == (
        "ONE, Private scene: Cellar, TWO, At the open table, THREE, FOUR, FIVE, Private scene: Cellar, SIX"
    )
    assert "in Cellar" not in story_text(t, "ann", format)
    assert re.findall(marks, story_text(t, None, format)) == ["ONE", "FOUR", "FIVE"]


@pytest.mark.parametrize("format", STORY_FORMATS)
def test_the_cast_keeps_a_removed_player_who_had_a_character(format):
    t = Sitting("balance")
    t.play("ann> take Wren\nann> retire Wren\nbo> ooc: Wrong table.\ngm> remove ann\ngm> remove bo")
    book = story_text(t, None, format)
    assert "ann, as Wren" in book and not re.search(r"\bbo(<|$)", book, re.M)
