"""Turns a posted form into the model that the API takes, so that both keep the same rules."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel, TypeAdapter, ValidationError

from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import cause_of

Model = TypeVar("Model")


async def _fields(request: Request) -> dict[str, str | None]:
    """Return the text fields, with None for those left blank."""
    form = await request.form()
    return {name: value if value.strip() else None for name, value in form.items() if isinstance(value, str)}


Fields = Annotated[dict[str, str | None], Depends(_fields)]


def parse(
    model: type[Model] | TypeAdapter[Model], fields: Mapping[str, Any], labels: Mapping[str, str] | None = None
) -> Model:
    """Return the fields as the model, or raise `InvalidInputError`.

    The error names the field, by its entry in `labels` if it has one, but never repeats its value.
    """
    adapter = model if isinstance(model, TypeAdapter) else TypeAdapter(model)
    try:
        return adapter.validate_python(fields, strict=False)  # a form has only text
    except ValidationError as error:
        first = error.errors()[0]
        names = [part for part in first["loc"] if part in fields] or first["loc"][-1:]
        field = f"{_label(str(names[-1]), labels or {})}: " if names else ""
        raise InvalidInputError(f"{field}{cause_of(first).removesuffix('.')}.") from None


def _label(field: str, labels: Mapping[str, str]) -> str:
    return labels.get(field, field.replace("_", " ")).capitalize()


def filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields that are not blank, so that the others take their defaults."""
    return {name: value for name, value in fields.items() if value is not None}


def lines(text: str | None) -> list[str]:
    return [line.strip() for line in (text or "").splitlines() if line.strip()]


def list_fields(model: type[BaseModel]) -> list[str]:
    """Return the fields that a form takes one to a line."""
    return [name for name, field in model.model_fields.items() if isinstance(field.default, list)]
