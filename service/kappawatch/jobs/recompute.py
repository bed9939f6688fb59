"""The recompute job: scores a project, and publishes its results and alerts in one transaction."""

from kappawatch.alerting import data_faults, lifecycle, rules
from kappawatch.alerting.coverage import Coverage
from kappawatch.alerting.notifications import Finding
from kappawatch.domain import clock
from kappawatch.runtime import Runtime
from kappawatch.scoring.publishing import score_questions
from kappawatch.store import alerts
from kappawatch.store.projects import faults, projects
from kappawatch.store.results import recomputes


def recompute(runtime: Runtime, project_id: int) -> None:
    """Score a project and publish the results, unless it is unchanged, gone, or in the middle of an import."""
    now = clock.now()
    with runtime.database.write() as connection:
        if not recomputes.begin(connection, project_id, now):
            return

    outcome = rules.AlertOutcome()
    publications = []
    with runtime.database.read() as snapshot:
        project = projects.find_by_id(snapshot, project_id)
        if project is None or (seen := recomputes.freshness(snapshot, project_id, now)).importing:
            return
        before = [Finding(**alert.finding) for alert in alerts.open_ones(snapshot, project_id)]
        for verdicts, publication in score_questions(snapshot, project, now):
            rules.decide(outcome, project.slug, verdicts, before, now)
            publications.append(publication)
        outcome.add(
            data_faults.of_stored(project.slug, fault) for fault in faults.of_project(snapshot, project_id, now)
        )

    coverage = Coverage((flag for each in publications for flags in each.flags.values() for flag in flags), outcome)
    public_url = runtime.public_url()
    with runtime.database.write() as connection:
        if recomputes.finish(connection, project_id, project.revision, seen, now):
            lifecycle.apply(connection, project, outcome, public_url, now)
            coverage.link(alerts.open_ones(connection, project_id))
            for publication in publications:
                publication.store(connection, now)
