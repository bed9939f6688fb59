"""Reads the JSON that tools send. Only the fields that a model names are kept, so credentials go no further."""

import json
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, Field, PlainValidator, ValidationError

from kappawatch.domain.annotations import storable, storable_name
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import as_utc, cause_of, check_name
from kappawatch.domain.regions import check_regions, kept_unscored, without_text

PayloadModel = TypeVar("PayloadModel", bound=BaseModel)
Key = TypeVar("Key")
Member = TypeVar("Member")

# Validation would otherwise go on after the first error, and each one takes a kilobyte.
ToolList = Annotated[list[Member], Field(fail_fast=True)]
ToolDict = Annotated[dict[Key, Member], Field(fail_fast=True)]


def _check_time(time: datetime) -> datetime:
    # Wider than for other labels: a tool with a wrong clock still orders its own events.
    if not 1970 < time.year < 3000:
        raise InvalidInputError("is not a plausible time")
    return as_utc(time).astimezone(UTC)


ToolTime = Annotated[datetime, AfterValidator(_check_time)]


def _check_id(name: object) -> str:
    """Return an id as text. pandas turns a column of ids with a gap in it into numbers such as 12.0."""
    return check_name(int(name) if isinstance(name, float) and name.is_integer() else name)


ToolId = Annotated[str, PlainValidator(_check_id)]


def region_answer(regions: list[Any], *, keep_text: bool) -> Any:
    """Return regions in their normal form or, since a tool cannot correct a malformed one, kept as unscored."""
    regions = storable(regions)
    try:
        return check_regions(regions, keep_text=keep_text)
    except InvalidInputError as error:
        return kept_unscored(regions if keep_text else without_text(regions), str(error))


def load(body: bytes) -> object:
    """Return the JSON value in a body."""
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        raise InvalidInputError("The body is not valid JSON.") from None


def parse(model: type[PayloadModel], data: object, what: str) -> PayloadModel:
    """Return the data as the model. The error names the field and the cause, and never repeats the input."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = storable_name(".".join(map(str, first["loc"])))
        cause = "must be a JSON object" if first["type"] == "model_type" else cause_of(first)
        raise InvalidInputError(f"{what} cannot be read. {place}{place and ': '}{cause}.") from None
