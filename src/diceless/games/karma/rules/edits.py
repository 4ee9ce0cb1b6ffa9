"""Editing a sheet item by item, free of the creation limits, for `npc`, `set` and `claim`."""

from collections.abc import Iterable

from msgspec.structs import replace

from diceless.games.karma.rules.items import Item, read_item
from diceless.games.karma.rules.lookup import trait_name
from diceless.games.karma.rules.ranks import ATTRIBUTES, FULL_POOL, POOR, RANKS, read_rank
from diceless.games.karma.state import Course, Sheet, Trait
from diceless.kit import limits
from diceless.kit.errors import Refused
from diceless.kit.text.names import clipped, counted, find, fold, is_quoted, match

_COUNTS = ("uses", "wins", "losses", "weeks")
_NOT_TYPOS = ("fight", "sight", "light", "harm", "treason")
"""Likely Trait names that are one letter from an Attribute's, and must not be refused as typos."""


def edited(sheet: Sheet, items: Iterable[str]) -> tuple[Sheet, str]:
    """Give the sheet after these edits, and a summary of what they did."""
    done: list[str] = []
    named = [*sheet.traits]  # Only Traits from before this list, so that no item is taken for a typo of another.
    for typed in items:
        sheet, what = _edit(sheet, read_item(typed), named)
        done.append(what)
    return sheet, "; ".join(done)


def _edit(sheet: Sheet, item: Item, named: list[str]) -> tuple[Sheet, str]:
    key, value = "" if item.kind or is_quoted(item.name) else fold(item.name), fold(item.value)
    owner, _, count = item.name.rpartition(" ")
    if (key, value) == ("karma", "none") or (not item.name and value == "mook"):
        return replace(sheet, karma=None), "no Karma pool"
    if (key or value) == "karma":
        karma = _number(value, FULL_POOL, "Karma")
        return replace(sheet, karma=karma), f"Karma {karma}{_was(sheet.karma, karma)}"
    if (key, value) == ("costs", "none"):
        return replace(sheet, costs=(), owes=0), "no costs of survival"
    if not item.name and value in ("alive", "dead"):
        return replace(sheet, alive=value == "alive"), value
    if not item.name:
        if not (base := match(item.value, RANKS, "rank")):
            raise Refused(f"“{clipped(item.value)}” needs a rank after it, such as “{clipped(item.value)} good”.")
        return replace(sheet, base=RANKS.index(base)), f"{base} at most things"
    if value == "none":
        name = find(item.name, sheet.traits, "Trait")
        kept = {each: trait for each, trait in sheet.traits.items() if each != name}
        return replace(sheet, traits=kept).without_course(name), f"{name} removed"
    if owner and fold(count) in _COUNTS and value.isdecimal():
        return _recount(sheet, find(owner, sheet.traits, "Trait"), fold(count), _number(value, 99_999, count))
    rank = read_rank(item.value)
    name = sheet.spelling(trait_name(item.name, [*named, *ATTRIBUTES] if key and key not in _NOT_TYPOS else named))
    if key and name in ATTRIBUTES:
        was = _was(RANKS[sheet.attributes[name]], RANKS[rank]) if name in sheet.attributes else ""
        settled = sheet.settled or not sheet.lacks
        return replace(sheet, attributes=sheet.attributes | {name: rank}, settled=settled), f"{name} {RANKS[rank]}{was}"
    return _rerank(sheet, name, rank, item)


def _rerank(sheet: Sheet, name: str, rank: int, item: Item) -> tuple[Sheet, str]:
    old = sheet.traits.get(name) or Trait(rank)
    kind = item.kind or old.kind
    mark = item.mark if item.mark is not None else "" if old.mark == "tank" and rank > POOR else old.mark
    notes = [f"was {RANKS[old.rank]}"] if rank != old.rank else []
    if name not in sheet.traits or kind != old.kind:
        notes.append(f"a {kind.title()}")
    if mark != old.mark:
        notes.append(f"a {mark.title()}" if mark else f"no longer a {old.mark.title()}")
    if rank > old.rank or kind != old.kind:
        before, sheet = sheet, sheet.raised(name, rank)
        if old.uses or (sheet.training, sheet.study) != (before.training, before.study):
            notes.append("its progress starts afresh")
    sheet = sheet.with_trait(name, replace(sheet.trait(name), rank=rank, kind=kind, mark=mark, approved=True))
    return sheet, f"{name} {RANKS[rank]}" + (f" ({', '.join(notes)})" if notes else "")


def _recount(sheet: Sheet, name: str, count: str, number: int) -> tuple[Sheet, str]:
    trait = sheet.traits[name]
    if count == "weeks" and trait.kind == "knowledge":
        months = sheet.study.months if sheet.study and sheet.study.trait == name else None
        return replace(sheet, study=Course(name, number, months)), f"{name} studied for {counted(number, 'week')}"
    if trait.kind != "skill":
        raise Refused(f"{name} is a {trait.kind.title()}, and only a Skill counts its {count}.")
    if count == "weeks":
        return replace(sheet, training=Course(name, number)), f"{name} in training for {counted(number, 'week')}"
    was = _was(getattr(trait, count), number)
    return sheet.with_trait(name, replace(trait, **{count: number})), f"{name} {count} {number}{was}"


def _number(typed: str, most: int, what: str) -> int:
    if not (typed.isascii() and typed.isdecimal() and int(typed) <= most):
        raise Refused(f"{what} takes a number from 0 to {most:,}, not “{clipped(typed, limits.DIGITS * 2)}”.")
    return int(typed)


def _was(old: object, new: object) -> str:
    return "" if old is None or old == new else f" (was {old})"
