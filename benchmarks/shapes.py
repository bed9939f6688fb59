"""Times a recompute of the shapes of project that cost most: multi-label answers, continuous values and a crowd.

python -m benchmarks.shapes [--size 0.1] [--engine SQLite] [--only crowd]

Times are CPU seconds of the scoring process, and whatever is compared takes turns.
"""

import argparse
import multiprocessing
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.labels import ENGINES, Shape, fill, store
from benchmarks.recompute import Work, recomputing
from kappawatch.scoring.labels.loading import load_labels
from kappawatch.scoring.queries import comparison
from kappawatch.store.db.database import Database
from kappawatch.store.projects import projects, questions

ROUNDS = 2
TAGS = 36
CROWD_ITEMS = 22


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
def filled(engine: str, shape: Shape) -> Iterator[str]:
    """The URL of a new database with one project of this shape."""
    with store(engine) as url:
        fill(url, "p", shape)
        if isinstance(shape, Continuous):
            database = Database(url)
            with database.write() as connection:
                questions.change(connection, 1, "label", {"scale": "interval"})
            database.close()
        yield url


def cpu_seconds(work: Work) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def recompute_seconds(engine: str, *shapes: Shape) -> np.ndarray:
    """The least CPU seconds of each shape's recompute."""
    with ExitStack() as stack:
        urls = [stack.enter_context(filled(engine, shape)) for shape in shapes]
        works = [stack.enter_context(recomputing(url)) for url in urls]
        return np.min([[cpu_seconds(work) for work in works] for _ in range(ROUNDS)], axis=0)


def multilabel(engine: str, size: float) -> None:
    n = int(60_000 * size)
    shapes = Shape(n), MultiLabel(n), MultiLabel(4 * n), MultiLabel(n // 10, true_tags=15), Shape(n // 10)
    nominal, usual, larger, many_tags, small_nominal = recompute_seconds(engine, *shapes)
    report(engine, f"Multi-label, {n:,} labels", usual, f"{usual / nominal:.1f} times nominal", "5")
    report(engine, f"Multi-label, {4 * n:,} labels", larger, f"{larger / usual:.1f} times a quarter of them", "4")
    against_nominal = f"{many_tags / small_nominal:.1f} times nominal"
    report(engine, f"Multi-label, {n // 10:,} labels of about 12 tags", many_tags, against_nominal, "")


def continuous(engine: str, size: float) -> None:
    n = int(1_000_000 * size)
    nominal, *measured = recompute_seconds(engine, Shape(n), Continuous(n), Continuous(n, decimals=4))
    for decimals, seconds in zip((2, 4), measured, strict=True):
        title = f"Continuous, {n:,} labels with {decimals} decimals"
        report(engine, title, seconds, f"{seconds / nominal:.1f} times nominal", "3")


def crowd(engine: str, size: float) -> None:
    for n in (int(3_000 * size), int(5_000 * size)):
        shape = Shape(n * CROWD_ITEMS, raters=n, per_item=n)
        with filled(engine, shape) as url, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            recomputed, compared, megabytes = pool.submit(score_a_crowd, url).result()
        report(engine, f"{n:,} raters who share {CROWD_ITEMS} items", recomputed, f"{megabytes:,.0f} MB", "700 MB")
        report(engine, "Comparing two of them", compared, f"{compared / recomputed:.3f} of a recompute", "")


def score_a_crowd(url: str) -> tuple[float, float, float]:
    """The seconds of a recompute and of a comparison, and the peak megabytes of this process. Linux only."""

    def compare_two() -> None:
        with Database(url).read() as connection:
            question = questions.choose(connection, 1, None)
            comparison.compare(load_labels(connection, projects.get(connection, "p"), question), "r0000", "r0001")

    with recomputing(url) as work:
        seconds = cpu_seconds(work), cpu_seconds(compare_two)
    return *seconds, int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def report(engine: str, title: str, seconds: float, result: str, target: str) -> None:
    print(f"| {engine} | {title} | {seconds:.2f} s | {result} | {target} |", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (multilabel, continuous, crowd)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=float, default=1, help="a share of the usual numbers of labels and raters")
    parser.add_argument("--engine", choices=ENGINES)
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    print("| Database | Work | CPU time | Result | Target |\n|---|---|--:|--:|--:|")
    for engine in [options.engine] if options.engine else ENGINES:
        for name in [options.only] if options.only else parts:
            parts[name](engine, options.size)


if __name__ == "__main__":
    main()
