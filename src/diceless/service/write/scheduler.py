"""When the actions that nobody types are due: a game's automatic moves, standing orders, reminders and deadlines."""

from diceless.kit.display import Prompt
from diceless.kit.game import Automatic
from diceless.table import clocks
from diceless.table.prompts import awaited
from diceless.table.setup import TurnClock
from diceless.table.table import Table

MOST_IN_A_ROW = 500
"""After so many automatic moves with no person between them, the table waits for one."""

_REMIND_AT = 0.75  # of the time allowed


def _stopped(table: Table) -> bool:
    return table.setup.paused or table.setup.archived or table.streak >= MOST_IN_A_ROW


def automatic(table: Table) -> Automatic | None:
    if table.game.automatic is None or _stopped(table):
        return None
    return table.game.automatic(table.undoable.state, table.context(table.gm))


def _next_time(table: Table, wait: TurnClock) -> float | None:
    if clocks.has_orders(table, wait.seat) and not wait.orders_tried:
        return 0
    if wait.due is None or wait.expired:
        return None
    return wait.due if wait.reminded else wait.since + (wait.due - wait.since) * _REMIND_AT


def due(table: Table) -> float | None:
    """Give the time at which the next such action is due: 0 for at once, or None if there is none."""
    if automatic(table):
        return 0
    if _stopped(table):
        return None
    times = (_next_time(table, wait) for wait in clocks.running(table).values())
    return min((time for time in times if time is not None), default=None)


def due_clock(table: Table, now: float) -> tuple[Prompt, TurnClock] | None:
    """Give the first clock that is due, with its prompt."""
    waits = clocks.running(table)
    for prompt in awaited(table) if waits and not _stopped(table) else ():
        wait = waits.get(prompt.key)
        if wait and (time := _next_time(table, wait)) is not None and time <= now:
            return prompt, wait
    return None
