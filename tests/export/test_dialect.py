"""What someone typed reads as they typed it, in every format."""

import random
import re
import time
from html import unescape
from io import StringIO

import pytest
from markdown_it import MarkdownIt
from rich.console import Console

from diceless.export import page_prose, prose
from diceless.export.formats import STORY_FORMATS
from diceless.export.markup import BBCODE, MARKDOWN
from diceless.fronts.discord import posts
from diceless.fronts.irc.lines import clean
from diceless.fronts.terminal import rendering as terminal
from diceless.kit.text.direction import isolated
from diceless.kit.text.links import as_plain_text
from tests.by_post import atom, story_text
from tests.support import Sitting, to_html

another_reader = MarkdownIt("commonmark").enable(["strikethrough", "table"])


def seen(html):
    return unescape(re.sub("<.*?>", "", html)).strip()


def in_terminal(text):
    console = Console(file=StringIO(), width=500)
    console.print(terminal.text(text))
    return console.file.getvalue().strip()


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "3. Three\n2. Two\n1. One",
            "1887. The fog came early.",
            "1) a\n1) b",
            "- Who goes there?\n- Me.",
            "+ 1\n* a",
        ),
        *("#hashtag", "Dawn\n====", "Dawn\n--", "<sighs> <a@b.example>", "&amp; &#65; &copy;", "[1]: note", "[x] done"),
        *("[link]()", "[](x)", "[sighs](quietly)", r"¯\_(ツ)_/¯", r"\\server\share /!\ \o/ C:\.", "a\\\nb"),
        *("2*3*4 and (1+2)*3*(4)", "d*mn this sh*t", "snake_case_name", "^_^ hi ^_^", "-_- no -_-", "*_*", "(*) a (*)"),
        *(">_< ow", ">5 guards", "don`t, can`t", "Mr ____ of ____", "|||| ||||", "a | b", "~~~\nDawn", "10\xa0km"),
        *("awww.so.cute", "http://bad_host_/x", "Dusk\n###\nDawn", "#", "# # #"),
    ],
)
def test_ordinary_writing_is_not_markup(typed):
    html = to_html(typed)
    assert set(re.findall(r"<(\w+)", html)) <= {"p", "br"}
    assert seen(html) == seen(another_reader.render(MARKDOWN.post(typed))) == typed
    assert BBCODE.post(typed) == typed.replace("[", "［").replace("]", "］")
    assert re.sub(r"\\(\W|_)", r"\1", posts.DISCORD.post(typed)) == typed


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        ("a\n\n\tb\n\n        *c*", "<p>a</p><p>b</p><p><em>c</em></p>"),
        ("a\n  b", "<p>a<br />\xa0\xa0b</p>"),
        ("Dawn\n---", "<p>Dawn</p><hr />"),
        ("> Who?\nMe.", "<blockquote><p>Who?</p></blockquote><p>Me.</p>"),
        ("a\vb\u2028c\x85d\fe\u2029f\n\xa0\ng", "<p>a<br />b<br />c<br />d</p><p>e</p><p>f</p><p>g</p>"),
        ("彼は**「行け」**と~~言った。~~次", "<p>彼は<strong>「行け」</strong>と<s>言った。</s>次</p>"),
        ('**"안녕"**이라고', "<p><strong>&quot;안녕&quot;</strong>이라고</p>"),
        (r'"*No.*" \*a\*', "<p>&quot;<em>No.</em>&quot; *a*</p>"),
        ("```dawn\nb\n```", "<pre><code>dawnb</code></pre>"),
        ("שלום, מי שם!\n12\nMe.", '<p dir="rtl">שלום, מי שם!<br />12</p><p dir="ltr">Me.</p>'),
        ("> 3 مرحبا", '<blockquote dir="rtl"><p dir="rtl">3 مرحبا</p></blockquote>'),
    ],
)
def test_marks(typed, html):
    assert to_html(typed).replace("\n", "") == html


