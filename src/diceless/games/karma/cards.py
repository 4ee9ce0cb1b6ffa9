"""A conflict, as a seat may see it."""

import msgspec
from msgspec import Struct

from diceless.games.karma.comparison import Ladder, ladder
from diceless.games.karma.ranks import RANKS
from diceless.games.karma.resolving import verdict
from diceless.games.karma.secrecy import comparison_is_open, free_points, own_seal
from diceless.games.karma.state import Conflict, State
from diceless.kit.commands import Command, Number
from diceless.kit.conflicts import numbered, running
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.display import Panel, Part, Row, Section
from diceless.kit.names import counted, listed


class Seal(Struct, frozen=True):
    """The viewer's own sealed choice."""

    spend: bool
    can_spend: bool
    last_point: bool
    """Spending would leave a player's character nothing to survive a lethal loss with."""


class Entry(Struct, frozen=True):
    name: str
    awaited: bool
    method: str = ""
    """Empty until it has declared."""
    goal: str = ""
    lethal: bool = False
    ranks: str = ""
    """Of the method while the conflict runs, if the viewer may know them."""
    seal: Seal | None = None
    fate: str = ""
    """Empty, "saved" or "died"."""


class Card(Struct, frozen=True):
    number: int
    title: str
    summary: str
    opposed: bool
    over: bool
    sides: tuple[tuple[Entry, ...], tuple[Entry, ...]]
    winners: tuple[str, ...]
    ladder: Ladder | None
    """Once it is resolved, for those who may know."""
    public: bool
    """The players may know the comparison."""


def card(state: State, at: Context, conflict: Conflict) -> Card:
    result = conflict.result
    if result:
        summary = verdict(conflict, result, at)
    elif conflict.over:
        summary = "Called off"
    else:
        summary = f"Waiting for {listed(map(at.name, conflict.awaited)) or 'the GM to resolve it'}"
    first, second = (tuple(_entry(state, at, conflict, each) for each in conflict.side(side)) for side in (0, 1))
    public = comparison_is_open(conflict, at)
    return Card(
        number=conflict.number,
        title=conflict.title(at),
        summary=summary,
        opposed=conflict.opposed,
        over=conflict.over,
        sides=(first, second),
        winners=tuple(map(at.name, conflict.side(result.winner))) if result else (),
        ladder=ladder(conflict, result, at) if result and (at.is_gm or public) else None,
        public=public,
    )


def _entry(state: State, at: Context, conflict: Conflict, character: int) -> Entry:
    name, awaited = at.name(character), not conflict.over and character in conflict.awaited
    if not (said := conflict.declared.get(character)):
        return Entry(name, awaited)
    sheet, result, ranks, seal = state.sheets[character], conflict.result, "", None
    if not conflict.over and (at.is_gm or conflict.open_ranks or sheet.shown or not at.is_npc(character)):
        ranks = f"{RANKS[sheet.trait(said.trait).rank]}/{RANKS[sheet.attribute(said.attribute)]}"
    if (spend := own_seal(conflict, at, character)) is not None:
        free = free_points(state, at, character, conflict.number)
        seal = Seal(spend, free > 0, free == 1 and not at.is_npc(character))
    fate = "" if not result else "saved" if character in result.saved else "died" if character in result.died else ""
    return Entry(name, awaited, said.method, said.goal.shown, said.lethal, ranks, seal, fate)


def card_panel(shown: Card) -> Panel:
    parts: list[Part] = [Section(each.name, _rows(each)) for side in shown.sides for each in side]
    if shown.ladder:
        parts += [Row("Why", shown.ladder.explanation), Row("Spent Karma", listed(shown.ladder.spenders) or "nobody")]
    return Panel(f"Conflict #{shown.number}: {shown.title}", tuple(parts), shown.summary)


def _rows(entry: Entry) -> tuple[Row, ...]:
    if not entry.method:
        return (Row("", "no answer", dim=True),)
    rows = [
        Row("Lethal goal" if entry.lethal else "Goal", entry.goal),
        Row("Method", entry.method, "sent back" if entry.awaited else entry.ranks),
    ]
    if seal := entry.seal:
        last = "the last one" if seal.spend and seal.last_point else ""
        rows.append(Row("Your seal", "spend a point" if seal.spend else "no spend", last))
    if entry.fate:
        rows.append(Row("", "died" if entry.fate == "died" else "saved by a point of Karma"))
    return tuple(rows)


def board(state: State, at: Context) -> list[Panel]:
    panels = [card_panel(card(state, at, each)) for each in running(state.conflicts, at)]
    if state.weeks:
        panels.append(Panel("Story time", (Row("", f"{counted(state.weeks, 'week')} since the start"),)))
    return panels


class Status(Command[State], frozen=True, kw_only=True, tag="status"):
    """Read a conflict: by default the newest."""

    role = "anyone"
    reads = True
    examples = ("status", "status #2")
    number: Number = None

    def decide(self, state: State, at: Context) -> Decision:
        conflict = numbered(state.conflicts, self.number, at)
        shown = card(state, at, conflict)
        data = msgspec.json.decode(msgspec.json.encode(shown))
        if shown.ladder and conflict.result:
            data["decided_by"] = conflict.result.step
        yield Reply(data=data, panels=(card_panel(shown),))
