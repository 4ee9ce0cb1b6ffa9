"""How the table page shares out the screen."""

import pytest
from playwright.sync_api import expect

from tests.fronts.web.pages.browsing import PHONE

SMALL = PHONE | {"viewport": {"width": 360, "height": 640}}
BIGGEST_PROMPTS = {
    "karma": """
        ann> take Nell Okafor
        gm> npc Ferryman: good, karma 2
        gm> conflict as Ferryman against Nell Okafor with Haggling/Charm lethal: take her last coin, and her coat too
        gm> conflict as Ferryman against Nell Okafor with Rowing/Might: leave her in the reeds
    """,
    "balance": """
        ann> take Odile Marsh
        gm> set Odile Marsh dharma 6 karma 4
        gm> conflict: pass the launch unseen, before the moon is up and the geese are awake
        gm> conflict: open the lock
    """,
    "dharma": """
        ann> take Sumana
        gm> summon Flooded River auto
        ann> challenge raise against Flooded River with Skillful Means: I read the current
        gm> number 0
    """,
}
AT_HAND = {
    "karma": ["Answer with Investigation"],
    "balance": ["Burn 1 Dharma", "Pass"],
    "dharma": ["Mend the Robe", "Whole hand", "Rest"],
}


def story_height(someone):
    return someone.page.locator("#scroll").bounding_box()["height"]


@pytest.mark.parametrize("game", BIGGEST_PROMPTS)
def test_on_a_small_phone_the_story_has_half_the_screen_and_the_card_folds(game, table, sit):
    t = table(game, BIGGEST_PROMPTS[game])
    ann = sit(t, "ann", **SMALL)
    expect(ann.box).to_be_in_viewport(ratio=1)
    expect(ann.control("Show the whole card")).to_be_visible()
    assert story_height(ann) >= 320
    for move in AT_HAND[game]:
        expect(ann.control(move, ann.card)).to_be_in_viewport(ratio=1)
    ann.click("Show the whole card")
    assert story_height(ann) < 320
    ann.click("Fold the card")
    expect(ann.card).to_be_hidden()
    expect(ann.page.locator("#fold")).to_contain_text("Your move")
    assert story_height(ann) > 450
    expect(ann.box).to_be_in_viewport(ratio=1)
    t.play("gm> pause")  # Something new is awaited, so the card shows again.
    expect(ann.card.locator(".paused")).to_be_in_viewport()
    assert story_height(ann) >= 320
    t.play("gm> resume\ngm> scene The Cellar with ann")
    expect(ann.page.locator("#threads")).to_be_visible()
    assert story_height(ann) >= 320


def clear_of_the_fade(someone, button):
    card, box = someone.card.bounding_box(), button.bounding_box()
    return card["y"] <= box["y"] and box["y"] + box["height"] <= card["y"] + card["height"] - 6


def test_in_a_private_scene_every_burn_is_in_view_though_i_have_been_writing(table, sit):
    t = table("balance", "ann> take Odile Marsh\ngm> set Odile Marsh dharma 6 karma 4\ngm> scene The Cellar with ann")
    ann = sit(t, "ann", **SMALL)
    ann.post("I lift the lantern.")
    expect(ann.readers).to_contain_text("in The Cellar")
    t.play("gm> deadline: 1 day\ngm> conflict: pass the launch unseen, before the moon is up")
    expect(ann.readers).to_be_hidden()
    assert story_height(ann) >= 320
    assert all(
        clear_of_the_fade(ann, ann.control(each, ann.card)) for each in ("Pass", "Burn 1 Dharma", "Burn 1 Karma")
    )
    ann.box.tap()
    expect(ann.readers).to_be_visible()
    t.play("gm> pause")
    expect(ann.card.locator(".paused")).to_be_visible()
    expect(ann.readers).to_be_visible()


