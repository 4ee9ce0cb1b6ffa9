"""What the fighters do in a combat (rules 12 to 16, and 22)."""

from typing import Annotated

from diceless.games.dharma.commands import fields
from diceless.games.dharma.events import YieldOffered
from diceless.games.dharma.rules import combat_flow, lookup, moves, news
from diceless.games.dharma.rules.moves import Effect
from diceless.games.dharma.rules.queues import filled_in
from diceless.games.dharma.rules.vetoes import may_use
from diceless.games.dharma.state import DIRECTION, Combat, State
from diceless.games.dharma.views.descriptions import forecast
from diceless.kit.commands import As, Command, Keyword, Number, Subject, Text
from diceless.kit.conflicts import pick
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.text.names import listed


class Use(Command[State], frozen=True, kw_only=True, tag="use"):
    """Use a technique on your turn, and say how. The quality that grants it closes.

    Only in a practice duel need you not say how.
    """

    label = "Use a technique"
    examples = ("use Look to the Righteous: I quote my teacher", "use Skillful Means on River Demon: I let him boast")
    technique: Annotated[str, Subject(help="The technique", choices=fields.usable_techniques)]
    source: fields.Source = ""
    target: fields.Target = ""
    closing: fields.Closing = ""
    opening: fields.Opening = ""
    actor: As = ""
    conflict: Number = None
    how: Annotated[str, Text(help="What your character does", needed=True)] = ""

    def _meant(self, state: State, ctx: Context) -> tuple[Combat, int, Effect]:
        combat, who = lookup.turn(state, ctx, self.conflict, self.actor)
        position = combat.position
        partial_move = lookup.read_move(
            state.pack, ctx, position, self.technique, self.target, self.source, self.closing, self.opening
        )
        if ctx.for_order:
            return combat, who, filled_in(state, ctx, combat, partial_move)
        if not may_use(ctx, combat, partial_move.technique):
            raise Refused(f"{partial_move.technique} was vetoed this turn. Use another technique, or rest.")
        return combat, who, lookup.only_match(state.pack, ctx, position, partial_move)

    def decide(self, state: State, ctx: Context) -> Decision:
        combat, who, effect = self._meant(state, ctx)
        combat_flow.require_account(effect.move.technique, self.how, bool(combat.rung))
        yield from combat_flow.post(ctx, combat, who, self.how)
        yield from combat_flow.make_move(state, ctx, combat, effect, ctx.acting(who))

    def preview(self, state: State, ctx: Context) -> str:
        combat, _, effect = self._meant(state, ctx)
        return forecast(state, ctx, combat, combat.position, effect)

    def check_order(self, state: State, ctx: Context) -> None:
        technique = lookup.named(self.technique, fields.own_techniques(state, ctx), state.pack.techniques, "technique")
        combat_flow.require_account(technique, self.how)


class Rest(fields.AsFighter, frozen=True, kw_only=True, tag="rest"):
    """Spend your turn to open all your closed qualities."""

    examples = ("rest", "rest: I sit, and count ten breaths")
    how: fields.How = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        combat, who = lookup.turn(state, ctx, self.conflict, self.actor)
        yield from combat_flow.post(ctx, combat, who, self.how)
        yield from combat_flow.make_move(state, ctx, combat, moves.resting(0), ctx.acting(who))


