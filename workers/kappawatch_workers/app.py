"""The Celery app: a tick that asks the database what is due, and a task that starts one job."""

import gc
import os
import ssl
from functools import cache
from typing import Any

from celery import Celery, signals
from celery.beat import Scheduler

from kappawatch.jobs import registry
from kappawatch.jobs.dispatcher import Dispatcher
from kappawatch.platform.settings import load_settings
from kappawatch.runtime import Runtime

QUEUE = "kappawatch"
_REDIS_TIMEOUT_SECONDS = 5  # well above the second for which Redis holds a waiting worker's call
_settings = load_settings()

app = Celery("kappawatch", broker=_settings.broker_url and _settings.broker_url.get_secret_value())
app.conf.update(
    task_default_queue=QUEUE,
    task_ignore_result=True,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={
        "socket_timeout": _REDIS_TIMEOUT_SECONDS,
        "socket_connect_timeout": _REDIS_TIMEOUT_SECONDS,
        "health_check_interval": _REDIS_TIMEOUT_SECONDS,  # by which a waiting worker notices the silence
    },
    worker_cancel_long_running_tasks_on_connection_loss=False,
    beat_scheduler=f"{__name__}:PatientScheduler",
    beat_schedule={"tick": {"task": "kappawatch.tick", "schedule": _settings.recompute_seconds}},
)
if (app.conf.broker_url or "").startswith("rediss://"):
    # Kombu would accept any certificate. `ssl_` options in the address replace these, and verify by default.
    app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}


class PatientScheduler(Scheduler):  # type: ignore[misc]
    """Sends no tick while messages are waiting, so that they cannot pile up when workers are down or behind.

    It keeps its schedule in memory: there is nothing to remember between runs.
    """

    def apply_async(self, entry: Any, *arguments: Any, **options: Any) -> Any:
        with self.app.connection_for_write() as connection:
            if connection.channel().queue_declare(QUEUE).message_count:
                return None
        return super().apply_async(entry, *arguments, **options)


@cache
def _started() -> tuple[registry.Ticker, Dispatcher]:
    """Made on first use, since beat and the health check need no database."""
    runtime = Runtime(_settings)
    return registry.Ticker(runtime), Dispatcher(runtime)


def tick() -> None:
    ticker, _ = _started()
    for job in ticker.tick():
        app.send_task("kappawatch.run", job, ignore_result=True)


def run(name: str, number: int) -> None:
    """Only starts the job: a task that waited for a dead channel or a huge project would hold up the whole queue."""
    _, dispatcher = _started()
    dispatcher.submit(name, number)


app.task(tick, name="kappawatch.tick")
app.task(run, name="kappawatch.run")
# A listener, even an idle one, makes Celery leave the command's logging as it is.
signals.setup_logging.connect(lambda **_: None, weak=False)


def run_worker() -> None:
    """One process, whose jobs run in the dispatcher's threads."""
    worker = app.Worker(
        pool_cls="solo",
        quiet=True,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,  # it would retry for ever on a silent Redis, deaf to SIGTERM
        redirect_stdouts=False,
    )
    gc.freeze()  # or each collection walks every imported module
    worker.start()
    _started()[1].stop()
    os._exit(worker.exitcode or 0)  # every job may be cut off at any point, and is then due again


def run_beat() -> None:
    app.start(["--quiet", "beat"])
