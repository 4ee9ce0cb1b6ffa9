"""Dharma's own forms and cards, in a browser."""

from playwright.sync_api import expect

from tests.fronts.web.pages.browsing import PHONE

PARTY = "ann> take Sumana\nbo> take Tissa\ngm> summon Naga Queen\n"
FIGHT = PARTY + "gm> challenge lower against party with Violence as Naga Queen: it hails\ngm> number 0\n"


def ticked(person, name):
    return person.form.locator(f'[name="{name}"]:checked').evaluate_all("all => all.map(each => each.value)")


def test_a_background_suggests_qualities_and_one_click_swaps_one(table, sit):
    t = table("dharma", "ann> ooc: hello")
    ann = sit(t, "ann", **PHONE)
    ann.click("Make a character")
    ann.write("The character's name", "Kanha")
    for choice in "Ignorant", "Bandit", "Doubt":
        ann.click(choice, ann.form)
    chosen = ticked(ann, "qualities")
    assert "Doubt" in chosen and len(chosen) == 4
    expect(ann.control("Right Action", ann.form)).to_be_disabled()
    ann.page.reload()
    expect(ann.form).to_contain_text("3 of 3 chosen")
    ann.click("Farmer", ann.form)
    assert ticked(ann, "qualities") == chosen and ann.faults() == []
    ann.send()
    ann.reads("Kanha enters the story (Ignorant, Farmer")


def test_the_dead_find_their_rebirth_during_a_combat_and_it_suggests_the_extra_quality(table, sit):
    ann = sit(table("dharma", FIGHT + "gm> set Sumana dead\ngm> time 49 days"), "ann")
    ann.click("Reincarnate Sumana")
    ann.write("The character's name", "Tara")
    ann.click("Merchant", ann.form)
    expect(ann.form).to_contain_text("4 of 4 chosen")
    ann.send()
    ann.click("Join Tissa")
    ann.reads("Tara joins Tissa")


def test_a_challenge_asks_for_the_choice_that_its_opening_leaves(table, sit):
    ann = sit(table("dharma", PARTY), "ann", **PHONE)
    ann.click("Start a challenge")
    ann.write("What your character does", "I wade in and bow")
    ann.click("Calm the Elephant", ann.form)
    ann.click("Envy", ann.form.get_by_role("group", name="Closing"))
    expect(ann.form.locator("output")).to_contain_text("Calm the Elephant moves")
    assert ann.faults() == []
    ann.send()
    ann.reads("opens with Calm the Elephant on Naga Queen, closing Envy")


def test_the_gms_challenge_follows_whoever_starts_it(table, sit):
    gm = sit(table("dharma", PARTY), "gm")
    gm.click("Start a challenge")
    expect(gm.form.locator("output")).to_contain_text("Naga Queen lowers toward -15; Sumana and Tissa raise")
    gm.click("Tissa", gm.form.get_by_role("group", name="Who starts it"))
    expect(gm.form.locator("output")).to_contain_text("Tissa raises toward 15; Naga Queen lowers")


def test_a_turn_on_a_phone_leaves_room_for_the_story_and_offers_the_veto(table, sit):
    t = table("dharma", FIGHT)
    ann, bo = sit(t, "ann", **PHONE), sit(t, "bo", **PHONE)
    assert ann.page.locator("#scroll").bounding_box()["height"] >= 200
    bo.click("Queue a move")
    bo.click("Bail the Ocean", bo.card)
    bo.write("What your character will do", "I bail")
    bo.send()
    bo.reads("Tissa queues Bail the Ocean")
    ann.click("Veto", ann.card.locator(".yours"))
    ann.send()
    bo.click("Veto it")
    ann.reads("withdrawn")


def test_two_combats_are_told_apart(table, sit):
    second = (
        "gm> npc Clerk ignorant: Hatred\ngm> challenge lower against Tissa with Violence as Clerk: no\ngm> number 0"
    )
    bo = sit(table("dharma", FIGHT + second), "bo", **PHONE)
    expect(bo.card.locator(".yours")).to_contain_text("#2: Clerk against Tissa")
    expect(bo.card.locator(".glance small")).to_have_text(["#1", "#2"])
