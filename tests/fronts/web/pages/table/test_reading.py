"""Reading the story: only what was seen is read, and the reader's place is kept."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from diceless.service.accounts.access import Access
from diceless.service.results import Request
from tests.fronts.web.pages.browsing import PHONE

CREW = "ann> create Mira: A pilot\nbo> create Oskar: A cook\n"
SHOW = """shown => {
  Object.defineProperty(document, 'hidden', {value: !shown, configurable: true});
  document.dispatchEvent(new Event('visibilitychange'));
}"""


@pytest.fixture
def t(table):
    return table("balance", CREW)


@pytest.fixture
def ann(t, sit):
    """She has read all that there is."""
    ann = sit(t, "ann", **PHONE)
    wait_for_unread(t, ann, lambda count: count == 0)
    return ann


def unread(t):
    return t.view("ann").feed.last - Access(t.service).members(t.name)[0].seen


def wait_for_unread(t, ann, enough):
    for _ in range(300):
        if enough(unread(t)):
            return unread(t)
        ann.page.wait_for_timeout(50)
    pytest.fail(f"{unread(t)} entries stay unread.")


def settled_unread(t, ann):
    """Give the count once the page has had time to send a read mark."""
    ann.page.wait_for_timeout(700)
    return unread(t)


def narrate(t, count):
    list(t.service.submit_all(Request(t.name, 1, f"say: Line {n}.") for n in range(count)))


def come_back_to(t, ann, count):
    url = ann.page.url
    ann.open("about:blank")
    narrate(t, count)
    ann.open(url).seated()


def test_a_long_absence_keeps_my_place_until_i_have_caught_up(t, ann):
    come_back_to(t, ann, 100)
    expect(ann.story.get_by_text("Line 99.")).to_be_in_viewport()
    assert settled_unread(t, ann) == 100
    ann.page.reload()
    ann.seated().click("Catch up")
    expect(ann.story.locator(".divider + li")).to_contain_text("Line 0.")
    expect(ann.story.get_by_text("Line 0.")).to_be_in_viewport()
    assert wait_for_unread(t, ann, lambda count: count < 100) > 85
    ann.click("Later")
    ann.story.get_by_text("Line 99.").scroll_into_view_if_needed()
    wait_for_unread(t, ann, lambda count: count == 0)
    expect(ann.control("Catch up")).to_be_hidden()


def test_what_i_jump_over_is_unread_until_i_say_otherwise(t, ann):
    come_back_to(t, ann, 40)
    expect(ann.story.get_by_text("Line 0.")).to_be_in_viewport()
    ann.click("Go to the newest")
    assert settled_unread(t, ann) > 25
    behind = ann.control("Catch up").text_content()
    assert behind != f"Catch up ({unread(t)})", "The newest have been seen"
    t.play("bo> say: Watched.")
    expect(ann.story.get_by_text("Watched.")).to_be_in_viewport()
    expect(ann.control("Catch up")).to_have_text(behind)
    assert ann.control("Catch up").bounding_box()["y"] == ann.control("Mark as read").bounding_box()["y"]
    for _ in ("open", "close"):
        ann.entry("Line 39.").locator("summary").click()
    ann.click("Mark as read")  # The story must not lie over it after that.
    wait_for_unread(t, ann, lambda count: count == 0)


def test_the_buttons_over_a_short_story_do_not_cover_each_other(t, sit):
    narrate(t, 100)
    ann = sit(t, "ann", **PHONE)
    ann.page.locator("#scroll").evaluate("story => story.scrollBy(0, -300)")
    newest, mark = ann.page.locator("#newest"), ann.page.locator(".catch-up button").last
    expect(newest).to_be_visible()
    expect(mark).to_be_visible()
    for height in range(450, 280, -10):
        ann.page.set_viewport_size({"width": 360, "height": height})
        if mark.is_visible() and newest.is_visible():
            assert mark.bounding_box()["y"] + mark.bounding_box()["height"] <= newest.bounding_box()["y"], height


def test_what_i_watch_arrive_is_read(t, ann):
    narrate(t, 20)
    expect(ann.story.get_by_text("Line 19.")).to_be_in_viewport()
    wait_for_unread(t, ann, lambda count: count == 0)


@pytest.mark.parametrize("where", ["another tab", "the board"])
def test_the_story_waits_while_i_look_elsewhere(t, ann, where):
    def look(back):
        if where == "another tab":
            ann.page.evaluate(SHOW, back)
        else:
            ann.click("Story" if back else "Scene", ann.page.locator(".panes"))

    look(back=False)
    narrate(t, 30)
    ann.reads("Line 29.")
    look(back=True)
    expect(ann.story.get_by_text("Line 0.")).to_be_in_viewport()
    assert 15 < wait_for_unread(t, ann, lambda count: count < 30) == settled_unread(t, ann)


def test_what_a_filter_hides_is_not_read_and_an_empty_one_says_so(t, ann):
    ann.click("Menu")
    ann.click("Show the filters")
    ann.click("Talk")
    nothing = ann.page.get_by_text("Nothing under “Talk”")
    expect(nothing).to_be_visible()
    t.play("bo> whisper ann: The cook is a spy.\nbo> ooc: Back soon")
    expect(ann.story.get_by_text("Back soon")).to_be_visible()
    expect(nothing).to_be_hidden()
    assert settled_unread(t, ann) == 2
    ann.click("Catch up (1)")
    expect(ann.story.get_by_text("The cook is a spy.")).to_be_in_viewport()
    wait_for_unread(t, ann, lambda count: count == 0)


def test_entries_and_deadlines_use_one_clock(t, sit):
    t.now = datetime(2100, 1, 1, 15, 5, tzinfo=UTC).timestamp()
    t.play("gm> deadline: 1 hour\ngm> say: Noon is past.\ngm> conflict as Mira: cross the river")
    ann = sit(t, "ann", locale="en-US")
    expect(ann.card.locator(".due")).to_contain_text("16:05")
    expect(ann.story.locator("time").last).to_contain_text("15:05")


def test_my_own_lines_are_never_unread_however_much_before_them_is(t, ann, server):
    come_back_to(t, ann, 100)
    catch_up = ann.control("Catch up")
    ann.click("Menu")
    ann.click("Show the filters")
    ann.click("Whispers")  # Nothing is in view now.
    before = catch_up.text_content()
    t.play("ann> say: From my other phone.")
    ann.reads("From my other phone.")
    expect(catch_up).to_have_text(before)
    t.play("ann> conflict: cross the river\nann> note: Mind the ford.\nbo> say: Wait.")
    expect(ann.open(server.url).page.locator(".tables li", has_text=t.name)).to_contain_text("101 unread")


def test_an_answer_names_its_own_entries_among_those_of_other_commands(t):
    last = t.view("ann").feed.last
    moves = ("bo", "whisper gm: Psst."), ("bo", "say: One."), ("ann", "note: Two."), ("ann", "pause"), ("ann", "sheet")
    results = t.service.submit_all(Request(t.name, t.seat(seat), line) for seat, line in moves)
    assert [list(each.places) for each in results][2:] == [[last + 2], [last + 3], []]


def test_what_the_clock_does_is_not_the_gms_own(t):
    t.play("gm> deadline: 1 hour\ngm> conflict as Mira: cross the river")
    seen = t.view("gm").feed.last
    assert len(t.view("gm").unread(seen - 1)) == 0
    t.wait(7200)
    assert len(t.view("gm").unread(seen)) == t.view("gm").feed.last - seen > 0
