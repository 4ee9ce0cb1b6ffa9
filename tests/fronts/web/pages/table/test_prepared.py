"""A GM prepares scenes, plays them and passes them on, by clicking. DICELESS_SHOTS keeps pictures."""

import os
import re

import pytest
from playwright.sync_api import expect

from diceless.fronts.web.pages.table.parts.forms import FormRequest, form_for
from tests.fronts.web.pages.browsing import PHONE
from tests.pictures import picture
from tests.support import Sitting

FOLDER = os.environ.get("DICELESS_SHOTS")
INN = """
ann> create Wren: a pilot
bo> create Sabe: a doctor
gm> npc Veiled Abbot hidden
gm> write Crypt Key: It is cold.
gm> prepare The Tower: Wind, and nine hundred steps.
gm> prepare The Quay steps "say as Veiled Abbot: Kneel.": Gulls.
"""


def look(me, name):
    assert me.faults() == []
    if FOLDER:
        me.page.screenshot(path=f"{FOLDER}/prepared-{name}.png")


def test_a_gm_prepares_plays_and_saves_and_another_table_starts_from_the_file(table, sit, person, server, tmp_path):
    t = table("balance", INN)
    gm, bo = sit(t, "gm", **PHONE), sit(t, "bo")
    dialog = gm.page.locator("#dialog")
    titles = dialog.locator(".prepared h2")

    def scene(title):
        return dialog.locator(".prepared > li", has_text=title)

    def open_list():
        gm.click("Scene", gm.page.locator(".panes"))
        gm.click("Prepared scenes")

    open_list()
    gm.click("Prepare a scene", dialog)
    expect(gm.form).to_contain_text("Notes for yourself")
    expect(gm.form).not_to_contain_text("command")
    gm.write("The scene's title", "The Crypt")
    gm.write("What the players read", "A candle gutters.")
    with gm.page.expect_file_chooser() as chooser:
        gm.click("Add a picture", gm.form)
    chooser.value.set_files({"name": "crypt.png", "mimeType": "image/png", "buffer": picture()})
    expect(gm.form.locator("img")).to_be_visible()
    gm.click("Veiled Abbot", gm.form)
    gm.click("Crypt Key", gm.form)
    gm.write("Notes for yourself", "He lies.")
    expect(gm.form.locator(".readers")).to_contain_text("only you", ignore_case=True)
    look(gm, "form")
    gm.send()

    gm.click("Edit", scene("The Crypt"))
    expect(gm.control("Veiled Abbot", gm.form)).to_be_checked()
    gm.write("Notes for yourself", "")
    gm.send()
    gm.click("Edit", scene("The Crypt"))
    gm.write("Its title", "the tower")
    gm.form.locator(".finish button").click()
    expect(gm.form.locator(".notice.bad")).to_contain_text("There is already a prepared scene")
    gm.write("Its title", "The Vault")
    gm.send()
    expect(scene("The Vault")).to_contain_text("Hands out Crypt Key")
    expect(scene("The Vault")).not_to_contain_text("Your notes")
    scene("The Vault").get_by_label("More for").click()
    gm.click("Move up", scene("The Vault"))
    expect(titles).to_contain_text(["The Tower", "The Vault", "The Quay"])
    expect(gm.control("Move up", scene("The Vault"))).to_be_focused()
    gm.click("1 further step", scene("The Quay"))
    expect(scene("The Quay").get_by_text("Kneel.")).to_be_visible()
    expect(scene("The Quay")).not_to_contain_text("say as")
    look(gm, "list")
    gm.click("Change", scene("The Quay"))
    expect(gm.prose).to_have_value("Kneel.")
    gm.prose.fill("Rise,\npilgrim.")
    look(gm, "step")
    gm.click("Not set", gm.form)
    gm.send()
    expect(scene("The Quay").get_by_text("Rise, pilgrim.")).to_be_visible()
    expect(scene("The Quay")).not_to_contain_text("Abbot")
    gm.click("Remove", scene("The Quay"))
    gm.click("Remove step 1 for good", scene("The Quay"))
    expect(scene("The Quay")).not_to_contain_text("further step")
    scene("The Quay").get_by_label("More for").click()
    gm.click("Delete for good", scene("The Quay"))
    expect(titles).to_have_count(2)

    gm.click("In private", scene("The Vault"))
    gm.form.locator(".finish button").click()
    expect(gm.form).to_contain_text("Choose the players")
    gm.click("ann", gm.form)
    expect(gm.form.locator(".readers")).to_contain_text("ann and you, in The Vault")
    look(gm, "private")
    gm.send()
    gm.reads("A candle gutters.")
    open_list()
    gm.click("Start", scene("The Tower"))
    bo.reads("nine hundred steps")
    assert not [frame for frame in bo.heard if any(word in frame for word in ("Crypt", "Vault", "Abbot", "/images/"))]

    open_list()
    with gm.page.expect_download() as download:
        gm.click("Save the adventure", dialog)
    download.value.save_as(file := tmp_path / "inn.zip")
    other = person(**PHONE).open(server.host_link)
    other.click("New table")
    other.write("The table's name", "Second inn")
    other.click("An adventure")
    other.click("Create the table")
    expect(other.page.get_by_role("alert")).to_contain_text("Choose the adventure's file")
    other.page.get_by_label("The adventure's file").set_input_files(file)
    look(other, "new-table")
    other.click("Create the table")
    other.seated().reads("is set up, with 2 prepared scenes, 1 page, 1 NPC and 2 ready characters.")
    expect(other.card).to_contain_text("Invite players")
    look(other, "started")


