"""Counts the statements behind one label and the projects page, and times `kappawatch --help`."""

import subprocess
import sys
from functools import partial

import numpy as np
from sqlalchemy import event

from benchmarks.bulk import service_on
from benchmarks.figures import Figure, Work, by_turns
from benchmarks.ingest import as_batch, as_webhook
from kappawatch.dashboard.app import create_app
from tests.dashboard.support import Visitor
from tests.support.processes import PROGRAM
from tests.support.service import ADMIN_TOKEN, Service


def _count_statements(service: Service, work: Work) -> int:
    statements = []

    def note(*call: object) -> None:
        statements.append(call)

    event.listen(service.runtime.database.engine, "before_cursor_execute", note)
    work()
    event.remove(service.runtime.database.engine, "before_cursor_execute", note)
    return len(statements)


def statements(engine: str) -> list[Figure]:
    """Count those for a known rater's label of a new item."""
    ways = {
        "REST": ("labels", lambda label: as_batch([label]), "8"),
        "webhook": ("webhooks/label-studio", as_webhook, "15"),
    }
    figures = []
    with service_on(engine) as (_, service):
        for way, (route, body, target) in ways.items():
            project = service.create_project(way)
            token = service.ok("POST", f"{project}/tokens", {"role": "ingest"})["token"]

            def post(item: int, path: str = f"{project}/{route}", body=body, token: str = token) -> None:
                headers = {"Authorization": f"Bearer {token}"}
                service.post(path, json=body((item, 0, 0)), headers=headers).raise_for_status()

            post(0)
            count = _count_statements(service, partial(post, 1))
            figures.append(Figure(f"Statements for one label by {way}", str(count), target))
    return figures


def projects_page(engine: str) -> list[Figure]:
    counts = []
    with service_on(engine, create_app) as (_, service), Visitor(service, ADMIN_TOKEN) as admin:
        for numbers in (range(3), range(3, 300)):
            for number in numbers:
                service.post_labels(service.create_project(f"p{number}"), [(1, "ana", "a"), (1, "ben", "a")])
            service.tick("recompute")
            counts.append(_count_statements(service, partial(admin.read, "/")))
    return [Figure("Statements for the projects page, with 3 and 300 projects", f"{counts[0]}, {counts[1]}", "equal")]


def help_command(engine: str) -> list[Figure]:
    commands = [PROGRAM, "--help"], [sys.executable, "-c", "import kappawatch.dashboard.app, kappawatch.cli.report"]
    runs = (partial(subprocess.run, command, check=True, capture_output=True) for command in commands)
    ours, everything = np.median(by_turns(3, *runs), axis=1)
    return [Figure("`kappawatch --help`: share of the time to load everything", f"{ours / everything:.2f}", "0.25")]
