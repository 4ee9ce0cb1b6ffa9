from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine, inspect

from diceless.store import migrations
from diceless.store.schema import metadata
from tests.support import Sitting


def test_the_migrations_arrive_at_the_schema(db):
    engine = create_engine(
        str(db).replace("postgresql:", "postgresql+psycopg:") if "://" in str(db) else f"sqlite:///{db}"
    )
    with engine.begin() as connection:
        migrations.upgrade(connection)
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        for table in metadata.tables.values():  # Alembic does not compare these.
            keys = inspect(connection).get_pk_constraint(table.name)["constrained_columns"]
            assert keys == table.primary_key.columns.keys()
    engine.dispose()
    assert Sitting("karma", db=db).play("gm> say: Begin.").ok


def test_the_revisions_are_those_that_alembic_knows():
    known = [script.revision for script in ScriptDirectory(str(migrations.FOLDER)).walk_revisions()]
    assert known[::-1] == migrations.REVISIONS
