"""What a connector is: all that the service knows of one labeling tool."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from kappawatch.connectors.feed_api import FeedApi
from kappawatch.connectors.tool_api import ToolClient
from kappawatch.domain.annotations import Changes
from kappawatch.files.exports import ExportFormat


class SourceSettings(NamedTuple):
    """What the admin has said of the source that a webhook comes from."""

    url: str | None = None  # the tool's address
    remote_id: str | None = None  # of the project that is followed there
    text_field: str | None = None


class SendingProject(NamedTuple):
    """The tool's project that a webhook comes from."""

    id: str
    created_at: datetime


@dataclass(frozen=True)
class WebhookEvent:
    """What one call of a webhook tells. It has changes, or else asks for a listing or has a notice or a fault."""

    changes: Changes = field(default_factory=Changes)
    # For a tool whose ids start again in each installation: a second installation is then kept out.
    project: SendingProject | None = None
    notice: str | None = None  # shown as the source's last error
    fault: str | None = None  # also raises an alert, until an event brings changes
    wants_listing: bool = False  # the call only says that something has changed, which the API is then asked for


@dataclass(frozen=True)
class Signature:
    """How a tool signs its webhook's calls with a secret."""

    verify: Callable[[bytes, Mapping[str, str], str], bool]  # takes the body, the headers and the secret
    header: str  # this and the next two are for the OpenAPI document
    scheme: str
    description: str
    # For a webhook that the admin has made by hand. Each returns what is stored, or raises `InvalidInputError`.
    check_secret: Callable[[str], str] = str
    check_remote_id: Callable[[str], str] = str


@dataclass(frozen=True)
class ToolWebhook:
    """The calls that a tool makes to `P/webhooks/{tool}`."""

    # Takes the parsed JSON. Returns None for a call that is to be ignored, and raises `InvalidInputError` to refuse it.
    read: Callable[[object, SourceSettings], WebhookEvent | None]
    example: Mapping[str, Any]  # of a body, for the OpenAPI document
    signature: Signature | None = None  # without one, the calls carry an ingest token


@dataclass(frozen=True)
class Connector:
    """A labeling tool, with whichever of the three ways it has to send labels."""

    tool: str  # its name in addresses, in commands and in the database
    title: str
    project_word: str = "project"  # what the tool calls one
    project_name: Callable[[str], str] | None = None  # from its id, where that word and the id would not do
    webhook: ToolWebhook | None = None
    api: type[ToolClient] | None = None  # a `ToolApi`, a `WebhookApi` or a `FeedApi`
    exports: Sequence[ExportFormat] = ()

    @property
    def signature(self) -> Signature | None:
        """The signature of its webhook, if it has a signed one."""
        return self.webhook.signature if self.webhook else None

    @property
    def has_feed(self) -> bool:
        """Whether its API lists single answers, which tell nothing of their items."""
        return self.api is not None and issubclass(self.api, FeedApi)

    def name_of(self, remote_id: str | None) -> str:
        """Return how a message names one of the tool's projects, as in "project 2"."""
        if self.project_name and remote_id:
            return self.project_name(remote_id)
        return f"{self.project_word} {remote_id}"

    def open_api(self, url: str, token: str, *, retry: bool = False) -> ToolClient:
        """Return a client for the API at this address. The tool must have one."""
        assert self.api is not None
        return self.api(self.title, url, token, retry=retry)
