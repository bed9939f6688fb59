"""Tells which questions the changes to a project may have touched.

A change touches them all, unless it is recorded as one to the labels of certain questions and to nothing else.
"""

import json
import secrets
from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import JSON, Connection, Text, bindparam, cast, func, select
from sqlalchemy.dialects.postgresql import JSONB

from kappawatch.store.db.tables.labeling import projects

_NEW_STAMPS = bindparam("new_stamps", type_=Text)
_COUNTED = {"label_changes": projects.c.label_changes + 1}
_STAMPS = projects.c.label_stamps
# By dialect: what the statement that raises the revision also sets, for a change to labels alone.
LABEL_CHANGE: dict[str, dict[str, Any]] = {
    "sqlite": {**_COUNTED, "label_stamps": func.json_patch(_STAMPS, _NEW_STAMPS)},
    "postgresql": {**_COUNTED, "label_stamps": cast(cast(_STAMPS, JSONB).concat(cast(_NEW_STAMPS, JSONB)), JSON)},
}


class ChangeMarks(NamedTuple):
    n_general: int  # changes that may have touched any question
    label_stamps: dict[str, str]  # by question id

    def of_question(self, question_id: int) -> tuple[int, str | None]:
        """Return a value that differs after every change that may have touched the question."""
        return self.n_general, self.label_stamps.get(str(question_id))


def new_stamps(question_ids: Collection[int]) -> dict[str, str]:
    """Return the parameters of `LABEL_CHANGE`."""
    return {_NEW_STAMPS.key: json.dumps(dict.fromkeys(question_ids, secrets.token_urlsafe(8)))}


def marks(connection: Connection, project_id: int) -> ChangeMarks:
    query = select(projects.c.revision - projects.c.label_changes, _STAMPS).where(projects.c.id == project_id)
    return ChangeMarks(*connection.execute(query).one())
