"""A fighter's techniques as the cards that the web page lets them play."""

from msgspec import Struct
from msgspec.structs import replace

from diceless.games.dharma.rules import choices, moves
from diceless.games.dharma.rules.characters import strength_of
from diceless.games.dharma.rules.queues import foreseen
from diceless.games.dharma.rules.vetoes import may_use
from diceless.games.dharma.state import Combat, State
from diceless.games.dharma.views import offers
from diceless.games.dharma.views.descriptions import gist
from diceless.kit.context import Context
from diceless.kit.display import Offer

LIKELY = 3  # One row of cards.


class TechniqueCard(Struct, frozen=True):
    """A technique at its biggest push. If it cannot be played, it has no `offer`."""

    name: str
    gist: str
    offer: Offer | None = None
    push: int = 0
    wins: bool = False
    terse: str = ""
    """The `gist` for a phone."""
    likely: bool = False
    """It is one of the few that a phone shows before the whole hand is opened."""


class QualityCards(Struct, frozen=True):
    """The cards that one quality grants. Playing any of them closes it."""

    quality: str
    open: bool
    cards: tuple[TechniqueCard, ...]


class Hand(Struct, frozen=True):
    qualities: tuple[QualityCards, ...]
    """The biggest push toward the holder's goal comes first, and closed qualities last."""
    rest: Offer
    more: tuple[Offer, ...]
    """The way to the techniques that have no card, if there are any."""


def holder_in(state: State, ctx: Context, combat: Combat) -> int | None:
    """Give the fighter whose cards this seat is shown: the mover if it is theirs, or else their first."""
    if combat.mover is None:
        return None
    own = [
        who for who in combat.position.fighters if ctx.owner(who).id == ctx.me.id and not strength_of(state, ctx, who)
    ]
    return combat.mover if combat.mover in own else next(iter(own), None)


def hand_of(state: State, ctx: Context, combat: Combat, who: int) -> Hand:
    """Give a fighter's cards: for this turn if it is theirs, and otherwise for the next move that they could queue."""
    pack, position = state.pack, foreseen(state.pack, combat, who)
    fighter, direction = position.fighters[who], position.direction(who)
    by_quality: dict[str, list[TechniqueCard]] = {}
    for name, option in (options := choices.options(pack, position)).items():
        technique = pack.techniques[name]
        if option is None:
            card = TechniqueCard(name, "Closed")
        elif who == combat.mover and not may_use(ctx, combat, name):
            card = TechniqueCard(name, "Vetoed this turn")
        else:
            offer = offers.for_technique(state, ctx, combat, position, option, name)
            wins = who == combat.mover and who in moves.after(pack, position, option.best).winners
            card = TechniqueCard(name, gist(technique), offer, option.best.push, wins, gist(technique, terse=True))
        source = option.best.move.source if option else moves.sources(technique, fighter)[0]
        by_quality.setdefault(source, []).append(card)

    def rank(card: TechniqueCard) -> tuple[bool, int, bool]:
        """Of equal pushes, one that opens nothing for an opponent comes first."""
        opens = pack.techniques[card.name].opens
        return card.offer is None, -card.push * direction, opens is not None and opens.whose == "target"

    playable = [card for cards in by_quality.values() for card in cards if card.offer]
    likely = {card.name for card in sorted(playable, key=lambda card: (not card.wins, rank(card)))[:LIKELY]}

    def in_order(cards: list[TechniqueCard]) -> tuple[TechniqueCard, ...]:
        return tuple(replace(card, likely=True) if card.name in likely else card for card in sorted(cards, key=rank))

    closed = position.closed_names(who)
    groups = [QualityCards(name, name not in closed, in_order(cards)) for name, cards in by_quality.items()]
    groups.sort(key=lambda each: rank(each.cards[0]))
    rest = offers.for_technique(state, ctx, combat, position, choices.RESTING, "Rest")
    return Hand(tuple(groups), rest, tuple(offers.for_the_rest(pack, ctx, combat, position, options)))
