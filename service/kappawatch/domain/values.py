"""A label's raw value, as it was sent, and when two raw values mean the same."""

import re
import unicodedata
from typing import Annotated, Any

from pydantic import PlainValidator

from kappawatch.domain import limits
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import check_text

Scalar = str | bool | int | float
CategoricalValue = Scalar | list[Scalar]
Value = CategoricalValue | list[dict[str, Any]]  # the last are regions

_WHOLE_WITH_ZEROS = re.compile(r"(-?(?:0|[1-9][0-9]*))\.0+")
# Marks, letters and symbols that show nothing: the grapheme joiner, fillers, blank braille and variation selectors.
_BLANK = re.compile(r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")

# Statistics programs write these, with either sign, where no answer was given.
CODES_FOR_MISSING = (77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9999, 99999)


def check_scalar(value: object) -> Scalar:
    if isinstance(value, str):
        if not value.strip():
            raise InvalidInputError("is empty; leave out a label that was not given")
        return check_text(value, limits.NAME_LENGTH)
    if isinstance(value, int | float):
        if not abs(value) <= limits.NUMBER:  # written so that NaN fails
            raise InvalidInputError(f"must be a number between -{limits.NUMBER:.0e} and {limits.NUMBER:.0e}")
        return value
    raise InvalidInputError("must be text, a number, true or false, or a flat list of those")


def check_value(value: object) -> CategoricalValue:
    if not isinstance(value, list):
        return check_scalar(value)
    if len(value) > limits.CATEGORIES:
        raise InvalidInputError(f"lists more than {limits.CATEGORIES:,} categories")
    return [check_scalar(member) for member in value]


def category_name(value: Scalar) -> str:
    """Return the name of the value's category, keeping its letter case.

    1, 1.0, "1" and "1.0" are all "1", while "01" and "1.10" stay as they are.
    """
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and not value.is_integer():
        return str(value)
    text = unicodedata.normalize("NFC", str(value)).strip()
    whole = _WHOLE_WITH_ZEROS.fullmatch(text)
    return str(int(whole[1])) if whole else text


def folded(name: str) -> str:
    """Return the name without its letter case."""
    return unicodedata.normalize("NFC", name.casefold())


def typed_key(name: str) -> str:
    """Return a rater's name without its letter case and extra spaces.

    The digests of erased raters are made from this, so a change here would let them back in.
    """
    return " ".join(folded(name).split())


def look_alike_key(name: str) -> tuple[str, ...]:
    """Return what stays of a name without its case, width, spaces, punctuation and invisible characters.

    Its numbers stay apart, so "r1.1" does not look like "r11".
    """
    plain = _BLANK.sub("", folded(unicodedata.normalize("NFKC", name)))
    visible = "".join(character for character in plain if unicodedata.category(character)[0] not in "PZC")
    return (visible or name, *re.findall(r"\d+", plain))


def as_number(value: Scalar) -> float | None:
    """Return the number that the value spells, or None."""
    if isinstance(value, float):
        number = value
    elif _NUMBER.fullmatch(name := category_name(value)):
        number = float(name)
    else:
        return None
    return number + 0.0 if abs(number) <= limits.NUMBER else None  # adding 0 turns -0 into 0


CheckedScalar = Annotated[Scalar, PlainValidator(check_scalar, json_schema_input_type=Scalar)]
