"""Notices, by mail through a real SMTP server and in the Atom feed."""

import asyncio
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from aiosmtpd.smtp import AuthResult

from diceless.fronts.web.notifications.mailer import Mailer
from diceless.fronts.web.notifications.smtp import smtp_from
from diceless.fronts.web.server.addresses import Addresses
from diceless.kit.errors import NotFound, Refused
from diceless.service.accounts import mail as rules
from diceless.service.accounts.access import Access
from diceless.service.accounts.mail import DAY, REST_SECONDS, Mail, read_address
from diceless.service.accounts.notices import Notices
from tests.by_post import URL, PostOffice, atom, secret_in
from tests.servers import free_port
from tests.support import Sitting

CAST = """
ann> create Old Tenzin: a monk
bo> create Old: a mule
cy> create Zoë O'Neil: a pilot
gm> npc Ferryman: silent
"""


@pytest.fixture
def sitting(tmp_path):
    sitting = Sitting("balance", db=tmp_path / "diceless.db")
    sitting.play(CAST)
    yield sitting
    sitting.service.close()


@pytest.mark.parametrize(
    ("line", "called"),
    [
        ("cy> say: Look, @ANN!", "ann"),
        ("cy> say: _@old tenzin_’s bowl", "ann"),
        ("cy> say: @Old, move.", "bo"),
        ("ann> ooc: @zoe and @bo", "bo cy"),
        ("ann> ooc: @Zoë O’Neil, @ann", "cy"),
        ("ann> say: @Ferryman?", "gm"),
        ("ann> whisper bo: about @cy", "bo"),
        ("ann> note: @bo", ""),
        ("cy> say: ann, @annals, @everyone and me@bo.example", ""),
        ("gm> conflict: cross\ngm> nudge bo", "bo"),
    ],
)
def test_who_is_called(sitting, line, called):
    sitting.play(line)
    assert [seat for seat in ("gm", "ann", "bo", "cy") if any(Notices(sitting.view(seat)).after(0))] == called.split()


def test_the_feed_lists_what_needs_me_and_keeps_its_ids(sitting):
    def entries():
        feed = ElementTree.fromstring(atom(sitting, "ann"))
        return {each.findtext("{*}id"): each.findtext("{*}content") for each in feed.iterfind("{*}entry")}

    assert entries() == {}
    sitting.play("bo> whisper ann: <b>psst</b>\x01 & so on\ngm> conflict: cross")
    awaited, whisper = (first := entries()).values()
    assert "Old Tenzin may burn" in awaited and whisper == "<b>psst</b> & so on"
    sitting.now += 60
    sitting.play("bo> say: Nothing for her.")
    assert entries() == first
    sitting.play("ann> pass")
    assert list(entries().values()) == [whisper]
    sitting.play("gm> remove ann")
    assert "psst" not in atom(sitting, "gm") and entries() == {}


def test_an_address_gets_one_mail_and_no_notice_until_it_is_confirmed(sitting, office):
    mail = Mail(sitting.service)
    Access(sitting.service).admit("ann", "table", sitting.seat("ann"))
    mail.ask("ann", "wrong@example.org")
    [stale] = office.deliver(sitting)
    mail.ask("ann", " Ann@Example.ORG ")
    sitting.play("bo> whisper ann: psst")
    [asking] = office.deliver(sitting)
    assert asking.recipients == ["Ann@example.org"] and "psst" not in asking.get_content()
    sitting.now += DAY
    assert office.deliver(sitting) == []
    with pytest.raises(NotFound):
        mail.confirm(secret_in(stale, "confirm"))
    mail.confirm(secret_in(asking, "confirm"))
    sitting.play("bo> whisper ann: psst")
    assert "psst" in office.deliver(sitting)[0].get_content()


