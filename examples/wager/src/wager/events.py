"""What can happen. Events are stored for good, so each holds an outcome, and `apply` checks no rule."""

from msgspec.structs import replace

from diceless.kit.conflicts import ConflictEvent, with_new
from diceless.kit.events import Event
from diceless.kit.words import Words

from .state import FaceOff, State


class NerveSet(Event[State], frozen=True, tag="nerve-set.1"):
    character: int
    nerve: int

    def apply(self, state: State) -> State:
        return replace(state, nerve=state.nerve | {self.character: self.nerve})


class Faced(Event[State], frozen=True, tag="faced.1"):
    number: int
    scene: int
    sides: tuple[int, int]
    prize: Words

    def apply(self, state: State) -> State:
        face_off = FaceOff(self.number, self.scene, self.sides, self.prize)
        return replace(state, conflicts=with_new(state.conflicts, face_off))


class Staked(ConflictEvent[State, FaceOff], frozen=True, tag="staked.1"):
    lasting = True  # Undo passes over it, and so cannot show that a stake was changed.
    character: int
    points: int

    def change(self, conflict: FaceOff) -> FaceOff:
        if conflict.over or self.character not in conflict.sides:  # An undo has removed the face-off that it was for.
            return conflict
        return replace(conflict, stakes=conflict.stakes | {self.character: self.points})


class Won(ConflictEvent[State, FaceOff], frozen=True, tag="won.1"):
    reveals = True  # Everyone has now seen the stakes, so only the GM may undo it.
    winner: int
    stakes: dict[int, int]

    def change(self, conflict: FaceOff) -> FaceOff:
        return replace(conflict, winner=self.winner, stakes=self.stakes, over=True)


class Cancelled(ConflictEvent[State, FaceOff], frozen=True, tag="cancelled.1"):
    def change(self, conflict: FaceOff) -> FaceOff:
        return replace(conflict, over=True)
