"""A GM writes content by pressing, on a phone. DICELESS_SHOTS keeps pictures."""

import os

import pytest
from playwright.sync_api import expect

from diceless.fronts.web.pages.visitors import table_url
from diceless.games.dharma.pack.reader import read_pack
from tests.fronts.web.pages.browsing import DESK, PHONE

LOOKS = {"phone-light": PHONE}
if FOLDER := os.environ.get("DICELESS_SHOTS"):
    dark = {"color_scheme": "dark"}
    LOOKS |= {"phone-dark": PHONE | dark, "desk-light": DESK, "desk-dark": DESK | dark}


@pytest.mark.parametrize("look", LOOKS)
def test_a_gm_adds_edits_removes_and_downloads(look, table, sit):
    t = table("dharma", "ann> take Tissa")
    gm, ann = sit(t, "gm", **LOOKS[look]), sit(t, "ann", **LOOKS[look])
    dialog, card = gm.page.locator("#dialog"), gm.form.locator(".as-it-reads")

    def check(name):
        if FOLDER or name in ("technique", "list"):
            assert gm.faults() == []
        if FOLDER:
            gm.page.screenshot(path=f"{FOLDER}/own-{look}-{name}.png")

    def press(button, entry=None):
        gm.click("Menu")
        gm.click("Your own content")
        gm.click(button, dialog.get_by_role("group", name=entry, exact=True) if entry else dialog)

    press("Add a quality")
    gm.write("Its name", "Patience <b>")
    gm.write("Its description", "You have outwaited rivers.")
    expect(card).to_contain_text("Patience <b> an attainment You have outwaited rivers.")
    check("quality")
    gm.send()

    gm.click("Give it a technique", gm.reply)
    gm.write("Its name", "Make Tea")
    check("technique-top")
    gm.write("Push", "14")
    expect(card).to_contain_text("This looks too strong")
    expect(gm.form.locator("[name=push]")).to_be_in_viewport(ratio=0.9)
    check("too-strong")
    gm.write("Push", "2")
    gm.form.get_by_label("A further push for each of").select_option(label="your closed qualities")
    gm.write("How far for each", "1")
    gm.write("Its description", "There is always time.")
    expect(card).to_contain_text("+2, and +1 for each of your closed qualities.")
    expect(card).to_contain_text("trial duels")
    expect(card).not_to_contain_text("looks too strong")
    check("technique")
    gm.send()
    gm.reads("The GM adds the technique Make Tea")

    press("Edit", "Make Tea")
    expect(gm.control("Patience", gm.form)).to_be_checked()
    gm.form.get_by_label("A further push for each of").select_option("")
    gm.write("Its description", "")
    gm.send()
    gm.reads("The GM changes the technique Make Tea")
    tea = t.state.pack.techniques["Make Tea"]
    assert (tea.push, tea.each, tea.per, tea.text) == (2, 0, None, "")

    press("Add a background")
    gm.write("Its name", "Goatherd")
    gm.click("Sloth", gm.form)
    gm.click("Patience", gm.form)
    gm.write("A piece of gear", "A bell")
    expect(card).to_contain_text("gives Sloth to the Awake")
    check("background")
    gm.send()

    press("Add an opponent")
    gm.write("Its name", "Landslide")
    for choice in "Object", "Hatred", "Greed", "Sloth":
        gm.click(choice, gm.form)
    expect(card).to_contain_text("one new character won")
    expect(gm.form.locator(".readers")).to_contain_text("only you", ignore_case=True)
    check("opponent")
    gm.send()

    gm.click("Menu")
    gm.click("Your own content")
    gm.click("Techniques", dialog)
    gm.click("Remove", dialog.get_by_role("group", name="Violence"))
    check("remove")
    gm.send()
    gm.click("Menu")
    gm.click("Your own content")
    expect(dialog).to_contain_text("Violence removed")
    check("list")
    with gm.page.expect_download() as download:
        gm.click("Download the pack", dialog)
    assert read_pack(download.value.path().read_text("utf-8")) == t.state.pack
    gm.click("Put it back", dialog)
    gm.send()
    assert "Violence" not in t.state.changes.techniques

    t.play("gm> summon Landslide\ngm> set Landslide add Patience")
    t.play("gm> challenge lower against Tissa with Make Tea as Landslide: so\ngm> number 0")
    t.play("gm> own-technique Hum from Right Speech push 1")
    expect(ann.card.locator(".hand button", has_text="Hum")).to_be_attached()
    expect(ann.side).to_contain_text("Hum")
    if FOLDER:
        ann.page.screenshot(path=f"{FOLDER}/own-{look}-hand.png")
    assert gm.errors == []


def test_only_the_gm_gets_the_page_and_the_file(table, visitor):
    t, packless = table("dharma", "ann> take Tissa"), table("balance", "")
    for path in "/pack", "/downloads/pack":
        assert visitor(t, "ann").get(table_url(t.name, path)).status_code == 403
        assert visitor(packless, "gm").get(table_url(packless.name, path)).status_code == 404
