"""Times many labels at once: batches in any order, `import`, the labels CSV and `report`.

Each figure is a ratio to a baseline of the same run: of the time that passed, and of this process's CPU time. The first
holds the pauses that an import leaves for other writers. The second leaves those out, and PostgreSQL's server too.
"""

import gc
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from benchmarks import bare
from benchmarks.figures import Figure
from benchmarks.labels import filled, store
from benchmarks.recompute import USUAL, Script
from kappawatch.api.app import create_app
from kappawatch.cli import report
from kappawatch.files.tables import InputFile
from kappawatch.intake.imports import importer
from kappawatch.intake.imports.contents import Upload
from kappawatch.platform.settings import Settings
from kappawatch.reporting.contents import reading
from kappawatch.reporting.options import ReportOptions
from kappawatch.runtime import Runtime
from tests.support.service import ADMIN_TOKEN, Service

# How many questions and raters each item has, by the field that the labels are sent in the order of.
ORDERS = {"question": (20, 5), "rater": (1, 20)}
ORDERED_LABELS = 100_000


class Seconds(NamedTuple):
    passed: float
    cpu: float


def timed(work: Callable[[], object]) -> Seconds:
    began, cpu_began = time.perf_counter(), time.process_time()
    work()
    return Seconds(time.perf_counter() - began, time.process_time() - cpu_began)


def ratios(ours: Seconds, baseline: Seconds) -> str:
    return f"{ours.passed / baseline.passed:.1f}, {ours.cpu / baseline.cpu:.1f}"


@contextmanager
def service_at(url: str, app_factory: Callable = create_app) -> Iterator[Service]:
    """Yield the API on this database, in this process."""
    with tempfile.TemporaryDirectory() as folder:
        runtime = Runtime(Settings(database_url=url, admin_token=ADMIN_TOKEN, data_folder=folder))
        service = Service(runtime, app_factory)
        service.timeout = None
        try:
            yield service
        finally:
            service.stop()
            runtime.database.close()


@contextmanager
def service_on(engine: str, app_factory: Callable = create_app) -> Iterator[tuple[str, Service]]:
    """Yield the URL of a new database, and the API on it in this process."""
    with store(engine) as url, service_at(url, app_factory) as service:
        yield url, service


@contextmanager
def labels_file() -> Iterator[Path]:
    """Yield a CSV file of the usual shape, while the garbage collector is tuned as the commands tune it."""
    thresholds = gc.get_threshold()
    importer.tune_process()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "labels.csv")
        labels = zip(*(column.tolist() for column in USUAL.simulate()), strict=True)
        path.write_text("item,rater,label\n" + "".join(f"i{item},r{rater},c{value}\n" for item, rater, value in labels))
        yield path
    gc.set_threshold(*thresholds)


def post(engine: str, labels: list[dict[str, str]]) -> Seconds:
    with service_on(engine) as (_, service):
        project = service.create_project()
        seconds = timed(lambda: service.post_labels(project, labels))
        assert service.ok("GET", project)["n_labels"] == len(labels)
    return seconds


def orders(engine: str) -> list[Figure]:
    figures = []
    for field, (n_questions, n_raters) in ORDERS.items():
        places = product(range(ORDERED_LABELS // (n_questions * n_raters)), range(n_questions), range(n_raters))
        labels = [
            {"item": f"i{item}", "question": f"q{question}", "rater": f"r{rater}", "value": f"c{(item + rater) % 10}"}
            for item, question, rater in places
        ]
        by_item = post(engine, labels)
        by_field = post(engine, sorted(labels, key=itemgetter(field)))
        work = f"{ORDERED_LABELS:,} labels sent {field} by {field}: times item by item (elapsed, CPU)"
        figures.append(Figure(work, ratios(by_field, by_item), "2"))
    return figures


def upload_of(path: Path) -> Upload:
    return Upload([InputFile(path.name, path.read_bytes())])


def importing(engine: str) -> list[Figure]:
    with labels_file() as path:
        with service_on(engine) as (url, service):
            service.create_project()
            baseline = timed(lambda: bare.import_csv(url, path))
        with service_on(engine) as (_, service):
            service.create_project()
            database = service.runtime.database

            def run() -> None:
                upload = upload_of(path)
                assert importer.store(database, 1, upload, importer.check(database, 1, upload)).new == USUAL.labels

            ours = timed(run)
    return [Figure("`import` of 1,000,000 labels: times the baseline (elapsed, CPU)", ratios(ours, baseline), "3")]


def exporting(engine: str) -> list[Figure]:
    with filled(engine, USUAL) as url, service_at(url) as service, tempfile.TemporaryDirectory() as folder:
        baseline = timed(lambda: bare.export_csv(url, Path(folder, "bare.csv")))

        def download() -> None:
            with service.stream("GET", "/projects/p/labels?format=csv") as reply:
                assert sum(chunk.count(b"\n") for chunk in reply.iter_bytes()) == 1 + USUAL.labels

        ours = timed(download)
    return [Figure("The CSV of 1,000,000 labels: times the baseline (elapsed, CPU)", ratios(ours, baseline), "3")]


def reporting(engine: str) -> list[Figure]:
    if engine != "SQLite":  # a report has a database of its own, in memory
        return []
    script = Script()
    with labels_file() as path:

        def run() -> None:
            with (
                report.load(upload_of(path)) as loaded,
                reading(loaded.runtime, loaded.project, ReportOptions()) as found,
            ):
                assert report.by_question(found, with_pairs=False)["label"].scores.n_labels == USUAL.labels

        before, ours, after = script.seconds(time.process_time), timed(run).cpu, script.seconds(time.process_time)
    work = "`report` on 1,000,000 labels in a CSV: times less CPU than the script"
    return [Figure(work, f"{(before + after) / 2 / ours:.1f} ({ours:.0f} s)", "4")]
