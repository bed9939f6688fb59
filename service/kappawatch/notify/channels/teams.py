"""A Workflows webhook of Microsoft Teams, which takes an Adaptive Card."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal

import httpx

from kappawatch.notify.channels import text
from kappawatch.notify.channels.base import Message, SendOutcome
from kappawatch.notify.channels.posting import PostingSettings, url_field
from kappawatch.notify.channels.text import MessageFormat, Paragraph

BODY_BYTES = 20_000  # Teams takes about 28 KB, and drops a larger card without a word
ALERT_BYTES = 8_000
_Element = dict[str, Any]  # of a card

_ONLY_ACCEPTED = "Teams does not say whether its flow then posts a message, so look in the channel."
_BETWEEN_BRACES = re.compile(r"(?<=\{)(?=\{)")


class TeamsSettings(PostingSettings):
    kind: Literal["teams"]
    url: str = url_field("Address of a Workflows webhook", example="https://….api.powerplatform.com/…")

    def send(self, message: Message) -> SendOutcome:
        return self.post(body_of(message), {})

    def outcome_of(self, reply: httpx.Response) -> SendOutcome:
        outcome = super().outcome_of(reply)
        if outcome.result == "delivered":  # the answer comes before the flow runs
            return replace(outcome, detail=f"{outcome.detail} {_ONLY_ACCEPTED}")
        return outcome


def body_of(message: Message) -> bytes:
    """Return the message as JSON that fits in one Teams post."""
    return text.compose(message, MessageFormat(BODY_BYTES, ALERT_BYTES, _write_card)).encode()


def _write_card(paragraphs: Sequence[Paragraph]) -> str:
    """Return the paragraphs as JSON in ASCII, so that its length is in bytes. It has no entity, so mentions nobody."""
    heading, *rest = paragraphs
    body = list(_elements(heading, weight="Bolder"))
    for paragraph in rest:
        body += _elements(paragraph)
    card = {"type": "AdaptiveCard", "version": "1.2", "msteams": {"width": "full"}, "body": body}
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": None, "content": card}
    return json.dumps({"type": "message", "attachments": [attachment]}, separators=(",", ":"))


def _elements(paragraph: Paragraph, **style: str) -> Iterator[_Element]:
    """Yield a block for each line, and a button for the link. A `TextBlock` would read names as Markdown."""
    for line in paragraph.lines:
        # Within one run, {{DATE(...)}} would be replaced by a date.
        runs = [{"type": "TextRun", "text": part, **style} for part in _BETWEEN_BRACES.split(line)]
        yield {"type": "RichTextBlock", "inlines": runs}
    if paragraph.link:
        button = {"type": "Action.OpenUrl", "title": "Open in kappawatch", "url": paragraph.link}
        yield {"type": "ActionSet", "actions": [button]}
