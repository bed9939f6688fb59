"""Figures of every project at once, for the metrics. Nothing here touches a label."""

from collections import Counter
from datetime import datetime

from sqlalchemy import Connection, Select, func, select

from kappawatch.store.alerts import StoredAlert
from kappawatch.store.db.tables.alerting import IS_OPEN, alerts
from kappawatch.store.db.tables.channels import IS_NO_TEST, channels, deliveries
from kappawatch.store.db.tables.labeling import faults, imports, questions, raters
from kappawatch.store.db.tables.scoring import results
from kappawatch.store.db.tables.sources import backlog, sources
from kappawatch.store.projects.faults import import_was_interrupted


def scores(connection: Connection, only: int | None) -> list[tuple[int, str, str]]:
    """Return the project id, question and body of each published score, of one project or with None of all."""
    query = (
        select(questions.c.project_id, questions.c.name, results.c.body)
        .join_from(questions, results)
        .where(
            results.c.window.in_(("all", "recent")),  # leads the database to the index
            results.c.list == "scores",
            results.c.question_id.in_(select(questions.c.id).where(questions.c.unsupported.is_(None))),
            questions.c.deleted_at.is_(None),
        )
    )
    rows = connection.execute(query if only is None else query.where(questions.c.project_id == only))
    return [(project_id, question, body) for project_id, question, body in rows]


def open_alerts(connection: Connection, only: int | None) -> list[StoredAlert]:
    """Return the open alerts, oldest first, of one project or with None of all."""
    query = select(alerts).where(IS_OPEN).order_by(alerts.c.id)
    rows = connection.execute(query if only is None else query.where(alerts.c.project_id == only))
    return [StoredAlert(**row._asdict()) for row in rows]


def display_names(connection: Connection, only: int | None) -> dict[tuple[int, str], str]:
    """Return the raters' display names by project id and name, in the projects that have an open alert."""
    query = select(raters.c.project_id, raters.c.name, raters.c.display_name).where(
        raters.c.project_id.in_(select(alerts.c.project_id).where(IS_OPEN)),
        raters.c.display_name.is_not(None),
        ~raters.c.erased,
    )
    rows = connection.execute(query if only is None else query.where(raters.c.project_id == only))
    return {(project_id, name): display_name for project_id, name, display_name in rows}


def counts(connection: Connection, now: datetime) -> dict[str, Counter[int]]:
    """Return the counts of alerts, faults and waiting work, by what is counted and then by project id."""

    def count(project_ids: Select[int]) -> Counter[int]:
        query = project_ids.add_columns(func.count()).group_by(*project_ids.selected_columns)
        return Counter({row[0]: row[1] for row in connection.execute(query)})

    outbox = select(channels.c.project_id).join(deliveries)
    interrupted = select(imports.c.project_id).where(import_was_interrupted(now))
    return {
        "open_alerts": count(select(alerts.c.project_id).where(IS_OPEN)),
        "faults": count(select(faults.c.project_id)) + count(interrupted),
        "webhook_backlog": count(select(sources.c.project_id).join(backlog)),
        "outbox_pending": count(outbox.where(deliveries.c.state == "pending")),
        "outbox_failed": count(outbox.where(deliveries.c.state == "failed", IS_NO_TEST)),
    }


def oldest_pending(connection: Connection) -> dict[int, datetime]:
    """Return when each project's oldest waiting delivery was queued, by project id."""
    query = select(channels.c.project_id, func.min(deliveries.c.queued_at)).join(deliveries)
    rows = connection.execute(query.where(deliveries.c.state == "pending").group_by(channels.c.project_id))
    return {row[0]: row[1] for row in rows}
