"""Learning a game in the browser: How to play, the rules pages, and an evening of Balance by pressing alone."""

import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from diceless import games
from diceless.fronts.web.pages.games import game_info
from diceless.fronts.web.pages.rules import rules_url
from diceless.kit.commands import verb_of
from tests.fronts.web.pages.browsing import PHONE
from tests.wording import SYNTAX

SMALL = PHONE | {"viewport": {"width": 360, "height": 640}}


@pytest.mark.parametrize("name", games.NAMES)
def test_a_rules_page_folds_its_commands_away_and_explains_each_move(name, visitor):
    page, game = visitor().get(f"/rules/{name}").text, games.load(name)
    in_view = re.sub("<details.*?</details>", "", page, flags=re.DOTALL)
    assert re.findall("<code.*?</code>|\\(ours\\)", in_view, re.DOTALL) == []
    assert "Typed commands" in page and "† marks what is ours" in page
    anchors = {verb_of(each): rules_url(game, verb_of(each)).partition("#")[2] for each in game.commands}
    assert [verb for verb, anchor in anchors.items() if f'id="{anchor}"' not in page] == []


def test_how_does_this_work_leads_to_the_section_that_teaches_the_move():
    found = {
        verb: rules_url(games.load("balance"), verb).partition("#rule-")[2]
        for verb in ("burn", "resolve", "fact", "narrate")
    }
    assert found == dict.fromkeys(("burn", "resolve"), "burning") | dict.fromkeys(
        ("fact", "narrate"), "facts-and-narration"
    )
    assert rules_url(games.load("dharma"), "rest").endswith("#rule-a-turn")


def test_a_game_needs_no_how_to_play():
    assert not game_info(replace(games.load("balance"), name="plain", web=None)).how_to_play


def test_how_to_play_is_shown_once_for_each_game_and_is_never_in_the_way(table, sit, server):
    tables = [table(name, "gm> say: Mist lies on the river.") for name in ("balance", *games.NAMES)]
    ann = sit(tables[0], "ann", newcomer=True, **SMALL)
    card, dialog = ann.page.get_by_role("complementary", name="How to play"), ann.page.locator("#dialog")
    expect(ann.card).to_contain_text("Pick a ready character")
    expect(card).to_have_count(0)
    ann.click("Play ", ann.card)
    expect(card.get_by_role("img")).to_be_in_viewport(ratio=1)
    tables[0].play("gm> say: A bell rings.")
    expect(ann.story.get_by_text("A bell rings.")).to_be_in_viewport()
    expect(card.get_by_role("img")).to_be_hidden()
    ann.post("I listen.")
    expect(card).to_have_count(0)
    for t, name in zip(tables[1:], games.NAMES, strict=True):
        sit(t, "ann", someone=ann).click("Play ", ann.card)
        expect(ann.card).not_to_contain_text("Pick a ready character")
        expect(card).to_have_count(0 if name == "balance" else 1)
        if name != "balance":
            assert ann.faults() == []
            ann.click("Got it")
            ann.page.reload()
            expect(ann.seated().page.locator(".first-visit")).to_have_count(0)
        ann.click("Menu")
        ann.click("How to play")
        expect(dialog.get_by_role("link", name="The whole rules")).to_be_in_viewport(ratio=1)
        expect(dialog.locator("h1")).to_be_in_viewport(ratio=1)
        assert not SYNTAX.search(dialog.inner_text())


def test_a_button_gets_no_typed_advice_and_a_typed_line_does(table, visitor):
    t = table("balance", "bo> take Wren")
    ann = visitor(t, "ann")
    pressed = {"verb": "conflict", "values": {"stakes": "cross"}, "key": "1"}
    said = [ann.post(f"/t/{t.name}/do", json=pressed).json()["said"] for _ in ("first", "repeated")]
    assert said == ["You have no character yet. Make one first, or pick a ready one."] * 2
    assert "“create”" in ann.post(f"/t/{t.name}/do", json={"line": "conflict: cross"}).json()["said"]
    burn = {"verb": "burn", "values": {"points": 1, "pool": "dharma"}}
    assert ann.post(f"/t/{t.name}/preview", json=burn).json()["said"] == "No conflict is waiting for your burn."


def test_an_evening_of_balance(table, sit):
    t = table("balance")
    ann, gm = sit(t, "ann", **SMALL), sit(t, "gm")

    def move(who, button, *texts, within=None):

        who.click(button, within or who.card)
        expect(who.form).not_to_be_empty()
        for box, text in zip(
            who.form.locator("textarea:visible, input:not([type]):visible").all(), texts, strict=False
        ):
            box.fill(text)
        who.send()

    def times_shown(text):
        return max(each.page.locator("main").inner_text().count(text) for each in (ann, gm))

    move(ann, "Make a character", "Pike", "A bargeman in debt")
    move(ann, "Open a conflict", "slip past the launch")
    move(gm, "Amend", "slip past the customs launch")
    t.play("gm> undo")
    for each in (ann, gm):
        expect(each.card).to_contain_text("slip past the launch")
    assert times_shown("slip past the launch") == 2
    move(ann, "Burn 3 Dharma", "the fog thickens\ntheir lamp is out")
    ann.reads(
        "Pike burns 3 Dharma for a success. That also buys two facts: “the fog thickens” and “their lamp is out”."
    )
    move(gm, "Narrate", "The fog closes in.")
    expect(ann.story.locator(".post .by strong").last).to_have_text("Referee")

    move(ann, "Open a conflict", "shoot the weir")
    for name in ("Burn 1 Dharma", "Burn 1 Karma"):
        expect(ann.card.get_by_role("button", name=name)).to_be_in_viewport(ratio=0.8)
    move(ann, "Burn 5 Dharma", "We sink like a stone.")
    move(ann, "Open a conflict", "keep the cargo dry")
    move(ann, "Burn 2 Karma")
    move(ann, "State a fact", "the tea is ruined")
    move(gm, "Narrate", "Brown water fills the hold.")

    gm.click("Narrated by the players", gm.board)
    gm.click("Send it back", gm.board)
    expect(gm.form.locator("input, textarea")).to_have_count(1)
    gm.form.locator("input, textarea").fill("that is a failure")
    gm.send()
    expect(ann.story.locator("li.struck.post")).to_contain_text("We sink like a stone.")
    move(ann, "Narrate", "We land upright.")

    move(gm, "Open a conflict", "find a berth")
    ann.click("Pass", ann.card)
    move(gm, "It is a failure", "Every door is shut.")
    move(ann, "Open one and burn", "talk my way in")
    move(gm, "Narrate", "She laughs, and shuts the door.")
    ann.reads("She laughs")
    assert not SYNTAX.search(ann.story.inner_text()) and "GM" not in ann.story.inner_text()
    assert ann.faults() == gm.faults() == []