def test_steps_are_added_by_their_forms_and_taken_only_at_the_start(table, sit):
    t = table("balance", "ann> create Wren: a pilot\ngm> npc Abbot hidden\ngm> prepare Crypt: It drips.")
    gm, ann = sit(t, "gm", **PHONE), sit(t, "ann")
    dialog = gm.page.locator("#dialog")
    gm.click("Scene", gm.page.locator(".panes"))
    gm.click("Prepared scenes")
    for kind, choices, words in (
        ("Post to the story", ["Abbot"], 'Kneel, "pilot":\nnow.'),
        ("Open a conflict", [], "get out"),
    ):
        gm.click("Add a step", dialog)
        expect(dialog.locator("h1")).to_have_text("Add a step to Crypt")
        expect(dialog).not_to_contain_text("Whisper")
        gm.click(kind, dialog)
        expect(gm.form).not_to_contain_text("quote")
        gm.prose.fill(words)
        for choice in choices:
            expect(gm.control("Wren", gm.form)).to_have_count(0)
            gm.click(choice, gm.form)
        look(gm, "new-step")
        gm.send()
        expect(dialog.locator(".prepared").get_by_text(kind)).to_be_visible()
    assert not [frame for frame in ann.heard if "Kneel" in frame or "get out" in frame]
    t.play("gm> begin Crypt")
    ann.reads('Kneel, "pilot": now.')
    ann.reads("get out")


@pytest.mark.parametrize(
    ("game", "player", "npc", "verb"),
    [
        ("karma", "Nell", "npc Ghost hidden", "conflict"),
        ("balance", "Wren", "npc Ghost hidden", "conflict"),
        ("dharma", "Nanda", "summon Mara named Ghost hidden", "challenge"),
    ],
)
def test_the_usual_steps_come_first_and_only_an_npc_can_take_them(table, visitor, game, player, npc, verb):
    t = table(game, f"ann> take {player}\ngm> prepare Crypt")
    gm, asked = visitor(t, "gm"), {"verb": verb, "bare": True, "step": {"title": "Crypt"}}
    kinds = gm.get(f"/t/{t.name}/commands", params={"step_of": "Crypt"}).text
    verbs = re.findall(r"verb\W+(?:34;\W*)*([a-z-]+)", kinds)
    assert verbs[:2] == ["say", verb] and len(verbs) > 7 and not {"deny", "return", "own-remove"} & set(verbs)
    assert ("make an NPC first" in gm.post(f"/t/{t.name}/form", json=asked).text) == (game != "balance")
    t.play(f"gm> {npc}")
    for chosen in ({}, {"actor": "Ghost"}):
        form = gm.post(f"/t/{t.name}/form", json=asked | {"chosen": chosen}).json()["form"]
        assert re.findall(r'name="actor" value="([^"]+)"', form) == ["Ghost"]


def open_steps(gm):
    gm.click("Scene", gm.page.locator(".panes"))
    gm.click("Prepared scenes")
    return gm.page.locator("#dialog")


def test_a_step_is_changed_in_its_own_fields_and_each_has_its_own_remove(table, sit):
    t = table("karma", "gm> npc Ghost hidden\ngm> prepare Crypt: It drips.")
    steps = ["conflict as Ghost with Lying/Charm lethal: pass", 'outcomes won "In." lost "Out."', "time 2 weeks"]
    t.play("\n".join(f"gm> edit-step Crypt: {each}" for each in steps))
    gm, parse = sit(t, "gm", **PHONE), t.view("gm").grammar.parse
    dialog = open_steps(gm)
    dialog.get_by_text("3 further steps").click()
    for number, field, words in ((1, "goal", "slip by"), (2, "lost", "Caught.")):
        gm.click("Change", dialog.get_by_role("group", name=f"Step {number}"))
        gm.form.locator(f"[name={field}]").fill(words)
        gm.send()
        expect(dialog.get_by_text(words)).to_be_visible()
    third = dialog.get_by_role("group", name="Step 3")
    third.get_by_text("Remove", exact=True).click()
    look(gm, "steps")
    gm.click("Remove step 3 for good", third)
    expect(third).to_have_count(0)
    wanted = [steps[0].replace("pass", "slip by"), steps[1].replace("Out.", "Caught.")]
    assert [*map(parse, t.play("gm> prepared Crypt").data["steps"])] == [*map(parse, wanted)]


