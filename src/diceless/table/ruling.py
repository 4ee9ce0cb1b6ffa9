"""Deciding a command: from a table to the next table, one record for the log, and what each audience is told."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from diceless.kit.commands import Command, verb_of
from diceless.kit.context import Context
from diceless.kit.decisions import Decision, Later, Reply, Then
from diceless.kit.errors import Refused
from diceless.kit.events import Event, Revision, Tell
from diceless.kit.names import clipped
from diceless.kit.people import ONLOOKER, PUBLIC, Seat
from diceless.table.history import Action, Record
from diceless.table.table import Table


class TableCommand(Command[Table], frozen=True):
    """A command of every game. It is handed the whole table, where a game's is handed the game's state."""


class Told(Struct, frozen=True):
    tell: Tell
    readers: tuple[int, ...] | None
    """None if it is public."""
    author: int
    scene: str
    """The private scene's name, if it was told in one."""

    @property
    def typed(self) -> bool:
        """Does it hold words that were typed in this command?"""
        return bool(self.tell.by)


def may_give(seat: Seat, command: type[Command[Any]]) -> bool:
    return command.role == "anyone" or seat.role in ("gm", command.role)


def state_for(table: Table, command: type[Command[Any]]) -> Any:
    return table if issubclass(command, TableCommand) else table.play.state


class Ruling:
    """Gathers what decisions yield. The table that it starts from is never changed, so a refusal just drops it."""

    def __init__(self, table: Table, now: float, coin: Callable[[], bool]) -> None:
        self.table = table
        self.now = now
        self.events: list[Event[Any]] = []
        self.told: list[Told] = []
        self.revisions: list[Revision] = []
        self.reply: Reply | Later | None = None
        self._before = table.play
        self._coin = coin

    @property
    def changes(self) -> bool:
        return bool(self.events or self.told or self.revisions)

    def context(self, seat: int) -> Context:
        return self.table.context(self.table.company.seats.get(seat, ONLOOKER), self.now, self._coin)

    def decide(self, seat: int, command: Command[Any], state: object = None) -> None:
        """Decide a command as this seat. `state` is for commands that need more than the table."""
        at, kind = self.context(seat), type(command)
        if not may_give(at.me, kind) or (seat == PUBLIC and not kind.reads):
            raise Refused(_not_yours(at.me, kind))
        if self.table.company.archived and not kind.reads:
            raise Refused("This table is archived, so it can only be read. Its host can bring it back.")
        self.follow(seat, command.decide(state or state_for(self.table, kind), at))

    def follow(self, seat: int, decision: Decision) -> None:
        for item in decision:
            if isinstance(item, Tell):
                scene = self.table.company.scenes[item.to.scene].name if item.to.scene else ""
                self.told.append(Told(item, self.table.readers(item.to), item.author or seat, scene))
            elif isinstance(item, Event):
                self.table = self.table.after(item)
                self.events.append(item)
            elif isinstance(item, Then):
                self._then(seat, item)
            elif isinstance(item, Revision):
                self.revisions.append(item)
            else:
                self.reply = item

    def _then(self, seat: int, then: Then) -> None:
        kept = self.reply
        try:
            self.decide(seat if then.seat is None else then.seat, then.command)
        except Refused as refusal:
            raise Refused(f"{then.failing} {refusal}".strip()) from None
        if then.seat not in (None, seat):
            self.reply = kept  # Another seat's reply may hold that seat's secrets.

    def close(self, seat: int, verb: str, automatic: bool = False) -> Record[Event[Any]]:
        """Give the record for the log, and count it in `table`."""
        undoable = self.table.seq > 0 and not all(event.lasting for event in self.events)
        record = Record(seat, verb, tuple(self.events), self._action(verb) if undoable else None, automatic)
        self.table = self.table.closed(record, self._before)
        return record

    def _action(self, verb: str) -> Action:
        """Describe the action in words that all who heard of it have already read."""
        readers: tuple[int, ...] | None = None
        if all(told.readers is not None for told in self.told):
            readers = tuple(sorted({seat for told in self.told for seat in told.readers or ()}))
        shared = (told.tell.text for told in self.told if told.readers == readers and told.tell.kind == "rules")
        return Action(clipped(next(shared, verb), 100), readers)


def _not_yours(seat: Seat, command: type[Command[Any]]) -> str:
    if seat.id == PUBLIC:
        return "You have no seat at this table. Join it first."
    if command.role == "gm":
        return f"Only the GM can use “{verb_of(command)}”. Ask them, with “ooc: …”."
    return "Spectators watch, and may talk with “ooc: …”. The GM can make you a player with “seat”."
