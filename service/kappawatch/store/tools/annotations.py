"""The one way by which a tool's annotations enter the store, from a webhook, an API listing or an export."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection, select

from kappawatch.domain.annotations import GOLD_RATER, Annotation, Changes, Deletion, Task, ToolQuestion
from kappawatch.domain.errors import ConflictError
from kappawatch.store.db.tables.base import to_micros
from kappawatch.store.db.tables.sources import annotations, tasks
from kappawatch.store.imports import tool_journal
from kappawatch.store.labels import names
from kappawatch.store.labels.labels import ERASED_EDITOR
from kappawatch.store.projects import projects, questions, raters
from kappawatch.store.projects.questions import Question
from kappawatch.store.tools import annotation_labels, config_history, declarations, records, snapshots
from kappawatch.store.tools.annotation_values import AnnotationValues
from kappawatch.store.tools.config_history import ConfigHistory
from kappawatch.store.tools.records import AnnotationLife, L, TaskLife
from kappawatch.store.tools.snapshots import Snapshot
from kappawatch.store.tools.stored_records import Register

# Items whose labels are derived again in one transaction. A small project need not wait for the job.
_RESETTLED_AT_ONCE = 25
_RESETTLED_BY_JOB = 100


def apply(
    connection: Connection, project_id: int, changes: Changes, now: datetime, *, listed_at: datetime | None = None
) -> bool:
    """Stores one of `Changes.slices()`, and says whether any label changed. Repeats and order do not matter.

    `listed_at` says that the tasks come whole from the tool's API, asked at that time. Then an annotation that we had
    by then and that its task no longer holds has been deleted.
    """
    projects.lock(connection, project_id)
    with tool_journal.writing(connection, project_id, changes):
        past = config_history.load(connection, project_id)
        known = declarations.declare(connection, project_id, _not_deleted(connection, project_id, changes, past))
        writer = _Writer(
            connection, project_id, known, past, to_micros(now), to_micros(listed_at) if listed_at else None
        )
        changed = writer.write(changes)
    if changed:
        projects.raise_revision(connection, project_id, label_received_at=now if changes.tasks else None)
    return changed


def _not_deleted(
    connection: Connection, project_id: int, changes: Changes, past: ConfigHistory
) -> dict[str, ToolQuestion]:
    """Return the tool's questions, less those that the admin has deleted and not brought back."""
    away = set(past.deleted).difference(questions.of_project(connection, project_id)) if past.deleted else set()
    return {name: question for name, question in changes.questions.items() if name not in away}


def resettle(connection: Connection, project_id: int, now: datetime) -> None:
    """Derive again the labels of the next items that wait for it. The caller holds the lock."""
    up_to = config_history.resettled_up_to(connection, project_id)
    if up_to is not None:
        settle_again(
            connection, project_id, config_history.take_items(connection, project_id, up_to, _RESETTLED_BY_JOB), now
        )


def settle_again(connection: Connection, project_id: int, item_ids: set[int], now: datetime) -> None:
    """Derive the labels of these items from their annotations. The caller holds the lock."""
    known, past = questions.of_project(connection, project_id), config_history.load(connection, project_id)
    writer = _Writer(connection, project_id, known, past, to_micros(now), None)
    if writer.settle(item_ids):
        projects.raise_revision(connection, project_id)


def show_raters_as(connection: Connection, project_id: int, display_names: Mapping[str, str]) -> None:
    """Names those who are raters here. The tool's other users are none of our business."""
    for rater in raters.of_project(connection, project_id) if display_names else ():
        if rater.display_name is None and rater.name in display_names:
            raters.change(connection, project_id, rater.name, {"display_name": display_names[rater.name]})


