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
    """Three pools of threads for each kind of job: for small, ordinary and slow runs.

    A project, channel or source is slow once a run has been, so that huge projects and dead channels wait only for each
    other. Nobody knows that of a new project, so small ones are kept apart by their size.
    """

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._small = {name: ThreadPoolExecutor(job.threads) for name, job in registry.JOBS.items()}
        self._ordinary = {name: ThreadPoolExecutor(job.threads) for name, job in registry.JOBS.items()}
        self._slow = {name: ThreadPoolExecutor(job.slow_threads) for name, job in registry.JOBS.items()}
        self._lock = threading.Lock()
        self._unfinished: dict[_Key, Future[None]] = {}
        self._slow_at: dict[_Key, float] = {}

    def submit(self, name: str, number: int) -> None:
        """Queue a job without waiting for it. A job that is already waiting or running here is not added again."""
        key = name, number
        if key in self._unfinished:
            return
        pool = self._pools_for(key)[name]  # outside the lock, since it may ask the database
        with self._lock:
            if key not in self._unfinished:
                self._unfinished[key] = pool.submit(self._run, key)

    def _pools_for(self, key: _Key) -> dict[str, ThreadPoolExecutor]:
        if key in self._slow_at and time.monotonic() - self._slow_at[key] < _REMEMBERED_SECONDS:
            return self._slow
        return self._small if registry.is_small(self._runtime, *key) else self._ordinary

    def stop(self) -> None:
        """Cancel waiting jobs and give running ones a moment, so that a restart repeats no notification."""
        for pool in (*self._small.values(), *self._ordinary.values(), *self._slow.values()):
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
