"""Measures what slices and teams add to a whole recompute, in CPU time.

python -m benchmarks.subset_speed [--labels 1000000] [--engine SQLite]
"""

import argparse
import tempfile
import time

import numpy as np
from sqlalchemy import select

from benchmarks.labels import ENGINES, Shape, filled
from kappawatch.jobs import recompute
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.store.db.tables import labeling
from kappawatch.store.labels import item_attributes
from kappawatch.store.projects import projects, raters

PROJECT_ID = 1
N_TEAMS = 4
_REPEATS = 3


def seconds(runtime: Runtime) -> float:
    """Return the least CPU time of a few whole recomputes."""
    times = []
    for _ in range(_REPEATS):
        with runtime.database.write() as connection:
            projects.raise_revision(connection, PROJECT_ID)
        began = time.process_time()
        recompute.recompute(runtime, PROJECT_ID)
        times.append(time.process_time() - began)
    return min(times)


def add_attributes(runtime: Runtime) -> None:
    """Give every item three attributes that make 30 slices, and a ticket id."""
    rng = np.random.default_rng(0)
    with runtime.database.write() as connection:
        item_ids = connection.scalars(select(labeling.items.c.id)).all()
        values = zip(rng.integers(6, size=len(item_ids)), rng.integers(4, size=len(item_ids)), strict=True)
        given = {
            item_id: {"language": str(language), "source": str(source), "batch": str(20 * place // len(item_ids))}
            | {"ticket": str(place)}
            for place, (item_id, (language, source)) in enumerate(zip(item_ids, values, strict=True))
        }
        item_attributes.write(connection, PROJECT_ID, given)


def add_teams(runtime: Runtime) -> None:
    with runtime.database.write() as connection:
        for rater in raters.of_project(connection, PROJECT_ID):
            raters.change(connection, PROJECT_ID, rater.name, {"team": f"t{rater.id % N_TEAMS}"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labels", type=int, default=Shape().labels)
    parser.add_argument("--engine", choices=ENGINES, default=ENGINES[0])
    arguments = parser.parse_args()
    with filled(arguments.engine, Shape(arguments.labels)) as url, tempfile.TemporaryDirectory() as folder:
        runtime = Runtime(Settings(database_url=url, data_folder=folder, max_lag_seconds=0))
        plain = seconds(runtime)
        print(f"| Neither | {plain:.2f} s | |", flush=True)
        for title, change in (("30 slices", add_attributes), (f"And {N_TEAMS} teams", add_teams)):
            change(runtime)
            took = seconds(runtime)
            print(f"| {title} | {took:.2f} s | {took / plain - 1:+.0%} |", flush=True)
        runtime.database.close()


if __name__ == "__main__":
    main()
