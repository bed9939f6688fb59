"""Real processes fail under load. Only what failed is started again; `Load.check` says what must hold afterwards."""

import os
import re
import resource
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest
import redis
from sqlalchemy import select

from kappawatch.store.db.database import Database
from kappawatch.store.db.tables.scoring import recomputes
from tests.support.data import Team, oracle_alpha
from tests.support.load import Load
from tests.support.servers import ROUNDS, Postgres, wait_for
from tests.support.service import ADMIN_TOKEN


@pytest.fixture
def start_load(receiver):
    started = []
    yield lambda client: started.append(Load(client, receiver)) or started[-1]
    for load in started:
        load.stop()


@pytest.fixture
def own_postgres():
    server = Postgres()
    server.start(durable=True)
    yield server
    server.remove()


def scheduler_of(processes, server):
    return wait_for(lambda: [pid for pid, command in processes.children(server).items() if "spawn_main" in command])[0]


class Interrupted:
    """A project that is large enough to be caught in the middle of its recompute."""

    def __init__(self, client, database_url):
        self._client, self._database_url = client, database_url
        self._project, self._team, self._labels = client.create_project("large"), Team(30), []

    def kill_in_mid_recompute(self, pid):
        database = Database(self._database_url)
        # It was made first. An attempt counts from its start until its results are committed.
        attempts = select(recomputes.c.attempts).where(recomputes.c.project_id == 1)

        def running():
            with database.read() as connection:
                return connection.scalar(attempts)

        def caught():
            self._labels += (more := self._team.label(1_000))
            self._client.post_labels(self._project, more)
            deadline = time.monotonic() + 2
            while not running() and time.monotonic() < deadline:
                time.sleep(0.002)
            os.kill(pid, signal.SIGSTOP)
            found = running()
            os.kill(pid, signal.SIGKILL if found else signal.SIGCONT)
            return found

        wait_for(caught)
        database.close()

    def check(self):
        wait_for(lambda: not self._client.ok("GET", self._project)["stale"])
        alpha = self._client.ok("GET", f"{self._project}/scores")["krippendorff_alpha"]["value"]
        assert alpha == pytest.approx(oracle_alpha(self._labels), abs=1e-9)


def test_embedded_survives_kills_and_a_second_serve(processes, database_url, start_load):
    processes.set(database_url=database_url, log_level="debug")
    server, client = processes.serve()
    large, load = Interrupted(client, database_url), start_load(client)
    for _ in range(ROUNDS):
        load.start_a_delivery()
        large.kill_in_mid_recompute(scheduler_of(processes, server))
        load.recovers()

        load.cause_an_alert()
        orphan = scheduler_of(processes, server)
        server.kill()  # that process alone
        server.wait()
        wait_for(lambda orphan=orphan: has_ended(orphan))
        server, _ = processes.serve()
        load.recovers()

        second = processes.start("serve", "--port", 0)
        wait_for(lambda second=second: '"job": "recompute"' in second.log.read_text())
        load.cause_an_alert()
        load.recovers()
        processes.kill(second)
    load.check()
    large.check()


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return not state or state.startswith("Z")


def wait_for_ticks(broker, senders):
    seen = set()
    with broker.monitor() as commands:

        def enough():
            command = commands.next_command()["command"]
            if command.startswith("LPUSH kappawatch") and "kappawatch.tick" in command:
                seen.add(re.search(r'"origin": "(.*?)"', command)[1])
            return len(seen) >= senders

        wait_for(enough, pause=0)


