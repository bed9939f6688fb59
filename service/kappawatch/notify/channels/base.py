"""What every kind of channel takes and gives."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, SecretStr, SerializerFunctionWrapHandler, field_serializer

from kappawatch.alerting.notifications import Notification
from kappawatch.domain.fields import Text
from kappawatch.store.deliveries import Attempt, AttemptResult

SEND_SECONDS = 15.0  # for one attempt, from connecting to the last byte
ACKNOWLEDGEMENT_PATIENCE = 8  # how many times as long a server may take to acknowledge a mail that it has in full
REPLY_BYTES = 64 * 2**10


@dataclass(frozen=True)
class Message:
    """A notification on its way to one channel."""

    id: str  # the same in every attempt
    notification: Notification
    project_url: str  # where the alerts that do not fit can be read
    reached: Sequence[str] = ()  # the recipients who got it in an earlier attempt


@dataclass(frozen=True)
class SendOutcome:
    """How one attempt to send a message ended."""

    result: AttemptResult
    detail: str  # stored and shown, so never an address or a reply's body, which may repeat one
    status: int | None = None
    retry_after: timedelta | None = None
    reached: Sequence[str] = ()

    def as_attempt(self, started_at: datetime, finished_at: datetime) -> Attempt:
        return Attempt(started_at, finished_at, self.result, self.status, self.detail)


class ChannelSettings(BaseModel):
    """The settings of a kind of channel, and how it sends. They are stored encrypted, as a whole.

    A subclass declares `kind: Literal["..."]` and its own fields, which are both the API's body and the dashboard's
    form. A field's `title` is its label, its `description` is its help, and its first example is its placeholder.
    A secret is a `SecretStr`, or has `repr=False`.
    """

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    form_title: ClassVar[str | None] = None  # by default "Add" and the kind
    not_in_form: ClassVar[tuple[str, ...]] = ()  # the fields that only the API takes

    name: Text | None = Field(default=None, description="What it is for.", examples=["Team leads"])
    weekly_digest: bool = Field(
        default=False,
        exclude=True,  # it is stored in the open, where the scheduler can see it
        description="Also send a summary every Monday.",
    )

    @abstractmethod
    def check(self) -> None:
        """Raise `InvalidInputError` if the service may not call the destination. This may look a host name up."""

    @abstractmethod
    def target(self) -> str:
        """Return the destination without its secret parts, for the list of channels."""

    @abstractmethod
    def send(self, message: Message) -> SendOutcome:
        """Make one attempt to send the message, and return how it ended."""

    def signing_secret(self) -> str | None:
        """Return the secret that the receiver needs to verify calls, if there is one. The admin sees it once."""
        return None

    @field_serializer("*", mode="wrap", when_used="json")
    def _reveal_secrets(self, value: Any, serialize: SerializerFunctionWrapHandler) -> Any:
        # The JSON is what gets encrypted and stored, and Pydantic would write asterisks.
        return value.get_secret_value() if isinstance(value, SecretStr) else serialize(value)


def timed_out() -> SendOutcome:
    """Return the outcome of an attempt that ran out of time."""
    return SendOutcome("temporary", f"No complete answer came in time (at most {SEND_SECONDS:g} s).")