def test_a_posts_menu_opens_in_view_at_the_storys_edge(table, sit):
    ann = sit(table("balance", "".join(f"bo> say: Post {n}.\n" for n in range(30))), "ann", **SMALL)
    post = ann.entry("Post 20.")
    post.locator(".by").evaluate("by => by.scrollIntoView({block: 'end'})")
    post.locator("summary").tap()
    expect(ann.control("Reply", post)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("title", ["Karma", "Balance", "Dharma"])
def test_a_samples_first_screen_has_few_controls_besides_the_move(title, person, server):
    me = person(newcomer=True, **SMALL).open(server.host_link)
    me.click(f"Try it: {title}")
    controls = me.seated().page.locator(
        ":is(a, button, select, textarea, summary):not(#story *, .yours *, .skip):visible"
    )
    names = controls.evaluate_all("all => all.map((each) => each.ariaLabel ?? each.textContent)")
    assert names == ["ann: switch seats", "Pause", "Menu", "Show the whole card", "Actions", "Your post"]
    assert story_height(me) >= 320
    me.click("ann: switch seats")
    me.click("bo", me.page.locator("#seats"))
    expect(me.control("bo: switch seats")).to_be_visible()


def test_each_width_has_tabs_for_just_the_panes_that_it_cannot_keep_in_view(table, sit):
    ann = sit(table("balance", "ann> take Wren"), "ann")
    tabs = ann.page.locator(".panes label:visible")
    for width, names in ((1360, ["Sheets"]), (1000, ["Scene", "Sheets"]), (360, ["Story", "Scene", "Sheets"])):
        ann.page.set_viewport_size({"width": width, "height": 700})
        expect(tabs).to_have_text([*names, "Notebook"])
        expect(tabs.first.locator("input")).to_be_checked()
        expect(ann.story).to_be_visible()


def test_view_as_shows_one_scene_at_a_time(table, sit):
    gm = sit(table("balance", "ann> say: Out here.\ngm> scene The Cellar with ann: Down there."), "gm")
    gm.click("View as ann")
    posts = gm.page.locator(".post:visible .said")
    expect(posts).to_have_text(["Down there."])
    gm.click("Open table", gm.page.locator("#threads"))
    expect(posts).to_have_text(["Out here."])


def test_on_a_phone_back_shows_the_story_and_a_lost_connection_leaves_no_dead_end(table, sit):
    t = table("balance", "ann> say: Hi\nbo> say: Hi\ngm> write Map: Lines.\ngm> scene Den with ann")
    gm = sit(t, "gm", **SMALL)
    tabs = gm.page.locator(".panes")
    gm.click("Sheets", tabs)
    gm.click("Scene", tabs)
    gm.click("Past scenes")
    expect(gm.page.locator("#dialog")).to_be_visible()
    gm.page.go_back()
    expect(gm.box).to_be_visible()
    expect(gm.page.locator("#dialog")).to_be_hidden()

    gm.click("Scene", tabs)
    gm.click("End the scene")
    expect(gm.form).to_contain_text("go back to the open table")
    expect(gm.form).not_to_contain_text("Start a scene")
    gm.page.evaluate("document.activeElement.blur()")
    gm.page.keyboard.press("Escape")  # Outside the form, this is the same request as Android's Back button.
    expect(gm.form).to_be_empty()

    gm.context.set_offline(True)
    gm.click("Notebook", tabs)
    expect(gm.page.locator("#notebook")).to_contain_text("could not be reached")
    gm.context.set_offline(False)
    expect(gm.control("Map", gm.page.locator("#notebook"))).to_be_visible()


def test_after_the_storys_tab_no_press_of_back_is_lost(table, sit):
    gm = sit(table("balance", "gm> write Map: Lines.\ngm> say: See the [[Map]]."), "gm", **SMALL)
    tabs, address = gm.page.locator(".panes"), gm.page.url
    for leave in lambda: gm.click("Sheets", tabs), lambda: gm.click("Map", gm.story):
        gm.open("about:blank").open(address).seated()
        leave()
        expect(gm.box).to_be_hidden()
        gm.click("Story", tabs)
        gm.page.evaluate("setTimeout(() => history.back())")
        gm.page.wait_for_url("about:blank")
