"""Spans of time and coming moments, as people write them.

dateutil reads the date and the time of day. It would guess at whatever is unclear, and it reverses "GMT+2". So it is
given each of the two alone, never the zone, and is asked for every reading of a date.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from diceless.kit.errors import Refused
from diceless.kit.text import zones
from diceless.kit.text.names import clipped, counted, fold, listed

_LONGEST = 100  # characters
_UNITS = {"week": 604800, "day": 86400, "hour": 3600, "minute": 60}
_CENTURY = 36525 * _UNITS["day"]
_COUNTS = {"half a": 0.5, "half an": 0.5, "a": 1, "an": 1} | {
    word: count for count, word in enumerate(re.findall(r"\w+", "one two three four five six seven eight nine ten"), 1)
}
_SPAN_PART = re.compile(
    rf"(?:(\d+(?:[.,]\d\d?)?) ?|({'|'.join(_COUNTS)}) )(w(?:eeks?|ks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:inutes?|ins?)?)"
    r"(?![a-z]),? ?(?:and )?"
)

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_AHEAD = {"today": 0, "tonight": 0, "tomorrow": 1}
_EVENING = {"tonight", "evening", "night", "afternoon"}
_FILLERS = {"at", "on", "by", "until", "the", "of", "this", "in", "o'clock", "-", "@"}
_OWN_WORDS = {*_DAYS_AHEAD, *_EVENING, *_FILLERS, "morning", "next"}
_REWRITES = (
    (r"(?<=\d)t(?=\d)|,", " "),
    (r"(?<![a-z])([ap])\.m\b\.?", r"\1m"),
    (r"(?<=[a-z])\.|\.$|[()]", " "),
    (r"\bthis (?=morning|afternoon|evening)", "today "),
    (r"\b(12 )?(noon|midday)\b", "12:00pm"),
    (r"\b(12 )?midnight\b|\b24:00\b", "23:59"),
    # Part an offset from the time. Without a date in ISO's form, "8:00-9:00" is more likely a range.
    (r"(?<=[\dm])(?=\+|z$|utc|gmt)", " "),
    (r"^(\d{4}-\d\d-\d\d [\d:.]+)-", r"\1 -"),
    (r"\b(utc|gmt) ?([-+]) ?", r"\1\2"),
)
_CLOCK = re.compile(
    r"(?<!\S)(?:\d\d?(?:[:.]\d\d){0,2} ?[ap]m|\d\d?:\d\d(?::\d\d(?:\.\d+)?)?|\d\d?h(?:\d\d)?"
    r"|\d\d?\.(?:00|1[3-9]|[2-5]\d)|(?<=\bat )\d\d?(?:\.\d\d)?|\d\d?(?= o'clock))(?!\S)"
)
_END_OF_DAY = time(23, 59)
_LATELY = timedelta(days=31)
"""A date without a year that was this recent is a slip, and does not mean next year's."""


def read_span(typed: str) -> int | None:
    """Give the seconds in "2 days" or "1h 30m", to the minute. None if it is no span."""
    text = _plain(typed)
    if not text or _SPAN_PART.sub("", text):
        return None
    seconds = {unit[0]: length for unit, length in _UNITS.items()}
    parts = _SPAN_PART.findall(text)
    total = sum((_COUNTS.get(word) or float(n.replace(",", "."))) * seconds[unit[0]] for n, word, unit in parts)
    return int(round(total / 60) * 60)


