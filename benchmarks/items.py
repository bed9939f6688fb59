"""Measures the lists of items and the dashboard's pages: at ten times the labels, and with many people at once."""

import gc
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.figures import Figure, by_turns
from benchmarks.labels import Shape, filled
from benchmarks.shapes import Continuous
from kappawatch.dashboard.app import create_app
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.store.projects import projects
from tests.dashboard.support import Visitor
from tests.support.service import ADMIN_TOKEN, Service

PROJECT = "/projects/p"
PEOPLE = 20
ROUNDS = 9
_CALLS = [
    "disagreements",
    "disagreements?rater=r0001",
    "disagreements?window=recent",
    "majority",
    "final",
    "review",
    "comparison?a=r0001&b=r0002",
]
_PAGES = [
    "",
    "/raters",
    "/pairs",
    "/items",
    "/review",
    "/items?rater=r0001",
    "/items?window=recent",
    "/rater?rater=r0001",
    "/rater?rater=r0001&window=recent",
    "/pair?a=r0001&b=r0002",
]
_CATEGORY_PAGES = ["/category?category=c1", "/category?category=c1&window=recent", "/items?category=c1"]


@contextmanager
def _serving(engine: str, shape: Shape) -> Iterator[tuple[Service, Visitor]]:
    """A scored and indexed project, which has had some more labels since, as a busy one always has."""
    with filled(engine, shape) as url:
        runtime = Runtime(Settings(database_url=url, admin_token=ADMIN_TOKEN))
        service = Service(runtime, create_app)
        with closing(runtime.database), Visitor(service, ADMIN_TOKEN) as visitor:
            with runtime.database.write() as connection:
                projects.raise_revision(connection, 1)
            if isinstance(shape, Continuous):
                service.ok("PUT", f"{PROJECT}/questions/label", {"scale": "interval"})
            service.tick()
            value = 50 if isinstance(shape, Continuous) else "c1"
            service.post_labels(PROJECT, [(f"i{n}", "r0001", value) for n in range(0, 1_000, 10)])
            gc.freeze()  # as `serve` does
            yield service, visitor
            service.stop()


def growth(engine: str, shape: Shape) -> dict[str, np.ndarray]:
    """Return the seconds that each call and page takes, at a tenth of the labels and at all, over `ROUNDS`."""
    pages = _PAGES if isinstance(shape, Continuous) else _PAGES + _CATEGORY_PAGES
    with _serving(engine, replace(shape, labels=shape.labels // 10)) as small, _serving(engine, shape) as large:
        times = {}
        for call in _CALLS:
            works = (partial(service.ok, "GET", f"{PROJECT}/{call}") for service, _ in (small, large))
            times[call] = by_turns(ROUNDS, *works)
        for page in pages:
            works = (partial(visitor.read, f"{PROJECT}{page}") for _, visitor in (small, large))
            times[f"page {page or '/'}"] = by_turns(ROUNDS, *works)
    return times


class Thin(Shape):
    """Only a tenth of the items have a second label."""

    def simulate(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        item, rater, category = Shape(self.labels * 20 // 11, self.raters, 2, self.categories).simulate()
        is_kept = item % 10 == 0
        is_kept[np.unique(item, return_index=True)[1]] = True
        return item[is_kept], rater[is_kept], category[is_kept]


def growth_of_next(engine: str, shape: Thin) -> dict[str, np.ndarray]:
    """Return `growth` for the items that are worth a second label."""
    with _serving(engine, replace(shape, labels=shape.labels // 10)) as small, _serving(engine, shape) as large:
        works = (partial(service.ok, "GET", f"{PROJECT}/next") for service, _ in (small, large))
        return {"next": by_turns(ROUNDS, *works)}


def ten_times_the_labels(engine: str) -> list[Figure]:
    figures = []
    for name, shape in (("nominal", Shape()), ("continuous", Continuous())):
        ratios = {work: np.median(large) / np.median(small) for work, (small, large) in growth(engine, shape).items()}
        for what, is_page in (("The lists of items and `comparison`", False), ("The dashboard's pages", True)):
            worst = max(ratio for work, ratio in ratios.items() if work.startswith("page") == is_page)
            work = f"{what}, {name}, at 1,000,000 labels against 100,000: the worst"
            figures.append(Figure(work, f"{worst:.1f} times", "at most 3"))
    return figures


def beside_exports(engine: str, shape: Shape | None = None) -> list[Figure]:
    """Let people browse the item pages while two whole lists are downloaded."""
    pages = [page for page in _PAGES + _CATEGORY_PAGES if "?" in page or page == "/items"]
    with _serving(engine, shape or Shape()) as (service, visitor), ThreadPoolExecutor(PEOPLE + 2) as threads:
        exports = [
            threads.submit(service.get, f"{PROJECT}/{name}?format=csv", timeout=None) for name in ("majority", "labels")
        ]

        def browse(person: int) -> list[int]:
            return [visitor.get(f"{PROJECT}{pages[(person + step) % len(pages)]}").status_code for step in range(5)]

        statuses = Counter(status for own in threads.map(browse, range(PEOPLE)) for status in own)
        assert not all(export.done() for export in exports), "the exports ended before the people did"
        statuses.update(export.result().status_code for export in exports)
    refused = statuses.total() - statuses[200]
    return [Figure(f"{PEOPLE} people on the item pages, beside two CSV exports", f"{refused} refused", "none")]


if __name__ == "__main__":
    import argparse

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="SQLite")
    parser.add_argument("--labels", type=int, default=Shape.labels)
    parser.add_argument("--raters", type=int, default=Shape.raters)
    parser.add_argument("--continuous", action="store_true")
    parser.add_argument("--next", action="store_true", help="measure only `next`, with thin overlap")
    options = parser.parse_args()
    asked = (Continuous if options.continuous else Shape)(options.labels, options.raters)
    if options.next:
        times = growth_of_next(options.engine, Thin(options.labels, options.raters))
    else:
        times = growth(options.engine, asked)
    for work, (small, large) in times.items():
        small_ms, large_ms = 1e3 * np.median(small), 1e3 * np.median(large)
        print(f"{work:45} {small_ms:5.0f} ms {large_ms:5.0f} ms {large_ms / small_ms:4.1f} times")
