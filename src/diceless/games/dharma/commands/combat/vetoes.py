"""Taking back a move whose account makes no sense (rule 18)."""

from typing import Annotated

from diceless.games.dharma.commands import fields
from diceless.games.dharma.events import Objected
from diceless.games.dharma.rules import news
from diceless.games.dharma.rules.vetoes import current_combats, jury, moved_on, take_back, vetoable, yet_to_object
from diceless.games.dharma.state import Combat, State
from diceless.kit.commands import Command, For, Number, Subject, Text
from diceless.kit.conflicts import numbered, only
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.people import Seat
from diceless.kit.text.names import listed


class Veto(Command[State], frozen=True, kw_only=True, tag="veto"):
    """Take back the last technique, because its account makes no sense. It costs no turn.

    The GM vetoes a player's. An NPC's is vetoed once every player in the combat who is not away has said so, and it
    must then use another. A veto of the opening withdraws the challenge.
    """

    examples = ("veto", "veto River Demon: a fish cannot sneer")
    name: Annotated[str, Subject(help="Whose move, if several made themselves in a row", choices=fields.fighters)] = ""
    player: For = ""
    conflict: Number = None
    why: Annotated[str, Text(help="Your reason")] = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        seat = ctx.seat_for(self.player)
        combat = self._combat(state, ctx, seat)
        if not (found := self._moves(ctx, combat, seat)):
            raise Refused(_why_not(ctx, combat, seat))
        index = found[0]
        recent = combat.recent[index]
        if absent := moved_on(state, ctx, combat):
            raise Refused(f"It is too late to veto: the story has moved on for {absent}. The GM can undo instead.")
        move = f"{ctx.name(recent.who)}'s {recent.move.technique}"
        why = f" (“{ctx.keep(' '.join(self.why.split()))}”)" if self.why else ""
        if seat.role == "gm":
            yield from take_back(state, ctx, combat, index, f"The GM vetoes {move}{why}.")
            return
        objector = seat.name if seat.id == ctx.me.id else f"The GM, for {seat.name},"
        silent = yet_to_object(ctx, combat, seat, recent.objectors)
        rest = f"It is taken back if {listed(silent)} will veto it too, before the next move."
        if not silent:
            yield from take_back(state, ctx, combat, index, f"{objector} objects{why}, and so the players veto {move}.")
        elif seat.id in recent.objectors:
            raise Refused(f"You have objected to {move} already. {rest}")
        else:
            yield Objected(combat.number, index, seat.id)
            yield news.message(state, combat, f"{objector} objects to {move}{why}.", rest)

    def _moves(self, ctx: Context, combat: Combat, seat: Seat) -> list[int]:
        who = ctx.character(self.name).id if self.name else None
        found = [index for index in vetoable(ctx, combat, seat) if who in (None, combat.recent[index].who)]
        return sorted(found, key=lambda index: not set(combat.recent[index].objectors) - {seat.id})

    def _combat(self, state: State, ctx: Context, seat: Seat) -> Combat:
        if self.conflict is not None:
            return numbered(state.combats, self.conflict, ctx)
        combats = current_combats(state, ctx)
        fitting = [each for each in combats if self._moves(ctx, each, seat)]
        return only(fitting or combats[-1:] or [numbered(state.combats, None, ctx)], ctx)


def _why_not(ctx: Context, combat: Combat, seat: Seat) -> str:
    if not any(each.move.technique for each in combat.recent):
        return "There is no technique to veto: a veto must come before the next move, and a rest needs no account."
    if seat.role == "gm":
        return "The GM vetoes a player's technique, and the last was an NPC's. Undo it, or veto for a player."
    if seat not in jury(ctx, combat):
        return "Only players with a character in the combat can veto. Say what you think in table talk."
    return "Players veto only an NPC's last technique. Ask the GM to veto a player's, or undo your own."
