"""What connecting and reconciling need of a tool's API."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import datetime, timedelta
from time import sleep
from typing import Any, ClassVar, NamedTuple, Self

import httpx

from kappawatch.connectors import payloads
from kappawatch.connectors.options import ToolOptions
from kappawatch.connectors.payloads import PayloadModel
from kappawatch.domain import clock
from kappawatch.domain.annotations import Changes, ToolQuestion
from kappawatch.domain.errors import InvalidInputError
from kappawatch.platform import outbound, retries

OVERLAP = timedelta(minutes=5)  # between listings of changes, for clocks that differ
_SECONDS = 120
_WAITS = tuple(timedelta(seconds=seconds) for seconds in (1, 2, 4, 8))  # before each further try of one call
_LONGEST_WAIT = timedelta(minutes=2)  # for one call in all; a tool that asks for more ties up no thread

ErasedAmong = Callable[[Collection[str]], Collection[str]]  # returns those of some raters' names that are erased


class ToolError(InvalidInputError):
    """The tool did not do what was asked. The message never repeats its reply, which may hold a secret."""

    def __init__(self, message: str, status: int | None = None, retry_after: timedelta | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after


class RemoteProject(NamedTuple):
    """A project as its tool describes it."""

    id: str
    title: str | None
    created_at: datetime  # tells it from one with the same id in another installation
    origin: str  # as its tasks name it
    questions: Mapping[str, ToolQuestion]


class TaskPage(NamedTuple):
    """One page of a listing."""

    changes: Changes
    total: int  # tasks in the whole listing, as the tool counted them just now
    # These two are for a tool without `WHOLE_TASKS`, which counts in units of its own.
    read: int | None = None  # of the total, so far
    suspects_deletions: bool = False  # have `deleted_annotations` asked, even after a listing of changes


class RegisteredWebhook(NamedTuple):
    id: str
    secret: str | None = None  # if the tool signs its calls


class ToolClient(ABC):
    """A client for a tool's API. Every call raises `ToolError` if it fails.

    With `retry`, a call that fails for a passing reason is tried again. That is for reading, when no person waits.
    """

    PROJECT_PATH: ClassVar[str]  # a pattern that finds the project's id in the address of its page
    TOKEN_ADVICE: ClassVar[str]  # what to do if the tool refuses the token
    OPTIONS: ClassVar[type[ToolOptions]] = ToolOptions

    def __init__(self, title: str, url: str, token: str, *, retry: bool = False) -> None:
        self._title = title
        self.url = url
        self.options = self.OPTIONS()
        # JSON that is kept with the source until it is disconnected. It is saved after each page has been stored.
        # A `ToolApi` replaces its values and never changes them in place, so that a change is quick to tell.
        self.state: dict[str, Any] = {}
        self.last_listed_at: datetime | None = None  # when the last reconcile that succeeded began
        self._waits = _WAITS if retry else ()
        self._token = token
        self._client = outbound.client(base_url=url, seconds=_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    @abstractmethod
    def project(self, reference: str) -> RemoteProject | None:
        """Return the project with this id, or None if there is none."""

    def prepare(self, project: RemoteProject, earlier: ToolOptions | None) -> None:  # noqa: B027
        """Check the options, and find out what `notes` needs. Raise `InvalidInputError` to refuse the options.

        It is called on connecting and on a change of options, before anything is stored. `earlier` are the options
        so far, or None for a new source.
        """

    def notes(self) -> list[str]:
        """Return what the admin should know of this source. It calls no API, and is asked whenever `state` is saved."""
        return []

    @classmethod
    def without_raters(cls, state: dict[str, Any], erased_among: ErasedAmong) -> dict[str, Any]:
        """Return a state that names no erased rater."""
        return state

    def _credentials(self) -> dict[str, str]:
        """Return the headers that prove who we are."""
        return {"Authorization": f"Bearer {self._token}"}

    def _get(self, model: type[PayloadModel], path: str, **params: Any) -> PayloadModel:
        """Return the reply to a GET request, read as the model."""
        return self._read(model, self._call("GET", path, params=params))

    def _find(self, model: type[PayloadModel], path: str, **params: Any) -> PayloadModel | None:
        """Return the reply to a GET request, read as the model, or None for a 404."""
        reply = self._send("GET", path, self._credentials(), params=params)
        return None if reply.status_code == 404 else self._read(model, self._checked(reply))

    def _call(self, method: str, path: str, **request: Any) -> httpx.Response:
        """Return the successful reply to a request with our credentials."""
        return self._checked(self._send(method, path, self._credentials(), **request))

    def _send(self, method: str, path: str, headers: Mapping[str, str], **request: Any) -> httpx.Response:
        """Return the reply to a request, whatever its status."""
        try:
            return self._request(method, path, headers=headers, **request)
        except httpx.TimeoutException:
            raise ToolError(f"{self._title} at {self.url} did not answer in time.") from None
        except httpx.ConnectError as error:
            raise ToolError(f"Cannot reach {self._title} at {self.url}: {outbound.why_unreachable(error)}.") from None
        except httpx.HTTPError as error:
            cause = error if isinstance(error, outbound.ReplyTooLargeError) else "the call broke off"
            raise ToolError(f"Cannot reach {self._title} at {self.url}: {str(cause).rstrip('.')}.") from None

    def _request(self, method: str, path: str, **request: Any) -> httpx.Response:
        """Return the first reply that is no passing failure, or else the last one."""
        waited = timedelta()
        for wait in self._waits:
            try:
                reply = self._client.request(method, path, **request)
            except (httpx.NetworkError, httpx.RemoteProtocolError):
                sleep(wait.total_seconds())
                continue
            pause = max(wait, _retry_after(reply) or wait)
            waited += pause
            if not retries.is_temporary(reply.status_code) or waited > _LONGEST_WAIT:
                return reply
            sleep(pause.total_seconds())
        return self._client.request(method, path, **request)

    def _checked(self, reply: httpx.Response) -> httpx.Response:
        if reply.is_success:
            return reply
        message = f"{self._title} answered {reply.request.method} {reply.request.url.path} with {reply.status_code}."
        if reply.status_code in (401, 403):
            message += f" {self.TOKEN_ADVICE}"
        elif reply.is_redirect:
            message += " kappawatch follows no redirect: give the final address, which may start with https://."
        raise ToolError(message, reply.status_code, _retry_after(reply))

    def _read(self, model: type[PayloadModel], reply: httpx.Response) -> PayloadModel:
        what = f"{self._title}'s answer to {reply.request.method} {reply.request.url.path}"
        try:
            document = payloads.load(reply.content)
        except InvalidInputError:
            raise ToolError(f"{what} is not JSON. Check that {self.url} is its address.") from None
        try:
            return payloads.parse(model, document, what)
        except InvalidInputError as error:
            raise ToolError(str(error)) from None


class ToolApi(ToolClient):
    """A client that lists a tool's tasks with their labels."""

    LISTS_CHANGES: ClassVar[bool] = False  # `pages` heeds `since`
    WHOLE_TASKS: ClassVar[bool] = True  # a listed task has all of its annotations, so any other has been deleted
    FULL_REST: ClassVar[timedelta] = timedelta()  # after a listing of all tasks, at least

    @abstractmethod
    def pages(self, project: RemoteProject, since: datetime | None, text_field: str | None) -> Iterator[TaskPage]:
        """Yield the project's tasks, or those changed `since`, with their annotations and predictions."""

    def task_created_at(self, tool_id: str) -> datetime | None:
        """Return when a task was created, or None if it is gone. No task's labels are deleted without asking this.

        A tool with `WHOLE_TASKS` must have it.
        """
        raise NotImplementedError

    def deleted_annotations(self, unlisted: Collection[str]) -> Collection[str]:
        """Return those of the annotations that are certainly gone, given the ids of ours that `pages` did not yield.

        A tool without `WHOLE_TASKS` must have it.
        """
        raise NotImplementedError

    def resume(self, held: Mapping[str, datetime]) -> None:
        """Make up for a state that is gone, given when each of our annotations was created, by its id.

        It is called before `pages`, for a tool without `WHOLE_TASKS`.
        """

    def display_names(self) -> dict[str, str]:
        """Return the raters' names for display, by their ids."""
        return {}


class WebhookApi(ToolApi):
    """A client for a tool whose API can also register our webhook."""

    WEBHOOK_IDS_ARE_UNIQUE: ClassVar[bool] = False  # even between installations, as UUIDs are

    @abstractmethod
    def add_webhook(self, project: RemoteProject, url: str, ingest_token: str | None) -> RegisteredWebhook | None:
        """Register a webhook that calls `url`, or return None if this project can have none.

        A tool that signs its calls is given no token.
        """

    @abstractmethod
    def remove_webhook(self, hook_id: str) -> None:
        """Remove a webhook that `add_webhook` registered."""

    @abstractmethod
    def provoke_event(self, project: RemoteProject, hook_id: str) -> None:
        """Make the tool call the webhook, without changing anything."""


def _retry_after(reply: httpx.Response) -> timedelta | None:
    return retries.retry_after(reply.headers.get("Retry-After", ""), clock.now())
