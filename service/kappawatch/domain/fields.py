"""Checks for the text and times that come from outside, shared by every way in.

Each returns its input in the form that is stored, or raises `InvalidInputError` with a phrase that follows the field's
name, such as "is empty".
"""

import re
from datetime import UTC, datetime
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, PlainValidator
from pydantic_core import ErrorDetails

from kappawatch.domain import clock, limits
from kappawatch.domain.errors import InvalidInputError

# PostgreSQL cannot store a NUL, and UTF-8 cannot encode half of a surrogate pair.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_EARLIEST = datetime(1990, 1, 1, tzinfo=UTC)  # earlier ones are slips, such as 20240105 read as seconds
_PLAIN_CAUSES = {  # by Pydantic's type of error
    "missing": "is required",
    "greater_than": "must be more than {gt:,g}",
    "greater_than_equal": "must be at least {ge:,g}",
    "less_than": "must be less than {lt:,g}",
    "less_than_equal": "must be at most {le:,.10g}",
    "finite_number": "must be a number",
    "literal_error": "must be {expected}",
    "too_short": "needs at least {min_length:,}",
    "too_long": "takes at most {max_length:,}",
    "string_too_short": "is too short",
    "string_too_long": "is longer than {max_length:,} characters",
}
_WANTED = {  # by the first word of that type
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "date": "a date, such as 2025-01-31",
    "datetime": "a date, such as 2025-01-31, with or without a time",
    "string": "text",
    "list": "a list",
    "dict": "a table of names and values",
    "model": "a table of names and values",
}


def check_text(text: str, longest: int = limits.TEXT_LENGTH) -> str:
    if len(text) > longest:
        raise InvalidInputError(f"is longer than {longest:,} characters")
    if _UNSTORABLE.search(text):
        raise InvalidInputError("holds a NUL character or half of a surrogate pair")
    return text


def check_name(name: object) -> str:
    """Return an item's, rater's or question's id, exactly as given. A whole number stands for its digits."""
    if isinstance(name, bool) or not isinstance(name, str | int):
        raise InvalidInputError("must be text or a whole number")
    text = str(name)
    if not text.strip():
        raise InvalidInputError("is empty")
    return check_text(text, limits.NAME_LENGTH)


def check_link(url: str) -> str:
    """Return an address that is safe for people to click, so never a `javascript:` or `data:` one."""
    if urlsplit(check_text(url, limits.URL_LENGTH)).scheme not in ("http", "https"):
        raise InvalidInputError("must start with http:// or https://")
    return url


def as_utc(time: datetime) -> datetime:
    """Return the time with a zone, taking one without a zone as UTC."""
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def check_time(time: datetime) -> datetime:
    """Return the time of a past event in UTC, refusing one that is too early or in the future."""
    time = as_utc(time)
    if time < _EARLIEST:
        raise InvalidInputError("is before 1990")
    if time > clock.now() + limits.CLOCK_SKEW:
        raise InvalidInputError("is more than a day in the future")
    return time.astimezone(UTC)


def check_any_time(time: datetime) -> datetime:
    """Return the start or end of a period with a zone. It may be past or future."""
    if not 1900 <= time.year < 3000:
        raise InvalidInputError("must be in the years 1900 to 2999")
    return as_utc(time)


def cause_of(error: ErrorDetails) -> str:
    """Return Pydantic's message, without the prefix that it puts before ours."""
    return error["msg"].removeprefix("Value error, ")


def plain_cause_of(error: ErrorDetails) -> str:
    """Return a phrase that follows the field's name, in our words in place of Pydantic's."""
    kind = error["type"]
    if kind == "value_error":
        return cause_of(error)
    if kind in _PLAIN_CAUSES:
        return _PLAIN_CAUSES[kind].format_map(error.get("ctx", {}))
    if error["input"] is None:
        return _PLAIN_CAUSES["missing"]
    wanted = _WANTED.get(kind.partition("_")[0])
    return f"must be {wanted}" if wanted else "cannot take this value"


Name = Annotated[str, PlainValidator(check_name, json_schema_input_type=str | int)]
TeamName = Annotated[Name, AfterValidator(str.strip)]
Text = Annotated[str, AfterValidator(lambda text: check_text(text))]
Link = Annotated[str, AfterValidator(check_link)]
PastTime = Annotated[datetime, AfterValidator(check_time)]
AnyTime = Annotated[datetime, AfterValidator(check_any_time)]
