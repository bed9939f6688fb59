"""What a released version published is computed again after the upgrade, even if nothing changes."""

from datetime import datetime, timedelta

import pytest

from kappawatch.domain import clock
from kappawatch.jobs import registry
from kappawatch.scoring import publishing
from kappawatch.store.results import recomputes
from tests.released.write import REVIEWS


@pytest.fixture(autouse=True)
def as_a_later_version(monkeypatch):
    """So that the present version's database is upgraded too."""
    monkeypatch.setattr(recomputes, "VERSION", f"after {recomputes.VERSION}")


def test_every_project_is_recomputed_once_and_no_open_alert_is_announced_again(upgraded, then, monkeypatch):
    now = datetime.fromisoformat(then["time"]) + timedelta(minutes=1)
    monkeypatch.setattr(clock, "now", lambda: now)
    queued = upgraded.all(f"{REVIEWS}/channels/1/deliveries")
    alert_ids = [alert["id"] for alert in upgraded.all(f"{REVIEWS}/alerts", resolved=False)]
    assert not upgraded.ok("GET", REVIEWS)["stale"]

    upgraded.tick("recompute")
    for project in upgraded.all("/projects"):
        details = upgraded.ok("GET", f"/projects/{project['slug']}")
        assert (datetime.fromisoformat(details["computed_at"]), details["stale"]) == (now, False)
    assert datetime.fromisoformat(upgraded.all(f"{REVIEWS}/history")[-1]["computed_at"]) == now
    assert "recompute" not in dict(registry.due(upgraded.runtime))
    assert [alert["id"] for alert in upgraded.all(f"{REVIEWS}/alerts", resolved=False)] == alert_ids
    assert upgraded.all(f"{REVIEWS}/channels/1/deliveries") == queued


def test_results_that_cannot_be_recomputed_are_stale(upgraded, monkeypatch):
    monkeypatch.setattr(publishing, "score", lambda *_: 1 / 0)
    for name, number in registry.due(upgraded.runtime):
        if name == "recompute":
            registry.run(upgraded.runtime, name, number)
    assert upgraded.ok("GET", REVIEWS)["stale"]