def test_scaled_out_survives_the_loss_of_each_part(processes, own_postgres, redis_server, start_load):
    processes.set(database_url=own_postgres.url(), broker_url=redis_server.url, secret_key="key for tests")
    assert processes.run("migrate").returncode == 0
    worker, beat = processes.start("worker"), processes.start("beat")
    server, client = processes.serve()
    large, load = Interrupted(client, own_postgres.url()), start_load(client)
    broker = redis.Redis.from_url(redis_server.url)
    for _ in range(ROUNDS):
        second = processes.start("beat")
        wait_for_ticks(broker, senders=2)
        load.cause_an_alert()
        load.recovers()
        processes.kill(second)

        load.start_a_delivery()
        large.kill_in_mid_recompute(worker.pid)
        processes.kill(server)
        waiting = wait_for(lambda: broker.llen("kappawatch"))
        time.sleep(1)  # five ticks, which must not pile up; one may have been on its way
        assert broker.llen("kappawatch") <= waiting + 1
        processes.kill(beat)
        worker, beat = processes.start("worker"), processes.start("beat")
        server, _ = processes.serve()
        load.recovers()

        load.cause_an_alert()
        broker.flushall()
        load.recovers()

        redis_server.stop()
        load.cause_an_alert()
        load.goes_on()
        assert client.ok("GET", f"{load.project}/scores")["stale"]
        redis_server.start()
        load.recovers()

        load.cause_an_alert()
        own_postgres.stop(crash=True)
        for path in (load.project, f"{client.address}/readyz"):
            reply = client.get(path)
            assert (reply.status_code, reply.headers["Retry-After"]) == (503, "5")
        wait_for(lambda: load.refusals)
        own_postgres.start(durable=True)
        load.recovers()
    load.check()
    large.check()
    assert [process.poll() for process in (server, worker, beat)] == [None] * 3


@pytest.fixture
def small_disk(tmp_path):
    """A folder on a file system of 24 MB, or None where none may be mounted."""
    folder = tmp_path / "disk"
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", folder], capture_output=True).returncode:
        yield None
    else:
        yield folder
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's tmpfs or prlimit")
def test_a_full_disk_refuses_labels_and_loses_none(small_disk, processes, start_load, tmp_path):
    """Without the right to mount, a limit on the size of files makes the same writes fail."""
    processes.set(database_url=f"sqlite:///{small_disk or tmp_path}/full.sqlite3")
    processes.environment["TMPDIR"] = str(small_disk or tmp_path)
    server, client = processes.serve()
    load = start_load(client)
    client.get(f"{load.project}/raters?format=csv").raise_for_status()  # Python now keeps to that temporary folder

    def limit_files(size):
        for pid in (server.pid, scheduler_of(processes, server)):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    for _ in range(ROUNDS):
        load.recovers()
        load.cause_an_alert()
        before = len(load.refusals)
        if small_disk:
            with suppress(OSError):
                (small_disk / "ballast").write_bytes(bytes(24 * 2**20))
        else:
            limit_files(2**16)
        wait_for(lambda before=before: len(load.refusals) > before + 20)
        assert client.ok("GET", load.project)["n_labels"] > 0
        upload = client.post(f"{load.project}/imports", files={"file": ("large.csv", bytes(2**21))})
        assert (upload.status_code, upload.headers["Retry-After"]) == (503, "5")
        if small_disk:
            (small_disk / "ballast").unlink()
        else:
            limit_files(resource.RLIM_INFINITY)
    load.check()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_sigterm_finishes_the_request_in_flight(processes, database_url, service, project):
    processes.set(database_url=database_url)
    server, _ = processes.serve()
    body = b'{"labels": [{"item": "1", "rater": "ana", "value": "a"}]}'
    head = f"POST /api/v1{project}/labels HTTP/1.1\r\nHost: here\r\nAuthorization: Bearer {ADMIN_TOKEN}\r\n"
    with socket.create_connection(("127.0.0.1", processes.port), timeout=60) as caller:
        caller.sendall(f"{head}Content-Length: {len(body)}\r\nExpect: 100-continue\r\n\r\n".encode())
        assert caller.recv(1000).startswith(b"HTTP/1.1 100")
        server.terminate()
        wait_for(lambda: not is_listening(processes.port))
        caller.sendall(body)
        assert caller.recv(1000).startswith(b"HTTP/1.1 200")
    assert server.wait(60) == 0
    assert service.ok("GET", project)["n_labels"] == 1


def test_serve_refuses_a_newer_schema(processes, runtime, database_url):
    with runtime.database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    processes.set(database_url=database_url)
    refused = processes.run("serve", "--port", 0)
    assert refused.returncode == 1
    assert (
        refused.stderr == "Error: The database was written by a newer kappawatch (schema 9999). Upgrade kappawatch.\n"
    )
