"""What a press costs the browser. Its work is counted, never timed."""

import json
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.fronts.web.pages.browsing import PHONE
from tests.fronts.web.pages.table.test_reading import narrate
from tests.servers import eventually

HELD = 2000  # The most entries that a page holds.


@contextmanager
def little_work(browser, page):
    """Fail if the browser restyles or lays out anything like the whole story, which has thousands of elements.

    Use no `expect` within: when it has to wait, it describes the whole page, and that restyles every entry's menu.
    """
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    yield
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    events = json.loads(browser.stop_tracing())["traceEvents"]
    restyled = sum(each["args"].get("elementCount", 0) for each in events if each["name"] == "UpdateLayoutTree")
    boxes = max(each["args"]["beginData"]["dirtyObjects"] for each in events if each["name"] == "Layout")
    assert 0 < restyled < HELD / 2
    assert boxes < HELD / 2


def test_only_a_slow_answer_fades_the_buttons(table, sit):
    ann = sit(table("balance"), "ann", **PHONE)
    send, held = ann.page.locator('#composer [aria-label="Send"]'), []
    ann.route_commands(lambda route: held.append(route))
    ann.box.fill("The fog came in.")
    assert send.evaluate("async (it) => (it.click(), await 0, getComputedStyle(it).cursor)") == "pointer"
    expect(send).to_have_css("opacity", "0.45")
    eventually(lambda: ann.page.evaluate("0") or held)[0].continue_()  # Routes are heard of only during a call.
    expect(send).to_have_css("opacity", "1")


def test_a_press_leaves_a_long_story_alone_and_every_entry_can_be_reached(browser, table, sit):
    t = table("balance", "ann> take Wren\n" + "bo> say: An old post.\n" * 20)
    ann = sit(t, "ann", **PHONE)
    page, entries = ann.page, ann.page.locator("#story [data-seq]")
    page.locator("#scroll").evaluate("(it) => (it.scrollTop = 0)")
    expect(page.locator("#newest")).to_be_visible()
    narrate(t, HELD)  # In one go: sent one by one, they can keep a busy machine's browser drawing past any timeout.
    expect(entries).to_have_count(HELD)
    expect(page.locator("#later")).to_be_visible()

    opener = ann.card.locator("button", has_text="Open a conflict")
    with little_work(browser, page):
        opener.click()
        page.wait_for_selector("#form form")
    with little_work(browser, page):
        ann.form.locator(".dismiss").click()
        t.play("gm> pause")
        page.wait_for_selector("#card .paused")

    devtools = page.context.new_cdp_session(page)
    root = devtools.send("DOM.getDocument", {"depth": 0})["root"]["nodeId"]
    spoken = {
        each["name"]["value"]
        for each in devtools.send("Accessibility.queryAXTree", {"nodeId": root, "role": "StaticText"})["nodes"]
        if not each["ignored"]
    }
    assert spoken >= {f"Line {number}." for number in range(HELD - 50)}, "A screen reader reaches every entry."
    assert page.evaluate("find('Line 1900.', false, false, true)")
    page.locator("#newest").click()
    expect(ann.story.get_by_text(f"Line {HELD - 1}.")).to_be_in_viewport()
