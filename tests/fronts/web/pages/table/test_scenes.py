"""The scene on the board, counters, the index of scenes, and "Where things stand"."""

from playwright.sync_api import expect

from diceless.fronts.web.pages.visitors import table_url
from diceless.service.accounts.access import Access
from tests.fronts.web.pages.browsing import PHONE
from tests.fronts.web.pages.table.test_readers import CREW
from tests.fronts.web.pages.test_pages import nameless, socket_of

SECRETS = """
    gm> counter Doom segments 6 hidden
    gm> tick Doom
    gm> scene Vault with ann: Gold.
    gm> setting: More gold.
    gm> tick Alarm
    gm> counter Air value 3
    gm> summary: They stole it.
    gm> scene Crypt with bo: Bones.
    gm> scene close
    gm> summary Crypt: Nothing there.
"""


def test_the_gm_sets_scenes_keeps_counters_and_sums_up_by_pressing(table, sit):
    t = table("balance", CREW)
    gm, ann = sit(t, "gm"), sit(t, "ann", **PHONE)
    stage, theirs, index = gm.page.locator("#stage"), ann.page.locator("#stage"), gm.page.locator("#dialog")
    gm.click("New scene")
    gm.write("The scene's name", "The Ferry")
    gm.write("Set the scene", "Mist.")
    gm.send()
    gm.click("Describe it anew")
    expect(gm.prose).to_have_value("Mist.")
    gm.prose.fill("Rain.")
    gm.send()
    expect(theirs).to_contain_text("Rain.")

    gm.click("New counter")
    gm.write("Its name", "Flood")
    gm.write("Segments", "4")
    gm.click("Keep it secret")
    gm.send()
    gm.control("One more: Flood").click(click_count=3)
    expect(stage).to_contain_text("3 of 4 · secret")
    gm.click("One less: Flood")
    stage.locator("summary").click()
    gm.click("Rename", stage)
    gm.write("Its new name", "The tide")
    gm.send()
    assert "tide" not in "".join(ann.heard) and "Flood" not in "".join(ann.heard)
    stage.locator("summary", has_text="The tide").click()
    gm.click("Reveal", stage)
    expect(theirs.locator(".ring .filled")).to_have_count(2)
    gm.click("Set", stage)
    gm.write("Its new value", "4")
    gm.send()
    expect(gm.control("One more")).to_be_disabled()
    gm.click("Remove", stage)
    gm.send()
    expect(theirs).not_to_contain_text("The tide")

    t.play("gm> scene Cellar with ann")
    gm.click("Bring in players")
    gm.click("bo", gm.form)
    gm.send()
    expect(stage).to_contain_text("Only ann, bo and you")
    gm.click("End the scene")
    expect(gm.form).to_contain_text("stays private")
    expect(gm.form.locator(".readers")).to_have_count(0)  # It holds no words, though it may set off public news.
    gm.send()
    expect(ann.page.locator("#threads")).to_be_hidden()

    for button, text in ("Write a summary", "They crossed."), ("Edit the summary", "They swam."):
        gm.click("Past scenes")
        gm.click(button, index.locator("li", has_text="The Ferry"))
        gm.prose.fill(text)
        gm.send()
    ann.click("Menu")
    ann.click("Where things stand")
    expect(ann.reply).to_contain_text("The Ferry: They swam.")
    t.play("bo> conflict: haul the boat up")
    expect(ann.reply).to_contain_text("haul the boat up")
    gm.click("Past scenes")
    gm.click("Erase", index)
    gm.send()
    gm.click("Past scenes")
    expect(index).not_to_contain_text("swam")
    gm.click("Cellar", index)
    expect(gm.story.locator(".linked")).to_contain_text("Cellar")


def test_a_new_scenes_form_needs_its_name(table, sit):
    gm = sit(table("balance", CREW), "gm", **PHONE)
    gm.click("Scene", gm.page.locator(".panes"))
    gm.click("New scene")
    expect(gm.form.get_by_label("The scene's name", exact=True)).to_have_attribute("required", "")


