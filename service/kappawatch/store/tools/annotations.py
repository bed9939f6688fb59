"""The one way by which a tool's annotations enter the store, from a webhook, an API listing or an export."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection, select

from kappawatch.domain.annotations import GOLD_RATER, Annotation, Changes, Deletion, Task, ToolQuestion
from kappawatch.domain.clock import from_micros, to_micros
from kappawatch.domain.errors import ConflictError, TooLargeError
from kappawatch.domain.events import ItemDetails
from kappawatch.store.db.tables.sources import annotations, tasks
from kappawatch.store.imports import tool_journal
from kappawatch.store.labels import ids, item_attributes
from kappawatch.store.labels.stored_versions import LabelVersions
from kappawatch.store.labels.write import ERASED_EDITOR
from kappawatch.store.projects import projects, questions, raters
from kappawatch.store.projects.questions import Question
from kappawatch.store.tools import annotation_labels, config_history, declarations, records, snapshots
from kappawatch.store.tools.annotation_values import AnnotationValues
from kappawatch.store.tools.config_history import ConfigHistory
from kappawatch.store.tools.records import AnnotationRecord, AnyToolRecord, TaskRecord
from kappawatch.store.tools.snapshots import Snapshot
from kappawatch.store.tools.stored_records import ToolRecords

# Items whose labels are derived again in one transaction. A small project need not wait for the job.
_RESETTLED_AT_ONCE = 25
_RESETTLED_BY_JOB = 100


def apply(
    connection: Connection,
    project_id: int,
    changes: Changes,
    now: datetime,
    *,
    listed_at: datetime | None = None,
    whole_tasks: bool = True,
) -> bool:
    """Store one of `Changes.slices()`, and return whether any label changed. Repeats and order do not matter.

    `listed_at` says that the tasks come from the tool's API, asked at that time. If they are `whole_tasks`, an
    annotation that we had by then and that its task no longer holds has been deleted.
    """
    projects.lock(connection, project_id)
    with tool_journal.writing(connection, project_id, changes):
        past = config_history.load(connection, project_id)
        known = declarations.declare(connection, project_id, not_deleted(connection, project_id, changes, past))
        writer = _Writer(
            connection, project_id, known, past, to_micros(now), to_micros(listed_at) if listed_at else None
        )
        touched = writer.write(changes, whole_tasks=whole_tasks)
    if touched:
        received_at = now if changes.tasks else None
        projects.raise_revision(connection, project_id, label_received_at=received_at, only_labels_of=touched)
    return bool(touched)


def not_deleted(
    connection: Connection, project_id: int, changes: Changes, past: ConfigHistory
) -> dict[str, ToolQuestion]:
    """Return the tool's questions, less those that the admin has deleted and not brought back."""
    away = set(past.deleted).difference(questions.of_project(connection, project_id)) if past.deleted else set()
    return {name: question for name, question in changes.questions.items() if name not in away}


def resettle(connection: Connection, project_id: int, now: datetime) -> None:
    """Derive again the labels of the next items that wait for it. The caller holds the lock."""
    up_to = config_history.resettled_up_to(connection, project_id)
    if up_to == "":  # a migration may have changed the history, and left its rules to be worked out
        config_history.follow_declarations(connection, project_id)
    if up_to is not None:
        settle_again(
            connection, project_id, config_history.take_items(connection, project_id, up_to, _RESETTLED_BY_JOB), now
        )


def settle_again(connection: Connection, project_id: int, item_ids: set[int], now: datetime) -> None:
    """Derive the labels of these items from their annotations. The caller holds the lock."""
    known = questions.of_project(connection, project_id)
    past = config_history.load(connection, project_id)
    writer = _Writer(connection, project_id, known, past, to_micros(now), None)
    if writer.settle(item_ids):
        projects.raise_revision(connection, project_id)


def show_raters_as(connection: Connection, project_id: int, display_names: Mapping[str, str]) -> None:
    """Give their display names to the raters who lack one. The tool's other users are not stored."""
    if not display_names:
        return
    for rater in raters.of_project(connection, project_id):
        if rater.display_name is None and rater.name in display_names:
            raters.change(connection, project_id, rater.name, {"display_name": display_names[rater.name]})


