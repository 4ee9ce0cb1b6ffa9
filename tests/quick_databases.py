"""Makes the thousands of SQLite databases in a run cheap: each query is compiled once, and the schema built once."""

import sqlite3
from functools import cache

from sqlalchemy import create_engine, event
from sqlalchemy.util import LRUCache

from diceless.store import migrations, sqlite

_compiled = LRUCache(2000)


@cache
def _first():
    """Give the dialect, which is part of a compiled query's key, and a database with the schema and nothing else."""
    empty = sqlite3.connect(sqlite.MEMORY, check_same_thread=False)
    engine = create_engine("sqlite://", creator=lambda: empty)
    with engine.begin() as connection:
        migrations.bring_up_to_date(connection)
    return engine.dialect, empty


def quick_engine(url, **options):
    engine = create_engine(url, **options)
    engine.dialect, empty = _first()
    engine.update_execution_options(compiled_cache=_compiled)
    if url.database == sqlite.MEMORY:
        event.listen(engine, "connect", lambda driver, _: empty.backup(driver))
    return engine
