"""Labels in and out."""

from functools import partial
from typing import Annotated, Self

from fastapi import Header, Query, Request
from pydantic import BaseModel, ConfigDict, Field, StrictBool, model_validator
from sqlalchemy import Connection

from kappawatch.api.access import CurrentRuntime, ProjectToLabel, ProjectToManage, ProjectToRead, project_router
from kappawatch.api.lanes import run_in_label_lane
from kappawatch.api.paging import Page, Pages, by_position
from kappawatch.api.spreadsheet import csv_reply
from kappawatch.domain import clock, limits
from kappawatch.domain.answers import CheckedAnswer
from kappawatch.domain.attributes import CheckedAttributes
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.events import DEFAULT_QUESTION, EXPORT_COLUMNS, EXPORT_SIGNATURE, LabelEvent
from kappawatch.domain.fields import Link, Name, PastTime, Text
from kappawatch.domain.regions import scale_of, without_text
from kappawatch.intake import batches
from kappawatch.store.db.database import Database
from kappawatch.store.labels import current_labels, exports
from kappawatch.store.labels.current_labels import Label, LabelFilter
from kappawatch.store.projects import attribute_deletion, questions, raters

router = project_router("labels")

AnyQuestion = Annotated[Name | None, Query(description="By default, every question.")]


class NewLabel(BaseModel):
    model_config = ConfigDict(extra="forbid")

    item: Name
    rater: Name
    value: CheckedAnswer | None = Field(
        description="A category, a number, or a list of categories or of regions, which may be empty. Null retracts."
    )
    question: Name | None = Field(default=None, description=f"`{DEFAULT_QUESTION}` by default.")
    labeled_at: PastTime | None = Field(default=None, description="ISO 8601; UTC unless it names a zone.")
    adjudication: StrictBool | None = Field(default=None, description="It settles a dispute, and is not scored.")
    retest: StrictBool | None = Field(
        default=None, description="The rater's blind second answer. It is kept beside the first, for `self_agreement`."
    )
    item_url: Link | None = None
    item_text: Text | None = None
    item_attributes: CheckedAttributes | None = Field(
        default=None,
        description="Facts about the item, by which it is sliced. Those left out stay, and null removes one.",
        examples=[{"language": "ja"}],
    )

    @model_validator(mode="after")
    def _check_marks(self) -> Self:
        if self.retest and self.adjudication:
            raise InvalidInputError("a label cannot be both a retest and an adjudication")
        return self

    def event(self) -> LabelEvent:
        """Return the label as the event that the store takes. Spans keep their text only beside the item's."""
        value = self.value
        if not self.item_text and isinstance(value, list) and scale_of(value) == "spans":
            value = without_text(value)
        return LabelEvent(
            item=self.item,
            rater=self.rater,
            value=value,
            question=self.question or DEFAULT_QUESTION,
            labeled_at=self.labeled_at,
            adjudication=bool(self.adjudication),
            retest=bool(self.retest),
            item_url=self.item_url,
            item_text=self.item_text,
            item_attributes=self.item_attributes or None,
        )


class Batch(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={"examples": [{"labels": [{"item": "review-1", "rater": "ana", "value": "positive"}]}]},
    )

    labels: list[NewLabel] = Field(max_length=limits.BATCH_LABELS)
    bulk: StrictBool = Field(
        default=False, description="It is part of a larger upload, so labels without a time were not made just now."
    )


class Receipt(BaseModel):
    received: int = Field(examples=[1])
    stored: int = Field(description="How many of them were no repeat.", examples=[1])
    erased: int = Field(
        default=0,
        description="How many were dropped, since their rater has been erased.",
        exclude_if=lambda count: not count,
    )


@router.post("/labels")
async def post_labels(
    request: Request,
    runtime: CurrentRuntime,
    project: ProjectToLabel,
    batch: Batch,
    idempotency_key: Annotated[Name | None, Header(description="A batch with a used key changes nothing.")] = None,
) -> Receipt:
    """Stores a batch of labels, all or none. A 2xx reply means that they are committed."""
    return await run_in_label_lane(request, _store, runtime.database, project.id, batch, idempotency_key)


def _store(database: Database, project_id: int, batch: Batch, idempotency_key: str | None) -> Receipt:
    """Commit the batch, and return what became of its labels."""
    events = [label.event() for label in batch.labels]
    n_erased = 0
    with database.write() as connection:
        n_stored = batches.receive(connection, project_id, events, idempotency_key, clock.now(), bulk=batch.bulk)
        if n_stored < len(events):
            erased = raters.erased_among(connection, project_id, {event.rater for event in events})
            n_erased = sum(1 for event in events if event.rater in erased)
    return Receipt(received=len(events), stored=n_stored, erased=n_erased)


@router.get("/labels", response_model=Page[Label])
def list_labels(
    runtime: CurrentRuntime,
    project: ProjectToRead,
    pages: Pages,
    question: AnyQuestion = None,
    item: Name | None = None,
    rater: Name | None = None,
    corrections: Annotated[bool, Query(description="List reviewers' corrections instead.")] = False,
) -> object:
    """The current labels. Their CSV form can be imported again unchanged."""
    with runtime.database.read() as connection:
        asked = _chosen_questions(connection, project.id, question)
        only = LabelFilter(item, rater, corrections)
        if pages.format == "csv" and not corrections:
            return csv_reply("labels", EXPORT_COLUMNS, exports.rows(connection, project.id, asked, only))
        fetch = partial(current_labels.page, connection, project.id, asked, only)
        return pages.reply(fetch, (*EXPORT_SIGNATURE, "entered_by", "current"))


@router.get("/labels/versions", response_model=Page[Label])
def list_versions(
    runtime: CurrentRuntime, project: ProjectToRead, pages: Pages, item: Name, question: AnyQuestion = None
) -> object:
    """Every version of the labels on one item, in the order of their arrival."""
    with runtime.database.read() as connection:
        asked = _chosen_questions(connection, project.id, question)
        found = current_labels.history(connection, project.id, asked, item)
    return pages.reply(by_position(found))


@router.delete("/attributes/{name:path}", status_code=204)
def delete_attribute(runtime: CurrentRuntime, project: ProjectToManage, name: Name) -> None:
    """Deletes an attribute from every item for good, and stops taking it from connected tools. Labels stay."""
    attribute_deletion.delete(runtime.database, project.id, name)


def _chosen_questions(connection: Connection, project_id: int, name: str | None) -> list[questions.Question]:
    """Return the named question, or without a name all of the project's."""
    if name is None:
        return list(questions.of_project(connection, project_id).values())
    question = questions.choose(connection, project_id, name)
    return [question] if question else []
