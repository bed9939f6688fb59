import doctest
from pathlib import Path

from kappawatch.client import waiting
from tests.support.service import ADMIN_TOKEN

PAGE = Path(__file__).parents[2] / "docs" / "client.md"


def test_the_examples_give_what_the_page_shows(service, monkeypatch):
    class Time:
        """Runs the service's jobs in the client's pauses, as its scheduler would."""

        monotonic = waiting.time.monotonic

        def sleep(seconds):
            service.tick()

    monkeypatch.setattr(waiting, "time", Time)
    monkeypatch.setenv("KAPPAWATCH_URL", service.address)
    monkeypatch.setenv("KAPPAWATCH_ADMIN_TOKEN", ADMIN_TOKEN)
    outcome = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert outcome.failed == 0 and outcome.attempted > 15