def span_text(seconds: int) -> str:
    unit = next((unit for unit, length in _UNITS.items() if seconds % length == 0), "minute")
    return counted(seconds // _UNITS[unit], unit)


def moment_text(at: datetime, zone: str) -> str:
    """Give "20:00 on Saturday 10 July 2027, Europe/Lisbon time (UTC+1)"."""
    local = at.astimezone(zones.tzinfo_of(zone))
    return f"{local:%H:%M} on {_day_text(local)}, {zones.described(zone, at)}"


def as_typed(at: float, zone: str) -> str:
    """Write a moment so that `read_moment` gives it back, to the minute."""
    local = datetime.fromtimestamp(at, zones.tzinfo_of(zone))
    twice = local.replace(fold=0).utcoffset() != local.replace(fold=1).utcoffset()
    return f"{local:%Y-%m-%d %H:%M} {zones.offset_name(local.utcoffset()) if twice else zones.shown(zone)}"


def read_moment(typed: str, now: float, own_zone: str | None) -> tuple[datetime, str] | None:
    """Give a moment and the zone that it was meant in. None if it is no moment; `Refused` if it is an unclear one.

    Whatever is left out is the next that fits, and a day without a time lasts to its end.
    """
    text = _plain(typed)
    if text.startswith("in ") and (span := read_span(text[3:])) is not None:
        return (datetime.fromtimestamp(now + span, UTC), own_zone or "UTC") if span < _CENTURY else None
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    text, named_zone = _split_zone(text.split())
    if as_written := re.search(rf"\b{re.escape(named_zone)}$", typed, re.IGNORECASE):
        named_zone = as_written[0]  # A refusal quotes it, so it keeps its capitals.
    clocks, words = _CLOCK.findall(text), [each for each in _CLOCK.sub("", text).split() if each not in _FILLERS]
    if not clocks and words[1:] and re.fullmatch(r"\d\d?", words[-1]) and all(map(_is_own, words[:-1])):
        clocks = [words.pop()]  # As in "tomorrow 8".
    if len(clocks) > 1 or not (clocks or words) or (named_zone and not clocks and not zones.is_zone(named_zone)):
        return None
    if not clocks and {"morning", *_EVENING} & {*words}:
        raise Refused(f"“{clipped(typed)}” names no hour. Add one, such as “8pm”.")
    if not (zone := zones.read_zone(named_zone, own_zone) if named_zone else own_zone):
        raise Refused("Say in which time zone, as in “Friday 8pm Lisbon”.", typed="Or set yours with “zone”.")
    clock = _time_of_day(clocks[0], words) if clocks else _END_OF_DAY
    day = _day(words, clock, datetime.fromtimestamp(now, zones.tzinfo_of(zone)))
    return (_in_zone(datetime.combine(day, clock), zone, named_zone), zone) if day else None


def _plain(typed: str) -> str:
    """Fold text, and give it ASCII digits. What is too long to be a time becomes empty."""
    return re.sub(r"\d", lambda digit: str(int(digit[0])), fold(typed)) if len(typed) <= _LONGEST else ""


def _weekday(word: str) -> int | None:
    start = "wed" if word == "weds" else word
    return next((number for number, day in enumerate(_WEEKDAYS) if len(word) > 2 and day.startswith(start)), None)


def _is_own(word: str) -> bool:
    """Is this one of the words that are read here, since dateutil lacks them or does not check them?"""
    return word in _OWN_WORDS or _weekday(word) is not None


def _split_zone(words: list[str]) -> tuple[str, str]:
    """Give the words of the date and time, and then those of the zone."""
    from dateutil.parser import parserinfo  # Imported on first use, to keep start-up quick.

    month = parserinfo().month
    for index, word in enumerate(words):
        rest = " ".join(words[index:])
        dated = word[0].isdigit() or word in ("am", "pm") or _is_own(word) or month(word)
        if not dated or (word.isalpha() and zones.is_zone(rest)):
            return " ".join(words[:index]), rest
    return " ".join(words), ""


def _time_of_day(typed: str, words: list[str]) -> time:
    from dateutil.parser import parse

    clock = re.sub(r"^(\d+)\.", r"\1:", typed) + ":00" * typed.isdigit()
    try:
        read: time = parse(clock, default=datetime.min).time().replace(microsecond=0)
    except ValueError:
        raise Refused(f"There is no time of day “{typed}”.") from None
    marked = typed.endswith("m") or "h" in typed or typed.startswith("0") or read.hour > 12
    if {"tonight", "night"} & {*words} and (read.hour <= 12 if marked else not 4 < read.hour < 12):
        raise Refused(f"“{typed}” at night could fall on either of two days. Name the day, as in “Saturday 1am”.")
    if marked:
        return read
    if _EVENING & {*words}:
        return read.replace(hour=read.hour % 12 + 12)
    # A 24-hour clock has no other way to write 10:30, and ISO's dates always go with one.
    certain = (read.hour > 9 and not typed.isdigit()) or any(re.match(r"\d{4}-", each) for each in words)
    if not certain and "morning" not in words:
        raise Refused(f"“{typed}” could be {typed} am or {typed} pm. Say which.")
    return read


def _day(words: list[str], clock: time, now: datetime) -> date | None:
    today = now.date()
    soonest = today + timedelta(days=clock <= now.time())
    weekdays = {number for number in map(_weekday, words) if number is not None}
    days = {today + timedelta(days=_DAYS_AHEAD[each]) for each in words if each in _DAYS_AHEAD}
    if written := " ".join(each for each in words if not _is_own(each)):
        readings = _dates(written, today)
        if len(fitting := [each for each in readings if each.weekday() in weekdays] or readings) > 1:
            raise _either(written, fitting)
        days.add(fitting[0])
    if len(days) > 1 or len(weekdays) > 1 or ("next" in words and not weekdays):
        return None
    if not weekdays:
        return days.pop() if days else soonest
    weekday = weekdays.pop()
    if days:
        if (day := days.pop()).weekday() != weekday:
            raise Refused(f"That is {_day_text(day)}, and not a {_WEEKDAYS[weekday].title()}. Which is meant?")
        return day
    first = today + timedelta(days=1) if "next" in words else soonest
    day = first + timedelta(days=(weekday - first.weekday()) % 7)
    if "next" in words and weekday > today.weekday():
        raise _either(f"next {_WEEKDAYS[weekday].title()}", [day, day + timedelta(days=7)])
    return day


def _dates(written: str, today: date) -> list[date]:
    """Give each date that this could be, with the day before the month or after it."""
    from dateutil.parser import parse

    text = re.sub(r"(?<=\d)\.(?=\d)", "/", written).replace(".", "")
    found = set()
    # dateutil would overlook a weekday that is joined to a number, or move the date to fit it.
    if any(map(_is_own, re.findall(r"[a-z]+", text))):
        raise Refused(f"“{written}” is not a date. Put spaces between its parts.")
    for day_first in (False,) if re.match(r"\d{4}", text) else (False, True):
        with suppress(ValueError, OverflowError):
            # What differs between two defaults was not written. Both are long months of leap years.
            one, other = (
                parse(text, default=default, dayfirst=day_first, ignoretz=True)
                for default in (datetime(2000, 1, 1, 0, 0), datetime(2004, 3, 2, 1, 1))
            )
            if one.day != other.day or one.hour == other.hour or one.minute == other.minute:
                continue
            if one.month == other.month:
                years = [one.year] if one.year == other.year else range(today.year - 1, today.year + 2)
                found.add(_first_of([(year, one.month, one.day) for year in years], today - _LATELY))
            elif re.fullmatch(r"\d\d?(st|nd|rd|th)", text):
                months = (divmod(today.year * 12 + today.month - 1 + ahead, 12) for ahead in range(3))
                found.add(_first_of([(year, month + 1, one.day) for year, month in months], today))
    if not found:
        raise Refused(f"“{written}” is not a date. Give a day that exists, and its month, as in “10 July”.")
    return sorted(found)


def _first_of(dates: list[tuple[int, int, int]], earliest: date) -> date:
    """Give the first that exists and is not too early, or else the last. Raise `ValueError` if that does not exist."""
    for each in dates:
        with suppress(ValueError):
            if date(*each) >= earliest:
                return date(*each)
    return date(*dates[-1])


def _in_zone(wall: datetime, zone: str, named: str) -> datetime:
    """Give the one moment at which the zone's clocks show this time. `named` is the zone as it was typed."""
    if not 1970 < wall.year < 9999:
        raise Refused(f"The year {wall.year} is too far off.")
    first, second = (wall.replace(tzinfo=zones.tzinfo_of(zone), fold=each) for each in (0, 1))
    said = f"{wall:%H:%M} on {_day_text(wall)}"
    if first.timestamp() > second.timestamp():
        raise Refused(f"There is no {said} in {zone}, since the clocks go forward then. Choose an hour later.")
    moments = [first, second] if first.timestamp() < second.timestamp() else [first]
    if zones.is_abbreviation(named):
        moments = [each for each in moments if each.tzname() == named.upper()] or moments
        seasons = (first.replace(month=month, day=1) for month in (1, 7))
        literal = next((each for each in seasons if each.tzname() == named.upper()), None)
        if literal and moments[0].tzname() != named.upper():
            raise Refused(
                f"{zone} keeps {first.tzname()} on that day, so “{named.upper()}” could be "
                f"{zones.described(zone, first)} or {zones.offset_name(literal.utcoffset())}. Give one of those."
            )
    if len(moments) > 1:
        choices = listed((f"“{as_typed(each.timestamp(), zone)}”" for each in moments), "or")
        raise Refused(f"{said} comes twice in {zone}, since the clocks go back then. Give {choices}.")
    return moments[0]


def _either(typed: str, days: list[date]) -> Refused:
    return Refused(f"“{typed}” could be {listed(map(_day_text, days), 'or')}. Give the day and the month's name.")


def _day_text(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B} {day.year}"
