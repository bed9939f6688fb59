"""A year of running must not fill the disk, and must lose no label."""

from datetime import timedelta

import pytest

from kappawatch.domain import clock
from kappawatch.domain.clock import to_micros
from kappawatch.jobs import registry
from kappawatch.store.db.database import insert_many
from kappawatch.store.db.tables.scoring import history as history_table
from kappawatch.store.results import history
from tests.support.load import POOR

pytestmark = pytest.mark.both_databases


def keep_house(service):
    registry.Ticker(service.runtime).tick()
    service.tick("housekeeping")


def test_a_year_of_publishing_leaves_a_few_hundred_points(service, project, runtime):
    service.post_labels(project, POOR)
    now = clock.now()
    times = [now - timedelta(minutes=5 * step) for step in (*range(9 * 288), *range(9 * 288, 365 * 288, 50))]
    with runtime.database.write() as connection:
        rows = [(1, to_micros(time), "all", "rater", "ana", "{}") for time in times]
        insert_many(connection, history_table, ("question_id", "computed_at", *history.Point._fields), rows)
    keep_house(service)
    with runtime.database.read() as connection:
        kept = [
            time for time, _ in history.page(connection, 1, "all", ("rater", "ana"), after=None, until=None, limit=9999)
        ]

    def between(newest, oldest):
        return sum(timedelta(days=newest) <= now - time < timedelta(days=oldest) for time in kept)

    counts = [between(0, 1), between(1, 7), between(7, 90), between(90, 365)]
    assert counts == pytest.approx([288, 6 * 24, 83, 275 / 7], abs=1.5)
    assert kept[-1] == now


def test_an_idle_project_keeps_its_last_scores_and_every_label(service, project, runtime, advance):
    scores = service.score(project, POOR)
    service.tick("index", "consensus")
    points = service.all(f"{project}/history")
    advance(days=3650)
    keep_house(service)
    assert service.all(f"{project}/history") == points != []
    assert service.ok("GET", f"{project}/scores") == scores
    assert service.ok("GET", project)["n_labels"] == len(POOR)
    assert [alert["state"] for alert in service.all(f"{project}/alerts")] == ["firing"]
    assert registry.due(runtime) == []


def test_finished_alerts_and_deliveries_go_but_a_running_silence_stays(service, receiver, advance):
    plain, silenced = service.create_project("plain"), service.create_project("silenced")
    channel = receiver.subscribe(service, plain)
    for project in (plain, silenced):
        service.score(project, POOR)
    (alert,) = service.all(f"{silenced}/alerts")
    until = (clock.now() + timedelta(days=300)).isoformat()
    service.ok("POST", f"{silenced}/alerts/{alert['id']}/silence", {"until": until})
    for project in (plain, silenced):
        service.score(project, [(item, rater, "ab"[int(item[1:]) % 2]) for item, rater, _ in POOR])
    service.tick("deliver")

    def left_after(days):
        advance(days=days)
        keep_house(service)
        return [len(service.all(path)) for path in (f"{channel}/deliveries", f"{plain}/alerts", f"{silenced}/alerts")]

    assert [left_after(29), left_after(2), left_after(150), left_after(120)] == [
        [2, 1, 1],
        [0, 1, 1],
        [0, 0, 1],
        [0, 0, 0],
    ]


def test_an_idempotency_key_is_remembered_for_thirty_days(service, project, advance):
    def post(value):
        body = {"labels": [{"item": "1", "rater": "ana", "value": value}]}
        keep_house(service)
        return service.post(f"{project}/labels", json=body, headers={"Idempotency-Key": "k"}).status_code

    assert post("a") == 200
    advance(days=29)
    assert post("b") == 422
    advance(days=2)
    assert post("b") == 200
