"""Records what a tool's export does to tasks, annotations and questions, and takes it back."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, bindparam, delete, select, update

from kappawatch.domain.annotations import Annotation, Changes
from kappawatch.domain.clock import to_micros
from kappawatch.domain.events import ItemDetails
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.labeling import IS_CURRENT, labels, raters
from kappawatch.store.db.tables.sources import annotations, config_histories, tasks
from kappawatch.store.imports import journal, overwrites
from kappawatch.store.imports.overwrites import Subject, SubjectValue
from kappawatch.store.labels import ids
from kappawatch.store.labels.stored_versions import LabelVersions
from kappawatch.store.labels.versions import Version, newest
from kappawatch.store.projects import questions
from kappawatch.store.tools import config_history, declarations, snapshots
from kappawatch.store.tools.config_history import ConfigHistory
from kappawatch.store.tools.records import AnnotationRecord, AnyToolRecord, TaskRecord
from kappawatch.store.tools.snapshots import Snapshot
from kappawatch.store.tools.stored_records import ToolRecords

CONFIG_HISTORY: Subject = ("config_history", "")
_ANNOTATED = LookUp(select(annotations.c.task_id), annotations.c.item_id)
_CURRENT = LookUp(select(labels.c.id).where(IS_CURRENT), labels.c.item_id)


@contextmanager
def writing(connection: Connection, project_id: int, changes: Changes) -> Iterator[None]:
    """Record that the block stores these changes, whether they come from an import or from the tool itself."""
    described = ((task.name, ItemDetails(task.url, task.text)) for task in changes.tasks if task.annotations)
    subjects = overwrites.of_items(described)
    subjects |= overwrites.of_attributes((task.name, task.attributes) for task in changes.tasks if task.attributes)
    subjects.update(("task", task.name) for task in changes.tasks)
    subjects.update(_subject(each) for task in changes.tasks for each in task.annotations)
    subjects.update(("tool_question", name) for name in changes.questions)
    subjects.update(("display_name", name) for name in changes.display_names)
    subjects.add(CONFIG_HISTORY)
    step = journal.step_of(connection)
    old_items: list[int] = []
    before = {}
    if step:
        questions.ensure(connection, project_id, changes.questions)
        old_items = _item_ids(connection, project_id, changes)
        before = {v.key: v.raw_value_id for v in LabelVersions(connection, old_items) if v.current}
    with overwrites.writing(connection, project_id, subjects, _read):
        yield
    if step:
        item_ids = _item_ids(connection, project_id, changes)
        step.item_ids.update(item_ids)
        # Every label on a new item is new, which spares a first import the comparison.
        on_new_items = _CURRENT(connection, set(item_ids).difference(old_items))
        step.counts += Counter(new=len(on_new_items))
        if old_items:
            step.counts += _count(connection, project_id, changes, LabelVersions(connection, old_items), before)


def _subject(annotation: Annotation) -> Subject:
    """Each snapshot of an annotation is a subject of its own."""
    return "annotation", f"{to_micros(annotation.created_at)} {to_micros(annotation.updated_at)} {annotation.id}"


def _item_ids(connection: Connection, project_id: int, changes: Changes) -> list[int]:
    return list(ids.known_item_ids(connection, project_id, (task.name for task in changes.tasks)).values())


def _read(connection: Connection, project_id: int, subjects: Collection[Subject]) -> dict[Subject, SubjectValue]:
    held = overwrites.read(connection, project_id, subjects)
    named = defaultdict(list)
    for kind, name in subjects:
        named[kind].append(name)
    for name, (question_id, said) in declarations.last_told(connection, project_id, named["tool_question"]).items():
        held["tool_question", name] = SubjectValue(said, question_id=question_id)
    if CONFIG_HISTORY in subjects:
        stored = select(config_histories.c.history).where(config_histories.c.project_id == project_id)
        held[CONFIG_HISTORY] = SubjectValue(connection.scalar(stored))
    its_tasks = ToolRecords(connection, project_id, tasks, TaskRecord)
    its_tasks.load("name", named["task"])
    for name in named["task"]:
        held["task", name] = SubjectValue([record.id for record in its_tasks[name]] or None)
    its_annotations = ToolRecords(connection, project_id, annotations, AnnotationRecord)
    for name, record, time in _snapshots_meant(its_annotations, named["annotation"]):
        held["annotation", name] = SubjectValue(None)
        if record:
            # A rename in this snapshot also rewrites the earlier ones.
            so_far = [snapshot for snapshot in snapshots.load(record.snapshots) if snapshot.time <= time]
            held["annotation", name] = SubjectValue([snapshots.dump(so_far), record.rater_id], rater_id=record.rater_id)
    return held


def _snapshots_meant(
    stored: ToolRecords[AnnotationRecord], subject_names: Collection[str]
) -> Iterator[tuple[str, AnnotationRecord | None, int]]:
    """Yield each name that `_subject` made, with its annotation if that is stored, and the time of its snapshot."""
    parts = {name: name.split(" ", 2) for name in subject_names}
    stored.load("name", (annotation_id for _, _, annotation_id in parts.values()))
    for name, (created_at, time, annotation_id) in parts.items():
        record = next((record for record in stored[annotation_id] if record.created_at == int(created_at)), None)
        yield name, record, int(time)


def _count(
    connection: Connection,
    project_id: int,
    changes: Changes,
    label_versions: LabelVersions,
    before: Mapping[Any, int | None],
) -> Counter[str]:
    """Count the labels of the export by what became of them."""
    exported = [_subject(each)[1] for task in changes.tasks for each in task.annotations]
    stored = ToolRecords(connection, project_id, annotations, AnnotationRecord)
    saved_at = {record.id: time for _, record, time in _snapshots_meant(stored, exported) if record}
    after = {version.key: version for version in label_versions if version.current}
    told = defaultdict(list)
    for version in label_versions:
        if version.annotation_id in saved_at and version.time <= saved_at[version.annotation_id]:
            told[version.key].append(version)
    counts: Counter[str] = Counter()
    for key, versions in told.items():
        was = before.get(key)
        now = after[key].raw_value_id if key in after else None
        if was is not None or now is not None:
            wanted = newest(versions) or max(versions, key=attrgetter("time"))
            counts.update(journal.outcomes(was, now, wanted.raw_value_id))
    return counts


def restore(connection: Connection, project_id: int, values: Mapping[Subject, Any]) -> tuple[set[int], list[Version]]:
    """Write back the snapshots and questions among the values.

    Returns the items whose labels must be derived again, and the versions that went with the snapshots.
    """
    for (kind, name), value in values.items():
        if kind == "tool_question":
            declarations.restore(connection, project_id, name, value)
    if CONFIG_HISTORY in values:
        _restore_config_history(connection, project_id, values[CONFIG_HISTORY])
    config_history.follow_declarations(connection, project_id)
    item_ids, gone = _restore_annotations(connection, project_id, values)
    return item_ids | _restore_tasks(connection, project_id, values), gone


def _restore_config_history(connection: Connection, project_id: int, text: str | None) -> None:
    earlier = ConfigHistory.model_validate_json(text) if text else ConfigHistory()
    this = config_histories.c.project_id == project_id
    if earlier.rules != config_history.load(connection, project_id).rules:
        connection.execute(update(config_histories).where(this).values(resettled_up_to=""))
    config_history.save(connection, project_id, earlier)


def _restore_annotations(
    connection: Connection, project_id: int, values: Mapping[Subject, Any]
) -> tuple[set[int], list[Version]]:
    earlier = {name: value for (kind, name), value in values.items() if kind == "annotation"}
    stored = ToolRecords(connection, project_id, annotations, AnnotationRecord)
    question_ids = {question.id for question in questions.of_project(connection, project_id).values()}
    rater_ids = set(connection.scalars(select(raters.c.id).where(raters.c.project_id == project_id)))
    item_ids = set()
    undone: set[tuple[int | None, int]] = set()
    for name, record, time in _snapshots_meant(stored, earlier):
        if record is None or record.item_id is None:
            continue
        before, rater_id = earlier[name] or ("[]", None)
        history = snapshots.load(record.snapshots)
        if rater_id in rater_ids and all(snapshot.time <= time for snapshot in history):
            record.rater_id = rater_id
        kept = _without(history, time, snapshots.load(before), question_ids)
        record.snapshots = snapshots.dump(kept)
        item_ids.add(record.item_id)
        undone.update((record.id, snapshot.time) for snapshot in history if snapshot not in kept)
    emptied = [record for record in stored if record.item_id is not None and record.snapshots == "[]"]
    for record in emptied:
        record.task_id = record.item_id = record.rater_id = None
    # One that the tool has deleted since stays known as deleted.
    removed = [record for record in emptied if record.deleted_at is None or record.superseded]
    item_ids.update(record.item_id for record in _revive(stored, removed) if record.item_id is not None)
    stored.save()
    _delete(connection, annotations, removed)

    emptied_ids = {record.id for record in emptied}
    gone = [
        version
        for version in LabelVersions(connection, item_ids)
        if version.annotation_id in emptied_ids
        or (version.import_step is not None and (version.annotation_id, version.labeled_at) in undone)
    ]
    _delete(connection, labels, gone)
    return item_ids, gone


def _without(history: list[Snapshot], time: int, before: list[Snapshot], question_ids: set[int]) -> list[Snapshot]:
    """Return the snapshots without what an import did at one time. `before` are those up to it, as they were."""
    as_it_was = {snapshot.time: snapshot for snapshot in before}
    kept = []
    for snapshot in history:
        earlier = as_it_was.get(snapshot.time)
        if earlier and (snapshot.time == time or (time in as_it_was and earlier.rewrites != snapshot.rewrites)):
            # A question may have been deleted since.
            answers = {question: value for question, value in earlier.answers.items() if question in question_ids}
            kept.append(earlier._replace(answers=answers))
        elif snapshot.time != time:
            kept.append(snapshot)
    return kept


def _restore_tasks(connection: Connection, project_id: int, values: Mapping[Subject, Any]) -> set[int]:
    """Remove the tasks that the import brought, and return the items of those that they had superseded."""
    earlier = {name: value or [] for (kind, name), value in values.items() if kind == "task"}
    stored = ToolRecords(connection, project_id, tasks, TaskRecord)
    stored.load("name", earlier)
    item_ids = ids.known_item_ids(connection, project_id, earlier)
    annotated = {task_id for (task_id,) in _ANNOTATED(connection, item_ids.values())}
    removed = [
        record
        for record in stored
        if record.id not in earlier[record.name]
        and record.id not in annotated
        and (record.deleted_at is None or record.superseded)
    ]
    revived = _revive(stored, removed)
    stored.save()
    _delete(connection, tasks, removed)
    return {item_ids[record.name] for record in revived if record.name in item_ids}


def _revive(stored: ToolRecords[AnyToolRecord], removed: Sequence[AnyToolRecord]) -> list[AnyToolRecord]:
    """Bring back the records that counted as deleted only because a removed one had taken their id."""
    removed_ids = {record.id for record in removed}
    revived = []
    for record in removed:
        others = [other for other in stored[record.name] if other.id not in removed_ids]
        latest = max(others, key=attrgetter("created_at"), default=None)
        if latest and latest.superseded and latest.created_at < record.created_at:
            latest.deleted_at, latest.superseded = None, False
            revived.append(latest)
    return revived


def _delete(connection: Connection, table: Any, rows: Sequence[Any]) -> None:
    if rows:
        connection.execute(delete(table).where(table.c.id == bindparam("row")), [{"row": row.id} for row in rows])
