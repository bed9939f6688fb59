"""Takes an erased rater out of what has been written about them: alerts, notifications and the names of imports."""

import re
from typing import Any

from sqlalchemy import Connection

from kappawatch.alerting.findings import project_path
from kappawatch.alerting.identity import key_of, raters_in
from kappawatch.alerting.notifications import Finding
from kappawatch.domain import clock
from kappawatch.store import alert_items, alerts, deliveries
from kappawatch.store.imports import imports
from kappawatch.store.projects.raters import Rater

_MESSAGE = "What this alert said has been removed, since it named a rater who has been erased."
_NO_FIGURES = dict.fromkeys(("score", "low", "high", "n_items"))


class Redaction:
    def __init__(self, slug: str, rater: Rater, stand_in: str) -> None:
        self._slug = slug
        self._name = rater.name
        self._shown = rater.shown
        self._stand_in = stand_in
        spellings = "|".join(map(re.escape, (rater.name, rater.shown)))
        # In a file's name: as a word of its own, and for a tool's numbered user not as a part of 0.12 or 1,200.
        self._in_file_name = re.compile(rf"(?<![^\W_])(?<!\d[.,])(?:{spellings})(?![^\W_])(?![.,]\d)", re.IGNORECASE)

    def apply(self, connection: Connection, project_id: int) -> None:
        """Remove the rater's name from the project's imports, alerts and deliveries.

        The caller keeps recomputes from publishing. Open alerts stay open, so that channels still hear of their end.
        """
        for each in imports.of_project(connection, project_id, clock.now()):
            if self._in_file_name.search(each.name):  # coders' files are often named after them
                imports.rename(connection, each.id, self._in_file_name.sub(self._stand_in, each.name))
        for alert in alerts.of_project(connection, project_id):
            finding = self._redacted(alert.finding)
            if finding != alert.finding:
                alerts.change(connection, alert.id, finding=finding, key=key_of(Finding(**finding)))
            if self._name in raters_in(alert.finding["kind"], alert.finding["subject"]):
                alerts.change(connection, alert.id, was=None)
                alert_items.forget(connection, alert.id)
        for delivery in deliveries.of_project(connection, project_id):
            data = delivery.notification["data"]
            redacted = [self._redacted(alert) for alert in data["alerts"]]
            if redacted != data["alerts"]:
                notification = delivery.notification | {"data": data | {"alerts": redacted}}
                deliveries.change(connection, delivery.id, notification=notification)

    def _redacted(self, before: dict[str, Any]) -> dict[str, Any]:
        """Return the JSON of a finding or an alert without the rater."""
        after = before | {
            key: [name for name in before[key] if name != self._name]
            for key in before.keys() & {"worst_raters", "group", "left_out"}
        }
        listed_them = after != before
        named = raters_in(before["kind"], before["subject"])
        about_them = self._name in named
        about_a_source_or_import = before["kind"] == "fault" and before["question"] is None
        names_their_file = about_a_source_or_import and self._in_file_name.search(before["message"])
        if about_them or listed_them or names_their_file:
            after["message"] = _MESSAGE
        for key in ("acknowledged_by", "silenced_by"):
            if before.get(key) in (self._name, self._shown):
                after[key] = None
        if about_them:
            subject = [self._stand_in if name == self._name else name for name in named]
            subject += before["subject"][len(named) :]
            after |= {"subject": subject, "path": project_path(self._slug, before["question"]), **_NO_FIGURES}
            if "url" in before:
                after["was"] = None
                after["url"] = before["url"].removesuffix(before["path"]) + after["path"]
        return after
