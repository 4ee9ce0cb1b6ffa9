"""What is particular to PostgreSQL. It is imported only when that is used, since its driver is an extra."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import psycopg
from sqlalchemy import URL, Connection, Engine, Executable, create_engine, event, exc

from diceless.store.read_ahead import Statement

_CONNECT_SECONDS = 3
_GRACE_SECONDS = 1
"""How long after a statement's time limit the server has to say so, before its connection counts as silent."""

_END = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = %s AND backend_start <= %s"


class _LimitedConnection(psycopg.Connection[Any]):
    """Closes itself if the server goes silent. The pool then replaces it, and every connection as old."""

    seconds: float | None = None
    on_lost: Callable[[], None] | None = None

    def wait(self, gen: Any, *args: Any, **options: Any) -> Any:
        if "timeout" in options:  # It is waiting for a notification, which need never come.
            return super().wait(gen, *args, **options)
        options["timeout"] = self.seconds
        try:
            return super().wait(gen, *args, **options)
        except psycopg.OperationalError as error:
            if error.sqlstate is None and not isinstance(error, psycopg.errors.PipelineAborted):
                self.pgconn.finish()  # The error is not the server's answer, so the connection's state is unknown.
                if self.on_lost:
                    self.on_lost()
            raise


def engine(url: URL, seconds: float, **pool: Any) -> Engine:
    """Make an engine whose statements have this time limit. It is in autocommit, so a read is one round trip."""
    made = create_engine(
        url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT", hide_parameters=True, **pool
    )
    lost: set[Any] = set()
    """The server's processes whose connections went silent. One that has half a pipeline would keep its locks."""

    @event.listens_for(made, "do_connect")
    def connect(_dialect: object, _record: object, args: list[Any], options: dict[str, Any]) -> _LimitedConnection:
        options.setdefault("connect_timeout", _CONNECT_SECONDS)
        connection = _LimitedConnection.connect(*args, autocommit=True, **options)
        connection.seconds = seconds + _GRACE_SECONDS
        # A client that has gone silent must not keep its locks either.
        process = connection.execute(
            f"SELECT pg_backend_pid(), now(); SET statement_timeout = {seconds * 1000:.0f}; "
            "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3; "
            f"SET idle_in_transaction_session_timeout = {seconds * 6000:.0f}"
        ).fetchone()
        connection.on_lost = partial(lost.add, process)
        for each in list(lost):
            with suppress(psycopg.errors.InsufficientPrivilege):
                connection.execute(_END, each)
            lost.discard(each)
        return connection

    @event.listens_for(made, "do_execute")
    def hold_back(_cursor: object, sql: str, values: dict[str, Any], context: Any) -> bool:
        if keep := context.execution_options.get("instead_of_sending"):
            keep((sql, tuple(values.items())))
        return bool(keep)

    return made


def spelled(connection: Connection, query: Executable, values: Mapping[str, Any] | None) -> Statement:
    """Give what would be sent for a query. Unlike `compile`, this goes through SQLAlchemy's cache."""
    held: list[Statement] = []
    connection.execute(query, values, execution_options={"instead_of_sending": held.append})
    return held[0]


def rows_of_each(connection: Connection, statements: Sequence[Statement]) -> list[Sequence[Any]]:
    """Answer several queries in one round trip."""
    driver: Any = connection.connection.driver_connection
    with pipeline(connection):
        cursors = [driver.execute(sql, dict(values)) for sql, values in statements]
    return [each.fetchall() for each in cursors]


@contextmanager
def no_time_limit(connection: Connection) -> Iterator[None]:
    """Let the open transaction take as long as it needs."""
    driver: Any = connection.connection.driver_connection
    connection.exec_driver_sql("SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")
    usual, driver.seconds = driver.seconds, None
    try:
        yield
    finally:
        driver.seconds = usual


@contextmanager
def pipeline(connection: Connection) -> Iterator[None]:
    """Send the block's statements in one round trip, as one transaction. SQLAlchemy gives none of their results."""
    driver: Any = connection.connection.driver_connection
    try:
        with driver.pipeline() as sending:
            try:
                connection.exec_driver_sql("BEGIN")
                yield
                connection.exec_driver_sql("COMMIT")
            except exc.DBAPIError:
                with suppress(psycopg.Error):  # Each later statement fails too, which the driver would log.
                    sending.sync()
                raise
    except psycopg.Error as error:  # It came as the pipeline ended, so SQLAlchemy has not seen it.
        if driver.closed:
            connection.invalidate()
            connection.engine.dispose()
        raise exc.DBAPIError.instance(None, None, error, psycopg.Error, hide_parameters=True) from error
