"""Times the Python client against batches that are already encoded and sent by the lightest client there is.

python -m benchmarks.client [LABELS]  # at another size, on SQLite
"""

import sys
import time
from collections import defaultdict, deque

import pandas as pd

from benchmarks.figures import Figure
from benchmarks.ingest import BATCH, Sender
from benchmarks.labels import Shape, serving, store
from kappawatch.client import Client
from tests.support.service import ADMIN_TOKEN, LOOPBACK

TURN = 100_000  # labels


def sending(engine: str, n_labels: int = 1_000_000) -> list[Figure]:
    """Each way fills a project of its own. They take turns in a changing order, so that a slow spell meets them all.

    The raw batches have no idempotency key, and their encoding is not timed: all that the client adds counts against
    it. Its CPU time is the most that its own work can add, since it prepares a batch while the last one is stored.
    """
    simulated = zip(*(column.tolist() for column in Shape(labels=n_labels).simulate()), strict=True)
    rows = [{"item": f"i{item}", "rater": f"r{rater:04}", "value": f"c{value}"} for item, rater, value in simulated]
    sources = {"rows": rows, "frame": pd.DataFrame(rows)}
    ways = deque(["raw", *sources])
    seconds: dict[str, float] = defaultdict(float)
    cpu_seconds: dict[str, float] = defaultdict(float)

    with store(engine) as url, serving(url) as (_, admin), Client(admin.address, ADMIN_TOKEN, **LOOPBACK) as client:
        projects = {way: client.create_project(way) for way in ways}
        raw = Sender(admin.base_url.port, "/api/v1/projects/raw/labels", ADMIN_TOKEN)
        for start in range(0, n_labels, TURN):
            for way in ways:
                part = sources.get(way, rows)[start : start + TURN]
                if way == "raw":
                    seconds[way] += raw.seconds({"labels": part[at : at + BATCH]} for at in range(0, len(part), BATCH))
                    continue
                began, cpu_began = time.perf_counter(), time.process_time()
                projects[way].send(part)
                seconds[way] += time.perf_counter() - began
                cpu_seconds[way] += time.process_time() - cpu_began
            ways.rotate()
        assert all(project.details()["n_labels"] == n_labels for project in projects.values())

    return [
        Figure(
            f"The client sends {n_labels:,} labels from {source}: times the raw batches",
            f"{seconds[way] / seconds['raw']:.2f} ({seconds[way]:.0f} s; its own CPU {cpu_seconds[way]:.1f} s)",
            "1.2",
        )
        for way, source in (("rows", "rows"), ("frame", "a frame"))
    ]


if __name__ == "__main__":
    for figure in sending("SQLite", *map(int, sys.argv[1:])):
        print(f"{figure.work}: {figure.shown}")
