import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from kappawatch.domain.errors import SetupError
from kappawatch.store.db import schema
from kappawatch.store.db.database import Database
from kappawatch.store.db.tables import metadata

pytestmark = pytest.mark.both_databases


def test_the_migrations_build_exactly_the_tables_that_the_code_uses(runtime):
    with runtime.database.read() as connection:
        context = MigrationContext.configure(connection, opts={"compare_type": True})
        assert compare_metadata(context, metadata) == []


def test_a_schema_newer_than_the_code_is_refused(runtime):
    with runtime.database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    for step in (schema.prepare, schema.migrate):
        with pytest.raises(SetupError, match="newer kappawatch"):
            step(runtime.database)


def test_an_unmigrated_postgresql_names_the_command_to_run(postgres):
    database = Database(postgres.url(postgres.new_database()))
    with pytest.raises(SetupError, match="kappawatch migrate"):
        schema.prepare(database)
    schema.migrate(database)
    schema.prepare(database)
    database.close()
