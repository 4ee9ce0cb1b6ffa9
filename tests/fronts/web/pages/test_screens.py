"""Every screen passes axe and fits its width. Set DICELESS_SHOTS to a folder to keep a picture of each."""

import os

import pytest
from playwright.sync_api import expect

from diceless.fronts.web.pages.visitors import table_url
from tests.fronts.web.pages.browsing import DESK, PHONE
from tests.pictures import upload

LOOKS = {"desk-light": DESK, "phone-dark": PHONE | {"color_scheme": "dark"}}
if FOLDER := os.environ.get("DICELESS_SHOTS"):
    LOOKS |= {"desk-dark": DESK | {"color_scheme": "dark"}, "phone-light": PHONE}


@pytest.fixture(params=LOOKS)
def look(request):
    return LOOKS[request.param] | {"reduced_motion": "reduce"}


@pytest.fixture
def check(request):
    faults = {}

    def screen(someone, name):
        if found := someone.faults():
            faults[name] = found
        if FOLDER:
            someone.page.screenshot(path=f"{FOLDER}/{request.node.callspec.id}-{name}.png")

    yield screen
    assert faults == {}


def check_panes(check, someone, name):
    check(someone, name)
    for pane in ("Scene", "Sheets") * someone.page.locator('.panes [value="middle"]').is_visible():
        someone.click(pane, someone.page.locator(".panes"))
        check(someone, f"{name}-{pane.lower()}")
        someone.click("Story", someone.page.locator(".panes"))


def test_getting_in(look, check, person, table, server):
    t = table("balance", "ann> create Mira: A pilot\nann> say: I cast off.")
    host, guest = person(**look).open(server.host_link), person(**look).open(server.url)
    check(guest, "welcome")
    host.click("All tables")
    host.click(f"Sit as GM at {t.name}")
    t.play("gm> conflict: cross before dawn\nann> burn 1 dharma")
    paths = {"home": "/", "new": "/new", "rules": "/rules/dharma", "code": "/seat", "sorry": "/t/none"}
    paths |= {"how-to-play": "/rules/balance/how-to-play", "orders": table_url(t.name, "/orders")}
    paths |= {"search": table_url(t.name, "/search", q="cast"), "people": table_url(t.name, "/people")}
    for name, path in paths.items():
        check(host.open(server.url + path), name)
    host.click("Invite players")
    check(guest.open(host.link()), "join")
    check(host, "link")
    host.click("Back to the table")
    host.seated().page.go_back()
    expect(host.page.get_by_role("button", name="Invite spectators")).to_be_visible()


def test_karma(look, check, table, sit):
    t = table("karma", "bo> take Tomas Reyk\ngm> npc Ferryman: good, karma 2\ngm> scene The Ferry: Mist, and *rain*.")
    ann, gm = sit(t, "ann", **look), sit(t, "gm", **look)
    check(ann, "newcomer")
    ann.click("Build")
    expect(ann.form.locator("output")).to_contain_text("Name five Traits")
    check(ann, "builder")
    ann.click("Close the form")
    t.play("""
        ann> take Nell Okafor
        bo> conflict against Ferryman with Swimming/Might: get across first
        gm> answer with Rowing/Might: leave him in the reeds
        gm> resolve
        gm> whisper ann: He is *lying*.
        bo> ooc: Your turn, @ann
        gm> conflict as Ferryman against Nell Okafor with Haggling/Charm: take her last coin
    """)
    ann.click("Answer Another way")
    expect(ann.form).not_to_be_empty()
    check(ann, "answer")
    check_panes(check, gm, "karma")
    gm.click("Actions", gm.page.locator("#composer-options"))
    expect(gm.page.locator("dialog")).to_be_visible()
    check(gm, "actions")
    gm.click("Who beats whom", gm.page.locator("#dialog"))
    gm.send()
    check(gm, "grid")


