"""Tasks, annotations and predictions, which have one shape in the webhook, the API and the JSON export."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import timedelta
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from kappawatch.connectors.label_studio.results import AnswerReader
from kappawatch.connectors.payloads import ToolId, ToolList, ToolTime
from kappawatch.domain.annotations import Annotation, Changes, Task, item_text, model_rater, storable_name, task_fields

# A new annotation's two times are read from the clock one after the other.
_ONE_SAVE = timedelta(milliseconds=50)


class RawUser(BaseModel):
    id: ToolId
    email: Any = None

    @property
    def display_name(self) -> str | None:
        return storable_name(self.email) if isinstance(self.email, str) and self.email else None


# Usually a user is an id, but some exports spell them out.
_User = Annotated[RawUser, BeforeValidator(lambda user: user if isinstance(user, dict) else {"id": user})]


class RawAnnotation(BaseModel):
    id: ToolId
    created_at: ToolTime
    updated_at: ToolTime | None = None
    result: Any
    task: ToolId | None = None
    completed_by: _User | None
    updated_by: _User | None = None
    was_cancelled: bool | None = False
    ground_truth: bool | None = False
    parent_prediction: Any = None
    parent_annotation: Any = None
    lead_time: Any = None


class RawPrediction(BaseModel):
    id: ToolId
    created_at: ToolTime
    updated_at: ToolTime | None = None
    result: Any
    model_version: Any = None


def _spelled_out(predictions: object) -> object:
    """Return the predictions that are given in full. An export may list them by id alone."""
    return [each for each in predictions if isinstance(each, dict)] if isinstance(predictions, list) else []


class RawTask(BaseModel):
    id: ToolId
    created_at: ToolTime | None = None
    project: ToolId | None = None
    data: Any = None
    meta: Any = None
    annotations: ToolList[RawAnnotation] = Field(default_factory=list)
    predictions: Annotated[ToolList[RawPrediction], BeforeValidator(_spelled_out)] = Field(default_factory=list)


def origin_of(project_id: str) -> str:
    return f"label-studio:{project_id}"


def read_tasks(
    raw_tasks: Iterable[RawTask],
    answers: AnswerReader | None = None,
    *,
    url: str | None = None,
    text_field: str | None = None,
) -> Changes:
    """Return the tasks as changes, with the questions inferred from their answers. `url` is Label Studio's address."""
    answers = answers or AnswerReader(keep_text=bool(text_field))
    tasks = []
    display_names = {}
    for raw in raw_tasks:
        annotations = [_annotation(each, answers) for each in raw.annotations]
        annotations += [_prediction(each, answers) for each in raw.predictions]
        origin = origin_of(raw.project) if raw.project else None
        link = f"{url}/projects/{raw.project}/data?task={raw.id}" if url and raw.project else None
        text = item_text(raw.data, text_field) if isinstance(raw.data, dict) else None
        fields = task_fields(raw.data, raw.meta, "meta")
        tasks.append(Task(raw.id, raw.created_at, annotations, origin, url=link, text=text, fields=fields))
        for user in (each.completed_by for each in raw.annotations):
            if user and user.display_name:
                display_names[user.id] = user.display_name
    if region_controls := answers.region_controls:
        tasks = _with_empty_predictions(tasks, region_controls)
    return Changes(tasks, questions=answers.questions, display_names=display_names)


def _with_empty_predictions(tasks: list[Task], region_controls: Collection[str]) -> list[Task]:
    """Return the tasks, with "nothing here" where a model leaves blank a control that it answers on other tasks."""
    nothing_here: defaultdict[str | None, dict[str, Any]] = defaultdict(dict)
    for each in (each for task in tasks for each in task.annotations if each.role == "model"):
        nothing_here[each.rater] |= {name: [] for name in region_controls if name in each.answers}

    def filled(each: Annotation) -> Annotation:
        return replace(each, answers={**nothing_here[each.rater], **each.answers}) if each.role == "model" else each

    return [replace(task, annotations=list(map(filled, task.annotations))) for task in tasks]


def _annotation(raw: RawAnnotation, answers: AnswerReader) -> Annotation:
    updated_at = raw.updated_at or raw.created_at
    edited = updated_at - raw.created_at > _ONE_SAVE
    # The editor always reports the time spent, and any other way of making a single annotation records its maker.
    copied = raw.parent_prediction is not None and raw.lead_time is None and (edited or raw.updated_by is None)
    return Annotation(
        raw.id,
        raw.completed_by.id if raw.completed_by else None,
        raw.created_at,
        updated_at,
        {} if raw.was_cancelled else answers.of_result(raw.result),
        # Whoever uploads an annotation in another's name has corrected nothing.
        editor=raw.updated_by.id if raw.updated_by and edited else None,
        gold=bool(raw.ground_truth) and not raw.was_cancelled,
        copied=copied,
        submitted=not raw.was_cancelled,
        has_parent=raw.parent_annotation is not None,
    )


def _prediction(raw: RawPrediction, answers: AnswerReader) -> Annotation:
    rater = model_rater(str(raw.model_version or ""))
    updated_at = raw.updated_at or raw.created_at
    return Annotation(f"prediction:{raw.id}", rater, raw.created_at, updated_at, answers.of_result(raw.result), "model")
