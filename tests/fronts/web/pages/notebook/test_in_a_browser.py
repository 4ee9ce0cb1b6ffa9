"""The notebook as people use it, on a desk and on a phone."""

from zipfile import ZipFile

from playwright.sync_api import expect

from diceless.fronts.web.pages.visitors import table_url
from diceless.service.accounts.access import Access
from diceless.service.results import CommandFields
from tests.fronts.web.pages.browsing import PHONE
from tests.fronts.web.pages.test_screens import check, look  # noqa: F401
from tests.pictures import picture, upload
from tests.servers import eventually


def pane_of(someone):
    return someone.page.locator("#notebook")


def press(someone, *names):
    for name in names:
        someone.click(name, pane_of(someone))


def from_menu(someone, name):
    pane_of(someone).get_by_label("More for this page").click()
    press(someone, name)


def open_tab(someone, name="Notebook"):
    someone.click(name, someone.page.locator(".panes"))


def shows(someone, title):
    expect(pane_of(someone).locator(".page-head:has(.path) h2")).to_have_text(title)


def text_box(someone):
    return pane_of(someone).get_by_label("Text", exact=True)


def write(t, seat, title, text, **more):
    assert t.submit(seat, CommandFields("write", {"title": title, "text": text, **more})).ok


def text_of(t, title, seat="gm"):
    return t.play(f"{seat}> read {title}").data["text"]


def test_a_page_is_written_shared_and_taken_back(table, sit):
    t = table("balance", "gm> write The Old Mill: Flour.\ngm> write Old Tom: A spy.\ngm> share The Old Mill")
    t.play("gm> say: You find a [[Letter|sealed letter]] from [[Old Tom|a friend]].")
    t.play("gm> setting: Rain on the [[Letter|envelope]].")
    gm, ann = sit(t, "gm"), sit(t, "ann", **PHONE)
    assert "Old Tom" not in ann.page.content()
    link = ann.story.get_by_role("link", name="sealed letter")
    expect(link).to_have_count(0)

    open_tab(gm)
    press(gm, "New page")
    expect(pane_of(gm).get_by_label("Title")).to_be_focused()
    gm.page.keyboard.type("Letter")
    text_box(gm).click()
    gm.page.keyboard.type("Come to [[mil")
    expect(gm.page.get_by_role("option", name="The Old Mill")).to_be_visible()
    gm.page.keyboard.type("\n.\n")
    press(gm, "Checklist")
    gm.page.keyboard.type("rope\nlamp\n\nAlone")
    gm.page.keyboard.press("Shift+Home")
    press(gm, "Bold")
    typed = "Come to [[The Old Mill]].\n- [ ] rope\n- [ ] lamp\n\n**Alone**"
    expect(text_box(gm)).to_have_value(typed)
    gm.write("Secret part", "It is forged.")
    gm.page.reload()
    expect(text_box(gm)).to_have_value(typed)
    press(gm, "Preview")
    expect(pane_of(gm).get_by_role("link", name="The Old Mill")).to_be_visible()
    press(gm, "Save")
    shows(gm, "Letter")
    expect(pane_of(gm).locator(".secret-part")).to_contain_text("It is forged.")
    assert not any(" page " in key for key in gm.page.evaluate("Object.keys(localStorage)"))

    press(gm, "Share", "Chosen people", "ann", "Share it")
    expect(pane_of(gm).locator(".page-head")).to_contain_text("Seen by ann and you.")
    expect(ann.page.locator("#stage a.page-link")).to_have_text("envelope")
    link.tap()
    shows(ann, "Letter")
    assert "forged" not in ann.page.content() + "".join(ann.heard)
    expect(pane_of(ann).get_by_label("rope")).to_be_disabled()
    press(ann, "The Old Mill")
    expect(pane_of(ann).locator('[data-key="Linked from"]')).to_contain_text("Letter")
    press(ann, "Back")
    shows(ann, "Letter")
    ann.page.go_back()
    ann.story.locator(".handout a.page-link", has_text="Letter").tap()

    pane_of(gm).locator(".task input").evaluate_all("boxes => boxes.forEach(box => box.click())")
    expect(pane_of(gm).locator("[aria-busy]")).to_have_count(0)
    assert text_of(t, "Letter").count("[x]") == 2
    expect(pane_of(ann).get_by_label("rope")).to_be_checked()
    from_menu(gm, "Rename or move")
    gm.write("Title", "The Letter")
    gm.write("Folder", "Handouts")
    press(gm, "Save")
    shows(ann, "The Letter")
    press(gm, "Share", "Only me", "Keep it to myself")
    expect(pane_of(ann)).to_contain_text("no longer shared with you")
    open_tab(ann, "Story")
    expect(link).to_have_count(0)
    expect(ann.story.locator(".handout a.page-link")).to_have_count(1)

    ann.box.tap()
    ann.page.keyboard.type("To [[old")
    expect(ann.page.locator("#page-names > *")).to_have_text(["The Old Mill"])
    ann.page.get_by_role("option", name="The Old Mill").tap()
    expect(ann.box).to_have_value("To [[The Old Mill]]")

    from_menu(gm, "Earlier versions")
    press(gm, "Version 1", "Go back to this version")
    shows(gm, "The Letter")
    assert text_of(t, "The Letter") == typed
    from_menu(gm, "Delete")
    press(gm, "Delete it for good")
    expect(pane_of(gm).locator(".page-rows > li")).to_have_count(2)


