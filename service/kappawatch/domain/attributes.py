"""An item's attributes, such as its language or batch, and the slice that one value of one of them makes."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, PlainValidator

from kappawatch.domain import limits
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import check_text
from kappawatch.domain.values import Scalar, category_name, check_scalar

Attributes = Mapping[str, str | None]  # by name; None removes that attribute from the item

SEPARATOR = ":"  # between an attribute and its value, so no attribute's name holds one


class Slice(NamedTuple):
    """The items that share one value of one attribute."""

    attribute: str
    value: str

    def __str__(self) -> str:
        return f"{self.attribute}{SEPARATOR}{self.value}"


def check_attribute_name(name: object) -> str:
    """Return an attribute's name without the spaces around it."""
    if not isinstance(name, str) or not name.strip():
        raise InvalidInputError("has an attribute without a name")
    if SEPARATOR in name:
        raise InvalidInputError("has an attribute with a colon in its name, which `where` keeps for itself")
    try:
        return check_text(name.strip(), limits.ATTRIBUTE_NAME_LENGTH)
    except InvalidInputError as error:
        raise InvalidInputError(f"has an attribute whose name {error}") from None


def as_attribute_name(text: str) -> str:
    """Return the name of the attribute that a file's column or a tool's field gives."""
    return text.replace(SEPARATOR, "_").strip()[: limits.ATTRIBUTE_NAME_LENGTH]


def check_attribute_value(value: object) -> str | None:
    """Return a value as the text that is stored, or None if it is null or blank. 7, 7.0 and "7" are all "7"."""
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    if isinstance(value, int) and not isinstance(value, bool):  # an id may be larger than any rating
        value = str(value)
    if not isinstance(value, str | bool | float):
        raise InvalidInputError("must be text, a number, true, false or null")
    return check_text(category_name(check_scalar(value)), limits.NAME_LENGTH)


def check_attributes(given: object) -> dict[str, str | None]:
    """Return an item's attributes as they are stored, in the order of their names."""
    if not isinstance(given, dict):
        raise InvalidInputError('must be an object, such as {"language": "ja"}')
    if len(given) > limits.ATTRIBUTES:
        raise InvalidInputError(f"has more than {limits.ATTRIBUTES} attributes")
    checked = {}
    for raw_name, value in given.items():
        name = check_attribute_name(raw_name)
        try:
            checked[name] = check_attribute_value(value)
        except InvalidInputError as error:
            raise InvalidInputError(f'has the attribute "{name}", which {error}') from None
    return dict(sorted(checked.items()))


def parse_slice(text: str) -> Slice:
    """Return the slice that `attribute:value` names."""
    attribute, _, value = text.partition(SEPARATOR)
    stored = check_attribute_value(value)
    if stored is None or not attribute.strip():
        raise InvalidInputError("must be an attribute and its value, such as language:ja")
    return Slice(check_attribute_name(attribute), stored)


Where = Annotated[str, AfterValidator(lambda text: str(parse_slice(text)))]  # a slice, as `attribute:value`
CheckedAttributes = Annotated[
    dict[str, str | None], PlainValidator(check_attributes, json_schema_input_type=dict[str, Scalar | None])
]
