"""A draft belongs to one thing, and is kept until it has arrived."""

import pytest
from playwright.sync_api import expect

from diceless.fronts.web.pages.visitors import table_url
from tests.fronts.web.pages.browsing import PHONE

CREW = "ann> create Mira: A pilot\nbo> create Oskar: A cook\n"


@pytest.fixture
def t(table):
    return table("balance", CREW)


def lose_an_answer(someone):
    """Nor can the page find out by itself what became of the command."""
    someone.page.route("**/arrived?*", lambda route: route.abort())
    someone.route_commands(lambda route: (route.fetch(), route.abort()), times=1)


@pytest.mark.parametrize("reloads", [False, True])
def test_the_page_sees_that_a_post_arrived_though_more_was_typed(t, sit, reloads):
    ann = sit(t, "ann")
    lose_an_answer(ann)
    ann.box.fill("Only once")
    ann.box.press("Enter")
    expect(ann.reply).to_contain_text("could not be reached")
    if reloads:
        ann.page.reload()
    ann.seated().box.fill("Only once!")
    ann.box.press("Enter")
    expect(ann.reply).to_contain_text("had arrived")
    expect(ann.box).to_have_value("!")
    assert str(t.feed("bo")).count("Only once") == 1


def test_a_post_that_never_arrived_is_sent_as_it_now_reads(t, sit):
    ann = sit(t, "ann")
    ann.route_commands(lambda route: route.abort(), times=1)
    ann.box.fill("Only once")
    ann.box.press("Enter")
    expect(ann.reply).to_contain_text("could not be reached")
    ann.post("Only once!")
    assert [text for text in t.feed("bo") if "Only once" in text] == ["Mira: Only once!"]


def test_a_command_whose_refusal_was_lost_can_be_put_right(t, sit):
    ann = sit(t, "ann")
    lose_an_answer(ann)
    ann.box.fill("/whisper Nobody: hush")
    ann.box.press("Enter")
    expect(ann.reply).to_contain_text("could not be reached")
    ann.post("/whisper bo: hush")
    assert "hush" in t.feed("bo")[-1]


def test_a_form_sees_that_it_arrived_though_more_was_typed(t, sit):
    ann = sit(t, "ann")
    ann.click("Open a conflict")
    ann.write("What is at stake", "cross")
    lose_an_answer(ann)
    ann.form.locator(".finish button").click()
    expect(ann.form.get_by_role("alert")).to_contain_text("could not be reached")
    ann.page.reload()
    ann.prose.fill("cross!")
    ann.form.locator(".finish button").click()
    expect(ann.form.get_by_role("alert")).to_contain_text("had already arrived")
    expect(ann.prose).to_have_value("cross!")
    ann.prose.fill("cross?")
    expect(ann.form.get_by_role("alert")).to_be_hidden()
    assert [card.stakes for card in t.view("gm").picture.conflicts] == ["cross"]


def test_each_rewrite_names_its_character_and_keeps_its_own_draft(t, sit):
    gm = sit(t, "gm")
    gm.under_sheet("Mira", "Rewrite")
    gm.prose.fill("A pilot without a boat")
    gm.click("Close the form")
    gm.under_sheet("Oskar", "Rewrite")
    expect(gm.form.get_by_role("heading")).to_contain_text("Oskar")
    expect(gm.prose).to_have_value("A cook")
    gm.prose.fill("A cook without a pot")
    gm.send()
    gm.under_sheet("Mira", "Rewrite")
    expect(gm.prose).to_have_value("A pilot without a boat")
    gm.click("Start again")
    expect(gm.prose).to_have_value("A pilot")


def test_choosing_another_thing_in_a_form_leaves_the_draft_with_the_first(t, sit):
    gm = sit(t, "gm")
    gm.act("Describe")
    gm.click("Mira", gm.form)
    expect(gm.prose).to_have_value("A pilot")
    gm.prose.fill("A pilot without a boat")
    gm.click("Oskar", gm.form)
    expect(gm.prose).to_have_value("A cook")
    gm.click("Mira", gm.form)
    expect(gm.prose).to_have_value("A pilot without a boat")
    gm.send()
    assert t.submit("ann", "sheet").data["description"] == "A pilot without a boat"


def test_two_narrations_and_two_burns_keep_their_own_drafts(t, sit):
    t.play("gm> conflict: cross\ngm> conflict: land\ngm> conflict: hide\nbo> burn 1 dharma #1\nbo> burn 1 dharma #2")
    gm, ann = sit(t, "gm"), sit(t, "ann")
    narrations = [gm.card.get_by_role("button", name="Narrate").nth(number) for number in (0, 1)]
    burns = [ann.control(f"Burn 2 {pool}") for pool in ("Dharma", "Karma")]
    t.play("gm> set Mira karma 3")
    for someone, buttons, titles in (gm, narrations, ("#1", "#2")), (ann, burns, ("2 Dharma", "2 Karma")):
        for starts_empty in True, False:
            for button, title in zip(buttons, titles, strict=True):
                button.click()
                expect(someone.form.get_by_role("heading")).to_contain_text(title)
                expect(someone.prose).to_have_value("" if starts_empty else f"For {title}")
                someone.prose.fill(f"For {title}")
                someone.page.keyboard.press("Escape")


