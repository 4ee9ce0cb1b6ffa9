import asyncio
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from diceless import blocking
from diceless.export import prose
from diceless.export.markup import BBCODE, MARKDOWN
from diceless.export.text_cache import TextCache
from diceless.fronts.discord import posts
from tests.support import to_html


def calls_made(work, text):
    count = 0

    def counter(*_):
        nonlocal count
        count += 1

    sys.setprofile(counter)
    try:
        work(text)
    finally:
        sys.setprofile(None)
    return count


SHAPES = [
    "> # a\nb\n",
    ">>>>>>>>>> # a\nb\n",
    ">```\nb\n",
    "- > # a\n  b\n",
    ">" * 19 + " a\n",
    "[",
    "[a](",
    "*a ",
    "`a``",
    "||a|",
    "http://a)",
    "a|b\n-|-\n",
    "א\n1\na\n",
]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("work", [prose.render, MARKDOWN.post, BBCODE.post], ids=["html", "markdown", "bbcode"])
def test_the_work_grows_no_faster_than_the_post(work, shape):
    short, long = (calls_made(work, shape * (length // len(shape))) for length in (500, 2000))
    assert long < 5 * short


def test_a_post_that_is_too_involved_is_shown_as_typed():
    assert to_html("> " * 30 + "*a*\nb") == f"<p>{'&gt; ' * 30}*a*<br />\nb</p>\n"


@pytest.mark.parametrize(
    ("shape", "tag"),
    [("> Who?\nMe.\n\n", "<blockquote>"), (">>> a\n\n", "<p>"), ("||a|| ", "<label"), ("*a*\n", "<em>")],
)
def test_dense_markup_that_people_write_is_read_to_the_end(shape, tag):
    times = 20_000 // len(shape)
    assert to_html(shape * times).count(tag) == times


def test_an_excerpt_is_plain_text_on_one_line():
    typed = "# Dawn\n\n> A *bold* <i> &amp; `c`\nnext\n\n- [d](https://example.org/)\n- e\n\n```\nf\n```"
    assert prose.excerpt(typed) == "Dawn A bold <i> &amp; c next - d - e f"
    assert prose.excerpt("**" + "word " * 3000 + "end**", 12) == "word word w…"


def counting_cache(most_bytes=100_000, wait=lambda: None):
    asked = []

    def work(text):
        asked.append(text)
        wait()
        return (text.upper(),)

    return TextCache(work, most_bytes, quick=10), asked


def test_the_cache_drops_what_was_used_longest_ago_when_it_is_full():
    cache, asked = counting_cache(most_bytes=5000)
    for letter in "abacab":
        assert cache(letter * 1000) == (letter.upper() * 1000,)
    assert [text[0] for text in asked] == list("abcb")


def test_threads_that_want_one_text_share_the_work():
    cache, asked = counting_cache(wait=lambda: threading.Event().wait(0.05))
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(cache, ["a long post indeed"] * 4)) == {("A LONG POST INDEED",)}
    assert len(asked) == 1


def stays_on_the_loop(work, *texts):
    def all_of_them():
        for text in texts:
            work(text)
        return threading.current_thread() is threading.main_thread()

    return asyncio.run(blocking.run(all_of_them))


def test_a_long_post_leaves_the_event_loop_until_it_has_been_rendered():
    long = "*Once* only. " * 1000
    assert [stays_on_the_loop(work, long) for work in (to_html, to_html, prose.excerpt)] == [
        False,
        True,
        True,
    ]


def test_a_long_post_is_written_for_discord_off_the_event_loop():
    stays = [stays_on_the_loop(lambda post: [*posts.parts(post, 2000)], "*a* " * times) for times in (1, 200)]
    assert stays == [True, False]


def test_one_short_text_stays_on_the_event_loop_and_many_leave_it():
    cache, _ = counting_cache()
    assert stays_on_the_loop(cache, "short")
    assert not stays_on_the_loop(cache, *(f"short {number}" for number in range(60)))
