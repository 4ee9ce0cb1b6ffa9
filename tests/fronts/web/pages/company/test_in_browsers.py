"""A question, typing, reactions and who is here, with a GM at a desk and a player on a phone."""

import os

from playwright.sync_api import expect

from tests.fronts.web.pages.browsing import PHONE


def check(someone, name):
    assert someone.faults() == []
    for scheme in ("light", "dark") if (folder := os.environ.get("DICELESS_SHOTS")) else ():
        someone.page.emulate_media(color_scheme=scheme)
        someone.page.screenshot(path=f"{folder}/company-{name}-{scheme}.png")


def typing_heard(someone):
    return sum('"typing"' in frame for frame in someone.heard)


def test_an_evening_in_company(table, sit):
    t = table("balance", "ann> create Mira: A pilot\nbo> create Oskar: A cook\nbo> say: I stir the pot.")
    gm, ann, small = sit(t, "gm"), sit(t, "ann", **PHONE), sit(t, "gm", **PHONE)
    line, composer = gm.page.locator("#company"), gm.page.locator("#composer")

    # The GM asks one player, whose card leads to the composer.
    for each in (small, gm):
        each.box.focus()
        each.click("Ask", each.page.locator("#composer"))
        each.click("ann", each.page.locator("#asking"))
    check(small, "asking-phone")
    gm.post("The ferry is leaving. What do you do?")
    expect(gm.card).to_contain_text("Waiting for ann to post.")
    expect(gm.control("Ask", composer)).not_to_be_checked()
    ann.box.tap()
    ann.page.get_by_label("Kind of post").select_option(label="Whisper")
    ann.box.press_sequentially("Psst")
    ann.box.fill("")
    ann.page.get_by_label("Kind of post").select_option(label="Table talk")
    ann.box.press_sequentially("/note: hm")
    ann.box.fill("")
    check(ann, "asked")
    assert typing_heard(gm) == 0
    ann.click("Write your post")
    expect(ann.box).to_be_focused()
    ann.page.keyboard.type("I jump aboard.")
    expect(line).to_have_text("ann is typing…")
    assert typing_heard(gm) == 1
    check(small, "typing")
    ann.click("Send")
    gm.reads("I jump aboard.")
    expect(gm.card).not_to_contain_text("Waiting")

    # A reaction shows at once, is there after a reload, goes with a tap, and goes with its post.
    gm.act_on("I jump aboard.", "Laugh")
    ann.click("Laugh: gm")
    expect(gm.control("Laugh: ")).to_have_text("😂 2")
    ann.story.locator("li", has_text="I jump aboard.").locator("summary").click()
    check(ann, "reacting")
    gm.page.reload()
    gm.seated().click("Laugh: ")
    expect(ann.control("Laugh: you")).to_have_text("😂 1")

    # Who is here, and when the others were seen.
    expect(line).to_have_text("ann is here")
    expect(gm.side.locator("li", has_text="bo")).to_contain_text("seen")
    gm.click("Ask", composer)
    check(gm, "desk")
    ann.click("Sheets")
    check(ann, "seats")
    t.play("ann> erase 7\nbo> pause")
    expect(gm.story.locator(".post > .reactions")).to_have_count(0)
    expect(line).to_be_hidden()
    expect(gm.side.locator(".seats")).not_to_contain_text("seen")

    # In a private scene only its players can be asked, and the card leads to its thread.
    t.play("gm> resume\ngm> scene The Cellar with ann")
    expect(gm.page.locator("#threads")).to_contain_text("The Cellar")
    gm.click("Ask", composer)
    expect(gm.page.locator("#asking button")).to_have_text(["ann"])
    gm.post("Do you light a match?")
    gm.click("Act for them")
    expect(gm.control("Skip ann")).to_be_visible()
    check(gm, "waiting")
    ann.click("Story", ann.page.locator(".panes"))
    ann.page.locator("#threads button").first.click()
    ann.click("Write your post")
    expect(ann.readers).to_contain_text("The Cellar")
    ann.click("Menu")
    ann.control("Show others that I am here").uncheck()
    check(ann, "menu")
    gm.click("Stop waiting for posts")
    expect(ann.card).not_to_contain_text("Your move")


def test_a_player_tries_a_game_and_clears_it_away(table, sit, server):
    ann = sit(table("balance", "gm> seat ann"), "ann", **PHONE).open(server.url)
    ann.click("Try it: Balance")
    ann.seated().open(server.url).click("Clear away")
    check(ann, "home")
    ann.click("Delete Balance sample")
    expect(ann.page.locator(".tables > li")).to_have_count(1)
