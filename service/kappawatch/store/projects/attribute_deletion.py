"""Deletes an attribute from all of a project's items."""

from sqlalchemy import Connection, func, select

from kappawatch.domain.attributes import as_attribute_name
from kappawatch.domain.errors import NotFoundError
from kappawatch.domain.quoting import quoted
from kappawatch.store.db import transactions
from kappawatch.store.db.database import Database
from kappawatch.store.db.tables.journal import overwrites as saved_values
from kappawatch.store.db.tables.labeling import attributes, item_attributes
from kappawatch.store.imports import overwrites
from kappawatch.store.projects import projects
from kappawatch.store.tools import sources


def delete(database: Database, project_id: int, name: str) -> None:
    """Delete an attribute in short transactions. If this is cut off, running it again removes the rest."""
    attribute_id = select(attributes.c.id).where(attributes.c.project_id == project_id, attributes.c.name == name)
    with database.write() as connection:
        projects.lock(connection, project_id)
        if connection.scalar(attribute_id) is None:
            raise NotFoundError(f"This project has no attribute {quoted(name)}.")
        _stop_collecting(connection, project_id, name)

    # Or the undo of an import would bring earlier values back.
    prefix = overwrites.prefix_of_attribute(name)
    is_of_attribute = func.substr(saved_values.c.subject, 1, len(prefix)) == prefix
    transactions.delete_in_parts(database, saved_values, saved_values.c.project_id == project_id, is_of_attribute)

    # Each step looks the id up again, since that of an emptied attribute may be given to a new one.
    is_its_value = item_attributes.c.attribute_id == attribute_id.scalar_subquery()
    transactions.delete_in_parts(database, item_attributes, is_its_value)
    with database.write() as connection:
        projects.raise_revision(connection, project_id)


def _stop_collecting(connection: Connection, project_id: int, name: str) -> None:
    """Take the field that gives an attribute off the project's sources."""
    for source in sources.of_project(connection, project_id):
        kept = [field for field in source.attribute_fields if as_attribute_name(field) != name]
        if kept != source.attribute_fields:
            sources.change(connection, source.id, attribute_fields=kept)
