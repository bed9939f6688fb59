"""Local stand-ins for Teams and Discord, which are hosted only. Each keeps to its service's published rules."""

import json
import re
from urllib.parse import parse_qs, urlsplit

from tests.support.receivers import Receiver, Reply

_DISCORD_ESCAPE = re.compile(r"\\([^0-9A-Za-z\s])")
_DISCORD_MARKUP = re.compile(r"[\\*_~`|<>#\-\[\]@:/]|^\s*\d+\. ")


def teams_shows(body):
    """Return the lines and links that Teams would show, or None if it would drop the message."""
    if len(body) > 28_000:
        return None
    message = json.loads(body)
    (attachment,) = message["attachments"]
    card = attachment["content"]
    assert (message["type"], card["type"]) == ("message", "AdaptiveCard")
    assert attachment["contentType"] == "application/vnd.microsoft.card.adaptive"
    assert "entities" not in card["msteams"], "it could mention someone"
    lines = []
    for block in card["body"]:
        if block["type"] == "ActionSet":
            lines += [action["url"] for action in block["actions"]]
            continue
        assert block["type"] == "RichTextBlock", "it would be read as Markdown"
        runs = [run["text"] for run in block["inlines"]]
        assert not any("{{" in run for run in runs), "it could call a date function"
        lines.append("".join(runs))
    return lines


def discord_shows(content):
    """Return the lines and links that Discord would show, or None if it would refuse the message."""
    n_units = sum(2 if ord(character) > 0xFFFF else 1 for character in content)
    if not 0 < n_units <= 2_000:
        return None
    lines = []
    for line in filter(None, content.split("\n")):
        if link := re.fullmatch(r"<(https?://[^\s<>]+)>", line):
            lines.append(link[1])
            continue
        assert not _DISCORD_MARKUP.search(_DISCORD_ESCAPE.sub("x", line)), f"it would be read as Markdown: {line}"
        lines.append(_DISCORD_ESCAPE.sub(r"\1", line))
    return lines


class TeamsChat(Receiver):
    """Keeps the lines of each message that it would show in `shown`. It accepts even what it then drops."""

    QUERY = "api-version=1&sp=%2Ftriggers%2Fmanual%2Frun&sv=1.0&sig=s3cret-_%2b+%3D"

    def __init__(self):
        super().__init__()
        self.url += f"?{self.QUERY}"
        self.shown = []

    def reply_to(self, call):
        if urlsplit(call.path).query != self.QUERY or "authorization" in call.headers:
            return Reply(401)
        if lines := teams_shows(call.body):
            self.shown.append(lines)
        return Reply(202, body=b"")


class DiscordChat(Receiver):
    """Keeps the lines of each message that it would show in `shown`."""

    def __init__(self):
        super().__init__()
        self.url += "/1234/s3cret"
        self.shown = []

    def reply_to(self, call):
        message = call.json()
        assert message["allowed_mentions"] == {"parse": []}, "it could ping someone"
        assert re.fullmatch(r"DiscordBot \(.+, .+\)", call.headers["user-agent"])
        if lines := discord_shows(message["content"]):
            self.shown.append(lines)
        if parse_qs(urlsplit(call.path).query).get("wait") != ["true"]:
            return Reply(204, body=b"")
        return Reply(body=call.body) if lines else discord_error(400, 50035)


def discord_error(status, code):
    return Reply(status, body=json.dumps({"code": code, "message": "Cannot use s3cret"}).encode())
