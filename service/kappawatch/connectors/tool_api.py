"""What connecting and reconciling need of a tool's API."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from time import sleep
from typing import Any, ClassVar, NamedTuple, Self

import httpx

from kappawatch.connectors import payloads
from kappawatch.connectors.payloads import Model
from kappawatch.domain import clock
from kappawatch.domain.annotations import Changes, ToolQuestion
from kappawatch.domain.errors import InvalidInputError
from kappawatch.platform import outbound, retries

_SECONDS = 120
_WAITS = tuple(timedelta(seconds=seconds) for seconds in (1, 2, 4, 8))  # before each further try of one call
_LONGEST_WAIT = timedelta(minutes=2)  # for one call in all; a tool that asks for more ties up no thread


class ToolError(InvalidInputError):
    """The tool did not do what was asked. The message never repeats its reply, which may hold a secret."""

    def __init__(self, message: str, status: int | None = None, retry_after: timedelta | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after


class RemoteProject(NamedTuple):
    id: str
    title: str | None
    created_at: datetime
    origin: str  # as its tasks name it
    questions: Mapping[str, ToolQuestion]


class Page(NamedTuple):
    changes: Changes
    total: int  # tasks in the whole listing, as the tool counted them just now


class Hook(NamedTuple):
    id: str
    secret: str | None = None


class ToolApi(ABC):
    """Every call raises `ToolError` if it fails.

    With `retry`, a call that fails for a passing reason is tried again. That is for reading, when no person waits.
    """

    NAME: ClassVar[str]
    PROJECT_WORD: ClassVar[str]
    PROJECT_PATH: ClassVar[str]  # a pattern that finds the project's id in the address of its page
    TOKEN_ADVICE: ClassVar[str]
    SIGNS: ClassVar[bool]  # its webhook proves itself by a signature, and otherwise by our token
    LISTS_CHANGES: ClassVar[bool]  # `pages` heeds `since`

    def __init__(self, url: str, token: str, *, retry: bool = False) -> None:
        self.url = url
        self._waits = _WAITS if retry else ()
        self._token = token
        self._client = outbound.client(base_url=url, seconds=_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    @abstractmethod
    def project(self, reference: str) -> RemoteProject | None:
        """None if there is none."""

    @abstractmethod
    def display_names(self) -> dict[str, str]:
        """By rater."""

    @abstractmethod
    def pages(self, project: RemoteProject, since: datetime | None, text_field: str | None) -> Iterator[Page]:
        """Tasks with all of their annotations and predictions."""

    @abstractmethod
    def task_created_at(self, tool_id: str) -> datetime | None:
        """None if there is no such task."""

    @abstractmethod
    def add_webhook(self, project: RemoteProject, url: str, ingest_token: str | None) -> Hook: ...

    @abstractmethod
    def remove_webhook(self, hook_id: str) -> None: ...

    @abstractmethod
    def provoke_event(self, project: RemoteProject, hook_id: str) -> None:
        """Makes the tool call the webhook, without changing anything."""

    @abstractmethod
    def _credentials(self) -> dict[str, str]:
        """The headers that prove who we are."""

    def _get(self, model: type[Model], path: str, **params: Any) -> Model:
        return self._read(model, self._call("GET", path, params=params))

    def _find(self, model: type[Model], path: str, **params: Any) -> Model | None:
        reply = self._send("GET", path, self._credentials(), params=params)
        return None if reply.status_code == 404 else self._read(model, self._checked(reply))

    def _call(self, method: str, path: str, **request: Any) -> httpx.Response:
        return self._checked(self._send(method, path, self._credentials(), **request))

    def _send(self, method: str, path: str, headers: Mapping[str, str], **request: Any) -> httpx.Response:
        try:
            return self._request(method, path, headers=headers, **request)
        except httpx.TimeoutException:
            raise ToolError(f"{self.NAME} at {self.url} did not answer in time.") from None
        except httpx.HTTPError as error:
            cause = (
                error if isinstance(error, httpx.ConnectError | outbound.ReplyTooLargeError) else "the call broke off"
            )
            raise ToolError(f"Cannot reach {self.NAME} at {self.url}: {str(cause).rstrip('.')}.") from None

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
        message = f"{self.NAME} answered {reply.request.method} {reply.request.url.path} with {reply.status_code}."
        if reply.status_code in (401, 403):
            message += f" {self.TOKEN_ADVICE}"
        elif reply.is_redirect:
            message += " kappawatch follows no redirect: give the final address, which may start with https://."
        raise ToolError(message, reply.status_code, _retry_after(reply))

    def _read(self, model: type[Model], reply: httpx.Response) -> Model:
        what = f"{self.NAME}'s answer to {reply.request.method} {reply.request.url.path}"
        try:
            document = payloads.load(reply.content)
        except InvalidInputError:
            raise ToolError(f"{what} is not JSON. Check that {self.url} is its address.") from None
        try:
            return payloads.parse(model, document, what)
        except InvalidInputError as error:
            raise ToolError(str(error)) from None


def _retry_after(reply: httpx.Response) -> timedelta | None:
    return retries.retry_after(reply.headers.get("Retry-After", ""), clock.now())
