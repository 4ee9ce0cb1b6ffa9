"""Detects writes by other processes. A wake-up carries no data: whoever wakes reads on from their own cursor."""

from collections.abc import Callable
from contextlib import suppress
from threading import Event
from typing import Any

from diceless.kit.errors import DicelessError
from diceless.store.database import Database
from diceless.store.games.log import CHANNEL

SQLITE_POLL = 0.04
POSTGRESQL_POLL = 1.0
"""A notification is lost while the connection is down, so there is a wake-up this often in any case."""


def watch(db: Database, wake: Callable[[], None], stop: Event) -> None:
    """Call `wake` after writes, until `stop` is set. It blocks, so it needs a thread."""
    while not (stop.is_set() or db.in_memory):
        with suppress(DicelessError):
            (_poll if db.is_sqlite else _listen)(db, wake, stop)
        if not stop.wait(POSTGRESQL_POLL):
            wake()


def _poll(db: Database, wake: Callable[[], None], stop: Event) -> None:
    seen = None
    with db.reading() as connection:
        while not stop.wait(SQLITE_POLL):
            version = connection.exec_driver_sql("PRAGMA data_version").scalar()
            if version != seen:
                seen = version
                wake()


def _listen(db: Database, wake: Callable[[], None], stop: Event) -> None:
    import psycopg

    with db.reading() as connection:
        connection.exec_driver_sql(f"LISTEN {CHANNEL}")
        connection.commit()
        driver: Any = connection.connection.driver_connection
        with suppress(psycopg.Error):
            while not stop.is_set():
                wake()
                stop.wait(0.01)  # Under load, one wake-up serves many writes.
                list(driver.notifies(timeout=POSTGRESQL_POLL, stop_after=1))
        connection.invalidate()  # It must not go back to the pool still listening.
