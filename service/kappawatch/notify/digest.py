"""The digest job: once a week, queues a summary of the project for each channel that has asked for one."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from operator import attrgetter

from sqlalchemy import Connection

from kappawatch.alerting import views
from kappawatch.alerting.notifications import Digest, Notification, NotificationData, QuestionDigest
from kappawatch.consensus import lists
from kappawatch.domain import clock
from kappawatch.domain.policy import Window
from kappawatch.runtime import Runtime
from kappawatch.scoring.queries import published
from kappawatch.scoring.queries.item_filters import ItemFilter
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.scoring.results import HistoryPoint, Scores
from kappawatch.store import alerts, channels, deliveries
from kappawatch.store.projects import projects, questions
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.results import history, recomputes

WEEK = timedelta(days=7)
MOST_QUESTIONS = 20  # so that a webhook's body keeps room for alerts
_A_MONDAY = datetime(2024, 1, 1, 6, tzinfo=UTC)  # weeks end at this time
_WORST_FIRST = ("confirmed", "low", "insufficient", "ok")


def end_of_week(now: datetime) -> datetime:
    """Return the next Monday at 06:00 UTC."""
    return now + WEEK - (now - _A_MONDAY) % WEEK


def queue(runtime: Runtime, channel_id: int) -> None:
    """Queue the channel's digest if it is due. One digest covers all the weeks that an outage has skipped."""
    now = clock.now()
    with runtime.database.read() as connection:
        channel = channels.find(connection, channel_id)
        if channel is None or channel.next_digest_at is None or channel.next_digest_at > now:
            return
        project = projects.find_by_id(connection, channel.project_id)
        if project is None:
            return
        since, until = channel.next_digest_at - WEEK, end_of_week(now) - WEEK
        asked = [each for each in questions.of_project(connection, project.id).values() if not each.unsupported]
        n_open = Counter(alert.finding["question"] for alert in alerts.open_ones(connection, project.id))
        rows = [_of_question(connection, project, each, n_open[each.name], since, now) for each in asked]
        overdue = recomputes.freshness(connection, project.id, now).overdue

    public_url = runtime.public_url()
    with runtime.database.write() as connection:
        recomputes.hold(connection, project.id)  # so that an erasure either precedes these alerts or redacts them
        locked = channels.lock(connection, channel_id)
        if locked is None or locked.next_digest_at != channel.next_digest_at:
            return  # another worker has queued it, or it has been switched off
        known = sorted(alerts.of_project(connection, project.id), key=attrgetter("id"))
        opened = {alert.id for alert in known if since <= alert.started_at < until}
        closed = {alert.id for alert in known if alert.resolved_at and since <= alert.resolved_at < until}
        digest = Digest(
            since=since,
            until=until,
            overdue=overdue,
            questions=sorted(rows, key=_worst_first)[:MOST_QUESTIONS],
            n_questions=len(rows),
            n_to_review=sum(row.n_to_review for row in rows),
            n_opened=len(opened),
            n_closed=len(closed),
            n_open=sum(1 for alert in known if alert.resolved_at is None),
        )
        of_the_week = (alert for alert in known if alert.id in opened or alert.id in closed)
        told = [views.view_for_message(connection, alert, public_url, now) for alert in of_the_week]
        told.sort(key=lambda alert: alert.state == "resolved")
        data = NotificationData(project=project.slug, alerts=told, digest=digest)
        notification = Notification(type="digest", timestamp=now, data=data)
        deliveries.add(connection, channel_id, notification.model_dump(mode="json"), now)
        channels.set_next_digest(connection, channel_id, until + WEEK)


def _of_question(
    connection: Connection, project: Project, question: Question, n_open: int, since: datetime, now: datetime
) -> QuestionDigest:
    def alpha_before(scores: Scores, window: Window) -> float | None:
        body = history.last_before(connection, question.id, window, ("project", ""), since)
        if body is None:
            return None
        point = HistoryPoint.model_validate_json(body)
        return point.score.value if published.are_comparable(point, scores) else None

    scores = published.scores(connection, project, question, "all", now)
    recent = published.scores(connection, project, question, "recent", now)
    return QuestionDigest(
        question=question.name,
        status=scores.status,
        recent_status=recent.status,
        n_open=n_open,
        n_low_subsets=len(scores.low_subsets),
        threshold=scores.threshold,
        n_items=scores.n_items,
        alpha=scores.krippendorff_alpha.value,
        alpha_before=alpha_before(scores, "all"),
        recent_alpha=recent.krippendorff_alpha.value,
        recent_alpha_before=alpha_before(recent, "recent"),
        n_to_review=len(lists.queue(ItemLabels(connection, project, question), "all", ItemFilter())),
    )


def _worst_first(row: QuestionDigest) -> tuple[int, int, int, float]:
    """Return a key that sorts by the worse of the two windows, in which an open alert counts as confirmed."""
    statuses = [row.status]
    if row.recent_status in ("low", "confirmed"):
        statuses.append(row.recent_status)
    if row.n_open:
        statuses.append("confirmed")
    return min(map(_WORST_FIRST.index, statuses)), _WORST_FIRST.index(row.status), -row.n_low_subsets, row.alpha or 0
