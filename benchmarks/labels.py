"""Simulated labels, and empty or filled stores for the speed benchmarks."""

import atexit
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from pathlib import Path

import numpy as np
import psycopg

from kappawatch import simulation
from kappawatch.domain import clock
from kappawatch.domain.clock import to_micros
from kappawatch.store.db import schema
from kappawatch.store.db.database import Database, insert_many
from kappawatch.store.db.tables import labeling
from kappawatch.store.labels import ids
from kappawatch.store.projects import projects, questions
from tests.support.processes import Processes
from tests.support.servers import Postgres
from tests.support.service import Client

ENGINES = ("SQLite", "PostgreSQL")
_COLUMNS = ("question_id", "item_id", "rater_id", "spelling_id", "labeled_at", "received_at", "made_at")
_FLAGS = {"adjudication": False, "withdrawn": False, "current": True}


@dataclass(frozen=True)
class Shape:
    labels: int = 1_000_000
    raters: int = 200
    per_item: int = 5
    categories: int = 10

    def simulate(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Item, rater and category of each label, in order of time. All but one poor rater agree at kappa 0.7."""
        rng = np.random.default_rng(0)
        n_items = self.labels // self.per_item
        blocks = np.array_split(np.arange(n_items), -(-n_items * self.raters // 10**7))
        rater = np.concatenate([simulation.assign(rng, len(block), self.raters, self.per_item)[1] for block in blocks])
        item = np.repeat(np.arange(n_items), self.per_item)
        shares = 1 / np.arange(1, self.categories + 1)
        shares /= shares.sum()
        truth = rng.choice(self.categories, size=n_items, p=shares)
        category = simulation.answer(rng, truth[item], np.where(rater == 0, 0.1, 0.7), shares)
        order = np.argsort(item + rng.random(len(item)) * 1_000)
        return item[order], rater[order], category[order]

    def raw_values(self, category: np.ndarray) -> tuple[list, np.ndarray]:
        """The distinct values that are sent for labels of these categories, and each label's index among them."""
        return [f"c{n}" for n in range(self.categories)], category


@contextmanager
def store(engine: str) -> Iterator[str]:
    """The URL of a new, migrated database with durable commits and otherwise default settings."""
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres() if engine == "PostgreSQL" else None
        if server:
            server.start(durable=True)
        try:
            url = server.url() if server else f"sqlite:///{Path(folder, 'kappawatch.sqlite3')}"
            database = Database(url)
            schema.migrate(database)
            database.close()
            yield url
        finally:
            if server:
                server.remove()


@contextmanager
def serving(url: str, **settings: object) -> Iterator[tuple[Processes, Client]]:
    """`kappawatch serve` on this database, with an admin's client."""
    with tempfile.TemporaryDirectory() as folder:
        processes = Processes(Path(folder))
        processes.set(database_url=url, recompute_seconds="", **settings)
        server, client = processes.serve()
        try:
            yield processes, client
        finally:
            processes.kill(server)


@cache
def _usual_original(engine: str) -> str:
    """Return the URL of a database of the usual shape, which lasts as long as this process and is only copied."""
    stack = ExitStack()
    atexit.register(stack.close)
    url = stack.enter_context(store(engine))
    fill(url, "p", Shape())
    return url


@contextmanager
def filled(engine: str, shape: Shape) -> Iterator[str]:
    """Yield the URL of a new database whose project "p" has this shape. The usual shape is filled only once."""
    if shape != Shape():
        with store(engine) as url:
            fill(url, "p", shape)
            yield url
    elif engine == "SQLite":
        with tempfile.TemporaryDirectory() as folder:
            yield f"sqlite:///{shutil.copy(_usual_original(engine).removeprefix('sqlite:///'), folder)}"
    else:
        server = _usual_original(engine).removesuffix("/postgres")
        name = f"copy_{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/template1", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE postgres")
            connection.execute("CHECKPOINT")  # or the copy would be written out during the measurement
            yield f"{server}/{name}"
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def fill(url: str, slug: str, shape: Shape) -> None:
    """Writes a project's rows straight into the tables, which spares minutes."""
    item, rater, category = shape.simulate()
    values, value = shape.raw_values(category)
    database, now = Database(url), clock.now()
    with database.write() as connection:
        projects.create(connection, slug, now)
        project = projects.get(connection, slug).id
        question = questions.ensure(connection, project, ["label"])["label"].id

        def id_array(find, owner, spelled):
            return np.array(list(map(find(connection, owner, spelled).get, spelled)))

        item_id = id_array(ids.item_ids, project, [f"i{n}" for n in range(item.max() + 1)])[item]
        rater_id = id_array(ids.rater_ids, project, [f"r{n:04}" for n in range(shape.raters)])[rater]
        spelling_id = id_array(ids.raw_value_ids, question, [ids.encode_raw_value(each) for each in values])
        time = np.linspace(to_micros(now - timedelta(days=365)), to_micros(now), len(item)).astype(np.int64)
        rows = np.column_stack([np.full(len(item), question), item_id, rater_id, spelling_id[value], *[time] * 3])
        for part in np.array_split(rows, -(-len(rows) // 100_000)):
            flagged = [(*row, *_FLAGS.values()) for row in part.tolist()]
            insert_many(connection, labeling.labels, (*_COLUMNS, *_FLAGS), flagged)
    if not database.is_sqlite:  # as autovacuum would within a minute
        with database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")
    database.close()
