"""A refusal that asks the user a question, with its answers as data that a form can offer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kappawatch.domain.errors import InvalidInputError


@dataclass(frozen=True)
class Choice:
    """One answer, and the flags that give it. `ReadOptions.choosing` applies them."""

    text: str  # such as "Each row is a rater"
    flags: dict[str, Any]  # by field of `ReadOptions`; a list adds to the field's values


def choice(text: str, **flags: Any) -> Choice:
    return Choice(text, flags)


class AmbiguousFileError(InvalidInputError):
    """A file can be read in several ways. The message names the flags, and `choices` has the likeliest first."""

    def __init__(self, message: str, choices: Sequence[Choice] = ()) -> None:
        super().__init__(message)
        self.choices = list(choices)