def labeled_tasks(connection: Connection, project_id: int, origin: str, before: datetime) -> list[TaskRecord]:
    """Return the tasks from one project of a tool that we had before a time, and that hold annotations."""
    with_annotations = select(annotations.c.task_id).where(
        annotations.c.project_id == project_id, annotations.c.deleted_at.is_(None)
    )
    query = select(*tasks.c["name", "created_at", "exact", "received_at", "tool_id"]).where(
        tasks.c.id.in_(with_annotations),
        tasks.c.origin == origin,
        tasks.c.deleted_at.is_(None),
        tasks.c.received_at < to_micros(before),
    )
    return [TaskRecord(**row) for row in connection.execute(query).mappings()]


def held_annotations(connection: Connection, project_id: int, origin: str, before: datetime) -> dict[str, datetime]:
    """Return when each annotation was created, by its id, of those from one project of a tool that we had by a time."""
    query = (
        select(annotations.c.name, annotations.c.created_at)
        .join(tasks, tasks.c.id == annotations.c.task_id)
        .where(
            annotations.c.project_id == project_id,
            annotations.c.deleted_at.is_(None),
            annotations.c.received_at < to_micros(before),
            tasks.c.origin == origin,
        )
    )
    return {name: from_micros(created_at) for name, created_at in connection.execute(query)}


