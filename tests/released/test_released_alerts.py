"""The alerts that a released version left open carry on after the upgrade."""

from datetime import datetime

import pytest

from kappawatch.domain import clock
from tests.released.write import REVIEWS


@pytest.fixture
def service(upgraded, then, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: datetime.fromisoformat(then["time"]))
    return upgraded


def agreeing(n_items):
    return [
        {"item": f"new {n}", "rater": rater, "value": "ab"[n % 2], "labeled_at": clock.now().isoformat()}
        for n in range(n_items)
        for rater in ("ana", "ben")
    ]


def test_no_open_alert_is_announced_again(service):
    queued = service.all(f"{REVIEWS}/channels/1/deliveries")
    (before,) = service.all(f"{REVIEWS}/alerts", resolved=False)
    service.score(REVIEWS, agreeing(2))
    (after,) = service.all(f"{REVIEWS}/alerts", resolved=False)
    assert (after["id"], after["n_items"], after["settings"]) == (before["id"], 46, before["settings"])
    assert service.all(f"{REVIEWS}/channels/1/deliveries") == queued


def test_an_open_alert_whose_raters_improve_closes_as_recovered(service):
    service.score(REVIEWS, agreeing(200))
    assert service.all(f"{REVIEWS}/alerts")[0]["resolution"] == "recovered"


def test_a_kinder_threshold_is_still_no_recovery(service):
    service.ok("PUT", REVIEWS, {"threshold": 0})
    service.score(REVIEWS)
    assert service.all(f"{REVIEWS}/alerts")[0]["resolution"] == "rescored"


def test_a_marker_is_given_as_the_reason_for_an_alert_that_was_last_judged_before_the_upgrade(service):
    service.ok("POST", f"{REVIEWS}/markers", {"note": "retrained", "starts_scoring": True})
    service.score(REVIEWS, agreeing(50))
    alert = service.all(f"{REVIEWS}/alerts")[0]
    assert (alert["resolution"], 'starts at the marker "retrained"' in alert["message"]) == ("rescored", True)
