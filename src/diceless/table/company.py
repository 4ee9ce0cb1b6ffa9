"""The people at a table and their arrangements. Undo never touches any of this."""

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit.events import OPEN_TABLE, Event
from diceless.kit.people import Role, Scene, Seat
from diceless.kit.words import NO_WORDS, Words


class Wait(Struct, frozen=True):
    """The clock on one prompt."""

    seat: int
    since: float
    due: float | None
    reminded: bool = False
    orders_tried: bool = False
    expired: bool = False
    stopped: float | None = None
    """When the table was paused or archived, while it is."""


class Company(Struct, frozen=True):
    seats: dict[int, Seat] = {}
    gm: int = 1
    scenes: dict[int, Scene] = {}
    scene_title: Words = NO_WORDS
    """Of the scene that the whole table is in."""
    paused: bool = False
    archived: bool = False
    sample: bool = False
    zones: dict[int, str] = {}
    orders: dict[int, tuple[Words, ...]] = {}
    patience: int | None = None
    """How many seconds each awaited seat has, if there are deadlines."""
    waits: dict[str, Wait] = {}
    """By the prompt's key."""
    unkeyed_waits: tuple[Wait, ...] = ()
    """Those of a `Clocked` event, in the order of their prompts, until the clocks next change."""
    rewordings: int = 0
    """How often kept words have changed. When it rises, the table is read again, to get them as they now are."""


class CompanyEvent(Event[Company], frozen=True):
    lasting = True


class Opened(CompanyEvent, frozen=True, tag="table.opened.1"):
    game: str
    sample: bool = False

    def apply(self, state: Company) -> Company:
        return replace(state, sample=self.sample)


class Seated(CompanyEvent, frozen=True, tag="table.seated.1"):
    """A seat is taken, or has a new name or role."""

    seat: int
    name: str
    role: Role

    def apply(self, state: Company) -> Company:
        seat = replace(state.seats.get(self.seat) or Seat(self.seat, "", self.role), name=self.name, role=self.role)
        return replace(state, seats=state.seats | {self.seat: seat}, gm=self.seat if self.role == "gm" else state.gm)


class Removed(CompanyEvent, frozen=True, tag="table.removed.1"):
    seat: int

    def apply(self, state: Company) -> Company:
        return _changed(state, [self.seat], removed=True, scene=OPEN_TABLE)


class WentAway(CompanyEvent, frozen=True, tag="table.went-away.1"):
    seat: int
    away: bool

    def apply(self, state: Company) -> Company:
        return _changed(state, [self.seat], away=self.away)


class SceneNamed(CompanyEvent, frozen=True, tag="table.scene-named.2"):
    title: Words

    def apply(self, state: Company) -> Company:
        return replace(state, scene_title=self.title)


class SceneSet(CompanyEvent, frozen=True, tag="table.scene-set.2"):
    """A private scene begins, gains members or ends."""

    scene: Scene

    def apply(self, state: Company) -> Company:
        return replace(state, scenes=state.scenes | {self.scene.id: self.scene})


class Moved(CompanyEvent, frozen=True, tag="table.moved.1"):
    seats: tuple[int, ...]
    scene: int

    def apply(self, state: Company) -> Company:
        return _changed(state, list(self.seats), scene=self.scene)


class Paused(CompanyEvent, frozen=True, tag="table.paused.1"):
    paused: bool

    def apply(self, state: Company) -> Company:
        return replace(state, paused=self.paused)


class Archived(CompanyEvent, frozen=True, tag="table.archived.1"):
    archived: bool

    def apply(self, state: Company) -> Company:
        return replace(state, archived=self.archived)


class ZoneSet(CompanyEvent, frozen=True, tag="table.zone-set.1"):
    seat: int
    zone: str

    def apply(self, state: Company) -> Company:
        return replace(state, zones=state.zones | {self.seat: self.zone})


class OrdersLeft(CompanyEvent, frozen=True, tag="table.orders-left.2"):
    seat: int
    orders: tuple[Words, ...]

    def apply(self, state: Company) -> Company:
        return replace(state, orders=state.orders | {self.seat: self.orders})


class OrderFollowed(CompanyEvent, frozen=True, tag="table.order-followed.1"):
    """The words in the rest of this record are copies from this standing order."""

    reveals = True
    order: Words

    def apply(self, state: Company) -> Company:
        return state


class Reworded(CompanyEvent, frozen=True, tag="table.reworded.1"):
    def apply(self, state: Company) -> Company:
        return replace(state, rewordings=state.rewordings + 1)


class PatienceSet(CompanyEvent, frozen=True, tag="table.patience-set.1"):
    seconds: int | None

    def apply(self, state: Company) -> Company:
        return replace(state, patience=self.seconds, waits={}, unkeyed_waits=())


class Clocked(CompanyEvent, frozen=True, tag="table.clocked.1"):
    """Every clock, keyed by its prompt's wording at the time. Only stored games hold it."""

    waits: dict[str, Wait]

    def apply(self, state: Company) -> Company:
        return replace(state, waits={}, unkeyed_waits=tuple(self.waits.values()))


class ClocksSet(CompanyEvent, frozen=True, tag="table.clocks-set.1"):
    waits: dict[str, Wait | None]
    """Those that start or change, and None for each that ends."""

    def apply(self, state: Company) -> Company:
        waits = {key: wait for key, wait in (state.waits | self.waits).items() if wait}
        return replace(state, waits=waits, unkeyed_waits=())


def _changed(company: Company, seats: list[int], **changes: object) -> Company:
    return replace(company, seats=company.seats | {seat: replace(company.seats[seat], **changes) for seat in seats})
