"""A table is an immutable value: its log's records, applied in order."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit import people
from diceless.kit.commands import declared
from diceless.kit.context import Context
from diceless.kit.events import OPEN_TABLE, Audience, Event
from diceless.kit.game import Game
from diceless.kit.people import Cast, Seat
from diceless.kit.words import Words
from diceless.table import company, history, play
from diceless.table.company import Company, CompanyEvent
from diceless.table.history import Record, Step, Undone, changes_play, take_back
from diceless.table.play import Play

EVENTS: tuple[type[Event[Any]], ...] = declared(Event, people, company, play, history)


def _no_coin() -> bool:
    raise RuntimeError("A view must not flip a coin")


def _unsaved(author: int, text: str) -> Words:
    return Words(0, text)


class Table(Struct, frozen=True):
    game: Game[Any]
    company: Company
    play: Play[Any]
    seq: int = 0
    """Of the newest record."""
    streak: int = 0
    """How many of the newest records were automatic."""
    past: Step | None = None
    history_after: int = 0
    """`past` holds the steps of every record after this one."""

    @classmethod
    def new(cls, game: Game[Any]) -> "Table":
        return cls(game, Company(), Play(game.first_state, Cast(), {r.name: r.default for r in game.house_rules}))

    def after(self, event: Event[Any]) -> "Table":
        if isinstance(event, CompanyEvent):
            return replace(self, company=event.apply(self.company))
        if isinstance(event, Undone):
            restored, past = take_back(self.past, event.seqs, self.game)
            return replace(self, play=restored, past=past)
        return replace(self, play=self.play.after(event, self.game))

    def closed(self, record: Record[Event[Any]], before: Play[Any]) -> "Table":
        """Count a record whose events have been applied."""
        past = Step(self.seq + 1, record, before, self.past) if any(map(changes_play, record.events)) else self.past
        streak = self.streak + 1 if record.automatic else 0
        return Table(self.game, self.company, self.play, self.seq + 1, streak, past, self.history_after)

    def replayed(self, record: Record[Event[Any]]) -> "Table":
        table = self
        for event in record.events:
            table = table.after(event)
        return table.closed(record, self.play)

    @property
    def gm(self) -> Seat:
        return self.company.seats.get(self.company.gm, people.ONLOOKER)

    def context(
        self,
        me: Seat,
        now: float = 0,
        coin: Callable[[], bool] = _no_coin,
        save_words: Callable[[int, str], Words] = _unsaved,
    ) -> Context:
        company, play = self.company, self.play
        at = Context(me, self.gm, company.seats, company.scenes, play.cast, play.rules, coin, now, save_words)
        return self.as_known(at) if play.concealed else at

    def as_known(self, at: Context) -> Context:
        """Give a context with the cast as its seat knows it."""
        play = self.seen(at)
        return replace(at, cast=play.cast, concealed={each.character: each.scene for each in play.concealed})

    def seen(self, at: Context) -> Play[Any]:
        """Give the play without what has happened in the private scenes that this seat is not in."""
        return self.play.seen(at.sees, self.game) if self.play.concealed and not at.is_gm else self.play

    def readers(self, audience: Audience) -> tuple[int, ...] | None:
        """Give the seats in an audience as it stands now, or None if it is the public."""
        if audience.scene == OPEN_TABLE:
            return None
        seats = set(audience.seats)
        for scene in audience.scenes if audience.scene is None else (audience.scene, *audience.scenes):
            seats.update(self.company.scenes[scene].members)
        if audience.gm or audience.scene is not None:
            seats.add(self.company.gm)
        return tuple(sorted(seats - {people.PUBLIC}))
