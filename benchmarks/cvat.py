"""Times reconciles of a small and a ten times larger CVAT project, and counts their calls: `python -m benchmarks.cvat`.

The server is the tests' stand-in. Times are our own thread's CPU time, so they leave out the server and the network.
"""

import time
from datetime import UTC, datetime, timedelta

from benchmarks.labels import store
from kappawatch.intake import connections, reconcile
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.store.labels import current_labels
from tests.support.cvat import CvatStandIn

FRAMES, BOXES = 100, 3  # in a task, and on a frame
RATERS = ("ana", "ben", "cy")  # each has a replica of every task


def fill(cvat, n_tasks):
    cvat.now = datetime.now(UTC) - timedelta(days=30)
    for _ in range(n_tasks):
        task = cvat.add_task([f"{frame}.jpg" for frame in range(FRAMES)])
        parent = cvat.add_job(task, range(FRAMES))
        for rater in RATERS:
            job = cvat.add_job(task, range(FRAMES), rater, parent=parent)
            for frame in range(FRAMES):
                cvat.draw(job, frame, "night" if (frame + job) % 5 else "rain")
                for place in range(BOXES):
                    cvat.draw(job, frame, "car", (100 * place, frame, 100 * place + 80, frame + 50 + job / 100))
            cvat.finish(job)


def measure(n_tasks):
    cvat = CvatStandIn(page_size=100)
    fill(cvat, n_tasks)
    with store("SQLite") as url:
        runtime = Runtime(Settings(database_url=url))
        source = connections.connect(
            runtime, "streets", "cvat", f"{cvat.url}/projects/2", cvat.TOKEN, webhook=False
        ).source

        def timed(name):
            cvat.calls.clear()
            began = time.thread_time()
            reconcile.run(runtime, source)
            print(f"  {name}: {time.thread_time() - began:.2f} s, {len(cvat.calls)} calls")

        print(f"{n_tasks} tasks, {len(cvat.jobs)} jobs")
        timed("first")
        timed("nothing has changed")
        cvat.draw(max(cvat.jobs), 0, "car", (1, 1, 9, 9))
        timed("one job has changed")
        connections.reconcile_soon(runtime, source.project_id, "cvat")
        timed("a full pass")
        with runtime.database.read() as connection:
            print(f"  {current_labels.count(connection, source.project_id):,} labels")
        runtime.database.close()
    cvat.stop()


if __name__ == "__main__":
    measure(2)
    measure(20)