@pytest.mark.parametrize(
    "address",
    [
        *("https://example.org/wiki/Ferry_(boat)", "https://example.org/_a_/*b*/c?d[]=1&copy=2#e", "www.example.org"),
        *("https://ja.example.org/wiki/東京", "https://bücher.example/a%20b", "http://192.0.2.1:8000/a"),
    ],
)
def test_a_pasted_address_is_a_link_that_ends_where_its_sentence_goes_on(address):
    around = ["{}", "See {}.", "({})", "(at {}), or", "“{}”", "<{}>", "*{}*", "_{}_", "||{}||", "[{}]", "{}…", "{}?!"]
    for shape in [*around, "見て{}。次", "（{}）", "「{}」と", "ראו {}, טוב", "{}، نعم"]:
        assert [*map(unescape, re.findall("<a .*?>(.*?)</a>", to_html(shape.format(address))))] == [address], shape


def test_an_address_ends_before_a_word_that_has_no_space():
    assert BBCODE.post("https://example.org/aを見て") == "[url=https://example.org/a]https://example.org/a[/url]を見て"


def test_a_table_keeps_every_cell():
    typed = "Who | Owes\n--- | --:\nOx | 3 | or 4\nEel | ||9||"
    assert '<td class="right">3 | or 4</td>' in to_html(typed)
    assert BBCODE.post(typed) == "Who | Owes\nOx | 3 | or 4\nEel | [spoiler]9[/spoiler]"
    assert re.findall("<td>(.*)</td>", another_reader.render(MARKDOWN.post(typed))) == [
        "Ox",
        "3 | or 4",
        "Eel",
        "||9||",
    ]


@pytest.mark.parametrize("typed", ["a | b | c\n-|-|-\nx | [[Traitor|a monk]]", "[[Traitor|a monk]]\n-|-"])
def test_a_short_row_does_not_show_the_title_behind_a_label(typed):
    for shown in (to_html(typed), page_prose.render(typed).html, BBCODE.post(typed), posts.DISCORD.post(typed)):
        assert "a monk" in shown and "Traitor" not in shown


def test_a_page_keeps_its_lists_and_their_numbers():
    def numbers(typed):
        return re.findall(r'<li(?: value="(\d+)")?>', page_prose.render(typed).html)

    assert numbers("3. a\n2. b\n\t- c") == ["3", "2", ""]
    assert numbers("1887. The fog.") == ["1887"]
    assert numbers("1. a\n1. b") == numbers("1. a\n2. b") == numbers("- a\n- b") == ["", ""]
    assert page_prose.render("\t**B**old &amp; 2*3*4").html == "<p><strong>B</strong>old &amp; 2*3*4</p>\n"


def test_a_spoiler_is_covered_in_each_export_and_left_out_of_excerpts():
    t = Sitting("balance")
    t.play("ann> say: Hi\ngm> say: @ann It was ||the *abbot*||.")
    post = t.entries("ann")[-1]
    t.play(f"ann> say quote {post.label}: No!")
    assert prose.excerpt(post.body) == t.entries("ann")[-1].quote.start == "@ann It was [spoiler]."
    assert "It was [spoiler]." in atom(t, "ann")
    covers = {
        "html": '<label class="spoiler">.*?</label>',
        "epub": '<aside epub:type="footnote".*?</aside>',
        "markdown": r"\|\|.*?\|\|",
        "bbcode": r"\[spoiler].*?\[/spoiler]",
    }
    for format in STORY_FORMATS:
        text = story_text(t, "ann", format)
        assert "abbot" in text and "abbot" not in re.sub(covers[format], "", text)


def test_discord_neither_renumbers_a_post_nor_cuts_a_spoiler_open():
    assert [*posts.parts("3. a\n- b __c__ https://example.org/a_(b)", 99)] == [
        "3\\. a\n\\- b **c** <https://example.org/a_(b)>"
    ]
    assert [*posts.parts("a ||one two three four|| b", 14)] == ["a ||one ||", "||two three ||", "||four|| b"]


