"""A notification as text for people, cut to fit a channel."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kappawatch.alerting.notifications import Alert, Digest, Notification
from kappawatch.domain.quoting import shortened
from kappawatch.notify.channels import digest_text
from kappawatch.notify.channels.base import Message

# Controls, line and paragraph separators, and the marks that reverse the text after them.
_NOT_WITHIN_A_LINE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
_NAME_LENGTH = 40
_TEST = "This channel works. Alerts about this project will arrive here."


class Paragraph(NamedTuple):
    """Lines of plain text, and the link that follows them. A message's first paragraph is its heading."""

    lines: Sequence[str]
    link: str | None = None


def plain(paragraphs: Sequence[Paragraph], escape: Callable[[str], str] = str, link: Callable[[str], str] = str) -> str:
    """Return the paragraphs as one text. `escape` writes each line, and `link` each link."""
    texts = []
    for paragraph in paragraphs:
        lines = [escape(line) for line in paragraph.lines]
        if paragraph.link:
            lines.append(link(paragraph.link))
        texts.append("\n".join(lines))
    return "\n\n".join(texts)


@dataclass(frozen=True)
class MessageFormat:
    """How a channel writes a message, and how long that may be. Lengths are measured on what `write` returns."""

    longest: int
    longest_alert: int  # of the heading with one alert
    write: Callable[[Sequence[Paragraph]], str] = plain
    measure: Callable[[str], int] = len

    def length(self, *paragraphs: Paragraph) -> int:
        return self.measure(self.write(paragraphs))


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


def compose(message: Message, form: MessageFormat) -> str:
    """Return the heading, a digest's figures and as many alerts as fit, written in the channel's format."""
    return form.write(_Composer(message, form).paragraphs())


class _Composer:
    def __init__(self, message: Message, form: MessageFormat) -> None:
        self._notification = message.notification
        self._form = form
        self._heading = Paragraph([heading(message.notification)])
        # An address can be set that would leave no room for words.
        leaves_room = form.length(Paragraph([], message.project_url)) <= form.longest_alert // 2
        self._project_link = message.project_url if leaves_room else None

    def paragraphs(self) -> list[Paragraph]:
        shown = [self._heading]
        if self._notification.type == "test":
            shown.append(Paragraph([_TEST], self._project_link))
        if digest := self._notification.data.digest:
            shown.append(self._summary(digest))
        alerts = self._notification.data.alerts
        for position, alert in enumerate(alerts):
            entry = self._entry(alert)
            n_remaining = len(alerts) - position
            if self._form.length(*shown, entry, *self._left_out(n_remaining - 1)) > self._form.longest:
                return shown + self._left_out(n_remaining)
            shown.append(entry)
        return shown

    def _entry(self, alert: Alert) -> Paragraph:
        """Return the alert's sentence and link. Where they do not fit, a shorter link is tried before any cut."""
        sentence = _sentence(alert)
        if self._notification.type == "digest":
            sentence = f"{'Closed' if alert.resolved_at else 'Opened'}: {sentence}"
        room = self._form.longest_alert
        whole = Paragraph([sentence], one_line(alert.url))
        if self._form.length(self._heading, whole) <= room:
            return whole
        link = min(one_line(alert.url), self._project_link, key=len) if self._project_link else None

        def cut(n_characters: int) -> Paragraph:
            return Paragraph([shortened(sentence, n_characters)], link)

        def length_when_cut(n_characters: int) -> int:
            return self._form.length(self._heading, cut(n_characters))

        return cut(bisect_right(range(1, room + 1), room, key=length_when_cut))

    def _summary(self, digest: Digest) -> Paragraph:
        """Return a digest's totals, and as many of its questions as fit in about half of the message."""
        totals = digest_text.totals(digest)
        questions: list[str] = []
        for row in digest.questions:
            line = one_line(digest_text.of_question(row))
            longer = Paragraph([*totals, *questions, line], self._project_link)
            if self._form.length(longer) > self._form.longest // 2:
                break
            questions.append(line)
        lines = totals + questions
        if len(questions) < digest.n_questions:
            lines.append(f"These are the worst {len(questions):,} of {digest.n_questions:,} questions.")
        return Paragraph(lines, self._project_link)

    def _left_out(self, n_alerts: int) -> list[Paragraph]:
        """Return the paragraph that counts the alerts that did not fit, or none if all did."""
        if not n_alerts:
            return []
        return [Paragraph([f"{_alerts(n_alerts)} did not fit here. See them all:"], self._project_link)]


def _sentence(alert: Alert) -> str:
    """Return the alert's message on one line, after its question unless that is the default one."""
    if alert.question is None or alert.question == "label":
        return one_line(alert.message)
    return one_line(f"[{shortened(alert.question, _NAME_LENGTH)}] {alert.message}")


def _alerts(count: int) -> str:
    return "1 alert" if count == 1 else f"{count:,} alerts"
