"""Projects: their settings, their write lock and their revision."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, RowMapping, bindparam, case, func, insert, select, update

from kappawatch.domain import clock
from kappawatch.domain.errors import InvalidInputError, NotFoundError
from kappawatch.domain.policy import Overrides
from kappawatch.store.db.database import locked_by, upsert
from kappawatch.store.db.tables.base import Timestamp
from kappawatch.store.db.tables.labeling import projects
from kappawatch.store.db.tables.scoring import recomputes
from kappawatch.store.projects.changes import LABEL_CHANGE, new_stamps

SLUG_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$"


@dataclass(frozen=True)
class Project:
    id: int
    slug: str
    title: str | None
    overrides: Overrides
    remind_hours: int | None
    revision: int
    created_at: datetime
    last_label_at: datetime | None


COLUMNS = [projects.c[field.name] for field in fields(Project)]
_EXISTS = projects.c.deleted_at.is_(None)
_PROJECTS = select(*COLUMNS).where(_EXISTS)
_BY_SLUG = _PROJECTS.where(projects.c.slug == bindparam("slug"))
_LOCK = select(projects.c.id).where(projects.c.id == bindparam("project"), _EXISTS).with_for_update(key_share=True)
_PUBLISHED = select(recomputes.c.revision).where(recomputes.c.project_id == bindparam("project")).scalar_subquery()
_RAISE_REVISION = (
    update(projects)
    .where(projects.c.id == bindparam("project"))
    .values(
        revision=projects.c.revision + 1,
        last_label_at=func.coalesce(bindparam("labeled", type_=Timestamp), projects.c.last_label_at),
        stale_since=case(
            (projects.c.revision > _PUBLISHED, projects.c.stale_since), else_=bindparam("now", type_=Timestamp)
        ),
    )
)
_RAISE_FOR_LABELS = {dialect: _RAISE_REVISION.values(more) for dialect, more in LABEL_CHANGE.items()}


def checked_slug(slug: str) -> str:
    """Return the slug, or raise `InvalidInputError` if no project can have it."""
    if not re.fullmatch(SLUG_PATTERN, slug):
        rule = "is 1 to 100 letters, digits, dots, hyphens and underscores, and starts with a letter or digit"
        raise InvalidInputError(f"A project's slug {rule}.", on_a_page=f"A short name {rule}.")
    return slug


def get(connection: Connection, slug: str) -> Project:
    """Return the project with this slug, or raise `NotFoundError`."""
    row = connection.execute(_BY_SLUG, {"slug": slug}).mappings().first()
    if row is None:
        absent = f'There is no project "{slug}".'
        raise NotFoundError(f"{absent} Create it first, with PUT /api/v1/projects/{slug}.", on_a_page=absent)
    return from_row(row)


def find_by_id(connection: Connection, project_id: int) -> Project | None:
    row = connection.execute(_PROJECTS.where(projects.c.id == project_id)).mappings().first()
    return from_row(row) if row else None


def visible_to(connection: Connection, token_project_id: int | None) -> list[Project]:
    """Return the projects that a token may see: its own, or all if it has none."""
    query = _PROJECTS.order_by(projects.c.id)
    if token_project_id is not None:
        query = query.where(projects.c.id == token_project_id)
    return [from_row(row) for row in connection.execute(query).mappings()]


def create(connection: Connection, slug: str, now: datetime) -> bool:
    """Create the project unless it exists, and return whether it is new. The slug must match `SLUG_PATTERN`."""
    new = upsert(connection, projects).values(slug=slug, overrides={}, revision=0, created_at=now)
    project_id = connection.scalar(new.on_conflict_do_nothing().returning(projects.c.id))
    if project_id is not None:
        connection.execute(insert(recomputes).values(project_id=project_id, revision=0, attempts=0))
    return project_id is not None


def change(connection: Connection, project_id: int, changes: Mapping[str, Any]) -> None:
    """Set what `changes` names of `title`, `remind_hours` and the fields of `Overrides`."""
    lock(connection, project_id)
    this = projects.c.id == project_id
    before = connection.execute(select(*projects.c["title", "remind_hours", "overrides"]).where(this)).one()._asdict()
    after = {name: changes.get(name, before[name]) for name in ("title", "remind_hours")}
    after["overrides"] = changed_overrides(before["overrides"], changes)
    if after != before:
        connection.execute(update(projects).where(this).values(after))
        raise_revision(connection, project_id)


def changed_overrides(stored: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return the overrides to store after the changes, without those that are unset."""
    merged = {name: changes.get(name, stored.get(name)) for name in Overrides.model_fields}
    return Overrides(**merged).model_dump(exclude_none=True)


def lock(connection: Connection, project_id: int) -> None:
    """Make this transaction the project's only writer, so that what it reads stays true until it commits."""
    if project_id in locked_by(connection):
        return
    if connection.scalar(_LOCK, {"project": project_id}) is None:
        raise NotFoundError("The project has been deleted.")
    locked_by(connection).add(project_id)


def raise_revision(
    connection: Connection,
    project_id: int,
    *,
    label_received_at: datetime | None = None,
    only_labels_of: Collection[int] = (),
) -> None:
    """Mark the published results as stale. Every write that changes something ends with this.

    Every question is then scored again, unless `only_labels_of` gives the ids of those whose labels alone changed.
    """
    parameters = {"project": project_id, "labeled": label_received_at, "now": clock.now()}
    if only_labels_of:
        connection.execute(_RAISE_FOR_LABELS[connection.dialect.name], parameters | new_stamps(only_labels_of))
    else:
        connection.execute(_RAISE_REVISION, parameters)


def from_row(row: RowMapping) -> Project:
    """Return the project of a row that holds `COLUMNS`, and maybe others."""
    values = {column.name: row[column] for column in COLUMNS}
    values["overrides"] = Overrides(**values["overrides"])
    return Project(**values)
