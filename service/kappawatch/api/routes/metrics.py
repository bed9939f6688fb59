"""Metrics for Prometheus. All but those of requests come from the database, so any `serve` process gives the same."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import product
from typing import Annotated, get_args

from fastapi import Query, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from prometheus_client.registry import Collector
from sqlalchemy import Connection

from kappawatch.api.access import CurrentRuntime, Reader, guarded_router
from kappawatch.api.alert_gauges import AlertGauges
from kappawatch.domain import clock
from kappawatch.domain.policy import Window
from kappawatch.scoring.queries import coverage
from kappawatch.scoring.results import COEFFICIENTS, Scores, Status
from kappawatch.store import schedule
from kappawatch.store.projects import projects
from kappawatch.store.results import gauges, recomputes

router = guarded_router("health")

_COUNTS = {
    "open_alerts": "Alerts that have not resolved.",
    "faults": "Faults that keep the labels from being complete.",
    "webhook_backlog": "Parts of large webhooks that are committed but not yet labels.",
    "outbox_pending": "Notifications that wait to be delivered.",
    "outbox_failed": "Notifications that were given up and are still on record.",
}
_Names = Annotated[bool, Query(description="Name each alert's subject, such as a rater, in `kappawatch_alert_info`.")]
_EXAMPLE = {"content": {"text/plain": {"example": 'kappawatch_overdue{project="reviews"} 0.0\n'}}}


@router.get("/metrics", response_class=PlainTextResponse, responses={200: _EXAMPLE})
def metrics(runtime: CurrentRuntime, caller: Reader, request: Request, names: _Names = False) -> Response:
    """Prometheus' text format. A read token sees only its project, and the admin also this process's requests."""
    public_url, now = runtime.public_url(), clock.now()
    with runtime.database.read() as connection:
        text = generate_latest(_DatabaseMetrics(connection, caller.project_id, now))
        text += generate_latest(AlertGauges(connection, caller.project_id, public_url, now, names=names))
    if caller.role == "admin":
        text += generate_latest(request.app.state.traffic.registry)
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


class _DatabaseMetrics(Collector):
    def __init__(self, connection: Connection, only: int | None, now: datetime) -> None:
        self._connection = connection
        self._only = only
        self._now = now
        self._projects = {project.id: project for project in projects.visible_to(connection, only)}

    def collect(self) -> Iterator[Metric]:
        """Yield every metric of the projects that the caller may read."""
        yield from self._ingest()
        yield from self._recomputes()
        yield from self._waiting_work()
        yield from self._scores()

    def _ingest(self) -> Iterator[Metric]:
        """Yield how often each project has changed, and when its last label came."""
        changes = CounterMetricFamily(
            "kappawatch_changes", "Writes that changed labels or settings.", labels=["project"]
        )
        last_labels = {}
        for project in self._projects.values():
            changes.add_metric([project.slug], project.revision)
            if project.last_label_at:
                last_labels[project.id] = project.last_label_at.timestamp()
        yield changes
        yield self._gauge("last_label_timestamp_seconds", "When the last new label arrived.", last_labels)

    def _recomputes(self) -> Iterator[Metric]:
        """Yield the scheduler's last tick, and how fresh each project's results are."""
        if ticked_at := schedule.last_tick(self._connection):
            yield GaugeMetricFamily(
                "kappawatch_last_tick_timestamp_seconds", "The scheduler's last sign of life.", ticked_at.timestamp()
            )
        freshness = recomputes.freshness_by_project(self._connection, self._only, self._now)
        overdue = {project_id: each.overdue for project_id, each in freshness.items()}
        lags = {project_id: each.lag.total_seconds() for project_id, each in freshness.items()}
        durations = {project_id: each.seconds for project_id, each in freshness.items()}
        yield self._gauge("overdue", "1 if recomputing has stopped or keeps failing.", overdue)
        yield self._gauge("recompute_lag_seconds", "How long the oldest unscored change has waited.", lags)
        yield self._gauge("recompute_seconds", "How long the last recompute took.", durations)

    def _waiting_work(self) -> Iterator[Metric]:
        """Yield the counts in `_COUNTS`, and the wait of each project's oldest notification."""
        for name, counts in gauges.counts(self._connection, self._now).items():
            yield self._gauge(name, _COUNTS[name], {project_id: counts[project_id] for project_id in self._projects})
        oldest = gauges.oldest_pending(self._connection)
        waits = {}
        for project_id in self._projects:
            queued_at = oldest.get(project_id, self._now)
            waits[project_id] = (self._now - queued_at).total_seconds()
        yield self._gauge("outbox_wait_seconds", "How long the oldest pending notification has waited.", waits)

    def _scores(self) -> Iterator[Metric]:
        """Yield each question's published scores. One that has none gets only the status `insufficient`."""
        covered = coverage.by_project(self._connection, self._projects)
        unpublished = {(project_id, each.question) for project_id, own in covered.items() for each in own.unjudged}
        families = _ScoreGauges()
        for project_id, question, body in gauges.scores(self._connection, self._only):
            if project_id not in self._projects:  # it has been deleted
                continue
            unpublished.discard((project_id, question))
            families.add_scores(self._projects[project_id].slug, question, Scores.model_validate_json(body))
        for (project_id, question), window in product(sorted(unpublished), get_args(Window)):
            families.add_status([self._projects[project_id].slug, question, window], "insufficient")
        yield from families
        counts = {project_id: len(own.unjudged) for project_id, own in covered.items()}
        yield self._gauge("unjudged_questions", "Questions that have no verdict.", counts)

    def _gauge(self, name: str, about: str, by_project: Mapping[int, float | None]) -> Metric:
        """Return a gauge with a series for each project that has a value."""
        gauge = GaugeMetricFamily(f"kappawatch_{name}", about, labels=["project"])
        for project_id, value in by_project.items():
            if value is not None:
                gauge.add_metric([self._projects[project_id].slug], value)
        return gauge


class _ScoreGauges:
    """The gauges that have a series for each project, question and window."""

    def __init__(self) -> None:
        self._score = _window_gauge("score", "A published coefficient. An undefined one is left out.", "coefficient")
        self._status = _window_gauge("status", "1 for the project's present status.", "status")
        self._threshold = _window_gauge("threshold", "The lowest acceptable score.")
        self._labels = _window_gauge("labels", "The labels that were scored.")
        self._unscored = _window_gauge("unscored_labels", "The labels that are kept but cannot be scored.")

    def __iter__(self) -> Iterator[Metric]:
        return iter((self._score, self._status, self._threshold, self._labels, self._unscored))

    def add_scores(self, slug: str, question: str, scores: Scores) -> None:
        series = [slug, question, scores.window]
        for name in COEFFICIENTS:
            value = getattr(scores, name).value
            if value is not None:
                self._score.add_metric([*series, name], value)
        self.add_status(series, scores.status)
        self._threshold.add_metric(series, scores.threshold)
        self._labels.add_metric(series, scores.n_labels)
        self._unscored.add_metric(series, scores.n_unscored)

    def add_status(self, series: list[str], present: Status) -> None:
        for status in get_args(Status):
            self._status.add_metric([*series, status], 1 if status == present else 0)


def _window_gauge(name: str, about: str, *more_labels: str) -> GaugeMetricFamily:
    """Return an empty gauge by project, question and window."""
    return GaugeMetricFamily(f"kappawatch_{name}", about, labels=["project", "question", "window", *more_labels])
