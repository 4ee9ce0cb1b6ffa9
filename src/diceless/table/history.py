"""The log's records, and how undo takes some back.

Invariants:

- Undo deletes nothing. It appends a record with an `Undone` event, which names the records that it takes back.
- `Table.past` is a chain of steps, one for each record that changed the undoable state, each with the state before it.
  The chain is complete for every record after `Table.history_after`. Whoever applies an `Undone` must first have
  loaded the history back to the oldest record that it names.
- Taking records back goes to the state before the oldest of them, and applies everything since again, leaving out
  their events unless those are `lasting`. So a sealed spend or a coin is never lost or flipped anew, and what others
  did meanwhile, in scenes that the undoer cannot see, stays done.
"""

from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit.events import Event
from diceless.kit.game import Game
from diceless.kit.people import Seat
from diceless.table.setup import Setup
from diceless.table.setup_events import SetupEvent
from diceless.table.undoable import UndoableState

E = TypeVar("E")


SCENE_START = "the start of a scene"
"""The `Action.gist` of one that starts a scene."""
AUTOMATIC, CLOCK = UNASKED = "automatic", "clock"
"""The verbs of the records that nobody asked for. They are stored as the GM's."""


class Action(Struct, frozen=True, omit_defaults=True):
    """What `undo` needs to know of a rules action: a summary to announce, and who saw it."""

    gist: str
    readers: tuple[int, ...] | None = None
    """The seats that were told of it; None if it was public."""


class Record(Struct, Generic[E], frozen=True, omit_defaults=True):
    """One accepted command, as the log stores it."""

    seat: int
    verb: str
    events: tuple[E, ...] = ()
    action: Action | None = None
    """None if the record holds nothing that can be undone."""
    automatic: bool = False


class Undone(Event[None], frozen=True, tag="table.undone.1"):
    lasting = True
    gives_back = True
    seqs: tuple[int, ...]


class UndoStep(Struct, frozen=True):
    """A record that changed the undoable state, with that state as it was before."""

    seq: int
    record: Record[Event[Any]]
    before: UndoableState[Any]
    setup: Setup
    """As it was before, too. Undo does not go back to it."""
    earlier: "UndoStep | None"


def changes_undoable_state(event: Event[Any]) -> bool:
    return not isinstance(event, (SetupEvent, Undone))


def oldest_undone(records: Iterable[Record[Event[Any]]]) -> int | None:
    """Give the sequence number of the oldest record that any of these takes back."""
    undos = (event for record in records for event in record.events if isinstance(event, Undone))
    return min((seq for undo in undos for seq in undo.seqs), default=None)


def steps(newest: UndoStep | None) -> Iterator[UndoStep]:
    """Give the steps that are in memory, newest first."""
    while newest is not None:
        yield newest
        newest = newest.earlier


Taken = list[tuple[UndoStep, Action]]


def as_player(seat: Seat) -> int | None:
    """Give a seat as the `player` who would undo: None for the GM, whoever that is."""
    return None if seat.role == "gm" else seat.id


def to_take_back(newest: UndoStep | None, player: int | None) -> Taken:
    """Give the steps in memory that an undo would take back, newest first.

    They are the newest action that the player knows of, and the automatic moves that it set off.
    """
    taken = []
    for step in steps(newest):
        action = step.record.action
        if action and (player is None or action.readers is None or player in action.readers):
            taken.append((step, action))
            if not step.record.automatic:
                break
    return taken


def is_whole(taken: Taken) -> bool:
    """Is the action itself among them? If not, there is none, or it is older than the steps in memory."""
    return bool(taken) and not taken[-1][0].record.automatic


def hindrance(taken: Taken, player: int | None) -> str:
    if player is not None:
        # What a former GM did in that seat is not theirs either: deadlines are recorded there, and it saw every scene.
        if is_whole(taken) and (taken[-1][0].record.seat != player or taken[-1][0].setup.gm == player):
            return "The newest action is not yours. Ask the GM to undo it."
        if any(event.reveals for step, _ in taken for event in step.record.events):
            return "That action revealed a secret or a coin, so only the GM can undo it."
    return ""


def take_back(
    newest: UndoStep | None, seqs: tuple[int, ...], game: Game[Any]
) -> tuple[UndoableState[Any], UndoStep | None]:
    """Undo the records numbered `seqs`. Give the new state, and the new chain of steps."""
    since = []
    for step in steps(newest):
        since.append(step)
        if step.seq == min(seqs):
            break
    else:
        raise LookupError(f"there is no action {min(seqs)} to undo")
    undoable, past = since[-1].before, since[-1].earlier
    for step in reversed(since):
        record = step.record
        if step.seq in seqs:
            record = replace(record, events=tuple(event for event in record.events if event.lasting), action=None)
        if events := [event for event in record.events if changes_undoable_state(event)]:
            past = UndoStep(step.seq, record, undoable, step.setup, past)
        for event in events:
            undoable = undoable.after(event, game)
    return undoable, past
