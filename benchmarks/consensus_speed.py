"""Times the consensus of 1,000,000 labels against crowd-kit's DawidSkene, in seconds of processor time. Linux only.

crowd-kit is no dependency of kappawatch, and its own are large. Put it in a folder of its own, without them:

    pip install --no-deps --target build/peer crowd-kit==1.4.2
    python -m benchmarks.consensus_speed build/peer [--engine PostgreSQL] [--categories 2]
"""

import argparse
import multiprocessing
import sys
import tempfile
import time
import types
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.figures import by_turns
from benchmarks.labels import ENGINES, Shape, filled
from kappawatch import stats
from kappawatch.consensus import job
from kappawatch.domain import clock
from kappawatch.domain.events import LabelEvent
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.store.consensus import fits
from kappawatch.store.labels import write
from kappawatch.store.projects import projects

PROJECT = 1
ROUNDS = 3


def peer(folder: Path) -> type:
    """Import `DawidSkene` alone. Its packages' `__init__` files would import torch, nltk and more."""
    for name in ("crowdkit", "crowdkit.aggregation", "crowdkit.aggregation.classification"):
        sys.modules[name] = package = types.ModuleType(name)
        package.__path__ = [str(folder.joinpath(*name.split(".")))]
    from crowdkit.aggregation.classification.dawid_skene import DawidSkene

    return DawidSkene


def in_memory(folder: Path, shape: Shape) -> np.ndarray:
    """Return the seconds of the peer's fit, ours from nothing, and ours after the last 1% of the labels."""
    import pandas as pd

    item, rater, category = shape.simulate()
    frame = pd.DataFrame({"task": item, "worker": rater, "label": category})
    ratings = stats.Ratings(item, rater, category, shape.raters, shape.categories)
    start = stats.consensus(ratings.where(np.arange(len(item)) < len(item) / 1.01)).warm_start
    dawid_skene = peer(folder)
    works = (
        lambda: dawid_skene().fit_predict(frame),
        lambda: stats.consensus(ratings),
        lambda: stats.consensus(ratings, start=start),
    )
    return np.median(by_turns(ROUNDS, *works, clock=time.process_time), axis=1)


def as_a_job(url: str, shape: Shape) -> tuple[float, float, float]:
    """Return the seconds of the job's first run and of one after 1% more labels, and this process's peak megabytes."""

    def run() -> float:
        began = time.process_time()
        job.run(runtime, PROJECT)
        seconds = time.process_time() - began
        with runtime.database.read() as connection:
            assert not fits.is_stale(connection, PROJECT)
        return seconds

    with tempfile.TemporaryDirectory() as folder:
        runtime = Runtime(Settings(database_url=url, data_folder=folder))
        with runtime.database.write() as connection:
            projects.raise_revision(connection, PROJECT)
        first, updates = run(), []
        more = list(zip(*Shape(shape.labels // 100, categories=shape.categories).simulate(), strict=True))
        for number in range(ROUNDS):
            events = [LabelEvent(item=f"{number}-{i}", rater=f"r{r:04}", value=f"c{c}") for i, r, c in more]
            with runtime.database.write() as connection:
                write.add_events(connection, PROJECT, events, clock.now(), live=True)
            updates.append(run())
        runtime.database.close()
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1e3
    return first, float(np.median(updates)), peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peer", type=Path, help="the folder that holds crowdkit")
    parser.add_argument("--engine", choices=ENGINES, default="SQLite")
    parser.add_argument("--labels", type=int, default=Shape.labels)
    parser.add_argument("--categories", type=int, default=Shape.categories)
    options = parser.parse_args()
    shape = Shape(options.labels, categories=options.categories)

    theirs, cold, warm = in_memory(options.peer, shape)
    with filled(options.engine, shape) as url, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        first, update, peak = pool.submit(as_a_job, url, shape).result()
    print(f"crowd-kit's DawidSkene, in memory: {theirs:.2f} s")
    for name, from_nothing, after_more in (("stats.consensus", cold, warm), ("The job", first, update)):
        print(f"{name}, from nothing: {from_nothing:.2f} s, {from_nothing / theirs:.1f} times as long (at most 3)")
        print(f"{name}, after 1% more: {after_more:.2f} s, {theirs / after_more:.1f} times as fast (at least 3)")
    print(f"The job's process at its peak: {peak:.0f} MB (at most 1,000)")


if __name__ == "__main__":
    main()
