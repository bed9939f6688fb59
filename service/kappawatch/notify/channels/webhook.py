"""The notification as JSON, signed by Standard Webhooks."""

import base64
import json
import secrets
from bisect import bisect_right
from dataclasses import replace
from typing import Literal

import httpx
from pydantic import Field, field_validator
from standardwebhooks import Webhook

from kappawatch.domain import clock
from kappawatch.notify.channels.base import Message, SendOutcome
from kappawatch.notify.channels.posting import PostingSettings

BODY_BYTES = 100_000  # the lowest default limit among common web frameworks is 100 KiB
# What a receiver answers while it is being deployed, or has not been given the secret yet.
_NOT_READY = (400, 401, 403, 404)


def _new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


class WebhookSettings(PostingSettings):
    form_title = "Add a webhook"
    not_in_form = ("secret",)

    kind: Literal["webhook"]
    secret: str = Field(default_factory=_new_secret, repr=False, description="Signs each call. Made if left out.")

    @field_validator("secret")
    @classmethod
    def _check_secret(cls, secret: str) -> str:
        try:
            key = base64.b64decode(secret.removeprefix("whsec_"), validate=True)
        except ValueError:
            key = b""
        if not 24 <= len(key) <= 64:
            raise ValueError("must be whsec_ and then 24 to 64 random bytes in base64")
        return secret

    def signing_secret(self) -> str:
        return self.secret

    def send(self, message: Message) -> SendOutcome:
        body = body_of(message)
        now = clock.now()
        headers = {
            "webhook-id": message.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Webhook(self.secret).sign(message.id, now, body.decode()),
        }
        return self.post(body, headers)

    def outcome_of(self, reply: httpx.Response) -> SendOutcome:
        outcome = super().outcome_of(reply)
        return replace(outcome, result="refused") if reply.status_code in _NOT_READY else outcome


def body_of(message: Message) -> bytes:
    """Return the notification as JSON, with as many of its alerts as fit in `BODY_BYTES`."""
    whole = message.notification.model_dump(mode="json")
    alerts = whole["data"]["alerts"]

    def with_first(shown: int) -> bytes:
        data = whole["data"] | {"alerts": alerts[:shown]}
        if shown < len(alerts):
            data |= {"omitted": len(alerts) - shown, "url": message.project_url}
        return json.dumps(whole | {"data": data}, ensure_ascii=False, separators=(",", ":")).encode()

    n_that_fit = bisect_right(range(1, len(alerts) + 1), BODY_BYTES, key=lambda shown: len(with_first(shown)))
    return with_first(n_that_fit)
