"""Errors whose message is written for the user. The API and the command show them as they are."""

from typing import NamedTuple


class KappawatchError(Exception):
    """Something that the user can put right. `on_a_page` rewords a message that speaks of the API's calls or fields."""

    def __init__(self, message: str, *, on_a_page: str | None = None) -> None:
        super().__init__(message)
        self.on_a_page = on_a_page


class InvalidInputError(KappawatchError, ValueError):
    """Input that breaks a rule. The message names the place and the cause."""


class RowProblem(NamedTuple):
    row: int  # counted from 0
    field: str
    cause: str

    def __str__(self) -> str:
        field = f".{self.field}" if self.field else ""
        return f"labels[{self.row}]{field} (row {self.row + 1}): {self.cause}"


class BadRowsError(InvalidInputError):
    """A batch was refused whole."""

    def __init__(self, problems: list[RowProblem]) -> None:
        more = f" ({len(problems) - 1:,} more problems follow it)" if len(problems) > 1 else ""
        super().__init__(f"Nothing was stored. {problems[0]}{more}")
        self.problems = problems


class TooLargeError(KappawatchError):
    """Input past a stated limit."""


class ForbiddenError(KappawatchError):
    """The caller's token may not do what the request asks for."""


class NotFoundError(KappawatchError):
    """The thing asked for does not exist."""


class ConflictError(KappawatchError):
    """The request is sound, but cannot be done in the present state."""


class SetupError(KappawatchError):
    """The service's own settings or database are not fit to run."""


class BusyError(KappawatchError):
    """Too much costly work is under way. The same request will do later."""
