"""Calls the API, and tries again while the failure may pass. Every call that the client makes is safe to repeat."""

import logging
import random
import time
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from kappawatch.client.errors import ClientError

if TYPE_CHECKING:
    import httpx

logger = logging.getLogger("kappawatch.client")

API = "/api/v1"
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 5.0
_CONNECT_SECONDS, _REPLY_SECONDS = 10, 300


class ApiConnection:
    def __init__(self, url: str, token: str, retry_seconds: float, options: Mapping[str, Any]) -> None:
        if urlsplit(url).scheme not in ("http", "https"):
            raise ClientError("The address must start with http:// or https://, as in http://127.0.0.1:8000.")
        token = (token or "").strip()
        if not (token and token.isascii() and token.isprintable()):  # httpx would repeat it in its message
            raise ClientError("The token is empty, or holds characters that no token has.")
        self.url = url.rstrip("/").removesuffix(API)
        self._authorization = {"Authorization": f"Bearer {token}"}
        self._retry_seconds = retry_seconds
        self._options = options
        self._http: httpx.Client | None = None
        self._document: dict[str, Any] | None = None

    def close(self) -> None:
        if self._http is not None:
            self._http.close()
            self._http = None

    def document(self) -> dict[str, Any]:
        """Return the service's OpenAPI document."""
        if self._document is None:
            self._document = self.json("GET", "/openapi.json")
        return self._document

    def post(self, path: str, body: bytes, key: str, meanwhile: Callable[[], None]) -> dict[str, Any]:
        """Post JSON under an idempotency key, and call `meanwhile` while the service works on it."""
        headers = {"Content-Type": "application/json", "Content-Length": str(len(body)), "Idempotency-Key": key}
        return self.json("POST", path, content=_Body(body, meanwhile), headers=headers)

    def json(self, method: str, path: str, **request: Any) -> dict[str, Any]:
        """Return the object that the service replies with."""
        reply = self.call(method, path, **request)
        if not reply.headers.get("Content-Type", "").startswith("application/json"):
            raise ClientError(f"The reply from {self.url} is not JSON. Is that kappawatch's address?")
        found: dict[str, Any] = reply.json()
        return found

    def call(self, method: str, path: str, **request: Any) -> "httpx.Response":
        """Return a 2xx reply, or raise `ClientError`."""
        import httpx  # it takes several times as long to import as all the rest

        if self._http is None:
            defaults: dict[str, Any] = {"timeout": httpx.Timeout(_REPLY_SECONDS, connect=_CONNECT_SECONDS)}
            self._http = httpx.Client(**{**defaults, **self._options})
            self._http.headers.update(self._authorization)
        pauses = _pauses()
        deadline = None
        in_doubt = False
        while True:
            pause = next(pauses)
            try:
                reply = self._http.request(method, self.url + path, **request)
            except httpx.TransportError as cause:
                error = ClientError(f"No reply from {self.url}: {str(cause).rstrip('.') or type(cause).__name__}.")
                in_doubt |= not isinstance(cause, httpx.ConnectError | httpx.ConnectTimeout)
            else:
                if reply.is_success:
                    return reply
                error = _refusal(reply)
                in_doubt |= reply.is_server_error
                pause = max(pause, _retry_after(reply))
            error.in_doubt = in_doubt
            deadline = deadline or time.monotonic() + self._retry_seconds
            if not _may_pass(error.status) or time.monotonic() + pause > deadline:
                raise error
            logger.warning("%s Trying again in %.1f s.", error, pause)
            time.sleep(pause)


class _Body:
    """A request's body, which runs other work between its last byte and the reading of the reply."""

    def __init__(self, content: bytes, afterwards: Callable[[], None]) -> None:
        self._content = content
        self._afterwards = afterwards

    def __iter__(self) -> Iterator[bytes]:
        yield self._content
        self._afterwards()


def _pauses() -> Iterator[float]:
    """Yield growing pauses, which differ by chance so that many clients do not return at once."""
    chance = random.SystemRandom()  # which leaves a notebook's seeded numbers alone
    longest = _FIRST_PAUSE
    while True:
        yield chance.uniform(longest / 2, longest)
        longest = min(2 * longest, _LONGEST_PAUSE)


def _may_pass(status: int | None) -> bool:
    return status is None or status in (408, 429) or status >= 500


def _retry_after(reply: "httpx.Response") -> float:
    seconds = reply.headers.get("Retry-After", "")
    return float(seconds) if seconds.isdecimal() else 0


def _refusal(reply: "httpx.Response") -> ClientError:
    """Return the error for the service's problem document, or for a reply that a proxy has made."""
    status = reply.status_code
    if reply.headers.get("Content-Type", "").startswith("application/problem+json"):
        problem = reply.json()
        return ClientError(problem.get("detail", reply.reason_phrase), status=status, errors=problem.get("errors", ()))
    target = f", and points to {reply.headers['Location']}" if reply.has_redirect_location else ""
    return ClientError(f"{reply.url.host} replied with {status} {reply.reason_phrase}{target}.", status=status)
