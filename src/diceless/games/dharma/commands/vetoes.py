"""Taking back a move whose account makes no sense (rule 18)."""

from typing import Annotated

from diceless.games.dharma.commands import fields
from diceless.games.dharma.commands.turns import players_among
from diceless.games.dharma.events import Objected, Vetoed
from diceless.games.dharma.rules import combat_flow
from diceless.games.dharma.state import Combat, State
from diceless.games.dharma.views import news
from diceless.kit.commands import Command, For, Number, Subject, Text
from diceless.kit.conflicts import numbered, only, visible
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.people import Seat
from diceless.kit.text.names import listed


def _jury(ctx: Context, combat: Combat) -> list[Seat]:
    return players_among(ctx, list(combat.position.fighters))


def open_to(ctx: Context, combat: Combat, seat: Seat) -> list[int]:
    """Give the places in `combat.recent` of the moves that this seat may veto, the likeliest to be meant first."""
    techniques = [(index, each) for index, each in enumerate(combat.recent) if each.move.technique][::-1]
    if not techniques:
        return []
    npcs = [(index, each) for index, each in techniques if ctx.is_npc(each.who)]
    if seat.role != "gm":
        return [index for index, _ in npcs] if seat in _jury(ctx, combat) else []
    players = [index for index, each in techniques if not ctx.is_npc(each.who)]
    return players + [index for index, each in npcs if each.itself or not _jury(ctx, combat)]


def current(state: State, ctx: Context) -> list[Combat]:
    """Give the combats whose last move is still the talk of the table: those running, and one that has just ended."""
    seen = visible(state.combats, ctx)
    latest = max((each.tick for each in seen), default=0)
    return [each for each in seen if not each.over or each.tick == latest]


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
            raise Refused(f"It is too late to veto: the story has moved on for {absent}. The GM can “undo” instead.")
        move = f"{ctx.name(recent.who)}'s {recent.move.technique}"
        why = f" (“{ctx.keep(' '.join(self.why.split()))}”)" if self.why else ""
        if seat.role == "gm":
            yield from _take_back(state, ctx, combat, index, f"The GM vetoes {move}{why}.")
            return
        objector = seat.name if seat.id == ctx.me.id else f"The GM, for {seat.name},"
        silent = [
            each.name for each in _jury(ctx, combat) if not each.away and each.id not in (seat.id, *recent.objectors)
        ]
        rest = f"It is taken back if {listed(silent)} will “veto” it too, before the next move."
        if not silent:
            yield from _take_back(
                state, ctx, combat, index, f"{objector} objects{why}, and so the players veto {move}."
            )
        elif seat.id in recent.objectors:
            raise Refused(f"You have objected to {move} already. {rest}")
        else:
            yield Objected(combat.number, index, seat.id)
            yield news.tell(state, combat, f"{objector} objects to {move}{why}.", rest)

    def _moves(self, ctx: Context, combat: Combat, seat: Seat) -> list[int]:
        who = ctx.character(self.name).id if self.name else None
        found = [index for index in open_to(ctx, combat, seat) if who in (None, combat.recent[index].who)]
        return sorted(found, key=lambda index: not set(combat.recent[index].objectors) - {seat.id})

    def _combat(self, state: State, ctx: Context, seat: Seat) -> Combat:
        if self.conflict is not None:
            return numbered(state.combats, self.conflict, ctx)
        combats = current(state, ctx)
        fitting = [each for each in combats if self._moves(ctx, each, seat)]
        return only(fitting or combats[-1:] or [numbered(state.combats, None, ctx)], ctx)


def moved_on(state: State, ctx: Context, combat: Combat) -> str:
    """Name those without whom a finished combat cannot go on."""
    return news.names(
        ctx,
        (
            who
            for who in combat.position.fighters
            if combat.over
            if ctx.cast.characters[who].retired
            or (not state.sheets[who].alive and (who != combat.killed or state.sheets[who].reborn))
        ),
    )


def _why_not(ctx: Context, combat: Combat, seat: Seat) -> str:
    if not any(each.move.technique for each in combat.recent):
        return "There is no technique to veto: a veto must come before the next move, and a rest needs no account."
    if seat.role == "gm":
        return "The GM vetoes a player's technique, and the last was an NPC's. Use “undo”, or “veto for SEAT”."
    if seat not in _jury(ctx, combat):
        return "Only players with a character in the combat can veto. Say what you think with “ooc”."
    return "Players veto only an NPC's last technique. Ask the GM to veto a player's, or “undo” your own."


def _take_back(state: State, ctx: Context, combat: Combat, index: int, sentence: str) -> Decision:
    recent, *later = combat.recent[index:]
    yield Vetoed(combat.number, index)
    if recent.opening:
        yield from combat_flow.withdraw(state, combat, f"{sentence} That was the opening.")
    else:
        name = ctx.name(recent.who)
        yield news.tell(
            state,
            combat,
            sentence,
            "The moves that followed it are taken back too." if later else "",
            f"The {'combat goes on, and the ' if combat.over else ''}number is {recent.before.number} again.",
            f"{name} must use another technique, or rest." if ctx.is_npc(recent.who) else f"It is {name}'s turn again.",
        )
    yield from combat_flow.unsettle(state, ctx, combat)
