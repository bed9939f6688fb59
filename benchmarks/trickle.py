"""Measures `kappawatch serve` with its default schedule, while 1,000,000 labels get one more a second."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from benchmarks import bare
from benchmarks.figures import Figure
from benchmarks.labels import Shape, filled, serving
from benchmarks.recompute import Script
from kappawatch.platform.settings import Settings
from tests.support.servers import wait_for
from tests.support.service import Client

PROJECT = "/projects/p"
DEFAULTS = Settings.model_construct()
WARM_UP_SECONDS = 40  # by when the first whole passes are over


def _descendants() -> dict[str, list[str]]:
    """Return by process id the status fields, from the state on, of all that this process has started."""
    statuses = {}
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # it has ended
            statuses[file.parent.name] = file.read_text().rpartition(")")[2].split()
    family = [str(os.getpid())]
    for parent in family:
        family += [pid for pid, fields in statuses.items() if fields[1] == parent]
    return {pid: statuses[pid] for pid in family[1:]}


class Meter:
    """Reads what the service and its database server have used so far."""

    def __init__(self, url: str) -> None:
        self._url = url
        self.is_postgresql = url.startswith("postgresql")

    def cpu_seconds(self) -> float:
        """Return the CPU time of all their processes, those that have ended included."""
        ticks = sum(int(field) for fields in _descendants().values() for field in fields[11:15])
        return ticks / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        """Return all that the service has written on SQLite, and the write-ahead log on PostgreSQL."""
        if self.is_postgresql:
            return self._ask("SELECT pg_current_wal_insert_lsn() - '0/0'") / 1e6
        counters = (Path(f"/proc/{pid}/io").read_text() for pid in _descendants())
        return sum(int(text.split("wchar:")[1].split()[0]) for text in counters) / 1e6

    def results_megabytes(self) -> float:
        return self._ask("SELECT pg_total_relation_size('results')") / 1e6

    def _ask(self, query: str) -> int:
        with closing(bare.connect(self._url)) as connection:
            return int(connection.execute(query).fetchone()[0])


def _new_labels() -> Iterator[dict[str, str]]:
    item, rater, category = Shape(5_000).simulate()
    for n in np.argsort(item, kind="stable"):
        yield {"item": f"new{item[n]}", "rater": f"r{rater[n]:04}", "value": f"c{category[n]}"}


def _send(client: Client, labels: Iterator[dict[str, str]], seconds: int) -> None:
    began = time.monotonic()
    for second in range(1, seconds + 1):
        client.post_labels(PROJECT, [next(labels)])
        time.sleep(max(began + second - time.monotonic(), 0))


def measure(engine: str) -> list[Figure]:
    """Measure one period of the maximum lag, which holds at least one whole pass."""
    seconds = round(DEFAULTS.max_lag_seconds)
    script, labels = Script(), _new_labels()
    with filled(engine, Shape()) as url, serving(url) as (_, client):
        meter = Meter(url)
        script_seconds = [script.seconds(time.process_time)]
        # The first fit of the consensus writes a row for every item, which is no cost of the trickle.
        wait_for(lambda: not client.get(f"{PROJECT}/final?limit=1", timeout=None).json()["stale"], seconds=600, pause=1)
        _send(client, labels, WARM_UP_SECONDS)
        sizes = []
        before = meter.cpu_seconds(), meter.megabytes()
        for _ in range(seconds // 60):
            _send(client, labels, 60)
            sizes += [meter.results_megabytes()] if meter.is_postgresql else []
        cpu, written = np.subtract((meter.cpu_seconds(), meter.megabytes()), before)
        script_seconds.append(script.seconds(time.process_time))
        a_tick = cpu * DEFAULTS.recompute_seconds / seconds
        return [
            Figure(
                "1,000,000 labels and one more a second: times less CPU than the script as often",
                f"{np.mean(script_seconds) / a_tick:.0f} ({a_tick * 1000:.0f} ms a tick)",
                "100",
            ),
            Figure("The same: written in a minute", f"{written * 60 / seconds:.1f} MB", "15 MB"),
            Figure(
                "The same: the table `results` after each minute, in MB",
                ", ".join(f"{size:.1f}" for size in sizes),
                "level",
            ),
        ]
