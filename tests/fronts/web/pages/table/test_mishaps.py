"""What goes sideways in an evening: nobody retypes, hunts for a button, or loses sight of the story."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import diceless
from diceless.service.write.pending import SNAPSHOT_EVERY
from tests.fronts.web.pages.browsing import PHONE
from tests.servers import eventually

CAST = "ann> take Nell Okafor\nbo> take Tomas Reyk\ngm> npc Grell: phenomenal, Cudgel phenomenal\n"
ATTACK = "gm> conflict as Grell against Nell Okafor with Cudgel/Might lethal: leave her down the shaft\n"


def declared(t, seat, name):
    return next(entry for side in t.view(seat).picture.conflicts[0].sides for entry in side if entry.name == name)


def test_a_change_of_mind_keeps_all_that_is_not_changed(table, sit):
    t = table("karma", CAST + ATTACK + "ann> answer with Law/Reason spend lethal: see him hang")
    ann, gm = sit(t, "ann"), sit(t, "gm")
    ann.click("Change goal or method")
    ann.click("Charm", ann.form)
    ann.send()
    gm.click("Reword")
    expect(gm.prose).to_have_value("leave her down the shaft")
    gm.click("Nell", gm.form)
    expect(gm.prose).to_have_value("see him hang")
    gm.prose.fill("see him tried")
    gm.send()
    t.play("gm> send-back Nell: no judge down here")
    ann.click("Answer with Shadowing")
    ann.send()
    now = declared(t, "ann", "Nell Okafor")
    assert (now.method, now.goal, now.lethal, now.seal.spend) == ("Shadowing/Charm", "see him tried", True, True)


def test_the_gms_conflict_form_follows_who_acts(table, sit):
    gm = sit(table("karma", CAST), "gm")
    gm.click("Open a conflict")
    against = gm.form.get_by_role("group", name="Against whom").locator("label")
    expect(against).to_have_text(["Nell Okafor", "Tomas Reyk"])
    gm.write("What you get", "the map")
    gm.click("Nell", gm.form)
    expect(against).to_have_text(["Tomas Reyk", "Grell"])
    expect(gm.form.get_by_role("button", pressed=True)).to_have_text("Investigation Outstanding")
    expect(gm.prose).to_have_value("the map")


def test_a_phone_keeps_the_story_in_view_up_to_a_death_and_a_new_character(table, sit):
    t = table("karma", CAST + "gm> set Nell: karma 0\n" + ATTACK + "bo> join beside Nell with Boxing/Might: pin him")
    ann = sit(t, "ann", **PHONE)
    expect(ann.control("Answer Another way")).to_be_in_viewport(ratio=1)
    assert ann.page.locator("#scroll").bounding_box()["height"] >= 280
    expect(ann.page.locator(".filters")).to_be_hidden()
    ann.click("Menu")
    ann.click("Show the filters")
    expect(ann.page.locator(".filters")).to_be_visible()
    t.play("ann> answer with Law/Reason: talk him down\ngm> resolve")
    expect(ann.story.locator("strong").last).to_have_text("Grell wins conflict #1.")
    expect(ann.card).to_contain_text("Nell Okafor is dead")
    ann.click("Pick a ready character")
    ann.click("Juno", ann.form)
    ann.send()
    ann.reads("ann plays Juno Vale")


def test_enter_walks_through_the_builder(table, sit):
    ann = sit(table("karma"), "ann")
    ann.click("Build")
    expect(ann.form.locator("output")).to_contain_text("Give them a name and a concept")
    ann.page.keyboard.type("Wren\nA guide\n")
    expect(ann.page.get_by_label("First")).to_be_focused()
    ann.page.focus("#trait-1")
    ann.page.keyboard.type("Maps\nBows\nHerbs\nPies\nLies\n\n")
    ann.reads("Best at Maps, and worst at Lies")


def test_a_wrong_burn_is_undone_and_a_character_replaced_from_a_phone(table, sit):
    t = table("balance", "ann> create Mira: A pilot")
    ann = sit(t, "ann", **PHONE)
    ann.click("Open one and burn")
    ann.write("What is at stake", "cross before dawn")
    expect(ann.form.locator("output")).to_contain_text("It leaves 9 Dharma")
    ann.send()
    ann.box.fill("Not ready to be read")
    ann.click("Undo")
    ann.send()
    expect(ann.card).to_contain_text("10 Dharma")
    expect(ann.box).to_have_value("Not ready to be read")
    assert "Not ready" not in str(t.feed("gm")) and ann.faults() == []
    ann.click("Sheets")
    ann.click("Replace")
    ann.write("The character's name", "Pike")
    ann.write("Who they are", "Her old teacher")
    ann.send()
    assert [each.name for each in t.view("ann").characters] == ["Pike"]


@pytest.mark.parametrize("between", [0, SNAPSHOT_EVERY])
def test_undo_takes_back_only_the_action_that_its_form_opened_on(table, sit, between):
    t = table("balance", "ann> create Mira: A pilot\ngm> conflict: cross\n" + "gm> ooc: Hm.\n" * between)
    gm = sit(t, "gm", **PHONE)
    gm.click("Undo")
    expect(gm.form.locator("output")).to_contain_text("opens conflict #1")
    expect(gm.form.get_by_role("alert")).to_be_hidden()
    t.play("ann> burn 2 dharma")
    for tries in (1, 2):
        gm.form.locator(".finish button").click()
        eventually(lambda tries=tries: gm.page.wait_for_timeout(0) or str(gm.heard).count('"stale":true') == tries)
    expect(gm.form.get_by_role("alert")).to_contain_text("The table has moved on")
    assert not any(each.struck for each in t.entries("gm"))
    gm.click("Close the form")
    for _ in range(2):
        gm.click("Undo")
        gm.send()
    assert not t.state.conflicts and t.view("ann").characters


def test_no_entry_in_the_story_tells_people_what_to_type(table):
    script = "ann> answer with Law/Reason: go\ngm> reword Nell: leave\ngm> send-back Nell\n"
    t = table("karma", CAST + ATTACK + script + "ann> answer with Law/Charm: go\ngm> resolve")
    verbs = "|".join(t.view("gm").grammar.commands)
    assert [text for text in t.feed("gm") if re.search(f"“({verbs})\\b", text)] == []


def test_apostrophes_are_straight_as_in_the_games_messages():
    files = [file for file in Path(diceless.__file__).parent.rglob("*") if file.suffix in (".html", ".js")]
    assert files and [file.name for file in files if "’" in file.read_text(encoding="utf-8")] == []
