"""What is particular to SQLite."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, StaticPool, create_engine, event

from diceless.kit.errors import Unreadable

MEMORY = ":memory:"
_STEPS_BETWEEN_CHECKS = 500_000
"""Each check takes the interpreter lock, so there are only some hundred a second."""
_PRAGMAS = ("foreign_keys=ON", "synchronous=FULL", "fullfsync=ON", "secure_delete=ON", "wal_autocheckpoint=4000")


def engine(file: str, seconds: float, **pool: Any) -> Engine:
    """Make an engine for a file, which is created if need be. `seconds` limits a wait for a lock, and a query."""
    if file == MEMORY:
        pool = {"poolclass": StaticPool}
    else:
        file = str(_created(file))
    arguments = {"timeout": seconds, "check_same_thread": False, "cached_statements": 256}
    made = create_engine(URL.create("sqlite", database=file), connect_args=arguments, hide_parameters=True, **pool)
    event.listen(made, "connect", _set_pragmas)
    event.listen(made, "connect", lambda driver, record: record.info.update(limit=_TimeLimit(driver, seconds)))
    event.listen(made, "checkout", lambda _driver, record, _proxy: record.info["limit"].restart())
    return made


class _TimeLimit:
    """Interrupts a connection that has been working for too long since it was taken from the pool."""

    def __init__(self, driver: Any, seconds: float) -> None:
        self.seconds = seconds
        self._since: float | None = None
        driver.set_progress_handler(self._is_over, _STEPS_BETWEEN_CHECKS)

    def restart(self) -> None:
        self._since = None

    def _is_over(self) -> bool:
        """The time counts from the first check, so that a wait for the write lock is not counted twice."""
        self._since = self._since or time.monotonic()
        return time.monotonic() - self._since > self.seconds


def restart_time_limit(connection: Connection) -> None:
    connection.info["limit"].restart()


@contextmanager
def no_time_limit(connection: Connection) -> Iterator[None]:
    limit = connection.info["limit"]
    before, limit.seconds = limit.seconds, float("inf")
    try:
        yield
    finally:
        limit.seconds = before
        limit.restart()


@contextmanager
def waiting_at_most(connection: Connection, ms: int) -> Iterator[None]:
    """Shorten the wait for another process's lock."""
    usual = connection.exec_driver_sql("PRAGMA busy_timeout").scalar()
    connection.exec_driver_sql(f"PRAGMA busy_timeout={ms}")
    try:
        yield
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout={usual}")


def _created(file: str) -> Path:
    try:
        path = Path(file).expanduser()
        if path.is_dir():
            raise Unreadable(f"{path} is a folder. Give a file as the database, such as {path / 'diceless.db'}.")
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)  # It holds everyone's secrets.
    except OSError as error:
        raise Unreadable(f"Cannot create the database {file}: {error.strerror}.") from None
    except RuntimeError:
        raise Unreadable(f"Cannot create the database {file}: there is no such home folder.") from None
    return path


def _set_pragmas(connection: Any, _: object) -> None:
    with closing(connection.cursor()) as cursor:
        for pragma in _PRAGMAS:
            cursor.execute(f"PRAGMA {pragma}")
