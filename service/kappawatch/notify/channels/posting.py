"""What the channels that post over HTTP share."""

from collections.abc import Mapping
from typing import Any

import httpx
from pydantic import Field, field_validator

from kappawatch.domain import clock
from kappawatch.notify.channels import base
from kappawatch.notify.channels.base import ChannelSettings, SendOutcome
from kappawatch.platform import outbound
from kappawatch.platform.retries import is_temporary, retry_after
from kappawatch.store.deliveries import AttemptResult


def url_field(title: str, *, example: str) -> Any:
    """Return the declaration of `url`, so that a kind of channel can give it its own label and example."""
    return Field(
        title=title,
        description="Kept secret, but for its host.",
        examples=[example],
        repr=False,
        json_schema_extra={"format": "uri"},
    )


class PostingSettings(ChannelSettings):
    """The settings of a channel that posts JSON to an address. A subclass needs only `kind` and `send`."""

    url: str = url_field("Address", example="https://example.org/kappawatch")

    @field_validator("url")
    @classmethod
    def _check_form(cls, url: str) -> str:
        outbound.parse_url(url)
        return url.strip()

    def check(self) -> None:
        outbound.check_url(self.url)

    def target(self) -> str:
        url = outbound.parse_url(self.url)
        return f"{url.scheme}://{url.netloc.decode()}"

    def address(self) -> httpx.URL:
        """Return the address to post to."""
        return outbound.parse_url(self.url)

    def post(self, body: bytes, headers: Mapping[str, str]) -> SendOutcome:
        """Post the JSON body to the address, and return the outcome."""
        headers = {"Content-Type": "application/json", **headers}
        try:
            with (
                outbound.client(seconds=base.SEND_SECONDS, max_bytes=base.REPLY_BYTES) as client,
                client.stream("POST", self.address(), content=body, headers=headers) as reply,
            ):
                return self.outcome_of(reply)
        except httpx.TimeoutException:
            return base.timed_out()
        except httpx.ConnectError as error:
            return SendOutcome("temporary", f"Could not connect: {outbound.why_unreachable(error)}.")
        except httpx.HTTPError:
            return SendOutcome("temporary", "The connection broke, or the answer was not HTTP.")

    def outcome_of(self, reply: httpx.Response) -> SendOutcome:
        """Return the outcome that the reply's status and headers stand for. Its body has not been read."""
        status = reply.status_code
        detail = f"Answered {status} {httpx.codes.get_reason_phrase(status)}".rstrip() + "."
        result: AttemptResult = "permanent"
        if reply.is_success:
            result = "delivered"
        elif reply.is_redirect:
            detail += " Redirects are not followed: set the channel up with the final address."
        elif is_temporary(status):
            result = "temporary"
        return SendOutcome(result, detail, status, retry_after(reply.headers.get("Retry-After", ""), clock.now()))
