"""The part of a table that undo can take back: the game's state, the cast and the house rules."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit.events import Event
from diceless.kit.game import Game
from diceless.kit.people import Cast, CastEvent, Character

S = TypeVar("S")


class Concealment(Struct, Generic[S], frozen=True):
    """A character as it was before a private scene changed it, which is how those outside still see it."""

    scene: int
    character: int
    seat: int | None
    was: Character | None
    """None if the character was created in that scene."""
    sheet: S
    """The game's first state, with just this sheet in it."""


class UndoableState(Struct, Generic[S], frozen=True):
    state: S
    cast: Cast
    rules: dict[str, str]
    beat: int = 0
    """The index of the present scene, at a sample table from before prepared scenes were stored."""
    concealed: tuple[Concealment[S], ...] = ()
    """What running private scenes hide from outsiders, oldest first."""
    played: tuple[int, ...] = ()
    """The prepared scenes that have been started or passed over."""

    def after(self, event: Event[Any], game: Game[S]) -> "UndoableState[S]":
        if isinstance(event, Concealed):
            sheet = game.with_sheet(game.first_state, self.state, event.character, event.seat)
            was = self.cast.characters.get(event.character)
            new = Concealment(event.scene, event.character, event.seat, was, sheet)
            return replace(self, concealed=(*self.concealed, new))
        if isinstance(event, CastEvent):
            return replace(self, cast=event.apply(self.cast))
        if isinstance(event, UndoableEvent):
            return event.apply(self)
        concealed = self.concealed
        if event.everywhere:
            concealed = tuple(replace(each, sheet=event.apply(each.sheet)) for each in concealed)
        return UndoableState(event.apply(self.state), self.cast, self.rules, self.beat, concealed, self.played)

    def seen(self, sees: Callable[[int], bool], game: Game[S]) -> "UndoableState[S]":
        """Give the state for someone who sees only some scenes: each concealed character as they last saw it."""
        state, characters, known, kept = self.state, {}, set(), []
        for each in reversed(self.concealed):
            if each.character in known or sees(each.scene):
                known.add(each.character)
                kept.append(each)
                continue
            state = game.with_sheet(state, each.sheet, each.character, each.seat)
            now = self.cast.characters[each.character]
            was = each.was or replace(now, retired=True)
            characters[now.id] = replace(
                now, name=was.name, seat=was.seat, retired=was.retired, hidden=now.hidden or not each.was
            )
        if not characters:
            return self
        cast = replace(self.cast, characters=self.cast.characters | characters)
        return UndoableState(state, cast, self.rules, self.beat, tuple(reversed(kept)))


class UndoableEvent(Event[UndoableState[Any]], frozen=True):
    pass


class RuleSet(UndoableEvent, frozen=True, tag="table.rule-set.1"):
    name: str
    value: str

    def apply(self, state: UndoableState[S]) -> UndoableState[S]:
        return replace(state, rules=state.rules | {self.name: self.value})


class PartReached(UndoableEvent, frozen=True, tag="table.beat-reached.1"):
    beat: int

    def apply(self, state: UndoableState[S]) -> UndoableState[S]:
        return replace(state, beat=self.beat)


class ScenePlayed(UndoableEvent, frozen=True, tag="table.scene-played.1"):
    scene: int

    def apply(self, state: UndoableState[S]) -> UndoableState[S]:
        return state if self.scene in state.played else replace(state, played=(*state.played, self.scene))


class Concealed(UndoableEvent, frozen=True, tag="table.concealed.1"):
    """The rest of this record changes a character in a private scene. `UndoableState.after` applies this event."""

    scene: int
    character: int
    seat: int | None


class Disclosed(UndoableEvent, frozen=True, tag="table.disclosed.1"):
    """A character has been brought into the open as it now is."""

    character: int

    def apply(self, state: UndoableState[S]) -> UndoableState[S]:
        return replace(state, concealed=tuple(each for each in state.concealed if each.character != self.character))


class SceneDisclosed(UndoableEvent, frozen=True, tag="table.scene-disclosed.1"):
    """A private scene has ended, so everyone sees what it did to the sheets."""

    lasting = True
    scene: int

    def apply(self, state: UndoableState[S]) -> UndoableState[S]:
        return replace(state, concealed=tuple(each for each in state.concealed if each.scene != self.scene))