def test_one_visitor_with_many_accounts_leaves_confirmation_mails_for_others(sitting):
    mail = Mail(sitting.service)
    for number in range(rules.ASKS_A_DAY_OF_A_VISITOR):
        mail.ask(f"pest{number}", f"pest{number}@example.org", "192.0.2.1")
    with pytest.raises(Refused, match="Too many"):
        mail.ask("pest", "pest@example.org", "192.0.2.1")
    mail.ask("cy", "cy@example.org", "192.0.2.2")


def test_confirmation_mails_are_limited_by_account_by_address_and_in_all(sitting, monkeypatch):
    monkeypatch.setattr(rules, "ASKS_A_DAY_IN_ALL", 7)
    mail = Mail(sitting.service)
    for number in range(3):
        mail.ask("eager", f"mine{number}@example.org")
        mail.ask(f"pest{number}", f"Vic.tim+{number}@example.org")
    for asked in (("eager", "more@example.org"), ("pest", "victim@example.org")):
        with pytest.raises(Refused, match="Too many"):
            mail.ask(*asked)
    mail.ask("seventh", "seventh@example.org")
    with pytest.raises(Refused, match="Too many"):
        mail.ask("eighth", "eighth@example.org")
    sitting.now += DAY
    mail.ask("eager", "more@example.org")


@pytest.mark.parametrize(
    "typed",
    ["", "ann", "a@b.org, c@d.org", "a@b.org\r\nBcc: c", "Ann <a@b.org>", "=?utf-8?q?x?=@b.org", "a@" + "b" * 999],
)
def test_anything_but_one_bare_address_is_refused(typed):
    with pytest.raises(Refused, match="not a mail address"):
        read_address(typed)


def test_mail_is_gathered_and_says_each_thing_once(sitting, office):
    office.subscribe(sitting, "ann")
    sitting.play("bo> say: Nothing for her.")
    assert office.deliver(sitting) == []
    sitting.play("gm> conflict: cross")
    assert [each["Subject"] for each in office.deliver(sitting)] == ["You are awaited at table"]
    sitting.play("bo> whisper ann: regretted\nbo> erase p1\nbo> whisper ann: one\ncy> say: two, @ann")
    assert office.deliver(sitting) == []
    sitting.now += REST_SECONDS
    [text] = [each.get_content() for each in office.deliver(sitting)]
    assert "> one" in text and "> two" in text and "regretted" not in text and "awaited" not in text
    sitting.now += DAY
    assert office.deliver(sitting) == []


def test_someone_at_the_table_gets_no_mail_until_it_falls_quiet(sitting, office):
    office.subscribe(sitting, "ann")
    sitting.play("bo> whisper ann: psst\ngm> conflict: cross")
    access = Access(sitting.service)
    access.mark_seen(access.members(account="ann")[0], sitting.view("ann").feed.last)
    assert office.deliver(sitting) == []
    sitting.now += rules.QUIET_SECONDS
    [text] = [each.get_content() for each in office.deliver(sitting)]
    assert "You are awaited" in text and "psst" not in text


def test_someone_looking_at_the_page_gets_no_mail_though_their_read_mark_is_late(sitting, office):
    office.subscribe(sitting, "ann")
    sitting.play("gm> conflict: cross")
    assert office.deliver(sitting, looking={sitting.seat("ann")}) == []
    assert len(office.deliver(sitting, looking={sitting.seat("bo")})) == 1


def test_mail_waits_for_a_deadline_that_has_passed_to_act(sitting, office):
    office.subscribe(sitting, "ann")
    sitting.play("gm> deadline: 1 day\ngm> conflict: cross")
    sitting.now += 3 * DAY
    assert office.deliver(sitting) == []
    sitting.wait(0)
    [text] = [each.get_content() for each in office.deliver(sitting)]
    assert "for conflict #1, so you were skipped. The table chose “Pass” for you.\n" in text
    assert "You are awaited" not in text


def test_a_reminder_says_that_you_are_awaited_and_until_when(sitting, office):
    office.subscribe(sitting, "ann")
    sitting.play("gm> deadline: 1 day\ngm> conflict: cross")
    office.deliver(sitting)
    sitting.wait(0.8 * DAY)
    [mail] = office.deliver(sitting)
    assert mail["Subject"].startswith("You are awaited at")
    assert re.search(r"> Reminder: .* \(due 00:\d\d on 2 January, UTC time\)", mail.get_content())


