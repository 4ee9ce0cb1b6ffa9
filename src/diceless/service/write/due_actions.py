"""Adding the scheduler's actions to a pending write."""

from diceless.kit.errors import Refused
from diceless.service.results import Result
from diceless.service.write import scheduler
from diceless.service.write.pending import PendingWrite
from diceless.service.write.scheduler import SystemAction
from diceless.table.history import AUTOMATIC, CLOCK
from diceless.table.table import Table

_MOST_CLOCKS = 25
"""So many share one commit, and so one redraw of each page. The table's commands wait meanwhile."""


def stage_due(pending: PendingWrite, seen: Table, action: SystemAction | None, now: float) -> list[Result]:
    """Add the automatic move that was worked out for the table as `seen`, or else act on the clocks that are due."""
    table = pending.table
    if action:
        unchanged = table.undoable == seen.undoable and scheduler.automatic(table)
        return [pending.act(table.gm.id, AUTOMATIC, action, automatic=True)] if unchanged else []
    results: list[Result] = []
    while len(results) < _MOST_CLOCKS and not scheduler.automatic(pending.table):
        if (result := _stage_clock(pending, now)) is None:
            break
        results.append(result)
    return results


def _stage_clock(pending: PendingWrite, now: float) -> Result | None:
    refusals: list[Refused] = []
    for timed, automatic in scheduler.clock_actions(pending.table, now, refusals):
        try:
            return pending.act(pending.table.gm.id, CLOCK, timed, automatic)
        except Refused as why:
            refusals.append(why)
    return None
