"""Dharma's own forms and cards, in a browser."""

from playwright.sync_api import expect

from tests.fronts.web.pages.browsing import PHONE, split_words
from tests.table.test_clocks import AWAITING_ANN

PARTY = "ann> take Sumana\nbo> take Tissa\ngm> summon Naga Queen\n"
FIGHT = PARTY + "gm> challenge lower against party with Violence as Naga Queen: it hails\ngm> number 0\n"


def ticked(person, name):
    return person.form.locator(f'[name="{name}"]:checked').evaluate_all("all => all.map(each => each.value)")


def test_a_background_suggests_qualities_and_one_click_swaps_one(table, sit):
    t = table("dharma", "ann> ooc: hello")
    ann = sit(t, "ann", **PHONE)
    ann.click("Make a character")
    ann.write("The character's name", "Kanha")
    for choice in "Ignorant", "Bandit", "Doubt":
        ann.click(choice, ann.form)
    chosen = ticked(ann, "qualities")
    assert "Doubt" in chosen and len(chosen) == 4
    expect(ann.control("Right Action", ann.form)).to_be_disabled()
    for nature in "Awake", "Ignorant":
        ann.click(nature, ann.form)
    ann.page.reload()
    expect(ann.form).to_contain_text("3 of 3 chosen")
    ann.click("Farmer", ann.form)
    assert ticked(ann, "qualities") == chosen and ann.faults() == []
    ann.send()
    ann.reads("Kanha enters the story (Ignorant, Farmer")


def test_the_dead_find_their_rebirth_during_a_combat_and_it_suggests_the_extra_quality(table, sit):
    ann = sit(table("dharma", FIGHT + "gm> set Sumana dead\ngm> time 49 days"), "ann")
    ann.click("Reincarnate Sumana")
    ann.write("The character's name", "Tara")
    ann.click("Merchant", ann.form)
    expect(ann.form).to_contain_text("4 of 4 chosen")
    ann.send()
    ann.click("Join Tissa")
    ann.reads("Tara joins Tissa")


def test_a_challenge_asks_for_the_choice_that_its_opening_leaves(table, sit):
    ann = sit(table("dharma", PARTY), "ann", **PHONE)
    ann.click("Start a challenge")
    ann.write("What your character does", "I wade in and bow")
    ann.click("Calm the Elephant", ann.form)
    ann.click("Envy", ann.form.get_by_role("group", name="Closing"))
    expect(ann.form.locator("output")).to_contain_text("Calm the Elephant moves")
    assert ann.faults() == []
    ann.send()
    ann.reads("opens with Calm the Elephant, closing Envy")


def test_a_choice_outlasts_a_redraw_that_was_asked_for_before_it(table, sit):
    t, slow = table("dharma", PARTY), []
    ann = sit(t, "ann", **PHONE)
    ann.click("Start a challenge")
    ann.write("What your character does", "I wade in and bow")
    ann.click("Calm the Elephant", ann.form)
    closing = ann.form.get_by_role("group", name="Closing")
    closing.wait_for()
    ann.page.route("**/form?*", lambda route: slow.append(route), times=2)
    with ann.page.expect_request("**/form?*"):
        t.play("gm> summon Flooded River")
    picked = closing.locator("input:not(:checked)").first.get_attribute("value")
    ann.click(picked, closing)
    with ann.page.expect_request("**/form?*"):
        slow[0].continue_()
    assert ticked(ann, "closing") == [picked]
    slow[1].continue_()
    expect(ann.form).to_contain_text("Flooded River")
    ann.send()
    ann.reads(f"closing {picked}")


def test_the_gms_challenge_follows_whoever_starts_it(table, sit):
    gm = sit(table("dharma", PARTY), "gm")
    gm.click("Start a challenge")
    expect(gm.form.locator("output")).to_contain_text("Naga Queen pushes for -15, and Sumana and Tissa for 15")
    gm.click("Tissa", gm.form.get_by_role("group", name="Who starts it"))
    expect(gm.form.locator("output")).to_contain_text("Tissa pushes for 15, and Naga Queen for -15")


