"""Small facts that one process leaves for the others."""

from sqlalchemy import Connection, select

from kappawatch.store.db.database import upsert
from kappawatch.store.db.tables.labeling import service_facts


def get(connection: Connection, name: str) -> str | None:
    value: str | None = connection.scalar(select(service_facts.c.value).where(service_facts.c.name == name))
    return value


def put(connection: Connection, name: str, value: str) -> None:
    insert = upsert(connection, service_facts).values(name=name, value=value)
    connection.execute(insert.on_conflict_do_update(index_elements=["name"], set_={"value": value}))
