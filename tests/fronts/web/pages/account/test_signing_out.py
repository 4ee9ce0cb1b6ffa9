"""Signed out means out: at once, on every device, and with every link that it could hold."""

import json
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from diceless.fronts.web.pages.visitors import table_url
from diceless.service.accounts.access import Access
from tests.command_line import diceless
from tests.fronts.web.pages.account.test_host_link import is_host, new_browser
from tests.fronts.web.pages.account.test_joining import link_in, opens
from tests.fronts.web.pages.browsing import PHONE
from tests.servers import Client, Server, cookie_header
from tests.support import Sitting

FIREFOX = "Mozilla/5.0 (Android 14; Mobile; rv:128.0) Gecko/128.0 Firefox/128.0"


@pytest.fixture
def t(table):
    return table("balance", "ann> create Mira: A pilot\nbo> create Oskar: A cook\nbo> whisper ann: The key is here.")


def code_in(response):
    return {"code": link_in(response).rpartition("/")[2], "person": "same"}


def sign_out_buttons(client):
    found = re.findall(r'action="(/devices/[^"]+)"><button[^>]*"Sign out: ([^"]+)"', client.get("/devices").text)
    return {name: action for action, name in found}


@pytest.mark.parametrize("has_other_seats", [False, True])
def test_sign_out_elsewhere_reaches_an_added_device(t, table, host, visitor, has_other_seats):
    other = table("karma")
    phone = visitor(other, "gm") if has_other_seats else visitor()
    host.post(table_url(t.name, "/sit"))
    phone.post(link_in(host.post("/device")))
    assert opens(phone, t) and is_host(phone)
    spare, code = link_in(phone.post("/device")), code_in(phone.post(table_url(t.name, "/people/2/code")))
    feed = link_in(phone.post("/notices/feed"))

    host.post(table_url(t.name, "/people/1/sign-out"))
    t.play("ann> whisper gm: Only for you.")
    assert not opens(phone, t) and not is_host(phone) and opens(phone, other) == has_other_seats
    assert opens(host, t) and is_host(host)
    thief = visitor()
    thief.post(spare)
    thief.post("/seat", data=code)
    assert not opens(thief, t) and not is_host(thief) and "Only for you" not in thief.get(feed).text


def test_each_device_is_listed_and_signed_out_by_itself(t, server, visitor):
    ann, phone, work, bo = visitor(t, "ann"), visitor(), visitor(t, "ann"), visitor(t, "bo")
    phone.post(link_in(ann.post("/device")), headers={"user-agent": FIREFOX})
    program, access = Client(server, t, "ann"), Access(t.service)
    access.admit("discord:user:7", t.name, 2)
    works = {
        "Firefox on Android": lambda: opens(phone, t),
        "A browser": lambda: opens(work, t),
        "A Discord user": lambda: bool(access.members(t.name, account="discord:user:7")),
        "An API token": lambda: program.log().status_code == 200,
    }
    buttons = sign_out_buttons(ann)
    assert buttons.keys() == works.keys() and sign_out_buttons(bo) == {}
    for name, action in buttons.items():
        bo.post(action)
        assert all(each() for each in works.values())
        ann.post(action)
        assert not works.pop(name)()
    assert opens(ann, t) and sign_out_buttons(ann) == {}


def test_a_host_sees_and_signs_out_another_host(tmp_path):
    with Server(tmp_path / "a.db") as server, new_browser(server) as first, new_browser(server) as second:
        first.get(server.host_link)
        second.get(server.host_link, headers={"user-agent": FIREFOX})
        first.post(sign_out_buttons(first)["Firefox on Android"])
        assert is_host(first) and not is_host(second)


def test_a_signed_out_page_closes_at_once(t, sit):
    ann, gm = sit(t, "ann", **PHONE), sit(t, "gm", **PHONE)
    ann.reads("The key is here.")
    gm.click("Menu")
    gm.click("People and invitations")
    gm.click("Sign out…", gm.page.get_by_role("form", name="ann's seat"))
    gm.click("Sign ann out")
    expect(ann.page.get_by_text("You have no seat")).to_be_visible()
    assert "The key is here." not in ann.page.content()


def test_signing_out_in_one_tab_closes_the_others(t, server, sit):
    ann = sit(t, "ann", **PHONE)
    tab = ann.context.new_page()
    tab.goto(f"{server.url}/devices")
    tab.get_by_role("link", name="Sign out here").click()
    tab.get_by_role("button", name="Sign out").click()
    expect(ann.page.get_by_text("You have no seat")).to_be_visible()


def test_sockets_close_when_another_process_signs_the_seat_out(db):
    t = Sitting("balance", db=db)
    t.play("ann> create Mira: A pilot\nbo> create Oskar: A cook")
    with Server(db) as one, Server(db) as two, new_browser(one) as ann, new_browser(two) as gm:
        for client, seat in (ann, 2), (gm, 1):
            client.post("/seat", data={"code": Access(t.service).code(t.name, seat)})
        program, last = Client(one, t, "ann"), t.view("ann").feed.last
        cookie, url = cookie_header(ann), f"ws://{urlsplit(one.url).netloc}/t/table/live"
        with (
            connect(f"{url}?after={last}", additional_headers=cookie, proxy=None) as page,
            program.live(last) as api,
            Client(one, t, "bo").live(last) as other,
        ):
            page.recv(30)
            assert program.log().status_code == 200
            gm.post("/t/table/people/2/sign-out")
            assert program.log().status_code == 401
            for socket in page, api:
                with pytest.raises(ConnectionClosed) as closed:
                    socket.recv(10)
                assert closed.value.rcvd.code == 4403
            t.play("gm> say: Play goes on.")
            assert "Play goes on." in json.loads(other.recv(30))["text"]


