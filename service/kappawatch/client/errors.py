"""What the client raises."""

from collections.abc import Sequence
from typing import Any


class ClientError(Exception):
    """A call failed. The message is the service's own, where it gave one."""

    def __init__(self, message: str, *, status: int | None = None, errors: Sequence[dict[str, Any]] = ()) -> None:
        super().__init__(message)
        self.status = status  # None if no reply came
        self.errors = errors  # the `field` and `cause` of each broken rule
        self.in_doubt = False  # whether the service may have acted on the call all the same


class SendError(ClientError):
    """A send stopped. Rows are counted from 0, among all that were given."""

    row: int | None = None  # the first that is at fault
    rows_done: int = 0  # so many of the first rows need not be sent again


class StaleScoresError(ClientError):
    """The scores did not catch up in time."""
