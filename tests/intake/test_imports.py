from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select

from kappawatch.domain import clock
from kappawatch.files.options import ReadOptions
from kappawatch.files.tables import InputFile
from kappawatch.intake.imports import importer
from kappawatch.store.db.tables.labeling import labels
from kappawatch.store.projects import faults, projects

pytestmark = pytest.mark.both_databases

ROWS = [f"{item},{rater},{'ab'[item % 2]}" for item in range(400) for rater in ("ann", "bob")]


@pytest.fixture
def run(service, project):
    database = service.runtime.database
    with database.read() as connection:
        project_id = projects.get(connection, "reviews").id

    def run(rows=ROWS, progress=None):
        file = InputFile("labels.csv", "\n".join(["item,rater,label", *rows]).encode())
        upload = importer.Upload([file], options=ReadOptions(last_row=True))
        reading = importer.check(database, project_id, upload)
        return importer.store(database, project_id, upload, reading, progress=progress)

    def state():
        """Stored versions, whether an import holds the scores back, and the faults."""
        with database.read() as connection:
            return (
                connection.scalar(select(func.count()).select_from(labels)),
                connection.scalar(select(faults.import_is_running(project_id, clock.now()))),
                [fault.message for fault in faults.of_project(connection, project_id, clock.now())],
            )

    run.state = state
    return run


def interrupt(written, total):
    raise KeyboardInterrupt


def test_an_interrupted_import_is_a_fault_and_is_completed_without_doubles(run):
    with pytest.raises(KeyboardInterrupt):
        run(progress=interrupt)
    stored, running, (fault,) = run.state()
    assert (0 < stored < 800, running) == (True, False)
    assert f"labels.csv stopped after {stored} of 800" in fault
    assert not run().repeat
    assert run.state() == (800, False, [])


def test_a_changed_file_of_the_same_name_settles_the_fault(run):
    with pytest.raises(KeyboardInterrupt):
        run(progress=interrupt)
    run([*ROWS, "new,ann,a"])
    assert run.state() == (801, False, [])


def test_between_steps_the_project_is_stale_and_takes_other_labels(run, service, project):
    seen = []

    def look(written, total):
        if written < total:
            stored = service.post_labels(project, [(f"live {written}", "cy", "a")])
            seen.append((run.state()[1], service.ok("GET", project)["stale"], stored))

    run(progress=look)
    assert set(seen) == {(True, True, 1)}


def test_the_same_import_twice_at_once_writes_each_row_once(run):
    edited = [*ROWS, *(row[:-1] + "c" for row in ROWS)]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(run, [edited, edited]))
    assert run.state() == (1600, False, [])
