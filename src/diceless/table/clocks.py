"""Each prompt's deadline clock. A clock is keyed by `Prompt.key`, and stops while the table is paused or archived."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from diceless.kit.context import Context
from diceless.kit.display import Prompt
from diceless.kit.text.zones import shown, tzinfo_of
from diceless.table.prompts import awaited
from diceless.table.setup import TurnClock
from diceless.table.setup_events import ClocksRestarted, ClocksSet, ClocksStopped, SetupEvent
from diceless.table.table import Table


def running(table: Table) -> Mapping[str, TurnClock]:
    """Give the clocks by prompt key. Those saved by release 0.1.0 are matched to their seat's prompts in order."""
    setup = table.setup
    if not setup.unkeyed_waits:
        return setup.waits
    left, waits = list(setup.unkeyed_waits), {}
    for prompt in awaited(table):
        if wait := next((each for each in left if each.seat == prompt.seat), None):
            left.remove(wait)
            waits[prompt.key] = wait
    return waits


def clock_of(table: Table, prompt: Prompt) -> TurnClock | None:
    """Give the clock to show with a seat's prompt.

    Sheets that a private scene conceals may give a seat a prompt that play does not really wait for. That shows its
    conflict's clock, since having none would betray the change.
    """
    waits = running(table)
    if prompt.key in waits or not (waits and table.undoable.concealed and prompt.conflict) or prompt.optional:
        return waits.get(prompt.key)
    real = [each.key for each in awaited(table) if each.conflict == prompt.conflict]
    return waits.get(real[0]) if real and prompt.key not in real else None


def changed_to(table: Table, waits: Mapping[str, TurnClock]) -> Iterator[ClocksSet]:
    """Yield the event that replaces the table's clocks by these, or nothing if they are the same."""
    old = table.setup.waits
    changes: dict[str, TurnClock | None] = {key: None for key in old if key not in waits}
    changes |= {key: wait for key, wait in waits.items() if old.get(key) != wait}
    if changes or table.setup.unkeyed_waits:
        yield ClocksSet(changes)


def overdue(table: Table, now: float) -> list[str]:
    """Give the keys of the prompts whose deadline has passed without being served."""
    waits = running(table).items()
    return [key for key, wait in waits if wait.due and wait.due <= now and not wait.expired and wait.stopped is None]


def renewed(table: Table, now: float) -> Iterator[ClocksSet]:
    """Give its whole time again to each turn whose deadline has passed without being served."""
    waits, limit = dict(running(table)), table.setup.time_limit or 0
    late = {
        key: TurnClock(waits[key].seat, now, now + limit, orders_tried=waits[key].orders_tried)
        for key in overdue(table, now)
    }
    if late:
        yield from changed_to(table, waits | late)


def started(before: Table, prompt: Prompt, now: float, due: float | None, given_back: bool = False) -> TurnClock:
    """Give a prompt a new clock. Standing orders that have failed in this turn are not tried again for that."""
    old = before.setup.waits.get(prompt.key)
    tried = bool(old and old.orders_tried and has_orders(before, old.seat))
    return TurnClock(prompt.seat, now, due, orders_tried=given_back or tried)


def has_orders(table: Table, seat: int) -> bool:
    return table.setup.seats[seat].away and bool(table.setup.orders.get(seat))


def update(before: Table, table: Table, now: float, given_back: bool) -> Iterator[SetupEvent]:
    """Start a clock for each new prompt and end those that were answered, after a command has changed the table.

    A turn that is given back, as by an undo or a veto, is its player's, so standing orders do not take it at once.
    """
    setup = table.setup
    if setup.time_limit is None and not (setup.waits or setup.unkeyed_waits or any(setup.orders.values())):
        return
    waits = dict(running(before if setup.unkeyed_waits else table))
    if not setup.archived:
        due = None if setup.time_limit is None else now + setup.time_limit
        waits = {p.key: waits.get(p.key) or started(before, p, now, due, given_back) for p in awaited(table)}
    needed = {key: wait for key, wait in waits.items() if wait.due or has_orders(table, wait.seat)}
    yield from changed_to(table, needed)
    still = setup.paused or setup.archived
    if any((wait.stopped is not None) != still for wait in needed.values()):
        yield ClocksStopped(now) if still else ClocksRestarted(now)


def due_text(table: Table, ctx: Context, prompt: Prompt) -> str:
    """Say when a prompt is due, in the reader's own zone."""
    wait = clock_of(table, prompt)
    if wait is None or wait.due is None:
        return ""
    if wait.stopped is not None and not wait.expired:
        return "the clock is stopped"
    zone = table.setup.zones.get(ctx.me.id, "UTC")
    due = datetime.fromtimestamp(wait.due, tzinfo_of(zone))
    return f"{'was due' if wait.expired else 'due'} {due:%H:%M} on {due.day} {due:%B}, {shown(zone)} time"
