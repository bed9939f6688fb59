"""Whether a project's results can be trusted now, and an ETag that changes whenever its pages should."""

import hashlib
from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from kappawatch.alerting import views
from kappawatch.alerting.notifications import Alert
from kappawatch.domain import clock
from kappawatch.store import alerts, channels, deliveries
from kappawatch.store.db.database import vault_of
from kappawatch.store.imports import imports
from kappawatch.store.imports.imports import Import
from kappawatch.store.labels import item_attributes
from kappawatch.store.projects import faults, questions, raters
from kappawatch.store.projects.faults import Fault
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.results import lists, recomputes
from kappawatch.store.results.lists import ListName
from kappawatch.store.results.recomputes import Freshness
from kappawatch.store.tools import sources
from kappawatch.store.tools.sources import Source

_IMPORTS_SHOWN = 20
_TABBED_LISTS: tuple[ListName, ...] = ("raters", "categories")


@dataclass(frozen=True)
class ProjectHealth:
    freshness: Freshness
    faults: list[Fault]
    alerts: list[Alert]  # the open ones, those that nobody has seen to first
    sources: list[Source]
    imports: list[Import]
    n_undelivered: int  # notifications of open alerts that were given up
    channel_down: bool
    wrong_key: bool  # for a channel, as after a restore without it
    has_channels: bool
    questions: dict[str, Question]  # by name, oldest first
    filled_lists: list[ListName]  # of raters and categories, those that some question has
    has_slices: bool
    has_teams: bool
    etag: str

    def alerts_on(self, question: str | None, kinds: Container[str], subject: Iterable[str | None]) -> list[Alert]:
        """Return the open alerts on a subject. Their links would not do: those change with its commonest mistake."""
        names = set(subject)
        return [
            each
            for each in self.alerts
            if each.question == question and each.kind in kinds and set(each.subject) == names
        ]

    def neglect_by(self, question: str | None, rater: str) -> list[Alert]:
        """Return the open alerts on the categories that a rater leaves out."""
        neglect = (each for each in self.alerts if each.question == question and each.kind == "neglect")
        return [each for each in neglect if each.subject[0] == rater]


def of_project(connection: Connection, project: Project) -> ProjectHealth:
    """Return what every page of the project shows of its state, with the ETag of that."""
    now = clock.now()
    vault = vault_of(connection)
    own_channels = channels.of_project(connection, project.id)
    open_alerts = [views.view(alert, "", now) for alert in alerts.open_ones(connection, project.id)]
    shown: dict[str, Any] = {
        "faults": faults.of_project(connection, project.id, now),
        "alerts": sorted(open_alerts, key=_most_urgent_first),
        "sources": sources.of_project(connection, project.id),
        "imports": imports.of_project(connection, project.id, now, most=_IMPORTS_SHOWN),
        "n_undelivered": deliveries.count_undelivered(connection, project.id, {alert.id for alert in open_alerts}),
        "channel_down": bool(deliveries.projects_with_a_channel_down(connection, project.id)),
        "wrong_key": not all(vault.can_decrypt(channel.encrypted_settings) for channel in own_channels),
        "has_channels": bool(own_channels),
        "filled_lists": [name for name in _TABBED_LISTS if lists.has_rows(connection, project.id, name)],
        "has_slices": bool(item_attributes.names(connection, project.id)),
        "has_teams": raters.has_teams(connection, project.id),
    }
    asked = questions.of_project(connection, project.id)
    freshness = recomputes.freshness(connection, project.id, now)
    last_attempts = [deliveries.last_attempt(connection, channel.id) for channel in own_channels]
    etag = etag_of((shown_of(freshness), shown, bool(asked), last_attempts))
    return ProjectHealth(freshness=freshness, questions=asked, etag=etag, **shown)


def _most_urgent_first(alert: Alert) -> tuple[bool, bool, int]:
    """Return a key that sorts firing alerts first, then those on the whole project, then the newest."""
    is_seen_to = alert.state != "firing"
    is_on_a_part = alert.kind != "project"
    return is_seen_to, is_on_a_part, -alert.id


def shown_of(freshness: Freshness) -> tuple[object, ...]:
    """Return the part of a freshness that pages show. The lag changes all the time, and would change each ETag."""
    return freshness.recomputed_at, freshness.has_news, freshness.lagging, freshness.overdue


def etag_of(state: object) -> str:
    """Return a short digest that changes whenever the state does."""
    return hashlib.sha256(ascii(state).encode()).hexdigest()[:16]