def test_a_phone_shows_the_likeliest_moves_which_take_two_presses_and_one_press_opens_the_whole_hand(table, sit):
    t = table("dharma", "gm> rule hints on\n" + FIGHT)
    ann = sit(t, "ann", **PHONE | {"viewport": {"width": 360, "height": 640}})
    cards = ann.card.locator(".hand button:visible")
    expect(cards).to_have_count(3)
    expect(ann.card.locator(".glance text", has_text="goal")).to_have_text("+15goal")
    likeliest = sorted(map(int, cards.locator(".push").all_inner_texts()))
    ann.click("Whole hand")
    expect(cards).to_have_count(15)
    assert sorted(int(each.replace("−", "-")) for each in cards.locator(".push").all_inner_texts())[-3:] == likeliest
    for card in (*cards.all(), ann.control("Rest", ann.card)):
        expect(card).to_be_in_viewport(ratio=1)
    ann.page.keyboard.press("Escape")  # This is the same request as Android's Back button.
    expect(cards).to_have_count(3)
    ann.clicks = 0
    ann.click("Honest Measure", ann.card)
    ann.write("What your character does", "I hold out a hand")
    ann.send()
    assert ann.clicks == 2
    t.play("gm> undo")
    ann.click("Hint", ann.card)
    expect(ann.reply.get_by_role("button").nth(1)).to_be_visible()
    t.play("ann> rest")
    expect(ann.reply).to_be_hidden()
    t.play("ann> undo")
    ann.click("Rest", ann.card)
    expect(ann.form).to_contain_text("What your character does")
    ann.send()
    expect(ann.card.locator(".yours .hand:visible")).to_have_count(0)


def test_a_player_with_a_stand_in_is_offered_the_rebirth_too(table, sit):
    t = table("dharma", "ann> take Sumana\ngm> set Sumana dead\nann> take Kala\ngm> time 49 days")
    ann = sit(t, "ann", **PHONE)
    expect(ann.control("Reincarnate Sumana", ann.card)).to_be_in_viewport()
    ann.act("Reincarnate")
    expect(ann.form).not_to_contain_text("Kala")


def test_the_rebirth_form_follows_the_last_life_and_the_new_sheet_comes_first(table, sit):
    dead = "ann> take Sumana\ngm> set Sumana dead\nann> take Kala\ngm> set Kala dead\ngm> time 49 days\n"
    t = table("dharma", dead)
    ann = sit(t, "ann")
    ann.act("Reincarnate")
    ann.click("Kala", ann.form)
    expect(ann.form).to_contain_text("Kala was Ignorant, so the new life has one more attachment")
    expect(ann.form.locator('[data-kind="attachment"] legend')).to_contain_text("of 2 chosen")
    expect(ann.form).to_contain_text("Violence −3, can kill")
    expect(ann.side.locator(".sheet").first).to_have_attribute("data-key", "Kala")
    gm = sit(t, "gm")
    gm.under_sheet("Kala", "Edit")
    gm.click("Alive", gm.form)
    gm.send()
    ann.reads("Kala is alive")


def test_practise_alone_goes_back_to_the_same_ladder_without_the_gms_tools(host):
    page = host.post("/alone/dharma")
    assert page.url == host.post("/alone/dharma").url and "Honest Measure" in page.text
    assert [tool for tool in ("New scene", "as narrator", "Your own content", "Who plays") if tool in page.text] == []


def test_a_move_is_queued_and_an_opening_vetoed_on_a_phone(table, sit):
    t = table("dharma", FIGHT)
    ann, bo = sit(t, "ann", **PHONE), sit(t, "bo", **PHONE)
    bo.click("Queue a move")
    bo.click("Bail the Ocean", bo.card)
    bo.write("What your character will do", "I bail")
    expect(bo.form.get_by_role("heading")).to_have_text("Queue Bail the Ocean as Tissa")
    expect(bo.form.locator(".readers")).to_have_text("Seen by everyone, once it is played.")
    bo.send()
    bo.reads("Tissa queues Bail the Ocean")
    ann.click("Show the whole card")
    ann.click("Other things")
    expect(ann.card.get_by_role("button", name="Veto")).to_have_text(["Veto it bo must veto it too."])
    ann.click("Veto it")
    ann.click("Yield")
    expect(ann.form.locator("output")).to_have_text("Sumana and Tissa lose outright, if bo will yield too.")
    expect(bo.card).to_contain_text("a veto ends the challenge")
    bo.click("Veto it")
    ann.reads("withdrawn")
    expect(ann.form.locator("output")).to_contain_text("is over")


