"""Who gets which push, and when: through the service and the real sender, to the stand-in."""

import asyncio
from email.utils import formatdate
from itertools import count
from random import Random
from time import time

import pytest
from msgspec.structs import replace

from diceless import games
from diceless.fronts.web.notifications.push_services import PushServices
from diceless.fronts.web.notifications.pusher import Pusher
from diceless.kit import limits
from diceless.service.accounts import push as rules
from diceless.service.accounts.access import Access, Key, Member, digest_of
from diceless.service.accounts.devices import take_over
from diceless.service.accounts.push import POSTS_REST_SECONDS, SETTLE_SECONDS, PushQueue, Subscription
from diceless.service.accounts.read_marks import ReadMarks
from diceless.service.results import WHISPERS
from tests.by_post import exported
from tests.fronts.web.notifications.test_secrets import HIDDEN, SECRETS
from tests.push_service import decoded
from tests.support import Sitting

MOVE, MESSAGE, POST = "It is your move.", "There is a message for you.", "The story has moved on."
BOTH = "It is your move, and there is a message for you."
_numbers = count()


class Pushing:
    """A server's pusher, whose seconds pass only when the test says so."""

    def __init__(self, t, push_service):
        self.t, self._push_service, self.access, self.looking = t, push_service, Access(t.service), set()
        self.pusher = Pusher(t.service, PushServices(push_service.url), lambda _: self.looking)

    def subscribe(self, seat):
        phone = self._push_service.device()
        phone.member = Member(f"web:{next(_numbers)}", self.t.name, self.t.seat(seat), 0)
        self.access.admit(phone.member.account, self.t.name, phone.member.seat)
        phone.cookie = self.access.issue(Key("session", phone.member.account))
        phone.server_key = decoded(self.pusher.client.public_key)
        phone.subscription = Subscription(digest_of(phone.cookie), phone.endpoint, *phone.keys.values())
        self.pusher.subscriptions.add(phone.member.account, phone.subscription)
        return phone

    async def tick(self, seconds):
        self.t.now += seconds
        await self.pusher.deliver()
        await self.pusher.finish()

    async def told(self, phone, script="", after=0):
        """Play, let the news settle, and give the words of the pushes that came."""
        before = len(phone.received)
        self.t.play(script)
        await self.tick(after)
        await self.tick(SETTLE_SECONDS)
        return [each["body"] for each in phone.received[before:]]

    def read_all(self, phone):
        self.access.mark_seen(phone.member, self.t.service.view(self.t.name, phone.member.seat).feed.last)


@pytest.fixture
def t(tmp_path):
    sitting = Sitting("balance", db=tmp_path / "diceless.db", name="The Inn")
    sitting.play("ann> create Mira: A pilot\nbo> create Odo: A cook")
    return sitting


@pytest.fixture
def server(t, push_service):
    return Pushing(t, push_service)


async def test_each_need_is_pushed_once_and_leads_to_its_place(t, server):
    t.play("gm> whisper ann: From before.")
    phone = server.subscribe("ann")
    server.read_all(phone)
    assert await server.told(phone, "gm> say: Rain.\nbo> whisper gm: @ann\nann> note: @ann") == []
    assert await server.told(phone, "gm> ask ann: What do you do, @ann?") == [BOTH]
    assert await server.told(phone, "bo> ooc: Chatter.", after=9999) == []
    server.read_all(phone)
    assert await server.told(phone, "ann> say: I wait.\ngm> ask ann: And then?") == [MOVE]
    assert phone.received[-1] == {"title": "The Inn", "body": MOVE, "url": "/t/The%20Inn?seat=2", "tag": "/t/The%20Inn"}
    assert await server.told(phone, "ann> say: I go.\nbo> whisper ann: One.\nbo> whisper ann: Two.") == [MESSAGE]
    assert phone.received[-1]["url"].endswith(f"?seat=2&at={t.entries('ann')[-2].label}")
    assert await server.told(phone, "bo> whisper ann: Oops.\nbo> erase p4") == []
    assert len({(each["Topic"], each["Authorization"]) for each in phone.headers}) <= 2  # A token's time may end.
    assert len({each["Topic"] for each in phone.headers}) == 1