def test_mail_does_not_wait_for_a_deadline_that_cannot_act(sitting, office, monkeypatch):
    office.subscribe(sitting, "ann")
    sitting.play("gm> deadline: 1 day\ngm> conflict: cross")
    monkeypatch.setattr("diceless.service.write.scheduler.MOST_IN_A_ROW", 0)
    sitting.now += 3 * DAY
    assert len(office.deliver(sitting)) == 1


def test_headers_are_safe_and_one_click_stops_it_all(office):
    name = "Café =?utf-8?q?=0D=0ABcc=3A_x?= ✨"
    sitting = Sitting("balance", name=name)
    office.subscribe(sitting, "ann")
    sitting.submit("bo", "whisper ann: one\r\n.\r\nBcc: other@example.org " + "ü" * 5000)
    [message] = office.deliver(sitting)
    stop = secret_in(message, "stop")
    assert message["Subject"] == f"Word for you at {name.replace('=?', '= ?')}"
    assert message["Bcc"] is None and message.recipients == ["ann@example.org"] and message.raw.isascii()
    assert f"\r\nList-Unsubscribe: <{URL}/mail/stop/{stop}>\r\n".encode() in message.raw
    assert message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    Mail(sitting.service).unsubscribe(stop)
    sitting.play("bo> whisper ann: more")
    sitting.now += DAY
    assert office.deliver(sitting) == [] and Mail(sitting.service).mailbox("ann") is None


def test_mail_that_fails_is_retried_after_a_restart(db, office):
    sitting = Sitting("balance", db=db)
    office.subscribe(sitting, "ann")
    sitting.play("bo> whisper ann: psst")
    asyncio.run(Mailer(sitting.service, replace(office.smtp, port=free_port()), Addresses(URL)).deliver())
    office.refusal = "451 Try later"
    sitting.now += 60
    assert office.deliver(sitting) == [] and Mail(sitting.service).mailbox("ann").failures == 2
    sitting.service.close()
    later, office.refusal = Sitting(None, db=db), None
    later.now += 179
    assert office.deliver(later) == []
    later.now += 1
    assert ["psst" in each.get_content() for each in office.deliver(later)] == [True]
    later.service.close()


def test_mail_goes_out_once_however_many_send_and_is_taken_up_if_one_dies(db, office):
    sittings = [Sitting("balance", db=db), Sitting(None, db=db), Sitting(None, db=db)]
    names = ["ann", "bo", "cy", "dee"]
    for name in names:
        office.subscribe(sittings[0], name)
    sittings[0].play("gm> say: @ann @bo @cy @dee")
    office.received.clear()
    dying, rival = Mail(sittings[0].service), Mail(sittings[1].service)
    box = dying.due()[0]
    assert dying.claim(box) and not rival.claim(box)

    async def race():
        await asyncio.gather(*(Mailer(each.service, office.smtp, Addresses(URL)).deliver() for each in sittings))

    for arrived in (3, 4, 4):
        asyncio.run(race())
        assert len(office.received) == arrived
        for each in sittings:
            each.now += rules.CLAIM_SECONDS
    assert sorted(each["To"] for each in office.received) == [f"{name}@example.org" for name in names]
    for each in sittings:
        each.service.close()


def test_a_table_that_is_deleted_while_its_mail_is_sent_does_no_harm(sitting, office):
    office.subscribe(sitting, "ann")
    sitting.play("bo> whisper ann: psst")
    mail = Mail(sitting.service)
    letter = mail.claim(mail.due()[0])
    sitting.service.delete("table")
    mail.sent(letter)
    assert mail.mailbox("ann").due == sitting.now + REST_SECONDS


