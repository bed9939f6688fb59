"""Many projects on one service: idle ones cost nothing, and none holds up another."""

import threading
from itertools import count

import psycopg
import pytest
from sqlalchemy import event

from kappawatch.domain import clock
from kappawatch.jobs import registry
from kappawatch.jobs.dispatcher import Dispatcher
from kappawatch.scoring import publishing
from kappawatch.store.labels import sizes
from kappawatch.store.projects import projects
from tests.support.load import POOR
from tests.support.receivers import Receiver, Reply
from tests.support.servers import wait_for


def is_fresh(client, project):
    return not client.ok("GET", project)["stale"]


@pytest.mark.both_databases
def test_with_a_thousand_idle_projects_a_tick_is_one_query(service, project, runtime):
    with runtime.database.write() as connection:
        for number in range(1_000):
            projects.create(connection, f"idle-{number}", clock.now())
    service.score("/projects/idle-0", POOR)
    service.tick("index", "consensus")
    service.post_labels(project, POOR)
    ticker, statements = registry.Ticker(runtime), []
    ticker.tick()  # the first leaves a sign of life
    service.tick("housekeeping")
    event.listen(runtime.database.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    assert ticker.tick() == [("recompute", 1), ("index", 1), ("consensus", 1)]
    assert [statement.split()[0] for statement in statements if statement != "BEGIN"] == ["SELECT"]


@pytest.mark.both_databases
def test_a_small_project_stays_fresh_while_huge_new_ones_take_every_thread(service, runtime, monkeypatch):
    """Huge means that it has more labels than a small one, and that its recompute lasts until the test ends it."""
    huge = [service.create_project(f"huge-{number}") for number in range(registry.JOBS["recompute"].threads)]
    small = service.create_project("small")
    computing, ended, prepare = [], threading.Event(), publishing.prepare

    def endless_if_huge(connection, project, *arguments):
        if project.slug != "small":
            computing.append(project.slug)
            ended.wait()
        return prepare(connection, project, *arguments)

    def schedule_until(condition):
        def tick():
            for job in registry.due(runtime):
                dispatcher.submit(*job)
            return condition()

        wait_for(tick)

    monkeypatch.setattr(publishing, "prepare", endless_if_huge)
    monkeypatch.setattr(sizes, "SMALL", 10)
    dispatcher = Dispatcher(runtime)
    try:
        for project in huge:
            service.post_labels(project, [(item, "ana", ["a", "b"]) for item in range(11)])
        schedule_until(lambda: len(computing) == len(huge))
        for item in range(5):
            for project in (huge[0], small):
                service.post_labels(project, [(item, "ana", "a"), (item, "ben", "a")])
            schedule_until(lambda: is_fresh(service, small))
        assert service.ok("GET", f"{small}/scores")["n_labels"] == 10
        assert service.ok("GET", huge[0])["computed_at"] is None
    finally:
        ended.set()
    schedule_until(lambda: all(is_fresh(service, project) for project in huge))
    dispatcher.stop()


@pytest.mark.parametrize("engine", ["postgresql"])
def test_celery_workers_share_the_projects_and_hanging_channels_hold_up_nothing(
    service, processes, database_url, redis_server, receiver
):
    processes.set(database_url=database_url, broker_url=redis_server.url)
    for command in ("worker", "worker", "beat"):
        processes.start(command)
    numbers = count()

    def a_new_project_is_scored_and_told():
        project = service.create_project(f"small-{next(numbers)}")
        channel = receiver.subscribe(service, project)
        service.post_labels(project, POOR)
        wait_for(lambda: service.all(f"{channel}/deliveries", state="delivered"))

    # As many recomputes as both workers have threads for, each of which lasts for as long as its row is locked.
    huge = [service.create_project(f"huge-{number}") for number in range(2 * registry.JOBS["recompute"].threads)]
    with psycopg.connect(database_url) as holder:
        holder.execute("SELECT FROM recomputes FOR UPDATE")
        for project in huge:
            service.post_labels(project, [(item, "ana", ["a", "b"]) for item in range(sizes.SMALL + 1)])
        held_up = "SELECT count(*) FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid)) AND NOT granted"
        wait_for(lambda: holder.execute(held_up).fetchone() == (len(huge),))
        a_new_project_is_scored_and_told()
        assert not any(is_fresh(service, project) for project in huge)
    wait_for(lambda: all(is_fresh(service, project) for project in huge))

    def goes_on_while_every_channel_hangs():
        """False if the machine was so slow that an attempt timed out first."""
        with Receiver() as dead:
            dead.default = Reply(stall="hang")
            stuck = service.create_project(f"stuck-{next(numbers)}")
            channels = [dead.subscribe(service, stuck) for _ in range(20)]
            service.post_labels(stuck, POOR)
            wait_for(lambda: len(dead.calls) >= len(channels))
            a_new_project_is_scored_and_told()
            deliveries = [delivery for channel in channels for delivery in service.all(f"{channel}/deliveries")]
            return [attempt["result"] for each in deliveries for attempt in each["attempts"]] == ["unknown"] * 20

    wait_for(goes_on_while_every_channel_hangs)
