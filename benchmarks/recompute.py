"""Times a whole recompute against the script that people write today, and reads of its results.

python -m benchmarks.recompute

Whatever is compared takes turns, since a shared machine's speed can double from one minute to the next.
"""

import multiprocessing
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
from sqlalchemy import delete

from benchmarks.labels import ENGINES, Shape, fill, serving, store
from kappawatch import stats
from kappawatch.jobs import recompute
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.store.db.tables.scoring import results
from kappawatch.store.projects import projects

SMALL, USUAL, LARGE = Shape(100_000), Shape(), Shape(10_000_000)
SHAPES = {
    "100,000 labels": SMALL,
    "1,000,000 labels": USUAL,
    "10,000,000 labels": LARGE,
    "1,000,000 by 2,500 raters, 50 an item": Shape(raters=2_500, per_item=50),
    "1,000,000 in 1,000 categories": Shape(categories=1_000),
}
READS = ("scores", "flags", "pairs")
PAGE = 10  # full at every size
SCRIPT_PARTS = 7

Work = Callable[[], object]


def by_turns(rounds: int, *works: Work) -> np.ndarray:
    """Each one's seconds in each round."""

    def seconds(work: Work) -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return np.array([[seconds(work) for work in works] for _ in range(rounds)]).T


class Script:
    """What people write today, from labels that are in a raters × items array already."""

    def __init__(self, shape: Shape = USUAL) -> None:
        self.shape = shape
        self.item, self.rater, self.category = shape.simulate()
        self.table = np.full((shape.raters, self.item.max() + 1), np.nan)
        self.table[self.rater, self.item] = self.category

    def counts(self) -> np.ndarray:
        return np.stack([(self.table == value).sum(axis=0) for value in range(self.shape.categories)], axis=1)

    def alpha(self, counts: np.ndarray) -> float:
        import krippendorff  # here, to keep it out of the processes whose memory is measured

        return krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")

    def in_parts(self) -> Work:
        """Each call does the next part."""
        from sklearn.metrics import cohen_kappa_score
        from statsmodels.stats.inter_rater import fleiss_kappa

        pairs, parts = list(combinations(self.table, 2)), iter(range(SCRIPT_PARTS))

        def work() -> None:
            part = next(parts)
            for a, b in pairs[part::SCRIPT_PARTS]:
                shared = ~np.isnan(a) & ~np.isnan(b)
                cohen_kappa_score(a[shared], b[shared])
            if part == 0:
                counts = self.counts()
                fleiss_kappa(counts)
                self.alpha(counts)

        return work


@contextmanager
def recomputing(url: str) -> Iterator[Work]:
    with tempfile.TemporaryDirectory() as folder:
        runtime = Runtime(Settings(database_url=url, data_folder=folder))

        def after_a_change() -> None:
            with runtime.database.write() as connection:
                connection.execute(delete(results))  # or the unchanged rows would not be written
                projects.raise_revision(connection, 1)
            recompute.recompute(runtime, 1)

        yield after_a_change
        runtime.database.close()


def first_recompute(url: str) -> tuple[float, float]:
    """Its seconds, and the peak megabytes of a process that does nothing else. Linux only."""
    with recomputing(url) as work:
        seconds = by_turns(1, work).item()
    return seconds, int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def measure(engine: str, script: Script) -> None:
    with ExitStack() as stack:
        urls = {shape: stack.enter_context(store(engine)) for shape in SHAPES.values()}
        print(f"\n| {engine} | First recompute | Peak memory |\n|---|--:|--:|")
        for title, shape in SHAPES.items():
            fill(urls[shape], "p", shape)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                seconds, megabytes = pool.submit(first_recompute, urls[shape]).result()
            print(f"| {title} | {seconds:.1f} s | {megabytes:,.0f} MB |", flush=True)

        usual, large = (stack.enter_context(recomputing(urls[shape])) for shape in (USUAL, LARGE))
        theirs, ours = by_turns(SCRIPT_PARTS, script.in_parts(), usual)
        print(f"\nThe script {theirs.sum():.1f} s, a recompute {np.median(ours):.2f} s: ", end="")
        print(f"{theirs.sum() / np.median(ours):.1f} times as fast (target: 15).")
        few, many = np.median(by_turns(3, usual, large), axis=1)
        print(f"10,000,000 labels take {many:.1f} s, {many / few:.1f} times as long (target: 12).")

        clients = [stack.enter_context(serving(urls[shape]))[1] for shape in (SMALL, USUAL, LARGE)]
        scores = clients.pop(1).ok("GET", "/projects/p/scores")
        assert abs(scores["krippendorff_alpha"]["value"] - script.alpha(script.counts())) < 1e-9
        for name in READS:
            page = {} if name == "scores" else {"limit": PAGE}
            gets = [partial(client.ok, "GET", f"/projects/p/{name}", **page) for client in clients]
            assert name == "scores" or all(len(get()["results"]) == PAGE for get in gets)
            few, many = np.median(by_turns(300, *gets), axis=1)
            print(f"GET {name}: {many * 1000:.1f} ms at 10,000,000, {many / few:.2f} of that at 100,000 (target: 2).")


def main() -> None:
    script = Script()

    def our_alpha() -> object:
        labels = script.item, script.rater, script.category
        return stats.krippendorff_alpha(stats.Ratings(*labels, USUAL.raters, USUAL.categories))

    ours, theirs = np.median(by_turns(9, our_alpha, partial(script.alpha, script.counts())), axis=1)
    print(f"Alpha alone: {ours:.3f} s from labels; the krippendorff package {theirs:.3f} s from counts.")
    for engine in ENGINES:
        measure(engine, script)


if __name__ == "__main__":
    main()
