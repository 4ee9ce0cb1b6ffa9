"""A form that corrects something starts from its present values, and changes only what was changed in it."""

import html
import json
import re
from itertools import chain

import pytest
from playwright.sync_api import expect

from diceless import games
from diceless.fronts.web.pages.visitors import table_url
from diceless.kit.commands import fields_of, verb_of
from tests.fronts.web.pages.test_pages import is_asked
from tests.games.karma.helpers import declared

WREN = (
    "ann> build Wren attributes Might poor, Finesse average, Reason good, Intuition excellent, Willpower good, "
    "Charm average traits Tracking outstanding, Herbs (knowledge) excellent, Archery good, Wealth (merit) good, "
    "Lying poor: A guide\ngm> approve Wren\ngm> npc Ferryman: good, karma 2\n"
)
CREW = "ann> create Mira: A pilot\nbo> create Oskar: A cook\ncy> create Pike: A guard\n"
STARTS = {
    "karma": WREN + "gm> conflict as Ferryman against Wren with Rowing/Might: tip her out",
    "balance": CREW + "gm> conflict: cross\ngm> conflict: land\ngm> say: Dawn\ngm> say: Dusk",
    "dharma": "ann> take Sumana\ngm> summon Naga Queen\n"
    "gm> challenge lower against party with Violence as Naga Queen: it hails\ngm> number 0",
}
UNASKED = ("scene", "in_public", "keep_seal", "add", "remove")
"""The composer chooses a post's place, and a form works the others out from what was changed in it."""


def test_one_attribute_and_one_trait(table, sit):
    t = table("karma", WREN)
    before, ann = t.submit("ann", "sheet").data, sit(t, "ann")
    ann.act("Choose Attributes")
    ann.page.get_by_role("slider", name="Charm").press("ArrowRight")
    ann.page.get_by_role("slider", name="Willpower").press("ArrowLeft")
    ann.send()
    ann.act("Choose Traits")
    expect(ann.page.locator("#trait-1")).to_have_value("Tracking")
    ann.page.fill("#trait-5", "Singing")
    ann.send()
    after = t.submit("ann", "sheet").data
    assert after["attributes"] == before["attributes"] | {"Charm": "Good", "Willpower": "Average"}
    before["traits"]["Singing"] = before["traits"].pop("Lying")
    assert after["traits"] == before["traits"]
    assert all(trait.approved for trait in t.view("ann").form_picture("traits", {})[0].traits)


def test_one_pool_while_the_other_moves(table, sit):
    t = table("balance", CREW + "gm> set Mira dharma 7 karma 3")
    gm = sit(t, "gm")
    gm.under_sheet("Mira", "Correct the pools")
    expect(gm.form.get_by_label("Their Dharma")).to_have_value("7")
    gm.form.locator(".finish button").click()
    expect(gm.form.get_by_role("alert")).to_contain_text("Nothing has been changed")
    gm.write("Their Karma", "2")
    gm.route_commands(lambda route: (t.play("gm> award Mira"), route.continue_()), times=1)
    gm.send()
    sheet = t.submit("ann", "sheet").data
    assert (sheet["dharma"], sheet["karma"]) == (8, 2)


def test_who_has_a_stake(table, sit):
    t = table("balance", CREW + "gm> conflict for Mira: cross")
    gm = sit(t, "gm")
    gm.act("Amend")
    expect(gm.control("Mira", gm.form)).to_be_checked()
    gm.click("Oskar", gm.form)
    t.play("gm> amend for Mira, Pike: cross by night")
    expect(gm.prose).to_have_value("cross by night")
    gm.send()
    card = t.view("gm").picture.conflicts[0]
    assert (set(card.characters), card.stakes) == ({"Mira", "Oskar", "Pike"}, "cross by night")


def test_one_of_dharmas_qualities(table, sit):
    t = table("dharma", "ann> take Sumana\ngm> set Sumana drift 1")
    before, gm = t.submit("ann", "sheet").data, sit(t, "gm")
    gm.act("Edit a sheet")
    expect(gm.control(before["attainments"][0], gm.form)).to_be_checked()
    gm.click("Scorn", gm.form)
    gm.send()
    after = t.submit("ann", "sheet").data
    assert set(after["attachments"]) == {*before["attachments"], "Scorn"}
    assert (after["attainments"], after["drift"]) == (before["attainments"], 1)


def test_changing_a_goal_leaves_a_spend_that_was_sealed_meanwhile(table, sit):
    t = table("karma", WREN + "ann> conflict against Ferryman with Archery/Might: cross for free")
    ann = sit(t, "ann")
    ann.click("Change goal or method")
    expect(ann.form).to_contain_text("Seen by everyone")
    ann.write("What you get", "cross unseen")
    ann.click("Spend a point, in secret", ann.board)
    expect(ann.form.get_by_role("switch", name="Spend a point of Karma")).to_be_checked()
    ann.send()
    said = declared(t, "ann", "Wren")
    assert (said.goal, said.method, said.seal.spend) == ("cross unseen", "Archery/Might", True)
    ann.click("Change goal or method")
    ann.click("Spend a point of Karma", ann.form)
    ann.send()
    assert not declared(t, "ann", "Wren").seal.spend


def test_a_form_stays_as_it_is_once_its_subject_is_gone(table, sit):
    t = table("karma", WREN + "ann> conflict with Archery/Might: cross the weir")
    ann = sit(t, "ann")
    ann.click("Change goal or method")
    expect(ann.prose).to_have_value("cross the weir")
    t.play("gm> cancel")
    expect(ann.form.locator("output")).to_contain_text("#1")
    expect(ann.form.locator("output.ok")).to_have_count(0)
    expect(ann.prose).to_have_value("cross the weir")


