"""The resettle job. It derives a project's labels again after news of its config has changed what they mean."""

from kappawatch.domain import clock
from kappawatch.runtime import Runtime
from kappawatch.store.db.database import Database
from kappawatch.store.db.transactions import short_transaction
from kappawatch.store.tools import annotations, config_history


def run(runtime: Runtime, project_id: int) -> None:
    finish(runtime.database, project_id)


def finish(database: Database, project_id: int) -> None:
    """Derive again the labels that still wait for it. May be cut off at any point and run again."""
    while True:
        with database.read() as connection:
            if config_history.resettled_up_to(connection, project_id) is None:
                return
        with short_transaction(database, project_id) as connection:
            annotations.resettle(connection, project_id, clock.now())
