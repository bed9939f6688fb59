"""The housekeeping job, which keeps a year of running from filling the disk. Labels are never pruned."""

from datetime import timedelta

from kappawatch.domain import clock
from kappawatch.runtime import Runtime
from kappawatch.store import alert_items, alerts, deliveries, schedule
from kappawatch.store.labels import receipts
from kappawatch.store.results import history

INTERVAL = timedelta(hours=1)
DELIVERIES = timedelta(days=30)
RECEIPTS = timedelta(days=30)
RESOLVED_ALERTS = timedelta(days=180)
SENT_ITEMS = timedelta(days=180)


def run(runtime: Runtime, _id: int) -> None:
    """Thin the history, and prune old deliveries, receipts and alerts. The next run finishes an interrupted one."""
    database, now = runtime.database, clock.now()
    with database.write() as connection:
        if not schedule.claim_housekeeping(connection, now, now + INTERVAL):
            return
    history.thin(database, now)
    deliveries.prune(database, now - DELIVERIES)
    receipts.prune(database, now - RECEIPTS)
    alerts.prune(database, now - RESOLVED_ALERTS, now)
    alert_items.prune(database, now - SENT_ITEMS)
