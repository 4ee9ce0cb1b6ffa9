"""Opening, correcting, cancelling and reading conflicts."""

from collections.abc import Iterable
from typing import Annotated

from diceless.games.balance.commands.fields import Why
from diceless.games.balance.events import Amended, Cancelled, PoolsSet
from diceless.games.balance.rules.conflicts import opening
from diceless.games.balance.rules.pools import OTHER
from diceless.games.balance.rules.sentences import (
    REFEREE,
    already_decided,
    announcement,
    called,
    news,
    next_step,
    player_name,
    reason,
    standing,
    with_a_stake,
)
from diceless.games.balance.state import Burn, State, has_player
from diceless.games.balance.views.cards import card, card_data, card_panel
from diceless.kit.commands import As, Command, Keyword, Number, Text
from diceless.kit.conflicts import numbered, pick
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Reply
from diceless.kit.errors import Refused
from diceless.kit.people import Character
from diceless.kit.text.names import joined


def _within_reach(_: State, ctx: Context) -> list[str]:
    return [each.name for each in ctx.known() if ctx.may_meet(ctx.me, each)]


Stakeholders = Annotated[
    tuple[str, ...], Keyword(word="for", help="The characters who have a stake", shown="NAME", choices=_within_reach)
]
Stakes = Annotated[str, Text(help="What is at stake: what would success mean?")]


def _named(names: Iterable[str], ctx: Context) -> list[Character]:
    return list(dict.fromkeys(map(ctx.character, names)))


def _everyone_here(ctx: Context) -> list[Character]:
    played = [character for character in ctx.known() if has_player(character, ctx)]
    if not played:
        raise Refused(
            "No player has a character yet, so nobody has a stake.", typed="They each “create” or “take” one first."
        )
    return [character for character in played if ctx.owner(character.id).scene == ctx.me.scene] or played


class Open(Command[State], frozen=True, kw_only=True, tag="conflict"):
    """Open a conflict, by saying what is at stake.

    Without “for”, your own character has the stake; when the Referee opens it, every player's character in the scene.
    """

    label = "Open a conflict"
    narrated = True
    brings_in = ("actor", "staked")
    examples = ("conflict: slip past the customs launch", "conflict for Odile Marsh, Wren: shoot the weir in the dark")

    staked: Stakeholders = ()
    actor: As = ""
    stakes: Stakes

    def decide(self, state: State, ctx: Context) -> Decision:
        opener = None if ctx.is_gm and not self.actor else ctx.actor(self.actor)
        staked = _named(self.staked, ctx) or ([opener] if opener else _everyone_here(ctx))
        opened = opening(state, ctx, staked, self.stakes)
        yield from ctx.bring_in(dict.fromkeys([*staked, opener] if opener else staked), opened.scene)
        yield opened
        yield news(opened.conflict, announcement(opened, opener, ctx), next_step(opened.conflict, ctx))


class Amend(Command[State], frozen=True, kw_only=True, tag="amend"):
    """Correct what is at stake in a conflict, or who has a stake."""

    label = "Amend a conflict"
    role = "gm"
    brings_in = ("staked",)
    examples = ("amend for Odile Marsh, Wren", "amend #2: reach the lock before it closes")

    staked: Stakeholders = ()
    conflict: Number = None
    stakes: Stakes = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        if not self.staked and not self.stakes:
            raise Refused(
                clicked="Nothing has been changed yet.",
                typed="Say what changes: “amend for NAME, NAME”, or “amend: what is at stake”.",
            )
        conflict = pick(state.conflicts, self.conflict, ctx, lambda _: True, "No conflict is open, so none to amend.")
        if self.staked and conflict.outcome:
            raise Refused(f"{already_decided(conflict, ctx)} Open another conflict for anyone who was left out.")
        staked = _named(self.staked, ctx)
        yield from ctx.bring_in(staked, conflict.scene)
        ids = tuple(character.id for character in staked) or conflict.characters
        yield (amended := Amended(conflict.number, ctx.keep(self.stakes) or conflict.stakes, ids))
        conflict = amended.change(conflict)
        now = f"It is for {with_a_stake(conflict, ctx)}. At stake: {conflict.stakes:quoted}"
        yield news(conflict, f"{REFEREE} amends {called(conflict, state)}.", now, next_step(conflict, ctx))


class Cancel(Command[State], frozen=True, kw_only=True, tag="cancel"):
    """Call off a trivial conflict. Any points burned on it go back."""

    label = "Call a conflict off"
    role = "gm"
    examples = ("cancel", "cancel #2: the door was never locked")

    conflict: Number = None
    why: Why = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        conflict = pick(state.conflicts, self.conflict, ctx, lambda _: True, "No conflict is open, so none to cancel.")
        yield Cancelled(conflict.number)
        refund = ""
        if conflict.burn:
            returned, refund = _refund(conflict.burn, state, ctx)
            yield returned
        cancelled = f"{REFEREE} calls off {called(conflict, state)}."
        yield news(conflict, cancelled, refund, reason(self.why, ctx))


def _refund(burn: Burn, state: State, ctx: Context) -> tuple[PoolsSet, str]:
    before, points = state.pools_of(burn.seat, ctx), state.refundable(burn, ctx)
    after = before.moved(OTHER[burn.pool], points)
    text = f"The {burn.points} {burn.pool.title()} burned on it {'goes' if burn.points == 1 else 'go'} back."
    if points < burn.points:
        text = f"Of the {burn.points} {burn.pool.title()} burned on it, only {points} can go back."
    name = player_name(ctx.seats[burn.seat], ctx)
    return PoolsSet(burn.seat, after.dharma, after.karma), joined(text, standing(name, before, after))


class Status(Command[State], frozen=True, kw_only=True, tag="status"):
    """Read a conflict: by default, the newest."""

    label = "Read a conflict"
    role = "anyone"
    reads = True
    examples = ("status", "status #2")

    conflict: Number = None

    def decide(self, state: State, ctx: Context) -> Decision:
        conflict = numbered(state.conflicts, self.conflict, ctx)
        yield Reply(data=card_data(conflict, ctx), panels=(card_panel(card(conflict, ctx)),))
