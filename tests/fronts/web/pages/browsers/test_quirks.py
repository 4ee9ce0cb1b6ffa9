"""Chromium stands in for what Safari, Android and older browsers do otherwise."""

import re

from playwright.sync_api import expect

# Safari ends the composition first, so only the key's code tells that the input method has used it.
SAFARI, OTHERS = {"keyCode": 229}, {"isComposing": True}
ON_ANDROID_IN_THE_BACKGROUND = """
Object.defineProperty(document, "hidden", {value: true});
window.Notification = class { static permission = "granted"; constructor() { throw new TypeError("Illegal"); } };
localStorage.notices = "enabled";"""
WITHOUT_FIELD_SIZING = """
const supports = CSS.supports;
CSS.supports = (...asked) => !asked[0].includes("field-sizing") && supports(...asked);
const sheet = new CSSStyleSheet();
sheet.replaceSync("* { field-sizing: fixed !important }");
document.adoptedStyleSheets = [sheet];"""
KEY_IS_LEFT_ALONE = """(field, init) =>
    field.dispatchEvent(new KeyboardEvent("keydown", {bubbles: true, cancelable: true, ...init}))"""


def compose_in(field):
    for browser in (SAFARI, OTHERS):
        for key in ("Enter", "Escape", "Tab", "ArrowDown"):
            assert field.evaluate(KEY_IS_LEFT_ALONE, {"key": key, **browser}), key
    expect(field).to_be_focused()


def test_an_input_methods_keys_send_choose_and_close_nothing(table, sit):
    ann = sit(table("karma", "ann> write Harbour: ships"), "ann")
    for text, offered in (("港", "#composer"), ("/wh", "#completions"), ("[[Har", "#page-names")):
        ann.box.fill(text)
        expect(ann.page.locator(offered)).to_be_visible()
        compose_in(ann.box)
        assert ann.page.locator(offered).is_visible() and ann.box.input_value() == text
    ann.box.fill("/help")
    ann.box.press("Enter")
    expect(ann.reply).to_be_visible()
    compose_in(ann.box)
    assert ann.reply.is_visible()
    ann.click("Build")
    ann.write("The character's name", "港")
    compose_in(ann.form.locator(":focus"))


def test_a_redraw_is_finished_whatever_fails_in_it(table, sit, person):
    t, ann = table("karma"), person()
    ann.context.add_init_script(ON_ANDROID_IN_THE_BACKGROUND)
    sit(t, "ann", ann)
    t.play("gm> whisper ann: behind you")
    expect(ann.page).to_have_title(re.compile("For you"))
    assert not ann.errors

    ann.page.evaluate("""() => {
        for (const id of ["spoken", "scene"]) document.getElementById(id).remove();
        document.addEventListener("redrawn", () => { throw new Error("A listener fails"); });
        document.addEventListener("redrawn", () => (document.body.dataset.finished = "yes"));
    }""")
    t.play("gm> scene The Quay\ngm> npc Grell: phenomenal, Cudgel phenomenal\ngm> say: The fog lifts.")
    ann.reads("The fog lifts.")
    expect(ann.side).to_contain_text("Grell")
    expect(ann.page.locator("body")).to_have_attribute("data-finished", "yes")
    assert "A listener fails" in str(ann.errors)
    ann.errors.clear()


def test_text_boxes_fit_their_text_without_field_sizing(table, sit, person):
    gm = person()
    gm.context.add_init_script(WITHOUT_FIELD_SIZING)
    sit(table("karma"), "gm", gm)

    def comes_to(box, least, most):
        gm.page.wait_for_function(
            "([box, least, most]) => least <= box.offsetHeight && box.offsetHeight <= most",
            arg=[box.element_handle(), least, most],
        )

    line = gm.box.bounding_box()["height"]
    gm.box.fill("one\ntwo\nthree\nfour")
    comes_to(gm.box, line + 60, line + 80)
    gm.page.reload()
    comes_to(gm.seated().box, line + 60, line + 80)
    gm.post("A line.\n" * 99)
    comes_to(gm.box, line - 1, line + 1)
    gm.act_on("A line.", "Edit")
    comes_to(gm.prose, 200, 300)
