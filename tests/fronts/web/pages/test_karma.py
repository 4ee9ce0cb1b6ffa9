"""Karma on a phone, by pressing only. DICELESS_SHOTS keeps pictures."""

import os

from playwright.sync_api import expect

from diceless.fronts.web.pages.visitors import table_url
from tests.fronts.web.pages.browsing import DESK, PHONE, split_words
from tests.games.karma.helpers import sheet

FOLDER = os.environ.get("DICELESS_SHOTS")


def look(someone, name):
    if FOLDER:
        someone.page.wait_for_timeout(500)
        someone.page.screenshot(path=f"{FOLDER}/karma-{name}.png")


def check(someone, name):
    look(someone, name)
    assert someone.faults() == []


def pane(someone, name):
    someone.page.locator(".panes").get_by_text(name).click()


def choose(someone, label, option):
    someone.form.get_by_role("combobox", name=label, exact=True).select_option(option)


def test_from_a_new_character_through_five_conflicts(table, sit):
    t = table("karma", "gm> rule spend open\ngm> rule setting historical\nann> ooc: Hello.")
    ann, gm = sit(t, "ann", **PHONE), sit(t, "gm", **PHONE, color_scheme="dark")

    def declare(someone, button, goal, *choices, trait=""):
        someone.click(button, someone.card)
        someone.write("What you get", goal)
        if trait:
            someone.write("The Trait", trait)
        for choice in choices:
            someone.click(choice, someone.form)

    def narrate(text):
        gm.click("Narrate", gm.card)
        gm.prose.fill(text)
        look(gm, "narrate")
        gm.send()
        ann.reads(text)

    expect(ann.card).to_contain_text("Kit Marlin")
    assert ann.page.get_by_role("heading", name=t.name).bounding_box()["width"] > 100
    look(ann, "newcomer")
    ann.click("Build")
    ann.page.set_viewport_size({"width": 360, "height": 360})  # The keyboard is up.
    ann.write("The character's name", "Wren")
    ann.write("Who they are", "Wrestler turned guide")
    for number, trait in enumerate(("Wrestling", "Archery", "Wealth", "Cooking", "Lying"), 1):
        ann.page.fill(f"#trait-{number}", trait)
    assert ann.form.locator(".fields").bounding_box()["height"] > 200
    look(ann, "keyboard")
    ann.page.set_viewport_size(PHONE["viewport"])
    choose(ann, "Kind of Trait 3", "Merit")
    ann.send()

    pane(gm, "Sheets")
    gm.click("Make an NPC", gm.side)
    gm.write("The NPC's name", "Reeve")
    gm.write("New Trait 1", "Law, and order")
    gm.click("Rival")
    gm.click("Attributes that stand out")
    choose(gm, "Might", "Good")
    check(gm, "npc")
    gm.send()
    made = sheet(t, "Reeve")
    assert (made["karma"], made["attributes"]["Might"], made["attributes"]["Charm"]) == (3, "Good", "Excellent")
    assert made["traits"]["Law, and order"]["rank"] == "Outstanding"

    declare(ann, "Open a conflict", "slip past him", "Reeve", "Archery")
    ann.form.locator(".fields").evaluate("fields => fields.scrollTo(0, 0)")
    expect(ann.form.get_by_role("switch", name="Spend a point")).to_be_in_viewport()
    ann.click("Spend a point", ann.form)
    expect(ann.form.locator(".readers")).to_have_text("Seen by everyone.")
    look(ann, "declare")
    ann.send()
    gm.reads("Wren spends a point")
    look(ann, "spending")
    look(gm, "awaited")
    gm.click("Approve", gm.card)  # It is in view, although the GM has a move to make.
    declare(gm, "Answer", "march her to the lock-up")
    look(gm, "answer")
    gm.send()
    expect(gm.control("Resolve", gm.card)).to_be_visible()
    look(gm, "resolve")
    gm.click("Resolve", gm.card)
    expect(gm.card).to_contain_text("Wren wins")
    look(gm, "won")
    narrate("An arrow pins his hat to the gate.")

    declare(ann, "Open a conflict", "save the carter's leg", "Reason", trait="Surgery")
    ann.send()
    expect(gm.card).to_contain_text("so it is Average")
    gm.page.set_viewport_size({"width": 360, "height": 640})
    for name in ("Difficulty Average", "Difficulty Outstanding", "Surgery is not common here"):
        expect(gm.control(name, gm.card)).to_be_in_viewport(ratio=0.9)
    gm.page.set_viewport_size(PHONE["viewport"])
    look(gm, "unlisted")
    gm.click("Surgery is not common here")
    expect(gm.card).to_contain_text("counts as Poor")
    gm.click("Difficulty Average")
    gm.reads("Wren fails")
    gm.click("Skip it", gm.card)

    declare(gm, "Open a conflict", "shoot her off the wall", "The goal is to kill", trait="Musket")
    gm.click("Wren", gm.form.get_by_role("group", name="Against whom"))
    gm.send()
    gm.click("Other things")
    gm.click("Write the outcomes", gm.card)
    gm.write("If Reeve wins", "The ball takes her in the side.")
    gm.write("If Wren wins", "He stares at the smoking pan.")
    check(gm, "outcomes")
    gm.send()
    look(ann, "threatened")
    declare(ann, "Answer with Cooking", "buy him off with a pie")
    ann.send()
    gm.click("Resolve", gm.card)
    gm.click("Narrate", gm.card)  # Karma has saved her, so what was written is only a draft.
    gm.send()
    ann.reads("The ball takes her in the side.")
    gm.click("Record the cost")
    gm.prose.fill("A month in bed")
    gm.send()

    declare(ann, "Open a conflict", "throw him in the pond", "Reeve")
    ann.send()
    declare(gm, "Answer", "keep his feet and his dignity", "Spend a point", "Might")
    gm.send()
    ann.click("Spend a point", ann.card)
    ann.click("Take the point back", ann.card)
    gm.reads("takes back the point")
    gm.click("Resolve", gm.card)
    narrate("The ducks scatter.")

    declare(ann, "Open a conflict", "hire the fastest coach in town", "Wealth", "Charm")
    ann.send()
    gm.click("Difficulty Good")
    narrate("They are away by dusk.")
    assert "smoking pan" not in ann.page.content() + str(ann.heard)
    if FOLDER:
        print(*t.feed("gm"), sep="\n")

    pane(ann, "Sheets")
    look(ann, "sheet")
    ann.under_sheet("Wren", "Edit")
    expect(ann.prose).to_have_value("Wrestler turned guide")
    ann.write("Their belongings", "longbow, pie dish")
    check(ann, "describe")
    ann.send()
    pane(ann, "Sheets")
    ann.under_sheet("Wren", "Train a Skill")
    expect(ann.form).to_contain_text("Archery")
    expect(ann.form).not_to_contain_text("Lying")
    assert sheet(t)["equipment"] == ["longbow", "pie dish"]

    pane(ann, "Sheets")
    ann.under_sheet("Wren", "Edit")
    ann.click("Ask to change ranks")
    choose(ann, "Charm", "Average")
    ann.send()
    gm.click("Allow it free")
    ann.reads("The GM edits Wren: Charm Average")


