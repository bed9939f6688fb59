"""Brings a database's schema up to date, and refuses one that this version cannot use."""

from importlib.resources import files

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select

from kappawatch.domain.errors import SetupError
from kappawatch.store.db.database import Database

_MIGRATION_LOCK = 0x6B61707061


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(files("kappawatch_migrations")).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    """Run the missing migrations in one transaction. Processes that start together wait for each other."""
    with database.write() as connection:
        if not database.is_sqlite:
            connection.exec_driver_sql("SET LOCAL lock_timeout = '60s'")
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        if not _is_current(connection):
            command.upgrade(alembic_config(connection), "head")


def prepare(database: Database) -> None:
    """Make the database fit to use: migrate SQLite, but only check PostgreSQL, which others may share."""
    with database.read() as connection:
        if _is_current(connection):
            return
    if not database.is_sqlite:
        raise SetupError("The database's schema is missing or out of date. Run `kappawatch migrate` first.")
    migrate(database)


def _is_current(connection: Connection) -> bool:
    scripts = ScriptDirectory.from_config(alembic_config(connection))
    stored = MigrationContext.configure(connection).get_current_revision()
    if stored and stored not in {script.revision for script in scripts.walk_revisions()}:
        raise SetupError(f"The database was written by a newer kappawatch (schema {stored}). Upgrade kappawatch.")
    return stored == scripts.get_current_head()
