"""Times a recompute of the shapes of project that cost most: multi-label answers, continuous values and a crowd.

Times are CPU seconds of the scoring process, and whatever is compared takes turns.
"""

import multiprocessing
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.figures import Figure, by_turns
from benchmarks.labels import Shape, filled
from benchmarks.recompute import recomputing
from kappawatch.scoring.queries import comparison
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.store.db.database import Database
from kappawatch.store.projects import projects, questions

ROUNDS = 2
TAGS = 36
CROWD, CROWD_ITEMS = 5_000, 22


@dataclass(frozen=True)
class MultiLabel(Shape):
    """Each item has `true_tags` on average. A label misses a fifth of them, and adds one in every second case."""

    true_tags: int = 3

    def raw_values(self, category: np.ndarray) -> tuple[list, np.ndarray]:
        rng = np.random.default_rng(1)
        item, _, _ = self.simulate()
        is_true = (rng.random((item.max() + 1, TAGS)) < self.true_tags / TAGS)[item]
        is_chosen = rng.random(is_true.shape) < np.where(is_true, 0.8, 0.5 / TAGS)
        answers, index = np.unique(is_chosen @ (1 << np.arange(TAGS)), return_inverse=True)
        return [[f"t{tag}" for tag in range(TAGS) if answer >> tag & 1] for answer in answers.tolist()], index


@dataclass(frozen=True)
class Continuous(Shape):
    """Measurements of about 50 ± 15, with an error of 5, to this many decimals."""

    decimals: int = 2

    def raw_values(self, category: np.ndarray) -> tuple[list, np.ndarray]:
        rng = np.random.default_rng(1)
        item, _, _ = self.simulate()
        measured = rng.normal(50, 15, item.max() + 1)[item] + rng.normal(0, 5, len(item))
        values, index = np.unique(measured.round(self.decimals), return_inverse=True)
        return values.tolist(), index


@contextmanager
def declared(engine: str, shape: Shape) -> Iterator[str]:
    """Yield the URL of a new database with one project of this shape, and its scale where that needs declaring."""
    with filled(engine, shape) as url:
        if isinstance(shape, Continuous):
            with closing(Database(url)) as database, database.write() as connection:
                questions.change(connection, 1, "label", {"scale": "interval"})
        yield url


def recompute_seconds(engine: str, *shapes: Shape) -> np.ndarray:
    """Return the least CPU seconds of each shape's recompute."""
    with ExitStack() as stack:
        urls = [stack.enter_context(declared(engine, shape)) for shape in shapes]
        works = [stack.enter_context(recomputing(url)) for url in urls]
        return by_turns(ROUNDS, *works, clock=time.process_time).min(axis=1)


def multilabel(engine: str) -> list[Figure]:
    n = 60_000
    shapes = Shape(n), MultiLabel(n), MultiLabel(4 * n), MultiLabel(n // 10, true_tags=15), Shape(n // 10)
    nominal, usual, larger, many_tags, small_nominal = recompute_seconds(engine, *shapes)
    return [
        Figure(f"Multi-label, {n:,} labels over {TAGS} tags: times nominal's CPU", f"{usual / nominal:.1f}", "5"),
        Figure("Four times as many of those labels: times the CPU", f"{larger / usual:.1f}", "4"),
        Figure(f"{n // 10:,} labels of about 12 tags each: times nominal's CPU", f"{many_tags / small_nominal:.1f}"),
    ]


def continuous(engine: str) -> list[Figure]:
    nominal, *measured = recompute_seconds(engine, Shape(), Continuous(), Continuous(decimals=4))
    return [
        Figure(f"1,000,000 numbers with {decimals} decimals: times nominal's CPU", f"{ours / nominal:.1f}", "3")
        for decimals, ours in zip((2, 4), measured, strict=True)
    ]


def crowd(engine: str) -> list[Figure]:
    shape = Shape(CROWD * CROWD_ITEMS, raters=CROWD, per_item=CROWD)
    with filled(engine, shape) as url, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        recomputed, compared, megabytes = pool.submit(score_a_crowd, url).result()
    return [
        Figure(f"{CROWD:,} raters who share {CROWD_ITEMS} items", f"{megabytes:,.0f} MB, {recomputed:.0f} s", "700 MB"),
        Figure("Comparing two of them", f"{compared:.1f} s"),
    ]


def score_a_crowd(url: str) -> tuple[float, float, float]:
    """The seconds of a recompute and of a comparison, and the peak megabytes of this process. Linux only."""

    def compare_two() -> None:
        with Database(url).read() as connection:
            question = questions.choose(connection, 1, None)
            comparison.compare(ItemLabels(connection, projects.get(connection, "p"), question), "r0000", "r0001")

    with recomputing(url) as work:
        seconds = by_turns(1, work, compare_two, clock=time.process_time).ravel()
    return *seconds, int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
