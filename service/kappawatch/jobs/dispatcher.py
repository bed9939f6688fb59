"""Runs jobs in threads, so that none holds up another. The embedded scheduler and each Celery worker have one."""

import logging
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait

from kappawatch.jobs import registry
from kappawatch.runtime import Runtime

logger = logging.getLogger(__name__)

SLOW_SECONDS = 2.0
_REMEMBERED_SECONDS = 2 * 3600  # longer than a dead channel waits between tries
_FINISH_SECONDS = 3

_Key = tuple[str, int]


class Dispatcher:
    """Two pools of threads for each kind of job.

    A project, channel or source whose last run was slow goes to the second, so that huge projects and dead channels
    wait only for each other.
    """

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._quick = {name: ThreadPoolExecutor(job.threads) for name, job in registry.JOBS.items()}
        self._slow = {name: ThreadPoolExecutor(job.slow_threads) for name, job in registry.JOBS.items()}
        self._lock = threading.Lock()
        self._unfinished: dict[_Key, Future[None]] = {}
        self._slow_at: dict[_Key, float] = {}

    def submit(self, name: str, number: int) -> None:
        """Queue a job and return at once. A job that is already waiting or running here is not added again."""
        key = name, number
        with self._lock:
            if key in self._unfinished:
                return
            was_slow = key in self._slow_at and time.monotonic() - self._slow_at[key] < _REMEMBERED_SECONDS
            pools = self._slow if was_slow else self._quick
            self._unfinished[key] = pools[name].submit(self._run, key)

    def stop(self) -> None:
        """Cancel waiting jobs and give running ones a moment, so that a restart repeats no notification."""
        for pool in (*self._quick.values(), *self._slow.values()):
            pool.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            running = [future for future in self._unfinished.values() if not future.cancelled()]
        wait(running, _FINISH_SECONDS)

    def _run(self, key: _Key) -> None:
        started = time.monotonic()
        registry.run(self._runtime, *key)
        ended = time.monotonic()
        logger.debug(
            "Ran the job %s for id %d", *key, extra={"job": key[0], "id": key[1], "seconds": round(ended - started, 3)}
        )
        with self._lock:
            del self._unfinished[key]
            # A quick run proves little: another worker may have done the work.
            if ended - started > SLOW_SECONDS:
                self._slow_at[key] = ended
