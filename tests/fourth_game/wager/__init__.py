"""Wager, a whole small game: two characters each stake some of their nerve in secret, and the higher stake wins."""

import sys
from importlib.resources import files
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit.commands import As, Command, Keyword, Subject, Text, characters, declared
from diceless.kit.decisions import Reply
from diceless.kit.display import Offer, Panel, Prompt, Row
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, Audience, Event, Message
from diceless.kit.game import Game, with_entry


class State(Struct, frozen=True):
    nerve: dict[int, int] = {}
    stakes: dict[int, int | None] = {}
    """Of the two who are facing off; None until it is placed."""


class NerveSet(Event[State], frozen=True, tag="nerve-set.1"):
    character: int
    nerve: int

    def apply(self, state):
        return replace(state, nerve=state.nerve | {self.character: self.nerve})


class StakesSet(Event[State], frozen=True, tag="stakes-set.1"):
    reveals = True
    stakes: dict[int, int | None]

    def apply(self, state):
        return replace(state, stakes=self.stakes)


class Create(Command[State], frozen=True, kw_only=True, tag="create"):
    """Make a character, with ten nerve."""

    examples = ("create Ida",)
    name: Annotated[str, Subject(help="Their name")]

    def decide(self, state, ctx):
        character = yield from ctx.enrol(self.name, ctx.me.id)
        yield NerveSet(character.id, 10)
        yield Message(EVERYONE, f"{character.name} sits down.")


class Face(Command[State], frozen=True, kw_only=True, tag="face"):
    """Face another character."""

    examples = ("face against Jon: who blinks",)
    against: Annotated[str, Keyword(help="Whom you face", choices=characters)]
    actor: As = ""
    over: Annotated[str, Text(help="What it is about")]

    def decide(self, state, ctx):
        one, other = ctx.actor(self.actor), ctx.character(self.against)
        if state.stakes or one == other:
            raise Refused("It takes two, and one pair at a time.")
        yield StakesSet({one.id: None, other.id: None})
        yield Message(EVERYONE, f"{one.name} faces {other.name}: {self.over}")


class Stake(Command[State], frozen=True, kw_only=True, tag="stake"):
    """Stake some nerve in secret."""

    secret = True
    examples = ("stake 3",)
    points: Annotated[int, Subject(help="How much")]
    actor: As = ""

    def decide(self, state, ctx):
        character = ctx.actor(self.actor, state.stakes)
        if character.id not in state.stakes or not 0 <= self.points <= state.nerve[character.id]:
            raise Refused("Face someone first, and stake no more nerve than you have.")
        stakes = state.stakes | {character.id: self.points}
        yield Message(Audience((ctx.me.id,)), f"You stake {self.points}.")
        if None in stakes.values():
            yield StakesSet(stakes)
            yield Message(EVERYONE, f"{character.name} has staked.")
            return
        yield StakesSet({})
        yield from (NerveSet(each, state.nerve[each] - stake) for each, stake in stakes.items())
        yield Message(EVERYONE, f"{ctx.name(max(stakes, key=stakes.get))} wins.")


def sheet(state, ctx, character):
    nerve = state.nerve[character.id]
    return Reply(data={"nerve": nerve}, panels=(Panel(character.name, (Row("Nerve", str(nerve)),)),))


def board(state, ctx):
    rows = tuple(Row(ctx.name(each), "thinking" if stake is None else "ready") for each, stake in state.stakes.items())
    return [Panel("Face-off", rows)] if rows else []


def prompts(state, ctx):
    for each, stake in state.stakes.items():
        if stake is None:
            offer = Offer("Stake", "stake", {"actor": ctx.name(each)})
            yield Prompt(ctx.owner(each).id, f"{ctx.name(each)} must stake.", (offer,))


GAME = Game(
    name="wager",
    title="Wager",
    summary="Stake your nerve in secret.",
    files=files(__name__),
    commands=declared(Command, sys.modules[__name__]),
    events=declared(Event, sys.modules[__name__]),
    first_state=State(),
    sheet=sheet,
    board=board,
    prompts=prompts,
    with_sheet=lambda state, source, character, _: replace(
        state, nerve=with_entry(state.nerve, source.nerve, character)
    ),
    engaged=lambda state, character: character in state.stakes,
)
