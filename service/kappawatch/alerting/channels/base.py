"""What every kind of channel takes and gives."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from pydantic import BaseModel, ConfigDict, Field

from kappawatch.alerting.notifications import Notification
from kappawatch.fields import Text
from kappawatch.store.deliveries import Attempt, Result

SEND_SECONDS = 15.0  # for one attempt, from connecting to the last byte
ACKNOWLEDGEMENT_PATIENCE = 8  # how many times as long a server may take to acknowledge a mail that it has in full
REPLY_BYTES = 64 * 2**10


@dataclass(frozen=True)
class Message:
    id: str  # the same in every attempt
    notification: Notification
    project_url: str  # where the alerts that do not fit can be read
    reached: Sequence[str] = ()  # the recipients who got it in an earlier attempt


@dataclass(frozen=True)
class Outcome:
    result: Result
    detail: str  # stored and shown, so never an address or a reply's body, which may repeat one
    status: int | None = None
    retry_after: timedelta | None = None
    reached: Sequence[str] = ()

    def as_attempt(self, started_at: datetime, finished_at: datetime) -> Attempt:
        return Attempt(started_at, finished_at, self.result, self.status, self.detail)


class ChannelSettings(BaseModel):
    """What the admin gives to set a channel up. It is stored encrypted, as a whole."""

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    name: Text | None = Field(default=None, description="What it is for.", examples=["Team leads"])

    @abstractmethod
    def check(self) -> None:
        """Raises `InvalidInputError` if the service may not call there. It may look a name up."""

    @abstractmethod
    def target(self) -> str:
        """As much of the destination as is no secret."""

    @abstractmethod
    def send(self, message: Message) -> Outcome:
        """Makes one attempt."""


def timed_out() -> Outcome:
    return Outcome("temporary", f"No complete answer came in time (at most {SEND_SECONDS:g} s).")
