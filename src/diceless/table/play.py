"""The part of a table that undo can take back: the game's state, the cast and the house rules."""

from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit.events import Event
from diceless.kit.people import Cast, CastEvent

S = TypeVar("S")


class Play(Struct, Generic[S], frozen=True):
    state: S
    cast: Cast
    rules: dict[str, str]
    beat: int = 0
    """How far the sample adventure has come."""

    def after(self, event: Event[Any]) -> "Play[S]":
        if isinstance(event, CastEvent):
            return replace(self, cast=event.apply(self.cast))
        if isinstance(event, PlayEvent):
            return event.apply(self)
        return Play(event.apply(self.state), self.cast, self.rules, self.beat)


class PlayEvent(Event[Play[Any]], frozen=True):
    pass


class RuleSet(PlayEvent, frozen=True, tag="table.rule-set.1"):
    name: str
    value: str

    def apply(self, state: Play[S]) -> Play[S]:
        return replace(state, rules=state.rules | {self.name: self.value})


class BeatReached(PlayEvent, frozen=True, tag="table.beat-reached.1"):
    beat: int

    def apply(self, state: Play[S]) -> Play[S]:
        return replace(state, beat=self.beat)
