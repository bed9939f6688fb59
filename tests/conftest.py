import gc
import os
import shutil
from datetime import timedelta
from pathlib import Path

import hypothesis
import pytest

from kappawatch.api.app import create_app
from kappawatch.domain import clock
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.store.db import schema
from kappawatch.store.db.database import Database
from tests.support.processes import Processes
from tests.support.receivers import mail_server, receiver  # noqa: F401
from tests.support.servers import Postgres, Redis, missing
from tests.support.service import ADMIN_TOKEN, Service

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
hypothesis.settings.load_profile("seeded")


def pytest_configure():
    gc.set_threshold(20_000)  # by default, looking for garbage takes a fifteenth of the tests' time


def pytest_collection_finish():
    gc.freeze()  # so that the collector does not walk every imported module again and again


def pytest_generate_tests(metafunc):
    """A test marked `both_databases` runs on SQLite and on PostgreSQL; others run on SQLite."""
    if metafunc.definition.get_closest_marker("both_databases") and "engine" in metafunc.fixturenames:
        metafunc.parametrize("engine", ["sqlite", "postgresql"])


@pytest.fixture
def engine():
    return "sqlite"


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """Keeps every test away from the developer's own kappawatch."""
    for name in Settings.model_fields:
        monkeypatch.delenv(f"KAPPAWATCH_{name.upper()}", raising=False)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # each command would compile the whole source
    monkeypatch.setenv("KAPPAWATCH_DATA_FOLDER", str(tmp_path / "data"))
    monkeypatch.setenv("KAPPAWATCH_MAX_LAG_SECONDS", "0")  # or a busy machine would decide which scores may lag


@pytest.fixture(scope="session")
def data_folder():
    """Public label sets, which are not part of the project."""
    folder = os.environ.get("KAPPAWATCH_TEST_DATA")
    if not folder:
        missing("set KAPPAWATCH_TEST_DATA to the folder of public label sets (see docs/development.md)")
    return Path(folder)


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    server.start()
    yield server
    server.remove()


@pytest.fixture
def redis_server():
    server = Redis()
    server.start()
    yield server
    server.stop()


def _migrated(url):
    database = Database(url)
    schema.migrate(database)
    database.close()


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "template.sqlite3"
    _migrated(f"sqlite:///{path}")
    return path


@pytest.fixture(scope="session")
def postgres_template(postgres):
    name = postgres.new_database()
    _migrated(postgres.url(name))
    return name


@pytest.fixture
def database_url(engine, request, tmp_path):
    """A database of the test's own, built by the real migrations."""
    if engine == "sqlite":
        yield f"sqlite:///{shutil.copy(request.getfixturevalue('sqlite_template'), tmp_path / 'test.sqlite3')}"
        return
    postgres = request.getfixturevalue("postgres")
    name = postgres.new_database(request.getfixturevalue("postgres_template"))
    yield postgres.url(name)
    postgres.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def runtime(database_url):
    runtime = Runtime(Settings(database_url=database_url, admin_token=ADMIN_TOKEN))
    yield runtime
    runtime.database.close()


@pytest.fixture
def app_factory():
    """The API alone. Tests that need the dashboard too override this."""
    return create_app


@pytest.fixture
def service(runtime, app_factory):
    service = Service(runtime, app_factory)
    yield service
    service.stop()


@pytest.fixture
def project(service):
    """The path of an empty project."""
    return service.create_project()


@pytest.fixture
def processes(tmp_path):
    processes = Processes(tmp_path)
    yield processes
    processes.close()


@pytest.fixture
def advance(monkeypatch):
    """Moves this process's clock on, as in `advance(hours=2)`."""

    def move(**span):
        before = clock.now
        monkeypatch.setattr(clock, "now", lambda: before() + timedelta(**span))

    return move
