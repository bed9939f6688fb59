"""Measures what a refresh after one label costs in a project of many questions, against one that scores them all.

Bytes are all that the process writes on SQLite, and the write-ahead log on PostgreSQL.
"""

import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from sqlalchemy import delete, insert, literal, select

from benchmarks.figures import Figure
from benchmarks.labels import Shape, filled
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

    def _written(self) -> int:
        if self.database.is_sqlite:
            return int(Path("/proc/self/io").read_text().split("wchar:")[1].split()[0])
        return self._ask("SELECT pg_current_wal_insert_lsn() - '0/0'")

    def _ask(self, statement: str) -> int:
        with self.database.engine.connect() as connection:
            return int(connection.exec_driver_sql(statement).scalar())


def recompute_elsewhere(settings: Settings) -> None:
    recompute.recompute(Runtime(settings), PROJECT)


def many_questions(engine: str) -> list[Figure]:
    shape = Shape(Shape().labels // QUESTIONS)
    with filled(engine, shape) as url, tempfile.TemporaryDirectory() as folder:
        bench = Bench(Runtime(Settings(database_url=url, data_folder=folder, max_lag_seconds=0)), shape)
        with bench.database.write() as connection:
            projects.change(connection, PROJECT, {"min_overlap": 2})  # so that most pairs are listed
        for number in range(1, QUESTIONS):
            bench.copy_question(f"copy {number}")
        bench.forget_results()
        whole = bench.refresh()
        quicker, smaller = np.divide(whole, np.median([bench.refresh(after_labels=1) for _ in range(ROUNDS)], axis=0))
        bench.forget_results()
        waited = bench.longest_wait()
        bench.database.close()
    return [
        Figure(
            f"One label among {QUESTIONS} questions: times less CPU, and bytes, than for all",
            f"{quicker:.0f}, {smaller:.0f}",
            "only its question",
        ),
        Figure(f"Another project's slowest label, while all {QUESTIONS} are published", f"{waited:.2f} s", "1 s"),
    ]
