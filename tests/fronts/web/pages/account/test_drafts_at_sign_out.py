"""A browser keeps no drafts for a seat that it has lost."""

import pytest
from playwright.sync_api import expect

from diceless.fronts.web.pages.visitors import table_url
from diceless.service.accounts.access import Access
from tests.servers import eventually


def kept(someone):
    return someone.page.evaluate("JSON.stringify({...localStorage})")


@pytest.mark.parametrize("how", ["signed out", "removed"])
@pytest.mark.parametrize("page_is_open", [True, False])
def test_drafts_go_with_the_seat_and_other_tables_keep_theirs(table, server, sit, how, page_is_open):
    lost, other = table("balance", "ann> take Wren"), table("balance")
    ann, access = sit(lost, "ann"), Access(lost.service)
    ann.box.fill("PLUM in the composer")
    ann.click("Open a conflict")
    ann.write("What is at stake", "PLUM in a form")
    access.admit(access.members(lost.name)[0].account, other.name, 1)
    ann.open(server.url + table_url(other.name)).seated().box.fill("PEAR")
    ann.open(server.url + table_url(lost.name)).seated()
    assert "PLUM in a form" in kept(ann) and "PLUM in the composer" in kept(ann)
    if not page_is_open:
        ann.open("about:blank")
    access.sign_out(lost.name, 2) if how == "signed out" else lost.play("gm> remove ann")
    if page_is_open:
        expect(ann.page.get_by_text("You have no seat")).to_be_visible()
    else:
        ann.open(server.url + table_url(other.name))
    eventually(lambda: "PLUM" not in kept(ann), 10)
    assert "PEAR" in kept(ann)


def test_signing_out_drops_this_databases_drafts_and_no_others(table, server, sit):
    ann = sit(table("balance"), "ann")
    ann.box.fill("PLUM")
    ann.page.evaluate("localStorage['/t/Inn 2@other composer 1'] = 'PEAR', localStorage.notices = 'enabled'")
    ann.page.route("**/story?*", lambda route: route.abort())  # The browser may be closed before it can ask.
    ann.open(f"{server.url}/sign-out").click("Sign out")
    ann.page.wait_for_url(f"{server.url}/")
    assert [word in kept(ann) for word in ("PEAR", "PLUM", "notices")] == [True, False, False]


def test_drafts_stay_while_the_server_cannot_say(table, server, sit):
    ann = sit(table("balance"), "ann")
    ann.box.fill("PLUM")
    ann.page.route("**/story?*", lambda route: route.fulfill(status=503))
    with ann.page.expect_response("**/story?*"):
        ann.open(server.url)
    ann.page.wait_for_load_state("networkidle")
    assert "PLUM" in kept(ann)
