"""A notification as plain text, for people."""

import re
from collections.abc import Callable, Sequence

from kappawatch.alerting.notifications import Alert, Digest, Notification
from kappawatch.domain.quoting import shortened
from kappawatch.notify.channels import digest_text
from kappawatch.notify.channels.base import Message

# Controls, line and paragraph separators, and the marks that reverse the text after them.
_NOT_WITHIN_A_LINE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
_NAME_LENGTH = 40
_TEST = "This channel works. Alerts about this project will arrive here."


def one_line(text: str) -> str:
    """Return the text on one line, so that a name cannot start a line that would read as ours."""
    return _NOT_WITHIN_A_LINE.sub(" ", text)


def heading(notification: Notification) -> str:
    """Return the notification's heading. It is safe in a mail header, since its only user text is the slug."""
    project = shortened(notification.data.project, _NAME_LENGTH)
    if notification.type == "test":
        return f"kappawatch: test message for {project}"
    if notification.type == "digest":
        return f"kappawatch: the week in {project}"
    resolved = " closed" if notification.type == "alert.resolved" else ""
    return f"kappawatch: {_alerts(len(notification.data.alerts))}{resolved} in {project}"


def sentence(alert: Alert) -> str:
    """Return the alert's message on one line, after its question unless that is the default one."""
    if alert.question is None or alert.question == "label":
        return one_line(alert.message)
    return one_line(f"[{shortened(alert.question, _NAME_LENGTH)}] {alert.message}")


def compose(message: Message, entries: Sequence[str], longest: int, escape: Callable[[str], str] = str) -> str:
    """Return the heading and as many of the entries, one for each alert, as fit in `longest` characters.

    A digest's figures come before them. The entries are taken as they are, and `escape` is for those figures.
    """
    notification = message.notification
    if notification.type == "test":
        entries = [f"{_TEST}\n{message.project_url}"]

    def rest(left_out: int) -> str:
        return f"\n\n{_alerts(left_out)} did not fit here. See them all:\n{message.project_url}" if left_out else ""

    text = heading(notification)
    if digest := notification.data.digest:
        text += f"\n\n{_summary(digest, longest // 2, escape)}\n{message.project_url}"
        states = ("Closed" if alert.resolved_at else "Opened" for alert in notification.data.alerts)
        entries = [f"{state}: {entry}" for state, entry in zip(states, entries, strict=True)]
    for left_out, entry in zip(range(len(entries), 0, -1), entries, strict=True):
        longer = f"{text}\n\n{entry}"
        if len(longer + rest(left_out - 1)) > longest:
            return text + rest(left_out)
        text = longer
    return text


def _summary(digest: Digest, longest: int, escape: Callable[[str], str]) -> str:
    """Return a digest's totals, and as many of its questions as fit in about `longest` characters."""
    text = "\n".join(digest_text.totals(digest))
    n_shown = 0
    for row in digest.questions:
        longer = f"{text}\n{escape(one_line(digest_text.of_question(row)))}"
        if len(longer) > longest:
            break
        text = longer
        n_shown += 1
    if n_shown < digest.n_questions:
        text += f"\nThese are the worst {n_shown:,} of {digest.n_questions:,} questions."
    return text


def _alerts(count: int) -> str:
    return "1 alert" if count == 1 else f"{count:,} alerts"
