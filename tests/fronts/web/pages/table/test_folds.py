"""What is folded away is drawn when it is opened, and kept up to date while it is."""

from playwright.sync_api import expect

from tests.fronts.web.pages.browsing import PHONE

TWO = "ann> create Mira: A pilot\nbo> create Odo: A cook\n"


def test_a_sheet_comes_when_it_is_opened_and_follows_play_also_after_a_lost_connection(table, sit):
    t = table("balance", TWO)
    ann = sit(t, "ann", **PHONE)
    assert "A cook" not in ann.side.inner_html()
    ann.click("Sheets")
    ann.click("Odo", ann.side)
    expect(ann.side).to_contain_text("A cook")
    t.play("bo> describe Odo: A baker")
    expect(ann.side).to_contain_text("A baker")
    ann.page.evaluate("dispatchEvent(new Event('online'))")
    t.play("bo> describe Odo: A brewer")
    expect(ann.side).to_contain_text("A brewer")


def test_the_gm_acts_for_a_player_far_down_a_long_list(table, sit):
    t = table("balance", TWO + "gm> conflict: the gate holds\n" * 4)
    gm = sit(t, "gm", **PHONE)
    gm.click("Act for them")
    last = gm.card.locator(".confirm details").last
    last.locator("summary").click()
    gm.click("Pass", last)
    expect(gm.story).to_contain_text("Odo (by the Referee) passes")
    assert t.view("gm").picture.conflicts[3].passed == ("Odo",)