class Yield(fields.AsFighter, frozen=True, kw_only=True, tag="yield"):
    """Give up for your whole side, which loses outright. Every player on the side must say so."""

    examples = ("yield", "yield: we lay down our staves")
    how: fields.How = ""

    def _meant(self, state: State, ctx: Context) -> tuple[Combat, int, list[str]]:
        """Give the combat, who yields, and the players who have yet to agree."""
        combat, who = lookup.fighting(state, ctx, self.conflict, self.actor)
        position, agreed = lookup.begun(combat).position, (ctx.owner(who).id, *combat.yielding)
        allies = lookup.players_among(ctx, position.allies(who))
        return combat, who, [each.name for each in allies if not each.away and each.id not in agreed]

    def preview(self, state: State, ctx: Context) -> str:
        combat, who, undecided = self._meant(state, ctx)
        loses = news.side_does(ctx, combat.position, combat.position.fighters[who].side, "lose")
        return f"{loses} outright{f', if {listed(undecided)} will yield too' if undecided else ''}."

    def decide(self, state: State, ctx: Context) -> Decision:
        combat, who, undecided = self._meant(state, ctx)
        position = combat.position
        side, seat = position.fighters[who].side, ctx.owner(who).id
        yield from combat_flow.post(ctx, combat, who, self.how)
        if not undecided:
            gives_up = news.side_does(ctx, position, side, "yield") + (" (by the GM)" if seat != ctx.me.id else "")
            yield from combat_flow.place(state, ctx, combat, moves.yielded(position, side), f"{gives_up}.")
            return
        rest = f"The side gives up if {listed(undecided)} will yield too, before the next move."
        if seat in combat.yielding:
            raise Refused(f"You have offered to yield already. {rest} To go alone, leave the combat.")
        yield YieldOffered(combat.number, seat)
        yield news.message(state, combat, f"{ctx.acting(who)} offers to yield.", rest)


class Join(Command[State], frozen=True, kw_only=True, tag="join"):
    """Come late to a combat, beside someone or against them. You go last, from the next round."""

    label = "Join a combat"
    brings_in = ("actor", "beside", "against")
    examples = ("join beside Asha", "join against Asha as River Demon")
    beside: Annotated[
        str, Keyword(help="Someone on the side to join", shown="NAME", choices=fields.fighters, early=True)
    ] = ""
    against: Annotated[
        str, Keyword(help="Or someone on the other side", shown="NAME", choices=fields.fighters, early=True)
    ] = ""
    actor: As = ""
    conflict: Number = None
    how: fields.How = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        if bool(self.beside) == bool(self.against):
            raise Refused("Say which side to join.", typed="Add either “beside NAME” or “against NAME”.")
        who, other = lookup.living(state, ctx.actor(self.actor)), ctx.character(self.beside or self.against)
        none = f"{other.name} is not in a combat that {who.name} could join. Start a challenge instead."

        def fits(combat: Combat) -> bool:
            return other.id in combat.position.fighters and who.id not in combat.position.fighters

        combat = pick(state.combats, self.conflict, ctx, fits, none)
        position = combat.position
        if not fits(combat):
            raise Refused(f"{who.name} is in this combat already." if who.id in position.fighters else none)
        if combat.rung:
            raise Refused("That is a practice duel, which is fought alone. Start a challenge of your own.")
        if who.id in combat.gone and not ctx.is_gm:
            raise Refused(f"{who.name} has left this combat. Ask the GM to bring them back.")
        side = position.fighters[other.id].side ^ bool(self.against)
        fighter = moves.fighter(state.pack, who.id, side, state.sheets[who.id].qualities)
        yield from ctx.bring_in([who], combat.scene)
        yield from combat_flow.post(ctx, combat, who.id, self.how)
        way = DIRECTION[position.directions[side]]
        joins = f"{ctx.acting(who.id)} joins {news.names(ctx, position.side(side))}, to {way} the number"
        if combat.started:
            late = f"{joins}, and goes last from the next round."
            yield from combat_flow.place(state, ctx, combat, moves.joined(position, fighter), late)
        else:
            yield from combat_flow.rearrange(state, ctx, combat, [*position.fighters.values(), fighter], f"{joins}.")


class Leave(fields.AsFighter, frozen=True, kw_only=True, tag="leave"):
    """Step out of a combat, and let your allies go on. The last of a side yields."""

    label = "Leave a combat"
    examples = ("leave", "leave as River Demon: he sinks out of sight")
    how: fields.How = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        combat, who = lookup.fighting(state, ctx, self.conflict, self.actor)
        if not combat.started and not ctx.is_gm and combat.position.side(1) == [who]:
            raise Refused("A challenge cannot be walked away from. Wait for the number, and then yield if you wish.")
        yield from combat_flow.post(ctx, combat, who, self.how)
        yield from combat_flow.take_out(state, ctx, combat, who, f"{ctx.acting(who)} leaves the combat.")
