"""Takes an import back, in short transactions that can be taken up again."""

from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import Connection, Row, delete, select, update

from kappawatch.domain import clock
from kappawatch.store.db.database import UNAVAILABLE, Database
from kappawatch.store.db.tables.journal import import_repeats, import_steps
from kappawatch.store.db.tables.scoring import history
from kappawatch.store.db.transactions import Pace, delete_in_parts, short_transaction
from kappawatch.store.imports import imports, journal, leftovers, overwrites, tool_journal
from kappawatch.store.labels.stored_versions import LabelVersions
from kappawatch.store.labels.versions import LabelKey, Version
from kappawatch.store.projects import projects, questions
from kappawatch.store.results import recomputes
from kappawatch.store.tools import annotations

# Past scores cannot be computed again, so the undo of an old import must not take months of them along.
_MOST_HISTORY_REMOVED = timedelta(days=1)


class Undone(BaseModel):
    id: int
    name: str = Field(examples=["labels.csv"])
    removed: int = Field(description="Labels that only this import had brought.", examples=[1776])
    restored: int = Field(description="Labels that have their earlier value again.", examples=[12])
    declarations: list[str] = Field(description="The questions whose declaration was restored.")
    roles: list[str] = Field(description="The raters whose role was restored.")
    removed_raters: list[str]
    removed_questions: list[str]


def undo(database: Database, project_id: int, import_id: int, by: str | None) -> Undone:
    """Undo an import, or the rest of one. Meanwhile the project is stale and is not scored."""
    with database.write() as connection:
        record = imports.begin_undo(connection, project_id, import_id, clock.now(), by)
        recomputes.void_running(connection, project_id)
    work = _Undo(project_id, import_id)
    work.affects_all = record.state == "partly undone"  # what the first attempt changed is no longer known
    try:
        while work.has_steps:
            with short_transaction(database, project_id) as connection:
                work.undo_a_part(connection)
        raters, gone_questions = leftovers.remove(database, project_id, import_id)
        if clock.now() - record.started_at <= _MOST_HISTORY_REMOVED:
            _remove_history(database, project_id, work, since=record.started_at)
        with database.write() as connection:
            imports.finish_undo(connection, project_id, import_id, clock.now())
    except BaseException:
        with suppress(*UNAVAILABLE), database.write() as connection:
            imports.abandon(connection, import_id, clock.now())
        raise
    return Undone(
        id=import_id,
        name=record.name,
        removed=work.counts["removed"],
        restored=work.counts["new"] + work.counts["changed"],
        declarations=sorted(work.declarations.difference(gone_questions)),
        roles=sorted(work.roles.difference(raters)),
        removed_raters=raters,
        removed_questions=gone_questions,
    )


def _remove_history(database: Database, project_id: int, work: "_Undo", *, since: datetime) -> None:
    """Remove the past scores that rested on the import."""
    with database.read() as connection:
        known = questions.of_project(connection, project_id)
    for name, question in known.items():
        if work.affects_all or question.id in work.question_ids or name in work.declarations:
            delete_in_parts(database, history, history.c.question_id == question.id, history.c.computed_at >= since)


class _Undo:
    """Works through an import's steps from the last to the first, and keeps count."""

    def __init__(self, project_id: int, import_id: int) -> None:
        self._project_id = project_id
        self._import_id = import_id
        self._overwrites_pace, self._items_pace = Pace(), Pace()
        self.has_steps = True
        self.counts: Counter[str] = Counter()
        self.question_ids: set[int] = set()  # whose labels changed
        self.declarations: set[str] = set()
        self.roles: set[str] = set()
        self.affects_all = False

    def undo_a_part(self, connection: Connection) -> None:
        """Do as much as one short transaction takes."""
        imports.note_alive(connection, self._import_id, clock.now())
        own = select(import_steps).where(import_steps.c.import_id == self._import_id)
        step = connection.execute(own.order_by(import_steps.c.id.desc()).limit(1)).first()
        if step is None:
            self.has_steps = False
            return
        with journal.within(connection, journal.Step(step.id)):
            if not self._restore_overwritten(connection, step.id):
                self._remove_labels(connection, step)
        projects.raise_revision(connection, self._project_id)

    def _restore_overwritten(self, connection: Connection, step_id: int) -> bool:
        """Restore some of the values that a step wrote over, and return whether it had any left."""
        with self._overwrites_pace.timed() as most:
            values = overwrites.take_back(connection, self._project_id, step_id, most)
            if values is None:
                return False
            declared = questions.of_project(connection, self._project_id)
            overwrites.restore(connection, self._project_id, values)
            item_ids, gone = tool_journal.restore(connection, self._project_id, values)
            before = _values([*LabelVersions(connection, item_ids), *gone])
            annotations.settle_again(connection, self._project_id, item_ids, clock.now())
            self._count(before, _values(list(LabelVersions(connection, item_ids))))
        now_declared = questions.of_project(connection, self._project_id)
        self.declarations.update(name for name in declared if declared[name] != now_declared[name])
        self.roles.update(name for kind, name in values if kind == "role")
        self.affects_all = self.affects_all or bool(self.roles)
        return True

    def _remove_labels(self, connection: Connection, step: Row[Any]) -> None:
        with self._items_pace.timed() as most:
            item_ids = journal.from_runs(step.item_runs)
            some, rest = item_ids[:most], item_ids[most:]
            label_versions = LabelVersions(connection, some)
            before = _values(list(label_versions))
            own = {v.id: v for v in label_versions if v.id and v.import_step == step.id and v.annotation_id is None}
            for label_id, (later_step, file) in journal.pass_to_repeating_steps(connection, step.id, set(own)).items():
                label_versions.hand_over(own.pop(label_id), later_step, file)
            label_versions.remove(list(own.values()), dict(step.made_at))
            label_versions.save()
            self._count(before, _values(list(label_versions)))
            leftovers.remove_items(
                connection, self._project_id, set(some) - {version.item_id for version in label_versions}
            )
        this = import_steps.c.id == step.id
        if rest:
            connection.execute(update(import_steps).where(this).values(item_runs=journal.as_runs(rest)))
        else:
            connection.execute(delete(import_repeats).where(import_repeats.c.of_step == step.id))
            connection.execute(delete(import_steps).where(this))

    def _count(self, before: dict[LabelKey, int | None], after: dict[LabelKey, int | None]) -> None:
        for key in before.keys() | after.keys():
            if before.get(key) != after.get(key):
                self.counts.update(journal.outcomes(before.get(key), after.get(key), None))
                self.question_ids.add(key[0])


def _values(versions: list[Version]) -> dict[LabelKey, int | None]:
    """Return the raw value's id of each current label."""
    return {version.key: version.raw_value_id for version in versions if version.current}
