import os
import threading
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from sqlalchemy import text

from kappawatch.domain import clock
from kappawatch.store import service_facts
from kappawatch.store.db import transactions
from kappawatch.store.db.database import Database
from kappawatch.store.db.transactions import short_transaction
from kappawatch.store.projects import projects
from tests.support.servers import wait_for


def test_on_sqlite_one_long_write_leaves_the_pause_of_another_to_labels(runtime, database_url, monkeypatch):
    began = threading.Event()
    seen_in_the_pause = []

    def second_long_write():
        with short_transaction(Database(database_url)):
            began.set()

    second = threading.Thread(target=second_long_write)

    def pause(_seconds):
        if threading.current_thread() is not second:
            second.start()
            seen_in_the_pause.append(began.wait(0.5))
            with runtime.database.write():
                seen_in_the_pause.append("a label")

    monkeypatch.setattr(transactions, "time", SimpleNamespace(monotonic=transactions.time.monotonic, sleep=pause))
    monkeypatch.setattr(runtime.database, "has_waiting_writer", lambda: True)
    with short_transaction(runtime.database):
        pass
    second.join()
    assert seen_in_the_pause == [False, "a label"]
    assert began.is_set()


@pytest.mark.both_databases
def test_a_long_write_pauses_only_for_a_writer_who_waits(runtime, database_url, monkeypatch):
    database = runtime.database
    with database.write() as connection:
        projects.create(connection, "p", clock.now())
        project_id = projects.get(connection, "p").id
    happened = []

    def label():
        with closing(Database(database_url)) as elsewhere, elsewhere.write() as connection:
            projects.lock(connection, project_id)
            happened.append("a label")

    def is_waiting():
        if database.is_sqlite:
            return database.has_waiting_writer()
        with database.read() as connection:
            return connection.scalar(text("SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"))

    writer = threading.Thread(target=label)

    def pause(_seconds):
        writer.join()
        happened.append("the pause ends")

    monkeypatch.setattr(transactions, "time", SimpleNamespace(monotonic=transactions.time.monotonic, sleep=pause))
    with short_transaction(database, project_id):
        if database.is_sqlite:
            of_a_killed_process = Path(f"{database.path}-locks", "waiting", "left")
            of_a_killed_process.touch()
            os.utime(of_a_killed_process, (0, 0))
    assert happened == []

    with short_transaction(database, project_id):
        writer.start()
        wait_for(is_waiting)
    assert happened == ["a label", "the pause ends"]
    assert not database.has_waiting_writer()


def test_on_sqlite_a_writer_who_cannot_tell_of_waiting_still_writes_and_gets_pauses(runtime):
    Path(f"{runtime.database.path}-locks").touch()  # in the folder's place
    with runtime.database.write() as connection:
        service_facts.put(connection, "served_on", "here")
    with runtime.database.read() as connection:
        assert service_facts.get(connection, "served_on") == "here"
    assert runtime.database.has_waiting_writer()
