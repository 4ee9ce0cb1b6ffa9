"""A split party in the browser: each running scene is a thread, with its own story, unread count and draft."""

import re

import pytest
from playwright.sync_api import expect

from diceless.fronts.web.pages.visitors import table_url
from diceless.service.accounts.access import Access
from diceless.service.results import Request
from tests.fronts.web.pages.browsing import PHONE
from tests.fronts.web.pages.table.test_readers import CREW, who_read


@pytest.fixture
def t(table):
    return table("balance", CREW + "gm> scene The Inn: A low room.")


def tab(someone, name):
    return someone.page.locator("#threads").get_by_role("button", name=re.compile(f"^{name}"))


def shows(someone, name):
    expect(tab(someone, name)).to_have_attribute("aria-current", "true")
    expect(someone.story).not_to_have_attribute("aria-busy", "true")


def go(someone, name):
    tab(someone, name).click()
    shows(someone, name)


def wait_for_unread(t, someone, seat, count):
    def unread():
        return len(t.view(seat).unread(max(each.seen for each in Access(t.service).members(t.name, seat=t.seat(seat)))))

    for _ in range(300):
        if unread() == count:
            return
        someone.page.wait_for_timeout(50)
    assert unread() == count


def test_the_gm_runs_two_scenes_and_each_keeps_its_own(t, sit):
    gm, cy = sit(t, "gm", **PHONE), sit(t, "cy")
    expect(gm.page.locator("#threads")).to_be_hidden()
    t.play("gm> scene Cellar with ann: Casks.\ngm> scene Attic with bo: Rafters.")
    shows(gm, "Attic")
    gm.box.fill("The trunk is empty")
    t.play("ann> say: Who is there?\ncy> whisper gm: I follow them.\ncy> say: I wait.")
    gm.reads("I follow them.")
    expect(tab(gm, "The Inn")).to_have_accessible_name("The Inn, 1 unread")
    expect(gm.story).not_to_contain_text("Who is there?")

    go(gm, "Cellar")
    expect(tab(gm, "Attic")).to_have_accessible_name("Attic, private, with a draft")
    expect(gm.box).to_have_value("")
    expect(gm.readers).to_contain_text("Seen by ann and you, in Cellar")
    gm.reads("Who is there?")
    gm.post("A rat")
    gm.post("/npc Smuggler", "Story")
    gm.click("Open a conflict")
    gm.write("What is at stake", "find the hatch")
    gm.send()
    assert [who_read(t, words) for words in ("A rat", "Smuggler", "the hatch")] == [["gm", "ann"]] * 3

    gm.box.fill("It bites")
    gm.page.reload()
    shows(gm.seated(), "Cellar")
    expect(gm.box).to_have_value("It bites")
    go(gm, "Attic")
    expect(gm.box).to_have_value("The trunk is empty")
    expect(gm.card).to_contain_text("In Cellar: ")
    expect(gm.control("It is a success")).to_be_hidden()
    go(gm, "The Inn")
    expect(gm.story).not_to_contain_text("A rat")
    gm.post("Dawn breaks")
    assert who_read(t, "Dawn breaks") == ["gm", "ann", "bo", "cy"]
    assert not any("open table" in text for text in t.feed("gm")), "Moving adds nothing to the story"

    t.play("gm> scene Cellar close")  # Its entries join the story, and its draft is held.
    gm.reads("A rat")
    expect(gm.box).to_have_value("It bites")
    expect(gm.readers).to_contain_text("You began this for ann and you, in Cellar")
    gm.click("To bo and you, in Attic")
    shows(gm, "Attic")
    gm.click("Send")
    expect(gm.box).to_have_value("The trunk is empty")
    assert who_read(t, "It bites") == ["gm", "bo"]
    expect(cy.page.locator("#threads")).to_be_hidden()
    assert not any(word in "".join(cy.heard) for word in ("Cellar", "Attic", "Casks", "Smuggler"))


def test_reading_is_by_thread_on_every_device_however_long_another_grows(t, sit):
    t.play("gm> scene Cellar with ann: Casks.\ngm> say: Drip.")
    seats = t.seat("bo"), t.seat("gm")
    posts = [Request(t.name, seat, f"say: Line {n} of {seat}.") for n in range(70) for seat in seats]
    list(t.service.submit_all([*posts, *(Request(t.name, seats[0], f"say: Chatter {n}.") for n in range(150))]))
    ann = sit(t, "ann", **PHONE)
    shows(ann, "Cellar")
    expect(ann.story.get_by_text("Line 69 of 1.")).to_be_in_viewport()
    ann.click("Earlier")
    ann.reads("Drip.")
    expect(ann.page.locator("#earlier")).to_be_hidden()
    assert ann.story.locator("li:not(.divider)").count() == 74
    ann.click("Mark as read")
    public = t.view(None).feed.last
    wait_for_unread(t, ann, "ann", public)

    ann.click("Go to the newest")
    t.play("gm> say: A step.\ngm> say: Another.")
    ann.reads("Another.")
    go(ann, "The Inn")
    expect(ann.page.locator(".setting:not([hidden])")).to_contain_text("A low room.")
    ann.post("I call up the stairs")
    assert who_read(t, "the stairs") == ["gm", "ann", "bo", "cy"]
    t.play("gm> say: Unheard.")
    expect(tab(ann, "Cellar")).to_have_accessible_name("Cellar, private, 1 unread")
    wait_for_unread(t, ann, "ann", public + 1)
    ann.page.reload()
    shows(ann.seated(), "The Inn")
    expect(tab(ann, "Cellar")).to_have_accessible_name("Cellar, private, 1 unread")
    behind = re.search(r"\d+", ann.control("Catch up").text_content())[0]
    assert public - 15 < int(behind) <= public, "Those in view are not counted"
    ann.click("Mark as read")
    wait_for_unread(t, ann, "ann", 1)

    other = sit(t, "ann")
    expect(other.story.locator(".divider + li")).to_contain_text("Unheard.")
    expect(tab(other, "The Inn")).to_have_accessible_name("The Inn")
    wait_for_unread(t, other, "ann", 0)
    label = next(each.label for each in t.entries("ann") if each.body == f"Line 3 of {seats[0]}.")
    shows(other.open(f"{other.page.url}?at={label}").seated(), "The Inn")
    expect(other.story.locator(".linked")).to_be_in_viewport()
    other.click("Later")
    other.reads(f"Line 69 of {seats[0]}.")
    expect(other.story).not_to_contain_text("of 1.")


