"""Whatever is written on the page says who will see it, and reaches nobody else."""

import re

import pytest
from playwright.sync_api import expect

from tests.fronts.web.pages.browsing import PHONE

CREW = "ann> create Mira: A pilot\nbo> create Oskar: A cook\ncy> create Pike: A guard\n"


@pytest.fixture
def t(table):
    return table("balance", CREW + "gm> scene Cellar with ann")


def who_read(t, words):
    return [seat for seat in ("gm", "ann", "bo", "cy") if any(words in text for text in t.feed(seat))]


def submit(someone, form="#composer"):
    someone.page.locator(f"{form} .primary").click()
    expect(someone.page.locator("[aria-busy]")).to_have_count(0)


def press_enter_again_and_again(someone):
    for _ in range(3):
        someone.page.keyboard.press("Enter")
        expect(someone.page.locator("[aria-busy]")).to_have_count(0)


@pytest.mark.parametrize("reloads", [False, True])
@pytest.mark.parametrize("typed", ["I hide the key", "/say: I hide the key"])
def test_a_post_whose_scene_has_ended_is_held_until_its_writer_chooses(t, sit, reloads, typed):
    ann = sit(t, "ann", **PHONE)
    expect(ann.readers).to_contain_text("Seen by the Referee and you, in Cellar")
    ann.box.fill(typed)
    t.play("gm> scene Cellar close")
    ann.reads("Cellar ends")
    if reloads:
        ann.page.reload()
    submit(ann.seated())
    expect(ann.readers).to_contain_text("You began this for the Referee and you, in Cellar")
    expect(ann.box).to_have_value(typed)
    assert who_read(t, "the key") == [] and ann.faults() == []
    ann.click("To everyone")
    submit(ann)
    expect(ann.box).to_have_value("")
    assert who_read(t, "the key") == ["gm", "ann", "bo", "cy"]


@pytest.mark.parametrize("reloads", [False, True])
def test_words_from_a_private_scenes_form_are_held_in_another_form(t, sit, reloads):
    t.play("gm> conflict: search")
    ann = sit(t, "ann", **PHONE)
    ann.click("Burn 2 Dharma")
    expect(ann.form).to_contain_text("in Cellar")
    ann.prose.fill("I hide the key")
    ann.click("Close the form")
    t.play("gm> cancel\ngm> scene Cellar close")
    ann.click("Open one and burn")
    ann.click("Use them here")
    expect(ann.prose.last).to_have_value("I hide the key")
    if reloads:
        ann.page.reload()
    ann.write("What is at stake", "get out")
    ann.write("How many points", "2")
    submit(ann, "#form")
    expect(ann.form).to_contain_text("You began this for the Referee and you, in Cellar")
    press_enter_again_and_again(ann)
    assert who_read(t, "the key") == []
    ann.click("To everyone")
    ann.send()
    assert who_read(t, "the key") == ["gm", "ann", "bo", "cy"]


def test_a_post_is_held_if_its_scene_ends_while_it_is_on_its_way(t, sit):
    ann = sit(t, "ann")
    ann.route_commands(lambda route: (t.play("gm> scene Cellar close"), route.continue_()), times=1)
    ann.box.fill("I hide the key")
    submit(ann)
    expect(ann.readers).to_contain_text("Choose who will see it")
    press_enter_again_and_again(ann)
    expect(ann.box).to_have_value("I hide the key")
    assert who_read(t, "the key") == []
    ann.click("To you alone")
    submit(ann)
    assert who_read(t, "the key") == ["ann"]


def test_the_gms_post_stays_in_its_scene_when_another_device_steps_out(t, sit):
    gm = sit(t, "gm")
    gm.box.fill("The key is brass")
    t.play("gm> scene")
    gm.reads("back at the open table")
    gm.box.press("Enter")
    expect(gm.box).to_have_value("")
    assert who_read(t, "brass") == ["gm", "ann"]


