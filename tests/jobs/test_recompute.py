"""The recompute job."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event

from kappawatch.jobs import recompute, registry
from kappawatch.scoring import publishing
from kappawatch.store.results import history
from tests.support.data import Team
from tests.support.load import POOR

pytestmark = pytest.mark.both_databases


def due(service):
    return [number for name, number in registry.due(service.runtime) if name == "recompute"]


def test_results_are_stale_until_the_schedule_has_run_and_an_unchanged_project_is_not_due(service, project):
    service.post_labels(project, POOR)
    assert service.ok("GET", project)["stale"]
    assert service.ok("GET", f"{project}/scores")["n_labels"] == 0
    assert service.score(project)["stale"] is False
    service.post_labels(project, POOR)
    service.ok("PUT", project, {})
    assert due(service) == []


def test_a_tick_is_one_query_however_many_projects_are_idle(service):
    for number in range(20):
        service.create_project(f"idle-{number}")
    statements = []
    event.listen(service.runtime.database.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    assert registry.due(service.runtime) == []
    assert len([statement for statement in statements if statement != "BEGIN"]) == 1


def test_a_failure_publishes_nothing_and_only_postpones_its_own_project(service, project, monkeypatch, advance):
    service.post_labels(project, POOR)
    (failing,) = due(service)
    with monkeypatch.context() as patch:
        patch.setattr(history, "record", lambda *_: 1 / 0)  # after the alerts and the scores have been written
        registry.run(service.runtime, "recompute", failing)
    assert service.score(service.create_project("other"), POOR)["n_items"] == 120
    assert service.ok("GET", f"{project}/scores")["computed_at"] is None
    advance(seconds=6)
    assert service.score(project)["n_items"] == 120
    assert len(service.all(f"{project}/alerts")) == 1


def test_a_slow_recompute_never_publishes_over_a_newer_one(service, project, monkeypatch, advance):
    service.post_labels(project, POOR)
    (number,) = due(service)
    score = publishing.score

    def overtaken(*arguments):
        monkeypatch.setattr(publishing, "score", score)
        service.post_labels(project, [("new", "ana", "a")])
        advance(seconds=6)
        recompute.recompute(service.runtime, number)
        return score(*arguments)

    monkeypatch.setattr(publishing, "score", overtaken)
    recompute.recompute(service.runtime, number)
    scores = service.ok("GET", f"{project}/scores")
    assert (scores["n_labels"], scores["stale"]) == (241, False)


def test_a_label_that_arrives_during_a_recompute_leaves_the_project_due(service, project, monkeypatch):
    score = publishing.score

    def interrupted(*arguments):
        service.post_labels(project, [("new", "ana", "a")])
        return score(*arguments)

    monkeypatch.setattr(publishing, "score", interrupted)
    scores = service.score(project, POOR)
    assert (scores["n_labels"], scores["stale"], len(due(service))) == (240, True, 1)


def test_recomputes_that_race_raise_each_alert_once(service, project, receiver):
    receiver.subscribe(service, project)
    service.post_labels(project, POOR)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: recompute.recompute(service.runtime, number), due(service) * 4))
    service.tick()
    assert len(service.all(f"{project}/alerts")) == len(receiver.notifications()) == 1


def test_history_keeps_each_recompute_of_the_project_and_a_bounded_number_for_raters(service, project, advance):
    team = Team(3)
    published = []
    for _ in range(4):
        published.append(service.score(project, team.label(30)))
        advance(seconds=2)
    points = service.all(f"{project}/history", limit=3)
    assert [(x["computed_at"], x["fleiss_kappa"]) for x in points] == [
        (x["computed_at"], x["fleiss_kappa"]) for x in published
    ]
    assert len(service.all(f"{project}/history", since=published[2]["computed_at"])) == 2
    own = service.all(f"{project}/history", kind="rater", subject="r0")
    assert len(own) <= 2
    assert own[-1]["n_labels"] == 120
