"""Opening a database, and turning its errors into ours."""

import logging
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

from sqlalchemy import (
    BindParameter,
    Connection,
    Dialect,
    Engine,
    Executable,
    Table,
    bindparam,
    exc,
    make_url,
)

from diceless.blocking import may_block
from diceless.kit.errors import DicelessError, Unavailable, Unreadable
from diceless.store import files, migrations, read_ahead, sqlite, wal

logger = logging.getLogger(__name__)

T = TypeVar("T")
Values = Mapping[str, Any] | None
"""For a statement's bound parameters."""
SOME: BindParameter[Any] = bindparam("some", expanding=True)
"""The list in a query for `Database.rows_for`."""

TIME_LIMIT_SECONDS = 10.0
"""The longest wait for a connection, for a lock, or for an answer."""
_BRIEF_SECONDS = 0.5
_POOL = {"pool_size": 12, "max_overflow": 12, "pool_use_lifo": True}
_MIGRATION_LOCK = 0xD1CE
_ROWS_AT_ONCE = 50
_BAD_URL = "That database is not a valid URL. Give a file, or postgresql://user@host/name."


class Collision(Exception):
    """A write broke a unique key, because another process wrote first. Catch up, and decide again."""


class Database:
    def __init__(self, where: str | Path) -> None:
        """Open a file or a postgresql:// URL, and make or migrate its schema."""
        self.engine = _engine(str(where))
        self.id = secrets.token_hex(8)
        """Tells this process's notifications from others'."""
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self.in_memory = self.engine.url.database == sqlite.MEMORY
        self.file = Path(self.engine.url.database or "") if self.is_sqlite and not self.in_memory else None
        self._lock = RLock() if self.in_memory else nullcontext()
        """Makes threads take turns on an in-memory database, where they all share one connection."""
        self._write_lock = RLock()
        """SQLite has one writer at a time. Threads that queue here hold no connection, and need not poll."""
        self._writer: Connection | None = None
        """Makes all writes to an SQLite file, so that it can tell when another process has written."""
        self.unscrubbed = False
        self.write_failed = False
        """Whether this process's last write failed."""
        try:
            self._prepare()
        except Exception:
            self.close()
            raise

    def _prepare(self) -> None:
        with self.reading() as connection:
            current = migrations.revision(connection) == migrations.REVISIONS[-1]
        if self.file:
            files.keep_private(self.file)  # Only now is the file known to be a Diceless database.
        if not current:
            self._migrate()
        if self.is_sqlite:
            self._use_wal()

    def _migrate(self) -> None:
        """Migrate the schema. An SQLite file is first backed up, under the same lock, so that the copy is complete."""
        backup = None
        with self.writing() as connection, self.no_time_limit(connection):
            lock = "BEGIN IMMEDIATE" if self.is_sqlite else f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
            connection.exec_driver_sql(lock)
            if self.file and (found := migrations.revision(connection)) not in (None, migrations.REVISIONS[-1]):
                backup = files.copy_beside(self.file, f"schema-{found}")
            try:
                migrations.bring_up_to_date(connection)
            except Exception:
                if backup:  # The transaction is rolled back, and each new try would leave another copy.
                    backup.unlink()
                raise
        if backup:
            logger.warning("The database has been upgraded. A copy of it as it was before is in %s", backup.absolute())

    def _use_wal(self) -> None:
        """Switch to write-ahead logging. SQLite's busy timeout does not cover that, so it is retried here."""
        for tries_left in reversed(range(100)):
            try:
                with self.reading() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                return
            except Unavailable:
                if not tries_left:
                    raise
                time.sleep(0.02)

    def reading(self) -> AbstractContextManager[Connection]:
        return self._using(self.engine.connect)

    @contextmanager
    def _using(self, connect: Callable[[], AbstractContextManager[Connection]]) -> Iterator[Connection]:
        may_block()
        try:
            with self._lock, connect() as connection:
                yield connection
        except exc.IntegrityError as error:
            raise Collision from error
        except (exc.OperationalError, exc.InterfaceError, exc.TimeoutError) as error:
            raise _unavailable(_cause(error)) from error
        except exc.DatabaseError as error:
            raise Unreadable(f"The database cannot be read ({_cause(error)}).") from error

    @contextmanager
    def writing(self, at_once: bool = False) -> Iterator[Connection]:
        """One transaction, on disk when the block ends.

        With `at_once`, it takes one round trip to PostgreSQL, but no statement's result can be read.
        """
        try:
            with self.turn_to_write() as connection, self._transaction(connection, at_once):
                yield connection
        except (Unavailable, Unreadable) as error:
            self.write_failed |= isinstance(error.__cause__, exc.SQLAlchemyError)
            raise
        self.write_failed = False

    def expect(self, *works: read_ahead.Work) -> None:
        """Have the queries of these functions share a round trip with the next one. See `read_ahead`."""
        if not self.is_sqlite and (ahead := read_ahead.current.get()):
            ahead.expect(works)

    def rows(self, query: Executable, values: Values = None) -> Sequence[Any]:
        with self.reading() as connection:
            if self.is_sqlite or not (ahead := read_ahead.current.get()):
                return connection.execute(query, values).all()
            from diceless.store import postgresql

            statement = postgresql.spelled(connection, query, values)
        return ahead.rows(statement, self._rows_of_each)

    def _rows_of_each(self, statements: Sequence[read_ahead.Statement]) -> list[Sequence[Any]]:
        from diceless.store import postgresql

        with self.reading() as connection:
            return postgresql.rows_of_each(connection, statements)

    def rows_for(self, some: Iterable[Any], query: Executable, values: Mapping[str, Any]) -> list[Any]:
        """Give the rows of a query whose parameter "some" is a list of any length."""
        parts = [partial(self.rows, query, {**values, "some": part}) for part in chunks(sorted(set(some)))]
        self.expect(*parts[1:])
        return [row for part in parts for row in part()]

    def rows_as(self, kind: Callable[..., T], query: Executable, values: Values = None) -> list[T]:
        """Give what `kind` makes of each row's columns."""
        return [kind(*row) for row in self.rows(query, values)]

    def row_as(self, kind: Callable[..., T], query: Executable, values: Values = None) -> T | None:
        """Like `rows_as`, for a query that finds one row or none."""
        return next(iter(self.rows_as(kind, query, values)), None)

    def write(self, statement: Executable, values: Values = None) -> int:
        """Run one statement as a transaction, and give how many rows it changed."""
        with self.writing() as connection:
            return connection.execute(statement, values).rowcount

    @contextmanager
    def turn_to_write(self) -> Iterator[Connection]:
        """On SQLite, the wait behind this process's writes and the wait for another's share one time limit."""
        may_block()
        start = time.monotonic()
        if self.is_sqlite and not self._write_lock.acquire(timeout=TIME_LIMIT_SECONDS):
            raise _unavailable("database is locked")
        try:
            queued = time.monotonic() - start
            left_ms = max(0, int((TIME_LIMIT_SECONDS - queued) * 1000))
            with (
                self._using(self._own_writer if self.file else self.engine.connect) as connection,
                sqlite.waiting_at_most(connection, left_ms) if self.file and queued > _BRIEF_SECONDS else nullcontext(),
            ):
                yield connection
        finally:
            if self.is_sqlite:
                self._write_lock.release()

    @contextmanager
    def _own_writer(self) -> Iterator[Connection]:
        writer = self._writer = self._writer or self.engine.connect()
        sqlite.restart_time_limit(writer)
        try:
            yield writer
        finally:
            writer.rollback()

    @contextmanager
    def _transaction(self, connection: Connection, at_once: bool) -> Iterator[None]:
        if self.is_sqlite:
            yield
        elif at_once:
            from diceless.store import postgresql

            with postgresql.pipeline(connection):
                yield
        else:
            connection.exec_driver_sql("BEGIN")
            yield
        connection.commit()

    def no_time_limit(self, connection: Connection) -> AbstractContextManager[None]:
        """For a transaction that rightly takes long, such as a migration."""
        if self.is_sqlite:
            return sqlite.no_time_limit(connection)
        from diceless.store import postgresql

        return postgresql.no_time_limit(connection)

    def scrub(self, wait_ms: int = 20) -> None:
        """Overwrite the older copies of erased rows that SQLite's write-ahead log still holds.

        A reader such as an export stands in the way. So this gives up after `wait_ms`, and is tried again when that
        reader ends, at each sweep and on closing.
        """
        self.unscrubbed = self.is_sqlite
        if self.is_sqlite:
            with suppress(DicelessError), self.reading() as connection:  # The erasure itself is saved by now.
                self.unscrubbed = not wal.empty(connection, wait_ms)

    def close(self) -> None:
        if self.unscrubbed:
            self.scrub(wait_ms=250)
        with self._write_lock:
            writer, self._writer = self._writer, None
            if writer:
                writer.close()
        self.engine.dispose()