def test_a_post_is_held_when_someone_joins_its_scene(t, sit):
    ann = sit(t, "ann")
    ann.box.fill("I hide the key")
    t.play("gm> scene Cellar with bo")
    ann.reads("Only ann, bo and the Referee")
    submit(ann)
    assert who_read(t, "the key") == []
    ann.click("To bo, the Referee and you")
    submit(ann)
    assert who_read(t, "the key") == ["gm", "ann", "bo"]


def test_a_public_post_does_not_take_a_player_out_of_her_scene(t, sit):
    ann = sit(t, "ann")
    t.play("bo> say: Where is Mira?")
    expect(ann.control("Open table, ")).to_be_visible()
    ann.post("I keep still")
    assert who_read(t, "keep still") == ["gm", "ann"]


def test_a_whisper_to_a_character_who_has_changed_hands_is_held(t, sit):
    ann = sit(t, "ann")
    ann.page.get_by_label("Kind of post").select_option("whisper")
    ann.page.get_by_label("Whisper to").select_option("Oskar")
    ann.box.fill("Trust nobody")
    expect(ann.readers).to_contain_text("Seen by bo and you")
    t.play("gm> give Oskar to cy")
    submit(ann)
    expect(ann.readers).to_contain_text("You began this for bo and you")
    assert who_read(t, "Trust nobody") == []


def test_a_form_whose_scene_has_ended_is_held_also_when_it_is_reopened(t, sit):
    ann = sit(t, "ann", **PHONE)
    ann.click("Open a conflict")
    ann.write("What is at stake", "steal the key")
    expect(ann.form).to_contain_text("Seen by the Referee and you, in Cellar")
    ann.click("Close the form")
    t.play("gm> scene Cellar close")
    ann.reads("Cellar ends")
    ann.click("Open a conflict")
    ann.prose.press_sequentially("s")
    submit(ann, "#form")
    assert who_read(t, "steal") == [] and ann.faults() == []
    ann.click("To everyone", ann.form)
    ann.send()
    assert who_read(t, "steal") == ["gm", "ann", "bo", "cy"]


def new_scene(gm):
    gm.click("New scene")
    gm.click("bo", gm.form)
    expect(gm.form).to_contain_text("Seen by bo and you")
    gm.write("The scene's name", "Attic")
    gm.write("Set the scene", "A trunk creaks")
    gm.page.keyboard.press("Escape")


def test_a_new_scene_comes_back_whole_and_says_who_will_see_it(t, sit):
    gm = sit(t, "gm")
    new_scene(gm)
    gm.click("New scene")
    expect(gm.control("bo", gm.form)).to_be_checked()
    expect(gm.form).to_contain_text("Seen by bo and you, in Attic")
    gm.send()
    assert who_read(t, "trunk") == ["gm", "bo"]


def test_a_new_scene_whose_tick_cannot_come_back_is_held(t, sit):
    gm = sit(t, "gm")
    new_scene(gm)
    t.play("gm> seat bo spectator")
    gm.click("New scene")
    submit(gm, "#form")
    expect(gm.form).to_contain_text("You began this for bo and you, in Attic")
    assert who_read(t, "trunk") == []


def test_prose_that_was_written_for_a_scene_is_held_if_a_choice_would_make_it_public(t, sit):
    gm = sit(t, "gm")
    gm.click("Open a conflict")
    expect(gm.form).to_contain_text("Seen by ann and you, in Cellar")
    gm.write("What is at stake", "steal the key")
    gm.click("Oskar", gm.form)
    submit(gm, "#form")
    expect(gm.form).to_contain_text("Choose who will see it")
    assert who_read(t, "steal") == []


