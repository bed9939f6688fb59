"""Alembic's entry point. `kappawatch.store.db.schema` hands it a connection with a transaction open."""

from alembic import context

from kappawatch.store.db.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, transactional_ddl=True)
with context.begin_transaction():
    context.run_migrations()
