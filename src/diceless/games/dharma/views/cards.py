"""A combat as a seat sees it. `card` describes it once, for the panel, the data of `status` and the web page."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from diceless.games.dharma.pack.model import Kind, Nature, Strength
from diceless.games.dharma.rules import news
from diceless.games.dharma.rules.characters import strength_of
from diceless.games.dharma.rules.moves import END
from diceless.games.dharma.rules.queues import side_seats
from diceless.games.dharma.state import DIRECTION, Combat, Direction, State
from diceless.games.dharma.views.techniques import Hand
from diceless.kit.conflicts import running, where
from diceless.kit.context import Context
from diceless.kit.display import Panel, Part, Row, Track


class Quality(Struct, frozen=True):
    name: str
    kind: Kind
    open: bool


class Fighter(Struct, frozen=True):
    name: str
    nature: Nature
    strength: Strength | None
    """How well it plays itself, if it does."""
    qualities: tuple[Quality, ...]
    queued: tuple[str, ...]
    """Empty for everyone but their own side."""


class Side(Struct, frozen=True):
    direction: Direction
    goal: int
    won: bool
    fighters: tuple[Fighter, ...]


class CombatCard(Struct, frozen=True):
    conflict: int
    where: str
    """Its scene, if that needs saying."""
    title: str
    aims: str
    """Which way each side pushes, in words."""
    standing: str
    """A sentence: who is awaited, or how it ended."""
    over: bool
    withdrawn: bool
    how: str | None
    """Once it is over: "outright", "points" or "impasse"."""
    number: int | None
    """From -15 to 15; None until it is set."""
    round: int
    last_round: int | None
    order: tuple[str, ...]
    turn: int | None
    """The place in `order` of whoever moves."""
    next_order: tuple[str, ...]
    fighters: tuple[Fighter, ...]
    """Those of both sides, in the order in which they came in."""
    sides: tuple[Side, ...]

    # The rest is slow to work out, and is filled in for the web page only.
    history: tuple[int, ...] = ()
    """The number at the start, and after each move or correction."""
    hand: Hand | None = None
    """The techniques of the viewer's own character or NPC, if they have one in the combat."""
    goal: int = 0
    """The end that this fighter pushes for."""
    my_turn: bool = False
    """If not, the cards' offers queue a move."""

    def without_hand(self) -> "CombatCard":
        """Give what the board shows, which is the same for most seats."""
        return replace(self, hand=None, goal=0, my_turn=False)


def card(state: State, ctx: Context, combat: Combat) -> CombatCard:
    position, end = combat.position, combat.position.end
    fighters = {who: _fighter(state, ctx, combat, who) for who in position.fighters}
    won = end.sides if end else ()
    sides = tuple(
        Side(DIRECTION[way], way * END, side in won, tuple(fighters[who] for who in position.side(side)))
        for side, way in enumerate(position.directions)
    )
    return CombatCard(
        conflict=combat.number,
        where=where(combat, ctx),
        title=combat.title(ctx),
        aims=news.aims(ctx, position),
        standing=_standing(ctx, combat),
        over=combat.over,
        withdrawn=combat.withdrawn,
        how=end.how if end else "impasse" if combat.over else None,
        number=position.number if combat.started else None,
        round=position.round,
        last_round=position.last_round,
        order=tuple(map(ctx.name, position.order)),
        turn=None if combat.mover is None else position.turn,
        next_order=tuple(map(ctx.name, position.next_order)),
        fighters=tuple(fighters.values()),
        sides=sides,
    )


def _fighter(state: State, ctx: Context, combat: Combat, who: int) -> Fighter:
    closed, held = combat.position.closed_names(who), combat.position.fighters[who]
    kinds: dict[str, Kind] = dict.fromkeys(held.names(held.attainments), "attainment")  # They may have left the pack.
    qualities = tuple(Quality(name, kinds.get(name, "attachment"), name not in closed) for name in held.qualities)
    nature, strength = state.sheets[who].nature, strength_of(state, ctx, who)
    return Fighter(ctx.name(who), nature, strength, qualities, _queued(ctx, combat, who))


def _standing(ctx: Context, combat: Combat) -> str:
    if combat.over:
        return news.result(ctx, combat)
    if combat.mover is not None:
        return f"{news.round_of(combat.position)}. It is {ctx.name(combat.mover)}'s turn."
    if combat.awaiting:
        return f"Waiting for {news.names(ctx, combat.awaiting)} to agree to the direction."
    return f"Waiting for {'the table to work out' if combat.automatic_number else 'the GM to set'} the number."


def _queued(ctx: Context, combat: Combat, who: int) -> tuple[str, ...]:
    """Give a fighter's queued moves, if this seat is on their side."""
    plans = () if combat.over else combat.plans.get(who, ())
    if not plans or ctx.me.id not in side_seats(ctx, combat, who):
        return ()
    return tuple(news.spoken_plan(ctx, each) for each in plans)


def card_panel(shown: CombatCard) -> Panel:
    parts: list[Part] = [Track(-END, END, shown.number), Row("", f"{shown.aims}."), Row("", shown.standing)]
    if not shown.over:
        parts.append(Row("Order", ", ".join(shown.order)))
        if shown.next_order != shown.order:
            parts.append(Row("Next round", ", ".join(shown.next_order)))
        for fighter in shown.fighters:
            opened = ", ".join(each.name for each in fighter.qualities if each.open) or "nothing open"
            closed = ", ".join(_closed(fighter))
            parts.append(Row(fighter.name, opened, closed and f"closed: {closed}"))
            if fighter.queued:
                parts.append(Row(f"Queued for {fighter.name}", "; then ".join(fighter.queued)))
    return Panel(f"Combat #{shown.conflict}", tuple(parts), shown.title)


def card_data(shown: CombatCard) -> dict[str, Any]:
    """Give the `data` of `status`, whose keys programs rely on."""
    return {
        "number": shown.number,
        "round": shown.round,
        "turn": None if shown.turn is None else shown.order[shown.turn],
        "order": list(shown.order),
        "closed": {each.name: sorted(_closed(each)) for each in shown.fighters},
        "over": shown.over,
        "winners": sorted(each.name for side in shown.sides if side.won for each in side.fighters),
        "how": shown.how,
        "conflict": shown.conflict,
        "next_order": list(shown.next_order),
        "withdrawn": shown.withdrawn,
    }


def _closed(fighter: Fighter) -> list[str]:
    return [each.name for each in fighter.qualities if not each.open]


def board(state: State, ctx: Context) -> list[Panel]:
    return [card_panel(card(state, ctx, each)) for each in running(state.combats, ctx)]