async def test_story_posts_are_pushed_to_those_who_ask_but_do_not_keep_buzzing(t, server):
    phone, other = server.subscribe("ann"), server.subscribe("bo")
    t.now += 1
    assert await server.told(phone, "ann> notices every-post\ngm> say: Rain.") == [POST]
    assert await server.told(phone, "gm> say: More rain.") == []
    assert await server.told(phone, after=POSTS_REST_SECONDS) == [POST]
    assert await server.told(phone, "gm> ask ann: Well?") == [MOVE]
    server.read_all(phone)
    assert await server.told(phone, "gm> say: Thunder.") == [MOVE], "It replaces the notice of her turn"
    assert [each["Urgency"] for each in phone.headers] == ["normal", "normal", "high", "normal"]
    assert other.received == []


async def test_whoever_is_looking_is_told_only_of_what_they_leave_unread(t, server):
    phone = server.subscribe("ann")
    for script, reads, expected in (
        ("gm> whisper ann: Psst.\ngm> ask ann: Well?", True, []),
        ("ann> say: So.\ngm> whisper ann: Psst.", False, [MESSAGE]),
        ("gm> ask ann: And now?", False, [BOTH]),
    ):
        server.looking = {t.seat("ann")}
        assert await server.told(phone, script) == []
        server.looking = set()
        await server.tick(1)
        if reads:  # The page sends its read mark as it closes.
            server.read_all(phone)
        assert await server.told(phone) == expected


async def test_a_whisper_that_was_read_ahead_of_the_story_is_not_pushed(t, server):
    phone, marks = server.subscribe("ann"), ReadMarks(t.service)
    t.play("gm> ask ann: Well?\ngm> whisper ann: Psst.")
    marks.add(phone.member, t.view("ann").feed.last, WHISPERS)
    await marks.save()
    assert await server.told(phone) == [MOVE]


async def test_a_failure_is_retried_with_what_is_news_by_then(t, server, caplog):
    phone = server.subscribe("ann")
    phone.refusals = [503, (429, {"Retry-After": "600"}), (429, {"Retry-After": formatdate(time() + 900, usegmt=True)})]
    phone.refusals.append((307, {"Location": (elsewhere := server.subscribe("bo")).endpoint}))
    assert await server.told(phone, "gm> ask ann: Well?") == []
    for wait, tries in ((1, 1), (5, 2), (590, 2), (10, 3), (800, 3), (100, 4)):
        assert await server.told(phone, after=wait) == [] and len(phone.headers) == tries
    assert await server.told(phone, "ann> say: So.\ngm> whisper ann: Psst.", after=60) == [MESSAGE]
    assert server.pusher.subscriptions.of(phone.subscription.session).failures == 0
    assert elsewhere.headers == [], "No redirect is followed"
    assert "push not sent" in caplog.text and phone.path not in str([vars(each) for each in caplog.records])


@pytest.mark.parametrize("refusals", [[404], [410], [403, 500]])
async def test_a_subscription_ends_when_it_is_gone_or_keeps_failing(refusals, server, monkeypatch):
    monkeypatch.setattr(rules, "MOST_FAILURES", 2)
    phone = server.subscribe("ann")
    phone.refusals = list(refusals)
    for _ in range(3):
        assert await server.told(phone, "gm> whisper ann: Psst.", after=60) == []
    assert len(phone.headers) == len(refusals) and server.pusher.subscriptions.of(phone.subscription.session) is None


async def test_one_tables_fault_stops_no_others_pushes(t, server, push_service, tmp_path, monkeypatch, caplog):
    broken = Pushing(Sitting("karma", db=tmp_path / "diceless.db", name="Broken"), push_service)
    broken.subscribe("ann")
    broken.t.play("gm> whisper ann: Psst.")
    phone, view_of = server.subscribe("ann"), t.service.view_of
    t.play("gm> whisper ann: Psst.")
    monkeypatch.setattr(
        t.service, "view_of", lambda cached, seat: cached.listing.name == t.name and view_of(cached, seat)
    )
    assert await server.told(phone) == [MESSAGE]
    assert [(each.message, each.table) for each in caplog.records] == [("push not written", "Broken")]


def give_away(server, phone):
    server.access.admit("web:new", server.t.name, phone.member.seat)
    take_over(server.t.service, replace(phone.member, account="web:new"), same_person=False)