def test_settings_come_from_the_environment():
    sender = {"DICELESS_MAIL_FROM": "The Ferry <gm@example.org>"}
    smtp = smtp_from({"DICELESS_SMTP": "smtp://me%40example.org:p%2Fw@mail.example.org"} | sender)
    assert (smtp.port, smtp.start_tls, smtp.user, smtp.password) == (587, True, "me@example.org", "p/w")
    assert smtp.sender_name == "The Ferry" and "p/w" not in repr(smtp)
    assert smtp_from({"DICELESS_SMTP": "smtps://mail.example.org"} | sender).tls
    assert smtp_from({}) is None
    for wrong in ("mail.example.org", "http://mail.example.org:25", "smtp://x:port"):
        with pytest.raises(Refused, match="DICELESS_SMTP"):
            smtp_from({"DICELESS_SMTP": wrong} | sender)
    with pytest.raises(Refused, match="DICELESS_MAIL_FROM"):
        smtp_from({"DICELESS_SMTP": "smtp://localhost"})


@pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")
def test_it_logs_in_but_never_without_the_tls_that_was_asked_for(sitting):
    logins = []

    def check(server, session, envelope, mechanism, given):
        logins.append(given.password)
        return AuthResult(success=True)

    with PostOffice(authenticator=check, auth_required=True, auth_require_tls=False) as office:
        Mail(sitting.service).ask("ann", "ann@example.org")
        office.smtp = replace(office.smtp, user="me", password="open sesame", start_tls=True)
        assert (office.deliver(sitting), logins) == ([], [])
        office.smtp = replace(office.smtp, start_tls=False)
        sitting.now += 60
        assert (len(office.deliver(sitting)), logins) == (1, [b"open sesame"])


@pytest.mark.parametrize(("step", "answer"), [("RCPT", "550 Not here"), ("DATA", "554 5.7.1 That looks like spam")])
def test_a_mail_that_is_refused_for_good_is_not_sent_again(sitting, office, step, answer):
    office.subscribe(sitting, "ann")
    sitting.play("gm> whisper ann: first")
    Mail(sitting.service).ask("bo", "bo@example.org")
    office.refuses_at, office.refusal = step, answer
    for _ in range(2):
        office.deliver(sitting)
        sitting.now += DAY
    assert office.refused == 2, "one notice and one confirmation"
    office.refusal = None
    sitting.play("gm> whisper ann: second")
    [message] = office.deliver(sitting)
    assert "second" in message.get_content() and "first" not in message.get_content()


def test_an_address_that_does_not_exist_gets_no_more_until_it_is_asked_for_again(sitting, office):
    office.subscribe(sitting, "ann")
    office.refuses_at, office.refusal = "RCPT", "550 5.1.1 No such user"
    for _ in range(2):
        sitting.play("gm> whisper ann: psst")
        office.deliver(sitting)
        sitting.now += DAY
    assert office.refused == 1
    office.refusal = None
    office.subscribe(sitting, "ann")
    sitting.play("bo> whisper ann: psst")
    assert "psst" in office.deliver(sitting)[0].get_content()


async def test_when_the_sender_is_refused_all_mail_waits_for_the_host(sitting, office):
    for name in ("ann", "bo"):
        Mail(sitting.service).ask(name, f"{name}@example.org")
    mailer = Mailer(sitting.service, office.smtp, Addresses(URL))
    office.refuses_at, office.refusal = "MAIL", "530 5.7.0 Sign in first"
    for _ in range(2):
        await mailer.deliver()
        sitting.now += 3600
    assert office.refused == 1
    office.refusal = None
    assert "530" in await mailer.fault(5)
    await mailer.deliver()
    assert len(office.received) == 2


async def test_one_click_is_not_offered_without_https(sitting, office):
    Mail(sitting.service).ask("ann", "ann@example.org")
    await Mailer(sitting.service, office.smtp, Addresses("http://127.0.0.1:8000")).deliver()
    [message] = office.received
    assert "/mail/stop/" in message["List-Unsubscribe"] and "List-Unsubscribe-Post" not in message


