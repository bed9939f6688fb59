"""Times the Python client against batches that are already encoded and sent by the lightest client there is.

python -m benchmarks.client [LABELS]  # at another size, on SQLite
"""

import sys
import time
from collections.abc import Callable

import pandas as pd

from benchmarks.figures import Figure
from benchmarks.ingest import BATCH, Sender
from benchmarks.labels import Shape, serving, store
from kappawatch.client import Client
from tests.support.service import ADMIN_TOKEN, LOOPBACK

Send = Callable[[str, int], float]  # from a service's address and port to the seconds that sending took


def seconds_into_new_service(engine: str, send: Send, n_labels: int) -> float:
    with store(engine) as url, serving(url) as (_, admin):
        project = admin.create_project("p")
        seconds = send(admin.address, admin.base_url.port)
        assert admin.ok("GET", project)["n_labels"] == n_labels
    return seconds


def sending(engine: str, n_labels: int = 1_000_000) -> list[Figure]:
    """The raw batches run before, between and after, and each way is held against its two neighbours."""
    simulated = zip(*(column.tolist() for column in Shape(labels=n_labels).simulate()), strict=True)
    rows = [{"item": f"i{item}", "rater": f"r{rater:04}", "value": f"c{value}"} for item, rater, value in simulated]

    def raw(_: str, port: int) -> float:
        bodies = ({"labels": rows[start : start + BATCH]} for start in range(0, n_labels, BATCH))
        return Sender(port, "/api/v1/projects/p/labels", ADMIN_TOKEN).seconds(bodies)

    def by_client(labels: object) -> Send:
        def send(address: str, _: int) -> float:
            began = time.perf_counter()
            with Client(address, ADMIN_TOKEN, **LOOPBACK) as client:
                client.project("p").send(labels)
            return time.perf_counter() - began

        return send

    figures = []
    before = seconds_into_new_service(engine, raw, n_labels)
    for source, labels in (("rows", rows), ("a frame", pd.DataFrame(rows))):
        ours = seconds_into_new_service(engine, by_client(labels), n_labels)
        after = seconds_into_new_service(engine, raw, n_labels)
        work = f"The client sends {n_labels:,} labels from {source}: times the raw batches"
        figures.append(Figure(work, f"{ours / ((before + after) / 2):.2f} ({ours:.0f} s)", "1.2"))
        before = after
    return figures


if __name__ == "__main__":
    for figure in sending("SQLite", *map(int, sys.argv[1:])):
        print(f"{figure.work}: {figure.shown}")
