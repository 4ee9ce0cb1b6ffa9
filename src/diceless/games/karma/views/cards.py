"""A conflict as a seat sees it. `card` describes it once, for the panel, the data of `status` and the web page."""

from msgspec import Struct

from diceless.games.karma.rules.comparison import Ladder, ladder, verdict
from diceless.games.karma.rules.ranks import RANKS, WEEKS_IN
from diceless.games.karma.rules.secrecy import comparison_is_open, free_points, known_spend, own_seal
from diceless.games.karma.state import Conflict, State
from diceless.kit.conflicts import running, where
from diceless.kit.context import Context
from diceless.kit.display import Panel, Part, Row, Section
from diceless.kit.text.names import counted, listed


class Seal(Struct, frozen=True):
    """The viewer's own choice to spend."""

    spend: bool
    can_spend: bool
    last_point: bool
    """Spending would leave a player's character nothing to survive a lethal loss with."""


class Entry(Struct, frozen=True):
    name: str
    awaited: bool
    method: str = ""
    """Empty until the character has declared."""
    goal: str = ""
    lethal: bool = False
    ranks: str = ""
    """The method's ranks while the conflict runs, if the viewer may know them."""
    seal: Seal | None = None
    fate: str = ""
    """Empty, "saved" or "died"."""
    means: str = ""
    """The method as it is said, with its ranks if the viewer may know them."""
    spending: bool = False
    """Everyone knows that it is spending a point."""


class Card(Struct, frozen=True):
    number: int
    where: str
    """Its scene, if that needs saying."""
    title: str
    summary: str
    opposed: bool
    over: bool
    sides: tuple[tuple[Entry, ...], tuple[Entry, ...]]
    winners: tuple[str, ...]
    ladder: Ladder | None
    """The comparison, once it is resolved, if the viewer may know it."""
    public: bool
    """The players may know the comparison."""
    open_spends: bool


def card(state: State, ctx: Context, conflict: Conflict) -> Card:
    result = conflict.result
    if result:
        summary = verdict(conflict, result.winner, ctx)
    elif conflict.over:
        summary = "Called off"
    else:
        summary = f"Waiting for {listed(map(ctx.name, conflict.awaited)) or 'the GM to resolve it'}"
    first, second = (tuple(_entry(state, ctx, conflict, each) for each in conflict.side(side)) for side in (0, 1))
    public = comparison_is_open(conflict, ctx)
    return Card(
        number=conflict.number,
        where=where(conflict, ctx),
        title=conflict.title(ctx),
        summary=summary,
        opposed=conflict.opposed,
        over=conflict.over,
        sides=(first, second),
        winners=tuple(map(ctx.name, conflict.side(result.winner))) if result else (),
        ladder=ladder(conflict, result, ctx) if result and (ctx.is_gm or public) else None,
        public=public,
        open_spends=conflict.open_spends,
    )


def _entry(state: State, ctx: Context, conflict: Conflict, character: int) -> Entry:
    name, awaited = ctx.name(character), not conflict.over and character in conflict.awaited
    if not (said := conflict.declared.get(character)):
        return Entry(name, awaited)
    sheet, result, ranks, means, seal = state.sheet_using(character, said.trait), conflict.result, "", said.means, None
    if not conflict.over and (ctx.is_gm or conflict.open_ranks or sheet.shown or not ctx.is_npc(character)):
        trait, attribute = RANKS[sheet.trait(said.trait).rank], RANKS[sheet.attribute(said.attribute)]
        ranks, means = f"{trait}/{attribute}", f"{trait} {said.trait_title} and {attribute} {said.attribute}"
    if (spend := own_seal(conflict, ctx, character)) is not None:
        free = free_points(state, ctx, character, conflict.number)
        seal = Seal(spend, free > 0, free == 1 and not ctx.is_npc(character))
    fate = "" if not result else "saved" if character in result.saved else "died" if character in result.died else ""
    spending = conflict.open_spends and bool(known_spend(conflict, ctx, character))
    return Entry(name, awaited, said.method, said.goal.shown, said.lethal, ranks, seal, fate, means, spending)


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
        rows.append(Row("Your spend", "a point of Karma" if seal.spend else "none", last))
    elif entry.spending:
        rows.append(Row("Spends", "a point of Karma"))
    if entry.fate:
        rows.append(Row("", "died" if entry.fate == "died" else "saved by a point of Karma"))
    return tuple(rows)


def board(state: State, ctx: Context) -> list[Panel]:
    panels = [card_panel(card(state, ctx, each)) for each in running(state.conflicts, ctx)]
    if state.weeks:
        panels.append(Panel("Story time", (Row("", f"{story_time(state.weeks)} since the start"),)))
    return panels


def story_time(weeks: int) -> str:
    parts = []
    for unit, length in reversed(WEEKS_IN.items()):
        many, weeks = divmod(weeks, length)
        parts += [counted(many, unit[:-1])] if many else []
    return listed(parts)
