from types import SimpleNamespace

import pytest

from diceless.kit.errors import Unavailable
from diceless.store import bulk, database
from diceless.store.database import Database

COUNTING = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 500000) SELECT max(i) FROM n"


def test_a_long_query_of_sqlite_is_stopped_but_an_export_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "TIME_LIMIT_SECONDS", 1e-6)
    db = Database(tmp_path / "a.db")
    with bulk.consistent_read(db) as connection:
        assert connection.exec_driver_sql(COUNTING).scalar() == 500_000
    with pytest.raises(Unavailable, match="interrupted"), db.reading() as connection:
        connection.exec_driver_sql(COUNTING)
    with db.reading() as connection:
        assert connection.exec_driver_sql("SELECT 1").scalar() == 1
    db.close()


def test_the_time_in_the_queue_counts_towards_a_writes_wait_for_the_lock(tmp_path, monkeypatch):
    """Or a write behind another would wait twice as long, which is longer than a page waits for its answer."""
    db = Database(tmp_path / "a.db")
    for queued, left_ms in ((7, 3000), (11, 0), (0, 10_000)):
        monkeypatch.setattr(database, "time", SimpleNamespace(monotonic=iter((0, queued)).__next__))
        with db.writing() as connection:
            assert connection.exec_driver_sql("PRAGMA busy_timeout").scalar() == left_ms
    db.close()
