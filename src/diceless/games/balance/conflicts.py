"""Opening, correcting and cancelling conflicts."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from diceless.games.balance.events import Amended, Cancelled, Opened, PoolsSet
from diceless.games.balance.fields import Why
from diceless.games.balance.pools import OTHER
from diceless.games.balance.state import Burn, State, has_player
from diceless.games.balance.words import (
    REFEREE,
    already_decided,
    news,
    next_step,
    player_name,
    reason,
    standing,
    with_a_stake,
)
from diceless.kit.commands import As, Command, Keyword, Number, Text, characters
from diceless.kit.conflicts import next_number, pick
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.names import joined
from diceless.kit.people import Character

Stakeholders = Annotated[
    tuple[str, ...], Keyword(word="for", help="The characters who have a stake", shown="NAME", choices=characters)
]
Stakes = Annotated[str, Text(help="What is at stake: what would success mean?")]

NONE_OPEN = "No conflict is open. “conflict: what is at stake” opens one."


def opening(state: State, at: Context, staked: Sequence[Character], stakes: str) -> Opened:
    # A player opens it where they are, so that no refusal tells them who is in a private scene.
    scene = at.scene_for(staked) if at.is_gm else at.me.scene
    lead = _next_lead(state, at, scene) if at.rules["order"] == "table" else None
    ids = tuple(character.id for character in staked)
    return Opened(
        next_number(state.conflicts, at, scene), scene, at.keep(stakes), ids, int(at.rules["narrate-at"]), lead
    )


def _next_lead(state: State, at: Context, scene: int) -> int:
    """Move the lead one player on, like the dealer's button in poker, whoever has a stake."""
    seats = list(at.seats)
    here = (each.lead for each in reversed(state.conflicts.values()) if scene and each.scene == scene and each.lead)
    last = next(here, state.lead)
    after = seats.index(last) + 1 if last in seats else 0
    playing = {character.seat for character in at.known() if has_player(character, at)}
    return next((seat for seat in seats[after:] + seats[:after] if seat in playing), at.gm.id)


def announcement(opened: Opened, opener: Character | None, at: Context) -> str:
    who = at.acting(opener.id) if opener else REFEREE
    whose = "" if opener and opened.characters == (opener.id,) else f" for {with_a_stake(opened.conflict, at)}"
    return f"{who} opens conflict #{opened.number}{whose}. At stake: {opened.stakes:quoted}"


def _named(names: Iterable[str], at: Context) -> list[Character]:
    return list(dict.fromkeys(map(at.character, names)))


def _everyone_here(at: Context) -> list[Character]:
    played = [character for character in at.known() if has_player(character, at)]
    if not played:
        raise Refused("No player has a character yet, so nobody has a stake. They each “create” or “take” one first.")
    return [character for character in played if at.owner(character.id).scene == at.me.scene] or played


class Open(Command[State], frozen=True, kw_only=True, tag="conflict"):
    """Open a conflict, by saying what is at stake.

    Without “for”, your own character has the stake; when the Referee opens it, every player's character in the scene.
    """

    examples = ("conflict: slip past the customs launch", "conflict for Odile Marsh, Wren: shoot the weir in the dark")

    staked: Stakeholders = ()
    actor: As = ""
    stakes: Stakes

    def decide(self, state: State, at: Context) -> Decision:
        opener = None if at.is_gm and not self.actor else at.actor(self.actor)
        staked = _named(self.staked, at) or ([opener] if opener else _everyone_here(at))
        opened = opening(state, at, staked, self.stakes)
        yield from at.bring_in(dict.fromkeys([*staked, opener] if opener else staked), opened.scene)
        yield opened
        yield news(opened.conflict, announcement(opened, opener, at), next_step(opened.conflict, at))


class Amend(Command[State], frozen=True, kw_only=True, tag="amend"):
    """Correct what is at stake in a conflict, or who has a stake."""

    role = "gm"
    examples = ("amend for Odile Marsh, Wren", "amend #2: reach the lock before it closes")

    staked: Stakeholders = ()
    conflict: Number = None
    stakes: Stakes = ""

    def decide(self, state: State, at: Context) -> Decision:
        if not self.staked and not self.stakes:
            raise Refused("Say what changes: “amend for NAME, NAME”, or “amend: what is at stake”.")
        conflict = pick(state.conflicts, self.conflict, at, lambda _: True, NONE_OPEN)
        if self.staked and conflict.outcome:
            raise Refused(f"{already_decided(conflict, at)} Open another conflict for anyone who was left out.")
        staked = _named(self.staked, at)
        yield from at.bring_in(staked, conflict.scene)
        ids = tuple(character.id for character in staked) or conflict.characters
        yield (amended := Amended(conflict.number, at.keep(self.stakes) or conflict.stakes, ids))
        conflict = amended.change(conflict)
        now = f"It is for {with_a_stake(conflict, at)}. At stake: {conflict.stakes:quoted}"
        yield news(conflict, f"{REFEREE} amends conflict #{conflict.number}.", now, next_step(conflict, at))


class Cancel(Command[State], frozen=True, kw_only=True, tag="cancel"):
    """Call off a trivial conflict. Any points burned on it go back."""

    role = "gm"
    examples = ("cancel", "cancel #2: the door was never locked")

    conflict: Number = None
    why: Why = ""

    def decide(self, state: State, at: Context) -> Decision:
        conflict = pick(state.conflicts, self.conflict, at, lambda _: True, "No conflict is open, so none to cancel.")
        yield Cancelled(conflict.number)
        refund = "No points were burned on it."
        if conflict.burn:
            returned, refund = _refund(conflict.burn, state, at)
            yield returned
        cancelled = f"{REFEREE} cancels conflict #{conflict.number}, “{conflict.stakes:80}”."
        yield news(conflict, cancelled, refund, reason(self.why, at))


def _refund(burn: Burn, state: State, at: Context) -> tuple[PoolsSet, str]:
    """Move the points back. If some have been burned again since, only those that are still there can move."""
    before = state.pools_of(burn.seat, at)
    points = min(burn.points, before.holds(OTHER[burn.pool]))
    after = before.moved(OTHER[burn.pool], points)
    burned = f"burn of {burn.points} {burn.pool.title()}"
    text = f"The {burned} is returned."
    if points < burn.points:
        text = f"The {burned} is returned as far as it can be: {OTHER[burn.pool].title()} held only {points}."
    name = player_name(at.seats[burn.seat], at)
    return PoolsSet(burn.seat, after.dharma, after.karma), joined(text, standing(name, before, after))