def test_no_words_are_lost_whatever_happens_during_an_edit(table, sit):
    t = table("balance", "ann> say: Hi\nbo> say: Hi")
    write(t, "gm", "Clues", "one\n\ntwo")
    t.play("gm> share Clues with ann for-editing")
    ann = sit(t, "ann")
    ann.click("The Referee shares a page", ann.story)
    press(ann, "Edit")
    text_box(ann).fill("one, Ann's\n\ntwo")
    write(t, "gm", "Clues", "one\n\ntwo, the GM's")
    expect(pane_of(ann)).to_contain_text("Someone has changed this page meanwhile")
    late = []
    ann.page.route("**/notebook?*", lambda route: late.append(route), times=1)
    t.play("gm> share Clues with bo")
    eventually(lambda: ann.page.evaluate("0") or late)
    press(ann, "Save")
    expect(pane_of(ann)).to_contain_text("Not saved yet")
    late[0].continue_()  # The news of the sharing comes after the warning, and must not replace it.
    expect(pane_of(ann).locator("[data-readers]")).to_contain_text("bo")
    expect(pane_of(ann)).to_contain_text("Not saved yet: this page is now seen by bo, the Referee and you")
    press(ann, "Save")
    shows(ann, "Clues")
    assert text_of(t, "Clues") == "one, Ann's\n\ntwo, the GM's"

    # The answer to a new page's save is lost, and more is typed.
    press(ann, "All pages", "New page")
    ann.write("Title", "Diary")
    text_box(ann).fill("Monday")
    ann.page.route("**/notebook/save*", lambda route: (route.fetch(), route.abort()), times=1)
    press(ann, "Save")
    expect(pane_of(ann)).to_contain_text("could not be reached")
    text_box(ann).fill("Monday\nTuesday")
    press(ann, "Save")
    shows(ann, "Diary")
    assert text_of(t, "Diary", "ann") == "Monday\nTuesday"

    press(ann, "All pages", "Clues", "Edit")
    text_box(ann).fill("My theory")
    t.play("gm> delete-page Clues")
    expect(pane_of(ann)).to_contain_text("You can save your words as a new one")
    press(ann, "Back")
    expect(pane_of(ann).get_by_role("searchbox")).to_be_visible()
    press(ann, "Unsaved: Clues")
    expect(text_box(ann)).to_have_value("My theory")

    with ann.page.expect_navigation():
        Access(t.service).sign_out(t.name, t.seat("ann"))
    ann.page.wait_for_function("!JSON.stringify(localStorage).includes('My theory')")


