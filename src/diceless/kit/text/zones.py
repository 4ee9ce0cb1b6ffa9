"""Time zones as people name them. One is stored as its name in the tz database, or as an offset such as "UTC+5:30"."""

import re
from collections import defaultdict
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from diceless.kit.errors import Refused
from diceless.kit.text.names import clipped, fold, listed, match

_OFFSET = re.compile(r"(?:utc|gmt)? ?([-+]) ?(\d\d?)(?::?(\d\d))?")
_REVERSED = re.compile(r"etc/gmt([-+][1-9]\d?)")
"""The tz database's own offsets, whose sign is the opposite of everyone else's."""
_SHORTEST_START = 4
"""Fewer letters are likelier an abbreviation than the start of a name."""
_MOST_SHOWN = 8

_ABBREVIATED = {
    "UTC": "UTC GMT Z",
    "America/St_Johns": "NST NDT",
    "America/Halifax": "AST ADT",
    "America/New_York": "ET EST EDT",
    "America/Chicago": "CT CST CDT",
    "America/Denver": "MT MST MDT",
    "America/Phoenix": "MST",
    "America/Los_Angeles": "PT PST PDT",
    "America/Anchorage": "AKST AKDT",
    "America/Sao_Paulo": "BRT",
    "Pacific/Honolulu": "HST",
    "Europe/London": "BST UK",
    "Europe/Lisbon": "WET WEST",
    "Europe/Paris": "CET CEST",
    "Europe/Athens": "EET EEST",
    "Europe/Moscow": "MSK",
    "Africa/Lagos": "WAT",
    "Africa/Maputo": "CAT",
    "Africa/Nairobi": "EAT",
    "Africa/Johannesburg": "SAST",
    "Asia/Kolkata": "IST",
    "Europe/Dublin": "IST",
    "Asia/Jerusalem": "IST IDT",
    "Asia/Riyadh": "AST",
    "Asia/Karachi": "PKT",
    "Asia/Jakarta": "WIB",
    "Asia/Singapore": "SGT",
    "Asia/Shanghai": "CST",
    "Asia/Hong_Kong": "HKT",
    "Asia/Manila": "PST",
    "Asia/Seoul": "KST",
    "Asia/Tokyo": "JST",
    "Australia/Perth": "AWST",
    "Australia/Adelaide": "ACST ACDT",
    "Australia/Darwin": "ACST",
    "Australia/Sydney": "AEST AEDT",
    "Australia/Brisbane": "AEST",
    "Pacific/Auckland": "NZST NZDT",
}
"""The usual abbreviations, under one well-known zone for each meaning."""


def tzinfo_of(zone: str) -> tzinfo:
    """Give the rules of a stored zone."""
    if zone.startswith("UTC") and (offset := _OFFSET.fullmatch(zone.lower())):
        return timezone(_offset(offset))
    return ZoneInfo(zone)


def shown(zone: str) -> str:
    """Give a stored zone's name as people would read and type it."""
    reverse = _REVERSED.fullmatch(zone.lower())
    return f"UTC{-int(reverse[1]):+}" if reverse else zone


def offset_name(offset: timedelta | None) -> str:
    if not offset:
        return "UTC"
    hours, minutes = divmod(int(abs(offset).total_seconds()) // 60, 60)
    return f"UTC{'-' if offset.days < 0 else '+'}{hours}" + f":{minutes:02}" * bool(minutes)


def described(zone: str, at: datetime) -> str:
    """Give a zone's name with its offset at some moment, as in "Asia/Kolkata time (UTC+5:30)"."""
    name, offset = shown(zone), offset_name(at.astimezone(tzinfo_of(zone)).utcoffset())
    return name if name == offset else f"{name} time ({offset})"


@cache
def usual_zones() -> list[str]:
    """Give the zones to choose from: each country's, without their older names."""
    return ["UTC", *sorted(row[2] for row in _rows("zoneinfo/zone.tab"))]


def is_zone(typed: str) -> bool:
    return _key(typed) in _names()


def is_abbreviation(typed: str) -> bool:
    return any(typed.upper() in each.split() for each in _ABBREVIATED.values())


def read_zone(typed: str, own: str | None = None) -> str:
    """Find a zone by its name, city, country, abbreviation or offset. Of several, the typist's `own` is meant."""
    key, names = _key(typed), _names()
    if offset := _OFFSET.fullmatch(key):
        if int(offset[3] or 0) >= 60 or not -12 <= _offset(offset) / timedelta(hours=1) <= 14:
            raise Refused(f"There is no time zone “{clipped(typed)}”. Offsets run from UTC-12 to UTC+14.")
        return offset_name(_offset(offset))
    if reverse := _REVERSED.fullmatch(key):
        raise Refused(
            f"“{clipped(typed)}” could be UTC{reverse[1]}, as it reads, or {shown(key)}, as computers take it. "
            "Give one of those, or a city."
        )
    if key not in names:
        key = _completed(key, typed)
    if own and own in names[key]:
        return own
    zones = _distinct(names[key])
    if len(zones) > 1:
        more = ["another"] * (len(zones) > _MOST_SHOWN)
        raise Refused(f"“{clipped(typed)}” could be {listed(zones[:_MOST_SHOWN] + more, 'or')}. Give one of those.")
    return zones[0]


def _distinct(zones: list[str]) -> list[str]:
    """Keep the first of any zones that now follow the same rules, as they will then in years to come."""
    first: dict[object, str] = {}
    for zone in zones:
        first.setdefault(tuple(ZoneInfo(zone).utcoffset(datetime(2037, month, 1)) for month in range(1, 13)), zone)
    return list(first.values())


def _completed(key: str, typed: str) -> str:
    """Give the only name that starts so."""
    alike = (each.title() for each in _names() if ("/" in each) == ("/" in key))
    if len(key) >= _SHORTEST_START and (name := match(key, alike, "time zone")):
        return fold(name)
    raise Refused(
        f"There is no time zone “{clipped(typed)}”. Try a country, its largest city, or an offset such as “UTC+2”."
    )


def _offset(found: re.Match[str]) -> timedelta:
    return timedelta(hours=int(found[2]), minutes=int(found[3] or 0)) * (-1 if found[1] == "-" else 1)


def _key(name: str) -> str:
    return fold(name.replace("_", " ").replace(". ", " ")).removesuffix(" time")


def _rows(name: str) -> list[list[str]]:
    """Read a table of the tzdata package, which is the same on every system."""
    lines = files("tzdata").joinpath(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


@cache
def _names() -> dict[str, list[str]]:
    """Give the zones that each folded name could mean. Where two kinds of name clash, the later one here wins."""
    every = [row[0] for row in _rows("zones") if row[0] != "Factory" and not _REVERSED.fullmatch(row[0].lower())]
    country = {code: re.sub(r" \((UK|US)\)", "", name) for code, name in _rows("zoneinfo/iso3166.tab")}
    kinds = (
        [(zone.rpartition("/")[2], zone) for zone in sorted(every, reverse=True) if "/" in zone],
        [(country[row[0]], row[2]) for row in _rows("zoneinfo/zone.tab")],
        [(zone, zone) for zone in every],
        [(zone.rpartition("/")[2], zone) for zone in usual_zones()],
        [(each, zone) for zone, letters in _ABBREVIATED.items() for each in letters.split()],
    )
    names: dict[str, list[str]] = {}
    for kind in kinds:
        zones = defaultdict(list)
        for name, zone in kind:
            zones[_key(name)].append(zone)
        names |= zones
    return names
