"""Killing, the days between lives, and rebirth (rules 4 and 17)."""

from typing import Annotated, Literal

from msgspec.structs import replace

from diceless.games.dharma.commands import fields
from diceless.games.dharma.commands.characters import NewLife
from diceless.games.dharma.events import DayReached, Killed, SheetWritten
from diceless.games.dharma.pack.model import OWN_KIND
from diceless.games.dharma.rules import combat_flow, news
from diceless.games.dharma.rules.characters import enter, summary
from diceless.games.dharma.rules.deaths import between_lives, days_to_rebirth, victims
from diceless.games.dharma.rules.lookup import acting_as
from diceless.games.dharma.state import BARDO, Combat, Sheet, State
from diceless.kit.commands import Command, Keyword, Subject, Text
from diceless.kit.conflicts import visible
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, Audience, Message
from diceless.kit.people import Character
from diceless.kit.text.names import counted, listed

_DAYS = {"days": 1, "weeks": 7, "months": 30}


def _at_mercy(state: State, ctx: Context, typed: str, number: int | None) -> list[tuple[Combat, int]]:
    """Give the combats after which this seat may still kill, each with the killer, the newest first; or refuse."""
    is_mine = acting_as(ctx, typed)
    chances = [
        (each, each.killer)
        for each in reversed(visible(state.combats, ctx))
        if each.killer and victims(state, ctx, each) and number in (None, each.number) and is_mine(each.killer)
    ]
    if not chances:
        raise Refused(
            "Nobody is at your mercy. Only a killing technique that has just brought the number to -15 lets its user "
            "kill, once, and before their next challenge.",
            typed="To choose for a player, add “as NAME”." if ctx.is_gm else "",
        )
    return chances


def _victims(state: State, ctx: Context) -> list[str]:
    own = (each for each in visible(state.combats, ctx) if each.killer and ctx.acts_for(ctx.owner(each.killer).id))
    return [ctx.name(who) for combat in own for who in victims(state, ctx, combat)]


class Kill(fields.AsFighter, frozen=True, kw_only=True, tag="kill"):
    """Pick the opponent who dies, after your killing technique has brought the number to -15."""

    examples = ("kill River Demon",)
    name: Annotated[str, Subject(help="The opponent", choices=_victims)]
    how: Annotated[str, Text(help="What happens")] = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        victim = ctx.character(self.name)
        chances = _at_mercy(state, ctx, self.actor, self.conflict)
        combat, killer = next((each for each in chances if victim.id in victims(state, ctx, each[0])), chances[0])
        if victim.id not in victims(state, ctx, combat):
            choose = listed(map(ctx.name, victims(state, ctx, combat)), "or")
            raise Refused(f"{victim.name} is not a living opponent from that combat. Choose {choose}, or spare them.")
        yield Killed(combat.number, victim.id)
        yield combat_flow.move_told(ctx, combat, again=True)
        yield from combat_flow.post(ctx, combat, killer, self.how)
        rebirth = "" if victim.seat is None else f"After {BARDO} story days, {victim.name} can be reborn."
        yield news.message(state, combat, f"{ctx.acting(killer)} kills {victim.name}.", rebirth)
        yield from combat_flow.write_sheet(state, ctx, victim.id, replace(state.sheets[victim.id], died=state.day))


class Spare(fields.AsFighter, frozen=True, kw_only=True, tag="spare"):
    """Let your opponents live, when you could kill one."""

    examples = ("spare",)

    def decide(self, state: State, ctx: Context) -> Decision:
        combat, killer = _at_mercy(state, ctx, self.actor, self.conflict)[0]
        yield Killed(combat.number, None)
        yield combat_flow.move_told(ctx, combat, again=True)
        yield news.message(
            state, combat, f"{ctx.acting(killer)} spares {news.names(ctx, victims(state, ctx, combat))}."
        )


def _last_lives(state: State, ctx: Context) -> list[str]:
    return [each.name for each in between_lives(state, filter(ctx.controls, ctx.known()))]


class Reincarnate(NewLife, frozen=True, kw_only=True, tag="reincarnate"):
    """Play your dead character's next life, 49 story days after the death.

    List one quality more than for “create”: an attainment if the last life was Awake, an attachment if it was Ignorant.
    """

    examples = (
        "reincarnate Tara awake background Merchant: Right Speech, Right View, Right Effort, Right Action, Scorn",
    )
    was: Annotated[str, Keyword(help="The last life, if several have died", shown="NAME", choices=_last_lives)] = ""

    def _next_life(self, state: State, ctx: Context) -> tuple[Character, Sheet]:
        own = [ctx.actor(self.was)] if self.was else [each for each in ctx.known() if ctx.controls(each)]
        dead = between_lives(state, own)
        if not dead:
            raise Refused(
                "Only a player's character who has died, and has not yet been reborn, can be. Make a new one."
            )
        if len(dead) > 1:
            raise Refused(
                "Say whose next life it is.", typed=f"Add {listed((f'“was {each.name}”' for each in dead), 'or')}."
            )
        (last,) = dead
        if days := days_to_rebirth(state, last):
            raise Refused(f"{last.name} can be reborn in {counted(days, 'story day')}. Ask the GM to let time pass.")
        old = state.sheets[last.id]
        return last, replace(self.sheet(state.pack, OWN_KIND.get(old.nature)), past_lives=(*old.past_lives, last.name))

    def decide(self, state: State, ctx: Context) -> Decision:
        last, sheet = self._next_life(state, ctx)
        yield SheetWritten(last.id, replace(state.sheets[last.id], reborn=True))
        yield from enter(state, ctx, self.name, sheet, last.seat)

    def preview(self, state: State, ctx: Context) -> str:
        return summary(state.pack, self._next_life(state, ctx)[1])


class Time(Command[State], frozen=True, kw_only=True, tag="time"):
    """Let story time pass. The dead can be reborn after 49 days."""

    label = "Let time pass"
    tells_everyone = True
    role = "gm"
    examples = ("time 49 days", "time 2 weeks")
    amount: Annotated[int, Subject(help="How many", shown="N")]
    unit: Annotated[Literal["days", "weeks", "months"], Subject(help="A month is 30 days")] = "days"

    def decide(self, state: State, ctx: Context) -> Decision:
        if self.amount < 1:
            raise Refused("Story time only moves forward. Give a number from 1, or undo to take time back.")
        days = self.amount * _DAYS[self.unit]
        yield DayReached(state.day + days)
        yield Message(
            EVERYONE, f"{counted(days, 'day passes', 'days pass')}. It is day {state.day + days + 1} of the story."
        )
        for each in between_lives(state, ctx.known()):
            if 0 < days_to_rebirth(state, each) <= days:
                # Not to the table, where it would be missed for a player who is in a private scene.
                told = Audience((ctx.owner(each.id).id,), gm=True)
                yield Message(told, f"{each.name} has been dead for {BARDO} days, and can now be reborn.")
