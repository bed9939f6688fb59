"""Measures what a refresh after one label costs, against one that scores and writes everything.

python -m benchmarks.refresh [--labels 1000000]

Bytes are all that the process writes on SQLite (Linux only), and the write-ahead log on PostgreSQL.
"""

import argparse
import multiprocessing
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from sqlalchemy import delete, insert, literal, select

from benchmarks.labels import ENGINES, Shape, fill, store
from kappawatch.domain import clock
from kappawatch.domain.events import LabelEvent
from kappawatch.jobs import recompute
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.store.db.tables.labeling import labels
from kappawatch.store.db.tables.scoring import results
from kappawatch.store.labels import ids, write
from kappawatch.store.projects import projects, questions

PROJECT = 1
QUESTIONS = 20
ROUNDS = 3


class Bench:
    """A filled project, whose raters go on to label new items."""

    def __init__(self, runtime: Runtime, shape: Shape) -> None:
        self.runtime, self.database = runtime, runtime.database
        item, rater, category = Shape(1_000, shape.raters).simulate()
        self._coming = (
            LabelEvent(item=f"new{item[n]}", rater=f"r{rater[n]:04}", value=f"c{category[n]}", question="label")
            for n in np.argsort(item, kind="stable")
        )

    def copy_question(self, name: str) -> None:
        with self.database.write() as connection:
            known = questions.ensure(connection, PROJECT, [name])
            first, copy = known["label"].id, known[name].id
            values = [ids.encode_raw_value(f"c{n}") for n in range(Shape().categories)]
            old, new = (min(ids.raw_value_ids(connection, each, values).values()) for each in (first, copy))
            changed = {"question_id": literal(copy), "spelling_id": labels.c.spelling_id + new - old}
            columns = {column.name: column for column in labels.c if column.name != "id"} | changed
            rows = select(*columns.values()).where(labels.c.question_id == first)
            connection.execute(insert(labels).from_select(list(columns), rows))

    def label(self) -> None:
        with self.database.write() as connection:
            write.add_events(connection, PROJECT, [next(self._coming)], clock.now(), live=True)

    def forget_results(self) -> None:
        with self.database.write() as connection:
            connection.execute(delete(results))
            projects.raise_revision(connection, PROJECT)

    def refresh(self, after_labels: int = 0) -> tuple[float, float]:
        """Label and recompute, and return this process's CPU seconds and the megabytes written."""
        written, began = self._written(), time.process_time()
        for _ in range(after_labels):
            self.label()
        recompute.recompute(self.runtime, PROJECT)
        return time.process_time() - began, (self._written() - written) / 1e6

    def longest_wait(self) -> float:
        """Recompute, and return the seconds that the slowest label of another project took meanwhile."""
        with self.database.write() as connection:
            projects.create(connection, "other", clock.now())
            other = projects.get(connection, "other").id
        waits = []
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            recomputing = pool.submit(recompute_elsewhere, self.runtime.settings)
            while not recomputing.done():
                event = LabelEvent(item=f"i{len(waits)}", rater="ana", value="yes")
                began = time.perf_counter()
                with self.database.write() as connection:
                    write.add_events(connection, other, [event], clock.now(), live=True)
                waits.append(time.perf_counter() - began)
                time.sleep(0.05)
            recomputing.result()
        return max(waits)

    def vacuumed_megabytes(self) -> float:
        """The size of PostgreSQL's `results`, after the vacuum that autovacuum would make once a minute."""
        with self.database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM results")
        return self._ask("SELECT pg_total_relation_size('results')") / 1e6

    def _written(self) -> int:
        if self.database.is_sqlite:
            return int(Path("/proc/self/io").read_text().split("wchar:")[1].split()[0])
        return self._ask("SELECT pg_current_wal_insert_lsn() - '0/0'")

    def _ask(self, statement: str) -> int:
        with self.database.engine.connect() as connection:
            return int(connection.exec_driver_sql(statement).scalar())


def recompute_elsewhere(settings: Settings) -> None:
    recompute.recompute(Runtime(settings), PROJECT)


@contextmanager
def filled(engine: str, shape: Shape) -> Iterator[Bench]:
    with store(engine) as url, tempfile.TemporaryDirectory() as folder:
        fill(url, "p", shape)
        runtime = Runtime(Settings(database_url=url, data_folder=folder))
        yield Bench(runtime, shape)
        runtime.database.close()


def trickle(engine: str, n_labels: int) -> None:
    """Refresh as the default schedule does in a minute with one label a second."""
    with filled(engine, Shape(n_labels)) as bench:
        period = round(bench.runtime.settings.recompute_seconds)

        def minute() -> list[float]:
            return [bench.refresh(after_labels=period)[1] for _ in range(60 // period)]

        bench.forget_results()
        _, whole = bench.refresh()
        written = minute()
        print(f"{engine}, a label a second: {sum(written):.1f} MB a minute (target: 15), ", end="")
        print(f"{whole / np.mean(written):.1f} times less than writing every row.")
        if not bench.database.is_sqlite:
            sizes = [bench.vacuumed_megabytes()]
            for _ in range(2):
                minute()
                sizes.append(bench.vacuumed_megabytes())
            print(f"  `results` after each minute: {', '.join(f'{size:.1f}' for size in sizes)} MB (target: level).")


def many_questions(engine: str, n_labels: int) -> None:
    with filled(engine, Shape(n_labels // QUESTIONS)) as bench:
        with bench.database.write() as connection:
            projects.change(connection, PROJECT, {"min_overlap": 2})  # so that most pairs are listed
        for number in range(1, QUESTIONS):
            bench.copy_question(f"copy {number}")
        bench.forget_results()
        whole = bench.refresh()
        seconds, megabytes = np.median([bench.refresh(after_labels=1) for _ in range(ROUNDS)], axis=0)
        quicker, smaller = np.divide(whole, (seconds, megabytes))
        print(f"{engine}, one label among {QUESTIONS} questions: {seconds:.2f} CPU s, {megabytes:.2f} MB, ", end="")
        print(f"{quicker:.1f} and {smaller:.1f} times less than for all questions.")
        bench.forget_results()
        print(f"  Beside a whole recompute, another project's label waited {bench.longest_wait():.2f} s (target: 1).")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labels", type=int, default=1_000_000, help="in each project")
    n_labels = parser.parse_args().labels
    for engine in ENGINES:
        trickle(engine, n_labels)
        many_questions(engine, n_labels)


if __name__ == "__main__":
    main()
