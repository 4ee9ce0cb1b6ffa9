"""The host's link works once, and what a host does to a table is told at it."""

import os
import sys
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect

from diceless.fronts.web.pages.visitors import table_url
from tests.fronts.web.pages.account.test_joining import opens
from tests.fronts.web.pages.browsing import PHONE
from tests.servers import Server, eventually, free_port


@contextmanager
def new_browser(server):
    with httpx.Client(base_url=server.url, follow_redirects=True, trust_env=False, timeout=30) as client:
        yield client


def is_host(client):
    return client.get("/tables").status_code == 200


def test_the_printed_link_asks_and_then_works_once(tmp_path):
    with Server(tmp_path / "a.db") as server, new_browser(server) as first, new_browser(server) as second:
        assert second.get(server.printed_link).status_code == 200 and not is_host(second)
        assert first.post(server.printed_link).url.path == "/" and is_host(first)
        assert second.get(server.printed_link).status_code == second.post(server.printed_link).status_code == 404
        assert not is_host(second)
        assert first.get(server.printed_link).url.path == "/" and is_host(first)


def test_a_restart_ends_an_unused_link_and_keeps_the_host(tmp_path):
    port = free_port()
    with Server(tmp_path / "a.db", port=port) as old:
        old.http.get(old.host_link)
    with Server(tmp_path / "a.db", port=port) as server, new_browser(server) as stranger:
        stranger.get(old.printed_link)
        stranger.post(old.printed_link)
        assert not is_host(stranger)
        server.http.cookies = old.http.cookies
        assert is_host(server.http)


@pytest.mark.skipif(os.name != "posix", reason="The stand-in for a browser is a script")
def test_the_browser_that_the_server_opens_is_the_host_at_once(tmp_path):
    program, opened = tmp_path / "browser", tmp_path / "opened"
    program.write_text(f"#!{sys.executable}\nimport sys\nopen({str(opened)!r}, 'w').write(sys.argv[1])\n")
    program.chmod(0o700)
    with Server(tmp_path / "a.db", "--open", env=os.environ | {"BROWSER": str(program)}) as server:
        link = eventually(lambda: opened.exists() and opened.read_text())
        with new_browser(server) as first, new_browser(server) as second:
            first.get(link)
            second.get(link)
            assert is_host(first) and not is_host(second)


def test_a_new_host_presses_one_button(tmp_path, person):
    with Server(tmp_path / "a.db") as server:
        me = person(**PHONE).open(server.printed_link)
        assert me.faults() == []
        me.click("Make this browser the host")
        expect(me.control("New table")).to_be_visible()


def test_the_gm_is_told_when_the_host_sits_down_and_can_sign_them_out(table, host, visitor):
    t = table("balance", "ann> create Mira: A pilot")
    gm, public = visitor(t, "gm"), t.feed("ann")
    for _ in range(2):
        host.post(table_url(t.name, "/sit"))
    assert sum("host has sat down" in each for each in t.feed("gm")) == 1 and t.feed("ann") == public
    assert "1 new whisper" in gm.get("/").text
    gm.post(table_url(t.name, "/people/1/sign-out"))
    assert opens(gm, t) and not opens(host, t) and is_host(host)


def test_a_host_with_a_players_seat_sits_as_the_gm_and_gets_up_again(table, server, visitor):
    t = table("balance", "ann> create Mira: A pilot\ngm> note: The butler did it.")
    ann, gm, _ = visitor(t, "ann"), visitor(t, "gm"), visitor(t, "ann")
    ann.get(server.host_link)
    assert "The butler" in ann.post(table_url(t.name, "/sit")).text
    assert "who also sits here as ann" in t.feed("gm")[-1] and opens(ann, t, seat=2)
    ann.post(table_url(t.name, "/get-up", seat=1))
    assert opens(ann, t, seat=2) and not opens(ann, t, seat=1) and opens(gm, t)


def test_archiving_reaches_an_open_page(table, host, sit):
    t = table("balance", "ann> create Mira: A pilot")
    ann = sit(t, "ann")
    for _ in range(2):
        host.post(table_url(t.name, "/archive"))
    expect(ann.card).to_contain_text("archived")
    expect(ann.page.locator("#composer")).to_be_hidden()
    t.service.archive(t.name, archived=False)
    expect(ann.page.locator("#composer")).to_be_visible()
    assert sum("archived" in each for each in t.feed("ann")) == 1
