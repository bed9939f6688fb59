"""A project's raters and their roles."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlalchemy import Connection, bindparam, exists, select, update

from kappawatch.domain.anonymous import is_anonymous
from kappawatch.domain.errors import ConflictError, InvalidInputError, NotFoundError
from kappawatch.domain.events import Role
from kappawatch.domain.quoting import quoted
from kappawatch.store.db.tables.labeling import raters
from kappawatch.store.imports import journal, overwrites
from kappawatch.store.labels import ids
from kappawatch.store.projects import erasure, projects


@dataclass(frozen=True)
class Rater:
    id: int
    name: str
    display_name: str | None = None
    role: Role = "human"
    excluded: bool = False
    team: str | None = None

    @property
    def shown(self) -> str:
        """What people call the rater: the email of a tool's user, say, where `name` is a number."""
        return self.display_name or self.name


_IMPORTED: tuple[overwrites.OverwriteKind, ...] = ("role", "display_name", "team")
_RATERS = select(*raters.c["id", "name", "display_name", "role", "excluded", "team"])
_BY_NAME = _RATERS.where(raters.c.project_id == bindparam("project"), raters.c.name == bindparam("name"))


def of_project(connection: Connection, project_id: int) -> list[Rater]:
    """Return the project's raters in the order of their names."""
    rows = connection.execute(_RATERS.where(raters.c.project_id == project_id))
    return sorted((Rater(*row) for row in rows), key=lambda rater: rater.name)


def find(connection: Connection, project_id: int, name: str) -> Rater | None:
    row = connection.execute(_BY_NAME, {"project": project_id, "name": name}).first()
    return Rater(*row) if row else None


def erased_among(connection: Connection, project_id: int, given: Collection[str]) -> set[str]:
    """Return the names whose labels are dropped: erased ones, unless a rater has exactly that name."""
    return {
        name for name in erasure.erased_among(connection, project_id, given) if not find(connection, project_id, name)
    }


def put(connection: Connection, project_id: int, name: str, *, readmit: bool = False, **changes: Any) -> Rater:
    """Change a rater as `change` does, and return them. `readmit` first lifts an erasure of their name."""
    projects.lock(connection, project_id)
    if readmit:
        erasure.readmit(connection, project_id, name)
    return change(connection, project_id, name, changes)


def put_in_team(connection: Connection, project_id: int, called: Collection[str], team: str) -> None:
    """Give a team to the raters with these names or display names. Raise `NotFoundError` for one who is unknown."""
    projects.lock(connection, project_id)
    known = of_project(connection, project_id)
    name_of = {rater.shown: rater.name for rater in known} | {rater.name: rater.name for rater in known}
    if unknown := [each for each in called if each not in name_of]:
        raise NotFoundError(f"This project has no rater {quoted(unknown[0])}. Nothing was changed.")
    for each in called:
        change(connection, project_id, name_of[each], {"team": team})


def keep(connection: Connection, project_id: int, called: str) -> Rater:
    """Return the one rater with this name or else display name. From then on no undo of an import removes them."""
    projects.lock(connection, project_id)
    known = [rater for rater in of_project(connection, project_id) if not is_anonymous(rater.name)]
    found = [rater for rater in known if rater.name == called] or [rater for rater in known if rater.shown == called]
    if not found:
        raise InvalidInputError(f"This project has no rater {quoted(called)}.")
    if len(found) > 1:
        raise InvalidInputError(f"Several raters are shown as {quoted(called)}. Give the name that their labels have.")
    return change(connection, project_id, found[0].name, {})


def has_teams(connection: Connection, project_id: int) -> bool:
    in_a_team = exists().where(raters.c.project_id == project_id, raters.c.team.is_not(None))
    return connection.execute(select(in_a_team)).scalar_one()


def change(connection: Connection, project_id: int, name: str, changes: Mapping[str, Any]) -> Rater:
    """Set what `changes` names of `role`, `excluded`, `display_name` and `team`, and return the rater, new or not."""
    projects.lock(connection, project_id)
    rater_id = ids.rater_ids(connection, project_id, [name]).get(name)
    if rater_id is None:
        erased = f'The rater "{name}" has been erased.'
        raise ConflictError(f"{erased} To take their labels again, PUT them with `readmit`.", on_a_page=erased)
    this = raters.c.id == rater_id
    before = Rater(*connection.execute(_RATERS.where(this)).one())
    after = replace(before, **changes)
    if not journal.step_of(connection):  # then no undo of an import takes this back
        connection.execute(update(raters).where(this).values(imported_by=None))
        overwrites.keep(connection, project_id, [(kind, name) for kind in _IMPORTED if kind in changes])
    if after != before:
        connection.execute(update(raters).where(this).values(asdict(after)))
        projects.raise_revision(connection, project_id)
    return after