def test_fixed_width_text_stays_so_in_each_of_its_discord_messages():
    parts = [*posts.parts("```\n" + "# a || *b*\n" * 9 + "```", 60)]
    assert all(re.fullmatch(r"```\n(# a \|\| \*b\*\n)+```", each) and len(each) <= 60 for each in parts)
    assert "".join(parts).count("*b*") == 9


def test_a_word_processors_line_break_is_one_in_any_text_and_in_old_posts():
    t = Sitting("balance")
    assert t.submit("ann", "create Mira: A cook\vof eels").ok
    assert "A cook\nof eels" in t.entries("ann")[-1].body
    assert in_terminal("a\vb") == BBCODE.post("a\vb") == "a\nb"


def test_a_name_moves_nothing_beside_it():
    for marked in ("<שרה לוי>: 3 for “<מי שם? 2!>” <דוד> may pass.", "<מי שם? 2!>", "Mira: “Who?”"):
        assert isolated(re.sub("[<>]", "", marked)) == marked.replace("<", "\u2068").replace(">", "\u2069")
    assert isolated("Ask שלמה", ["של"]) == "Ask \u2068שלמה\u2069"
    t = Sitting("balance")
    t.play("ann> create שרה: A pilot\nann> say: 3 apples\nann> say: מי שם!")
    for format in STORY_FORMATS:
        assert not re.search("(?<!\u2068)שרה", story_text(t, "ann", format))
    assert "\n\n> מי שם!\n" in story_text(t, "ann", "markdown")


def test_many_right_to_left_lines_are_set_apart_in_linear_time():
    typed = "\n".join(f"ש {n}!" for n in range(10_000))
    began = time.thread_time()
    assert isolated(f"At stake: “{typed}”", [typed]).count("!\u2069") == 10_000
    assert time.thread_time() - began < 0.3


BETWEEN = [
    *(" ", " ", " ", "\n", "\n", "\n\n", "\n\t", "\n    ", "\v", "\f", "\u2028", "\xa0", "\r", "\n- ", "\n* ", "\n> "),
    *(
        ". ",
        ") ",
        "\n# ",
        "\n---\n",
        "\n===\n",
        " *",
        "* ",
        " **",
        "** ",
        " _",
        "_ ",
        " ~~",
        "~~ ",
        " ||",
        "|| ",
        " | ",
    ),
    *("\n-|-\n", "\n```", "\n~~~", " `", "` ", " <", "> ", " &", "; ", " &#", " [", "]: ", "]() ", " \\", "\\\n", "。"),
    *(" https://example.org/", ' [a](https://example.org/ "', '") '),
]
WORDS = ["fog", "copy", "Łódź", "שלום", "مرحبا", "東京", "1", "3", "007", "65", "1887", "٣", "2*3*4"]
WORD = re.compile("|".join(map(re.escape, sorted(WORDS, key=len, reverse=True))) + r"|\d")
NOT_JOINED = re.compile(rf"(?<![^\W_])(?:{WORD.pattern})(?![^\W_])|https|example|org|a|_")
READERS = {
    "html": lambda typed: seen(prose.render(typed).html),
    "markdown": lambda typed: seen(another_reader.render(MARKDOWN.post(typed))),
    "bbcode": lambda typed: re.sub(r"\[.*?]", "", BBCODE.post(typed)),
    "discord": lambda typed: re.sub(r"\]\(<.*?>\)|\\", "", posts.DISCORD.post(typed)),
    "mail": lambda typed: as_plain_text(typed.replace("||", "|")),
    "irc": clean,
    "terminal": in_terminal,
}


def test_no_word_or_number_is_lost_changed_or_joined_to_another():
    chance = random.Random(1)
    for _ in range(250):
        words = chance.choices(WORDS, k=chance.randint(1, 10))
        typed = "".join(chance.choice(BETWEEN) + word for word in words)
        for format, read in READERS.items():
            shown = read(typed)
            assert WORD.findall(shown) == words, (format, typed)
            assert not re.search(r"\w", NOT_JOINED.sub("", shown)), (format, typed)
