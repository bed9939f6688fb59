"""Makes the labels on some items say what their annotations say."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from kappawatch.store.labels.stored_versions import LabelVersions
from kappawatch.store.labels.versions import Version
from kappawatch.store.tools import snapshots
from kappawatch.store.tools.records import AnnotationRecord
from kappawatch.store.tools.snapshots import AnnotationAnswer, Snapshot

_History = tuple[AnnotationRecord, list[Snapshot]]
_ONE_MOMENT = 50_000  # microseconds between annotations that a tool saves together, at most


def settle(
    label_versions: LabelVersions,
    annotations: Iterable[_History],
    deleted_tasks: Collection[int | None],
    gold_rater_id: int | None,
    now: int,
) -> set[int]:
    """Derive the labels of some items from all of their annotations, and return the changed questions' ids.

    `label_versions` are those stored on these items.
    """
    by_task: defaultdict[int | None, list[_History]] = defaultdict(list)
    for annotation, history in annotations:
        if annotation.item_id is not None:
            by_task[annotation.task_id].append((annotation, history))
    wanted = {}
    for task_id, histories in by_task.items():
        for annotation, rater_id, answer in _answers(histories, gold_rater_id):
            assert annotation.item_id is not None
            current = answer.current and annotation.deleted_at is None and task_id not in deleted_tasks
            key = answer.question_id, annotation.item_id, rater_id, False
            origin = annotation.created_at, answer.entered_by, annotation.id
            version = Version(*key, answer.raw_value_id, answer.time, now, *origin, withdrawn=not current)
            wanted[_identity(version)] = version

    for version in label_versions:
        if version.annotation_id is not None:
            match = wanted.pop(_identity(version), None)
            version.withdrawn = match is None or match.withdrawn
    label_versions.add(wanted.values())
    return label_versions.save()


def _answers(
    histories: list[_History], gold_rater_id: int | None
) -> Iterator[tuple[AnnotationRecord, int, AnnotationAnswer]]:
    """Yield one task's answers, each with its annotation and the rater whose label it is."""
    gold = _ground_truth(histories)
    second_thought = gold[0] if gold and _follows_own_answer(gold[0], histories) else None
    for annotation, history in histories:
        if annotation.rater_id is not None and annotation is not second_thought:
            for answer in snapshots.answers(history, annotation.rater_id):
                yield annotation, annotation.rater_id, answer
    if gold_rater_id is not None and gold:
        annotation, last = gold
        for question_id, raw_value_id in last.answers.items():
            if raw_value_id is not None:
                yield (
                    annotation,
                    gold_rater_id,
                    AnnotationAnswer(question_id, raw_value_id, last.time, annotation.rater_id, True),
                )


def _follows_own_answer(ground_truth: AnnotationRecord, histories: list[_History]) -> bool:
    """Return whether its author had answered the task before. That answer is their opinion, and this their ruling."""
    return any(
        annotation.rater_id == ground_truth.rater_id
        and annotation.created_at < ground_truth.created_at
        and annotation.deleted_at is None
        and any(raw_value_id is not None for raw_value_id in history[-1].answers.values())
        for annotation, history in histories
    )


def _ground_truth(histories: list[_History]) -> tuple[AnnotationRecord, Snapshot] | None:
    """Return the annotation that was marked as gold last, with its last snapshot, if it still is marked.

    Marking one takes the mark from any other. Several that got it at one moment, as by an upload of annotated tasks,
    are nobody's choice of gold.
    """
    latest = max((each.time for _, history in histories for each in history if each.gold), default=0)
    marked = [
        (annotation, history[-1])
        for annotation, history in histories
        if history[-1].gold and latest - history[-1].time < _ONE_MOMENT and annotation.deleted_at is None
    ]
    edited = [(annotation, last) for annotation, last in marked if last.editor_id is not None and last.time == latest]
    if edited:
        return edited[0]
    return marked[0] if len(marked) == 1 else None


def _identity(version: Version) -> tuple[object, ...]:
    return version.key, version.annotation_id, version.labeled_at, version.raw_value_id, version.entered_by
