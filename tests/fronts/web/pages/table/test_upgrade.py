"""A page that is open while the server is upgraded loads itself again, and keeps what was being written."""

import pytest
from playwright.sync_api import expect
from websockets import ConnectionClosed
from websockets.sync.client import connect

from diceless.fronts.web.pages.static import PAGE_VERSION
from diceless.fronts.web.pages.visitors import table_url
from tests.servers import cookie_header

# As release 0.1.0 stored them.
DRAFTS = {
    "composer": {"verb": "ooc", "actor": "", "to": "", "text": "Back soon", "key": "12df"},
    "form": {"label": "New scene", "verb": "scene", "bare": True, "key": "c3b0"},
    "draft scene ": {"name": "Hold", "members=ann": True, "members=bo": False, "text": "Only Mira sees the rats."},
    "draft conflict ": {"stakes": "cross before dawn"},
}


def test_a_page_of_the_first_release_is_told_to_reload(table, visitor, server):
    t = table("balance")
    url = server.url.replace("http", "ws") + table_url(t.name, "/live", seat=t.seat("gm"), after=0)
    options = {"additional_headers": cookie_header(visitor(t, "gm")), "user_agent_header": "Mozilla/5.0", "proxy": None}
    with connect(url, **options) as socket, pytest.raises(ConnectionClosed, match="4403"):
        socket.recv(10)


def test_the_page_comes_back_with_its_drafts(table, sit):
    t = table("balance", "ann> create Mira: A pilot\nbo> create Oskar: A cook")
    gm = sit(t, "gm")
    with gm.page.expect_event("load"):
        gm.page.evaluate(
            """([start, drafts]) => {
                for (const name in drafts) localStorage.setItem(start + name, JSON.stringify(drafts[name]));
                document.getElementById("middle").dataset.version = "0.1.0";
                dispatchEvent(new Event("online"));
            }""",
            [f"{table_url(t.name)} {t.seat('gm')} ", DRAFTS],
        )
    expect(gm.seated().page.locator("#middle")).to_have_attribute("data-version", PAGE_VERSION)
    expect(gm.box).to_have_value("Back soon")
    expect(gm.prose).to_have_value("Only Mira sees the rats.")
    gm.send()
    assert ["rats" in str(t.feed(seat)) for seat in ("ann", "bo")] == [True, False]
    gm.act("Open a conflict")
    gm.click("Use them here", gm.form)
    gm.send()
    assert "cross before dawn" in str(t.feed("gm"))
    assert not gm.page.evaluate("Object.keys(localStorage).filter((key) => /draft|unsent/.test(key))")
