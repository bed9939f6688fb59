from datetime import timedelta

import pytest

from kappawatch.notify import backoff


@pytest.mark.parametrize(("tries", "seconds"), [(1, 5), (2, 10), (10, 2_560), (11, 3_600), (10_000, 3_600)])
def test_waits_double_up_to_an_hour_and_are_spread(tries, seconds):
    waits = {backoff.wait_after(tries).total_seconds() for _ in range(50)}
    assert len(waits) > 1
    assert 0.8 * seconds <= min(waits) < max(waits) <= 1.2 * seconds


def test_a_date_in_the_past_shortens_no_wait():
    assert backoff.wait_after(1, timedelta(hours=-1)) >= timedelta(seconds=4)


def test_a_message_that_has_waited_behind_others_still_gets_its_tries():
    assert [backoff.gives_up("temporary", tries, timedelta(days=30)) for tries in (1, 9, 10)] == [False, False, True]
