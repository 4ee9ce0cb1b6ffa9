"""A fighter's techniques as the cards that the web page lets them play."""

from msgspec import Struct

from diceless.games.dharma.rules import lookup, moves
from diceless.games.dharma.rules.characters import strength_of
from diceless.games.dharma.rules.moves import Effect
from diceless.games.dharma.rules.vetoes import may_use
from diceless.games.dharma.state import Combat, State
from diceless.games.dharma.views import offers
from diceless.games.dharma.views.descriptions import briefly, describe, forecast, gist
from diceless.kit.context import Context
from diceless.kit.display import Offer


class Way(Struct, frozen=True):
    """One way to play a card. The offer's label names its choices, and its detail says what it would do now."""

    push: int
    lands: int
    wins: bool
    offer: Offer


class TechniqueCard(Struct, frozen=True):
    """A technique, or resting. If it cannot be played, `ways` is empty and `barred` says why."""

    name: str
    sources: tuple[str, ...]
    rule: str
    text: str
    ways: tuple[Way, ...]
    """The biggest push toward the holder's goal comes first."""
    gist: str = ""
    barred: str = ""


def holder_in(state: State, ctx: Context, combat: Combat) -> int | None:
    """Give the fighter whose cards this seat is shown: the mover if it is theirs, or else their first."""
    if combat.mover is None:
        return None
    own = [
        who for who in combat.position.fighters if ctx.owner(who).id == ctx.me.id and not strength_of(state, ctx, who)
    ]
    return combat.mover if combat.mover in own else next(iter(own), None)


def technique_cards(state: State, ctx: Context, combat: Combat, who: int) -> tuple[TechniqueCard, ...]:
    pack, position = state.pack, lookup.as_mover(combat.position, who)
    fighter, direction = position.fighters[who], position.direction(who)

    def way(effect: Effect) -> Way:
        detail = forecast(state, ctx, combat, position, effect)
        shared = effect.move.technique and len(pack.techniques[effect.move.technique].sources) > 1
        label = briefly(position, effect.move, ctx.name) + (f", from {effect.move.source}" if shared else "")
        offer = offers.for_move(pack, ctx, combat, who, effect.move, label, detail)
        now = moves.after(pack, position, effect)
        return Way(effect.push, now.number, who == combat.mover and who in now.winners, offer)

    cards = []
    for technique in moves.techniques_of(pack, fighter):
        sources = tuple(each for each in technique.sources if each in fighter.qualities)
        vetoed = who == combat.mover and not may_use(ctx, combat, technique.name)
        found = [] if vetoed else moves.options(pack, position, technique.name)
        ways = tuple(map(way, sorted(found, key=lambda each: -each.push * direction)))
        barred = "" if ways else "Vetoed this turn" if vetoed else f"Closed: {', '.join(sources)}"
        brief = gist(pack, [each.move for each in found]) if found else ""
        cards.append(TechniqueCard(technique.name, sources, describe(technique), technique.text, ways, brief, barred))
    return (*cards, TechniqueCard("Rest", (), "Open all your closed qualities.", "", (way(moves.resting(0)),)))
