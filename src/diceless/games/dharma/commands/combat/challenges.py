"""Starting a challenge, up to its number (rules 7 to 11)."""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace

from diceless.games.dharma.commands import fields
from diceless.games.dharma.events import Arranged, Challenged
from diceless.games.dharma.rules import combat_flow, lookup, moves, news
from diceless.games.dharma.rules.challenges import in_range, line_up, opposed
from diceless.games.dharma.rules.difficulty import players_side
from diceless.games.dharma.rules.moves import Position
from diceless.games.dharma.state import DIRECTION, SIGN, Combat, Direction, Level, State
from diceless.games.dharma.views.descriptions import briefly
from diceless.kit.commands import As, Command, Flag, Keyword, Number, Subject
from diceless.kit.conflicts import next_number, pick
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.people import Character
from diceless.kit.text.names import joined, listed


def _must_agree(ctx: Context, position: Position, chooser: int) -> tuple[int, ...]:
    """Give the allies whose players have a say in the direction that this character chose."""
    allies = position.allies(chooser)
    return tuple(who for who in allies if ctx.owner(who).id not in (ctx.owner(chooser).id, ctx.gm.id))


def _may_choose(ctx: Context, position: Position) -> str:
    """Say that the challenged side may change its direction, if a player is on it."""
    if all(ctx.owner(who).id == ctx.gm.id for who in position.side(1)):
        return ""
    way = DIRECTION[position.directions[1]]
    return f"The other side will {way} it, unless they choose otherwise first."


def _next_step(ctx: Context, awaiting: Sequence[int]) -> str:
    if not awaiting:
        return "The GM sets the number next."
    return f"{news.names(ctx, awaiting)} may agree or stay out, and then the GM sets the number."


class Challenge(Command[State], frozen=True, kw_only=True, tag="challenge"):
    """Start a dharma combat: say which way you push, against whom, and your opening technique.

    Among the names, “party” stands for all the players' characters.
    """

    label = "Start a challenge"
    brings_in = ("actor", "against", "beside")
    examples = (
        "challenge raise against Toll Keeper beside Tissa with Skillful Means: I praise his gate",
        "challenge lower against party with Violence as River Demon: he overturns the ferry",
    )
    direction: Annotated[Direction, Subject(help="Raise the number to 15, or lower it to -15")]
    against: Annotated[tuple[str, ...], Keyword(help="Your opponents", shown="NAME", choices=fields.others, early=True)]
    beside: Annotated[
        tuple[str, ...], Keyword(help="Your allies", shown="NAME", choices=fields.others, early=True)
    ] = ()
    technique: Annotated[str, Keyword(word="with", help="Your opening technique", choices=fields.own_techniques)]
    source: fields.Source = ""
    target: fields.Target = ""
    closing: fields.Closing = ""
    opening: fields.Opening = ""
    actor: As = ""
    how: fields.How

    def _declared(self, state: State, ctx: Context) -> tuple[list[Character], Position, moves.Effect]:
        starter = lookup.living(state, ctx.actor(self.actor))
        opponents = lookup.group(state, ctx, self.against, [starter])
        if not opponents:
            raise Refused(
                clicked="Choose whom to challenge.", typed="There is nobody to challenge. Name a living opponent."
            )
        allies = [starter, *lookup.group(state, ctx, self.beside, [starter, *opponents])]
        sides = ([(each.id, state.sheets[each.id]) for each in side] for side in (allies, opponents))
        position = line_up(state.pack, ctx, SIGN[self.direction], *sides)
        partial_move = lookup.read_move(
            state.pack, ctx, position, self.technique, self.target, self.source, self.closing, self.opening
        )
        return allies + opponents, position, lookup.only_match(state.pack, ctx, position, partial_move)

    def decide(self, state: State, ctx: Context) -> Decision:
        everyone, position, effect = self._declared(state, ctx)
        starter, *allies = position.side(0)
        scene, awaiting = ctx.scene_for(everyone), _must_agree(ctx, position, starter)
        hints = ctx.rules["hints"] == "on"
        combat = Combat(next_number(state.combats, ctx, scene), scene, position, effect.move, hints, awaiting=awaiting)
        yield from ctx.bring_in(everyone, scene)
        yield Challenged(combat)
        yield combat_flow.move_told(ctx, combat)
        yield from combat_flow.post(ctx, combat, starter, self.how)
        beside = f", with {news.names(ctx, allies)} as {'allies' if allies[1:] else 'an ally'}" if allies else ""
        yield news.message(
            state,
            combat,
            f"{ctx.acting(starter)} challenges {news.names(ctx, position.side(1))}{beside},",
            f"meaning to {self.direction} the number, and opens with {briefly(position, effect.move, ctx.name)}.",
            _may_choose(ctx, position),
            _next_step(ctx, awaiting),
        )

    def preview(self, state: State, ctx: Context) -> str:
        _, position, effect = self._declared(state, ctx)
        opening = f"{effect.move.technique} moves the number by {effect.push:+}."
        flips = news.flips(ctx, state.pack, position, effect.move)
        drift = combat_flow.drift_warning(state, ctx, position.order[0], position.directions[0])
        return joined(drift, f"{news.aims(ctx, position)}.", opening, flips, news.in_order(ctx, position))


