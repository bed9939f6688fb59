"""Labels and webhooks are answered while other requests hold all that they can get."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
from sqlalchemy import exc

from kappawatch.api import paging
from kappawatch.api.routes import labels
from kappawatch.dashboard.app import create_app
from kappawatch.domain import limits
from kappawatch.intake.imports import importer
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.store import service_facts
from kappawatch.store.db import database
from tests.dashboard.support import Visitor
from tests.support.captures import label_studio_bodies
from tests.support.servers import wait_for
from tests.support.service import ADMIN_TOKEN, Service

SHARED_THREADS = 40  # Starlette's
MANY = 12
FILE = {"file": ("a.csv", "item,rater,label\n1,ann,yes\n1,bob,no\n")}


class Stall:
    """Keeps every caller of a function waiting until the block ends, and then lets it go on."""

    def __init__(self, monkeypatch, module, name):
        self.callers = []
        self.replies = []
        self._over = threading.Event()
        self._senders = ThreadPoolExecutor(60)
        original = getattr(module, name)

        def wait(*args, **kwargs):
            self.callers.append(threading.current_thread())
            self._over.wait()
            return original(*args, **kwargs)

        monkeypatch.setattr(module, name, wait)

    def send(self, count, call, *args, **kwargs):
        self.replies += [self._senders.submit(call, *args, **kwargs) for _ in range(count)]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._over.set()
        self._senders.shutdown()


@pytest.fixture
def app_factory():
    return create_app


def assert_labels_are_taken(service, project):
    """A request that had to wait would never be answered, so the timeout only ends a failing test."""
    service.timeout = 20
    assert service.post_labels(project, [("1", "ana", "a")]) == 1
    assert service.post(f"{project}/webhooks/label-studio", json=label_studio_bodies()[2]).status_code == 204
    assert service.post(f"{project}/webhooks/argilla", json={}).status_code == 401


def test_labels_keep_threads_of_their_own(service, project, monkeypatch):
    with Stall(monkeypatch, labels, "by_position") as stall:
        stall.send(SHARED_THREADS + 5, service.get, f"{project}/labels/versions?item=1")
        wait_for(lambda: len(stall.callers) == SHARED_THREADS)
        assert_labels_are_taken(service, project)
        assert len(stall.callers) == SHARED_THREADS


@pytest.mark.both_databases
def test_labels_keep_connections_of_their_own(database_url, monkeypatch):
    monkeypatch.setattr(database, "_POOL_WAIT_SECONDS", 0.2)
    runtime = Runtime(Settings(database_url=database_url, admin_token=ADMIN_TOKEN, database_pool_size=6))
    service = Service(runtime)
    with ExitStack() as held:
        held.callback(runtime.database.close)
        held.callback(service.stop)
        project = service.create_project()
        with suppress(exc.TimeoutError):
            while True:
                service_facts.get(held.enter_context(runtime.database.read()), "served_on")
        assert service.get(project).status_code == 503
        assert_labels_are_taken(service, project)


@pytest.mark.parametrize("door", ["api", "dashboard"])
def test_uploads_wait_in_line_without_a_thread(service, project, monkeypatch, door):
    with Visitor(service, ADMIN_TOKEN) as admin:
        with Stall(monkeypatch, importer, "check") as stall:
            sender, path = (service, "imports") if door == "api" else (admin, "previews")
            stall.send(MANY, sender.post, f"{project}/{path}", files=FILE, headers={"Sec-Fetch-Site": "same-origin"})
            wait_for(
                lambda: service.app.state.lanes.uploads.statistics().tasks_waiting == MANY - limits.UPLOADS_AT_ONCE
            )
            assert_labels_are_taken(service, project)
            assert service.get(project).status_code == 200
            assert len(stall.callers) == 1
        assert {reply.result().is_error for reply in stall.replies} == {False}


def test_downloads_wait_in_line_without_a_thread(service, project, monkeypatch):
    with Stall(monkeypatch, labels, "csv_reply") as stall:
        stall.send(MANY, service.get, f"{project}/labels?format=csv")
        waiting = MANY - limits.DOWNLOADS_AT_ONCE
        wait_for(lambda: service.app.state.lanes.downloads.statistics().tasks_waiting == waiting)
        assert_labels_are_taken(service, project)
        assert service.get(f"{project}/labels").status_code == 200
    assert {reply.result().status_code for reply in stall.replies} == {200}


@pytest.mark.parametrize("listed", ["labels", "disagreements", "majority"])
def test_item_lists_are_answered_beside_downloads(service, project, monkeypatch, listed):
    service.score(project, [("1", "ana", "a"), ("1", "bob", "b")])
    module, name = (labels, "csv_reply") if listed == "labels" else (paging, "flat_csv_reply")
    with Stall(monkeypatch, module, name) as stall:
        stall.send(limits.COSTLY_QUERIES, service.get, f"{project}/{listed}?format=csv")
        wait_for(lambda: len(stall.callers) == limits.COSTLY_QUERIES)
        assert service.get(f"{project}/disagreements").status_code == 200
    assert {reply.result().status_code for reply in stall.replies} == {200}
