"""The open alerts as gauges, from which a Prometheus rule raises them in Alertmanager."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import Connection

from kappawatch.alerting import views
from kappawatch.alerting.findings import project_path
from kappawatch.alerting.identity import raters_in
from kappawatch.store.alerts import StoredAlert
from kappawatch.store.projects import projects
from kappawatch.store.results import gauges


class AlertGauges(Collector):
    """Two series for each open alert, since Prometheus takes a series whose labels change for a new alert.

    Subjects are left out unless `names` is set: Prometheus keeps them, beyond the reach of tokens and of erasure.
    """

    def __init__(
        self, connection: Connection, only: int | None, public_url: str, now: datetime, *, names: bool
    ) -> None:
        self._public_url = public_url
        self._now = now
        self._slugs = {project.id: project.slug for project in projects.visible_to(connection, only)}
        self._alerts = [alert for alert in gauges.open_alerts(connection, only) if alert.project_id in self._slugs]
        self._display_names = gauges.display_names(connection, only) if names else None

    def collect(self) -> Iterator[Metric]:
        stable = GaugeMetricFamily(
            "kappawatch_alert",
            "1 for each open alert. Its labels never change.",
            labels=["project", "alert_id", "question", "kind"],
        )
        changing = GaugeMetricFamily(
            "kappawatch_alert_info",
            "1 for each open alert, with what may change while it is open.",
            labels=["project", "alert_id", "state", "url", "subject"],
        )
        for alert in self._alerts:
            slug = self._slugs[alert.project_id]
            stable.add_metric([slug, str(alert.id), alert.finding["question"] or "", alert.finding["kind"]], 1)
            url = f"{self._public_url}{project_path(slug)}/alerts#alert-{alert.id}"  # its own link may hold names
            subject = "" if self._display_names is None else _subject(alert, self._display_names)
            changing.add_metric([slug, str(alert.id), views.state_of(alert, self._now), url, subject], 1)
        yield stable
        yield changing


def _subject(alert: StoredAlert, display_names: Mapping[tuple[int, str], str]) -> str:
    """Return whom or what the alert is about, with raters as the dashboard calls them."""
    subject = alert.finding["subject"]
    raters = raters_in(alert.finding["kind"], subject)
    shown = [display_names.get((alert.project_id, name), name) for name in raters]
    return ", ".join([*shown, *subject[len(raters) :]])
