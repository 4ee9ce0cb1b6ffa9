"""Bringing a character into the story, and what its sheet allows."""

from collections.abc import Generator, Iterator
from typing import Any

from diceless.games.dharma.events import SheetWritten
from diceless.games.dharma.pack.model import OTHER_KIND, OWN_KIND, Nature, Opponent, Pack, Strength
from diceless.games.dharma.state import Sheet, State
from diceless.kit.context import Context
from diceless.kit.events import Event, Message
from diceless.kit.people import Character
from diceless.kit.text.names import fold, joined, listed, spare_name


def summary(pack: Pack, sheet: Sheet) -> str:
    """Give a sheet in a sentence or two."""
    held = (
        f"{kind.title()}{'s' if names[1:] else ''}: {listed(names)}."
        for kind in OWN_KIND.values()
        if (names := pack.of_kind(kind, sheet.qualities))
    )
    gear = f"Gear: {sheet.gear.rstrip('.')}." if sheet.gear else ""
    return joined(" ".join(held) or "With no qualities, it can only rest.", gear)


def nature_of(nature: Nature) -> str:
    return "an object" if nature == "object" else nature.title()


def enter(
    state: State, ctx: Context, name: str, sheet: Sheet, seat: int | None, hidden: bool = False
) -> Generator[Event[Any] | Message, None, Character]:
    """Add a character to the cast with this sheet, and introduce them."""
    character = yield from ctx.enrol(name, seat, hidden)
    yield SheetWritten(character.id, sheet)
    facts = [nature_of(sheet.nature), sheet.background, "" if seat is None else f"played by {ctx.seats[seat].name}"]
    facts += [f"once {sheet.past_lives[-1]}"] if sheet.past_lives else []
    facts += [f"plays itself at {sheet.strength} strength"] if sheet.strength else []
    arrives = "waits out of the players' sight" if hidden else "enters the story"
    introduction = f"{character.name} {arrives} ({', '.join(filter(None, facts))})."
    yield Message(ctx.told_of(character), joined(introduction, sheet.text, summary(state.pack, sheet)))
    return character


def opponent_sheet(opponent: Opponent, strength: Strength | None) -> Sheet:
    return Sheet(opponent.nature, opponent.qualities, text=opponent.text, strength=strength)


def free_name(ctx: Context, name: str) -> str:
    """Give the name, or "Name 2" and so on if it is taken. Hidden NPCs do not count: the number would betray one."""
    taken = {fold(each.name) for each in ctx.known() if not each.hidden or ctx.me.scene in each.scenes}
    return spare_name(name, taken) if fold(name) in taken else name


def npcs_met(ctx: Context, scene: int) -> list[Character]:
    """Give the NPCs that are no secret in this scene, oldest first."""
    return [each for each in ctx.known() if each.seat is None and (not each.hidden or scene in each.scenes)]


def imbalance(pack: Pack, name: str, sheet: Sheet) -> str:
    """Point out when the other kind of quality outnumbers a character's own."""
    if sheet.nature == "object":
        return ""
    own, other = OWN_KIND[sheet.nature], OTHER_KIND[sheet.nature]
    if len(pack.of_kind(other, sheet.qualities)) <= len(pack.of_kind(own, sheet.qualities)):
        return ""
    return f"{name}'s {other}s now outnumber their {own}s. The GM may change their nature."


def gainable(pack: Pack, sheet: Sheet) -> Iterator[str]:
    every = pack.qualities.values() if sheet.earned else ()
    return (each.name for each in every if each.kind in sheet.earned and each.name not in sheet.qualities)


def strength_of(state: State, ctx: Context, who: int) -> Strength | None:
    """Say how well a character plays itself. One that has been given to a player no longer does."""
    return state.sheets[who].strength if ctx.is_npc(who) else None


def may_practise(state: State, ctx: Context) -> bool:
    return bool(state.pack.ladder) and (ctx.is_gm or ctx.players() == [ctx.me])