class _Writer:
    def __init__(
        self,
        connection: Connection,
        project_id: int,
        known: Mapping[str, Question],
        history: ConfigHistory,
        now: int,
        listed_at: int | None,
    ) -> None:
        self._connection = connection
        self._project_id = project_id
        self._known = known
        self._now = now
        self._listed_at = listed_at
        self._tasks = ToolRecords(connection, project_id, tasks, TaskRecord)
        self._annotations = ToolRecords(connection, project_id, annotations, AnnotationRecord)
        self._known_items: dict[str, int | None] = {}  # by name, of those that were looked for; None if there is none
        self._new_items: set[int] = set()  # added here, so that they have no stored annotation or label
        self._sliced_anew: set[int] = set()  # the items whose attributes changed
        self._history = history
        self._values = AnnotationValues(connection, known, self._history)

    def write(self, changes: Changes, *, whole_tasks: bool) -> set[int]:
        """Store the changes, and return the ids of the questions whose labels changed."""
        history_before = self._history.model_dump()
        self._history.note_returns(self._known, self._now)
        self._tasks.load("name", (task.name for task in changes.tasks))
        with_records = [(task, self._find_or_add_task(task)) for task in changes.tasks]
        self._delete(self._tasks, TaskRecord, [each for each in changes.deletions if each.kind == "task"])
        changed_items = self._item_ids([record.name for record in self._tasks.save()])

        annotated = with_records if whole_tasks else self._without_stray_corrections(with_records)
        self._add_annotations(
            [(task, record) for task, record in annotated if task.annotations], changes.exported_after
        )
        self._delete(self._annotations, AnnotationRecord, [d for d in changes.deletions if d.kind == "annotation"])
        if whole_tasks:
            self._delete_unlisted(with_records)
        changed_items |= {record.item_id for record in self._annotations.save() if record.item_id is not None}
        show_raters_as(self._connection, self._project_id, changes.display_names)

        self._history.learn(changes, {record.origin for _, record in with_records}, listed=self._listed_at is not None)
        rules_changed = self._history.update_rules(self._known)
        if self._history.model_dump() != history_before:
            config_history.save(self._connection, self._project_id, self._history)
        if rules_changed:
            count = len(changed_items) + _RESETTLED_AT_ONCE
            changed_items |= config_history.take_items(self._connection, self._project_id, "", count)
        touched = self.settle(changed_items) if changed_items else set()
        return touched | item_attributes.questions_of(self._connection, self._sliced_anew - self._new_items)

    def _without_stray_corrections(
        self, with_records: Sequence[tuple[Task, TaskRecord]]
    ) -> list[tuple[Task, TaskRecord]]:
        """Leave out corrections of annotations that we do not hold, which would bring back an erased rater's work."""
        self._annotations.load(
            "name", (each.id for task, _ in with_records for each in task.annotations if not each.rater)
        )
        kept = []
        for task, record in with_records:
            placed = [each for each in task.annotations if each.rater or self._annotations[each.id]]
            kept.append((replace(task, annotations=placed), record))
        return kept

    def _find_or_add_task(self, task: Task) -> TaskRecord:
        if task.created_at:
            created_at = to_micros(task.created_at)
        else:
            created_at = min((to_micros(each.created_at) for each in task.annotations), default=self._now)
        record = self._find_or_add(
            self._tasks, TaskRecord(task.name, created_at, task.created_at is not None, self._now)
        )
        record.origin = task.origin or record.origin
        record.tool_id = task.tool_id or record.tool_id
        return record

    def _find_or_add(self, stored: ToolRecords[AnyToolRecord], incoming: AnyToolRecord) -> AnyToolRecord:
        record = records.find_or_add(stored[incoming.name], incoming)
        if self._listed_at is not None:
            records.confirm(stored[incoming.name], record, self._listed_at)
        return record

    def _delete(
        self, stored: ToolRecords[AnyToolRecord], kind: type[AnyToolRecord], deletions: Sequence[Deletion]
    ) -> None:
        stored.load("name", (deletion.name for deletion in deletions))
        for deletion in deletions:
            created_at = to_micros(deletion.created_at) if deletion.created_at else self._now
            deleted = kind(deletion.name, created_at, deletion.created_at is not None, self._now)
            records.delete(stored[deletion.name], deleted)

    def _add_annotations(
        self, with_records: Sequence[tuple[Task, TaskRecord]], exported_after: datetime | None
    ) -> None:
        rater_ids = self._rater_ids([annotation for task, _ in with_records for annotation in task.annotations])
        with_records = [
            (kept, record) for task, record in with_records if (kept := _only_by(rater_ids, task)).annotations
        ]
        incoming = [annotation for task, _ in with_records for annotation in task.annotations]
        self._annotations.load("name", (annotation.id for annotation in incoming))
        item_ids = self._find_or_add_items([task.name for task, _ in with_records])
        answers = iter(_coded_answers(self._connection, self._known, incoming))
        details = {}
        attributes = {}
        for task, task_record in with_records:
            if task_record.deleted_at is None and (task.url or task.text):
                details[item_ids[task.name]] = ItemDetails(task.url, task.text)
            if task_record.deleted_at is None and task.attributes:
                attributes[item_ids[task.name]] = task.attributes
            # An older export knows of no rename, any more than a webhook does.
            exported = self._history.is_latest_export(task_record.origin, exported_after)
            for each in task.annotations:
                record = self._find_or_add(
                    self._annotations, AnnotationRecord(each.id, to_micros(each.created_at), True, self._now)
                )
                editor_id = rater_ids.get(each.editor, ERASED_EDITOR) if each.editor else None
                flags = each.gold, each.copied, each.partial, each.submitted, each.has_parent
                listed = self._listed_at is not None
                new = Snapshot(to_micros(each.updated_at), next(answers), editor_id, *flags, listed)
                if each.role == "model" and listed:  # a tool may change a prediction and leave its time as it was
                    history = snapshots.replaced(snapshots.load(record.snapshots), new)
                else:
                    history = self._merged(snapshots.load(record.snapshots), new, exported=exported)
                record.snapshots = snapshots.dump(history)
                if record.task_id is None:
                    record.task_id, record.item_id = task_record.id, item_ids[task.name]
                is_latest_whole = history[-1].time == new.time and not each.partial
                if each.rater and (record.rater_id is None or is_latest_whole):
                    record.rater_id = rater_ids[each.rater]
        self._describe(details)
        with suppress(TooLargeError):  # a tool cannot correct what it sent, and its labels must not be lost
            self._sliced_anew |= item_attributes.write(self._connection, self._project_id, attributes)

    def _merged(self, stored: list[Snapshot], new: Snapshot, *, exported: bool) -> list[Snapshot]:
        if returned := [self._known[name].id for name in self._history.returned_at if name in self._known]:
            stored = snapshots.refilled(stored, new, returned)
        history = snapshots.merged(stored, new, self._values.fits, exported=exported)
        before = {snapshot.time: len(snapshot.rewrites) for snapshot in stored}
        for snapshot in history:
            for rewrite in snapshot.rewrites[before.get(snapshot.time, 0) :]:
                self._values.learn_rename(rewrite)
        return history

    def _describe(self, details: Mapping[int, ItemDetails]) -> None:
        """Store the items' links and texts where they are new, so that a reconcile without changes writes nothing."""
        changed = {item: details[item] for item in details if item in self._new_items}
        changed |= {
            item: details[item]
            for item, (_, url, text) in ids.items_by_id(self._connection, details.keys() - self._new_items).items()
            if details[item].url not in (None, url) or details[item].text not in (None, text)
        }
        ids.describe_items(self._connection, changed)

    def _rater_ids(self, incoming: Sequence[Annotation]) -> dict[str, int]:
        """Return the ids of the authors and editors by name, and add those who are new."""
        roles = {each.rater: each.role for each in incoming if each.rater and each.role != "human"}
        if any(each.gold for each in incoming):
            roles[GOLD_RATER] = "gold"
        for name, role in roles.items():
            # Only at first sight, since the admin may give them another role.
            if not raters.find(self._connection, self._project_id, name):
                with suppress(ConflictError):  # they have been erased
                    raters.change(self._connection, self._project_id, name, {"role": role})
        named = (name for each in incoming for name in (each.rater, each.editor) if name)
        return ids.rater_ids(self._connection, self._project_id, named)

    def _delete_unlisted(self, with_records: Sequence[tuple[Task, TaskRecord]]) -> None:
        if self._listed_at is None:
            return
        listed = {record.id: {annotation.id for annotation in task.annotations} for task, record in with_records}
        self._annotations.load("item_id", self._item_ids([task.name for task, _ in with_records]))
        for record in self._annotations:
            gone = record.task_id in listed and record.name not in listed[record.task_id]
            if gone and record.deleted_at is None and record.received_at < self._listed_at:
                record.deleted_at = self._now

    def settle(self, item_ids: set[int]) -> set[int]:
        old_items = item_ids - self._new_items
        self._annotations.load("item_id", old_items)
        concerned = [record for record in self._annotations if record.item_id in item_ids]
        self._tasks.load("id", {record.task_id for record in concerned} - {record.id for record in self._tasks})
        deleted_tasks = {record.id for record in self._tasks if record.deleted_at is not None}
        origins = {record.id: record.origin for record in self._tasks}
        histories = [(record, self._values.snapshots_of(record, origins.get(record.task_id))) for record in concerned]
        has_gold = any(snapshot.gold for _, history in histories for snapshot in history)
        gold = raters.find(self._connection, self._project_id, GOLD_RATER) if has_gold else None
        annotated = {record.item_id for record in concerned}
        label_versions = LabelVersions(self._connection, old_items & annotated)
        return annotation_labels.settle(label_versions, histories, deleted_tasks, gold.id if gold else None, self._now)

    def _item_ids(self, item_names: Sequence[str]) -> set[int]:
        """Return the ids of those of the items that exist. A task becomes an item only once it is annotated."""
        return set(self._find_items(item_names).values())

    def _find_items(self, names: Sequence[str]) -> dict[str, int]:
        """Return the ids of the items that exist, by name. The database is asked for each name once."""
        unasked = [name for name in names if name not in self._known_items]
        self._known_items |= dict.fromkeys(unasked) | ids.known_item_ids(self._connection, self._project_id, unasked)
        return {name: item_id for name in names if (item_id := self._known_items[name]) is not None}

    def _find_or_add_items(self, names: Sequence[str]) -> dict[str, int]:
        found = self._find_items(names)
        added = ids.add_items(self._connection, self._project_id, (name for name in names if name not in found))
        self._known_items |= added
        self._new_items.update(added.values())
        return found | added


def _only_by(rater_ids: Mapping[str, int], task: Task) -> Task:
    """Return the task without the annotations of erased raters, who have no id."""
    kept = [each for each in task.annotations if not each.rater or each.rater in rater_ids]
    return task if len(kept) == len(task.annotations) else replace(task, annotations=kept)


def _coded_answers(
    connection: Connection, known: Mapping[str, Question], incoming: Sequence[Annotation]
) -> list[dict[int, int | None]]:
    """Return each annotation's answers, as the id of the stored value by the id of the question."""
    encoded = [
        {known[name].id: _encode(known[name], value) for name, value in annotation.answers.items() if name in known}
        for annotation in incoming
    ]
    found = ids.raw_value_ids_by_question(connection, (answer for answers in encoded for answer in answers.items()))
    return [{question: found[question][text] for question, text in answers.items()} for answers in encoded]


def _encode(question: Question, value: object) -> str | None:
    """Tools send one choice as a list, whether or not several are allowed."""
    one_choice = isinstance(value, list) and len(value) == 1 and isinstance(value[0], str)
    if isinstance(value, list) and one_choice and question.declaration.scale != "multilabel":
        value = value[0]
    return None if value is None else ids.encode_raw_value(value)
