"""A conflict as a seat sees it. `card` describes it once, for the panel, the data of `status` and the web page."""

from typing import Any, Literal

from msgspec import Struct

from diceless.games.balance.rules.pools import Outcome, Purchase
from diceless.games.balance.rules.sentences import how_decided, next_step
from diceless.games.balance.state import Conflict, State
from diceless.games.balance.views.sheets import pools_panel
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
    awaited: tuple[str, ...]
    """Who is asked to burn or pass."""
    passed: tuple[str, ...]
    outcome: Outcome | None
    burned_by: str | None
    how: str
    """Such as "Wren burned 3 Dharma"; empty until there is an outcome."""
    facts: tuple[str, ...]
    """Those stated so far, which the narrator must work in."""
    facts_bought: int
    facts_left: int
    """Bought, but not stated yet."""
    narrator: Literal["referee", "player"]
    next_step: str
    """Empty once the conflict has ended."""
    ended: Literal["narrated", "cancelled"] | None
    choices: tuple[Choice, ...] = ()
    """Filled in for the web page only."""


def card(conflict: Conflict, ctx: Context) -> Card:
    burn, holders = conflict.burn, conflict.holders(ctx) if conflict.passed else {}
    return Card(
        number=conflict.number,
        where=where(conflict, ctx),
        stakes=conflict.stakes.shown,
        characters=tuple(map(ctx.name, conflict.characters)),
        awaited=tuple([each.name for each in conflict.awaited(ctx).values()]),
        passed=tuple([each.name for seat, each in holders.items() if seat in conflict.passed]),
        outcome=conflict.outcome,
        burned_by=ctx.name(burn.character) if burn else None,
        how=how_decided(conflict, ctx) if conflict.outcome else "",
        facts=tuple([fact.shown for fact in conflict.facts]),
        facts_bought=conflict.facts_bought,
        facts_left=conflict.facts_left,
        narrator=conflict.narrator,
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


def card_data(shown: Card) -> dict[str, Any]:
    """Give the `data` of `status`, whose keys programs rely on."""
    return {
        "number": shown.number,
        "stakes": shown.stakes,
        "for": list(shown.characters),
        "awaited": list(shown.awaited),
        "outcome": shown.outcome,
        "burned_by": shown.burned_by,
        "facts": shown.facts_bought,
        "stated": list(shown.facts),
        "narrator": shown.narrator,
        "over": shown.ended is not None,
        "ended": shown.ended,
    }


def board(state: State, ctx: Context) -> list[Panel]:
    panels = [card_panel(card(conflict, ctx)) for conflict in running(state.conflicts, ctx)]
    pools = pools_panel(state, ctx)
    return [*panels, pools] if pools else panels
