"""Spans, moments and zones as people write them."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diceless.kit.errors import Refused
from diceless.kit.text.times import as_typed, read_moment, read_span, span_text
from diceless.kit.text.zones import is_abbreviation, read_zone, shown, tzinfo_of, usual_zones

NOW = datetime(2027, 7, 7, 12, 30, tzinfo=UTC).timestamp()  # A Wednesday, 13:30 in Lisbon.
MINUTES_AHEAD = st.integers(1, 330 * 1440)


def read(typed, own="Europe/Lisbon", now=NOW):
    found = read_moment(typed, now, own)
    return found and found[0].astimezone(UTC)


@pytest.mark.parametrize(
    ("utc", "spellings"),
    [
        ("2027-07-10 18:00", "2027-07-10 20:00 GMT+2|2027-07-10T20:00:00+02:00|10 July 8pm utc + 2|sat 18:00Z"),
        ("2027-07-11 01:30", "2027-07-10 20:00 UTC-5:30|2027-07-10T20:00-05:30|10 July 20:00 −0530"),
        ("2027-07-10 19:00", "2027-07-10 20:00 Europe/Lisbon|٢٠٢٧-٠٧-١٠ ٢٠:٠٠|१० July २०:००|１０ July ２０：００"),
        ("2027-07-10 19:00", "July 10th, 2027 at 8 p.m.|sat 10/07 20h|the 10th - 20.00|10 July 3pm EDT"),
        ("2027-07-10 07:00", "2027-07-10 8:00 in Lisbon|Saturday morning at 8|sat 08:00"),
        ("2027-07-07 19:00", "8:00 pm|8:00\u202fPM|tonight at 8|Wednesday 8pm|4pm (São Paulo)|4:30pm St. Johns"),
        ("2027-07-09 19:00", "Friday 8pm|8pm on Fri.|by this friday, 20:00|friday evening at 8 o’clock"),
        ("2027-07-10 22:59", "10 July|Jul 10|Saturday midnight|2027-07-10|10. July 24:00"),
        ("2027-07-08 11:00", "tomorrow noon|noon|12 noon on Thurs|12pm"),
        ("2027-07-14 08:00", "wed 9am|next Wednesday 9am|14/7 9am|7/14 9am|14.07.2027 09:00"),
        ("2027-07-07 23:00", "8 July 8am Tokyo|tomorrow 12am"),
        ("2027-07-09 12:30", "in 2 days|in 48h"),
        ("2027-07-01 22:59", "1 July"),
        ("2027-07-07 07:00", "today 8am|this morning at 8"),
        ("2028-02-29 23:59", "29 Feb"),
        ("2027-11-07 06:30", "7 November 1:30am EST"),
        ("2027-11-07 05:30", "7 November 1:30am EDT"),
    ],
)
def test_a_moment_is_understood(utc, spellings):
    for typed in spellings.split("|"):
        assert f"{read(typed):%Y-%m-%d %H:%M}" == utc, typed


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("03/04", "Saturday 4 March 2028 or Monday 3 April 2028"),
        ("10.07.2027 20:00", "10 July 2027 or Thursday 7 October"),
        ("friday 8:00", "8:00 am or 8:00 pm"),
        ("tomorrow 10", "10 am or 10 pm"),
        ("next friday 8pm", "9 July 2027 or Friday 16 July"),
        ("friday 11 July", "Sunday 11 July 2027, and not a Friday"),
        ("friday night 1am", "either of two days"),
        ("tonight", "names no hour"),
        ("8pm IST", "“IST” could be Asia/Kolkata, Europe/Dublin or Asia/Jerusalem"),
        ("8pm EST", r"New_York time \(UTC-4\) or UTC-5"),
        ("8pm Etc/GMT+2", r"UTC\+2, as it reads, or UTC-2"),
        ("8pm UTC+15", "Offsets run"),
        ("8pm UTC+1.0", "no time zone"),
        ("2027-10-31 01:30", r"“2027-10-31 01:30 UTC\+1” or “2027-10-31 01:30 UTC”"),
        ("2028-03-26 01:30", "clocks go forward"),
        ("2027-07-10fri", "Put spaces"),
        ("25:00", "no time of day"),
        *(
            (each, "not a date")
            for each in ("31 June", "2027-13-07", "may", "10", "friday 2000", "8:00-9:00", "8pm - 9")
        ),
    ],
)
def test_what_is_unclear_is_refused_with_the_candidates(typed, said):
    with pytest.raises(Refused, match=said):
        read(typed)


def test_other_text_is_no_moment():
    for typed in ("", "soon", "1 month", "8pm 9pm", "next week", "today tomorrow", "day after tomorrow", "1 " * 9999):
        assert read(typed) is None


def test_a_weekday_or_a_year_turns_over_in_the_zone_meant():
    eve = datetime(2027, 12, 31, 20, tzinfo=UTC).timestamp()  # Already Saturday in Auckland.
    assert read("tomorrow 1pm", "Pacific/Auckland", eve) == datetime(2028, 1, 2, tzinfo=UTC)
    assert read("2 Jan 1pm", "UTC", eve) == datetime(2028, 1, 2, 13, tzinfo=UTC)


def test_spans():
    hours = {"2 days": 48, "48H": 48, "1 day and 12 hours": 36, "1,5 days": 36, "1h30m": 1.5, "half an hour": 0.5}
    for typed, length in (hours | {"a week": 168, "two days": 48, "٣ hours": 3, "2days": 48}).items():
        assert read_span(typed) == length * 3600, typed
    for typed in (
        "",
        "2",
        "-2 days",
        "1 month",
        "1,000 minutes",
        "8:00",
        "20h30",
        "1.2.3 days",
        "10 mar",
        "2 days ago",
    ):
        assert read_span(typed) is None, typed


def test_zones():
    names = {"lisbon": "Europe/Lisbon", "Kolk": "Asia/Kolkata", "India": "Asia/Kolkata", "Germany": "Europe/Berlin"}
    names |= {"new york": "America/New_York", "Eastern time": "US/Eastern", "GMT": "UTC", "+0545": "UTC+5:45"}
    assert {typed: read_zone(typed) for typed in names} == names
    assert read_zone("IST", own="Europe/Dublin") == "Europe/Dublin"
    for typed, said in {
        "Lisbn": "Did you mean Lisbon",
        "Spain": "Madrid or Atlantic/Canary",
        "../x": "no time",
    }.items():
        with pytest.raises(Refused, match=said):
            read_zone(typed)


def test_every_zone_that_could_be_stored_is_shown_as_it_can_be_typed():
    at = datetime(2027, 1, 15)
    for zone in available_timezones() - {"localtime", "Factory", "MST"}:
        assert tzinfo_of(read_zone(shown(zone))).utcoffset(at) == ZoneInfo(zone).utcoffset(at), zone


def test_an_abbreviation_never_silently_means_another_offset_than_in_the_tz_database():
    for zone in set(usual_zones()) - {"America/Havana"}:  # Cuba's CDT is left to Chicago.
        for month in (1, 7):
            at = datetime(2028, month, 2, 20, tzinfo=ZoneInfo(zone))
            if is_abbreviation(at.tzname()):
                with suppress(Refused):
                    assert read(f"{at:%Y-%m-%d %H:%M %Z}", "UTC") == at, zone


@given(MINUTES_AHEAD, st.sampled_from(usual_zones()), st.sampled_from(["0", "٠", "०", "０"]), st.data())
def test_any_moment_reads_back_however_it_is_written(minutes, zone, zero, data):
    at = datetime.fromtimestamp(NOW + minutes * 60, ZoneInfo(zone))
    day = data.draw(st.sampled_from(["%Y-%m-%d", "%d %B", "%b %d, %Y", "%A %d %b", "%a, %B %d"]))
    clock = data.draw(st.sampled_from(["%H:%M", "%I:%M %p", "at %I.%M%p", "%Hh%M"]))
    typed = at.strftime(data.draw(st.sampled_from([f"{day} {clock}", f"{clock} {day}"])) + " GMT%z")
    typed = typed.translate({ord("0") + digit: ord(zero) + digit for digit in range(10)})
    assert read(typed).timestamp() == read(as_typed(at.timestamp(), zone)).timestamp() == at.timestamp()


@given(st.sampled_from(["Europe/Lisbon", "America/New_York", "Australia/Lord_Howe"]), st.integers(0, 47))
def test_the_days_on_which_clocks_change_read_back(zone, half_hours):
    for day in ((2027, 10, 31), (2027, 11, 7), (2028, 3, 12), (2028, 3, 26), (2028, 4, 1)):
        at = datetime(*day, tzinfo=UTC) + timedelta(minutes=30 * half_hours)
        assert read(as_typed(at.timestamp(), zone)) == at


@given(MINUTES_AHEAD)
def test_any_span_reads_back(minutes):
    assert read_span(span_text(minutes * 60)) == minutes * 60


PIECES = "0 8 12 31 0001 9999 99999999999 1e9 : . / - + am pm h th t z in at next fri may tonight noon EST UTC days ² ["


@given(st.lists(st.sampled_from([*PIECES.split(), *" " * 12]), max_size=9).map("".join) | st.text(max_size=12))
def test_any_text_is_read_or_refused(typed):
    with suppress(Refused):
        assert (span := read_span(typed)) is None or span % 60 == 0
        assert (at := read(typed)) is None or read(as_typed(at.timestamp(), "UTC")) == at.replace(second=0)
