"""Each game from the host's link to a resolved conflict, by clicking alone."""

import pytest
from playwright.sync_api import expect

from tests.fronts.web.pages.browsing import PHONE


@pytest.fixture
def evening(person, server):
    """A GM makes a table and invites two players, one of them on a phone."""

    def gather(game):
        gm = person(newcomer=True).open(server.host_link)
        gm.click("New table")
        gm.write("The table's name", f"An evening of {game}")
        if game != "Karma":
            gm.click(game)
        gm.click("Create the table")
        gm.seated().click("Invite players")
        link = gm.link()
        gm.page.keyboard.press("Escape")
        players = person(newcomer=True), person(newcomer=True, **PHONE)
        for player, name in zip(players, ("Ann", "Bo"), strict=True):
            player.open(link).write("Your name", name)
            player.click("Take a seat")
            expect(player.seated().card).to_contain_text("Pick a ready character")
        return gm.seated(), *players

    return gather


def count(what, *people):
    """`pytest -s` shows the figures of docs/development.md."""
    clicks = sum(each.clicks for each in people)
    print(f"{what}: {clicks} clicks, {[each.clicks for each in people]}")
    return clicks


def fight(gm, *players):
    """Whoever is awaited plays their first card, or rests, until the combat is over."""
    for _ in range(40):
        mover = None
        while not mover and "over" not in gm.board.locator("h2").first.text_content():
            mover = next((each for each in players if each.card.locator(".yours .hand").count()), None)
            if not mover and (switch := gm.card.get_by_role("link", name="Switch to")).count():
                gm.clicks += 1
                with gm.page.expect_navigation():
                    switch.click()
                gm.seated()
        if not mover:
            return
        turn = mover.card.locator(".yours").get_attribute("data-key")
        cards = mover.card.locator(".yours .hand button:visible")
        move = cards.first if cards.count() else mover.control("Rest", mover.card)
        mover.clicks += 1
        asks = move.get_attribute("data-form") is not None
        move.click()
        if asks:
            expect(mover.form).not_to_be_empty()
            for how in mover.prose.all():
                how.fill("I keep calm, and act")
            mover.send()
        expect(mover.card.locator(f'.yours[data-key="{turn}"]')).to_have_count(0)
    pytest.fail("The combat did not end.")


def test_karma(evening):
    gm, ann, bo = evening("Karma")
    ann.click("Build")
    ann.write("The character's name", "Wren")
    ann.write("Who they are", "Wrestler turned guide")
    expect(ann.form.locator("output")).to_contain_text("Name five Traits")
    for number, trait in enumerate(("Wrestling", "Archery", "Herbs", "Wealth", "Lying"), 1):
        ann.clicks += 1
        ann.page.fill(f"#trait-{number}", trait)
    expect(ann.form.locator("output")).to_contain_text("Wealth Good (Merit)")
    ann.send()
    bo.click("Play Tomas")
    ann.reads("Tomas Reyk")

    ann.click("Open a conflict")
    ann.write("What you get", "throw him out of the ring")
    ann.click("Tomas Reyk", ann.form)
    expect(ann.form.locator("output")).to_contain_text("Outstanding Wrestling and Excellent Might")
    ann.send()
    bo.click("Answer with")
    bo.write("What you get", "send her home")
    bo.send()
    gm.click("Resolve")
    for each in gm, ann, bo:
        each.reads("wins")
    expect(gm.board.locator(".ladder .tied")).to_contain_text(["Trait", "Attribute", "Pool"])
    expect(gm.board.locator(".ladder .decided")).to_contain_text("Coin")
    assert count("Karma with a new character", gm, ann, bo) <= 20


def test_balance(evening):
    gm, ann, bo = evening("Balance")
    ann.click("Make a character")
    ann.form.locator("input").first.fill("Mira")
    ann.clicks += 1
    ann.prose.fill("A river pilot\nwho owes money")
    ann.send()
    expect(ann.entry("A river pilot").locator(".said:not(:has(strong))")).to_be_visible()
    bo.click("Play Wren")
    gm.click("Open a conflict")
    gm.prose.fill("cross before dawn")
    gm.send()
    expect(bo.card).to_contain_text("Your move")

    ann.click("Burn 2 Dharma")
    expect(ann.form.locator("output")).to_contain_text("leaves 8 Dharma")
    ann.write("Your fact", "the ferry’s rope holds")
    ann.send()
    gm.click("Narrate")
    expect(gm.form).to_contain_text("the ferry’s rope holds")
    gm.prose.fill("The rope holds, and you are **over**.")
    gm.send()
    for each in gm, ann, bo:
        expect(each.story.locator("strong", has_text="over")).to_be_visible()
    expect(ann.board.get_by_role("img", name="8 Dharma, 2 Karma")).to_be_visible()
    assert count("Balance with a new character", gm, ann, bo) <= 20


def test_dharma(evening):
    gm, ann, bo = evening("Dharma")
    ann.click("Make a character")
    ann.write("The character's name", "Asha")
    ann.click("Merchant", ann.form)
    expect(ann.form.locator("output")).to_contain_text("Gear:")
    ann.send()
    bo.click("Play Tissa")
    gm.click("Summon")
    gm.click("Flooded River", gm.form)
    gm.send()

    expect(ann.side).to_contain_text("Flooded River")
    ann.click("Start a challenge")
    ann.write("What your character does", "I read the current")
    ann.click("Tissa", ann.form.get_by_role("group", name="Allies"))
    expect(ann.form.locator("output")).to_contain_text("Asha and Tissa push for 15")
    ann.send()
    bo.click("Agree")
    expect(gm.card.locator(".shades span")).to_have_count(29)
    gm.click("Easy: ")
    gm.reads("sets the number")
    assert count("Dharma with a new character, to the first turn", gm, ann, bo) <= 20
    fight(gm, ann, bo)
    expect(bo.board).to_contain_text("Combat #1, over")
    count("Dharma with a new character", gm, ann, bo)


def test_trying_karma_takes_six_clicks(person, server):
    me = person(newcomer=True).open(server.host_link)
    me.click("Try it: Karma")
    me.seated().click("Answer with")
    me.write("What you get", "board dry")
    me.click("Willpower", me.form)
    me.send()
    me.click("Switch to GM")
    me.seated().click("Resolve")
    me.reads("Nell Okafor wins")
    assert count("Karma, Try it", me) <= 6


def test_trying_balance_takes_six_clicks(person, server):
    me = person(newcomer=True).open(server.host_link)
    me.click("Try it: Balance")
    me.seated().click("Burn 1 Dharma")
    me.send()
    me.click("Switch to GM")
    me.seated().click("Narrate")
    me.prose.fill("The launch turns away.")
    me.send()
    me.reads("The launch turns away.")
    assert count("Balance, Try it", me) <= 6


def test_trying_dharma_takes_six_clicks(person, server):
    me = person(newcomer=True).open(server.host_link)
    me.click("Try it: Dharma")
    fight(me.seated(), me)
    me.reads("Sumana wins outright")
    assert count("Dharma, Try it", me) <= 6
    me.click("Go on as the ")
    expect(me.seated().card).to_contain_text("Next:")


def test_one_person_can_practise_dharma(person, server):
    me = person(newcomer=True).open(server.host_link)
    me.click("Practise alone")
    fight(me.seated(), me)
    expect(me.card).to_contain_text("Practise against")
    count("Dharma alone", me)
