"""Times polls of a small and a ten times larger Langfuse project, and counts their calls.

Run `python -m benchmarks.langfuse`. The server is the tests' stand-in, with the smallest plan's limit, and the clock is
moved on between polls. Times are our own thread's CPU time, so they leave out the server and the network.
"""

import time
from datetime import timedelta
from unittest import mock

from benchmarks.labels import store
from kappawatch.domain import clock
from kappawatch.intake import connections, reconcile
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.store.labels import current_labels
from kappawatch.store.tools import sources
from tests.support.langfuse import LangfuseStandIn

SEATS = ("helpful-1", "helpful-2", "helpful-3")
OPTIONS = {"questions": dict.fromkeys((*SEATS, "judge"), "helpful"), "cutoffs": {"judge": "no < 0.5 <= yes"}}


def fill(langfuse, n_traces):
    seats = {name: langfuse.add_config(name, ["no", "yes"]) for name in SEATS}
    for number in range(n_traces):
        age = timedelta(days=1, minutes=number)
        langfuse.add_score("judge", f"t{number}", number % 10 / 10, age=age * 2)
        for place, (name, config_id) in enumerate(seats.items()):
            about = {"source": "ANNOTATION", "configId": config_id, "authorUserId": f"user-{place}"}
            langfuse.add_score(name, f"t{number}", "yes" if number % (place + 2) else "no", age=age, **about)


def measure(n_traces):
    langfuse = LangfuseStandIn(limit=30)
    fill(langfuse, n_traces)
    real_now, skipped = clock.now, []
    with store("SQLite") as url, mock.patch.object(clock, "now", lambda: real_now() + sum(skipped, timedelta())):
        runtime = Runtime(Settings(database_url=url))
        source = connections.connect(
            runtime, "bot", "langfuse", langfuse.page_url, langfuse.TOKEN, options=OPTIONS
        ).source

        def poll():
            """Returns whether a full sweep is still under way."""
            reconcile.run(runtime, source)
            skipped.append(reconcile.INTERVAL)
            with runtime.database.read() as connection:
                return sources.state_of(connection, source.id)["sweeps"]["full"] is not None

        def timed(name, *, whole=True):
            langfuse.calls.clear()
            began, polls = time.thread_time(), 1
            while poll() and whole:
                polls += 1
            print(f"  {name}: {time.thread_time() - began:.2f} s, {len(langfuse.calls)} calls, {polls} polls")

        print(f"{len(langfuse.scores):,} scores")
        timed("first")
        timed("nothing has changed")
        connections.reconcile_soon(runtime, source.project_id, "langfuse")
        timed("a full pass, and nothing has changed")
        connections.change_options(runtime, "bot", "langfuse", {"cutoffs": {"judge": "no < 0.8 <= yes"}})
        timed("another cut-off", whole=False)
        with runtime.database.read() as connection:
            print(f"  {current_labels.count(connection, source.project_id):,} labels, {langfuse.refused} calls refused")
        runtime.database.close()
    langfuse.stop()


if __name__ == "__main__":
    measure(500)
    measure(5_000)
