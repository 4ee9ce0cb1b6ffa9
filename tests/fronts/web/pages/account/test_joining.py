"""Hosts, invitations, codes and devices, without a browser."""

import html
import re

import pytest

from diceless import games
from diceless.fronts.web.pages.visitors import table_url
from diceless.service.accounts.access import Access


def link_in(response):
    return html.unescape(re.search(r'id="link" value="([^"]+)"', response.text)[1])


def opens(client, t, **query):
    return client.get(table_url(t.name, **query)).status_code == 200


@pytest.fixture
def t(table):
    return table("balance", "ann> create Mira: A pilot\nbo> create Oskar: A cook")


def test_only_the_host_creates_tables_until_they_open_it_up(host, visitor):
    guest, form = visitor(), {"name": "Open house", "game": "balance", "balance.start": "15"}
    assert "Try it" not in guest.get("/").text
    for path in "/new", "/try/karma", "/alone/dharma", "/open-house":
        assert guest.post(path, data=form | {"open": "yes"}).status_code == 403
    assert guest.get("/host/guess").status_code == 404

    assert "Keep it to me" in host.post("/open-house", data={"open": "yes"}).text
    assert guest.post("/new", data=form).url.path == "/t/Open house"
    assert re.search(r'aria-pressed="true"[^>]*><span>15<', guest.get("/t/Open house/house-rules").text)
    host.post("/open-house", data={"open": ""})
    assert guest.post("/new", data=form).status_code == 403


def test_the_cookie_is_kept_from_scripts_and_other_sites(visitor, server):
    cookie = visitor().get(server.host_link, follow_redirects=False).headers["set-cookie"].lower()
    assert "httponly" in cookie and "samesite=lax" in cookie


@pytest.mark.parametrize("name", ["100% sure? #1", "50%25 <b>off", "Café “Noir” + co"])
def test_any_name_makes_a_working_link(host, name):
    made = host.post("/new", data={"name": name, "game": "karma"})
    assert made.status_code == 200 and name in html.unescape(made.text) and "<b>" not in made.text


def test_a_refused_table_keeps_what_was_typed(host, t):
    again = host.post("/new", data={"name": t.name, "game": "dharma", "gm": "Ruth"})
    assert again.status_code == 422 and "already a table" in again.text
    assert 'value="Ruth"' in again.text and 'value="dharma" checked' in again.text


def test_a_table_can_start_from_a_pack_of_ones_own(host):
    ours = (games.load("dharma").files / "pack.toml").read_text("utf-8")
    form = {"name": "Own pack", "game": "dharma"}
    refused = host.post("/new", data=form, files={"dharma.pack": ("pack.toml", b"name = ")})
    assert refused.status_code == 422 and "TOML" in refused.text.partition('role="alert"')[2].partition("</p>")[0]
    host.post("/new", data=form, files={"dharma.pack": ("pack.toml", ours.replace("Merchant", "Pedlar").encode())})
    assert "Pedlar" in host.post("/t/Own pack/form", json={"verb": "create"}).text


def test_a_preview_of_a_link_uses_nothing_up(t, visitor):
    gm, preview = visitor(t, "gm"), visitor()
    made = [gm.post(table_url(t.name, path)) for path in ("/invite", "/people/2/code")] + [gm.post("/device")]
    for each in made:
        assert "Links work only on this computer" in each.text and "data:image/svg+xml" in each.text
        assert preview.get(link_in(each)).status_code == 200
    assert not preview.cookies and len(t.view("gm").seats) == 3

    invited, lost, phone = visitor(), visitor(), visitor()
    invited.post(link_in(made[0]), data={"name": "Cy"})
    lost.post("/seat", data={"code": link_in(made[1]).rpartition("/")[2].upper(), "person": "same"})
    phone.post(link_in(made[2]))
    assert opens(invited, t, seat=4) and opens(lost, t, seat=2) and opens(phone, t, seat=1)
    assert preview.post(link_in(made[2])).status_code == 404
    assert preview.post("/seat", data={"code": link_in(made[1]).rpartition("/")[2]}).status_code == 422


