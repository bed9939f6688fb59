"""Throwaway PostgreSQL, PgBouncer and Redis servers on free loopback ports."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
import redis


def missing(what):
    """Skips the test, except in CI, which has installed everything."""
    (pytest.fail if os.environ.get("KAPPAWATCH_TEST_NO_SKIPS") else pytest.skip)(what)


# The tests of faults and of random requests go on this many times as long.
ROUNDS = int(os.environ.get("KAPPAWATCH_TEST_ROUNDS", 1))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=120, *, ignoring=(), pause=0.05):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            outcome = condition()
            if outcome:
                return outcome
        except ignoring as error:
            outcome = error
        if time.monotonic() > deadline:
            raise TimeoutError(f"still {outcome!r} after {seconds} s")
        time.sleep(pause)


def _as_ordinary_user(folder):
    """The options that run a program in this folder. PostgreSQL and PgBouncer refuse to run as root."""
    if os.geteuid() != 0:
        return {"cwd": folder}
    shutil.chown(folder, "nobody")
    return {"cwd": folder, "user": "nobody"}


class Postgres:
    def __init__(self):
        # Debian keeps the server's programs off the PATH.
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name))
        initdb = shutil.which("initdb", path=os.pathsep.join([*map(str, reversed(debian)), os.environ["PATH"]]))
        if not initdb:
            missing("PostgreSQL's server is not installed: apt-get install postgresql, or brew install postgresql")
        self.programs = Path(initdb).resolve().parent
        self.port = free_port()
        self._folder = Path(tempfile.mkdtemp(prefix="kappawatch-postgres-"))
        self._as_user = _as_ordinary_user(self._folder)
        options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        subprocess.run([initdb, *options, "data"], check=True, capture_output=True, **self._as_user)

    def url(self, database="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def start(self, *, durable=False):
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-c", f"fsync={durable}"]
        command = [self.programs / "postgres", "-D", "data", *options]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._as_user)
        wait_for(lambda: psycopg.connect(self.url()), ignoring=psycopg.OperationalError).close()

    def stop(self, *, crash=False):
        # Neither waits for a client. After SIGQUIT, the next start must recover from the log.
        self._process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
        self._process.wait()

    def remove(self):
        self.stop()
        shutil.rmtree(self._folder)

    def execute(self, statement):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self, template="template1"):
        name = f"test_{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return name


class PgBouncer:
    """Pools by transaction, and otherwise has its default settings."""

    def __init__(self, postgres):
        program = shutil.which("pgbouncer", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
        if not program:
            missing("PgBouncer is not installed: apt-get install pgbouncer, or brew install pgbouncer")
        self._program, self._postgres = program, postgres
        self.port = free_port()

    def start(self, database_url, **settings):
        """Returns the database's address by way of the pooler."""
        self._folder = Path(tempfile.mkdtemp(prefix="kappawatch-pgbouncer-"))
        (self._folder / "users.txt").write_text('"postgres" ""\n')
        address = {"listen_addr": "127.0.0.1", "listen_port": self.port, "unix_socket_dir": ""}
        settings = {"pool_mode": "transaction", "auth_type": "trust", "auth_file": "users.txt", **address, **settings}
        lines = ["[databases]", f"* = host=127.0.0.1 port={self._postgres.port}", "[pgbouncer]"]
        lines += [f"{name} = {value}" for name, value in settings.items()]
        (self._folder / "pgbouncer.ini").write_text("\n".join(lines))
        command = [self._program, "pgbouncer.ini"]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **_as_ordinary_user(self._folder))
        url = database_url.replace(f":{self._postgres.port}/", f":{self.port}/")
        wait_for(lambda: psycopg.connect(url), ignoring=psycopg.OperationalError).close()
        return url

    def remove(self):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder)


class Redis:
    """Given a certificate and its key, it also speaks TLS on `tls_port`."""

    def __init__(self):
        if not shutil.which("redis-server"):
            missing("Redis is not installed: apt-get install redis-server, or brew install redis")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self, certificate=None, key=None):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        if certificate:
            self.tls_port = free_port()
            command += ["--tls-port", str(self.tls_port), "--tls-auth-clients", "no"]
            command += ["--tls-cert-file", certificate, "--tls-key-file", key]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir())
        with redis.Redis.from_url(self.url) as client:
            wait_for(client.ping, ignoring=redis.ConnectionError)

    @contextmanager
    def frozen(self):
        """Connections stay open and new ones are accepted, but nothing is answered."""
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def stop(self):
        self._process.terminate()
        self._process.wait()