def test_words_that_were_left_in_another_form_are_quoted_and_offered_until_they_are_used(t, sit):
    t.play("gm> conflict: cross\ngm> set Mira karma 3")
    ann = sit(t, "ann")
    ann.click("Burn 2 Dharma")
    ann.prose.fill("I row")
    ann.click("Close the form")
    ann.click("Burn 2 Karma")
    expect(ann.form.locator(".drafted")).to_contain_text("“I row”")
    ann.click("Use them here")
    ann.send()
    t.play("gm> undo")
    ann.click("Burn 2 Karma")
    expect(ann.prose).to_have_value("")
    expect(ann.form.locator(".drafted")).to_be_hidden()


def test_every_text_of_a_form_whose_conflict_has_ended_comes_back(table, sit):
    t = table("karma", "ann> take Nell Okafor\nbo> take Tomas Reyk\nann> conflict with Investigation/Intuition: climb")
    bo = sit(t, "bo", **PHONE)
    bo.click("Join beside")
    bo.write("What you get", "help her")
    bo.click("Add a post in character")
    bo.write("A post in character", "I hold the ladder")
    bo.click("Close the form")
    t.play("gm> cancel\nann> conflict with Investigation/Intuition: get down")
    expect(bo.page.locator("#story")).to_contain_text("get down")
    bo.click("Join beside")
    bo.click("Use them here")
    expect(bo.prose.last).to_have_value("I hold the ladder")
    bo.send()
    assert "help her" in str(t.feed("ann")) and "I hold the ladder" in str(t.feed("ann"))


@pytest.mark.parametrize("reloads", [False, True])
def test_a_lapsed_forms_words_can_be_posted_at_once_beside_another_draft(t, sit, reloads):
    t.play("gm> conflict: cross")
    ann = sit(t, "ann", **PHONE)
    ann.box.fill("Half a thought")
    ann.click("Burn 5 Dharma")
    ann.prose.fill("I dance across")
    expect(ann.form).to_contain_text("Seen by everyone")
    t.play("bo> burn 1 dharma")
    expect(ann.form).to_contain_text("The table has moved on")
    ann.page.reload() if reloads else ann.page.keyboard.press("Escape")
    expect(ann.seated().reply).to_contain_text("I dance across")
    expect(ann.form).to_be_empty()
    assert not ann.faults()
    expect(ann.page.locator("#newest")).to_be_hidden()
    ann.click("Make it a post")
    expect(ann.box).to_have_value("I dance across")
    expect(ann.reply).to_contain_text("will come back")
    ann.click("Send", ann.page.locator("#composer"))
    ann.reads("I dance across")
    expect(ann.box).to_have_value("Half a thought")
    ann.click("Menu")
    expect(ann.page.locator("#show-unsent")).to_be_hidden()


def test_words_left_in_a_private_scenes_form_are_in_the_menu_and_keep_their_readers(t, sit):
    t.play("gm> scene Cellar with ann\nann> conflict: hide")
    ann = sit(t, "ann", **PHONE)
    for button, words in ("Burn 2 Dharma", "a loose stone"), ("Burn 5 Dharma", "I hide the key"):
        ann.click(button)
        ann.prose.fill(words)
        expect(ann.form.locator(".readers")).to_contain_text("in Cellar")
        ann.click("Close the form")
    t.play("gm> cancel\ngm> scene Cellar close")
    ann.page.reload()
    ann.seated().click("Menu")
    ann.click("Unsent words")
    ann.reply.get_by_role("button", name="Discard").last.click()
    expect(ann.reply).not_to_contain_text("a loose stone")
    ann.click("Make it a post")
    ann.click("Send", ann.page.locator("#composer"))
    expect(ann.readers).to_contain_text("You began this for the Referee and you, in Cellar")
    assert "the key" not in str(t.feed("bo"))
    ann.click("To everyone")
    ann.click("Send", ann.page.locator("#composer"))
    ann.reads("I hide the key")


@pytest.mark.parametrize("whispered_to", ["ann", "ann, gm"])
def test_an_unsent_reply_to_a_whisper_reaches_its_readers_or_says_that_a_post_cannot(t, sit, whispered_to):
    t.play(f"bo> whisper {whispered_to}: Psst.")
    ann = sit(t, "ann", **PHONE)
    ann.click("Reply", ann.entry("Psst."))
    ann.prose.fill("I have the key")
    expect(ann.form.locator(".readers")).to_contain_text("Seen by bo")
    for button in "Close the form", "Menu", "Unsent words", "Make it a post":
        ann.click(button)
    if whispered_to != "ann":
        expect(ann.readers).to_contain_text("but a post cannot go to just those")
        return
    expect(ann.readers).to_have_text("Seen by bo and you.")
    ann.click("Send", ann.page.locator("#composer"))
    ann.reads("I have the key")
    assert "the key" in str(t.feed("bo")) and "the key" not in str(t.feed("gm"))


