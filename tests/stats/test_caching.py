import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest

from kappawatch.stats.caching import cached_property


@dataclass(frozen=True)
class Lazy:
    compute: object

    @cached_property
    def value(self):
        return self.compute()

    @cached_property
    def other(self):
        return self.compute()


def test_two_instances_compute_at_once():
    both_computing = threading.Barrier(2, timeout=5)
    with ThreadPoolExecutor(2) as threads:
        arrivals = threads.map(lambda lazy: lazy.value, [Lazy(both_computing.wait), Lazy(both_computing.wait)])
    assert sorted(arrivals) == [0, 1]


def test_two_properties_of_one_instance_compute_at_once():
    shared = Lazy(threading.Barrier(2, timeout=5).wait)
    with ThreadPoolExecutor(2) as threads:
        arrivals = threads.map(lambda name: getattr(shared, name), ["value", "other"])
    assert sorted(arrivals) == [0, 1]


def test_threads_that_share_an_instance_compute_its_value_once():
    calls, called_again = [], threading.Event()

    def compute():
        calls.append(object())
        if len(calls) > 1:
            called_again.set()
        called_again.wait(0.2)
        return calls[-1]

    shared = Lazy(compute)
    with ThreadPoolExecutor(4) as threads:
        values = list(threads.map(lambda _: shared.value, range(4)))
    assert values == calls * 4


def test_a_failure_is_not_cached():
    answers = []
    lazy = Lazy(answers.pop)
    with pytest.raises(IndexError):
        _ = lazy.value
    answers.append(7)
    assert (lazy.value, lazy.value) == (7, 7)


def test_an_instance_with_a_cached_value_can_be_pickled():
    lazy = Lazy(list)
    lazy.value.append(7)
    assert pickle.loads(pickle.dumps(lazy)).value == [7]