class Agree(fields.AsFighter, frozen=True, kw_only=True, tag="agree"):
    """Accept your side's direction, so that the GM can set the number."""

    examples = ("agree",)

    def decide(self, state: State, ctx: Context) -> Decision:
        none = "No challenge is waiting for you to agree."
        combat, who = lookup.member(state, ctx, self.conflict, self.actor, lambda each: each.awaiting, none)
        awaiting = tuple(each for each in combat.awaiting if ctx.owner(each).id != ctx.owner(who).id)
        yield Arranged(combat.number, combat.position, awaiting)
        way = DIRECTION[combat.position.direction(who)]
        yield news.message(state, combat, f"{ctx.acting(who)} agrees to {way} the number.", _next_step(ctx, awaiting))


def _challenged(combat: Combat) -> list[int]:
    return [] if combat.started else combat.position.side(1)


class ChooseDirection(fields.AsFighter, frozen=True, kw_only=True, tag="direction"):
    """When you are challenged, choose which way your side pushes, before the number is set."""

    label = "Choose a direction"
    examples = ("direction raise",)
    direction: Annotated[Direction, Subject(help="Raise the number to 15, or lower it to -15")]

    def decide(self, state: State, ctx: Context) -> Decision:
        none = "Only those who are challenged choose a direction, and only before the number is set."
        combat, who = lookup.member(state, ctx, self.conflict, self.actor, _challenged, none)
        position = opposed(combat.position, self.direction)
        if position == combat.position:
            instead = " You need only agree to that." if who in combat.awaiting else ""
            raise Refused(f"Your side is already set to {self.direction} the number.{instead}")
        awaiting = (*(each for each in combat.awaiting if each in position.side(0)), *_must_agree(ctx, position, who))
        yield Arranged(combat.number, position, awaiting)
        chosen = f"{ctx.acting(who)} chooses to {self.direction} the number."
        yield news.message(state, combat, chosen, _next_step(ctx, awaiting))


class SetNumber(Command[State], frozen=True, kw_only=True, tag="number"):
    """Set the dharma number, and so begin the combat.

    Near the starter's goal is easy, far from it is hard, and 0 is for when you are unsure. With “easy”, “fair” or
    “hard”, the table works out such a number for the players' side. “analyse” shows the odds from each.
    """

    label = "Set the number"
    role = "gm"
    examples = ("number 5", "number -3 opposing raise", "number fair")
    number: Annotated[int | None, Subject(help="From -14 to 14", shown="N")] = None
    level: Annotated[Level | None, Flag(help="Let the table pick a number that is this hard for the players")] = None
    opposing: fields.Opposing = None
    conflict: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        none = "No challenge is ready for its number. Start one, and wait until its allies have agreed."
        combat = pick(state.combats, self.conflict, ctx, lambda each: not (each.started or each.awaiting), none)
        if combat.started:
            raise Refused("The number is already set. You can correct it.", typed="Use “correct number N”.")
        if combat.awaiting:
            raise Refused(
                f"{news.names(ctx, combat.awaiting)} must agree to the direction first.",
                typed=f"Wait, or type {listed(f'“agree as {ctx.name(who)}”' for who in combat.awaiting)}.",
                clicked="Wait, or act for them.",
            )
        if (self.number is None) == (self.level is None):
            raise Refused("Give either a number from -14 to 14, or one of easy, fair and hard.")
        position = opposed(combat.position, self.opposing)
        if self.number is None:
            yield Arranged(combat.number, position, level=self.level)
            side = news.names(ctx, position.side(players_side(ctx, position)))
            yield news.message(state, combat, f"The GM asks for a number that is {self.level} for {side}.")
        else:
            position = replace(position, number=in_range(self.number))
            yield from combat_flow.start(state, ctx, combat, position, f"The GM sets the number at {self.number}.")


class Cancel(Command[State], frozen=True, kw_only=True, tag="cancel"):
    """Withdraw your challenge before its number is set. The GM can cancel any combat, at any point."""

    label = "Call it off"
    examples = ("cancel", "cancel #2")
    conflict: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        def allowed(combat: Combat) -> bool:
            return ctx.is_gm or (
                ctx.owner(combat.starter).id == ctx.me.id and (bool(combat.rung) or not combat.started)
            )

        combat = pick(state.combats, self.conflict, ctx, allowed, "You have no challenge to cancel.")
        if not allowed(combat):
            raise Refused("A player can cancel only their own challenge, before its number. Yield or leave instead.")
        yield from combat_flow.withdraw(
            state, ctx, combat, f"{'The GM' if ctx.is_gm else ctx.name(combat.starter)} calls it off."
        )
