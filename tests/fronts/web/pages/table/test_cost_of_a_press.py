"""What a press costs the browser. Its work is counted, never timed."""

import json
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.fronts.web.pages.browsing import PHONE

POSTS = 300
TOPS = "() => [...document.getElementById('story').children].map((entry) => entry.offsetTop)"


@contextmanager
def little_work(browser, page):
    """Fail if the browser restyles or lays out anything like the whole story, which has thousands of elements."""
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    yield
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    events = json.loads(browser.stop_tracing())["traceEvents"]
    restyled = sum(each["args"].get("elementCount", 0) for each in events if each["name"] == "UpdateLayoutTree")
    boxes = max(each["args"]["beginData"]["totalObjects"] for each in events if each["name"] == "Layout")
    assert 0 < restyled < POSTS
    assert boxes < POSTS * 12


def test_only_a_slow_answer_fades_the_buttons(table, sit):
    ann = sit(table("balance"), "ann", **PHONE)
    send, held = ann.page.locator('#composer [aria-label="Send"]'), []
    ann.route_commands(lambda route: held.append(route))
    ann.box.fill("The fog came in.")
    assert send.evaluate("async (it) => (it.click(), await 0, getComputedStyle(it).cursor)") == "pointer"
    expect(send).to_have_css("opacity", "0.45")
    held[0].continue_()
    expect(send).to_have_css("opacity", "1")


def test_a_press_leaves_a_long_story_alone_and_every_entry_can_be_reached(browser, table, sit):
    t = table("balance", "ann> take Wren\n" + "bo> say: An old post.\n" * 20)
    ann = sit(t, "ann", **PHONE)
    page, scroll = ann.page, ann.page.locator("#scroll")
    scroll.evaluate("(it) => (it.scrollTop = 0)")
    expect(page.locator("#newest")).to_be_visible()
    t.play("".join(f"bo> say: Post *{n}* of many.\n" for n in range(POSTS)))
    last = ann.story.get_by_text(f"Post {POSTS - 1} of")
    expect(last).to_be_attached()

    opener = ann.card.locator("button", has_text="Open a conflict")
    with little_work(browser, page):
        opener.click()
        expect(ann.form).not_to_be_empty()
    with little_work(browser, page):
        ann.form.locator(".dismiss").click()
        t.play("bo> say: One more.")
        ann.reads("One more.")

    tops = page.evaluate(TOPS)
    scroll.evaluate("(it, top) => (it.scrollTop = top)", tops[-150])
    expect(ann.story.locator("> li").nth(-149).locator(".said")).to_be_in_viewport()
    assert page.evaluate(TOPS) == tops
    page.locator("#newest").click()
    expect(last).to_be_in_viewport()
    page.evaluate("location.hash = ':~:text=Post 7 of many'")  # This finds words as the browser's own search does.
    expect(ann.story.get_by_text("Post 7 of")).to_be_in_viewport()