def insert(connection: Connection, table: Table, rows: Iterable[Sequence[Any]]) -> None:
    """Add rows that hold every column, in the schema's order."""
    execute_with_values(connection, _insert(table, connection.dialect), rows)


@lru_cache(maxsize=64)
def _insert(table: Table, dialect: Dialect) -> str:
    quoted = dialect.identifier_preparer.quote
    return f"INSERT INTO {quoted(table.name)} ({', '.join(quoted(column.name) for column in table.c)}) {{values}}"


def execute_with_values(connection: Connection, statement: str, rows: Iterable[Sequence[Any]]) -> None:
    """Run a statement with these rows in place of its `{values}`, many at a time.

    Tuples cost far less than Core's dictionaries. And a driver lets go of the interpreter lock for each statement, so
    one for each row would wait for the event loop as often.
    """
    mark = "?" if connection.dialect.paramstyle == "qmark" else "%s"
    for some in chunks(rows, _ROWS_AT_ONCE):
        row = f"({','.join([mark] * len(some[0]))})"
        values = f"VALUES {','.join([row] * len(some))}"
        connection.exec_driver_sql(statement.format(values=values), tuple(chain.from_iterable(some)))


def chunks(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """Split values into as many as one statement should hold."""
    left = iter(items)
    while some := list(islice(left, size)):
        yield some


def _unavailable(cause: str) -> Unavailable:
    return Unavailable(f"The database cannot be used just now ({cause}). Try again shortly.")


def _cause(error: Exception) -> str:
    return str(getattr(error, "orig", error)).strip().split("\n")[0]


def _engine(where: str) -> Engine:
    pool = _POOL | {"pool_timeout": TIME_LIMIT_SECONDS}
    if "://" not in where:
        return sqlite.engine(where, TIME_LIMIT_SECONDS, **pool)
    try:
        url = make_url(where.encode().decode())  # Bytes that were no text fail here.
    except (exc.ArgumentError, ValueError):
        raise Unreadable(_BAD_URL) from None
    if url.get_backend_name() == "sqlite":
        return sqlite.engine(url.database or sqlite.MEMORY, TIME_LIMIT_SECONDS, **pool)
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise Unreadable(f"Diceless cannot use {url.get_backend_name()}. Give a file, or a postgresql:// URL.")
    try:
        from diceless.store import postgresql

        return postgresql.engine(url, TIME_LIMIT_SECONDS, **pool)
    except exc.ArgumentError:
        raise Unreadable(_BAD_URL) from None
    except ImportError:
        raise Unreadable("PostgreSQL needs an extra: install Diceless with [postgresql].") from None
