"""The baselines: the driver alone, also with a CSV reader or writer, and a FastAPI route that only commits a row."""

import csv
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import count, islice
from pathlib import Path

import psycopg
import uvicorn
from fastapi import FastAPI

_LABELS = "labels (question_id, item_id, rater_id, spelling_id, received_at, adjudication, withdrawn, current)"
_EXPORT = """
    SELECT items.name, raters.name, questions.name, spellings.value, labeled_at, adjudication, items.url, items.text,
        raters.role, entered_by, made_at, received_at, raters.display_name
    FROM labels
    JOIN items ON items.id = item_id JOIN raters ON raters.id = rater_id
    JOIN questions ON questions.id = labels.question_id JOIN spellings ON spellings.id = spelling_id
    WHERE current
"""


def connect(url: str) -> sqlite3.Connection | psycopg.Connection:
    """Commits are as durable as the service's."""
    if url.startswith("postgresql"):
        return psycopg.connect(url)
    connection = sqlite3.connect(url.removeprefix("sqlite:///"), timeout=30)
    connection.execute("PRAGMA synchronous = FULL")
    return connection


def insert(connection: sqlite3.Connection | psycopg.Connection, labels: Sequence[tuple[int, int, int]]) -> None:
    """Commits rows of the service's own table, by the driver's fastest way."""
    rows = ((0, *label, 1_700_000_000_000_000, False, False, True) for label in labels)
    if isinstance(connection, psycopg.Connection) and len(labels) == 1:
        connection.execute(f"INSERT INTO {_LABELS} VALUES (%s, %s, %s, %s, %s, %s, %s, %s)", next(rows))
    else:
        _insert_rows(connection, _LABELS, rows)
    connection.commit()


def serve(url: str, port: int) -> None:
    app, local = FastAPI(), threading.local()

    @app.post("/labels")
    def post(label: tuple[int, int, int]) -> None:
        if not hasattr(local, "connection"):
            local.connection = connect(url)
        insert(local.connection, [label])

    uvicorn.run(app, port=port, log_level="warning")


def import_csv(url: str, path: Path) -> None:
    """Read a file of items, raters and labels with `csv`, number the names, and insert the items and labels."""
    item_ids, rater_ids, value_ids = (defaultdict(count(1).__next__) for _ in range(3))
    with path.open(newline="") as file, closing(connect(url)) as connection:
        rows = islice(csv.reader(file), 1, None)
        labels = [(item_ids[item], rater_ids[rater], value_ids[value]) for item, rater, value in rows]
        items = ((number, 1, name) for name, number in item_ids.items())
        _insert_rows(connection, "items (id, project_id, name)", items)
        insert(connection, labels)


def export_csv(url: str, path: Path) -> None:
    """Write what the labels CSV is made from, as the driver returns it, with `csv`."""
    with path.open("w", newline="") as file, closing(connect(url)) as connection:
        csv.writer(file).writerows(connection.execute(_EXPORT))


def _insert_rows(connection: sqlite3.Connection | psycopg.Connection, target: str, rows: Iterable[tuple]) -> None:
    if isinstance(connection, sqlite3.Connection):
        marks = ", ".join("?" for _ in target.split(","))
        connection.executemany(f"INSERT INTO {target} VALUES ({marks})", rows)
        return
    with connection.cursor().copy(f"COPY {target} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)
