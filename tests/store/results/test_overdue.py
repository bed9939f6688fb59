"""A monitor that has stopped must not look healthy, and one that is merely busy must."""

import pytest

from kappawatch.alerting import lifecycle
from kappawatch.domain import clock
from kappawatch.jobs import registry
from kappawatch.runtime import Runtime
from kappawatch.scoring import publishing
from kappawatch.store.imports import imports
from tests.support.data import from_table

pytestmark = pytest.mark.both_databases

LABELS = from_table([[30, 3], [3, 30]])


@pytest.fixture
def wait(runtime, advance):
    """Lets time pass with a scheduler that ticks, though it runs nothing."""
    ticker = registry.Ticker(runtime)

    def wait(**span):
        advance(**span)
        ticker.tick()

    return wait


def overdue(service, project):
    (both,) = {service.ok("GET", path)["overdue"] for path in (project, f"{project}/scores")}
    return both


def test_a_stopped_scheduler_shows_even_on_an_idle_project(service, project, wait, advance):
    service.score(project, LABELS)
    wait(days=3)
    assert not overdue(service, project)
    advance(minutes=2)
    assert overdue(service, project)
    wait(seconds=1)
    assert not overdue(service, project)


def test_a_scheduler_that_never_started_shows(service, project, advance):
    assert not overdue(service, project)
    advance(minutes=2)
    assert overdue(service, project)


def test_a_slow_schedule_is_no_stopped_one(service, project, runtime, advance):
    hourly = Runtime(runtime.settings.model_copy(update={"recompute_seconds": 3600}))
    registry.Ticker(hourly).tick()
    hourly.database.close()
    service.post_labels(project, LABELS)
    advance(minutes=61)
    assert not overdue(service, project)


def test_the_wait_counts_from_the_first_unscored_change(service, project, wait, monkeypatch):
    service.score(project, LABELS)
    wait(days=3)
    monkeypatch.setattr(lifecycle, "apply", lambda *_: 1 / 0)
    seen = []
    for number in range(4):
        service.post_labels(project, [(f"new-{number}", "ana", "a")])
        registry.run(service.runtime, "recompute", 1)
        seen.append(overdue(service, project))
        wait(seconds=30)
    assert seen == [False, False, False, True]


def test_a_huge_busy_project_is_always_stale_and_never_overdue(service, project, wait, monkeypatch):
    service.score(project, LABELS)
    prepare, seen = publishing.prepare, []

    def slowly(*arguments):
        service.post_labels(project, [(clock.now().isoformat(), "ana", "a")])
        wait(seconds=50)
        seen.append(overdue(service, project))
        return prepare(*arguments)

    monkeypatch.setattr(publishing, "prepare", slowly)
    service.post_labels(project, [("first", "ana", "a")])
    for _ in range(4):
        assert service.score(project)["stale"]
    assert seen == [False] * 4


def test_a_long_import_explains_its_wait(service, project, runtime, wait):
    with runtime.database.write() as connection:
        import_id = imports.begin(connection, 1, "digest", "big.csv", 10, clock.now())
    wait(hours=1)
    with runtime.database.write() as connection:
        imports.advance(connection, import_id, 10, clock.now())
        imports.finish(connection, 1, import_id, "big.csv", clock.now())
    assert not overdue(service, project)
    wait(minutes=2)
    assert overdue(service, project)
