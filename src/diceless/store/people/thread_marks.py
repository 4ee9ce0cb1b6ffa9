"""How far a seat has read in each thread, where that is beyond the read mark of its whole feed."""

from collections.abc import Mapping

from sqlalchemy import select

from diceless.store.database import Database, execute_with_values
from diceless.store.schema.people import thread_marks

_MOVE_ON = (
    "INSERT INTO thread_marks (table_id, seat, thread, seen) SELECT * FROM ({values}) AS marks "
    "WHERE column1 IN (SELECT id FROM tables WHERE purge_at IS NULL) ON CONFLICT (table_id, seat, thread) "
    "DO UPDATE SET seen = excluded.seen WHERE thread_marks.seen < excluded.seen"
)


def move_on(db: Database, marks: Mapping[tuple[int, int, int], int]) -> None:
    """Save marks, each by its table, seat and thread. None goes back, and a deleted table's are left out."""
    with db.writing(at_once=True) as connection:
        execute_with_values(connection, _MOVE_ON, ((*place, seen) for place, seen in sorted(marks.items())))


def since(db: Database, table: int, seat: int, seen: int) -> dict[int, int]:
    """Give the marks that are at least this far, by thread."""
    its = select(thread_marks.c.thread, thread_marks.c.seen).filter_by(table_id=table, seat=seat)
    return dict(db.rows(its.where(thread_marks.c.seen >= seen)))
