"""What the page's socket carries of presence, typing and reactions. The server runs in a thread, on a held clock."""

import json
import socket
import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn
from websockets.sync.client import connect

from diceless.fronts.web.pages.table import company
from diceless.fronts.web.server.app import create_app
from diceless.fronts.web.server.site import Settings
from diceless.service.accounts.access import Access
from diceless.service.company import presence
from tests.servers import cookie_header, eventually
from tests.support import NEW_YEAR, Sitting

pytestmark = pytest.mark.filterwarnings("ignore::litestar.exceptions.LitestarDeprecationWarning")

GM, ANN, BO = 1, 2, 3
STAY = presence.ARRIVING_SECONDS + presence.LINGERING_SECONDS


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(presence, "_TICK_SECONDS", 0.02)
    monkeypatch.setattr(presence, "_GATHER_SECONDS", 0)
    monkeypatch.setattr(company, "_TYPING_APART", 0)


@contextmanager
def serving(t):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = uvicorn.Server(uvicorn.Config(create_app(t.service, Settings(url, rate=0)), log_config=None))
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        eventually(lambda: server.started)
        with ExitStack() as stack:
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            yield lambda seat, **says: Tab(stack, url, t, seat, **says)


class Tab:
    """An open page. `heard` is every message that it has been sent."""

    def __init__(self, stack, url, t, seat, shown=True):
        self.http = stack.enter_context(httpx.Client(base_url=f"{url}/t/table", trust_env=False, verify=False))
        self.http.post(f"{url}/seat", data={"code": Access(t.service).code("table", t.seat(seat))})
        cookie = cookie_header(self.http)
        live = f"ws{url.removeprefix('http')}/t/table/live?after={t.view(seat).feed.last}"
        self.socket, self.heard = stack.enter_context(connect(live, additional_headers=cookie, proxy=None)), []
        self.say(looking=True, shown=shown)
        self.until("here")

    def say(self, **message):
        self.socket.send(json.dumps(message))

    def until(self, key):
        while True:
            self.heard.append(message := json.loads(self.socket.recv(30)))
            if key in (news := message.get("company", {})):
                return news[key]

    def sees_here(self, seats):
        while self.until("here") != seats:
            pass

    def react(self, entry, name="like", given=True):
        return self.http.post("/react", json={"entry": entry, "name": name, "given": given})

    def seen(self):
        return {int(seat): at - NEW_YEAR for seat, at in self.http.get("/seen").json().items()}

    def company(self):
        return [each["company"] for each in self.heard if "company" in each]


def seated(db):
    t = Sitting("karma", db=db)
    t.play("gm> seat ann\ngm> seat bo\ngm> seat cy\ngm> say: Begin.")
    return t


def test_an_outsider_hears_the_same_whatever_is_typed_and_liked_in_secret(tmp_path):
    def outsider_hears(secret):
        t = seated(tmp_path / f"{secret}.db")
        with serving(t) as sit:
            cy, gm, ann, bo = sit("cy"), sit("gm", shown=False), sit("ann"), sit("bo", shown=False)
            if secret:
                t.play("bo> whisper ann: Psst.\ngm> scene The Cellar with ann\nann> say: Dark.")
                while "Dark." not in json.loads(ann.socket.recv(30)).get("story", ""):
                    pass
                ann.say(typing=t.view("ann").readers.key)
                assert gm.until("typing") == {"seat": ANN, "scene": "The Cellar"}
                cy.say(typing=t.view("ann").readers.key)
                ann.react("p1")
                assert bo.until("reactions") == [{"entry": "p1", "seat": ANN, "name": "like", "given": True}]
                gm.react(t.entries("gm")[-1].label, "wow")
                assert cy.react("p1").status_code == 422
                bo.say(typing="all")
            cy.say(posts={"public": list(range(20)), "private": list(range(20))})
            t.now += STAY
            cy.sees_here([ANN])
            ann.say(typing="all")
            assert cy.until("typing") == {"seat": ANN, "scene": ""}
            ann.react("4")
            cy.until("reactions")
            assert [each["typing"]["seat"] for each in gm.company() if "typing" in each] == [ANN] * secret
            return cy.heard, cy.seen()

    assert outsider_hears(True) == outsider_hears(False)


def test_nothing_shows_who_came_to_raise_the_pause_card(tmp_path):
    def gm_hears(pauser):
        t = seated(tmp_path / f"{pauser}.db")
        with serving(t) as sit:
            gm, seen = sit("gm", shown=False), []
            t.now += 60
            theirs = sit(pauser)
            theirs.http.post("/do", json={"line": "pause"})
            assert gm.until("here") is None
            theirs.say(typing="all")
            t.now += STAY
            sit("cy", shown=False)  # A new page has the server look at the clock.
            seen.append(gm.seen())
            theirs.socket.close()
            eventually(lambda: left(t, pauser))
            t.now += STAY
            sit("cy", shown=False)
            t.play("cy> resume")
            assert gm.until("here") == []
            return gm.company(), [*seen, gm.seen()]

    assert (heard := gm_hears("ann")) == gm_hears("bo")
    assert heard[1] == [{}, {GM: 0}]


def left(t, seat):
    """Has the server stored that a seat is no longer looking?"""
    other = Sitting(None, db=t.service.db.file).service
    try:
        return t.seat(seat) not in presence.Presence(other.db, lambda: t.now).looking(other.listing("table").id)
    finally:
        other.close()


def test_last_seen_follows_visits_and_public_posts_until_a_pause_and_the_log_gains_nothing(tmp_path):
    t = seated(tmp_path / "diceless.db")
    with serving(t) as sit:
        gm, ann, records = sit("gm", shown=False), sit("ann"), t.table.seq
        t.now += 65
        ann.say(looking=True, shown=True)
        gm.sees_here([ANN])
        ann.say(typing="all"), ann.react("4"), ann.socket.close()
        eventually(lambda: gm.seen().get(ANN) == 60)
        assert t.table.seq == records
        t.now += 120
        t.play("bo> ooc: From chat.\ncy> whisper gm: From chat.\ncy> note: Hm.\nann> zone Lisbon")
        assert gm.seen() == {GM: 0, ANN: 60, BO: 180}
        t.play("cy> pause\ngm> resume")
        assert gm.seen() == {GM: 0, BO: 180}


def test_typing_and_reactions_cross_between_servers(db):
    one, two = seated(db), Sitting(None, db=db)
    with serving(one) as sit_here, serving(two) as sit_there:
        ann, bo = sit_here("ann"), sit_there("bo")
        one.now = two.now = NEW_YEAR + STAY
        ann.sees_here([BO])
        ann.say(typing="all")
        assert bo.until("typing")["seat"] == ANN
        for given in (True, False):
            ann.react("4", "love", given)
            assert bo.until("reactions") == [{"entry": "4", "seat": ANN, "name": "love", "given": given}]


def test_nonsense_on_the_socket_is_ignored(tmp_path):
    with serving(seated(tmp_path / "diceless.db")) as sit:
        ann = sit("ann")
        for text in ("{", "{}", '{"looking": 3}', '{"typing": "9"}', '{"posts": {"public": [99999999999999999999]}}'):
            ann.socket.send(text)
        ann.socket.send('{"other": ' + "[" * 100_000)
        ann.react("4")
        assert ann.until("reactions")
