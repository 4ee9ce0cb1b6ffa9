"""What the web page draws: each player's scales, what each burn would buy, and the facts to work in."""

from typing import Literal

from msgspec import Struct

from diceless.games.balance.rules.pools import Outcome, Purchase, purchases
from diceless.games.balance.rules.sentences import how_decided, next_step, player_name
from diceless.games.balance.state import Conflict, State, characters_of
from diceless.games.balance.views.prompts import burn_offer, burn_values
from diceless.kit.conflicts import running
from diceless.kit.context import Context
from diceless.kit.display import Offer
from diceless.kit.people import Seat


class Scales(Struct, frozen=True):
    name: str
    """The character's name, or the player's if they have several or none."""
    player: str
    characters: tuple[str, ...]
    mine: bool
    dharma: int
    karma: int
    tilt: float
    """From -1, when every point is Karma, to 1, when every point is Dharma. At 0 and below, Dharma is locked."""
    locked: bool
    to_unlock: int
    """The Karma to burn to be free, or 0."""


class Choice(Struct, frozen=True):
    """A burn that the viewer could make now. The offer's `detail` is its preview."""

    buys: Purchase
    offer: Offer


class Card(Struct, frozen=True):
    """A running conflict."""

    number: int
    stakes: str
    characters: tuple[str, ...]
    awaited: tuple[str, ...]
    """Who is asked to burn or pass."""
    choices: tuple[Choice, ...]
    outcome: Outcome | None
    how: str
    """Such as "Wren burned 3 Dharma"; empty until there is an outcome."""
    facts: tuple[str, ...]
    """The narrator's checklist."""
    facts_left: int
    """Bought, but not stated yet."""
    narrator: Literal["referee", "player"]
    i_narrate: bool
    next_step: str


class Picture(Struct, frozen=True):
    scales: tuple[Scales, ...]
    conflicts: tuple[Card, ...]
    narrate_at: int
    """The price of the narration in a new conflict."""
    evenings: int


def picture(state: State, ctx: Context) -> Picture:
    scales = tuple(_scales(seat, state, ctx) for seat in state.dealt(ctx))
    cards = tuple(_card(conflict, state, ctx) for conflict in running(state.conflicts, ctx))
    return Picture(scales, cards, int(ctx.rules["narrate-at"]), state.evenings)


def _scales(seat: Seat, state: State, ctx: Context) -> Scales:
    pools = state.pools[seat.id]
    return Scales(
        name=player_name(seat, ctx),
        player=seat.name,
        characters=tuple(character.name for character in characters_of(seat.id, ctx)),
        mine=seat.id == ctx.me.id,
        dharma=pools.dharma,
        karma=pools.karma,
        tilt=(pools.dharma - pools.karma) / (pools.dharma + pools.karma),
        locked=pools.locked,
        to_unlock=pools.to_unlock,
    )


def _card(conflict: Conflict, state: State, ctx: Context) -> Card:
    choices = []
    if character := conflict.may_burn(ctx).get(ctx.me.id):
        values = burn_values(conflict, character, ctx)
        possible = purchases(state.pools_of(ctx.me.id, ctx), conflict.narrate_at)
        choices = [Choice(bought, burn_offer(bought, values)) for bought in possible]
    narrator = ctx.owner(conflict.burn.character) if conflict.burn and conflict.narrator == "player" else ctx.gm
    return Card(
        number=conflict.number,
        stakes=conflict.stakes.shown,
        characters=tuple(map(ctx.name, conflict.characters)),
        awaited=tuple(each.name for each in conflict.awaited(ctx).values()),
        choices=tuple(choices),
        outcome=conflict.outcome,
        how=how_decided(conflict, ctx) if conflict.outcome else "",
        facts=tuple(fact.shown for fact in conflict.facts),
        facts_left=conflict.facts_left,
        narrator=conflict.narrator,
        i_narrate=conflict.outcome is not None and narrator.id == ctx.me.id,
        next_step=next_step(conflict, ctx),
    )