def test_mail_starts_with_the_present_turn_and_nothing_older(sitting, office):
    sitting.play("bo> whisper ann: Old news.\ngm> conflict: cross")
    office.subscribe(sitting, "ann")
    [mail] = office.deliver(sitting)
    assert "You are awaited" in mail.get_content() and "Old news" not in mail.get_content()


def test_a_reminder_is_a_notice_only_while_its_turn_lasts_and_a_late_player_hears_of_the_skip(sitting, office):
    def told():
        return [each.text.split()[0] for each in Notices(sitting.view("ann")).after(0)]

    office.subscribe(sitting, "ann")
    sitting.play("gm> deadline: 2 days\ngm> ask ann: Well?\ngm> conflict for Old Tenzin: cross\ngm> nudge ann")
    sitting.wait(1.6 * DAY)
    assert told() == ["The", "The", "Reminder:", "Reminder:"]
    sitting.play("ann> pass")
    assert told() == ["The", "Reminder:"]
    sitting.wait(DAY)
    [mail] = office.deliver(sitting)
    for text in mail.get_content(), atom(sitting, "ann"):
        assert "you were skipped" in text and "Reminder" not in text and "nudges" not in text
    sitting.play("gm> ask ann: And now?")
    sitting.wait(1.6 * DAY)
    assert told().count("Reminder:") == 1


@pytest.mark.parametrize("renaming", ["ann> rename Old Tenzin to Brother Wu", "gm> seat ann called Annie"])
def test_a_rename_silences_no_reminder_or_nudge(sitting, renaming):
    sitting.play("gm> deadline: 2 days\ngm> ask ann: Well?\ngm> conflict for Old Tenzin: cross\ngm> nudge ann")
    sitting.wait(1.6 * DAY)
    ann = sitting.seat("ann")
    sitting.play(renaming)
    assert len(list(Notices(sitting.service.view(sitting.name, ann)).after(0))) == 4


def test_a_nudge_belongs_to_its_own_turn_however_that_is_worded():
    t = Sitting("karma")
    t.play("""
        ann> take Nell
        bo> take Tomas
        gm> npc Grell: good
        gm> conflict as Grell against Nell, Tomas with Haggling/Charm: rob them
        gm> nudge ann
        gm> answer as Grell with Haggling/Charm: take the boat
    """)
    assert "take the boat" in t.view("ann").awaited[0].text
    assert len(list(Notices(t.view("ann")).after(0))) == 1
    t.play("gm> cancel\ngm> conflict as Grell against Nell with Haggling/Charm: rob them")
    assert list(Notices(t.view("ann")).after(0)) == []


@pytest.mark.parametrize("moving_on", ["ann> away\ngm> skip ann", ""])
def test_an_order_that_fails_leaves_no_word_that_play_waits_once_it_has_moved_on(sitting, moving_on):
    sitting.play(f"gm> deadline: 1 day\nann> orders: burn 500 dharma\ngm> conflict for Old Tenzin: cross\n{moving_on}")
    sitting.wait(2 * DAY)
    assert "standing order" in str(sitting.feed("ann")[-6:]) and not sitting.view("ann").awaited
    assert "waits" not in atom(sitting, "ann")


def test_each_question_is_quoted_to_those_asked_as_it_now_reads_and_a_skip_names_its_scene(sitting):
    sitting.play("""
        gm> deadline: 1 day
        gm> ask ann, bo: Who *pays*?
        gm> say: The boat drifts.
        gm> scene Cellar with ann
        gm> ask ann: Do you take the kye?
        gm> edit: Do you take the key?
    """)
    assert [each.text.partition(") ")[2] for each in Notices(sitting.view("ann")).awaited()] == [
        "“Who *pays*?”",
        "“Do you take the key?”",
    ]
    assert "pays" in atom(sitting, "bo") and "the key" not in atom(sitting, "bo")
    sitting.wait(DAY)
    assert "for a question in Cellar, so" in atom(sitting, "ann") and "for a question, so" in atom(sitting, "ann")
