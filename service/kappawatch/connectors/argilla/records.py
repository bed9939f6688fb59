"""Questions, records, responses and suggestions, which have one shape in the webhook and the API."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from pydantic import BaseModel, Field

from kappawatch.connectors.payloads import ToolList, ToolTime, region_answer
from kappawatch.domain.annotations import (
    Annotation,
    Task,
    ToolQuestion,
    configured,
    item_text,
    model_rater,
    storable,
    storable_name,
    task_fields,
)
from kappawatch.domain.declaration import ScaleName
from kappawatch.domain.fields import Name
from kappawatch.domain.regions import span_in

_SCALES: dict[str, ScaleName] = {
    "label_selection": "nominal",
    "multi_label_selection": "multilabel",
    "rating": "ordinal",
    "span": "spans",
}
_UNSCORED = {"text": "free text is not scored", "ranking": "rankings are not scored"}


class _Option(BaseModel):
    value: Any


class _Settings(BaseModel):
    type: str
    options: ToolList[_Option] | None = None
    field: Any = None  # whose text a span question marks


class RawQuestion(BaseModel):
    id: Name
    name: Name
    settings: _Settings
    updated_at: ToolTime


class _Given(BaseModel):
    value: Any = None


class RawResponse(BaseModel):
    id: Name
    status: str
    values: Annotated[dict[Name, _Given], Field(fail_fast=True)] | None = None
    inserted_at: ToolTime
    updated_at: ToolTime


class RawSuggestion(BaseModel):
    id: Name
    question_id: Name
    value: Any
    agent: str | None = None
    inserted_at: ToolTime
    updated_at: ToolTime


class RawRecord(BaseModel):
    id: Name
    external_id: str | None = None
    fields: Any = None
    metadata: Any = None
    inserted_at: ToolTime

    @property
    def name(self) -> str:
        """The id that the dataset's owner gave it, unless that cannot be an item's."""
        own = self.external_id or ""
        return own if own.strip() and own == storable_name(own) else self.id


def origin_of(dataset_id: str) -> str:
    return f"argilla:{dataset_id}"


def read_questions(questions: Iterable[RawQuestion]) -> dict[str, ToolQuestion]:
    """Return a dataset's questions by name."""
    return {question.name: _question(question.settings, question) for question in questions}


def _question(settings: _Settings, raw: RawQuestion) -> ToolQuestion:
    if settings.type not in _SCALES:
        reason = _UNSCORED.get(settings.type, "this kind of question is not scored")
        return ToolQuestion(unsupported=reason, configured_at=raw.updated_at)
    options = [option.value for option in settings.options or () if isinstance(option.value, str | int)]
    if settings.type == "rating":
        options = sorted(option for option in options if isinstance(option, int))
    return configured(_SCALES[settings.type], options, raw.updated_at)


class RecordReader:
    """Reads the responses and suggestions of one record."""

    def __init__(self, record: RawRecord, questions: Iterable[RawQuestion], text_field: str | None) -> None:
        self._fields = record.fields if isinstance(record.fields, dict) else {}
        self._settings = {question.name: question.settings for question in questions}
        self._keep_text = bool(text_field)

    def read_response(self, raw: RawResponse, user_id: str | None) -> Annotation:
        """Return a response as an annotation. A draft or a discarded one has no answers, and ends the submitted one."""
        answers: dict[str, Any] = {}
        if submitted := raw.status == "submitted":
            given = {name: each.value for name, each in (raw.values or {}).items() if each.value is not None}
            answers = {name: self._answer(name, value) for name, value in given.items()}
            # Every rater is shown every question.
            answers |= {name: [] for name, each in self._settings.items() if each.type == "span" and name not in given}
        return Annotation(raw.id, user_id, raw.inserted_at, raw.updated_at, answers, submitted=submitted)

    def read_suggestion(self, raw: RawSuggestion, question: str) -> Annotation:
        """Return a suggestion as a model's annotation."""
        answers = {question: self._answer(question, raw.value)}
        return Annotation(raw.id, model_rater(raw.agent), raw.inserted_at, raw.updated_at, answers, "model")

    def _answer(self, question: str, value: object) -> Any:
        answer, settings = storable(value), self._settings.get(question)
        if settings is None or not isinstance(answer, list):
            return answer
        if settings.type == "span":
            text = self._fields.get(str(settings.field))
            return region_answer([_span(each, text) for each in answer], keep_text=self._keep_text)
        return sorted(answer, key=str) if settings.type == "multi_label_selection" else answer


def _span(given: object, text: object) -> object:
    return span_in(text, given.get("label"), given.get("start"), given.get("end")) if isinstance(given, dict) else given


def read_record(
    raw: RawRecord, annotations: Sequence[Annotation], dataset_id: str, url: str | None, text_field: str | None
) -> Task:
    """Return a record as a task with these annotations."""
    # Argilla has no address for a single record.
    link = f"{url}/dataset/{dataset_id}/annotation-mode" if url else None
    text = item_text(raw.fields, text_field) if isinstance(raw.fields, dict) else None
    fields = task_fields(raw.fields, raw.metadata, "metadata")
    return Task(raw.name, raw.inserted_at, annotations, origin_of(dataset_id), raw.id, link, text, fields=fields)