def test_balance(look, check, table, sit, server):
    t = table(
        "balance", "ann> take Odile Marsh\nbo> take Wren\ngm> conflict: pass the launch\nbo> burn 5 dharma: Done."
    )
    t.play("gm> conflict: open the lock\nann> burn 3 dharma: the geese sleep; the key is loose\ngm> conflict: land")
    check_panes(check, sit(t, "ann", **look), "balance")
    gm = sit(t, "gm", **look)
    gm.click("Narrate")
    expect(gm.form).not_to_be_empty()
    check(gm, "narrate")
    t.play("bo> pause")
    check(gm.open(server.url + table_url(t.name, "/as/2")), "view-as")


def test_dharma(look, check, table, sit):
    t = table("dharma", "ann> take Sumana\ngm> summon Flooded River auto")
    t.play("ann> challenge raise against Flooded River with Skillful Means: I read the current")
    gm, ann = sit(t, "gm", **look), sit(t, "ann", **look)
    expect(gm.card.locator(".shades")).to_be_attached()
    check(gm, "odds")
    gm.click("Fair: ")
    expect(ann.card.locator(".hand")).to_be_visible()
    check_panes(check, ann, "dharma")
    if ann.control("Whole hand").is_visible():
        ann.click("Whole hand")
        check(ann, "hand")
    ann.card.locator(".hand button", has_text="one of").first.click()
    expect(ann.form).not_to_be_empty()
    check(ann, "ways")


def test_a_split_party(look, check, table, sit):
    t = table("balance")
    t.now -= 9 * 86400
    _, picture = upload(t, "gm", "The ferry at dusk", "teal", (900, 500))
    t.play(f"""
        ann> take Odile Marsh
        bo> take Wren
        gm> scene The Drowned Mill: The wheel still turns.
        gm> summary: They found the miller's ledger, and left in a hurry when the water rose.
        gm> scene The Ferry at Harrow Reach: {picture} Mist lies on the river, and *someone* is counting oars.
        gm> write The miller's ledger: Three sacks.
        gm> share The miller's ledger
        gm> counter Lamp oil value 3
        gm> counter The toll-keeper wakes segments 6 value 2
        gm> counter The flood segments 8 value 5 hidden
        gm> scene The Toll House with bo: A stove ticks.
        gm> scene Under the Jetty with ann: Black water, and a ladder with three rungs left.
        gm> tick The toll
        ann> say: I feel along the piles for the chain.
        bo> say: I try the drawer.
        bo> whisper gm: Can I hear them from here?
        gm> conflict for Odile: free the skiff
    """)
    t.now += 9 * 86400
    gm = sit(t, "gm", **look)
    expect(gm.reply).to_contain_text("Where things stand")
    check(gm, "overview")
    gm.click("Close the reply")
    gm.box.fill("The chain is cold")
    gm.click("The Toll House", gm.page.locator("#threads"))
    gm.reads("I try the drawer.")
    check(gm, "thread")
    gm.click("The Ferry", gm.page.locator("#threads"))
    if gm.page.locator('.panes [value="middle"]').is_visible():
        gm.click("Scene", gm.page.locator(".panes"))
    expect(gm.page.locator("#stage img")).to_be_visible()
    gm.page.locator(".counter summary").last.click()
    check(gm, "stage")
    t.play('gm> prepare The Tower notes "Nobody is home." steps "say: A door bangs.": Wind, and nine hundred steps.')
    gm.click("Prepared scenes")
    gm.page.get_by_label("More for The Tower").click()
    check(gm, "prepared-scenes")
    gm.page.keyboard.press("Escape")
    gm.click("Past scenes")
    expect(gm.page.locator("#dialog")).to_contain_text("The Drowned Mill")
    check(gm, "index")


def test_where_things_stand_makes_way_for_a_new_move(table, sit):
    t = table("balance", "ann> take Wren")
    ann = sit(t, "ann", **PHONE)
    ann.click("Menu")
    ann.click("Where things stand")
    expect(ann.page.locator("#reply")).to_contain_text("Nobody")
    t.play("gm> conflict: cross the river")
    expect(ann.card.locator(".yours")).to_be_visible()
    expect(ann.page.locator("#reply")).to_be_hidden()
