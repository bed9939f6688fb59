import time
from contextlib import ExitStack, closing
from datetime import timedelta

import pytest
from sqlalchemy import insert, select, update

from kappawatch.domain import clock
from kappawatch.runtime import Runtime
from kappawatch.store.db import locks
from kappawatch.store.db.database import Database
from kappawatch.store.db.tables.leases import leases
from tests.support.servers import wait_for

on_postgresql = pytest.mark.parametrize("engine", ["postgresql"])


@pytest.mark.both_databases
def test_a_lock_has_one_holder_among_threads_and_processes(runtime):
    here, elsewhere = runtime.database, Runtime(runtime.settings).database
    with here.try_lock("deliver", 2):
        with (
            here.try_lock("deliver", 1) as first,
            here.try_lock("deliver", 1) as second,
            elsewhere.try_lock("deliver", 1) as third,
        ):
            assert (first, second, third) == (True, False, False)
        with elsewhere.try_lock("deliver", 1) as released, elsewhere.try_lock("deliver", 2) as still_held:
            assert (released, still_held) == (True, False)
    elsewhere.close()


def test_a_database_in_memory_leaves_no_lock_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with closing(Database("sqlite://")) as database, database.try_lock("consensus", 1) as taken:
        assert taken
    assert list(tmp_path.iterdir()) == []


@on_postgresql
def test_a_lease_is_renewed_while_its_job_uses_the_whole_pool(database_url, monkeypatch):
    monkeypatch.setattr(locks, "LEASE_SECONDS", 1)
    with closing(Database(database_url, pool_size=2)) as here, closing(Database(database_url)) as elsewhere:
        with here.try_lock("recompute", 1), here.read():
            time.sleep(1.5)
            with elsewhere.try_lock("recompute", 1) as taken:
                assert not taken
        with here.read() as connection:
            assert connection.execute(select(leases)).all() == []


@on_postgresql
def test_a_holder_whose_lease_expired_does_not_release_its_successors(runtime):
    database = runtime.database
    with ExitStack() as successor:
        with database.try_lock("recompute", 1):
            with database.write() as connection:
                connection.execute(update(leases).values(expires_at=clock.now() - timedelta(seconds=1)))
            assert successor.enter_context(database.try_lock("recompute", 1))
        with database.try_lock("recompute", 1) as third:
            assert not third


@on_postgresql
def test_serve_records_its_address_once_a_killed_ones_lease_has_expired(runtime, monkeypatch):
    monkeypatch.setattr(locks, "LEASE_SECONDS", 1)
    with runtime.database.write() as connection:
        expires_at = clock.now() + timedelta(seconds=1)
        connection.execute(insert(leases).values(name="serve", number=0, holder="killed", expires_at=expires_at))
    with runtime.serving("http://127.0.0.1:8123"):
        wait_for(lambda: runtime.public_url() == "http://127.0.0.1:8123", 10)
