"""The databases of the released versions, each opened by this one."""

import json
import sqlite3
from contextlib import closing

import psycopg
import pytest

from tests.released.write import FOLDER, open_service

DUMPS = sorted(FOLDER.glob("*/*.sql"))


@pytest.fixture(params=DUMPS, ids=lambda dump: f"{dump.parent.name}-{dump.stem}")
def dump(request):
    return request.param


@pytest.fixture
def then(dump):
    return json.loads(dump.with_suffix(".json").read_text(encoding="utf-8"))


@pytest.fixture
def upgraded(dump, request, tmp_path):
    sql = dump.read_text(encoding="utf-8")
    if dump.stem == "sqlite":
        url = f"sqlite:///{tmp_path}/released.sqlite3"
        with closing(sqlite3.connect(tmp_path / "released.sqlite3")) as connection:
            connection.executescript(sql)
    else:
        postgres = request.getfixturevalue("postgres")
        url = postgres.url(postgres.new_database())
        with psycopg.connect(url) as connection:
            connection.execute(sql)
    service = open_service(url, tmp_path)
    yield service
    service.stop()
    service.runtime.database.close()
