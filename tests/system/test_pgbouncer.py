"""Behind a real PgBouncer in transaction mode, where each transaction may get another of the server's sessions."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psycopg
import pytest
from sqlalchemy import func, select

from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.store import service_facts
from kappawatch.store.db import schema
from kappawatch.store.db.database import Database
from tests.support.load import Load
from tests.support.servers import PgBouncer


@pytest.fixture
def engine():
    return "postgresql"


@pytest.fixture
def pooled(postgres):
    """A function that starts the pooler before a database, and returns the address to use."""
    pooler = PgBouncer(postgres)
    yield pooler.start
    pooler.remove()


def test_a_lock_has_one_holder_whichever_session_the_pooler_lends(pooled, database_url):
    url = pooled(database_url)
    with (
        closing(Database(url)) as here,
        closing(Database(url)) as elsewhere,
        here.try_lock("recompute", 1) as first,
        elsewhere.try_lock("recompute", 1) as second,
    ):
        assert (first, second) == (True, False)


def test_a_lock_is_released_although_the_session_that_took_it_is_busy(pooled, database_url):
    url = pooled(database_url)
    with closing(Database(url)) as database, ExitStack() as reading:
        with database.try_lock("recompute", 1):
            reading.enter_context(database.read()).execute(select(1))
        with database.try_lock("recompute", 1) as released:
            assert released


def test_held_locks_take_no_session_and_hold_up_no_vacuum(pooled, database_url):
    with closing(Database(pooled(database_url, default_pool_size=1))) as database, ExitStack() as held:
        assert all(held.enter_context(database.try_lock("deliver", channel)) for channel in range(64))
        with database.write() as connection:
            service_facts.put(connection, "served_on", "here")
        with psycopg.connect(database_url) as direct:
            old_transactions = """
                SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
                AND backend_type = 'client backend' AND xact_start < now() - interval '0.4 s'
            """
            time.sleep(0.5)
            assert direct.execute(old_transactions).fetchone() == (0,)


def test_a_snapshot_outlasts_the_servers_limit_on_idle_transactions(pooled, postgres, database_url):
    name = database_url.rpartition("/")[2]
    postgres.execute(f"ALTER DATABASE {name} SET idle_in_transaction_session_timeout = '200ms'")
    url = pooled(database_url, default_pool_size=1)
    with closing(Database(url)) as database, database.read() as snapshot:
        service_facts.get(snapshot, "served_on")
        time.sleep(0.5)  # as a recompute does, between two questions
        assert service_facts.get(snapshot, "served_on") is None
    with psycopg.connect(url) as next_client:
        assert next_client.execute("SHOW idle_in_transaction_session_timeout").fetchone() == ("200ms",)


def test_a_restore_through_the_pooler_does_not_hide_the_tables(pooled, postgres, database_url):
    """pg_dump and pg_restore empty their session's search path, and the pooler lends that session on."""
    url = pooled(postgres.url(postgres.new_database()), default_pool_size=1)
    dump = subprocess.check_output([postgres.programs / "pg_dump", "--format=custom", database_url])
    restore = [postgres.programs / "pg_restore", "--single-transaction", "--no-owner", f"--dbname={url}"]
    subprocess.run(restore, input=dump, check=True)
    with closing(Database(url)) as database, database.try_lock("recompute", 1) as ours:
        assert ours
        with database.write() as connection:
            service_facts.put(connection, "served_on", "here")
        with database.read() as connection:
            assert service_facts.get(connection, "served_on") == "here"


def test_migrations_that_start_together_take_turns_and_leave_no_lock(pooled, postgres, processes):
    direct_url = postgres.url(postgres.new_database())
    url = pooled(direct_url)
    processes.set(database_url=url)
    migrations = [processes.start("migrate") for _ in range(2)]
    assert [process.wait(120) for process in migrations] == [0, 0]
    with closing(Database(url)) as database:
        schema.prepare(database)
    with psycopg.connect(direct_url) as direct:
        assert direct.execute("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'").fetchone() == (0,)


def test_a_process_opens_no_more_connections_than_its_setting_allows(database_url):
    runtime = Runtime(Settings(database_url=database_url, database_pool_size=4))

    def session_id(_):
        with runtime.database.read() as connection:
            return connection.scalar(select(func.pg_backend_pid(), func.pg_sleep(0.1)))

    with closing(runtime.database), ThreadPoolExecutor(12) as threads:
        assert len(set(threads.map(session_id, range(12)))) == 3  # the fourth is kept for renewing locks


def test_another_worker_takes_over_from_a_killed_one(pooled, database_url, processes, redis_server, receiver):
    processes.set(database_url=pooled(database_url), broker_url=redis_server.url, secret_key="key for tests")
    processes.set(database_pool_size=2)  # the least, where taking a second connection within a transaction would hang
    worker = processes.start("worker")
    processes.start("beat")
    _, client = processes.serve()
    load = Load(client, receiver)
    try:
        load.start_a_delivery()
        processes.kill(worker)
        for _ in range(2):
            processes.start("worker")
        load.cause_an_alert()
        load.check()
    finally:
        load.stop()
    assert load.refusals == []
    with psycopg.connect(database_url) as direct:
        assert direct.execute("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'").fetchone() == (0,)
