"""The buttons and links on the story's entries."""

import pytest
from playwright.sync_api import expect

from tests.fronts.web.pages.browsing import PHONE

CREW = "ann> create Mira: A pilot\nbo> create Oskar: A cook\ncy> create Pike: A boy\n"
SEATS = ("gm", "ann", "bo", "cy")


@pytest.fixture
def t(table):
    return table("balance", CREW)


def reply(someone, to, text):
    someone.act_on(to, "Reply")
    someone.prose.fill(text)
    someone.send()


def readers(t, text):
    return [seat for seat in SEATS if any(each.body == text for each in t.entries(seat))]


def test_a_reply_goes_where_the_post_was(t, sit):
    t.play("""
        cy> say: On deck.
        gm> scene Cellar with ann
        gm> scene Attic with bo
        bo> ooc: Up here.
        ann> say: Down here.
    """)
    gm = sit(t, "gm", **PHONE)
    posts = {"Down here.": ["gm", "ann"], "Up here.": ["gm", "bo"], "On deck.": [*SEATS]}
    for thread, (to, seats) in zip(("Cellar", "Attic", "Open table"), posts.items(), strict=True):
        gm.click(thread, gm.page.locator("#threads"))
        reply(gm, to, f"To {len(seats)}, with {seats[-1]}")
        assert readers(t, f"To {len(seats)}, with {seats[-1]}") == seats


def test_a_reply_to_a_whisper_goes_to_all_who_were_in_it(t, sit):
    t.play("ann> whisper Oskar, cy: The key is mine.\nbo> whisper gm: I doubt her.\nbo> note: Buy rope.")
    bo = sit(t, "bo", **PHONE)
    expect(bo.control("Reply", bo.entry("The key"))).to_be_visible()
    for to, seats in {"The key": ["ann", "bo", "cy"], "I doubt": ["gm", "bo"], "Buy rope": ["bo"]}.items():
        reply(bo, to, f"For {seats[0]}")
        assert readers(t, f"For {seats[0]}") == seats


def test_a_scene_that_has_ended_takes_no_reply(t, sit):
    t.play("gm> say: Welcome.\ngm> scene Cellar with ann: It drips.")
    ann = sit(t, "ann")
    expect(ann.entry("It drips.").get_by_text("Reply")).to_have_count(1)
    t.play("gm> scene Cellar close")
    expect(ann.entry("It drips.").get_by_text("Reply")).to_have_count(0)
    expect(ann.entry("Welcome.").get_by_text("Reply")).to_have_count(1)


@pytest.mark.parametrize("post", ["I *never* said **that** <b>", "*" + "Never again. " * 20 + "No.*"])
def test_a_quote_shows_words_without_their_markup(t, sit, post):
    t.play(f"bo> say: {post}")
    ann = sit(t, "ann")
    ann.act_on("never", "Reply")
    ann.prose.fill("You did.")
    assert "*" not in ann.form.inner_text()
    ann.send()
    expect(ann.story.locator(".quote")).to_contain_text(f"Oskar {post.replace('*', '')[:50]}")


def test_word_of_an_edit_leads_to_the_post_which_shows_its_number(t, sit):
    t.play("bo> say: A slip.")
    label = t.entries("ann")[-1].label
    t.play("gm> say: Time passes.\n" * 70 + f"bo> edit {label}: Well said.")
    ann = sit(t, "ann", **PHONE)
    with ann.page.expect_navigation():
        ann.story.locator(".revision .quote").click()
    expect(ann.seated().story.locator(".linked")).to_contain_text("Well said.")
    expect(ann.story.get_by_text(f"entry {label}", exact=True)).to_be_in_viewport()


def test_words_in_the_tables_own_lines_are_edited_by_their_author_and_erased_by_the_gm(t, sit):
    t.play("gm> conflict: cross before dawn\nann> burn 3 dharma: the tide turns; the guard sleeps")
    ann, gm = sit(t, "ann", **PHONE), sit(t, "gm")
    expect(ann.entry("At stake").locator("summary")).to_have_count(0)

    def menu(someone, words):
        someone.entry(words).locator("summary").click()
        return someone.entry(words).get_by_role("group", name=words)

    ann.click("Edit", menu(ann, "the guard sleeps"))
    expect(ann.prose).to_have_value("the guard sleeps")
    ann.prose.fill("the guard snores")
    ann.send()
    gm.reads("the guard snores")
    tide = menu(gm, "the tide turns")
    expect(tide.get_by_role("button")).to_have_text(["Erase"])
    gm.click("Erase", tide)
    gm.send()
    expect(ann.story).not_to_contain_text("the tide turns")
    ann.reads("the guard snores")


def test_a_scenes_heading_is_edited_and_replies_still_reach_the_scene(t, sit):
    t.play("gm> scene Celar with ann: It drips.")
    gm = sit(t, "gm", **PHONE)
    gm.act_on("Celar", "Edit")
    gm.prose.fill("Cellar")
    gm.send()
    expect(gm.story.locator("h2")).to_contain_text("Cellar")
    reply(gm, "It drips.", "And drips.")
    assert readers(t, "And drips.") == ["gm", "ann"]
