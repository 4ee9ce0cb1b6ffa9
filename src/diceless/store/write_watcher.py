"""Detects writes by other processes. A wake-up carries no data: whoever wakes reads on from their own cursor."""

import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event
from typing import Any

from sqlalchemy import Connection

from diceless.kit.errors import DicelessError
from diceless.store.database import Database

SQLITE_POLL = 0.04
_CHANNEL = "diceless"
_RETRY_SECONDS = 1.0
_PING_SECONDS = 10.0


def notify(connection: Connection, known_to: Database | None = None) -> None:
    """Wake the watchers once this transaction is saved. For a command, give the database that saves it."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"NOTIFY {_CHANNEL}, '{known_to.id if known_to else ''}'")
    elif not known_to:
        connection.info[_CHANNEL] = True


def watch(db: Database, wake: Callable[[bool], None], stop: Event) -> None:
    """Call `wake` after writes, until `stop` is set, saying whether one may be a sign-out. It needs a thread.

    Writes are missed while the connection is down, so the caller must also look for them from time to time.
    """
    while not (stop.is_set() or db.in_memory):
        with suppress(DicelessError):
            (_poll if db.is_sqlite else _listen)(db, wake, stop)
        stop.wait(_RETRY_SECONDS)


def _poll(db: Database, wake: Callable[[bool], None], stop: Event) -> None:
    """A connection's `data_version` changes only with the writes of others, so our own commands wake nobody."""
    seen = None
    while not stop.wait(SQLITE_POLL):
        with db.turn_to_write() as connection:
            version = connection.exec_driver_sql("PRAGMA data_version").scalar()
            notified = connection.info.pop(_CHANNEL, False)
        if notified or version != seen:
            seen = version
            wake(True)


def _listen(db: Database, wake: Callable[[bool], None], stop: Event) -> None:
    import psycopg

    with db.reading() as connection:
        driver: Any = connection.connection.driver_connection
        with suppress(psycopg.Error):
            while not stop.is_set():
                driver.execute(f"LISTEN {_CHANNEL}")  # Saying it again shows whether the connection has gone silent.
                wake(True)
                until = time.monotonic() + _PING_SECONDS
                while time.monotonic() < until and not stop.is_set():
                    heard = list(driver.notifies(timeout=_RETRY_SECONDS / 4, stop_after=1))
                    if any(each.payload != db.id for each in heard):
                        wake(any(not each.payload for each in heard))
                    stop.wait(0.005)  # Under load, one wake-up serves many writes.
        connection.invalidate()  # It must not go back to the pool still listening.
