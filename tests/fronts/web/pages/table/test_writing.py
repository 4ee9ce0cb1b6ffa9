"""How typed text is laid out on the page."""

from playwright.sync_api import expect

from tests.fronts.web.pages.browsing import PHONE

_LEFT_OF = """(element, typed) => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), range = new Range();
    while (!texts.nextNode().data.includes(typed));
    const at = texts.currentNode.data.indexOf(typed);
    range.setStart(texts.currentNode, at);
    range.setEnd(texts.currentNode, at + typed.length);
    return range.getBoundingClientRect().left;
}"""


def test_each_paragraph_runs_its_own_way_and_a_spoiler_opens_by_touch_or_keyboard(table, sit):
    t = table("balance", "ann> create שרה: נווטת\ngm> say: It was ||the abbot||, with ||a key||.")
    ann = sit(t, "ann", **PHONE)
    ann.post("שלום, מי שם!\nNobody?")
    ann.reads("Nobody?")
    left = {each: ann.story.evaluate(_LEFT_OF, each) for each in ("שלום", "שם!", "Nobody", "שרה", "נווטת")}
    assert left["שרה"] < left["נווטת"]
    assert left["Nobody"] < 60 < left["שם!"] < left["שלום"]
    expect(ann.box).to_have_css("unicode-bidi", "plaintext")

    abbot, key = (ann.story.get_by_text(each, exact=True) for each in ("the abbot", "a key"))
    expect(abbot).to_be_hidden()
    ann.story.locator(".spoiler").first.tap()
    expect(abbot).to_be_visible()
    expect(key).to_be_hidden()
    ann.page.keyboard.press("Tab")
    ann.page.keyboard.press("Space")
    expect(key).to_be_visible()
    assert ann.faults() == ann.errors == []

    line = ann.story.locator(".line", has_text="נווטת")
    line.locator(".said").hover()  # As a real phone does after a tap.
    expect(line.locator(".when")).to_have_css("position", "static")

    t.play("gm> say: And ||the cook||.")
    expect(ann.page.locator("#spoken")).to_contain_text("Referee: And [spoiler].")

    ann.act_on("Nobody?", "Reply")
    expect(ann.form).to_contain_text("שלום")
    assert ann.form.evaluate(_LEFT_OF, "שרה") < ann.form.evaluate(_LEFT_OF, "שלום")


def test_the_page_calls_the_gm_by_the_games_title_but_leaves_peoples_words_alone(table, visitor):
    t = table("balance", "ann> create Mira: A pilot\ngm> conflict: bribe the GM\ngm> burn 1 dharma as Mira")
    t.play("gm> scene Cellar with ann\ngm> ask ann: Well?")
    page = visitor(t, "ann").get(f"/t/{t.name}").text
    assert "bribe the GM" in page and "Waiting for gm" not in page and "waiting for the Referee" in page
    assert "GM" not in page.replace("bribe the GM", "")
    form = {"verb": "narrate", "values": {"conflict": 1}}
    assert "It is a success" in visitor(t, "gm").post(f"/t/{t.name}/form", json=form).json()["form"]
