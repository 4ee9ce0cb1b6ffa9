"""A deadline is said back as it was understood, and every kind of zone is kept."""

from datetime import UTC, datetime

from diceless.service.results import CommandFields
from diceless.table.clocks import running
from tests.table.test_clocks import awaiting_ann


def test_an_offset_is_read_the_usual_way_round_and_said_back():
    t = awaiting_ann()
    said = t.play("gm> zone Lisbon\ngm> deadline: 2027-07-10 20:00 GMT+2").reply
    assert {each.due for each in running(t.table).values()} == {datetime(2027, 7, 10, 18, tzinfo=UTC).timestamp()}
    assert "20:00 on Saturday 10 July 2027, UTC+2. For you that is 19:00" in said
    assert "daylight saving" in t.play("ann> zone UTC-5:30").reply
    assert "12:30 on 10 July, UTC-5:30 time" in t.play("ann> waiting").reply


def test_the_preview_says_what_the_reply_will():
    t = awaiting_ann()
    t.play("gm> zone Tokyo")
    said = t.view("gm").preview(CommandFields("deadline", {"when": "tomorrow noon"}))
    assert "12:00 on Saturday 2 January 2027, Asia/Tokyo" in said
    assert t.play("gm> deadline: tomorrow noon").reply.endswith(said)


def test_refusals_name_their_cause():
    t = awaiting_ann()
    causes = {
        "Friday 8pm": "which time zone",
        "30 December UTC": "30 December 2026, UTC, has passed",
        "2029-01-01 UTC": "over a year away",
        "0 days": "from a minute to a year",
        "53 weeks": "from a minute to a year",
        "soon": "not a deadline",
    }
    for when, cause in causes.items():
        assert cause in t.refused(f"gm> deadline: {when}")
    assert "Asia/Kolkata, Europe/Dublin or Asia/Jerusalem" in t.refused("ann> zone IST")


def test_a_stored_reversed_zone_keeps_its_offset_and_shows_it(monkeypatch):
    t = awaiting_ann(deadline="2027-07-10 20:00 UTC")
    monkeypatch.setattr("diceless.kit.text.zones.read_zone", lambda _: "Etc/GMT+2")  # As release 0.1.0 read it.
    t.play("ann> zone GMT+2")
    assert t.view("ann").zone == "UTC-2"
    assert "18:00 on 10 July, UTC-2 time" in t.play("ann> waiting").reply
