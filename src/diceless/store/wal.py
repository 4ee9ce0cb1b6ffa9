"""SQLite's write-ahead log: moving its pages into the database, and emptying it, without holding writers up."""

import time

from sqlalchemy import Connection

from diceless.store.sqlite import waiting_at_most


def checkpoint(connection: Connection) -> tuple[int, int]:
    """Copy what can be copied without a lock. Give how many pages the log has, and how many are copied by now."""
    _, pages, copied = connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").one()
    return pages, copied


def empty(connection: Connection, wait_ms: int) -> bool:
    """Cut the log to nothing, and say whether that worked. A reader such as an export stands in the way.

    The last step takes the write lock. So it is tried only once all but the newest pages have been copied.
    """
    end = time.monotonic() + wait_ms / 1000
    while not _caught_up(connection):
        if time.monotonic() > end:
            return False
    with waiting_at_most(connection, wait_ms):
        return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()


def _caught_up(connection: Connection) -> bool:
    pages, copied = checkpoint(connection)
    if copied < pages:  # Give the readers of an older moment time to finish.
        time.sleep(0.005)
        now, copied = checkpoint(connection)
        return 0 <= now < pages or copied >= pages  # A shorter log has been begun again.
    return True
