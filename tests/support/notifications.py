"""Made-up notifications, for tests of what happens to one after an evaluation."""

from kappawatch.alerting import lifecycle
from kappawatch.alerting.notifications import Alert, Digest, Notification, NotificationData, QuestionDigest
from kappawatch.domain import clock
from kappawatch.store.projects import projects


def finding(rater="r017", **changes):
    message = f"{rater} agrees with the others at kappa 0.31."
    about = {"kind": "rater", "subject": [rater], "question": "label", "status": "confirmed"}
    return {**about, "message": message, "path": "/projects/reviews/disagreements?a=r017&b=r018", **changes}


def alert(rater="r017", **changes):
    found = finding(rater)
    stored = {"id": 1, "url": f"http://127.0.0.1:8000{found['path']}", "state": "firing", "started_at": clock.now()}
    return Alert(**{**found, **stored, **changes})


def notification(*alerts, type="alert.firing", project="reviews"):
    data = NotificationData(project=project, alerts=alerts or [alert()])
    return Notification(type=type, timestamp=clock.now(), data=data)


def digest_of(question):
    """A digest of 30 questions, whose worst 20 all have this name."""
    scores = {"alpha": 0.41, "alpha_before": 0.72, "recent_alpha": None, "recent_alpha_before": None}
    counts = {"n_low_subsets": 0, "n_items": 1200, "n_to_review": 7}
    row = QuestionDigest(question=question, status="confirmed", threshold=0.6, **scores, **counts)
    totals = {"n_questions": 30, "n_to_review": 210, "n_opened": 400, "n_closed": 0, "n_open": 400}
    return Digest(since=clock.now(), until=clock.now(), overdue=False, questions=[row] * 20, **totals)


def enqueue(runtime, *alerts, type="alert.firing"):
    """Queues a notification for the channels of the project `reviews`, and returns it."""
    queued = notification(*alerts, type=type)
    with runtime.database.write() as connection:
        lifecycle.enqueue(connection, projects.get(connection, "reviews").id, queued)
    return queued