@pytest.mark.parametrize(
    "end",
    [
        lambda server, phone: server.access.redeem(phone.cookie, "session"),
        lambda server, phone: server.access.sign_out(server.t.name, phone.member.seat),
        lambda server, phone: server.t.play("gm> remove ann"),
        lambda server, phone: server.t.service.delete(server.t.name),
        give_away,
    ],
)
async def test_losing_the_seat_ends_even_the_push_that_was_waiting(end, t, server, caplog):
    phone = server.subscribe("ann")
    t.play("gm> whisper ann: Psst.")
    await server.tick(0)
    end(server, phone)
    assert await server.told(phone) == [] and not caplog.records


async def test_two_servers_and_a_restart_send_each_push_once(db, push_service):
    t = Sitting("balance", db=db)
    first, second = Pushing(t, push_service), Pushing(Sitting(None, db=db), push_service)
    phone, random = first.subscribe("ann"), Random(1)
    for sent in range(1, 9):
        t.play("gm> whisper ann: Psst.")
        for _ in range(2):
            await asyncio.gather(*(each.tick(SETTLE_SECONDS) for each in random.sample([first, second], 2)))
        assert len(phone.received) == sent
    t.play("gm> whisper ann: Psst.")
    assert PushQueue(t.service, lambda _: ()).claim(phone.subscription.session)  # Its process dies before it sends.
    restarted = Pushing(Sitting(None, db=db), push_service)
    restarted.t.now = t.now
    assert await restarted.told(phone) == []
    assert await restarted.told(phone, after=rules.CLAIM_SECONDS) == [MESSAGE]
    assert await first.told(phone, after=2 * rules.CLAIM_SECONDS) == []


@pytest.mark.parametrize("game", games.NAMES)
async def test_twin_games_push_the_same_at_the_same_moments(game, push_service):
    secret_lines = SECRETS.format(hidden=HIDDEN[game]).strip().split("\n")
    open_lines = [
        "ann> whisper bo: Keep watch.",
        "",
        "gm> say: Rain.",
        "",
        "",
        "gm> ask bo: Well?",
        "",
        "ann> say: So.",
    ]

    async def pushes(secrets):
        server = Pushing(t := Sitting(game, sample=True), push_service)
        phone, counts = server.subscribe("bo"), []
        t.play("bo> notices every-post")
        for step, secret in enumerate(secret_lines):
            t.play(f"{secret * secrets}\n{''.join(open_lines[step : step + 1])}")
            await server.tick(1)
            counts.append(len(phone.received))
        return counts, phone.received

    plain = await pushes(secrets=False)
    assert len(plain[1]) == 2 and await pushes(secrets=True) == plain


async def test_a_push_holds_no_words_and_fits_whatever_the_tables_name(push_service):
    server = Pushing(t := Sitting("balance", name="🜁" * limits.NAME), push_service)
    phone = server.subscribe("ann")
    server.pusher.subscriptions.name_tables(phone.subscription.session, False)
    script = "ann> create Xyzzy: xyzzy\ngm> scene Xyzzy Cellar with ann: xyzzy, @ann\ngm> conflict for Xyzzy: xyzzy"
    assert await server.told(phone, script) == [BOTH]
    assert "xyzzy" not in str([phone.received, phone.headers[0]["Topic"]]).lower()
    assert phone.received[0]["title"] == "Diceless"
    key = server.pusher.subscriptions.server_key(str).split("\n")[1]
    assert not any(each.encode() in exported(t) for each in (key, phone.path, *phone.keys.values()))


async def test_a_samples_spare_seats_push_nothing(push_service):
    server = Pushing(t := Sitting("balance", sample=True), push_service)
    phone = server.subscribe("gm")
    server.access.admit(phone.member.account, t.name, t.seat("ann"))
    assert await server.told(phone, "gm> whisper ann: Psst.") == []
    assert await server.told(phone, "ann> whisper gm: Psst.") == [MESSAGE]


async def test_a_push_waits_for_a_deadline_that_has_passed_to_act(t, server):
    phone = server.subscribe("ann")
    assert await server.told(phone, "gm> deadline: 1 hour\ngm> conflict: cross", after=7200) == []
    t.wait(0)
    assert await server.told(phone) == [MESSAGE]
