from datetime import timedelta

import pytest

from kappawatch.domain import clock
from kappawatch.jobs import registry
from tests.dashboard.support import team
from tests.support.data import from_table
from tests.support.metrics import scrape
from tests.support.receivers import Reply
from tests.support.service import Client


@pytest.mark.both_databases
def test_metrics_show_scores_ingest_lag_and_the_outbox(service, project, receiver, advance):
    receiver.default = Reply(500)
    receiver.subscribe(service, project)
    service.score(project, from_table([[40, 20], [20, 40]]))  # kappa is (2/3 - 1/2) / (1/2)
    service.tick("deliver")
    registry.Ticker(service.runtime).tick()
    found = scrape(service)
    assert found["score", "cohen_kappa", "reviews", "label", "all"] == pytest.approx(1 / 3)
    assert [found["status", "reviews", "label", status, "all"] for status in ("ok", "confirmed")] == [0, 1]
    assert found["labels", "reviews", "label", "all"] == 240
    assert found["requests_total", "POST /projects/{slug}/labels", "200"] == 1
    names = ("open_alerts", "outbox_pending", "outbox_failed", "overdue", "recompute_lag_seconds")
    assert [found[name, "reviews"] for name in names] == [1, 1, 0, 0, 0]

    service.post_labels(project, [("new", "ana", "a")])
    advance(minutes=10)
    later = scrape(service)
    assert later["overdue", "reviews"] == later["changes_total", "reviews"] - found["changes_total", "reviews"] == 1
    assert [later[name, "reviews"] for name in ("recompute_lag_seconds", "outbox_wait_seconds")] == pytest.approx(
        [600, 600], abs=60
    )


def test_metrics_need_a_token_and_a_read_token_sees_only_its_project(service, project):
    for each in (project, service.create_project("other")):
        service.score(each, from_table([[40, 20], [20, 40]]))
    read, ingest = (service.ok("POST", f"{project}/tokens", {"role": role})["token"] for role in ("read", "ingest"))
    for token, status in ((None, 401), (ingest, 403)):
        with Client(service.address, token) as client:
            assert client.get(f"{service.address}/metrics").status_code == status
    with Client(service.address, read) as client:
        assert {"reviews" in key for key in scrape(client)} == {True}
    assert ("overdue", "other") in scrape(service)
    service.ok("DELETE", "/projects/other")
    assert not [key for key in scrape(service) if "other" in key]


def test_an_undefined_score_is_left_out_and_any_name_stays_text(service, project):
    question = 'a "b"\n} 1'
    service.score(project, [{"item": "1", "rater": rater, "value": "a", "question": question} for rater in "xy"])
    found = scrape(service)
    assert found["labels", "reviews", question, "all"] == 2
    assert ("score", "krippendorff_alpha", "reviews", question, "all") not in found


@pytest.mark.both_databases
def test_an_open_alert_keeps_its_series_and_names_a_rater_only_on_request(service, project):
    def series(**params):
        return {key for key in scrape(service, **params) if key[0] == "alert"}

    def text(**params):
        return service.get(f"{service.address}/metrics", params=params).text

    labels = team(raters=("ana", "ben", "cy", "rater-dee"))
    service.post_labels(project, [label | {"question": each} for each in ("tone", "topic") for label in labels])
    service.tick("recompute")
    ids = {alert["question"]: alert["id"] for alert in service.all(f"{project}/alerts")}
    expected = {("alert", str(ids[question]), "rater", "reviews", question) for question in ("tone", "topic")}
    assert series() == series(names=True) == expected
    assert "rater-dee" not in text()
    assert text(names=True).count('subject="rater-dee"') == 2

    service.ok("POST", f"{project}/alerts/{ids['tone']}/acknowledge")
    until = (clock.now() + timedelta(hours=1)).isoformat()
    service.ok("POST", f"{project}/alerts/{ids['topic']}/silence", {"until": until})
    service.ok("PUT", f"{project}/raters/rater-dee", {"display_name": "Deirdre"})
    assert series(names=True) == expected
    assert all(f'state="{state}",subject="Deirdre"' in text(names=True) for state in ("acknowledged", "silenced"))

    service.ok("DELETE", f"{project}/raters/rater-dee")
    assert series(names=True) == expected
    assert not [name for name in ("rater-dee", "Deirdre") if name in text(names=True)]
    service.tick("recompute")
    assert series() == set()