def test_words_come_back_to_their_own_field_and_outlast_starting_again(t, sit):
    t.play("gm> conflict: cross")
    ann = sit(t, "ann", **PHONE)
    ann.click("Burn 5 Dharma")
    ann.prose.fill("I dance across")
    ann.click("Close the form")
    t.play("gm> cancel")
    for _ in range(2):
        ann.click("Open one and burn")
        ann.click("Use them here")
        expect(ann.prose.last).to_have_value("I dance across")
        expect(ann.prose.first).to_have_value("")
        ann.page.reload()
        ann.click("Start again")
        expect(ann.prose.last).to_have_value("")
        ann.click("Close the form")


def test_another_database_at_the_same_address_neither_shows_nor_drops_nor_takes_these_words(t, server, sit):
    ann = sit(t, "ann")
    database = ann.page.locator("body").get_attribute("data-database")
    keys = [f"{table_url(name)} {t.seat('ann')}@other composer 1" for name in (t.name, "Elsewhere")]
    ann.page.evaluate("""keys => keys.forEach(key => localStorage[key] = '{"text": "PLUM"}')""", keys)
    with ann.page.expect_response("**/Elsewhere/story?*") as asked:
        ann.page.reload()
    expect(ann.seated().box).to_have_value("")
    assert asked.value.status == 404 and set(keys) <= set(ann.page.evaluate("Object.keys(localStorage)"))
    for named, status in (database, 200), ("other", 404):
        url = server.url + table_url(t.name, "/do", database=named)
        assert ann.context.request.post(url, data={"line": "ooc: hello"}).status == status


def test_an_edit_outlives_esc(t, sit):
    t.play("ann> say: I knock")
    ann = sit(t, "ann")
    ann.act_on("I knock", "Edit")
    ann.prose.fill("I knock, and wait")
    ann.page.keyboard.press("Escape")
    ann.act_on("I knock", "Edit")
    expect(ann.prose).to_have_value("I knock, and wait")
    ann.send()
    ann.reads("I knock, and wait")


def test_dharmas_builder_outlives_esc(table, sit):
    ann = sit(table("dharma", "ann> ooc: hello"), "ann", **PHONE)
    ann.click("Make a character")
    ann.write("The character's name", "Kanha")
    for choice in "Ignorant", "Bandit", "Doubt":
        ann.click(choice, ann.form)
    ticked = ann.form.locator(":checked").evaluate_all("all => all.map(each => each.value)")
    ann.page.keyboard.press("Escape")
    ann.click("Make a character")
    expect(ann.form.get_by_label("The character's name")).to_have_value("Kanha")
    assert ann.form.locator(":checked").evaluate_all("all => all.map(each => each.value)") == ticked
    ann.send()


def test_posting_from_a_second_tab_keeps_what_the_first_was_writing(t, sit):
    ann = sit(t, "ann")
    ann.box.fill("Half a long post")
    second = ann.context.new_page()
    second.goto(ann.page.url)
    box = second.get_by_label("Your post")
    expect(box).to_have_value("Half a long post")
    box.fill("A quick word")
    box.press("Enter")
    ann.reads("A quick word")
    ann.page.reload()
    expect(ann.box).to_have_value("Half a long post")


def test_the_folded_box_names_whom_it_whispers_to(t, sit):
    ann = sit(t, "ann", **PHONE)
    ann.box.focus()
    ann.page.get_by_label("Kind of post").select_option("whisper")
    ann.page.get_by_label("Whisper to").select_option("bo")
    ann.page.reload()
    assert ann.seated().box.get_attribute("placeholder") == "Whisper to bo"


@pytest.mark.parametrize("seat", ["gm", "ann"])
def test_an_open_form_gains_an_npc_who_enters(t, sit, seat):
    someone = sit(t, seat, **PHONE)
    someone.click("Open a conflict")
    someone.write("What is at stake", "cross")
    t.play("gm> npc Roake: A captain")
    expect(someone.form.locator('[value="Roake"]').first).to_be_attached()
    expect(someone.prose).to_have_value("cross")
    expect(someone.prose).to_be_focused()


def test_a_move_brings_the_newest_into_view_and_erasing_does_not(t, sit):
    t.play("ann> say: A slip\n" + "gm> ooc: Meanwhile\n" * 30)
    ann = sit(t, "ann", **PHONE)
    ann.act_on("A slip", "Erase")
    ann.send()
    expect(ann.story).not_to_contain_text("A slip")
    expect(ann.page.locator("#newest")).to_be_visible()
    ann.click("Open a conflict")
    ann.write("What is at stake", "cross")
    ann.send()
    expect(ann.story.locator("li").last).to_be_in_viewport()
