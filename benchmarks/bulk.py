"""Times many labels at once: batches in any order, `import`, the labels CSV and `report`.

python -m benchmarks.bulk --labels 200000

Each figure is a ratio to a baseline of the same run: of the time that passed, and of this process's CPU time. The first
holds the pauses that an import leaves for other writers. The second leaves those out, and PostgreSQL's server too.
"""

import argparse
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from benchmarks import bare
from benchmarks.labels import ENGINES, Shape, fill, store
from benchmarks.recompute import SCRIPT_PARTS, Script
from kappawatch.cli import report
from kappawatch.files.tables import InputFile
from kappawatch.intake.imports import importer
from kappawatch.intake.imports.account import Imported
from kappawatch.intake.imports.contents import Upload
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from tests.support.service import ADMIN_TOKEN, Service

# How many questions and raters each item has, by the field that the labels are sent in the order of.
ORDERS = {"question": (20, 5), "rater": (1, 20)}


class Seconds(NamedTuple):
    passed: float
    cpu: float


def timed(work: Callable[[], object]) -> Seconds:
    began, cpu_began = time.perf_counter(), time.process_time()
    work()
    return Seconds(time.perf_counter() - began, time.process_time() - cpu_began)


def show(what: str, ours: Seconds, baseline: Seconds, target: str) -> None:
    print(
        f"{what}: {ours.passed:.1f} s against {baseline.passed:.1f} s, {ours.passed / baseline.passed:.2f} times as "
        f"long; CPU {ours.cpu:.1f} s against {baseline.cpu:.1f} s, {ours.cpu / baseline.cpu:.2f} times ({target}).",
        flush=True,
    )


@contextmanager
def service_on(engine: str) -> Iterator[tuple[str, Service]]:
    """Yield the URL of a new database, and the API on it in this process."""
    with store(engine) as url, tempfile.TemporaryDirectory() as folder:
        runtime = Runtime(Settings(database_url=url, admin_token=ADMIN_TOKEN, data_folder=folder))
        service = Service(runtime)
        service.timeout = None
        try:
            yield url, service
        finally:
            service.stop()
            runtime.database.close()


def post(engine: str, labels: list[dict[str, str]]) -> Seconds:
    with service_on(engine) as (_, service):
        project = service.create_project()
        seconds = timed(lambda: service.post_labels(project, labels))
        assert service.ok("GET", project)["n_labels"] == len(labels)
    return seconds


def measure_orders(engine: str, shape: Shape) -> None:
    for field, (n_questions, n_raters) in ORDERS.items():
        places = product(range(shape.labels // (n_questions * n_raters)), range(n_questions), range(n_raters))
        labels = [
            {"item": f"i{item}", "question": f"q{question}", "rater": f"r{rater}", "value": f"c{(item + rater) % 10}"}
            for item, question, rater in places
        ]
        by_item = post(engine, labels)
        by_field = post(engine, sorted(labels, key=itemgetter(field)))
        show(f"Batches {field} by {field}, against item by item", by_field, by_item, "target: 2")


def upload_of(path: Path) -> Upload:
    return Upload([InputFile(path.name, path.read_bytes())])


def measure_import(engine: str, shape: Shape, path: Path) -> None:
    with service_on(engine) as (url, service):
        service.create_project()
        baseline = timed(lambda: bare.import_csv(url, path))
    with service_on(engine) as (_, service):
        service.create_project()
        database = service.runtime.database
        accounts: list[Imported] = []

        def run() -> None:
            upload = upload_of(path)
            accounts.append(importer.store(database, 1, upload, importer.check(database, 1, upload)))

        show("An import, against the driver and a CSV reader", timed(run), baseline, "target: 3")
        show("The same file again, against those", timed(run), baseline, "no target")
        assert [(each.new, each.unchanged) for each in accounts] == [(shape.labels, 0), (0, shape.labels)]


def measure_export(engine: str, shape: Shape, folder: Path) -> None:
    with service_on(engine) as (url, service):
        fill(url, "p", shape)
        baseline = timed(lambda: bare.export_csv(url, folder / "bare.csv"))

        def download() -> None:
            with service.stream("GET", "/projects/p/labels?format=csv") as reply:
                assert sum(chunk.count(b"\n") for chunk in reply.iter_bytes()) == 1 + shape.labels

        show("The labels CSV, against the driver and a CSV writer", timed(download), baseline, "target: 3")


def measure_report(shape: Shape, path: Path) -> None:
    next_part = Script(shape).in_parts()
    with warnings.catch_warnings(action="ignore"):  # at small sizes, some pairs have no kappa
        baseline = timed(lambda: [next_part() for _ in range(SCRIPT_PARTS)])

    def run() -> None:
        with report.load(upload_of(path)) as loaded:
            assert report.by_question(loaded)["label"].scores.n_labels == shape.labels

    show("A report, against the script", timed(run), baseline, "target: 0.25 at 1,000,000 labels")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labels", type=int, default=Shape().labels, help="a multiple of 100")
    parser.add_argument("--only", nargs="+", choices=("orders", "import", "export", "report"))
    arguments = parser.parse_args()
    shape = Shape(arguments.labels)

    def is_wanted(name: str) -> bool:
        return not arguments.only or name in arguments.only

    importer.tune_process()  # as the commands do
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "labels.csv")
        rows = (f"i{item},r{rater},c{category}\n" for item, rater, category in zip(*shape.simulate(), strict=True))
        path.write_text("item,rater,label\n" + "".join(rows))
        if is_wanted("report"):
            measure_report(shape, path)
        for engine in ENGINES:
            print(engine, flush=True)
            if is_wanted("import"):
                measure_import(engine, shape, path)
            if is_wanted("export"):
                measure_export(engine, shape, Path(folder))
            if is_wanted("orders"):
                measure_orders(engine, shape)


if __name__ == "__main__":
    main()
