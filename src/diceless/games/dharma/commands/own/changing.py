"""Changing one entry of a table's pack: what else must change with it, and when it has to wait."""

from collections.abc import Collection, Iterable
from typing import Any

from msgspec import Struct, json
from msgspec.structs import replace

from diceless.games.dharma.events import PackChanged, SheetWritten
from diceless.games.dharma.pack import writer
from diceless.games.dharma.pack.changes import SECTIONS, Changes, Entry, What, entries_of
from diceless.games.dharma.pack.model import Background, Opponent, Pack, Quality, Technique
from diceless.games.dharma.pack.playable import why_unplayable
from diceless.games.dharma.rules.lookup import some
from diceless.games.dharma.state import Sheet, State
from diceless.kit import limits
from diceless.kit.context import Context
from diceless.kit.errors import Refused
from diceless.kit.text.names import fold, joined


class Change(Struct, frozen=True):
    events: tuple[PackChanged | SheetWritten, ...]
    besides: str
    """What else goes from the pack, in sentences that players may read."""


def change(state: State, ctx: Context, what: What, old: Entry | None, new: Entry | None) -> Change:
    """Put `new` in the place of `old`, or refuse. Either may be None, to add or to remove."""
    pack, before = state.pack, state.changes or Changes()
    if new and (not old or fold(new.name) != fold(old.name)):
        _check_name_is_free(pack, what, new.name)
    entries: dict[str, Any] = ({old.name: None} if old else {}) | ({new.name: new} if new else {})
    changes, sheets = replace(Changes(), **{SECTIONS[what]: entries}), {}
    name = new.name if new else ""
    if isinstance(old, Quality):
        changes = _with_users(pack, changes, old, new if isinstance(new, Quality) else None)
    elif isinstance(old, Background) and name != old.name:
        monks = (each for each in pack.monks.values() if each.background == old.name)
        changes = replace(changes, monks={each.name: replace(each, background=name) for each in monks})
    elif isinstance(old, Opponent) and old.rung and name != old.name:
        raise Refused(f"{old.name} is on the ladder of practice duels, so it stays, under that name.")
    outdated = _outdated(state, ctx, old, new) if old else ()
    if isinstance(old, (Quality, Background)) and name != old.name:
        sheets = _sheets(state, ctx, old, name)
    after = changes.made_to(pack)
    if (why := why_unplayable(after)) and not why_unplayable(pack):
        raise Refused(f"That would leave a pack that {why}. Add another {what} first.")
    lost = [each.name for each in after.monks.values() if not after.allows(each)] if what != "opponent" else []
    changes = replace(changes, monks=changes.monks | dict.fromkeys(lost))
    room = max(0, min(limits.PACK_CHANGES, limits.PACK - writer.size(state.copied)))  # So that it still fits in a file.
    if _size(before.then(changes, state.copied)) > max(room, _size(before)):
        advice = "Remove or shorten some of yours." if state.changes else "Start a table from a smaller pack."
        raise Refused(f"This table's changes to its pack may take up {room:,} bytes. {advice}")
    dropped = [each for each, kept in changes.techniques.items() if not kept] if what == "quality" else []
    return Change(
        (PackChanged(changes, outdated), *(SheetWritten(who, sheet) for who, sheet in sheets.items())),
        joined(
            f"With it {'go' if dropped[1:] else 'goes'} {some(dropped)}." if dropped else "",
            f"{some(lost)} can no longer be taken as a ready character." if lost else "",
        ),
    )


def _size(changes: Changes) -> int:
    return len(json.encode(changes))


def _check_name_is_free(pack: Pack, what: What, name: str) -> None:
    if taken := next((each for each in entries_of(pack, what) if fold(each) == fold(name)), None):
        raise Refused(f"The {what} {taken} is in the pack already. Edit that one, or choose another name.")
    if what == "technique" and fold(name) == "rest":
        raise Refused("Anyone can rest, so no technique has that name. Choose another.")


def _renamed(names: Iterable[str], old: str, new: str) -> tuple[str, ...]:
    """Give the names with one replaced, or left out if `new` is empty."""
    return tuple(filter(None, (new if each == old else each for each in names)))


def _with_users(pack: Pack, changes: Changes, old: Quality, new: Quality | None) -> Changes:
    """Add the changes to the entries that name a quality."""
    giving = [each for each in pack.backgrounds.values() if getattr(each, old.kind) == old.name]
    if giving and (not new or new.kind != old.kind):
        names = some([each.name for each in giving])
        raise Refused(f"{old.name} is given by the background{'s' * bool(giving[1:])} {names}. Change that first.")
    if (name := new.name if new else "") == old.name:
        return changes
    holders = [each for each in pack.opponents.values() if old.name in each.qualities]
    if bare := [each.name for each in holders if not name and len(each.qualities) == 1]:
        raise Refused(f"{old.name} is the only quality of the opponent {bare[0]}. Give that another first.")
    techniques = (replace(each, sources=_renamed(each.sources, old.name, name)) for each in pack.granted[old.name])
    monks = (each for each in pack.monks.values() if old.name in each.qualities)
    return Changes(
        changes.qualities,
        {each.name: each if each.sources else None for each in techniques},
        {each.name: replace(each, **{old.kind: name}) for each in giving},
        {each.name: replace(each, qualities=_renamed(each.qualities, old.name, name)) for each in holders},
        {each.name: replace(each, qualities=_renamed(each.qualities, old.name, name)) for each in monks},
    )


def _affected(old: Entry, new: Entry | None) -> Collection[str]:
    """Give the qualities whose holders would fight differently. New wording affects nobody."""
    if isinstance(old, Quality) and (not new or replace(new, text=old.text) != old):
        return {old.name}
    if isinstance(old, Technique) and (not new or replace(new, text=old.text, line=old.line) != old):
        return old.source_places
    return ()


def _outdated(state: State, ctx: Context, old: Entry, new: Entry | None) -> tuple[int, ...]:
    """Give the finished combats that the change affects. A running one keeps its rules, so it refuses the change."""
    affected, finished = _affected(old, new), []
    for combat in state.combats.values():
        holders = [each.id for each in combat.position.fighters.values() if any(q in affected for q in each.qualities)]
        if holders and not combat.over:
            raise Refused(
                f"{ctx.name(holders[0])} has {old.name} in a combat that is still going. "
                "Until that ends, only its description can change."
            )
        finished += [combat.number] if holders else []
    return tuple(finished)


def _sheets(state: State, ctx: Context, old: Quality | Background, name: str) -> dict[int, Sheet]:
    """Give the sheets that must change when a quality or a background is renamed, or removed if `name` is empty."""

    def changed(sheet: Sheet) -> Sheet:
        if isinstance(old, Background):
            return replace(sheet, background=name) if sheet.background == old.name else sheet
        gained = name if sheet.gained == old.name else sheet.gained
        return replace(sheet, qualities=_renamed(sheet.qualities, old.name, name), gained=gained)

    sheets = {who: now for who, sheet in state.sheets.items() if (now := changed(sheet)) != sheet}
    if not name and (holders := [each.name for each in ctx.known() if each.id in sheets]):
        raise Refused(f"{old.name} is on the sheet of {some(holders)}. Take it off first.")
    if ctx.concealed or (sheets and ctx.running_scenes()):  # Outsiders go on seeing sheets as they were.
        raise Refused(f"{old.name} cannot be {'renamed' if name else 'removed'} until the private scenes have ended.")
    return sheets
