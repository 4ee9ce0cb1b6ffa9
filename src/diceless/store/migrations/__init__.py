"""Bringing a database to the current schema. Alembic is loaded only when there is something to migrate."""

from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect, select

from diceless.kit.errors import Unreadable
from diceless.store.schema import metadata

FOLDER = Path(__file__).parent
REVISIONS = sorted(path.name[:4] for path in FOLDER.glob("versions/[0-9]*.py"))

_version = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))


def revision(connection: Connection) -> str | None:
    """Give the database's revision, or None if it is empty. One that this release cannot use is refused."""
    names = inspect(connection).get_table_names()
    if _version.name not in names:
        if names:
            raise Unreadable("That database holds something other than Diceless tables. Choose another with --db.")
        return None
    found: str | None = connection.scalar(select(_version))
    if found not in REVISIONS:
        raise Unreadable(
            f"That database was written by a newer version of Diceless (schema {found}). Upgrade Diceless to open it."
        )
    return found


def upgrade(connection: Connection, to: str = "head") -> None:
    """Run the migrations."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, to)


def bring_up_to_date(connection: Connection) -> None:
    """Create or migrate the schema; the caller holds a lock. A new database is created directly, which is quicker."""
    found = revision(connection)
    if found is None:
        metadata.create_all(connection, checkfirst=False)
        _version.create(connection)
        connection.execute(_version.insert(), {"version_num": REVISIONS[-1]})
    elif found != REVISIONS[-1]:
        upgrade(connection)