def test_what_i_did_or_have_seen_is_not_new_and_the_card_names_the_other_scene(t, sit):
    ann = sit(t, "ann", viewport={"width": 1280, "height": 1600})
    t.play("gm> conflict as Mira: find the hatch\ngm> scene Cellar with ann: Casks.\ngm> ask ann: Well?")
    shows(ann, "Cellar")
    expect(ann.card.get_by_text("At the open table:").first).to_be_visible()
    expect(ann.card.get_by_text("In Cellar:").first).to_be_hidden()
    go(ann, "The Inn")
    expect(ann.card.get_by_text("At the open table:").first).to_be_hidden()
    expect(ann.card.get_by_text("In Cellar:").first).to_be_visible()
    wait_for_unread(t, ann, "ann", 0)

    go(ann, "Cellar")
    ann.click("Pass keep your points")
    expect(ann.control("Pass keep your points")).to_be_hidden()
    t.play("gm> say: Drip.")  # Read marks are sent some seconds apart, so this reload comes before the next.
    ann.reads("Drip.")
    expect(tab(ann, "The Inn")).to_have_accessible_name("The Inn")
    ann.page.reload()
    shows(ann.seated(), "Cellar")
    expect(ann.story.locator(".divider")).to_have_count(0)
    expect(tab(ann, "The Inn")).to_have_accessible_name("The Inn")
    wait_for_unread(t, ann, "ann", 0)


def test_a_device_that_is_being_written_on_shows_its_own_scene_throughout(t, sit):
    t.play("gm> scene Attic with bo: Rafters.\ngm> npc Bat\ngm> bring Bat\ngm> scene Cellar with ann: Casks.")
    t.play("gm> npc Rat\ngm> bring Rat")
    gm = sit(t, "gm", **PHONE)
    header, stage = gm.page.locator("#scene"), gm.page.locator("#stage")
    shows(gm, "Cellar")
    side = gm.side.text_content()
    gm.box.fill("The casks")
    t.play("gm> enter Attic\nann> say: Hush.")  # As a tab on another device does.
    gm.reads("Hush.")
    expect(header).to_have_text("gm · Cellar")
    expect(stage.locator(".setting:not([hidden])")).to_contain_text("Casks.")
    assert gm.side.text_content() == side
    gm.click("Send")
    gm.reads("The casks")
    assert who_read(t, "The casks") == ["gm", "ann"] and t.view("gm").scene == "Cellar"
    gm.box.fill("And then")
    t.play("gm> enter Attic\nann> say: Down here.")
    gm.reads("Down here.")
    go(gm, "Attic")
    expect(header).to_have_text("gm · Attic")
    expect(stage.locator(".setting:not([hidden])")).to_contain_text("Rafters.")
    assert gm.side.text_content() != side


@pytest.mark.parametrize(
    ("game", "script"),
    [
        ("balance", "ann> create Ana: a scout\n{split}\ngm> conflict as Ana: find the hatch"),
        ("karma", "ann> take Nell Okafor\n{split}\nann> conflict with Law/Reason: find the hatch"),
        (
            "dharma",
            "ann> create Asha awake background Merchant: Right Speech, Right Mindfulness, Right View, Hatred\n"
            "gm> npc Keeper ignorant: Hatred, Scorn, Greed, Right View\n{split}\n"
            "ann> challenge raise against Keeper with Look to the Righteous: she asks",
        ),
    ],
    ids=lambda each: each[:7],
)
def test_the_board_names_the_scene_of_a_conflict(game, script, table, visitor):
    t = table(game, script.format(split="gm> scene Cellar with ann") + "\ngm> enter")
    page = visitor(t, "gm").get(table_url(t.name)).text
    assert '<span class="tag">In Cellar</span>' in page.partition('id="board"')[2]


def test_a_question_says_you_on_its_own_players_card(t, visitor):
    t.play("gm> ask ann: Well?\ngm> scene Cellar with ann")
    assert "At the open table: </span>The Referee asks you" in visitor(t, "ann").get(table_url(t.name)).text
    t.play("gm> scene Cellar close")
    own, other = (visitor(t, seat).get(table_url(t.name)).text for seat in ("ann", "bo"))
    assert "The Referee asks you" in own and "The Referee asks you" not in other


def test_whispering_does_not_follow_a_player_into_a_private_scene(t, sit):
    ann = sit(t, "ann", **PHONE)
    ann.box.focus()
    ann.page.get_by_label("Kind of post").select_option("whisper")
    ann.page.get_by_label("Whisper to").select_option("bo")
    ann.box.fill("Half a word")
    t.play("gm> scene Cellar with ann")
    tab(ann, "Cellar").click()
    expect(ann.box).to_have_attribute("placeholder", "Write in Cellar")
    tab(ann, "The Inn").click()
    expect(ann.box).to_have_value("Half a word")
    expect(ann.box).to_have_attribute("placeholder", "Whisper to bo")
