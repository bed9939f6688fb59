"""What has been declared about a question, and which categories a value then stands for."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, cast

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator

from kappawatch.domain import limits
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.regions import Region, scale_of
from kappawatch.domain.values import CheckedScalar, Scalar, Value, as_number, category_name, folded
from kappawatch.stats import ScaleError
from kappawatch.stats.caching import cached_property
from kappawatch.stats.scale import disagreement_weights

ScaleName = Literal["nominal", "ordinal", "interval", "ratio", "multilabel", "spans", "boxes"]
Weights = Literal["none", "linear", "quadratic"] | list[list[FiniteFloat]]
Categories = Annotated[list[CheckedScalar], Field(min_length=1, max_length=limits.CATEGORIES)]
MinIou = Annotated[float, Field(gt=0, le=1, strict=True)]
Merges = Annotated[
    list[Annotated[list[CheckedScalar], Field(min_length=2, max_length=limits.CATEGORIES)]],
    Field(min_length=1, max_length=limits.CATEGORIES),
]
ORDERED_SCALES = ("ordinal", "interval", "ratio")
REGION_SCALES = ("spans", "boxes")
_CATEGORIES_SHOWN = 10


class Declaration(BaseModel):
    """A question's scale. With nothing declared its values decide: it is nominal unless they are lists or regions."""

    model_config = ConfigDict(frozen=True, extra="forbid", ignored_types=(cached_property,))

    scale: ScaleName | None = None
    categories: Categories | None = None
    weights: Weights | None = None
    min_iou: MinIou | None = None
    merge: Merges | None = None  # groups of categories that are scored as one

    @property
    def may_have_regions(self) -> bool:
        return self.scale is None or self.scale in REGION_SCALES

    @property
    def ordered(self) -> bool:
        return self.scale in ORDERED_SCALES

    @property
    def may_merge(self) -> bool:
        return not self.ordered and not isinstance(self.weights, list)

    def key_of(self, category: Scalar) -> str:
        """Return a text that is the same for all spellings of an unordered category: its declared name, if any."""
        name = category_name(category)
        return self._by_raw_value.get(name) or self._by_raw_value.get(folded(name)) or folded(name)

    def place_of(self, name: str) -> float:
        """Return a key that sorts the answers of an ordered scale: as they are declared, or else by their number."""
        if name in self.names:
            return self.names.index(name)
        number = None if self.names else as_number(name)
        return math.inf if number is None else number

    @property
    def takes_any_number(self) -> bool:
        return self.ordered and self.categories is None

    @cached_property
    def names(self) -> list[str]:
        """The declared categories, in order."""
        return [category_name(category) for category in self.categories or []]

    @cached_property
    def numbers(self) -> list[float] | None:
        """The declared categories as numbers, or None if any is not a number."""
        numbers = [number for name in self.names if (number := as_number(name)) is not None]
        return numbers if len(numbers) == len(self.names) else None

    def with_changes(self, changes: Mapping[str, Any]) -> "Declaration":
        """Return the declaration with those of its fields that `changes` names, or raise `ValidationError`.

        A new scale drops the old weights, since they were chosen for the old one.
        A scale without regions drops `min_iou`, and an ordered one `merge`.
        """
        kept = self.model_dump()
        if changes.get("scale", self.scale) != self.scale:
            kept["weights"] = None
        if changes.get("scale") not in (None, *REGION_SCALES):
            kept["min_iou"] = None
        if changes.get("scale") in ORDERED_SCALES:
            kept["merge"] = None
        return Declaration(**{name: changes.get(name, value) for name, value in kept.items()})

    def read(self, value: Value) -> list[str]:
        """Return the categories that a checked value chooses. Only multi-label answers and regions have several.

        Declared categories come back under their declared names. Raises `InvalidInputError` if the value does not fit.
        """
        if self.takes_any_number:
            return [category_name(self.read_number(value))]
        names = [category_name(member) for member in self._members(value)]
        return names if self.categories is None else [self.declared_category(name) for name in names]

    def read_number(self, value: Value) -> float:
        """Return the number that a value stands for on a scale that takes any, or raise `InvalidInputError`."""
        (member,) = self._members(value)
        number = as_number(member)
        if number is None:
            advice = ": declare its categories in order" if self.scale == "ordinal" else ""
            name = category_name(member)
            raise InvalidInputError(f'"{name}" is not a number, and the question is {self.scale}{advice}')
        if number < 0 and self.scale == "ratio":
            raise InvalidInputError(f"{category_name(member)} is negative, which a ratio scale does not allow")
        return number

    def _members(self, value: Value) -> list[Scalar]:
        if region_scale := scale_of(value):
            if self.scale not in (None, region_scale):
                raise InvalidInputError(f"holds {region_scale}, but the question's scale is {self.scale}")
            return [region["label"] for region in cast("list[Region]", value)]
        members = cast("list[Scalar]", value if isinstance(value, list) else [value])
        if self.scale in REGION_SCALES:
            if members:
                raise InvalidInputError(f"must be a list of {self.scale}, or [] for nothing here")
        elif len(members) != 1 and self.scale not in (None, "multilabel"):
            raise InvalidInputError(f"is a list, but the question is {self.scale} and takes one value")
        return members

    def declared_category(self, name: str) -> str:
        """Return the declared category that a name stands for, or raise `InvalidInputError`."""
        for raw_value in (name, folded(name), as_number(name)):
            if raw_value in self._by_raw_value:
                return self._by_raw_value[raw_value]
        shown = ", ".join(f'"{each}"' if "," in each else each for each in self.names[:_CATEGORIES_SHOWN])
        if len(self.names) > _CATEGORIES_SHOWN:
            shown += ", …"
        raise InvalidInputError(f'"{name}" is not one of the declared categories ({shown})')

    @cached_property
    def _by_raw_value(self) -> dict[str | float | None, str]:
        """The declared name for each accepted raw value. Letter case counts only where it tells two names apart."""
        cases = Counter(map(folded, self.names))
        declared: dict[str | float | None, str] = {
            folded(name) if cases[folded(name)] == 1 else name: name for name in self.names
        }
        if self.ordered and self.numbers:
            declared.update(zip(self.numbers, self.names, strict=True))
        return declared

    @model_validator(mode="after")
    def _check_categories(self) -> Self:
        keys = self.numbers if self.ordered and self.numbers else self.names
        if repeated := [key for key, count in Counter(keys).items() if count > 1]:
            raise InvalidInputError(f'categories lists "{repeated[0]}" twice')
        if self.scale in ("interval", "ratio") and self.numbers is None:
            raise InvalidInputError(f"the categories of a question with scale {self.scale} must be numbers")
        if self.scale == "ratio" and any(number < 0 for number in self.numbers or []):
            raise InvalidInputError("the categories of a ratio scale cannot be negative")
        return self

    @model_validator(mode="after")
    def _check_weights(self) -> Self:
        if self.weights in ("linear", "quadratic") and not self.ordered:
            raise InvalidInputError(f"{self.weights} weights need an ordinal, interval or ratio scale")
        if isinstance(self.weights, list):
            if self.scale in (None, "multilabel", *REGION_SCALES):
                raise InvalidInputError("a matrix of weights needs a nominal, ordinal, interval or ratio scale")
            _check_matrix(self.weights, len(self.names))
        return self

    @model_validator(mode="after")
    def _check_merge(self) -> Self:
        if self.merge is None:
            return self
        if not self.may_merge:
            raise InvalidInputError("categories cannot be merged on an ordered scale, or under a matrix of weights")
        members = Counter(self.key_of(member) for group in self.merge for member in group)
        if repeated := [name for name, count in members.items() if count > 1]:
            raise InvalidInputError(f'merge lists "{repeated[0]}" twice; put all that are one in the same group')
        return self

    @model_validator(mode="after")
    def _check_min_iou(self) -> Self:
        if self.min_iou is not None and not self.may_have_regions:
            raise InvalidInputError(f"min_iou is for spans and boxes, and this question is {self.scale}")
        return self


def _check_matrix(matrix: list[list[float]], size: int) -> None:
    if size < 2 or len(matrix) != size or any(len(row) != size for row in matrix):
        raise InvalidInputError("a matrix of weights needs categories, and a row and a column for each of them")
    try:
        disagreement_weights(np.array(matrix), size)
    except ScaleError as error:
        raise InvalidInputError(str(error)) from None
