"""The embedded scheduler: a child process of `serve`, so that scoring never holds up a request."""

import gc
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection

from kappawatch.cli.startup import start_logging
from kappawatch.jobs import registry
from kappawatch.jobs.dispatcher import Dispatcher
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime

logger = logging.getLogger(__name__)

_RESTART_SECONDS = 1


@contextmanager
def embedded_scheduler(settings: Settings) -> Iterator[None]:
    """Keeps the scheduler running for as long as the block lasts."""
    stopping = threading.Event()
    # The child watches this pipe, which also closes when this process is killed.
    lifeline, our_end = multiprocessing.Pipe(duplex=False)

    def supervise() -> None:
        while not stopping.is_set():
            child = multiprocessing.get_context("spawn").Process(target=_schedule, args=(settings, lifeline))
            child.start()
            child.join()
            if not stopping.wait(_RESTART_SECONDS):
                logger.error("The scheduler ended with code %s. Starting it again.", child.exitcode)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        our_end.close()
        supervisor.join()


def _schedule(settings: Settings, lifeline: "Connection[None, None]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which then ends this process
    start_logging()
    runtime = Runtime(settings)
    ticker = registry.Ticker(runtime)
    dispatcher = Dispatcher(runtime)
    gc.freeze()  # or each collection walks every imported module
    while True:
        for name, number in ticker.tick():
            dispatcher.submit(name, number)
        if lifeline.poll(settings.recompute_seconds):
            dispatcher.stop()
            os._exit(0)  # every job may be cut off at any point, and is then due again
