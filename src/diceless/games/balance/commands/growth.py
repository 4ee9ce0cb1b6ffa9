"""How the Referee changes pools: awards, the reminder to make them, and corrections."""

from typing import Annotated

from diceless.games.balance.commands.fields import Why
from diceless.games.balance.events import AllAwarded, EveningPlayed, PoolsSet, ReminderHeeded
from diceless.games.balance.rules.pools import Pools
from diceless.games.balance.rules.sentences import REFEREE, amounts, growth_reminder, player_name, reason, standing
from diceless.games.balance.state import State
from diceless.kit.commands import Command, Keyword, Subject
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, GM, Audience, Message
from diceless.kit.people import Seat
from diceless.kit.text.names import fold, is_quoted, joined, unquote


def _with_pools(state: State, ctx: Context) -> list[str]:
    return [player_name(seat, ctx) for seat in state.dealt(ctx)]


def _all_or_with_pools(state: State, ctx: Context) -> list[str]:
    return ["all", *(f'"{name}"' if fold(name) == "all" else name for name in _with_pools(state, ctx))]


def _player(typed: str, state: State, ctx: Context) -> Seat:
    seat = ctx.seat(typed)
    if seat.role != "player":
        raise Refused("Only players have pools. Name a player, or a player's character.")
    if seat.id not in state.pools:
        raise Refused(
            f"{seat.name} has no pools yet. They come with a first character.",
            typed="A player gets one with “create” or “take”.",
        )
    return seat


class Award(Command[State], frozen=True, kw_only=True, tag="award"):
    """Give one more point of Dharma to a player, or to all."""

    label = "Award Dharma"
    role = "gm"
    tells_everyone = True
    examples = ("award all", "award Odile Marsh: for going back for the dog")

    name: Annotated[str, Subject(help="A character, a player, or all", choices=_all_or_with_pools, quotes=True)]
    why: Why = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        def result(seat: Seat) -> str:
            return standing(player_name(seat, ctx), state.pools[seat.id], state.pools[seat.id].awarded)

        if state.growth_due:
            yield ReminderHeeded()
        if fold(self.name) != "all" or is_quoted(self.name):
            seat = _player(unquote(self.name), state, ctx)
            after = state.pools[seat.id].awarded
            yield PoolsSet(seat.id, after.dharma, after.karma)
            award = f"{REFEREE} awards {player_name(seat, ctx)} one more Dharma."
            yield Message(Audience(scene=seat.scene), joined(award, result(seat), reason(self.why, ctx)))
        elif seats := state.dealt(ctx):
            yield AllAwarded(tuple(seat.id for seat in seats))
            yield Message(EVERYONE, joined(f"{REFEREE} awards every player one more Dharma.", reason(self.why, ctx)))
            # Each is told alone, since a public list would have to leave out whoever is in a private scene.
            yield from (Message(Audience((seat.id,)), result(seat)) for seat in seats)
        else:
            raise Refused(
                "Nobody has pools yet. They come with a first character.",
                typed="A player gets one with “create” or “take”.",
            )


class Evening(Command[State], frozen=True, kw_only=True, tag="evening"):
    """Mark an evening as played.

    With the house rule grow-every, this is what counts toward the reminder to award Dharma.
    """

    label = "Mark an evening"
    role = "gm"
    tells_everyone = True
    examples = ("evening",)

    def decide(self, state: State, ctx: Context) -> Decision:
        evenings = state.evenings + 1
        every = 0 if ctx.rules["grow-every"] == "off" else int(ctx.rules["grow-every"])
        due = every > 0 and evenings % every == 0
        yield EveningPlayed(evenings, due)
        yield Message(EVERYONE, f"{REFEREE} marks evening {evenings} as played.")
        if due:
            yield Message(GM, growth_reminder(evenings))


class Set(Command[State], frozen=True, kw_only=True, tag="set"):
    """Correct a player's pools, in view of the table."""

    label = "Correct the pools"
    role = "gm"
    examples = ("set Odile Marsh dharma 7 karma 3", "set Wren karma 2: carried over from our paper game")

    name: Annotated[str, Subject(help="A character or a player", choices=_with_pools)]
    dharma: Annotated[int | None, Keyword(help="Their Dharma from now on", shown="N")] = None
    karma: Annotated[int | None, Keyword(help="Their Karma from now on", shown="N")] = None
    why: Why = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        if self.dharma is None and self.karma is None:
            raise Refused(
                clicked="Nothing has been changed yet.",
                typed="Say what to correct: add “dharma N”, “karma N” or both. “describe” changes a description.",
            )
        seat = _player(self.name, state, ctx)
        before = state.pools[seat.id]
        after = Pools(
            before.dharma if self.dharma is None else self.dharma, before.karma if self.karma is None else self.karma
        )
        if after.dharma < 0 or after.karma < 0:
            raise Refused("A pool cannot go below 0. Give 0 or more.")
        if after == Pools(0, 0):
            raise Refused("With both pools empty, that player could never burn. Leave at least one point.")
        yield PoolsSet(seat.id, after.dharma, after.karma)
        name = player_name(seat, ctx)
        correction = f"{REFEREE} corrects {name}'s pools, which held {amounts(before)}."
        yield Message(
            Audience(scene=seat.scene), joined(correction, standing(name, before, after), reason(self.why, ctx))
        )
