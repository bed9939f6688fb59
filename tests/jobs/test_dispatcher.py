import threading
import time

from kappawatch.jobs import dispatcher, registry
from tests.support.servers import wait_for


def test_what_was_slow_waits_only_for_its_like(runtime, monkeypatch):
    released, ran = threading.Event(), []

    def run(_, number):
        if number < 10:
            released.wait() if number in ran else time.sleep(0.1)
        ran.append(number)

    monkeypatch.setattr(dispatcher, "SLOW_SECONDS", 0.05)
    monkeypatch.setitem(registry.JOBS, "recompute", registry.JOBS["recompute"]._replace(run=run))
    pools = dispatcher.Dispatcher(runtime)
    try:
        for number in range(10):
            pools.submit("recompute", number)
        wait_for(lambda: not pools._unfinished)
        for number in [*range(10), *range(10), 10]:
            pools.submit("recompute", number)
        wait_for(lambda: 10 in ran, 10)
    finally:
        released.set()
    wait_for(lambda: not pools._unfinished)
    assert sorted(ran) == sorted([*range(10), *range(10), 10])
