"""Times a whole recompute against the script that people write today, and reads of its results."""

import gc
import multiprocessing
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import combinations, islice
from pathlib import Path

import numpy as np
from sqlalchemy import delete

from benchmarks.figures import Figure, Work, by_turns
from benchmarks.labels import Shape, filled, serving
from kappawatch.jobs import recompute
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.scoring.queries import published
from kappawatch.scoring.results import Scores
from kappawatch.store.db.database import Database
from kappawatch.store.db.tables.scoring import results
from kappawatch.store.projects import projects, questions

SMALL, USUAL, LARGE = Shape(100_000), Shape(), Shape(10_000_000)
SHAPES = {
    "1,000,000 labels": USUAL,
    "1,000,000 by 2,500 raters, 50 an item": Shape(raters=2_500, per_item=50),
    "1,000,000 in 1,000 categories": Shape(categories=1_000),
}
READS = ("scores", "flags", "pairs")
PAGE = 10  # full at every size
SAMPLED = 20  # the script's loop is timed on one pair in so many, since all pairs take alike
ROUNDS = 5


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

    def seconds(self, clock: Callable[[], float] = time.perf_counter) -> float:
        """Return how long the script takes."""
        from sklearn.metrics import cohen_kappa_score
        from statsmodels.stats.inter_rater import fleiss_kappa

        def some_pairs() -> None:
            for a, b in islice(combinations(self.table, 2), None, None, SAMPLED):
                shared = ~np.isnan(a) & ~np.isnan(b)
                cohen_kappa_score(a[shared], b[shared])

        def project() -> None:
            counts = self.counts()
            fleiss_kappa(counts)
            self.alpha(counts)

        self.alpha(np.eye(2) + 1)  # loads the package
        of_pairs, of_project = by_turns(1, some_pairs, project, clock=clock).ravel()
        return SAMPLED * of_pairs + of_project


@contextmanager
def recomputing(url: str) -> Iterator[Work]:
    with tempfile.TemporaryDirectory() as folder:
        runtime = Runtime(Settings(database_url=url, data_folder=folder, max_lag_seconds=0))

        def after_a_change() -> None:
            with runtime.database.write() as connection:
                connection.execute(delete(results))  # or the unchanged rows would not be written
                projects.raise_revision(connection, 1)
            recompute.recompute(runtime, 1)

        gc.freeze()  # as the scheduler and the workers do
        yield after_a_change
        runtime.database.close()


def first_recompute(url: str) -> tuple[float, float]:
    """Its seconds, and the peak megabytes of a process that does nothing else. Linux only."""
    with recomputing(url) as work:
        seconds = by_turns(1, work).item()
    return seconds, int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def _recompute_elsewhere(url: str) -> tuple[float, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(first_recompute, url).result()


def against_the_script(engine: str) -> list[Figure]:
    script = Script()
    with filled(engine, USUAL) as url:
        with recomputing(url) as work:
            theirs, ours = np.median([(script.seconds(), by_turns(1, work).item()) for _ in range(ROUNDS)], axis=0)
        with closing(Database(url)) as database, database.read() as connection:
            (scores,) = published.rows(connection, questions.choose(connection, 1, None), Scores)
    assert abs(scores.krippendorff_alpha.value - script.alpha(script.counts())) < 1e-9
    return [Figure("A whole recompute: times as fast as the script", f"{theirs / ours:.1f} ({ours:.1f} s)", "20")]


def memory(engine: str) -> list[Figure]:
    figures = []
    for title, shape in SHAPES.items():
        with filled(engine, shape) as url:
            seconds, megabytes = _recompute_elsewhere(url)
        figures.append(Figure(f"A first recompute of {title}", f"{seconds:.1f} s, {megabytes:,.0f} MB"))
    return figures


def ten_million(engine: str) -> list[Figure]:
    with filled(engine, SMALL) as small, filled(engine, LARGE) as large, ExitStack() as stack:
        _recompute_elsewhere(small)
        seconds, megabytes = _recompute_elsewhere(large)
        figures = [Figure("A first recompute of 10,000,000 labels", f"{seconds:.1f} s, {megabytes:,.0f} MB")]
        clients = [stack.enter_context(serving(url))[1] for url in (small, large)]
        for name in READS:
            page = {} if name == "scores" else {"limit": PAGE}
            gets = [partial(client.ok, "GET", f"/projects/p/{name}", **page) for client in clients]
            assert name == "scores" or all(len(get()["results"]) == PAGE for get in gets)
            few, many = np.median(by_turns(300, *gets), axis=1)
            work = f"`GET {name}` at 10,000,000 labels, and times as long as at 100,000"
            figures.append(Figure(work, f"{many * 1000:.1f} ms, {many / few:.2f}"))
    return figures
