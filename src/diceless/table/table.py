"""A table is an immutable value: its log's records, applied in order."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit import people
from diceless.kit.caching import cached_property
from diceless.kit.commands import declared
from diceless.kit.context import Context
from diceless.kit.display import Prompt
from diceless.kit.events import OPEN_TABLE, Audience, Event
from diceless.kit.game import Game
from diceless.kit.people import Cast, Seat
from diceless.kit.words import Words
from diceless.table import history, setup_events, undoable
from diceless.table.history import Record, Undone, UndoStep, changes_undoable_state, take_back
from diceless.table.setup import Setup
from diceless.table.setup_events import Asked, SceneNamed, SceneSet, SetupEvent
from diceless.table.speakers import Speakers
from diceless.table.undoable import UndoableState

EVENTS: tuple[type[Event[Any]], ...] = declared(Event, people, setup_events, undoable, history)


def _no_coin() -> bool:
    raise RuntimeError("A view must not flip a coin")


def _unsaved(author: int, text: str) -> Words:
    return Words(0, text)


class Table(Struct, frozen=True, dict=True):
    game: Game[Any]
    setup: Setup
    undoable: UndoableState[Any]
    seq: int = 0
    """The sequence number of the newest record."""
    streak: int = 0
    """How many of the newest records were automatic."""
    past: UndoStep | None = None
    history_after: int = 0
    """`past` holds the steps of every record after this one."""
    speakers: Speakers = Speakers()
    could_undo: tuple[int | None, ...] = ()
    """The `undoers` as of record `history_after`."""

    @classmethod
    def new(cls, game: Game[Any]) -> "Table":
        return cls(
            game, Setup(), UndoableState(game.first_state, Cast(), {r.name: r.default for r in game.house_rules})
        )

    def after(self, event: Event[Any]) -> "Table":
        if isinstance(event, SetupEvent):
            setup = event.apply(self.setup)
            if isinstance(event, SceneNamed):
                setup = replace(setup, scene_changed=setup.scene_changed | {OPEN_TABLE: self.seq + 1})
            elif isinstance(event, SceneSet) and setup.scenes != self.setup.scenes:
                now = {event.scene.id: self.seq + 1}
                joined = setup.joined if event.scene.ended else setup.joined | now
                setup = replace(setup, joined=joined, scene_changed=setup.scene_changed | now)
            elif isinstance(event, Asked):
                questions = (replace(each, record=each.record or self.seq + 1) for each in setup.questions)
                setup = replace(setup, questions=tuple(questions))
            return replace(self, setup=setup)
        if isinstance(event, Undone):
            restored, past = take_back(self.past, event.seqs, self.game)
            return replace(self, undoable=restored, past=past)
        return replace(self, undoable=self.undoable.after(event, self.game))

    def with_record(self, record: Record[Event[Any]], before: "Table") -> "Table":
        """Give the table with one more record counted, whose events have already been applied.

        `before` is the table before those events.
        """
        past = (
            UndoStep(self.seq + 1, record, before.undoable, before.setup, self.past)
            if any(map(changes_undoable_state, record.events))
            else self.past
        )
        streak = self.streak + 1 if record.automatic else 0
        speakers, cast = self.speakers, self.undoable.cast
        if cast.characters is not before.undoable.cast.characters or self.setup.gm not in speakers.gms:
            speakers = speakers.after(self.seq + 1, cast, self.setup.gm)
        return replace(self, seq=self.seq + 1, streak=streak, past=past, speakers=speakers)

    def replayed(self, record: Record[Event[Any]]) -> "Table":
        return reduce(Table.after, record.events, self).with_record(record, self)

    def may_undo(self, player: int | None) -> bool:
        taken = history.to_take_back(self.past, player)
        return (history.is_whole(taken) or player in self.could_undo) and not history.hindrance(taken, player)

    @property
    def undoers(self) -> tuple[int | None, ...]:
        """Give the players who have an action to take back, and None if the GM has."""
        return tuple(filter(self.may_undo, (None, *self.setup.seats)))

    @cached_property
    def offered(self) -> dict[int, list[Prompt]]:
        """Each seat's prompts, once they have been worked out."""
        return {}

    @property
    def gm(self) -> Seat:
        return self.setup.seats.get(self.setup.gm, people.ONLOOKER)

    def context(
        self,
        me: Seat,
        now: float = 0,
        coin: Callable[[], bool] = _no_coin,
        save_words: Callable[[int, str], Words] = _unsaved,
    ) -> Context:
        setup, undoable = self.setup, self.undoable
        ctx = Context(
            me, self.gm, setup.seats, setup.scenes, undoable.cast, undoable.rules, coin, now, save_words, self.seq + 1,
            gm_title=self.game.gm_title, joined=setup.joined, scene_changed=setup.scene_changed,
        )  # fmt: skip
        return self.as_known(ctx) if undoable.concealed else ctx

    def as_known(self, ctx: Context) -> Context:
        """Give the context with its cast narrowed to what its seat may know."""
        undoable = self.seen(ctx)
        scenes = {each.character: each.scene for each in undoable.concealed}
        before = (each.was for each in undoable.concealed if each.scene != ctx.me.scene)
        known = tuple(each for each in before if each and not (each.hidden or each.retired))
        return replace(ctx, cast=undoable.cast, concealed=scenes, as_outsiders_see=known)

    def seen(self, ctx: Context) -> UndoableState[Any]:
        """Give the undoable state, without the changes made in private scenes that this seat is not in."""
        return self.undoable.seen(ctx.sees, self.game) if self.undoable.concealed and not ctx.is_gm else self.undoable

    def readers(self, audience: Audience) -> tuple[int, ...] | None:
        """Give the seats in an audience as it stands now, or None if it is the public."""
        if audience.scene == OPEN_TABLE:
            return None
        seats = set(audience.seats)
        for scene in audience.scenes if audience.scene is None else (audience.scene, *audience.scenes):
            seats.update(self.setup.scenes[scene].members)
        if audience.gm or audience.scene is not None:
            seats.add(self.setup.gm)
        return tuple(sorted(seats - {people.PUBLIC}))
