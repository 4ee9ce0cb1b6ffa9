"""The events that change a table's `Setup`. Undo leaves them all in place."""

from collections.abc import Container, Iterable, Iterator
from typing import TypeVar

from msgspec.structs import replace

from diceless.kit.events import OPEN_TABLE, Event
from diceless.kit.people import Role, Scene, Seat
from diceless.kit.words import Words
from diceless.table.counters import Counter
from diceless.table.prepared import PreparedScene, ReadyCharacter
from diceless.table.setup import Order, Question, Setup, TurnClock

T = TypeVar("T")


class SetupEvent(Event[Setup], frozen=True):
    lasting = True


class Opened(SetupEvent, frozen=True, tag="table.opened.1"):
    game: str
    sample: bool = False

    def apply(self, state: Setup) -> Setup:
        return replace(state, sample=self.sample)


class Seated(SetupEvent, frozen=True, tag="table.seated.1"):
    """A seat is taken, or has a new name or role."""

    seat: int
    name: str
    role: Role

    def apply(self, state: Setup) -> Setup:
        seat = replace(state.seats.get(self.seat) or Seat(self.seat, "", self.role), name=self.name, role=self.role)
        state = state if self.role == "player" else _unasked(state, (self.seat,))
        return replace(state, seats=state.seats | {self.seat: seat}, gm=self.seat if self.role == "gm" else state.gm)


class Removed(SetupEvent, frozen=True, tag="table.removed.1"):
    seat: int

    def apply(self, state: Setup) -> Setup:
        return _changed(_unasked(state, (self.seat,)), [self.seat], removed=True, scene=OPEN_TABLE)


class WentAway(SetupEvent, frozen=True, tag="table.went-away.1"):
    seat: int
    away: bool

    def apply(self, state: Setup) -> Setup:
        return _changed(state, [self.seat], away=self.away)


class SceneNamed(SetupEvent, frozen=True, tag="table.scene-named.2"):
    title: Words

    def apply(self, state: Setup) -> Setup:
        return replace(state, scene_title=self.title, scene_texts=_without(state.scene_texts, OPEN_TABLE))


class SceneSet(SetupEvent, frozen=True, tag="table.scene-set.2"):
    """A private scene begins, gains members or ends."""

    scene: Scene

    def apply(self, state: Setup) -> Setup:
        if self.scene.ended:
            state = replace(_unasked(state, state.seats, self.scene.id), asked=_without(state.asked, self.scene.id))
        texts = _without(state.scene_texts, self.scene.id) if self.scene.ended else state.scene_texts
        return replace(state, scenes=state.scenes | {self.scene.id: self.scene}, scene_texts=texts)


class SceneDescribed(SetupEvent, frozen=True, tag="table.scene-described.1"):
    scene: int
    text: Words

    def apply(self, state: Setup) -> Setup:
        return replace(state, scene_texts=state.scene_texts | {self.scene: self.text})


class CounterSet(SetupEvent, frozen=True, tag="table.counter-set.1"):
    counter: Counter

    def apply(self, state: Setup) -> Setup:
        return replace(state, counters=state.counters | {self.counter.id: self.counter})


class CounterRemoved(SetupEvent, frozen=True, tag="table.counter-removed.1"):
    counter: int

    def apply(self, state: Setup) -> Setup:
        return replace(state, counters=_without(state.counters, self.counter))


class Moved(SetupEvent, frozen=True, tag="table.moved.1"):
    seats: tuple[int, ...]
    scene: int

    def apply(self, state: Setup) -> Setup:
        return _changed(state, self.seats, scene=self.scene)


class Asked(SetupEvent, frozen=True, tag="table.asked.1"):
    seats: tuple[int, ...]
    scene: int

    def apply(self, state: Setup) -> Setup:
        number, kept = state.asked.get(self.scene, 0) + 1, _unasked(state, self.seats, self.scene).questions
        new = tuple(Question(seat, self.scene, number) for seat in self.seats)
        return replace(state, questions=kept + new, asked=state.asked | {self.scene: number})


class QuestionsClosed(SetupEvent, frozen=True, tag="table.questions-closed.1"):
    """They have been answered, declined or withdrawn."""

    seats: tuple[int, ...]
    scene: int

    def apply(self, state: Setup) -> Setup:
        return _unasked(state, self.seats, self.scene)


class AdventureOpened(SetupEvent, frozen=True, tag="table.adventure-opened.1"):
    def apply(self, state: Setup) -> Setup:
        return replace(state, prepared=replace(state.prepared, from_adventure=True))


class ScenePrepared(SetupEvent, frozen=True, tag="table.scene-prepared.1"):
    """A prepared scene is made, changed or moved."""

    scene: PreparedScene
    place: int

    def apply(self, state: Setup) -> Setup:
        return replace(state, prepared=state.prepared.with_scene(self.scene, self.place))


class SceneUnprepared(SetupEvent, frozen=True, tag="table.scene-unprepared.1"):
    scene: int

    def apply(self, state: Setup) -> Setup:
        return replace(state, prepared=state.prepared.without_scene(self.scene))


