"""“I already have a seat”."""

import re

import pytest

from diceless.fronts.web.pages.visitors import table_url
from diceless.kit.errors import NotFound, Refused
from diceless.service.accounts import seat_requests
from diceless.service.accounts.access import Access
from diceless.service.accounts.seat_requests import SeatRequests
from tests.fronts.web.pages.account.test_joining import link_in, opens
from tests.support import Sitting

SCRIPT = "ann> create Mira Voss: A pilot\nbo> create Wren: A cook\ngm> whisper ann: The key is under the mat."


@pytest.fixture
def t(table):
    return table("balance", SCRIPT)


@pytest.fixture
def ask(t, visitor):
    """Give a new browser that has asked for a seat, and the words that it was shown."""

    def make(name, client=None):
        client = client or visitor()
        page = client.post(f"/join/{Access(t.service).invite(t.name, 'player')}/back", data={"name": name})
        client.page = page.raise_for_status().text
        return client, re.search(r'id="words"[^>]*>([^<]+)', page.text)[1]

    return make


def answer(gm, page, words, **form):
    [action] = re.findall(rf'action="([^"]+)"[^>]*with the words {words}"', gm.get(page).text)
    return gm.post(action, data=form)


def test_the_gm_tells_a_friend_from_an_impostor(t, ask, visitor):
    gm, old, bo, public = visitor(t, "gm"), visitor(t, "ann"), visitor(t, "bo"), t.feed("bo")
    attention, waiting = table_url(t.name, "/attention"), table_url(t.name, "/waiting")
    (impostor, wrong), (ann, right) = ask("Ann"), ask("mira")
    assert wrong != right and ask("ann", ann)[1] == right and gm.get(attention).text.count("Let ann back") == 2
    assert "back into ann's seat" in t.feed("gm")[-1] and t.feed("bo") == public and right not in bo.get(attention).text
    url = table_url(t.name, f"/requests/{SeatRequests(t.service).open(t.name)[0].id}")
    assert [each.post(url).status_code for each in (bo, impostor)] == [403, 403]
    assert not opens(ann, t) and visitor().get(waiting).status_code == 404

    answer(gm, attention, wrong, refuse="yes")
    answer(gm, attention, right)
    assert "The Referee said no" in impostor.get(waiting).text and not opens(impostor, t)
    assert "asks for" not in gm.get(attention).text and gm.post(url).status_code == 404
    assert "under the mat" in ann.get(f"/join/{Access(t.service).invite(t.name, 'player')}").text
    assert opens(ann, t, seat=2) and not opens(old, t)
    assert ask("Ann", impostor)[1] != wrong


@pytest.mark.parametrize("by_link", [False, True])
def test_giving_a_seat_back_ends_the_other_requests_for_it(t, ask, visitor, by_link):
    gm, attention = visitor(t, "gm"), table_url(t.name, "/attention")
    (other, _), (_, words), (_, bos_words) = ask("Mira"), ask("ann"), ask("bo")
    if by_link:
        visitor().post("/seat", data={"code": Access(t.service).code(t.name, 2, back=True), "person": "same"})
    else:
        answer(gm, attention, words)
    assert [each.words for each in SeatRequests(t.service).open(t.name)] == [bos_words]
    assert "has ended" in other.get(table_url(t.name, "/waiting")).text


def test_an_unknown_name_looks_the_same_and_the_gm_chooses_the_seat(t, ask, visitor):
    gm, attention = visitor(t, "gm"), table_url(t.name, "/attention")
    (known, words), (unknown, other_words) = ask("Bo"), ask("<b>Robert</b>")
    assert known.page.replace(words, "") == unknown.page.replace(other_words, "")
    assert "&lt;b&gt;Robert" in gm.get(attention).text and "Robert" not in "".join(t.feed("gm"))
    assert answer(gm, attention, other_words).status_code == 422
    assert answer(gm, attention, other_words, seat="99").status_code == 404
    answer(gm, attention, other_words, seat="3")
    unknown.get(table_url(t.name, "/waiting"))
    assert opens(unknown, t, seat=3) and not opens(known, t)


@pytest.mark.parametrize("path", ["/revoke", "/people/2/sign-out", "/people/2/remove"])
def test_a_yes_can_be_taken_back_until_it_is_used(t, ask, visitor, path):
    gm, (ann, words) = visitor(t, "gm"), ask("ann")
    answer(gm, table_url(t.name, "/attention"), words)
    gm.post(table_url(t.name, path))
    assert ann.get(table_url(t.name, "/waiting")).status_code == 404 and not opens(ann, t)


def test_the_gms_own_seat(t, ask, visitor, server):
    host, gm, waiting = visitor(), visitor(t, "gm"), table_url(t.name, "/waiting")
    host.get(server.host_link)
    (phone, words), (_, players_words) = ask("gm"), ask("ann")
    answer(gm, table_url(t.name, "/attention"), words)
    phone.get(waiting)
    assert opens(phone, t, seat=1) and opens(gm, t, seat=1), "Letting in a phone of one's own signs nobody out"

    moved, words = ask("gm")
    assert "A GM asks" in host.get("/").text and players_words not in host.get("/hosting").text
    players = SeatRequests(t.service).open(t.name)[0]
    assert host.post(table_url(t.name, f"/requests/{players.id}")).status_code == 403
    answer(host, "/hosting", words)
    moved.get(waiting)
    assert opens(moved, t, seat=1) and not opens(gm, t) and not opens(host, t)

    again, code = visitor(), link_in(host.post(table_url(t.name, "/gm-code"))).rpartition("/")[2]
    again.post("/seat", data={"code": code, "person": "same"})
    assert opens(again, t, seat=1) and "host has made a link" in t.feed("gm")[-1]


def test_requests_are_limited_and_expire(db):
    t = Sitting("balance", db=db)
    t.play(SCRIPT)
    requests = SeatRequests(t.service)
    for n in range(seat_requests.MOST_AT_A_TABLE):
        requests.ask(t.name, "ann", f"secret{n}", f"visitor {n // seat_requests.MOST_FOR_A_VISITOR}", "")
    assert len({each.words for each in requests.open()}) == seat_requests.MOST_AT_A_TABLE
    requests.refuse(first := requests.find("secret0"))
    for name in ("ann", "", "x" * 81):
        with pytest.raises(Refused):
            requests.ask(t.name, name, "late", "someone else", "")
    t.now += seat_requests.SECONDS + 1
    assert requests.open() == [] and requests.find("secret1") is None
    with pytest.raises(NotFound):
        requests.get(t.name, first.id)
    t.service.archive(t.name)
    requests.ask(t.name, "ann\0", "secret1", "visitor 0", "")
    assert len(requests.open()) == 1
    t.service.delete(t.name)
    assert requests.open() == []