def test_invitations(t, visitor):
    gm, guest = visitor(t, "gm"), visitor()
    link = link_in(gm.post(table_url(t.name, "/invite", role="spectator")))
    assert "is taken" in guest.post(link, data={"name": "ANN"}).text
    for _ in range(2):
        guest.post(link, data={"name": "Cy"})
    assert [(seat.name, seat.role) for seat in t.view("gm").seats[3:]] == [("Cy", "spectator")]
    gm.post(table_url(t.name, "/revoke"))
    assert visitor().post(link, data={"name": "Di"}).status_code == 404
    assert opens(guest, t)


def test_a_player_has_none_of_the_gms_pages(t, visitor):
    ann = visitor(t, "ann")
    for path in "/invite", "/revoke", "/people/3/code", "/people/3/sign-out", "/people/3/remove", "/sit":
        assert ann.post(table_url(t.name, path)).status_code == 403, path
    assert ann.get(table_url(t.name, "/as/3")).status_code == 403
    assert not opens(ann, t, seat=1)


def test_a_stranger_cannot_tell_a_table_from_none(t, table, visitor):
    stranger = visitor(table("karma"), "gm")
    assert stranger.get(table_url(t.name)).text == stranger.get("/t/nowhere").text


def test_the_gm_signs_a_lost_device_out_and_removes_someone(t, visitor):
    gm, ann, bo = (visitor(t, seat) for seat in ("gm", "ann", "bo"))
    gm.post(table_url(t.name, "/people/2/sign-out"))
    gm.post(table_url(t.name, "/people/3/remove"))
    assert not opens(ann, t) and not opens(bo, t) and opens(visitor(t, "ann"), t)
    assert t.name not in bo.get("/").text


def test_a_gm_who_opens_a_players_code_does_not_use_it_up(t, visitor):
    code = Access(t.service).code(t.name, 2)
    assert "You already sit" in visitor(t, "gm").post("/seat", data={"code": code}).text
    assert visitor().post("/seat", data={"code": code}).status_code == 200


def test_a_second_device_keeps_its_own_seats_to_itself(t, table, visitor):
    other = table("karma")
    first, second = visitor(t, "ann"), visitor(other, "gm")
    second.post(link_in(first.post("/device")))
    assert opens(second, t) and opens(second, other) and not opens(first, other)


def test_signing_out_ends_the_session(t, visitor):
    ann, copy = visitor(t, "ann"), visitor()
    copy.cookies = ann.cookies
    assert opens(copy, t)
    ann.post("/sign-out")
    assert not opens(copy, t)


def test_a_sample_switches_only_among_unclaimed_seats(host, visitor):
    path = host.post("/try/karma").url.path

    def switches():
        return [seat for seat in range(1, 5) if host.get(path, params={"seat": seat}).status_code == 200]

    assert switches() == [1, 2, 3]
    visitor().post(link_in(host.post(f"{path}/invite")), data={"name": "Cy"})
    code = link_in(host.post(f"{path}/people/2/code")).rpartition("/")[2]
    visitor().post("/seat", data={"code": code, "person": "other"})
    assert switches() == [1, 3]


def test_the_host_can_sit_at_a_table_made_elsewhere(host, t):
    assert "All tables (" in host.get("/").text and t.name in host.get("/tables").text and not opens(host, t)
    host.post(table_url(t.name, "/sit"))
    assert opens(host, t, seat=1)


def test_home_lists_what_waits_on_me(t, visitor):
    ann = visitor(t, "ann")
    assert "Your move" not in ann.get("/").text
    t.play("gm> conflict for Mira: cross before dawn")
    home = ann.get("/").text
    unread = t.view("ann").feed.last - 1  # Making her character told one line, which is her own.
    assert "Your move" in home and "cross before dawn" in home and f"{unread} unread" in home