def labeled_tasks(connection: Connection, project_id: int, origin: str, before: datetime) -> list[TaskLife]:
    """The tasks from one project of a tool that we had before a time, and that hold annotations."""
    with_annotations = select(annotations.c.task_id).where(
        annotations.c.project_id == project_id, annotations.c.deleted_at.is_(None)
    )
    query = select(*tasks.c["name", "created_at", "exact", "received_at", "tool_id"]).where(
        tasks.c.id.in_(with_annotations),
        tasks.c.origin == origin,
        tasks.c.deleted_at.is_(None),
        tasks.c.received_at < to_micros(before),
    )
    return [TaskLife(**row) for row in connection.execute(query).mappings()]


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
        self._tasks = Register(connection, project_id, tasks, TaskLife)
        self._annotations = Register(connection, project_id, annotations, AnnotationLife)
        self._history = history
        self._values = AnnotationValues(connection, known, self._history)

    def write(self, changes: Changes) -> bool:
        history_before = self._history.model_dump()
        self._history.note_returns(self._known, self._now)
        self._tasks.load("name", (task.name for task in changes.tasks))
        met = [(task, self._meet_task(task)) for task in changes.tasks]
        self._delete(self._tasks, TaskLife, [each for each in changes.deletions if each.kind == "task"])
        changed_items = self._item_ids([life.name for life in self._tasks.save()])

        self._add_annotations([(task, life) for task, life in met if task.annotations], exported=changes.exported)
        self._delete(self._annotations, AnnotationLife, [d for d in changes.deletions if d.kind == "annotation"])
        self._delete_unlisted(met)
        changed_items |= {life.item_id for life in self._annotations.save() if life.item_id is not None}
        show_raters_as(self._connection, self._project_id, changes.display_names)

        self._history.learn(changes, {life.origin for _, life in met}, listed=self._listed_at is not None)
        rules_changed = self._history.update_rules(self._known)
        if self._history.model_dump() != history_before:
            config_history.save(self._connection, self._project_id, self._history)
        if rules_changed:
            count = len(changed_items) + _RESETTLED_AT_ONCE
            changed_items |= config_history.take_items(self._connection, self._project_id, "", count)
        return bool(changed_items) and self.settle(changed_items)

    def _meet_task(self, task: Task) -> TaskLife:
        if task.created_at:
            created_at = to_micros(task.created_at)
        else:
            created_at = min((to_micros(each.created_at) for each in task.annotations), default=self._now)
        life = self._meet(self._tasks, TaskLife(task.name, created_at, task.created_at is not None, self._now))
        life.origin, life.tool_id = task.origin or life.origin, task.tool_id or life.tool_id
        return life

    def _meet(self, register: Register[L], met: L) -> L:
        life = records.meet(register[met.name], met)
        if self._listed_at is not None:
            records.confirm(register[met.name], life, self._listed_at)
        return life

    def _delete(self, register: Register[L], kind: type[L], deletions: Sequence[Deletion]) -> None:
        register.load("name", (deletion.name for deletion in deletions))
        for deletion in deletions:
            created_at = to_micros(deletion.created_at) if deletion.created_at else self._now
            deleted = kind(deletion.name, created_at, deletion.created_at is not None, self._now)
            records.delete(register[deletion.name], deleted)

    def _add_annotations(self, met: Sequence[tuple[Task, TaskLife]], *, exported: bool) -> None:
        rater_ids = self._rater_ids([annotation for task, _ in met for annotation in task.annotations])
        met = [(kept, life) for task, life in met if (kept := _only_by(rater_ids, task)).annotations]
        incoming = [annotation for task, _ in met for annotation in task.annotations]
        self._annotations.load("name", (annotation.id for annotation in incoming))
        item_ids = names.item_ids(self._connection, self._project_id, (task.name for task, _ in met))
        answers = iter(_coded_answers(self._connection, self._known, incoming))
        details = {}
        for task, task_life in met:
            if task_life.deleted_at is None and (task.url or task.text):
                details[item_ids[task.name]] = task.url, task.text
            for each in task.annotations:
                life = self._meet(
                    self._annotations, AnnotationLife(each.id, to_micros(each.created_at), True, self._now)
                )
                editor_id = rater_ids.get(each.editor, ERASED_EDITOR) if each.editor else None
                flags = each.gold, each.copied, each.partial, each.submitted, each.has_parent
                listed = self._listed_at is not None
                new = Snapshot(to_micros(each.updated_at), next(answers), editor_id, *flags, listed)
                if each.role == "model" and listed:  # a tool may change a prediction and leave its time as it was
                    history = snapshots.replaced(snapshots.load(life.snapshots), new)
                else:
                    history = self._merged(snapshots.load(life.snapshots), new, exported=exported)
                life.snapshots = snapshots.dump(history)
                if life.task_id is None:
                    life.task_id, life.item_id = task_life.id, item_ids[task.name]
                if each.rater and (life.rater_id is None or (history[-1].time == new.time and not each.partial)):
                    life.rater_id = rater_ids[each.rater]
        self._describe(details)

    def _merged(self, stored: list[Snapshot], new: Snapshot, *, exported: bool) -> list[Snapshot]:
        if returned := [self._known[name].id for name in self._history.returned_at if name in self._known]:
            stored = snapshots.refilled(stored, new, returned)
        history = snapshots.merged(stored, new, self._values.fits, exported=exported)
        before = {snapshot.time: len(snapshot.rewrites) for snapshot in stored}
        for snapshot in history:
            for rewrite in snapshot.rewrites[before.get(snapshot.time, 0) :]:
                self._values.learn_rename(rewrite)
        return history

    def _describe(self, details: Mapping[int, tuple[str | None, str | None]]) -> None:
        """Only where they are new, so that a reconcile without news writes nothing."""
        news = {
            item: details[item]
            for item, (_, url, text) in names.items_by_id(self._connection, details).items()
            if details[item][0] not in (None, url) or details[item][1] not in (None, text)
        }
        names.describe_items(self._connection, news)

    def _rater_ids(self, incoming: Sequence[Annotation]) -> dict[str, int]:
        roles = {each.rater: "model" for each in incoming if each.rater and each.role == "model"}
        if any(each.gold for each in incoming):
            roles[GOLD_RATER] = "gold"
        for name, role in roles.items():
            # Only at first sight, since the admin may give them another role.
            if not raters.find(self._connection, self._project_id, name):
                with suppress(ConflictError):  # they have been erased
                    raters.change(self._connection, self._project_id, name, {"role": role})
        named = (name for each in incoming for name in (each.rater, each.editor) if name)
        return names.rater_ids(self._connection, self._project_id, named)

    def _delete_unlisted(self, met: Sequence[tuple[Task, TaskLife]]) -> None:
        if self._listed_at is None:
            return
        listed = {life.id: {annotation.id for annotation in task.annotations} for task, life in met}
        self._annotations.load("item_id", self._item_ids([task.name for task, _ in met]))
        for life in self._annotations:
            gone = life.task_id in listed and life.name not in listed[life.task_id]
            if gone and life.deleted_at is None and life.received_at < self._listed_at:
                life.deleted_at = self._now

    def settle(self, item_ids: set[int]) -> bool:
        self._annotations.load("item_id", item_ids)
        concerned = [life for life in self._annotations if life.item_id in item_ids]
        self._tasks.load("id", {life.task_id for life in concerned} - {life.id for life in self._tasks})
        deleted_tasks = {life.id for life in self._tasks if life.deleted_at is not None}
        gold = raters.find(self._connection, self._project_id, GOLD_RATER)
        origins = {life.id: life.origin for life in self._tasks}
        histories = [(life, self._values.snapshots_of(life, origins.get(life.task_id))) for life in concerned]
        return annotation_labels.settle(
            self._connection, histories, deleted_tasks, gold.id if gold else None, self._now
        )

    def _item_ids(self, item_names: Sequence[str]) -> set[int]:
        """Of those that exist: a task becomes an item only once it is annotated."""
        return set(names.known_item_ids(self._connection, self._project_id, item_names).values())