def test_a_folder_is_imported_and_its_map_gets_pins(table, sit, server, tmp_path):
    (vault := tmp_path / "Vault" / "Places").mkdir(parents=True)
    (vault / "Valley.md").write_text("![[valley.png]]\nSee [[Mill]].")
    (vault / "Mill.markdown").write_text("Flour and water.")
    (vault / "valley.png").write_bytes(picture(size=(600, 400)))
    t = table("balance", "ann> say: Hi")
    gm = sit(t, "gm")
    open_tab(gm)
    press(gm, "Import or download")
    with gm.page.expect_file_chooser() as choosing:
        press(gm, "Import a folder")
    choosing.value.set_files(vault.parent)
    expect(pane_of(gm)).to_contain_text("Imported 2 pages and 1 picture")
    with gm.page.expect_download() as download:
        press(gm, "Download the notebook")
    assert "Places/Mill.md" in ZipFile(download.value.path()).namelist()

    press(gm, "Back", "Places", "Valley", "Edit")
    shown = text_of(t, "Valley").partition("\n")[0]
    expect(text_box(gm)).to_have_value("⟦Picture 1⟧\nSee [[Mill]].")
    with gm.page.expect_file_chooser() as choosing:
        text_box(gm).press("Control+End")
        press(gm, "Picture")
    choosing.value.set_files(vault / "valley.png")
    pane_of(gm).get_by_label("Describe the picture").nth(1).fill("The cellar")
    text_box(gm).press("Control+End")
    for key in "Shift+ArrowUp", "Control+x":
        gm.page.keyboard.press(key)
    pane_of(gm).get_by_label("Secret part").press("Control+v")
    gm.page.keyboard.type("Below.")
    gm.page.reload()
    expect(pane_of(gm).get_by_label("Secret part")).to_have_value("⟦Picture 1⟧\nBelow.")
    press(gm, "Save")
    expect(pane_of(gm).locator(".secret-part img")).to_have_attribute("alt", "The cellar")
    assert text_of(t, "Valley") == f"{shown}\nSee [[Mill]]."
    from_menu(gm, "Put pins on the map")
    drawn = pane_of(gm).locator(".map").bounding_box()
    gm.page.mouse.click(drawn["x"] + drawn["width"] / 4, drawn["y"] + drawn["height"] * 0.8)
    gm.write("The page that it opens", "Mi")
    gm.page.get_by_role("option", name="Mill").click()
    press(gm, "Pin it here")
    expect(pane_of(gm)).to_contain_text("“Mill” is on the map")
    pane_of(gm).get_by_label("The new pin").press("Shift+ArrowUp")
    gm.page.keyboard.press("Enter")
    gm.page.keyboard.type("Cave\n")
    expect(pane_of(gm)).to_contain_text("It is a new, empty page")
    notebook = t.view("gm").notebook
    pins = [(pin.page.name, round(pin.across), round(pin.down)) for pin in notebook.map_pins(notebook.page("Valley"))]
    assert pins == [("Mill", 25, 80), ("Cave", 50, 40)]

    t.play("gm> share Valley\ngm> share Mill")
    press(gm, "Back")
    expect(pane_of(gm).locator(".map-pin.private")).to_have_text(["Cave"])
    pane_of(gm).locator(".map img").click(position={"x": 5, "y": 5})
    enlarged = gm.page.locator("dialog.enlarged")
    for _ in "whole", "zoomed":
        drawn, pin = enlarged.locator("img").bounding_box(), enlarged.locator(".map-pin").first.bounding_box()
        across, down = pin["x"] + pin["width"] / 2 - drawn["x"], pin["y"] + pin["height"] * 0.9 - drawn["y"]
        assert (round(100 * across / drawn["width"]), round(100 * down / drawn["height"])) == (25, 80)
        gm.click("Zoom", enlarged)
    enlarged.locator(".map-pin").first.click()
    shows(gm, "Mill")
    expect(enlarged).to_have_count(0)

    gm.open(server.url + table_url(t.name, f"/as/{t.seat('ann')}"))
    open_tab(gm)
    press(gm, "Valley")
    expect(pane_of(gm).locator(".map-pin")).to_have_text(["Mill"])
    pane_of(gm).locator(".map-pin").click()
    shows(gm, "Mill")
    gm.open(server.url + table_url(t.name, "/search", q="water")).click("Mill")
    shows(gm, "Mill")


