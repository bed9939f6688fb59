"""The recompute job: scores a project, and publishes each question's results and alerts in one transaction."""

from datetime import datetime

from sqlalchemy import Connection

from kappawatch.alerting import lifecycle
from kappawatch.alerting.coverage import Coverage
from kappawatch.alerting.notifications import Finding
from kappawatch.domain import clock
from kappawatch.jobs.refresh import Refresh, RefreshPart
from kappawatch.jobs.trickle import Trickle
from kappawatch.runtime import Runtime
from kappawatch.store import alerts
from kappawatch.store.db.transactions import short_transaction
from kappawatch.store.projects import projects
from kappawatch.store.projects.projects import Project
from kappawatch.store.results import recomputes


def recompute(runtime: Runtime, project_id: int) -> None:
    """Score a project and publish the results, unless it is unchanged, gone, or in the middle of an import."""
    database, now = runtime.database, clock.now()
    with database.write() as connection:
        if not recomputes.begin(connection, project_id, now):
            return

    with database.read() as snapshot:
        project = projects.find_by_id(snapshot, project_id)
        if project is None or (seen := recomputes.freshness(snapshot, project_id, now)).importing:
            return
        trickle = Trickle(runtime, snapshot, project, seen, now)
        refresh = Refresh(snapshot, project, trickle, now)

    parts = refresh.parts
    lagging = {question_id: seen.of(question_id, "all").computed_at or now for question_id in refresh.lagging}
    public_url = runtime.public_url()
    for n_publications, part in enumerate(parts, seen.publications):
        flags = (flag for each in part.publications for flags in each.flags.values() for flag in flags)
        coverage = Coverage(flags, part.outcome)
        is_last = part is parts[-1]
        with database.write() if is_last else short_transaction(database) as connection:
            if not recomputes.start_publishing(connection, project_id, seen.revision, n_publications, part.inputs):
                return
            _publish(connection, project, part, coverage, public_url, now)
            if is_last:  # until then the project stays stale
                recomputes.finish(connection, project_id, project.revision, lagging, now)
    trickle.remember()


def _publish(
    connection: Connection, project: Project, part: RefreshPart, coverage: Coverage, public_url: str, now: datetime
) -> None:
    open_alerts = (Finding(**alert.finding) for alert in alerts.open_ones(connection, project.id))
    part.outcome.add(alert for alert in open_alerts if alert.question in part.other_questions)
    lifecycle.apply(connection, project, part.outcome, public_url, now)
    coverage.link(alerts.open_ones(connection, project.id))
    for publication in part.publications:
        publication.store(connection, now)