def test_on_a_small_phone_each_new_turn_is_in_full_view(table, sit):
    fight = "gm> challenge lower against Sumana with Violence as Naga Queen: it hails\ngm> number 0\n"
    t = table("dharma", f"{PARTY}gm> scene Den with ann\n{fight}ann> yield")
    ann = sit(t, "ann", **PHONE | {"viewport": {"width": 360, "height": 640}})
    ann.click("Review it")
    expect(ann.reply).to_contain_text("Review of")
    t.play(fight)
    expect(ann.reply).to_be_hidden()
    expect(ann.control("Rest", ann.card)).to_be_in_viewport(ratio=1)
    ann.box.focus()  # The card now has too little room.
    ann.card.evaluate("card => card.scrollTop = 100")
    assert ann.card.evaluate("card => card.scrollTop") > 0
    ann.click("Honest Measure", ann.card)
    t.play("ann> rest\ngm> use Dead Weight as Naga Queen: she sinks")
    expect(ann.card).to_contain_text("Round 2")
    ann.click("Close the form")
    expect(ann.card.locator(".glance")).to_be_in_viewport(ratio=1)
    t.play("ann> away")
    expect(ann.control("I am back", ann.card)).to_be_in_viewport(ratio=1)


def test_two_combats_are_told_apart(table, sit):
    second = (
        "gm> npc Clerk ignorant: Hatred\ngm> challenge lower against Tissa with Violence as Clerk: no\ngm> number 0"
    )
    t = table("dharma", FIGHT + second)
    bo = sit(t, "bo", **PHONE)
    expect(bo.card.locator(".yours")).to_contain_text("Combat #2: Round 1")
    expect(bo.card.locator(".glance small")).to_have_text(["#2"])
    t.play("bo> rest")
    expect(bo.card.locator(".glance small")).to_have_text(["#1", "#2"])


def test_calling_a_combat_on_points_first_says_who_would_win(table, sit):
    gm = sit(table("dharma", FIGHT), "gm", **PHONE)
    gm.click("Call it on points")
    expect(gm.form.locator("output")).to_contain_text("Naga Queen wins")
    gm.send()
    gm.reads("The GM calls the combat on points")


def test_two_combats_leave_a_phone_its_moves(table, sit):
    t = table("dharma", AWAITING_ANN["dharma"])
    t.play("gm> scene Cellar with ann\ngm> npc Ghost ignorant: Fear")
    t.play("gm> challenge lower against Sumana with Cornered Beast as Ghost: boo\ngm> number 2")
    ann = sit(t, "ann", **PHONE)
    expect(ann.card.locator(".glance")).to_have_count(2)
    expect(ann.card.locator(".hand button:visible").first).to_be_in_viewport(ratio=1)
    assert ann.card.locator(".glance small").last.bounding_box()["height"] < 30


def test_a_move_is_sent_as_it_was_meant_although_someone_has_joined(table, sit):
    cast = "ann> take Sumana\ngm> npc Foe ignorant: Hatred\ngm> npc Imp ignorant: Greed\n"
    jab = "gm> own-technique Jab from Pride push 9 each 1 per target open quality\n"
    t = table("dharma", f"{cast}{jab}gm> challenge lower against Sumana with Violence as Foe: bash\ngm> number 0")
    ann = sit(t, "ann", **PHONE)
    ann.click("Jab", ann.card)
    ann.write("What your character does", "I point")
    t.play("gm> join beside Foe as Imp")
    ann.reads("Imp joins Foe")
    ann.send()
    ann.reads("Sumana uses Jab on Foe")


def test_an_opponent_met_in_a_private_scene_is_not_called_hidden_there(table, sit):
    t = table("dharma", "ann> take Sumana\ngm> scene Wood with ann\ngm> summon Forest Brigand")
    expect(sit(t, "ann").side.locator('[data-key="Forest Brigand"] summary')).to_have_text("Forest Brigand NPC")
    assert "hidden" not in t.play("ann> cast").reply


def test_a_phone_cuts_no_word_of_a_technique_and_no_line_of_a_preview(table, sit):
    t = table("dharma", "ann> take Kala\ngm> summon Naga Queen")
    ann = sit(t, "ann", **PHONE | {"viewport": {"width": 360, "height": 640}})
    ann.click("Start a challenge")
    expect(ann.prose).to_be_in_viewport(ratio=1)
    ann.write("What your character does", "I charge")
    ann.prose.blur()
    preview = ann.form.locator("output")
    expect(preview).to_contain_text("goes first")
    lines = preview.evaluate("it => it.clientHeight / parseFloat(getComputedStyle(it).lineHeight)")
    assert abs(lines - round(lines)) < 0.1
    expect(ann.form).to_contain_text("Stampede")
    assert split_words(ann.form.locator(".technique")) == []
