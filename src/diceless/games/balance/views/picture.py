"""What the web page draws: each player's scales, what each burn would buy, and the facts to work in."""

from msgspec import Struct
from msgspec.structs import replace

from diceless.games.balance.rules.pools import Pools, purchases
from diceless.games.balance.rules.sentences import player_name
from diceless.games.balance.state import Conflict, State
from diceless.games.balance.views.cards import Card, Choice, card
from diceless.games.balance.views.prompts import IN_A_GLANCE, burn_offer, burn_values, return_offer
from diceless.kit.conflicts import running
from diceless.kit.context import Context
from diceless.kit.display import Offer
from diceless.kit.people import Character, Seat


class Scales(Pools, frozen=True):
    name: str
    """The character's name, or the player's if they have several or none."""
    player: str
    mine: bool

    @property
    def tilt(self) -> float:
        """From -1, when every point is Karma, to 1, when every point is Dharma. At 0 and below, Dharma is locked."""
        return (self.dharma - self.karma) / (self.dharma + self.karma)


class Narration(Struct, frozen=True):
    conflict: int
    stakes: str
    by: str

    @property
    def offer(self) -> Offer:
        return return_offer(self.conflict)


class Picture(Struct, frozen=True):
    scales: tuple[Scales, ...]
    conflicts: tuple[Card, ...]
    in_a_glance: int = IN_A_GLANCE
    returnable: tuple[Narration, ...] = ()
    """For the Referee: what players have narrated lately, the newest first."""


class SheetPicture(Struct, frozen=True):
    description: str
    scales: Scales | None
    """Its player's, if it has one."""
    engaged: bool
    """It has a stake in a running conflict that the seat knows of."""


def picture(state: State, ctx: Context) -> Picture:
    scales = [_scales(seat, state, ctx) for seat in state.dealt(ctx)]
    cards = [replace(card(each, ctx), choices=_choices(each, state, ctx)) for each in running(state.conflicts, ctx)]
    returnable = _returnable(state, ctx) if ctx.is_gm else ()
    return Picture(tuple(scales), tuple(cards), returnable=returnable)


def _returnable(state: State, ctx: Context) -> tuple[Narration, ...]:
    return tuple(
        Narration(each.number, each.stakes.shown, ctx.name(each.burn.character))
        for each in reversed(state.conflicts.values())
        if each.burn and each.burn.narration and each.returnable and ctx.sees(each.scene)
    )


def sheet_picture(state: State, ctx: Context, character: Character) -> SheetPicture:
    seat = ctx.owner(character.id)
    scales = _scales(seat, state, ctx) if seat.role == "player" and seat.id in state.pools else None
    engaged = any(character.id in each.characters for each in running(state.conflicts, ctx))
    return SheetPicture(state.description(character.id), scales, engaged)


def _scales(seat: Seat, state: State, ctx: Context) -> Scales:
    pools = state.pools[seat.id]
    return Scales(pools.dharma, pools.karma, player_name(seat, ctx), seat.name, seat.id == ctx.me.id)


def _choices(conflict: Conflict, state: State, ctx: Context) -> tuple[Choice, ...]:
    character = conflict.may_burn(ctx).get(ctx.me.id)
    if not character:
        return ()
    values = burn_values(conflict, character, ctx)
    possible = purchases(state.pools_of(ctx.me.id, ctx), conflict.narrate_at)
    return tuple([Choice(bought, burn_offer(bought, values)) for bought in possible])
