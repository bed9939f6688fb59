"""A Discord webhook."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Literal

import httpx

from kappawatch.notify.channels import text
from kappawatch.notify.channels.base import Message, SendOutcome
from kappawatch.notify.channels.posting import PostingSettings, url_field
from kappawatch.notify.channels.text import MessageFormat
from kappawatch.platform import outbound

CONTENT_LENGTH = 2_000  # in UTF-16 units, after escaping
ALERT_LENGTH = 1_400
_NO_LINK_PREVIEWS = 4  # a message flag

# With : and / among them, a name makes no emoji and no link.
_MARKUP = re.compile(r"[\\*_~`|<>#+\-\[\]()@:/&]")
_LIST_NUMBER = re.compile(r"^(\s*\d+)\.")
_BLOCKED = "A filter of the server blocked the message."
_CAUSE_BY_CODE = {
    10015: "Discord knows no such webhook. It may have been deleted.",
    50027: "The token in the address is wrong. Copy the whole address again.",
    200000: _BLOCKED,
    220001: "This is a forum channel. Add ?thread_id= and the id of a post to the address.",
    240000: _BLOCKED,
}


class DiscordSettings(PostingSettings):
    kind: Literal["discord"]
    url: str = url_field("Address of a webhook", example="https://discord.com/api/webhooks/…")

    def send(self, message: Message) -> SendOutcome:
        body = {"content": content_of(message), "allowed_mentions": {"parse": []}, "flags": _NO_LINK_PREVIEWS}
        headers = {"User-Agent": f"DiscordBot (kappawatch, {version('kappawatch')})"}  # the form that Discord asks for
        return self.post(json.dumps(body).encode(), headers)

    def address(self) -> httpx.URL:
        """Return the address with `wait=true`, without which Discord also reports success for what it drops."""
        url = outbound.parse_url(self.url)
        kept = [part for part in url.query.split(b"&") if part and not part.startswith(b"wait=")]
        return url.copy_with(query=b"&".join([*kept, b"wait=true"]))

    def outcome_of(self, reply: httpx.Response) -> SendOutcome:
        outcome = super().outcome_of(reply)
        if outcome.result == "permanent":
            # The reply's own words are not kept, since they may repeat the address.
            with suppress(httpx.HTTPError, ValueError, LookupError, TypeError):
                cause = _CAUSE_BY_CODE[json.loads(reply.read())["code"]]
                return replace(outcome, detail=f"{outcome.detail} {cause}")
        return outcome


def content_of(message: Message) -> str:
    """Return the message as escaped text that fits in one Discord post."""
    write = partial(text.plain, escape=_escaped, link="<{}>".format)  # nothing between < and > is read as Markdown
    return text.compose(message, MessageFormat(CONTENT_LENGTH, ALERT_LENGTH, write, _utf16_length))


def _escaped(line: str) -> str:
    """Escape a line for Discord, whose Markdown cannot be turned off."""
    return _LIST_NUMBER.sub(r"\1\\.", _MARKUP.sub(r"\\\g<0>", line))


def _utf16_length(content: str) -> int:
    return len(content.encode("utf-16-le")) // 2