def _only_by(rater_ids: Mapping[str, int], task: Task) -> Task:
    """The task without the annotations of erased raters, who have no id."""
    kept = [each for each in task.annotations if not each.rater or each.rater in rater_ids]
    return task if len(kept) == len(task.annotations) else replace(task, annotations=kept)


def _coded_answers(
    connection: Connection, known: Mapping[str, Question], incoming: Sequence[Annotation]
) -> list[dict[int, int | None]]:
    """Each annotation's answers, as the spelling's id by the question's."""
    spelled = [
        {known[name].id: _spell(known[name], value) for name, value in annotation.answers.items() if name in known}
        for annotation in incoming
    ]
    by_question = defaultdict(list)
    for answers in spelled:
        for question_id, text in answers.items():
            if text is not None:
                by_question[question_id].append(text)
    ids = {question: names.spelling_ids(connection, question, texts) for question, texts in by_question.items()}
    return [
        {question: None if text is None else ids[question][text] for question, text in answers.items()}
        for answers in spelled
    ]


def _spell(question: Question, value: object) -> str | None:
    """Tools send one choice as a list, whether or not several are allowed."""
    one_choice = isinstance(value, list) and len(value) == 1 and isinstance(value[0], str)
    if isinstance(value, list) and one_choice and question.declaration.scale != "multilabel":
        value = value[0]
    return None if value is None else names.spell(value)