def test_the_gm_edits_a_sheet_and_words_the_world(table, sit):
    t = table("karma", "ann> take Nell Okafor\nann> conflict with Law/Reason: find the loophole")
    gm = sit(t, "gm", **DESK)
    pane(gm, "Sheets")
    gm.under_sheet("Nell Okafor", "Edit")
    expect(gm.form.get_by_label("Intuition")).to_have_value("Excellent")
    choose(gm, "Shadowing", "Excellent")
    choose(gm, "Small Talk", "Remove it")
    gm.click("Interrogation", gm.form)
    gm.write("Uses", "4")
    gm.write("New Trait 1", "Might")
    choose(gm, "Kind of new Trait 1", "Merit")
    t.play("gm> award Nell")  # What happens meanwhile stays.
    check(gm, "edit")
    gm.send()
    now = sheet(t, "Nell")
    assert (now["karma"], now["attributes"]["Might"], now["traits"]["Might"]["kind"]) == (6, "Average", "merit")
    assert (now["traits"]["Shadowing"]["rank"], now["traits"]["Interrogation"]["uses"]) == ("Excellent", 4)
    assert "Small Talk" not in now["traits"]

    pane(gm, "Sheets")
    gm.click("Words for Wealth")
    expect(gm.form.get_by_label("Poor Wealth")).to_have_value("a rented room and the bus fare")
    gm.write("Average Wealth", "a hut and a canoe")
    check(gm, "wealth")
    gm.send()
    expect(gm.side).to_contain_text("Average Wealth affords a hut and a canoe.")

    pane(gm, "Sheets")
    gm.click("New ready character")
    gm.write("The character's name", "Fen")
    gm.write("Who they are", "Eel catcher")
    for number, trait in enumerate(("Eels", "Punting", "Herbs", "Cooking", "Lying"), 1):
        gm.page.fill(f"#trait-{number}", trait)
    gm.send()
    assert t.play("bo> take").data["ready"][0] == "Fen"
    gm.click("Difficulty Good")
    expect(gm.card).to_contain_text("Tell the table")
    look(gm, "result")
    assert sum(each.inner_text().count("find the loophole") for each in (gm.story, gm.board, gm.card)) == 2


def test_a_spend_is_said_to_be_secret_and_the_result_splits_only_overlong_words(table, sit):
    t = table("karma", "ann> take Nell\nbo> take Tomas\nbo> conflict against Nell with Climbing/Finesse: get away")
    gm = sit(t, "gm", viewport={"width": 1280, "height": 800})
    gm.click("Act for them")
    gm.click("Answer with")
    expect(gm.form.locator(".readers")).to_have_text("Seen by everyone, but the spend stays secret.")
    t.play("ann> answer with Knowledge of the city streets/Intuition spend: catch him\ngm> resolve")
    ladder = gm.board.locator(".ladder")
    expect(ladder).to_contain_text("Climbing")
    assert split_words(ladder.locator("th, td")) == []
    t.play(f"gm> rename Nell to {'W' * 40}")
    expect(ladder).to_contain_text("WWW")
    assert ladder.evaluate("it => it.offsetWidth < it.parentNode.offsetWidth")


def test_new_table_offers_open_spends_and_settings_and_only_the_gm_is_asked_for_months(table, visitor, host):
    assert all(f'name="karma.{rule}"' in host.get("/new").text.split("<details")[0] for rule in ("spend", "setting"))
    t = table("karma", "ann> take Nell Okafor")
    for seat in "gm", "ann":
        drawn = visitor(t, seat).post(table_url(t.name, "/form"), json={"verb": "study", "bare": True}).json()
        assert ('name="months"' in drawn["form"]) == (seat == "gm")