FERRY = """---
tags: place
---
{map}
It leaves at dusk, for [[The Old Mill]] or [[Nowhere]].

## Fares
| Who | Coins |
| --- | --: |
| A pilgrim | 2 |
| An ox | 11 |

> [!warning] Deep water
> Nobody swims here.

- [x] Find the ferryman
- [ ] Pay him"""


def test_the_screens(look, check, table, sit):  # noqa: F811
    t = table("balance", "ann> say: Hi\nbo> say: Hi")
    write(t, "gm", "The Ferry", "A boat.", folder="Places/River")
    write(t, "gm", "The Ferry", FERRY.format(map=upload(t, "gm", colour="tan", size=(900, 450))[1]))
    t.play("""
        gm> secret The Ferry: The ferryman is the **abbot's** brother.
        gm> write The Old Mill: Below [[The Ferry]].
        gm> map-pin The Old Mill on-map The Ferry at-place 96, 40
        gm> write Lines and veils: None yet.
        gm> share Lines and veils for-editing
        gm> pin Lines and veils for-everyone
        gm> share The Ferry with ann
        gm> say: You reach [[The Ferry|the ferry]].
    """)
    gm = sit(t, "gm", **look)

    def screen(name, waits_for):
        expect(gm.page.locator(waits_for).first).to_be_visible()
        check(gm, f"notebook-{name}")

    screen("cards", ".handout")
    open_tab(gm)
    screen("list", ".page-rows")
    press(gm, "Import or download")
    screen("files", "[data-import]")
    press(gm, "Back")
    pane_of(gm).get_by_role("searchbox").fill("ferry")
    screen("search", ".page-rows > li > a > span > small")
    press(gm, "The Ferry")
    screen("page", ".map")
    pane_of(gm).get_by_label("More for this page").click()
    pane_of(gm).evaluate("pane => pane.scrollTo(0, pane.scrollHeight)")
    screen("menu", ".page-menu .menu")
    gm.page.keyboard.press("Escape")
    for name, label, waits_for in (
        ("pins", "Put pins", ".placing"),
        ("versions", "Earlier versions", ".secret-part .page-rows"),
        ("move", "Rename", '[data-form="move"]'),
    ):
        from_menu(gm, label)
        screen(name, waits_for)
        press(gm, "Back")
        shows(gm, "The Ferry")
    press(gm, "Share")
    screen("share", ".sharing")
    press(gm, "Back", "Edit")
    text_box(gm).press("Control+End")
    gm.page.keyboard.type(" at [[")
    screen("editor", "#page-names")


def test_the_page_folds_what_is_typed_as_the_server_does(table, sit):
    t = table("karma")
    t.play(f"gm> write Valley: {upload(t, 'gm')[1]}\ngm> write Þórsmörk: A wood.")
    gm = sit(t, "gm")
    open_tab(gm)
    press(gm, "Valley")
    from_menu(gm, "Put pins on the map")
    pane_of(gm).get_by_label("The new pin").press("Enter")
    gm.page.keyboard.type("thorsmork")
    press(gm, "Pin it here")
    expect(pane_of(gm).get_by_text("“thorsmork” is on the map.", exact=True)).to_be_visible()
    assert t.play("gm> read thorsmork").data["text"] == "A wood."


def test_pins_can_be_set_on_a_tall_map_and_taken_off_once_it_is_gone(table, sit):
    t = table("karma")
    t.play(f"gm> write Valley: {upload(t, 'gm', size=(400, 500))[1]}\ngm> write Mill: Flour.")
    t.play("gm> map-pin Mill on-map Valley at-place 5, 5")
    gm = sit(t, "gm", **PHONE | {"viewport": {"width": 360, "height": 640}})
    open_tab(gm)
    press(gm, "Valley")
    from_menu(gm, "Put pins on the map")
    expect(gm.control("Pin it here")).to_be_in_viewport(ratio=1)
    t.play("gm> write Valley: No map.")
    press(gm, "Back")
    expect(pane_of(gm)).to_contain_text("No map.")
    from_menu(gm, "Put pins on the map")
    press(gm, "Take off Mill")
    expect(pane_of(gm).locator(".pin-rows")).to_have_count(0)