@pytest.mark.parametrize("how", ["page", "gm> remove cy", "cy> leave-table forever"])
def test_a_removed_player_cannot_come_back_by_an_old_invitation(t, visitor, how):
    gm, cy = visitor(t, "gm"), visitor()
    links = [link_in(gm.post(table_url(t.name, "/invite", role=role))) for role in ("player", "spectator")]
    cy.post(links[0], data={"name": "Cy"})
    code = code_in(cy.post(table_url(t.name, "/people/4/code")))
    if how == "page":
        gm.post(table_url(t.name, "/people/4/remove"))
    else:
        t.play(how)
    assert [cy.post(link, data={"name": "Cy"}).status_code for link in links] == [404, 404]
    assert cy.post("/seat", data=code).status_code == 422 and not opens(cy, t)
    di = visitor()
    di.post(link_in(gm.post(table_url(t.name, "/invite"))), data={"name": "Di"})
    assert opens(di, t)


def test_a_removed_gm_cannot_come_back_by_a_code_for_another_seat(t, visitor):
    gm = visitor(t, "gm")
    code = code_in(gm.post(table_url(t.name, "/people/3/code")))
    t.play("gm> handover ann")
    t.play(f"ann> remove {t.service.view(t.name, 1).me.name}")
    assert gm.post("/seat", data=code).status_code == 422 and not opens(gm, t)


def link(*words):
    return diceless("link", *words)


def test_diceless_link_signs_one_browser_in_with_one_press(t, file, server, person, visitor):
    Access(t.service).admit("discord:user:8", t.name, 2)
    earlier, printed = visitor(t, "ann"), link(t.name, "ANN", "--db", file).stdout
    assert re.fullmatch(rf"{server.url}/seat/\S+\n", printed)
    visitor().get(printed.strip())
    ann = person(**PHONE).open(printed.strip())
    assert ann.faults() == []
    ann.page.locator("main form button").first.click()
    ann.seated().reads("The key is here.")
    expect(ann.page.locator("#composer textarea")).to_be_visible()
    assert ann.context.request.get(f"{server.url}/tables").status == 403
    assert "used or out of date" in visitor().get(printed.strip()).text
    assert opens(earlier, t) and Access(t.service).members(t.name, account="discord:user:8")

    ann.open(link(t.name, "ann", "--db", file).stdout.strip()).click("Take my seat")
    ann.seated()


def test_diceless_link_takes_an_address_and_refuses_slips(tmp_path):
    t, db = Sitting("karma", db=tmp_path / "a.db"), ("--db", tmp_path / "a.db")
    t.seat("Danielle")
    assert link("table", "gm", *db).stdout.startswith("http://127.0.0.1:8000/seat/")
    assert link("table", "gm", "--url", "https://Inn.example/", *db).stdout.startswith("https://inn.example/seat/")
    for words, cause in (
        (("table", "Dan"), "no seat “Dan”"),
        (("other", "gm"), "no table"),
        (("table", "gm", "--url", "inn.example"), "--url takes"),
    ):
        refused = link(*words, *db)
        assert (refused.returncode, refused.stdout, cause in refused.stderr) == (2, "", True)


@pytest.mark.parametrize("way", ["given back", "signed out and given back", "signed out and linked", "added again"])
def test_a_lost_phone_does_not_come_back_with_the_laptop_that_it_was_added_to(t, table, visitor, way):
    other, gm, phone = table("karma"), visitor(t, "gm"), visitor()
    laptop = visitor(other, "gm")
    laptop.post("/seat", data={"code": Access(t.service).code(t.name, 2)})
    phone.post(link_in(laptop.post("/device")))
    feed = link_in(phone.post("/notices/feed"))
    if way.startswith("signed out"):
        gm.post(table_url(t.name, "/people/2/sign-out"))
    back = code_in(gm.post(table_url(t.name, "/people/2/code")))
    if way == "added again":
        (new := visitor()).post("/seat", data=back)
        laptop.post(link_in(new.post("/device")))
    else:
        laptop.post("/seat", data=back if "back" in way else {"code": Access(t.service).code(t.name, 2)})
    assert opens(laptop, t) and opens(laptop, other)
    assert not opens(phone, t) and "The key is here." not in phone.get(feed).text


def test_only_a_browser_that_had_a_seat_is_told_what_became_of_it(table, sit, visitor):
    t = table("balance", "ann> create Mira: A pilot\nbo> create Oskar: A cook")
    ann, bo = sit(t, "ann", **PHONE), sit(t, "bo", **PHONE)
    t.play("gm> remove ann")
    expect(ann.page.get_by_text("has removed you")).to_be_visible()
    code = Access(t.service).code(t.name, t.seat("bo"), back=True)
    visitor().post("/seat", data={"code": code, "person": "same"})
    expect(bo.page.get_by_text("was signed out")).to_be_visible()
    stranger = visitor(table("balance"), "gm")
    assert stranger.get(f"/t/{t.name}").text == stranger.get("/t/Nowhere").text
