"""The table page in a browser: nothing typed is lost, nothing is doubled, and nothing goes to the wrong reader."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from diceless.fronts.web.pages.visitors import table_url
from diceless.service.accounts.access import Access
from diceless.service.results import Request
from tests.fronts.web.pages.browsing import PHONE
from tests.servers import Server, free_port
from tests.support import Sitting

CREW = "ann> create Mira: A pilot\nbo> create Oskar: A cook\n"
HIDE = "Object.defineProperty(document, 'hidden', {value: true}); document.hasFocus = () => false"


@pytest.fixture
def t(table):
    return table("balance", CREW)


def seqs(someone):
    return someone.story.locator("[data-seq]").evaluate_all("all => all.map(each => Number(each.dataset.seq))")


def read_to_the_end(t, ann):
    for _ in range(300):
        if Access(t.service).members(t.name)[0].seen == t.view("ann").feed.last:
            return
        ann.page.wait_for_timeout(50)
    pytest.fail("The read mark did not move.")


def test_drafts_outlive_a_reload_and_other_peoples_actions(t, sit):
    t.play("gm> conflict: cross before dawn")
    ann = sit(t, "ann", **PHONE)
    ann.box.fill("Half a post")
    ann.click("Burn 2 Dharma")
    ann.write("Your fact", "the ferry’s rope holds")
    t.play("gm> award Mira")
    expect(ann.board).to_contain_text("11")
    expect(ann.prose).to_be_focused()
    ann.page.reload()
    expect(ann.prose).to_have_value("the ferry’s rope holds")
    ann.send()
    expect(ann.box).to_have_value("Half a post")
    expect(ann.card).to_contain_text("9 Dharma")
    assert t.view("gm").picture.conflicts[0].facts == ("the ferry’s rope holds",)


def test_reopening_shows_each_post_once_under_a_divider(t, sit, server):
    ann = sit(t, "ann")
    for number in range(3):
        read_to_the_end(t, ann)
        ann.open(server.url)
        t.play(f"bo> say: Post {number}")
        ann.page.reload()
        expect(ann.page.get_by_text("1 unread")).to_be_visible()
        ann.click(t.name)
        expect(ann.seated().story.locator(".divider + li")).to_contain_text(f"Post {number}")
    assert seqs(ann) == list(range(1, t.view("ann").feed.last + 1))


def test_it_catches_up_after_the_server_was_down(tmp_path, person):
    t, port, ann = Sitting("balance", db=tmp_path / "db"), free_port(), person()
    t.play(CREW + "bo> say: A slip of the tongue")
    with Server(tmp_path / "db", port=port) as server:
        ann.open(f"{server.url}/seat/{Access(t.service).code(t.name, 2)}").click("Take my seat")
        ann.seated()
    expect(ann.page.get_by_text("The connection is lost")).to_be_visible()
    ann.box.fill("Is anyone there?")
    ann.box.press("Enter")
    expect(ann.reply).to_contain_text("could not be reached")
    t.play("bo> edit: Well said\n" + "gm> ooc: Meanwhile\n" * 250 + "gm> conflict: cross before dawn")
    with Server(tmp_path / "db", port=port):
        expect(ann.card).to_contain_text("Your move")
        ann.box.press("Enter")
        ann.reads("Is anyone there?")
        expect(ann.story).not_to_contain_text("A slip of the tongue")
        expect(ann.page.get_by_text("The connection is lost")).to_be_hidden()
    assert seqs(ann) == list(range(1, t.view("ann").feed.last + 1))


def test_a_post_whose_answer_was_lost_is_not_sent_twice(t, sit):
    ann = sit(t, "ann")
    ann.page.route("**/arrived?*", lambda route: route.abort())
    ann.route_commands(lambda route: (route.fetch(), route.abort()), times=1)
    ann.box.fill("Only once")
    ann.box.press("Enter")
    expect(ann.reply).to_contain_text("could not be reached")
    ann.box.press("Enter")
    expect(ann.box).to_have_value("")
    assert t.feed("bo").count("Mira: Only once") == 1


def test_a_repeated_press_acts_once_and_another_made_meanwhile_is_served(t, sit):
    t.play("gm> rule grow-every 3")
    gm, held = sit(t, "gm"), []
    gm.control("Mark an evening").dblclick(delay=150)
    gm.post("Done")
    assert sum("as played" in each.body for each in t.entries("ann")) == 1

    gm.route_commands(lambda route: held.append(route), times=1)
    for name in ("Mark an evening", "Add an NPC", "Mark an evening"):
        gm.click(name)
    while not held:
        gm.page.wait_for_timeout(20)
    held[0].continue_()
    expect(gm.form).to_contain_text("Add an NPC")
    assert sum("as played" in each.body for each in t.entries("ann")) == 2


def test_a_tap_for_a_character_who_has_just_been_taken_does_not_take_the_next(table, sit):
    t = table("karma")
    bo = sit(t, "bo", **PHONE)
    takes = bo.card.locator("""[data-offer*='"take"']""")
    wanted = takes.filter(has_text="Nell Okafor")
    box = wanted.bounding_box()
    animations = bo.context.new_cdp_session(bo.page)
    animations.send("Animation.setPlaybackRate", {"playbackRate": 0})
    t.play("ann> take Nell Okafor")
    expect(wanted).to_have_count(0)
    bo.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    bo.post("/ooc: Too slow")
    assert "bo plays" not in str(t.feed("ann"))
    animations.send("Animation.setPlaybackRate", {"playbackRate": 1})
    takes.first.click()
    bo.reads("bo plays")


def test_a_card_says_when_anothers_burn_may_decide_first(t, sit):
    t.play("gm> conflict: cross")
    ann = sit(t, "ann", **PHONE)
    expect(ann.card).to_contain_text("How does it go for Mira? The first burn decides for all.")
    t.play("gm> cancel\ngm> conflict for Mira: land")
    expect(ann.card).to_contain_text("land")
    expect(ann.card).not_to_contain_text("first burn")


def test_a_stale_move_is_refused_kindly_and_keeps_its_prose(t, sit):
    t.play("gm> conflict: cross before dawn")
    ann = sit(t, "ann")
    ann.click("Burn 2 Dharma")
    ann.write("Your fact", "the moon is out")
    t.play("bo> burn 1 dharma\ngm> narrate: You cross.\ngm> conflict: land unseen")
    expect(ann.form.get_by_role("alert")).to_contain_text("The table has moved on since you opened this")
    ann.form.locator(".finish button").click()
    expect(ann.form.get_by_role("alert")).to_contain_text("nothing was done")
    assert t.view("ann").picture.scales[0].dharma == 10
    ann.page.reload()
    expect(ann.seated().reply).to_contain_text("the moon is out")
    expect(ann.card).to_contain_text("land unseen")
    ann.click("Burn 3 Dharma")
    ann.click("Use them here")
    expect(ann.prose).to_have_value("the moon is out")


def test_two_allies_who_agree_at_once_both_count(table, sit):
    t = table("dharma", "ann> take Sumana\nbo> take Tissa\ncy> take Bhadda\ngm> summon Flooded River")
    t.play("ann> challenge raise against Flooded River beside Tissa, Bhadda with Skillful Means: I wade in")
    allies = sit(t, "bo"), sit(t, "cy")
    held = []
    for ally in allies:  # Both are pressed before either arrives.
        ally.route_commands(lambda route: held.append(route))
        with ally.page.expect_request("**/do?*"):
            ally.click("Agree")
    while len(held) < 2:
        allies[0].page.wait_for_timeout(20)
    for route in held:
        route.continue_()
    for ally in allies:
        expect(ally.card).to_contain_text("The starting number is still to be set")


def test_completion_and_whispers_reach_only_whom_they_name(table, sit):
    t = table("balance", "ann> create Mira: a\nbo> create Old: b\ncy> create Old Tenzin: c")
    t.play("gm> npc Ox-Head 1\ngm> npc Ox-Head 2")
    ann = sit(t, "ann")
    offered = ann.page.locator("#completions")
    ann.box.fill("/whisper Old T")
    expect(offered).to_have_text("Old Tenzin")
    ann.box.press("Tab")
    ann.box.press_sequentially(": hush")
    ann.box.press("Enter")
    ann.reads("hush")
    ann.box.fill("/whisper Nobody: a secret")
    ann.box.press("Enter")
    expect(ann.reply).to_contain_text("Nobody")
    expect(ann.box).to_have_value("/whisper Nobody: a secret")
    assert [seat for seat in ("gm", "bo", "cy") if re.search("hush|secret", str(t.feed(seat)))] == ["cy"]

    for name in "Ox-Head 1", "Ox-Head 2":
        ann.box.fill("/sheet ox")
        expect(offered.get_by_role("button")).to_have_text(["Ox-Head 1", "Ox-Head 2"])
        ann.click(name, offered)
        ann.box.press("Enter")
        expect(ann.reply.get_by_role("heading")).to_have_text(name)


def test_a_whisper_to_someone_who_has_left_goes_to_nobody_else(t, sit):
    ann = sit(t, "ann")
    ann.page.get_by_label("Kind of post").select_option("whisper")
    ann.page.get_by_label("Whisper to").select_option("bo")
    t.play("gm> remove bo")
    expect(ann.page.get_by_label("Whisper to")).to_have_value("")


def test_editing_quoting_erasing_and_filters(t, sit):
    ann, bo = sit(t, "ann"), sit(t, "bo")
    ann.post("I knock *twice*.")
    ann.post("Back soon", "Table talk")
    bo.act_on("I knock", "Reply")
    bo.prose.fill("Who is there?")
    bo.send()
    ann.act_on("I knock", "Edit")
    expect(ann.prose).to_have_value("I knock *twice*.")
    ann.prose.fill("I knock thrice.")
    ann.send()
    expect(bo.story.locator(".post .quote")).to_have_text("Mira I knock thrice.")
    expect(bo.story.locator("li", has_text="I knock").first).to_contain_text("edited")
    bo.click("Menu")
    bo.click("Show the filters")
    bo.click("Talk")
    expect(bo.story.locator("li:visible")).to_contain_text(["Back soon"])
    expect(bo.story.locator("li:visible")).to_have_count(1)
    ann.act_on("I knock", "Erase")
    ann.send()
    bo.reads("Erased.")
    assert "knock" not in bo.page.content()


def test_a_long_story_pages_back_and_search_leads_into_it(t, sit):
    list(t.service.submit_all(Request(t.name, 1, f"say: Line {n}{' needle' * (n == 100)}") for n in range(600)))
    ann, last = sit(t, "ann"), t.view("ann").feed.last
    ann.click("Earlier")
    expect(ann.story.locator("li")).to_have_count(120)
    assert seqs(ann) == list(range(last - 119, last + 1))
    ann.click("Search")
    ann.page.get_by_label("Words to find").fill("NEEDLE")
    ann.page.keyboard.press("Enter")
    expect(ann.page.locator("mark")).to_have_text("needle")
    ann.page.locator(".found .when").click()
    expect(ann.seated().story.locator(".linked")).to_be_in_viewport()
    t.play("gm> say: The newest")
    ann.click("Later")
    expect(ann.story.locator("li")).to_have_count(120)
    assert seqs(ann) == list(range(seqs(ann)[0], seqs(ann)[0] + 120))
    ann.click("Go to the newest")
    expect(ann.story.get_by_text("The newest")).to_be_in_viewport()


def test_the_tab_calls_only_when_i_am_needed(t, sit):
    ann = sit(t, "ann")
    ann.page.evaluate(HIDE + "; 0")
    t.play("bo> ooc: Chatter")
    expect(ann.page).to_have_title(f"(1) {t.name} · Diceless")
    t.play("bo> ooc: Are you there, @mira?")
    expect(ann.page).to_have_title(re.compile(r"\(2\) ● For you"))
    t.play("gm> conflict: cross before dawn")
    expect(ann.page).to_have_title(re.compile("Your move"))


def test_a_deadline_reads_in_the_browsers_zone_unless_one_was_chosen(t, sit):
    year = datetime.now(UTC).year + (datetime.now(UTC).strftime("%m%d") >= "0710")
    t.play(f"bo> zone Lisbon\ngm> conflict: cross\ngm> deadline: {year}-07-10 20:00 Europe/Lisbon")
    expect(sit(t, "ann", timezone_id="Asia/Kolkata").card).to_contain_text(re.compile("00:30 on 11 July, Asia/"))
    expect(sit(t, "bo", timezone_id="Asia/Kolkata").card).to_contain_text("20:00 on 10 July, Europe/Lisbon")


def test_the_pause_card_is_anonymous_and_removal_closes_the_page(t, sit):
    ann, bo = sit(t, "ann"), sit(t, "bo")
    bo.heard.clear()
    ann.click("Pause")
    ann.send()
    expect(bo.card).to_contain_text("The pause card is up")
    assert bo.heard and not re.search(r"\bann\b|Mira", str(bo.heard))
    t.play("gm> remove bo")
    expect(bo.page.get_by_text("You have no seat")).to_be_visible()


def test_a_conflict_by_keyboard_alone(t, sit):
    t.play("gm> conflict: cross before dawn")
    ann = sit(t, "ann")
    keys = ann.page.keyboard
    for key in "Tab", "Enter", "Tab", "Tab", "Tab", "Tab", "Enter":  # The skip link, the card, its help, two burns.
        keys.press(key)
    expect(ann.prose).to_be_focused()
    keys.type("the tide turns")
    keys.press("Control+Enter")
    expect(ann.page.get_by_role("log")).to_contain_text("the tide turns")
    assert ann.page.evaluate("document.activeElement.closest('#dock') !== null")


def test_karmas_builder_seal_and_printed_sheet(table, sit, server):
    t = table("karma", "gm> npc Ferryman: good")
    ann = sit(t, "ann")
    ann.click("Build")
    ann.write("The character's name", "Wren")
    ann.write("Who they are", "A poacher")
    ann.page.get_by_label("First").select_option("Spirit")
    ann.click("Charm")
    ann.page.get_by_role("slider", name="Reason").fill("4")
    for number, trait in enumerate(("Tracking", "Bow, long", "Herbs", "Cooking", "Lying"), 1):
        ann.page.fill(f"#trait-{number}", trait)
    ann.page.reload()
    expect(ann.form.locator("output")).to_contain_text("1 rank too high")
    ann.page.get_by_role("slider", name="Might").fill("1")
    ann.send()
    sheet = t.submit("ann", "sheet").data
    assert list(sheet["attributes"].values()) == ["Poor", "Poor", "Excellent", "Average", "Good", "Excellent"]
    assert sheet["traits"]["Bow, long"]["rank"] == "Excellent"

    t.play("ann> conflict against Ferryman with Tracking/Reason: cross for free")
    ann.click("Spend a point, in secret", ann.board)
    expect(ann.board.get_by_role("switch")).to_be_checked()
    ann.open(server.url + table_url(t.name, "/sheet", name="Wren"))
    assert len(re.findall(rb"/Type /Page\b", ann.page.pdf(format="A4"))) == 1
