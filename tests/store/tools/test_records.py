"""Which task or annotation an id means, as plain functions. Times in the tables are seconds."""

import pytest

from kappawatch.store.tools import records
from kappawatch.store.tools.records import ToolRecord

SECOND = 10**6


def met(created, at, exact=True):
    return lambda known: records.find_or_add(known, ToolRecord("7", created * SECOND, exact, at * SECOND))


def deleted(at, created=None):
    """A deletion by id alone, unless the tool says when its subject was `created`."""
    return lambda known: records.delete(
        known, ToolRecord("7", (created or at) * SECOND, created is not None, at * SECOND)
    )


def listed(created, at):
    """Found by a listing that began `at` this time, and that took 100 seconds."""
    return lambda known: records.confirm(known, met(created, at + 100)(known), at * SECOND)


@pytest.mark.parametrize(
    ("events", "current"),
    [
        pytest.param([met(10, 11), met(10, 12)], {10: True}, id="a repeat is the same record"),
        pytest.param([met(10, 11), deleted(20), met(10, 21)], {10: False}, id="a replay revives nothing"),
        pytest.param([deleted(20), met(10, 21)], {10: False}, id="a deletion may overtake the creation"),
        pytest.param([deleted(20), met(30, 31)], {20: False, 30: True}, id="a deletion spares what is made later"),
        pytest.param([met(10, 11), deleted(20), met(30, 31)], {10: False, 30: True}, id="an id is reused"),
        pytest.param([met(10, 11), met(30, 31)], {10: False, 30: True}, id="reuse shows a lost deletion"),
        pytest.param([met(30, 31), met(10, 32)], {10: False, 30: True}, id="the older record may come late"),
        pytest.param([met(10, 11), met(30, 31), deleted(32)], {10: False, 30: True}, id="a late deletion is the old's"),
        pytest.param([met(10, 11), met(30, 31), deleted(32), deleted(33)], {10: False, 30: False}, id="but only one"),
        pytest.param([met(10, 11), met(30, 31), deleted(99)], {10: False, 30: False}, id="and only for a minute"),
        pytest.param([met(30, 31), deleted(32), met(10, 33)], {10: False, 30: True}, id="all three come reversed"),
        pytest.param([met(30, 31), deleted(32), met(10, 99)], {10: False, 30: False}, id="unless much later"),
        pytest.param([met(30, 31), deleted(32, created=10)], {10: False, 30: True}, id="an exact deletion aims well"),
        pytest.param([met(15, 16, exact=False), met(10, 17)], {10: True}, id="an exact time replaces a bound"),
        pytest.param([met(10, 11), met(15, 16, exact=False)], {10: True}, id="a bound finds the known record"),
        pytest.param([met(15, 16, exact=False), met(30, 31)], {15: False, 30: True}, id="a time past the bound is new"),
        pytest.param([met(10, 11), deleted(20), listed(10, 30)], {10: True}, id="a listing undoes a wrong deletion"),
        pytest.param([met(10, 11), deleted(40), listed(10, 30)], {10: False}, id="but not one that overtook it"),
        pytest.param(
            [met(10, 11), met(20, 21), listed(10, 30)], {10: True, 20: False}, id="a listing picks the record"
        ),
        pytest.param([met(10, 11), met(40, 41), listed(10, 30)], {10: False, 40: True}, id="unless reuse overtook it"),
    ],
)
def test_events_leave_these_records(events, current):
    known = []
    for event in events:
        event(known)
    assert sorted((record.created_at // SECOND, record.deleted_at is None) for record in known) == sorted(
        current.items()
    )
