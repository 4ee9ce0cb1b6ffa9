"""A newcomer on a phone gets through each sample by pressing what is highlighted. DICELESS_SHOTS keeps pictures."""

import os
import re

import pytest
from playwright.sync_api import expect

from diceless import games
from diceless.service.adventures.samples import sample_contents
from tests.fronts.web.pages.browsing import PHONE

FOLDER = os.environ.get("DICELESS_SHOTS")
MOST_PRESSES = 400


def press(me, button):
    """Press it, send its form with only the required fields filled in, and wait until the card has moved on."""
    if button.get_attribute("href"):
        with me.page.expect_navigation():
            button.click()
        expect(me.seated().story.locator("li").last).to_be_in_viewport()
        expect(me.control("Catch up")).to_be_hidden()
        return
    pressed, asks = button.element_handle(), button.get_attribute("data-form") is not None
    button.click()
    if asks:
        expect(me.form).not_to_be_empty()
        for field in me.form.locator(":is(textarea, input:not([type]))[required]:visible").all():
            field.fill(field.input_value() or "As best we can")
        expect(me.form.locator(".primary")).to_be_in_viewport()
        me.send()
    pressed.wait_for_element_state("hidden")


@pytest.mark.parametrize("name", games.NAMES)
def test_the_highlighted_buttons_lead_to_the_last_line(name, person, server):
    game, me = games.load(name), person(newcomer=True, **PHONE).open(server.host_link)
    me.click(f"Try it: {game.title}")
    highlighted, end = me.seated().card.locator(".primary:visible"), me.story.get_by_text("That is the end.")
    pressed = []
    while len(pressed) < MOST_PRESSES:
        expect(highlighted.or_(end).first).to_be_visible()
        if end.count():
            break
        expect(highlighted).to_have_count(1)
        expect(highlighted).to_be_in_viewport(ratio=0.9)
        if FOLDER:
            me.page.screenshot(path=f"{FOLDER}/sample-{name}-{len(pressed):03}.png")
        pressed.append(highlighted.inner_text().strip())
        press(me, highlighted)
    expect(end).to_be_in_viewport()
    expect(me.story.locator("li").last).to_contain_text("That is the end.")
    starts = [at for at, label in enumerate(pressed) if label.startswith("Next: ")]
    assert [pressed[at] for at in starts] == [f"Next: {each.title}" for each in sample_contents(game).scenes[2:]]
    assert [pressed[at] for at in starts if at + 1 in starts] == [], "Nothing was played in these scenes."
    me.page.locator("#scene button").click()
    with me.page.expect_navigation():
        me.click("ann", me.page.locator("#seats"))
    expect(me.seated().card).not_to_contain_text("next scene")
    expect(highlighted).to_have_count(0)


@pytest.mark.parametrize("name", games.NAMES)
def test_no_hint_spells_out_a_command(name, table):
    verbs = "|".join(table(name).view("gm").grammar.commands)
    scenes = sample_contents(games.load(name)).scenes
    hints = [step for each in scenes for step in each.steps if step.startswith("ooc")] + [each.notes for each in scenes]
    assert hints and [hint for hint in hints if re.search(f'[“"]({verbs})\\b', hint)] == []
