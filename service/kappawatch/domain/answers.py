"""Checks a label's value of any kind: categories, numbers or regions."""

from typing import Annotated

from pydantic import BaseModel, PlainValidator

from kappawatch.domain.regions import check_regions, holds_regions
from kappawatch.domain.values import CategoricalValue, Value, check_value


def check_answer(value: object) -> Value:
    """Return a value as it is stored, or raise `InvalidInputError`. Spans keep their text."""
    return check_regions(value, keep_text=True) if holds_regions(value) else check_value(value)


# These three only describe regions in the API's schema.
class NewSpan(BaseModel):
    """Characters, tokens or seconds, with `end` exclusive."""

    label: str | list[str]
    start: float
    end: float
    text: str | None = None


class NewBox(BaseModel):
    """From the top left. `rotation` is in degrees, clockwise about (x, y)."""

    label: str | list[str]
    x: float
    y: float
    width: float
    height: float
    rotation: float = 0


class NewPolygon(BaseModel):
    """An outline, which is scored as a box is."""

    label: str | list[str]
    points: list[tuple[float, float]]


_Documented = CategoricalValue | list[NewSpan] | list[NewBox | NewPolygon]
CheckedAnswer = Annotated[Value, PlainValidator(check_answer, json_schema_input_type=_Documented)]