def test_editing_what_is_erased_meanwhile_says_so_and_keeps_the_words(table, sit):
    t = table("balance", CREW + "gm> scene Den with ann\nann> say: Wasp\nann> conflict: Hornet")
    ann = sit(t, "ann")
    for old in ("Wasp", "Hornet"):
        ann.act_on(old, "Edit")
        ann.prose.fill(f"No {old}")
        expect(ann.form).to_contain_text("Seen by the Referee and you")
        t.play(f"gm> erase {t.view('gm').feed.search(old)[0].label}")
        expect(ann.form.get_by_role("alert")).to_contain_text("This has been erased")
        with ann.page.expect_response("**/do?*"):
            ann.route_commands(lambda route: route.continue_())
            ann.form.locator(".finish button").click()
        expect(ann.form.get_by_role("alert")).to_contain_text("This has been erased")
        expect(ann.form.locator(".held")).to_have_count(0)
        expect(ann.prose).to_have_value(f"No {old}")
        ann.click("Close the form")


def test_words_in_one_of_the_tables_own_lines(table, sit):
    t = table("balance", CREW + "ann> conflict: cross the *weir*\nann> say: Hold on")
    ann = sit(t, "ann")
    ann.act("Edit")
    ann.click("“cross", ann.form)
    expect(ann.prose).to_have_value("cross the *weir*")
    ann.prose.fill("cross the ford")
    ann.send()
    assert t.view("gm").picture.conflicts[0].stakes == "cross the ford"


def test_the_stronger_of_each_keeps_the_shifts(table, sit):
    ann = sit(table("karma", "ann> ooc: hello"), "ann")
    ann.click("Build")
    ann.page.get_by_role("slider", name="Reason").press("ArrowRight")
    ann.page.get_by_role("slider", name="Might").press("ArrowLeft")
    ann.click("Charm")
    expect(ann.form.locator(".sliders strong")).to_have_text(
        ["Good", "Good", "Excellent", "Average", "Poor", "Average"]
    )


def test_who_acts_keeps_the_opponents_and_the_rest(table, sit):
    t = table("karma", WREN + "gm> npc Clerk: poor, Law good")
    gm = sit(t, "gm")
    gm.click("Open a conflict")
    gm.click("Wren", gm.form.get_by_role("group", name="Against whom"))
    gm.click("The goal is to kill")
    gm.write("What you get", "she drowns")
    gm.write("The Trait", "Rowing")
    gm.click("Ferryman", gm.form.get_by_role("group", name="Who acts"))
    gm.send()
    assert "Ferryman opens conflict #1 against Wren, with Rowing and Might. The goal is lethal" in t.feed("ann")[-1]


def test_who_starts_a_challenge_keeps_the_opponents_that_were_chosen(table, sit):
    t = table("dharma", "ann> take Sumana\nbo> take Tissa\ngm> npc Clerk ignorant: Hatred\ngm> summon Naga Queen")
    gm = sit(t, "gm")
    gm.click("Start a challenge")
    gm.click("Tissa", gm.form.get_by_role("group", name="Against"))
    gm.click("Clerk", gm.form.get_by_role("group", name="Who starts it"))
    expect(gm.form.locator("output")).to_contain_text("Clerk pushes for -15, and Sumana for 15")


def test_a_removed_players_name_leaves_their_character(table, sit):
    t = table("balance", CREW)
    ann = sit(t, "ann")
    t.play("gm> remove bo")
    expect(ann.side.locator("summary", has_text="Oskar")).to_have_text("Oskar played by the Referee")


@pytest.mark.parametrize("game", games.NAMES)
def test_each_command_has_a_form_for_each_thing_with_all_its_fields(game, table, visitor):
    t = table(game, STARTS[game])
    gm = visitor(t, "gm")

    def form_for(command, **more):
        asked = {"verb": verb_of(command), "bare": True, **more}
        return gm.post(table_url(t.name, "/form"), json=asked).raise_for_status().json()

    for command in chain(*t.view("gm").commands.values()):
        things = re.findall(r'(?:name="~which"|<option) value="({[^"]+)"', form_for(command)["form"]) or ["{}"]
        forms = [form_for(command, picks=json.loads(html.unescape(each))) for each in things]
        assert len({each["key"] for each in forms}) == len(things)
        for each in forms:
            asked = {*re.findall(r'name="(\w+)"', each["form"]), *each["fixed"], *UNASKED}
            asked |= {field.name for field in fields_of(command) if not is_asked(t.view("gm"), command, field)}
            asks_as_it_goes = 'class="questions"' in each["form"]  # Dharma's challenge.
            assert {field.name for field in fields_of(command) if field.required or not asks_as_it_goes} <= asked
            assert {*each["started"]} <= asked


@pytest.mark.parametrize("reopened", [False, True])
def test_a_change_to_the_same_field_meanwhile_is_not_overwritten_unasked(table, sit, reopened):
    t = table("karma", WREN + "ann> equip: rope")
    ann = sit(t, "ann")
    ann.under_sheet("Wren", "Edit")
    carrying = ann.form.locator("[name=carrying]")
    carrying.fill("rope, lamp")
    t.play("gm> equip as Wren: brass key")
    ann.reads("brass key")
    if reopened:
        ann.page.reload()
    ann.form.locator(".finish button").click()
    expect(ann.form.get_by_role("alert")).to_contain_text("“rope, brass key”")
    expect(carrying).to_have_value("rope, lamp")
    assert t.state.sheets[1].equipment == ("rope", "brass key")
    ann.send()
    assert t.state.sheets[1].equipment == ("rope", "lamp")
