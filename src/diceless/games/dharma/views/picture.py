"""Combats as the web page draws them: the track, the order, the qualities, and techniques as cards."""

from msgspec import Struct

from diceless.games.dharma.pack.model import OWN_KIND, Background, Kind, Nature, Opponent, Strength
from diceless.games.dharma.rules import lookup, moves
from diceless.games.dharma.rules.characters import strength_of
from diceless.games.dharma.rules.deaths import between_lives
from diceless.games.dharma.rules.moves import END, RAISE, Effect
from diceless.games.dharma.rules.news import spoken
from diceless.games.dharma.rules.vetoes import may_use
from diceless.games.dharma.state import Combat, Direction, State
from diceless.games.dharma.views import offers, panels
from diceless.games.dharma.views.descriptions import briefly, describe, forecast, gist
from diceless.kit.conflicts import running, visible
from diceless.kit.context import Context
from diceless.kit.display import Offer


class Point(Struct, frozen=True):
    """A point of the number's history. `by` is "" for the start and for a correction."""

    round: int
    number: int
    by: str
    move: str


class Quality(Struct, frozen=True):
    name: str
    kind: Kind
    open: bool


class Fighter(Struct, frozen=True):
    name: str
    nature: Nature
    mine: bool
    moving: bool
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


class Way(Struct, frozen=True):
    """One way to play a card. The offer's label names its choices, and its detail says what it would do now."""

    push: int
    lands: int
    wins: bool
    offer: Offer


class Card(Struct, frozen=True):
    """A technique, or the rest. It has no ways if it cannot be played, and then `barred` says why."""

    name: str
    sources: tuple[str, ...]
    rule: str
    text: str
    ways: tuple[Way, ...]
    """The biggest push toward the holder's goal comes first."""
    gist: str = ""
    barred: str = ""


class CombatPicture(Struct, frozen=True):
    conflict: int
    title: str
    standing: str
    """A sentence: who is awaited, or how it ended."""
    over: bool
    number: int | None
    """From -15 to 15; None until it is set."""
    history: tuple[Point, ...]
    round: int
    last_round: int | None
    order: tuple[str, ...]
    turn: int | None
    """The place in `order` of whoever moves."""
    next_order: tuple[str, ...]
    sides: tuple[Side, ...]
    holder: str
    """Whose cards these are: the viewer's own character or NPC, if they have one in it."""
    my_turn: bool
    """If not, the cards' offers queue a move."""
    cards: tuple[Card, ...]


class Picture(Struct, frozen=True):
    combats: tuple[CombatPicture, ...]
    """Those that are running, or else the last one fought."""
    day: int
    backgrounds: tuple[Background, ...]
    qualities: dict[Kind, dict[str, tuple[str, ...]]]
    """For the form that makes a character: the qualities of each kind, and the techniques that each grants."""
    bonuses: dict[str, Kind | None]
    """The extra quality that each of this seat's dead characters brings to the next life."""
    opponents: tuple[Opponent, ...]
    """The ready ones, for the GM."""


def picture(state: State, ctx: Context) -> Picture:
    shown = running(state.combats, ctx) or [each for each in visible(state.combats, ctx) if not each.withdrawn][-1:]
    pack, combats = state.pack, tuple(_combat(state, ctx, each) for each in shown)
    qualities = {
        kind: {name: tuple(each.name for each in pack.granted[name]) for name in pack.of_kind(kind)}
        for kind in OWN_KIND.values()
    }
    dead = between_lives(state, [each for each in ctx.known() if ctx.controls(each)])
    bonuses = {each.name: OWN_KIND.get(state.sheets[each.id].nature) for each in dead}
    opponents = tuple(pack.opponents.values()) if ctx.is_gm else ()
    backgrounds = tuple(pack.backgrounds.values())
    return Picture(combats, state.day + 1, backgrounds, qualities, bonuses, opponents)


def _combat(state: State, ctx: Context, combat: Combat) -> CombatPicture:
    position, holder = combat.position, _holder(state, ctx, combat)
    history = tuple(
        Point(step.round, step.number, *((ctx.name(step.who), spoken(step.move, ctx.name)) if step.who else ("", "")))
        for index, step in enumerate(combat.course)
        if step.who or not index or step.number != combat.course[index - 1].number
    )
    sides = tuple(
        Side(
            "raise" if way == RAISE else "lower",
            way * END,
            position.end is not None and side in position.end.sides,
            tuple(_fighter(state, ctx, combat, who) for who in position.side(side)),
        )
        for side, way in enumerate(position.directions)
    )
    return CombatPicture(
        conflict=combat.number,
        title=combat.title(ctx),
        standing=panels.standing(ctx, combat),
        over=combat.over,
        number=position.number if combat.started else None,
        history=history,
        round=position.round,
        last_round=position.last_round,
        order=tuple(map(ctx.name, position.order)),
        turn=None if combat.mover is None else position.turn,
        next_order=tuple(map(ctx.name, position.next_order)),
        sides=sides,
        holder="" if holder is None else ctx.name(holder),
        my_turn=holder is not None and holder == combat.mover,
        cards=() if holder is None else _cards(state, ctx, combat, holder),
    )


def _fighter(state: State, ctx: Context, combat: Combat, who: int) -> Fighter:
    closed, held = combat.position.closed_names(who), combat.position.fighters[who].qualities
    return Fighter(
        ctx.name(who),
        state.sheets[who].nature,
        ctx.owner(who).id == ctx.me.id,
        who == combat.mover,
        strength_of(state, ctx, who),
        tuple(Quality(name, state.pack.qualities[name].kind, name not in closed) for name in held),
        panels.queued(ctx, combat, who),
    )


def _holder(state: State, ctx: Context, combat: Combat) -> int | None:
    if combat.mover is None:
        return None
    own = [
        who for who in combat.position.fighters if ctx.owner(who).id == ctx.me.id and not strength_of(state, ctx, who)
    ]
    return combat.mover if combat.mover in own else next(iter(own), None)


def _cards(state: State, ctx: Context, combat: Combat, who: int) -> tuple[Card, ...]:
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
        cards.append(Card(technique.name, sources, describe(technique), technique.text, ways, brief, barred))
    return (*cards, Card("Rest", (), "Open all your closed qualities.", "", (way(moves.resting(0)),)))
