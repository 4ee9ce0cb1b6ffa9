"""Balance's narrations, in a browser."""

from playwright.sync_api import expect

from tests.fronts.web.pages.browsing import PHONE

BURNED = "ann> create Wren: A pilot\nann> conflict: cross\nann> burn 3 dharma: the rope holds; nobody sees"


def test_a_plain_post_can_be_made_the_narration(table, sit):
    t = table("balance", BURNED)
    gm = sit(t, "gm", **PHONE)
    gm.post("She is across.")
    expect(gm.reply).to_contain_text("still waits for its narration")
    gm.click("Let that post be the narration")
    gm.reads("The conflict ends in success")
    assert sum("She is across." in each for each in t.feed("ann")) == 1


def test_an_undone_entry_still_shows_the_words_that_people_wrote(table, sit):
    ann = sit(table("balance", BURNED + "\ngm> undo"), "ann", **PHONE)
    expect(ann.entry("Wren burns 3 Dharma").locator(".said")).to_contain_text("the rope holds")


def test_words_that_lost_a_race_with_a_burn_are_offered_for_that_conflicts_narration(table, sit):
    t = table("balance", "ann> create Wren: A pilot\nann> conflict: moor\nann> burn 1 dharma")
    gm = sit(t, "gm", **PHONE)
    gm.click("Narrate")
    gm.prose.fill("An older draft.")
    gm.page.keyboard.press("Escape")
    t.play("gm> narrate: She moors.\nann> conflict: cross")
    gm.click("It is a failure")
    gm.prose.fill("The rope snaps.")
    t.play("ann> burn 1 karma")
    expect(gm.form).to_contain_text("moved on")
    gm.page.keyboard.press("Escape")
    gm.click("Narrate", gm.card)
    gm.click("Use them here")
    expect(gm.prose).to_have_value("The rope snaps.")
    gm.send()
    gm.click("Menu")
    gm.click("Unsent words")
    expect(gm.reply.locator("q")).to_have_text(["An older draft."])


def test_too_many_facts_are_refused_while_they_are_typed(table, sit):
    ann = sit(table("balance", "ann> create Wren: A pilot\nann> conflict: moor\nann> burn 3 dharma"), "ann", **PHONE)
    ann.click("State a fact")
    ann.prose.fill("one\ntwo\nthree")
    expect(ann.form.locator("output")).to_contain_text("two facts left, and you stated 3")


def test_undo_says_that_it_strikes_out_a_narration(table):
    t = table("balance", BURNED)
    assert "struck out" not in t.view("gm").preview("undo")
    t.play("gm> narrate: She is across.")
    assert t.view("gm").preview("undo").endswith("ends in success. What was posted with it is struck out too.")
