"""Questions, records, responses and suggestions, which have one shape in the webhook and the API."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

from pydantic import BaseModel, Field

from kappawatch.connectors.payloads import ToolList, ToolTime
from kappawatch.domain.annotations import (
    Annotation,
    Task,
    ToolQuestion,
    configured,
    item_text,
    model_rater,
    storable,
    storable_name,
)
from kappawatch.domain.declaration import ScaleName
from kappawatch.domain.fields import Name

_SCALES: dict[str, ScaleName] = {
    "label_selection": "nominal",
    "multi_label_selection": "multilabel",
    "rating": "ordinal",
}
_UNSCORED = {"span": "spans are not scored", "text": "free text is not scored", "ranking": "rankings are not scored"}


class _Option(BaseModel):
    value: Any


class _Settings(BaseModel):
    type: str
    options: ToolList[_Option] | None = None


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


def read_response(raw: RawResponse, user_id: str | None, questions: Mapping[str, ToolQuestion]) -> Annotation:
    """Return a response as an annotation. A draft or a discarded one has no answers, so it ends the submitted one."""
    submitted = raw.status == "submitted"
    given = raw.values if submitted and raw.values else {}
    answers = {name: _answer(each.value, questions.get(name)) for name, each in given.items() if each.value is not None}
    return Annotation(raw.id, user_id, raw.inserted_at, raw.updated_at, answers, submitted=submitted)


def read_suggestion(raw: RawSuggestion, name: str, question: ToolQuestion) -> Annotation:
    """Return a suggestion as a model's annotation."""
    answers = {name: _answer(raw.value, question)}
    return Annotation(raw.id, model_rater(raw.agent), raw.inserted_at, raw.updated_at, answers, "model")


def _answer(value: object, question: ToolQuestion | None) -> Any:
    answer = storable(value)
    several = question and question.scale == "multilabel" and isinstance(answer, list)
    return sorted(answer, key=str) if several else answer


def read_record(
    raw: RawRecord, annotations: Sequence[Annotation], dataset_id: str, url: str | None, text_field: str | None
) -> Task:
    """Return a record as a task with these annotations."""
    # Argilla has no address for a single record.
    link = f"{url}/dataset/{dataset_id}/annotation-mode" if url else None
    text = item_text(raw.fields, text_field) if isinstance(raw.fields, dict) else None
    return Task(raw.name, raw.inserted_at, annotations, origin_of(dataset_id), raw.id, link, text)