def test_someone_back_from_a_break_is_told_where_things_stand(table, visitor):
    t = table("balance")
    t.now -= 40 * 86400
    t.play(CREW + "gm> scene Inn\ngm> summary: Slept.\ngm> write Old: news\ngm> share Old")
    t.now += 40 * 86400
    ann, access = visitor(t, "ann"), Access(t.service)
    access.mark_seen(access.members(t.name)[0], t.view("ann").feed.last)
    t.play("gm> scene Ferry: Mist.\ngm> summary: Crossed.\ngm> write Map: lines\ngm> share Map\ngm> conflict: land")

    def overview():
        return ann.get(table_url(t.name)).text.partition('id="after-break"')[2].partition("</template>")[0]

    told = overview()
    assert all(each in told for each in ("Mist.", "Crossed.", 'data-page="Map"', "Conflict #1: land", "You"))
    assert "Slept." not in told and "Old" not in told
    access.mark_seen(access.members(t.name)[0], t.view("ann").feed.last)
    assert overview() == ""


def test_a_notice_after_a_break_opens_at_its_entry_and_says_where_things_stand(table, visitor, person, server):
    t = table("balance")
    t.now -= 9 * 86400
    t.play(CREW + "gm> scene Inn: Smoke.")
    t.now += 9 * 86400
    client, access = visitor(t, "ann"), Access(t.service)
    access.mark_seen(access.members(t.name)[0], t.view("ann").feed.last)
    t.play("gm> say: Rain.\n" * 20 + "gm> whisper ann: The rope is cut.\n" + "gm> say: Wind.\n" * 20)
    ann = person(**PHONE)
    ann.context.add_cookies(
        [{"name": name, "value": value, "url": server.url} for name, value in client.cookies.items()]
    )
    ann.open(server.url + table_url(t.name, at=t.entries("ann")[-21].label)).seated()
    expect(ann.reply).to_contain_text("Smoke.")
    expect(ann.entry("The rope is cut.")).to_be_in_viewport(ratio=1)


def test_twins_that_differ_in_other_scenes_and_secret_counters_look_the_same(table, visitor, server):
    seen = []
    for secrets in "", SECRETS:
        t = table("balance", CREW + "gm> scene Inn: Smoke.\ngm> counter Alarm segments 4")
        cy, gm = visitor(t, "cy"), visitor(t, "gm")
        with socket_of(cy, server, t, t.view("cy").feed.last) as socket:
            texts = [socket.recv(15, decode=True)]
            t.play(secrets + "gm> scene Yard with cy: Mud.")
            texts.append(socket.recv(15, decode=True))
        t.play("gm> summary: Waded.\ngm> counter Boots")
        vault = next((each.key for each in t.table.setup.scenes.values() if each.name == "Vault"), 555)
        paths = ["", "/scenes", "/overview", f"/story?thread={vault}", f"?thread={vault}", "/search?q=gold"]
        paths += [f"/downloads/story?format={each}" for each in ("markdown", "html")]
        answers = [cy.get(table_url(t.name) + path) for path in paths]
        theirs = gm.get(table_url(t.name, "/as/4")).text
        assert "0 of 4" in theirs and not any(each in theirs for each in ("Doom", "Vault", "gold", "Air", "stole"))
        lines = ("counters", "past-scenes", "overview", "scenes", "tick Doom", "enter Vault")
        answers += [
            cy.post(table_url(t.name, to), json={"line": line}) for line in lines for to in ("/do", "/complete")
        ]
        assert {each.status_code for each in answers} == {200}
        seen.append([nameless(text, t) for text in (*texts, *(each.text for each in answers))])
    assert "Yard" in seen[0][1] and "Waded." in seen[0][3]
    assert seen[0] == seen[1]
