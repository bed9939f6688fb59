"""Label Studio's webhook."""

from pydantic import BaseModel

from kappawatch.connectors.base import SendingProject, SourceSettings, WebhookEvent
from kappawatch.connectors.label_studio.config import RawProject, with_config
from kappawatch.connectors.label_studio.tasks import RawAnnotation, RawTask, origin_of, read_tasks
from kappawatch.connectors.payloads import ToolList, parse
from kappawatch.domain.annotations import Changes, Deletion
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import Name

_WHAT = "Label Studio's webhook"
_NO_PAYLOAD = (
    'Label Studio\'s webhook arrives without its payload, so it brings no labels. Turn on "Send payload" under the '
    "project's Settings > Webhooks."
)
# The key that holds each action's subject.
_SUBJECTS = {
    "ANNOTATION_CREATED": "annotation",
    "ANNOTATION_UPDATED": "annotation",
    "ANNOTATIONS_CREATED": "annotation",
    "ANNOTATIONS_DELETED": "annotations",
    "TASKS_CREATED": "tasks",
    "TASKS_DELETED": "tasks",
    "PROJECT_UPDATED": "project",
}


class _Action(BaseModel):
    action: str


class _Id(BaseModel):
    id: Name


class _Payload(BaseModel):
    project: RawProject | None = None
    annotation: ToolList[RawAnnotation] = []
    annotations: ToolList[_Id] = []
    task: ToolList[RawTask] = []
    tasks: ToolList[RawTask] = []


def read(body: object, settings: SourceSettings) -> WebhookEvent:
    """Return what a call tells. An action that says nothing of labels changes nothing."""
    action = parse(_Action, body, _WHAT).action
    assert isinstance(body, dict)
    if action not in _SUBJECTS:
        return WebhookEvent()
    if body.get(_SUBJECTS[action]) is None:
        return WebhookEvent(fault=_NO_PAYLOAD)
    # These two keys hold one object or a list, depending on the action.
    listed = {key: [body[key]] for key in ("annotation", "task") if isinstance(body.get(key), dict)}
    payload = parse(_Payload, body | listed, _WHAT)
    if action == "ANNOTATIONS_DELETED":
        changes = Changes(deletions=[Deletion("annotation", each.id) for each in payload.annotations])
    elif action == "TASKS_DELETED":
        changes = Changes(deletions=[Deletion("task", each.id) for each in payload.tasks])
    else:
        changes = read_tasks(
            payload.tasks or _annotated_tasks(payload), url=settings.url, text_field=settings.text_field
        )
    project = payload.project
    if project is None:
        return WebhookEvent(changes)
    changes = with_config(changes, project.questions, origin_of(project.id))
    return WebhookEvent(changes, SendingProject(project.id, project.created_at))


def _annotated_tasks(payload: _Payload) -> list[RawTask]:
    tasks = {task.id: task for task in payload.task}
    for annotation in payload.annotation:
        task_id = annotation.task or (next(iter(tasks)) if len(tasks) == 1 else None)
        if task_id is None:
            raise InvalidInputError(f"{_WHAT} cannot be read. An annotation names no task.")
        if task_id not in tasks:
            tasks[task_id] = RawTask(id=task_id)
        tasks[task_id].annotations.append(annotation)
    return list(tasks.values())
