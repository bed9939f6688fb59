"""Turns a posted form into the model that the API takes, so that both keep the same rules."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel, TypeAdapter, ValidationError

from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import plain_cause_of
from kappawatch.scoring.messages.wording import sentence

Model = TypeVar("Model")

_WAS = "was:"  # starts the name of a hidden field, which holds what another showed when the page was made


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
        labels = labels or {}
        names = [str(part) for part in first["loc"] if part in fields or part in labels] or first["loc"][-1:]
        cause = plain_cause_of(first)
        if names:
            label = _label(str(names[-1]), labels)
            cause = f"{label}: {cause}" if first["type"] == "value_error" else f"“{label}” {cause}"
        raise InvalidInputError(sentence(cause)) from None


def _label(field: str, labels: Mapping[str, str]) -> str:
    label = labels.get(field, field.replace("_", " "))
    return label[:1].upper() + label[1:]


def filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields that are not blank, so that the others take their defaults."""
    return {name: value for name, value in fields.items() if value is not None}


def edited(fields: Mapping[str, str | None]) -> dict[str, str | None]:
    """Return the fields without those that were left as they were shown, which someone else may have changed since."""
    shown = {name.removeprefix(_WAS): value for name, value in fields.items() if name.startswith(_WAS)}
    sent = dict.fromkeys(shown) | {name: value for name, value in fields.items() if not name.startswith(_WAS)}
    return {name: value for name, value in sent.items() if name not in shown or value != shown[name]}


def rows(fields: Mapping[str, str | None]) -> list[dict[str, str | None]]:
    """Return the fields of each row of a form. Those of row 3 have names that end in `.3`."""
    by_row: dict[str, dict[str, str | None]] = {}
    for full_name, value in fields.items():
        name, _, row = full_name.rpartition(".")
        by_row.setdefault(row, {})[name] = value
    return list(by_row.values())


def lines(text: str | None) -> list[str]:
    return [line.strip() for line in (text or "").splitlines() if line.strip()]


def list_fields(model: type[BaseModel]) -> list[str]:
    """Return the fields that a form takes one to a line."""
    return [name for name, field in model.model_fields.items() if isinstance(field.default, list)]