class ReadyCharactersSet(SetupEvent, frozen=True, tag="table.ready-characters-set.1"):
    ready: tuple[ReadyCharacter, ...]

    def apply(self, state: Setup) -> Setup:
        return replace(state, prepared=replace(state.prepared, ready=self.ready))


class Paused(SetupEvent, frozen=True, tag="table.paused.1"):
    paused: bool

    def apply(self, state: Setup) -> Setup:
        return replace(state, paused=self.paused, pauses=state.pauses + self.paused)


class Archived(SetupEvent, frozen=True, tag="table.archived.1"):
    archived: bool

    def apply(self, state: Setup) -> Setup:
        return replace(state, archived=self.archived)


class ZoneSet(SetupEvent, frozen=True, tag="table.zone-set.1"):
    seat: int
    zone: str

    def apply(self, state: Setup) -> Setup:
        return replace(state, zones=state.zones | {self.seat: self.zone})


class NoticesChosen(SetupEvent, frozen=True, tag="table.notices-chosen.1"):
    seat: int
    every_post_since: float | None

    def apply(self, state: Setup) -> Setup:
        chosen = state.every_post | {self.seat: self.every_post_since}
        return replace(state, every_post={seat: since for seat, since in chosen.items() if since is not None})


class OrdersLeft(SetupEvent, frozen=True, tag="table.orders-left.3"):
    seat: int
    orders: tuple[Words, ...]
    scene: int = 0
    """The scene that a new one is written for."""

    def apply(self, state: Setup) -> Setup:
        left = {each.words.id: each for each in state.orders.get(self.seat, ())}
        orders = tuple(left.get(each.id) or Order(each, self.scene) for each in self.orders)
        return replace(state, orders=state.orders | {self.seat: orders})


class OrdersLeftWithoutScene(SetupEvent, frozen=True, tag="table.orders-left.2"):
    """Only read from older logs. A new order counts as written for the scene that its seat was in."""

    seat: int
    orders: tuple[Words, ...]

    def apply(self, state: Setup) -> Setup:
        return OrdersLeft(self.seat, self.orders, state.seats[self.seat].scene).apply(state)


class OrderFollowed(SetupEvent, frozen=True, tag="table.order-followed.1"):
    """The words in the rest of this record are copies from this standing order."""

    reveals = True
    order: Words

    def apply(self, state: Setup) -> Setup:
        return state


class Reworded(SetupEvent, frozen=True, tag="table.reworded.1"):
    def apply(self, state: Setup) -> Setup:
        return replace(state, rewordings=state.rewordings + 1)


class PageChanged(SetupEvent, frozen=True, tag="table.page-changed.1"):
    """The change itself is stored beside the log, in the same transaction."""

    page: int

    def apply(self, state: Setup) -> Setup:
        return replace(state, page_changes=state.page_changes + 1, last_page=max(state.last_page, self.page))


class TimeLimitSet(SetupEvent, frozen=True, tag="table.patience-set.1"):
    seconds: int | None

    def apply(self, state: Setup) -> Setup:
        return replace(state, time_limit=self.seconds, waits={}, unkeyed_waits=())


class Clocked(SetupEvent, frozen=True, tag="table.clocked.1"):
    """Release 0.1.0's event for all the clocks, keyed by their prompts' wording. It is read, and no longer written."""

    waits: dict[str, TurnClock]

    def apply(self, state: Setup) -> Setup:
        return replace(state, waits={}, unkeyed_waits=tuple(self.waits.values()))


class ClocksSet(SetupEvent, frozen=True, tag="table.clocks-set.1"):
    waits: dict[str, TurnClock | None]
    """Those that start or change, and None for each that ends."""

    def apply(self, state: Setup) -> Setup:
        waits = {key: wait for key, wait in (state.waits | self.waits).items() if wait}
        return replace(state, waits=waits, unkeyed_waits=())


class ClocksStopped(SetupEvent, frozen=True, tag="table.clocks-stopped.1"):
    at: float

    def apply(self, state: Setup) -> Setup:
        return replace(state, waits={key: wait.stopped_at(self.at) for key, wait in state.waits.items()})


class ClocksRestarted(SetupEvent, frozen=True, tag="table.clocks-restarted.1"):
    at: float

    def apply(self, state: Setup) -> Setup:
        return replace(state, waits={key: wait.restarted_at(self.at) for key, wait in state.waits.items()})


def answered(setup: Setup, seat: int, scene: int | None) -> Iterator[QuestionsClosed]:
    """Yield the event that closes a seat's question, if its story post in this scene answers one."""
    return (
        QuestionsClosed((seat,), each.scene) for each in setup.questions if (each.seat, each.scene) == (seat, scene)
    )


def _unasked(setup: Setup, seats: Container[int], scene: int | None = None) -> Setup:
    """Close these seats' questions in a scene, or in every scene."""
    kept = (each for each in setup.questions if each.seat not in seats or scene not in (None, each.scene))
    return replace(setup, questions=tuple(kept))


def _without(items: dict[int, T], key: int) -> dict[int, T]:
    return {each: value for each, value in items.items() if each != key}


def _changed(setup: Setup, seats: Iterable[int], **changes: object) -> Setup:
    return replace(setup, seats=setup.seats | {seat: replace(setup.seats[seat], **changes) for seat in seats})
