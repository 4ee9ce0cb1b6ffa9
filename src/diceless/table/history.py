"""The log's records, and the chain of recent steps that undo walks back along."""

from collections.abc import Iterator
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit.events import Event
from diceless.kit.game import Game
from diceless.table.company import CompanyEvent
from diceless.table.play import Play

E = TypeVar("E")


class Action(Struct, frozen=True, omit_defaults=True):
    """What undo must know of a rules action."""

    gist: str
    readers: tuple[int, ...] | None = None
    """The seats that were told of it; None if it was public."""


class Record(Struct, Generic[E], frozen=True, omit_defaults=True):
    """One accepted command, as the log stores it."""

    seat: int
    verb: str
    events: tuple[E, ...] = ()
    action: Action | None = None
    """None if there is nothing in it to undo."""
    automatic: bool = False


class Undone(Event[None], frozen=True, tag="table.undone.1"):
    lasting = True
    seqs: tuple[int, ...]


class Step(Struct, frozen=True):
    """A record that changed the play, with the play as it was before."""

    seq: int
    record: Record[Event[Any]]
    before: Play[Any]
    earlier: "Step | None"


class Forgotten(Exception):
    """Undo reaches back past the snapshot that this table was opened from. Open it from an earlier one."""


def changes_play(event: Event[Any]) -> bool:
    return not isinstance(event, (CompanyEvent, Undone))


def steps(newest: Step | None, whole: bool) -> Iterator[Step]:
    """Walk back through the steps. `whole` says that the chain reaches the start of the log."""
    while newest is not None:
        yield newest
        newest = newest.earlier
    if not whole:
        raise Forgotten


def take_back(
    newest: Step | None, whole: bool, seqs: tuple[int, ...], game: Game[Any]
) -> tuple[Play[Any], Step | None]:
    """Go back to before these steps, then do again their lasting events and every other step since."""
    since = []
    for step in steps(newest, whole):
        since.append(step)
        if step.seq == min(seqs):
            break
    else:
        raise LookupError(f"there is no action {min(seqs)} to undo")
    play, past = since[-1].before, since[-1].earlier
    for step in reversed(since):
        record = step.record
        if step.seq in seqs:
            record = replace(record, events=tuple(event for event in record.events if event.lasting), action=None)
        if events := [event for event in record.events if changes_play(event)]:
            past = Step(step.seq, record, play, past)
        for event in events:
            play = play.after(event, game)
    return play, past
