"""A page never says that a command was not sent while it may arrive, and sees by itself that it has."""

import pytest
from playwright.sync_api import expect

from tests.fronts.web.pages.browsing import PHONE

UNSURE = "may have arrived, or may yet"


@pytest.fixture
def t(table):
    return table("balance", "ann> create Mira: A pilot\nbo> create Oskar: A cook\n")


@pytest.fixture
def ann(t, sit):
    return sit(t, "ann", **PHONE)


def delay(someone):
    """Keep the next command from the table, and give a function that lets it arrive."""
    kept = []
    someone.route_commands(lambda route: (kept.append(route.request), route.abort()), times=1)
    return lambda: someone.context.request.fetch(kept[0])


def send(someone, text):
    someone.box.fill(text)
    someone.click("Send", someone.page.locator("#composer"))


def test_nothing_is_sent_while_offline_or_unasked_afterwards(t, ann):
    ann.context.set_offline(True)
    send(ann, "Aloud")
    expect(ann.reply).to_contain_text("not sent, since you were offline")
    ann.context.set_offline(False)
    t.play("bo> say: Anyone?")
    ann.reads("Anyone?")
    ann.post("Softly")
    assert "Aloud" not in str(t.feed("bo"))


def test_a_late_post_clears_the_error_and_the_box(t, ann):
    arrive = delay(ann)
    send(ann, "Aloud")
    expect(ann.reply).to_contain_text(UNSURE)
    arrive()
    expect(ann.box).to_have_value("")
    expect(ann.reply).to_be_hidden()
    assert t.feed("bo").count("Mira: Aloud") == 1


def test_a_late_post_that_was_made_a_whisper_meanwhile_is_reported_and_kept(t, ann):
    arrive = delay(ann)
    send(ann, "Aloud")
    expect(ann.reply).to_contain_text(UNSURE)
    ann.page.get_by_label("Kind of post").select_option("whisper")
    ann.page.get_by_label("Whisper to").select_option(index=1)
    arrive()
    expect(ann.reply).to_contain_text("still in the box")
    expect(ann.box).to_have_value("Aloud")
    assert str(t.feed("ann")).count("Aloud") == 1


@pytest.mark.parametrize("changed", [False, True])
def test_a_late_form_closes_unless_it_was_changed(t, ann, changed):
    ann.click("Open a conflict")
    ann.write("What is at stake", "cross")
    arrive = delay(ann)
    ann.form.locator(".finish button").click()
    expect(ann.form.get_by_role("alert")).to_contain_text(UNSURE)
    if changed:
        ann.prose.fill("cross!")
    arrive()
    if changed:
        expect(ann.form.get_by_role("alert")).to_contain_text("had already arrived")
        expect(ann.prose).to_have_value("cross!")
    else:
        expect(ann.form).to_be_empty()
    assert [card.stakes for card in t.view("gm").picture.conflicts] == ["cross"]


def test_a_late_press_clears_the_error(t, ann):
    t.play("gm> conflict: cross")
    arrive = delay(ann)
    ann.card.locator(".yours [data-offer]:not([data-form])").first.click()
    expect(ann.reply).to_contain_text(UNSURE)
    arrive()
    expect(ann.reply).to_be_hidden()


def test_a_page_that_is_saved_offline_was_not_sent_unless_an_earlier_try_may_have_been(t, ann):
    pane = ann.page.locator("#notebook")
    ann.click("Notebook", ann.page.locator(".panes"))
    ann.click("New page", pane)
    pane.get_by_label("Title").fill("Ferry")
    ann.page.route("**/notebook/save?*", lambda route: route.abort())
    for offline, said in ((True, "not sent"), (True, "not sent"), (False, UNSURE), (True, UNSURE)):
        ann.context.set_offline(offline)
        with ann.page.expect_event("requestfailed", lambda request: "/save" in request.url):
            ann.click("Save", pane)
        expect(pane.locator("[data-editor]")).not_to_have_attribute("aria-busy", "true")
        expect(pane).to_contain_text(said)
    ann.context.set_offline(False)
    ann.page.unroute("**/notebook/save?*")
    ann.click("Save", pane)
    expect(pane.get_by_role("heading", name="Ferry")).to_be_visible()
