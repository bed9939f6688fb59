"""Times labels coming in over HTTP, against the bare driver and a bare route, and beside an import and a recompute."""

import json
import multiprocessing
import socket
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import cache
from http.client import HTTPConnection
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks import bare
from benchmarks.figures import Figure
from benchmarks.labels import Shape, fill, serving, store
from tests.support.captures import label_studio_bodies
from tests.support.servers import free_port, wait_for
from tests.support.service import Client

BATCH, SINGLES, ROUNDS = 10_000, 400, 5
_EVENT = label_studio_bodies()[2]
_CHOICES = "".join(f'<Choice value="c{n}"/>' for n in range(10))
_CONFIG = f'<View><Text name="text" value="$text"/><Choices name="label" toName="text">{_CHOICES}</Choices></View>'

Label = tuple[int, int, int]


@cache
def _labels() -> list[Label]:
    return list(zip(*(column.tolist() for column in Shape().simulate()), strict=True))


def as_batch(labels: Iterable[Label]) -> object:
    return {"labels": [{"item": f"i{i}", "rater": f"r{r:04}", "value": f"c{c}"} for i, r, c in labels]}


def as_webhook(label: Label) -> object:
    """A request of Label Studio's, changed to hold this one label."""
    item, rater, category = label
    result = [{"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": [f"c{category}"]}}]
    annotation = {"id": item * 1_000 + rater + 1, "task": item + 1, "completed_by": rater + 1, "result": result}
    return _EVENT | {
        "project": _EVENT["project"] | {"label_config": _CONFIG},
        "annotation": _EVENT["annotation"] | annotation,
        "task": _EVENT["task"] | {"id": item + 1},
    }


class Sender:
    """Posts over one open connection, with the lightest client there is."""

    def __init__(self, port: int, path: str, token: str = "") -> None:
        self._connection, self._path = HTTPConnection("127.0.0.1", port), path
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def seconds(self, bodies: Iterable[object]) -> float:
        encoded = [json.dumps(body).encode() for body in bodies]
        with closing(self._connection) as connection:
            began = time.perf_counter()
            for body in encoded:
                connection.request("POST", self._path, body, self._headers)
                reply = connection.getresponse()
                assert reply.status < 300, reply.read()
                reply.read()
            return time.perf_counter() - began


def sender(client: Client, slug: str, route: str) -> Sender:
    project = client.create_project(slug)
    token = client.ok("POST", f"{project}/tokens", {"role": "ingest"})["token"]
    return Sender(client.base_url.port, f"/api/v1{project}/{route}", token)


@contextmanager
def bare_route(url: str) -> Iterator[Sender]:
    port = free_port()
    process = multiprocessing.get_context("spawn").Process(target=bare.serve, args=(url, port))
    process.start()
    try:
        wait_for(lambda: socket.create_connection(("127.0.0.1", port)), ignoring=OSError).close()
        yield Sender(port, "/labels")
    finally:
        process.kill()


def parts(size: int, number: int) -> list[Sequence[Label]]:
    return [_labels()[start : start + size] for start in range(0, size * number, size)]


def batches(engine: str) -> list[Figure]:
    bodies = parts(BATCH, Shape().labels // BATCH)
    with store(engine) as url, closing(bare.connect(url)) as connection:
        began = time.perf_counter()
        for batch in bodies:
            bare.insert(connection, batch)
        driver = Shape().labels / (time.perf_counter() - began)
    with store(engine) as url, serving(url) as (_, client):
        ours = Shape().labels / sender(client, "p", "labels").seconds(map(as_batch, bodies))
        assert client.ok("GET", "/projects/p")["n_labels"] == Shape().labels
    shown = f"{ours:,.0f}, {ours / driver:.2f}"
    return [Figure("Batches of 10,000: labels a second, and share of the driver's rate", shown)]


def singles(engine: str) -> list[Figure]:
    """The three take turns, so that a slow spell of the disk meets them all."""
    with store(engine) as url, serving(url) as (_, client), bare_route(url) as plain:
        ways: dict[str, tuple[Sender, Callable[[Label], object]]] = {
            "The bare route": (plain, list),
            "`POST labels`": (sender(client, "rest", "labels"), lambda label: as_batch([label])),
            "Label Studio's webhook": (sender(client, "tool", "webhooks/label-studio"), as_webhook),
        }
        seconds = [[to.seconds(map(body, part)) for to, body in ways.values()] for part in parts(SINGLES, ROUNDS)]
        assert all(client.ok("GET", f"/projects/{slug}")["n_labels"] == SINGLES * ROUNDS for slug in ("rest", "tool"))
    rates = SINGLES / np.median(seconds, axis=0)
    return [
        Figure(f"One label by {name}: rate, and share of the bare route's", f"{rate:,.0f}, {rate / rates[0]:.2f}")
        for name, rate in list(zip(ways, rates, strict=True))[1:]
    ]


def beside_long_work(engine: str) -> list[Figure]:
    """Webhooks go by turns to the project being imported and to a large one, which they keep being scored whole."""
    with store(engine) as url, ThreadPoolExecutor(1) as pool:
        fill(url, "large", Shape())
        with serving(url, max_lag_seconds=0) as (processes, client):
            path = Path(processes.folder, "labels.csv")
            path.write_text("item,rater,label\n" + "".join(f"i{i},r{r},c{c}\n" for i, r, c in _labels()))

            def command(slug: str) -> bool:
                return processes.start("import", path, "--project", slug).wait() == 0

            def upload(slug: str) -> bool:
                with Client(client.address) as other, path.open("rb") as file:
                    return other.post(f"/projects/{slug}/imports", files={"file": file}, timeout=600).is_success

            numbers, figures = count(), []
            for way in (command, upload):
                senders = [sender(client, slug, "webhooks/label-studio") for slug in (way.__name__, "large")]
                waits, done = [], pool.submit(way, way.__name__)
                while not done.done():
                    waits.append(senders[len(waits) % 2].seconds([as_webhook(_labels()[next(numbers)])]))
                    time.sleep(0.05)
                assert done.result()
                p50, p99, slowest = np.percentile(waits, [50, 99, 100]) * 1000
                work = f"Webhooks beside an import by {way.__name__}: p50, p99, slowest"
                figures.append(Figure(work, f"{p50:.0f}, {p99:.0f}, {slowest:.0f} ms", "1,000 ms"))
    return figures
