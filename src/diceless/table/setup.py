"""The part of a table that undo never changes: seats, scenes, the pause card, standing orders and deadlines."""

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit.people import Scene, Seat
from diceless.kit.words import NO_WORDS, Words
from diceless.table.counters import Counter
from diceless.table.prepared import Prepared


class TurnClock(Struct, frozen=True, omit_defaults=True):
    """The clock on one prompt."""

    seat: int
    since: float
    due: float | None
    reminded: bool = False
    orders_tried: bool = False
    expired: bool = False
    stopped: float | None = None
    """When the clock was stopped by a pause or by archiving; None while it runs."""

    def stopped_at(self, now: float) -> "TurnClock":
        return replace(self, stopped=now) if self.stopped is None else self

    def restarted_at(self, now: float) -> "TurnClock":
        if self.stopped is None:
            return self
        lost = 0 if self.expired else now - self.stopped
        return replace(self, since=self.since + lost, due=self.due and self.due + lost, stopped=None)


class Question(Struct, frozen=True):
    """The GM awaits a seat's next story post in a scene."""

    seat: int
    scene: int
    number: int
    """Each scene's are counted apart, so that no gap shows."""
    record: int = 0
    """The record that posted it."""


class Order(Struct, frozen=True):
    """A standing order, with the scene that its words were written for."""

    words: Words
    """The command, as it would be typed."""
    scene: int


class Setup(Struct, frozen=True):
    seats: dict[int, Seat] = {}
    gm: int = 1
    scenes: dict[int, Scene] = {}
    joined: dict[int, int] = {}
    """For each private scene, the number of the record in which it last gained a member."""
    scene_changed: dict[int, int] = {}
    """See `Context.scene_changed`."""
    scene_title: Words = NO_WORDS
    """The title of the open table's present scene."""
    scene_texts: dict[int, Words] = {}
    """What sets the scene, for the open table and each running private scene that has such a text."""
    counters: dict[int, Counter] = {}
    questions: tuple[Question, ...] = ()
    """Those that are open: at most one for each seat in each scene."""
    asked: dict[int, int] = {}
    """How often the GM has asked, at the open table and in each running private scene."""
    prepared: Prepared = Prepared()
    paused: bool = False
    pauses: int = 0
    """How often the pause card has been raised."""
    archived: bool = False
    sample: bool = False
    zones: dict[int, str] = {}
    every_post: dict[int, float] = {}
    """The seats that want a notice of every story post, and since when."""
    orders: dict[int, tuple[Order, ...]] = {}
    time_limit: int | None = None
    """How many seconds each awaited seat has, if there are deadlines."""
    waits: dict[str, TurnClock] = {}
    """The running clocks, by prompt key."""
    unkeyed_waits: tuple[TurnClock, ...] = ()
    """Clocks saved by release 0.1.0, in the order of their prompts. The next change gives them keys."""
    rewordings: int = 0
    """How many times stored `Words` have been edited or erased. Other processes then read the table again."""
    page_changes: int = 0
    last_page: int = 0
    """The highest id that a page of the notebook has had."""
