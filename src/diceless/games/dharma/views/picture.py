"""All that the web page draws for Dharma."""

from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from diceless.games.dharma.rules.moves import END
from diceless.games.dharma.state import Combat, State
from diceless.games.dharma.views.cards import CombatCard, card
from diceless.games.dharma.views.techniques import hand_of, holder_in
from diceless.kit.conflicts import running, visible
from diceless.kit.context import Context


class Picture(Struct, frozen=True):
    combats: tuple[CombatCard, ...]
    """Those that are running, or else the last one fought."""


def picture(state: State, ctx: Context) -> Picture:
    shown = running(state.combats, ctx) or [each for each in visible(state.combats, ctx) if not each.withdrawn][-1:]
    return Picture(tuple(_full_card(state, ctx, each) for each in shown))


def _full_card(state: State, ctx: Context, combat: Combat) -> CombatCard:
    """Give a combat's card, with the number's history and the viewer's techniques."""
    later = (step.number for before, step in pairwise(combat.course) if step.who or step.number != before.number)
    shown = replace(card(state, ctx, combat), history=(*(step.number for step in combat.course[:1]), *later))
    holder = holder_in(state, ctx, combat)
    if holder is None:
        return shown
    hand, goal = hand_of(state, ctx, combat, holder), combat.position.direction(holder) * END
    return replace(shown, hand=hand, goal=goal, my_turn=holder == combat.mover)
