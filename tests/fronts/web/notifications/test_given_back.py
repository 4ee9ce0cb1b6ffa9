"""A seat that is given back on a new device brings its read mark, mail and feed along."""

import re
import time

import httpx
import pytest

from diceless.service.accounts.access import Access
from diceless.service.accounts.mail import REST_SECONDS, Mail
from tests.by_post import secret_in
from tests.servers import serving
from tests.support import Sitting

pytestmark = pytest.mark.filterwarnings("ignore::litestar.exceptions.LitestarDeprecationWarning")


class Evening:
    """Ann has read all that there is, and has a confirmed address and a feed link."""

    def __init__(self, t, url, office):
        self.t, self.url, self.office, self.access, self.browsers = t, url, office, Access(t.service), []
        t.play("ann> create Mira: A pilot\ngm> whisper ann: Old news.")
        self.gm, self.lost = (self.browser(self.access.code(t.name, seat)) for seat in (1, 2))
        [self.ann] = self.access.members(t.name, seat=2)
        self.access.mark_seen(self.ann, t.view("ann").feed.last)
        Mail(t.service).ask(self.ann.account, "ann@example.org")
        Mail(t.service).confirm(secret_in(*office.deliver(t), "confirm"))
        self.feed = re.search(r'id="link" value="([^"]+)"', self.lost.post("/notices/feed").text)[1]

    def browser(self, code, **answers):
        self.browsers.append(httpx.Client(base_url=self.url, follow_redirects=True, verify=False, trust_env=False))
        self.arrival = self.browsers[-1].post("/seat", data={"code": code, **answers}).raise_for_status()
        return self.browsers[-1]

    def give_back(self, person="same"):
        code = re.search(r'id="code">([^<]+)', self.gm.post("/t/table/people/2/code").text)[1]
        return self.browser(code, person=person)

    def mail(self):
        self.t.now += REST_SECONDS
        return [(each.recipients, each.get_content()) for each in self.office.deliver(self.t)]


@pytest.fixture
def evening(db, office, caplog):
    t = Sitting("balance", db=db)
    with serving(db) as url:
        t.now = time.time()
        yield (made := Evening(t, url, office))
        for each in made.browsers:
            each.close()
    assert not [each for each in caplog.get_records("call") if each.exc_info]


def test_the_read_mark_mail_and_feed_follow_the_seat(evening):
    t = evening.t
    t.play("gm> whisper ann: Mailed before.")
    assert len(evening.mail()) == 1
    new = evening.give_back()
    assert "ann@example.org" in evening.arrival.text and "1 unread" in new.get("/").text
    t.play("gm> whisper ann: Fresh.")
    [(to, text)] = evening.mail()
    assert to == ["ann@example.org"] and "Fresh." in text and "before" not in text and "Old" not in text
    assert "Fresh." in new.get(evening.feed).text

    lost = evening.lost
    assert lost.get("/t/table").status_code == 403 and "ann@example.org" not in lost.get("/notices").text
    its_feed = re.search(r'id="link" value="([^"]+)"', lost.post("/notices/feed").text)[1]
    assert "Fresh." not in lost.get(its_feed).text and "Fresh." in new.get(evening.feed).text


def test_a_signed_out_seat_gets_nothing_until_it_is_given_back(evening):
    evening.gm.post("/t/table/people/2/sign-out")
    evening.t.play("gm> whisper ann: Meanwhile.")
    assert evening.mail() == []
    new = evening.give_back()
    assert "1 unread" in new.get("/").text
    [(to, text)] = evening.mail()
    assert to == ["ann@example.org"] and "Meanwhile." in text
    assert "Meanwhile." not in new.get(evening.feed).text


def test_the_lost_devices_other_tables_keep_their_mail(evening):
    t = evening.t
    t.service.create("second", "karma")
    evening.access.admit(evening.ann.account, "second", 1)
    evening.give_back()
    t.service.tell_gm("second", "From there.")
    t.play("gm> whisper ann: From here.")
    told = sorted(re.findall(r"From t?here", text) for _, text in evening.mail())
    assert told == [["From here"], ["From there"]]


@pytest.mark.parametrize("signed_out", [False, True])
def test_a_seat_that_passes_to_someone_else_leaves_the_old_address_and_feed_behind(evening, signed_out):
    if signed_out:
        evening.gm.post("/t/table/people/2/sign-out")
    new = evening.give_back("other")
    evening.t.play("gm> whisper ann: For the new player.")
    assert evening.mail() == [] and "new player" not in new.get(evening.feed).text
    assert "ann@example.org" not in new.get("/notices").text
    assert (new.get("/t/table").status_code, evening.lost.get("/t/table").status_code) == (200, 403)


def test_a_typed_code_asks_whose_the_seat_was(evening):
    new = evening.give_back("")
    assert 'name="person"' in evening.arrival.text and new.get("/t/table").status_code == 403


def test_someone_else_who_is_given_the_seat_stops_its_notices(evening):
    new = evening.give_back()
    stopped = new.post(re.search(r'action="(/notices/stop[^"]+)"', evening.arrival.text)[1])
    evening.t.play("gm> whisper ann: For the new player.")
    assert stopped.url.path == "/t/table" and evening.mail() == [] and new.get(evening.feed).status_code == 404


def test_a_gm_who_gives_away_a_spare_seat_keeps_their_own_notices(evening):
    evening.access.admit(evening.ann.account, "table", 1)
    evening.give_back()
    assert evening.arrival.url.path == "/t/table"
    assert Mail(evening.t.service).mailbox(evening.ann.account).confirmed


def test_a_seat_that_has_had_no_browser_here_is_promised_nothing_and_led_to_its_notices(evening):
    """So it is for every seat after an import."""
    evening.t.play("bo> say: My last post.\ngm> say: Since then.")
    made = evening.gm.post("/t/table/people/3/code").text
    code = re.search(r'id="code">([^<]+)', made)[1]
    assert "notices follow" not in made and "mail" not in evening.gm.get(f"/seat/{code}").text
    bo = evening.browser(code)
    assert "No notices have come with it" in evening.arrival.text and "1 unread" in bo.get("/").text


def test_every_form_of_the_notices_page_keeps_the_way_back(evening):
    actions = re.findall(r'action="(/notices/[^"]+)"', evening.lost.get("/t/table/notices").text)
    assert len(actions) == 3
    for action in actions:
        assert "Back to the table" in evening.lost.post(action.replace("&amp;", "&")).text
