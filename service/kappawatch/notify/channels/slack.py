"""A Slack incoming webhook."""

import html
import json
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Literal

import httpx

from kappawatch.notify.channels import text
from kappawatch.notify.channels.base import Message, SendOutcome
from kappawatch.notify.channels.posting import PostingSettings, url_field
from kappawatch.notify.channels.text import MessageFormat

TEXT_LENGTH = 4_000  # Slack's advice
ALERT_LENGTH = 1_000  # of one alert under the heading


class SlackSettings(PostingSettings):
    kind: Literal["slack"]
    url: str = url_field("Address of an incoming webhook", example="https://hooks.slack.com/services/…")

    def send(self, message: Message) -> SendOutcome:
        # Slack has no escape for * _ ~ and `, so formatting is off.
        body = {"text": text_of(message), "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}
        return self.post(json.dumps(body).encode(), {})

    def outcome_of(self, reply: httpx.Response) -> SendOutcome:
        outcome = super().outcome_of(reply)
        if outcome.result == "permanent":
            with suppress(httpx.HTTPError):
                # Slack names the cause in a word such as channel_is_archived. Anything else may repeat the address.
                cause = reply.read().decode(errors="replace")
                if re.fullmatch("[a-z_]{1,60}", cause) and cause not in self.url:
                    return replace(outcome, detail=f"{outcome.detail} Slack says: {cause}.")
        return outcome


def text_of(message: Message) -> str:
    """Return the message as escaped text that fits in one Slack post."""
    write = partial(text.plain, escape=_escaped, link=_escaped)
    return text.compose(message, MessageFormat(TEXT_LENGTH, ALERT_LENGTH, write))


def _escaped(plain: str) -> str:
    """Escape text for Slack, where a rater named <!channel> would otherwise call everyone."""
    return html.escape(plain, quote=False)
