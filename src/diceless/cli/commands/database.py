"""`diceless backup` and `diceless move`."""

from contextlib import closing

from diceless.api import open_service
from diceless.cli.files import whole_file
from diceless.cli.options import Db, File
from diceless.kit.errors import Refused
from diceless.kit.text.names import counted
from diceless.kit.text.sanitising import harmless
from diceless.service.service import Service
from diceless.store import bulk
from diceless.store.database import Database


def _tables(service: Service) -> str:
    """Count the tables in words. Refuse if there are none, so that a wrong --db cannot overwrite a good backup."""
    if not (count := len(service.tables())):
        raise Refused("That database holds no tables, so there is nothing to copy. Check --db.")
    return counted(count, "table")


def backup(file: File, /, *, db: Db = None) -> None:
    """Copy an SQLite database safely, also while it is in use.

    Args:
        file: The copy. To restore it, give it as --db.
    """
    with closing(open_service(db)) as service, whole_file(file, service) as draft:
        tables = _tables(service)
        bulk.back_up(service.db, draft)
    print(harmless(f"Copied {tables} to {file}."))


def move(to_url: str, /, *, db: Db = None) -> None:
    """Copy a whole installation from SQLite to an empty PostgreSQL database. Stop its servers and bots first.

    Args:
        to_url: Such as postgresql://user@host/name.
    """
    if not to_url.startswith("postgres") or "://" not in to_url:
        raise Refused("Give the new database as a URL, such as postgresql://user@host/name.")
    with closing(open_service(db)) as service:
        tables = _tables(service)
        with closing(Database(to_url)) as target:
            bulk.move(service.db, target)
    print(f"Copied {tables}, with every link and token. From now on, give that URL as --db.")
