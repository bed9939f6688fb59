"""Metrics for Prometheus. All but those of requests come from the database, so any `serve` process gives the same."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import product
from typing import get_args

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from prometheus_client.registry import Collector
from sqlalchemy import Connection

from kappawatch.api.access import CurrentRuntime, Reader, guarded_router
from kappawatch.domain import clock
from kappawatch.domain.policy import Window
from kappawatch.scoring.queries.coverage import unjudged_questions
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
_EXAMPLE = {"content": {"text/plain": {"example": 'kappawatch_overdue{project="reviews"} 0.0\n'}}}


@router.get("/metrics", response_class=PlainTextResponse, responses={200: _EXAMPLE})
def metrics(runtime: CurrentRuntime, caller: Reader, request: Request) -> Response:
    """Prometheus' text format. A read token sees only its project, and the admin also this process's requests."""
    with runtime.database.read() as connection:
        text = generate_latest(_DatabaseMetrics(connection, caller.project_id, clock.now()))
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
        yield from self._ingest()
        yield from self._recomputes()
        for name, counts in gauges.counts(self._connection, self._now).items():
            yield self._gauge(name, _COUNTS[name], {number: counts[number] for number in self._projects})
        oldest = gauges.oldest_pending(self._connection)
        waits = {number: (self._now - oldest.get(number, self._now)).total_seconds() for number in self._projects}
        yield self._gauge("outbox_wait_seconds", "How long the oldest pending notification has waited.", waits)
        yield from self._scores()

    def _ingest(self) -> Iterator[Metric]:
        changes = CounterMetricFamily(
            "kappawatch_changes", "Writes that changed labels or settings.", labels=["project"]
        )
        for project in self._projects.values():
            changes.add_metric([project.slug], project.revision)
        yield changes
        last = {number: each.last_label_at.timestamp() for number, each in self._projects.items() if each.last_label_at}
        yield self._gauge("last_label_timestamp_seconds", "When the last new label arrived.", last)

    def _recomputes(self) -> Iterator[Metric]:
        if ticked_at := schedule.last_tick(self._connection):
            yield GaugeMetricFamily(
                "kappawatch_last_tick_timestamp_seconds", "The scheduler's last sign of life.", ticked_at.timestamp()
            )
        found = recomputes.freshness_by_project(self._connection, self._only, self._now).items()
        yield self._gauge(
            "overdue",
            "1 if recomputing has stopped or keeps failing.",
            {number: each.overdue for number, each in found},
        )
        yield self._gauge(
            "recompute_lag_seconds",
            "How long the oldest unscored change has waited.",
            {number: each.lag.total_seconds() for number, each in found},
        )
        yield self._gauge(
            "recompute_seconds", "How long the last recompute took.", {number: each.seconds for number, each in found}
        )

    def _scores(self) -> Iterator[Metric]:
        def family(name: str, about: str, *more: str) -> GaugeMetricFamily:
            return GaugeMetricFamily(f"kappawatch_{name}", about, labels=["project", "question", "window", *more])

        score = family("score", "A published coefficient. An undefined one is left out.", "coefficient")
        status = family("status", "1 for the project's present status.", "status")
        threshold = family("threshold", "The lowest acceptable score.")
        labels = family("labels", "The labels that were scored.")
        unscored = family("unscored_labels", "The labels that are kept but cannot be scored.")
        unjudged = {number: unjudged_questions(self._connection, number) for number in self._projects}
        unpublished = {(number, each.question) for number, found in unjudged.items() for each in found}
        for project_id, question, body in gauges.scores(self._connection, self._only):
            if project_id not in self._projects:  # it has been deleted
                continue
            unpublished.discard((project_id, question))
            scores = Scores.model_validate_json(body)
            about = [self._projects[project_id].slug, question, scores.window]
            for name in COEFFICIENTS:
                if (value := getattr(scores, name).value) is not None:
                    score.add_metric([*about, name], value)
            for name in get_args(Status):
                status.add_metric([*about, name], name == scores.status)
            threshold.add_metric(about, scores.threshold)
            labels.add_metric(about, scores.n_labels)
            unscored.add_metric(about, scores.n_unscored)
        for (project_id, question), window, name in product(sorted(unpublished), get_args(Window), get_args(Status)):
            status.add_metric([self._projects[project_id].slug, question, window, name], name == "insufficient")
        yield from (score, status, threshold, labels, unscored)
        counts = {number: len(found) for number, found in unjudged.items()}
        yield self._gauge("unjudged_questions", "Questions that have no verdict.", counts)

    def _gauge(self, name: str, about: str, by_project: Mapping[int, float | None]) -> Metric:
        gauge = GaugeMetricFamily(f"kappawatch_{name}", about, labels=["project"])
        for number, value in by_project.items():
            if value is not None:
                gauge.add_metric([self._projects[number].slug], value)
        return gauge