def test_karmas_conflict_never_starts_from_a_hidden_npc(table, sit):
    t = table("karma", "ann> ooc: hello\ngm> npc Villain hidden: excellent")
    gm = sit(t, "gm")
    gm.click("Open a conflict")
    expect(gm.control("Villain hidden", gm.form)).not_to_be_checked()
    gm.click("Close the form")
    t.play("gm> npc Clerk: poor\ngm> npc Heir hidden: good")
    gm.reads("Heir")
    gm.click("Open a conflict")
    who = gm.form.get_by_role("group", name="Who acts")
    expect(gm.control("Clerk", who)).to_be_checked()
    gm.click("Heir hidden", who)
    expect(gm.form).to_contain_text("Seen by everyone. This reveals the hidden Heir to them.")


def test_dharmas_challenge_and_join_never_start_from_a_hidden_npc(table, sit):
    t = table("dharma", "ann> take Sumana\ngm> summon Naga Queen\ngm> npc Shade ignorant hidden: Hatred")
    gm = sit(t, "gm")
    gm.click("Start a challenge")
    who = gm.form.get_by_role("group", name="Who starts it")
    expect(gm.control("Naga Queen", who)).to_be_checked()
    gm.click("Sumana", who)
    expect(gm.form.locator("output")).to_contain_text("Sumana pushes for 15, and Naga Queen for -15")
    gm.click("Shade hidden", gm.form.get_by_role("group", name="Against"))
    expect(gm.form).to_contain_text("This reveals the hidden Shade")
    t.play("gm> challenge lower against party with Violence as Naga Queen: it hails\ngm> number 0")
    assert "Shade" not in str([prompt.offers for prompt in t.view("gm").prompts])


def test_the_composer_speaks_as_a_hidden_npc_only_when_asked_each_time(t, sit):
    t.play("gm> npc Ghost hidden")
    gm = sit(t, "gm")
    gm.page.get_by_label("Speak as").select_option("Ghost")
    expect(gm.readers).to_contain_text("This reveals the hidden Ghost")
    gm.post("Boo")
    expect(gm.page.get_by_label("Speak as")).to_have_value("")


def test_a_form_names_its_true_readers_before_its_words_are_valid(table, sit):
    t = table("karma", "ann> take Nell\nbo> take Tomas\ngm> scene Cellar with bo")
    gm = sit(t, "gm")
    gm.under_sheet("Nell Okafor", "Edit")
    expect(gm.form.locator("output")).to_contain_text("Nothing has been changed")
    expect(gm.form.locator(".readers")).to_contain_text("Seen by everyone")
    gm.form.get_by_label("Might").select_option("Poor")
    gm.send()
    assert "cy" in who_read(t, "The GM edits Nell")


def test_a_death_in_a_private_scene_is_marked_there_and_time_passes_only_after_a_warning(table, sit):
    t = table("dharma", "ann> take Sumana\nbo> ooc: hello\ngm> scene Cave with ann")
    gm, bo = sit(t, "gm", **PHONE), sit(t, "bo")
    t.play("gm> set Sumana dead")
    gm.click("Let 49 days pass")
    expect(gm.page.locator("#form-readers")).to_contain_text("Seen by everyone")
    assert who_read(t, "49 days pass") == []
    gm.send()
    bo.reads("49 days pass")
    expect(bo.side.locator("summary")).to_have_text("Sumana ann")
    gm.click("Sheets")
    expect(gm.side.locator("summary").first).to_have_text("Sumana Dead ann")


@pytest.mark.parametrize(
    ("script", "verb"), [("", "evening"), ("gm> prepare Dawn: It is light.", "Dawn"), ("gm> evening", "award")]
)
def test_the_referees_buttons_for_the_whole_table_open_a_form_in_a_private_scene(t, visitor, script, verb):
    def opens_form():
        buttons = re.findall("<button[^>]*data-offer[^>]*>", visitor(t, "gm").get(f"/t/{t.name}").text)
        return all("data-form" in each for each in buttons if verb in each)

    t.play(f"gm> rule grow-every 1\n{script}")
    assert opens_form()
    t.play("gm> scene Cellar close")
    assert not opens_form()
