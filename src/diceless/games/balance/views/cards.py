"""A conflict as a seat sees it. `card` describes it once, for the panel and the web page."""

from typing import Any, Literal

from msgspec import Struct

from diceless.games.balance.rules.pools import Outcome, Purchase
from diceless.games.balance.rules.sentences import how_decided, next_step, player_name
from diceless.games.balance.state import Conflict, State
from diceless.games.balance.views.sheets import pools_row
from diceless.kit.conflicts import running, where
from diceless.kit.context import Context
from diceless.kit.display import Offer, Panel, Row
from diceless.kit.text.names import listed


class Choice(Struct, frozen=True):
    """A burn that the viewer could make now. The offer's `detail` is its preview."""

    buys: Purchase
    offer: Offer


class Card(Struct, frozen=True):
    number: int
    where: str
    """Its scene, if that needs saying."""
    stakes: str
    characters: tuple[str, ...]
    """Those who have a stake."""
    passed: tuple[str, ...]
    outcome: Outcome | None
    how: str
    """Such as "Wren burned 3 Dharma"; empty until there is an outcome."""
    facts: tuple[str, ...]
    """Those stated so far, which the narrator must work in."""
    facts_left: int
    """Bought, but not stated yet."""
    next_step: str
    """Empty once the conflict has ended."""
    ended: Literal["narrated", "cancelled"] | None
    choices: tuple[Choice, ...] = ()
    """Filled in for the web page only."""


def card(conflict: Conflict, ctx: Context) -> Card:
    holders = conflict.holders(ctx) if conflict.passed else {}
    return Card(
        number=conflict.number,
        where=where(conflict, ctx),
        stakes=conflict.stakes.shown,
        characters=tuple(map(ctx.name, conflict.characters)),
        passed=tuple([each.name for seat, each in holders.items() if seat in conflict.passed]),
        outcome=conflict.outcome,
        how=how_decided(conflict, ctx) if conflict.outcome else "",
        facts=tuple([fact.shown for fact in conflict.facts]),
        facts_left=conflict.facts_left,
        next_step="" if conflict.over else next_step(conflict, ctx),
        ended=conflict.ended,
    )


def card_panel(shown: Card) -> Panel:
    rows = [Row("At stake", shown.stakes), Row("For", listed(shown.characters))]
    if shown.passed:
        rows.append(Row("Passed", ", ".join(shown.passed)))
    if shown.outcome and shown.ended != "cancelled":
        rows.append(Row("Outcome", shown.outcome.title(), shown.how))
        facts = [*shown.facts, *[""] * shown.facts_left]
        rows += [Row(f"Fact {n}", fact or "not stated yet", dim=not fact) for n, fact in enumerate(facts, 1)]
    if shown.next_step:
        rows.append(Row("Next", shown.next_step))
    return Panel(f"Conflict #{shown.number}", tuple(rows), shown.ended or "")


def card_data(conflict: Conflict, ctx: Context) -> dict[str, Any]:
    """Give the `data` of `status`, whose keys programs rely on."""
    return {
        "number": conflict.number,
        "stakes": conflict.stakes.shown,
        "for": list(map(ctx.name, conflict.characters)),
        "awaited": [each.name for each in conflict.awaited(ctx).values()],
        "outcome": conflict.outcome,
        "burned_by": ctx.name(conflict.burn.character) if conflict.burn else None,
        "facts": conflict.burn.facts if conflict.burn else 0,
        "stated": [fact.shown for fact in conflict.facts],
        "narrator": conflict.narrator,
        "over": conflict.over,
        "ended": conflict.ended,
    }


def board(state: State, ctx: Context) -> list[Panel]:
    panels = [card_panel(card(conflict, ctx)) for conflict in running(state.conflicts, ctx)]
    if pools := tuple(pools_row(player_name(seat, ctx), state.pools[seat.id]) for seat in state.dealt(ctx)):
        panels.append(Panel("Pools", pools))
    return panels
