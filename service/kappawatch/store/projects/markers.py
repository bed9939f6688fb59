"""Markers: dated notes, such as "guideline v2"."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import Connection, delete, func, insert, select, update

from kappawatch.domain import limits
from kappawatch.domain.errors import NotFoundError, TooLargeError
from kappawatch.store.db.tables.scoring import markers
from kappawatch.store.projects import projects


class Marker(BaseModel):
    id: int
    note: str = Field(examples=["guideline v2"])
    at: datetime
    starts_scoring: bool = Field(description="Labels made before the latest such marker are not scored.")
    added_by: str | None = Field(default=None, description="The token's name.")
    changed_by: str | None = Field(default=None, description="The name of the last token to set `starts_scoring`.")


def of_project(connection: Connection, project_id: int) -> list[Marker]:
    """Return the project's markers, oldest first."""
    query = select(markers).where(markers.c.project_id == project_id).order_by(markers.c.at, markers.c.id)
    return [Marker(**row._asdict()) for row in connection.execute(query)]


def add(
    connection: Connection, project_id: int, note: str, at: datetime, *, starts_scoring: bool, by: str | None = None
) -> Marker:
    projects.lock(connection, project_id)
    count = select(func.count()).where(markers.c.project_id == project_id)
    if connection.execute(count).scalar_one() >= limits.MARKERS:
        raise TooLargeError(f"A project can have at most {limits.MARKERS} markers.")
    new = insert(markers).values(project_id=project_id, note=note, at=at, starts_scoring=starts_scoring, added_by=by)
    marker = Marker(**connection.execute(new.returning(markers)).one()._asdict())
    projects.raise_revision(connection, project_id)
    return marker


def set_start(
    connection: Connection, project_id: int, marker_id: int, *, starts_scoring: bool, by: str | None = None
) -> Marker:
    projects.lock(connection, project_id)
    changed = update(markers).where(markers.c.project_id == project_id, markers.c.id == marker_id)
    row = connection.execute(changed.values(starts_scoring=starts_scoring, changed_by=by).returning(markers)).first()
    if row is None:
        raise NotFoundError(f"This project has no marker {marker_id}.")
    projects.raise_revision(connection, project_id)
    return Marker(**row._asdict())


def remove(connection: Connection, project_id: int, marker_id: int) -> None:
    set_start(connection, project_id, marker_id, starts_scoring=False)
    connection.execute(delete(markers).where(markers.c.id == marker_id))
