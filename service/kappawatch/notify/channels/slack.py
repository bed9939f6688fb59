"""A Slack incoming webhook."""

import html
import json
import re
from bisect import bisect_right
from contextlib import suppress
from dataclasses import replace
from typing import Literal

import httpx

from kappawatch.alerting.notifications import Alert
from kappawatch.domain.quoting import shortened
from kappawatch.notify.channels import text
from kappawatch.notify.channels.base import Message, SendOutcome
from kappawatch.notify.channels.posting import PostingSettings, url_field

TEXT_LENGTH = 4_000  # Slack's advice
ALERT_LENGTH = 1_000  # of one alert under the heading
_SHORTEST_SENTENCE = 200  # however long the service's own address is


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
    message = replace(message, project_url=_escaped(message.project_url))
    room = ALERT_LENGTH - len(text.heading(message.notification) + "\n\n\n")
    entries = [_entry(alert, message.project_url, room) for alert in message.notification.data.alerts]
    return text.compose(message, entries, TEXT_LENGTH, _escaped)


def _entry(alert: Alert, project_url: str, room: int) -> str:
    """Return the alert's sentence and link. Where they do not fit, a shorter link is tried before any cut."""
    sentence = text.sentence(alert)
    link = _escaped(text.one_line(alert.url))
    if len(_escaped(sentence) + link) > room:
        link = min(link, project_url, key=len)

    def cut(longest: int) -> str:
        return _escaped(shortened(sentence, longest))

    room = max(room - len(link), _SHORTEST_SENTENCE)
    longest_that_fits = bisect_right(range(1, room + 1), room, key=lambda longest: len(cut(longest)))
    return f"{cut(longest_that_fits)}\n{link}"


def _escaped(plain: str) -> str:
    """Escape text for Slack, where a rater named <!channel> would otherwise call everyone."""
    return html.escape(plain, quote=False)