def test_a_step_moves_a_counter_that_another_step_makes(table, sit):
    t = table("balance", 'gm> counter Flood\ngm> prepare Crypt steps "counter Alarm"')
    gm = sit(t, "gm", **PHONE)
    dialog = open_steps(gm)
    for press, counter in ((("Add a step", "Move a counter"), "Alarm"), (("Change",), "Flood")):
        for each in press:
            gm.click(each, dialog.get_by_role("group", name="Step 2") if each == "Change" else dialog)
        gm.click(counter, gm.form)
        gm.send()
        expect(dialog.get_by_text(counter).last).to_be_visible()
        assert t.play("gm> prepared Crypt").data["steps"] == ["counter Alarm", f"tick {counter}"]


def test_a_challenge_is_prepared_before_anyone_has_a_character(table, sit):
    t = table("dharma", "gm> summon Mara hidden\ngm> prepare Gate: It looms.")
    gm = sit(t, "gm", **PHONE)
    dialog = open_steps(gm)
    gm.click("Add a step", dialog)
    gm.click("Start a challenge", dialog)
    gm.prose.fill("He smiles.")
    look(gm, "party")
    gm.send()
    expect(dialog.get_by_text("He smiles.")).to_be_visible()
    assert "Mara challenges Kala and Sumana" in t.play("ann> take Kala\nbo> take Sumana\ngm> begin Gate").reply


def test_only_the_gm_gets_the_list_and_the_file(table, visitor):
    t = table("balance", INN)
    gm, ann = visitor(t, "gm"), visitor(t, "ann")
    for path in ("prepared", "downloads/adventure"):
        assert [each.get(f"/t/{t.name}/{path}").status_code for each in (gm, ann)] == [200, 403]
    for page in (ann.get(f"/t/{t.name}"), ann.get(f"/t/{t.name}/downloads"), gm.get(f"/t/{t.name}/as/2")):
        assert "Tower" not in page.raise_for_status().text and "dventure" not in page.text
    asked = {"verb": "edit-prepared", "bare": True}
    assert ["Tower" in each.post(f"/t/{t.name}/form", json=asked).text for each in (gm, ann)] == [True, False]


def test_a_form_does_not_ask_for_a_choice_among_nothing(table, visitor):
    t = table("balance", "gm> write Map: Here.")
    form = visitor(t, "gm").post(f"/t/{t.name}/form", json={"verb": "prepare", "bare": True}).text
    assert "Pages to hand out" in form and "NPCs" not in form


def test_the_handover_form_offers_the_notebook_and_says_who_gets_what(table, sit):
    t = table("balance", "ann> ooc: Hello.\ngm> write Diary: Mine.")
    gm = sit(t, "gm")
    gm.act("Hand over the Referee's seat")
    gm.click("ann", gm.form)
    expect(gm.form).to_contain_text("Your other pages stay yours.")
    gm.click("Pass on my whole notebook", gm.form)
    expect(gm.form).to_contain_text("Every page of yours passes to the new Referee")
    expect(gm.form).not_to_contain_text("Seen by everyone")
    gm.send()
    assert t.play("ann> pages").data["titles"] == ["Diary"]


def test_undo_takes_a_scenes_start_back(table, sit):
    crypt = 'gm> next\ngm> prepare Crypt handouts Crypt Key steps "conflict: find the stairs": It drips.'
    t = table("balance", f"{INN}{crypt}\ngm> begin Crypt with ann")
    gm, ann = sit(t, "gm", **PHONE), sit(t, "ann", **PHONE)
    ann.reads("find the stairs")
    for start in ("That private scene ends.", "The table is back where it was."):
        gm.act("Undo")
        expect(gm.form).to_contain_text(start)
        look(gm, "undo")
        gm.send()
    ann.reads("The table is back where it was.")
    look(ann, "undone")


def test_a_steps_only_npc_is_not_offered_as_its_own_opponent():
    t = Sitting("karma")
    t.play("ann> take Nell\ngm> npc Vex: good\ngm> prepare Cellar")
    form = form_for(t.view("gm"), FormRequest("conflict", bare=True, step={"title": "Cellar"}))
    assert [each.choices for each in form.only("actor", "against")] == [["Vex"], ["Nell Okafor"]]
