"""What can happen. Events are stored for good, so each holds an outcome, and `apply` checks no rule."""

from msgspec.structs import replace

from diceless.kit.conflicts import with_new
from diceless.kit.events import Event
from diceless.kit.words import Words

from .state import FaceOff, State


class WagerEvent(Event[State], frozen=True):
    pass


class NerveSet(WagerEvent, frozen=True, tag="nerve-set.1"):
    character: int
    nerve: int

    def apply(self, state: State) -> State:
        return replace(state, nerve=state.nerve | {self.character: self.nerve})


class Faced(WagerEvent, frozen=True, tag="faced.1"):
    number: int
    scene: int
    sides: tuple[int, int]
    prize: Words

    def apply(self, state: State) -> State:
        face_off = FaceOff(self.number, self.scene, self.sides, self.prize)
        return replace(state, face_offs=with_new(state.face_offs, face_off))


class Staked(WagerEvent, frozen=True, tag="staked.1"):
    lasting = True  # Undo passes over it, and so cannot show that a stake was changed.
    number: int
    character: int
    points: int

    def apply(self, state: State) -> State:
        face_off = state.face_offs.get(self.number)
        if face_off is None or face_off.over or self.character not in face_off.sides:  # Its opening was undone.
            return state
        return _changed(state, self.number, stakes=face_off.stakes | {self.character: self.points})


class Won(WagerEvent, frozen=True, tag="won.1"):
    reveals = True  # Everyone has now seen the stakes, so only the GM may undo it.
    number: int
    winner: int
    stakes: dict[int, int]

    def apply(self, state: State) -> State:
        return _changed(state, self.number, winner=self.winner, stakes=self.stakes, over=True)


class Cancelled(WagerEvent, frozen=True, tag="cancelled.1"):
    number: int

    def apply(self, state: State) -> State:
        return _changed(state, self.number, over=True)


def _changed(state: State, number: int, **changes: object) -> State:
    return replace(state, face_offs=state.face_offs | {number: replace(state.face_offs[number], **changes)})
