"""The scheduler's ticks, and a stand-in for Label Studio which a project can be connected to."""

from datetime import timedelta

import pytest

from kappawatch.domain import clock
from kappawatch.jobs import trickle
from kappawatch.store import service_facts
from tests.support.tools import LabelStudioStandIn


@pytest.fixture
def next_tick(service, runtime, monkeypatch):
    """Recomputes a tick later. No whole pass counts as cheap, and the usual lag is allowed."""
    monkeypatch.setattr(trickle, "CHEAP_SECONDS", 0)
    monkeypatch.setattr(runtime.settings, "max_lag_seconds", 180)
    time = [clock.now()]
    monkeypatch.setattr(clock, "now", lambda: time[0])  # it stands still, so a busy machine makes no project idle

    def tick(seconds=5):
        time[0] += timedelta(seconds=seconds)
        service.tick("recompute")

    return tick


@pytest.fixture
def studio(service):
    with service.runtime.database.write() as connection:
        service_facts.put(connection, "served_on", service.address)
    studio = LabelStudioStandIn()
    yield studio
    studio.stop()
