"""Writes this version's folder here: `python -m tests.released.write`. The labels are simulated, the secrets made up.

For each engine it holds a small database as SQL, and what the API said of that database.
"""

import json
import re
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from datetime import timedelta
from importlib.metadata import version
from pathlib import Path
from unittest import mock

from kappawatch.domain import clock
from kappawatch.domain.annotations import SLICE
from kappawatch.jobs import indexing, registry
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.store import service_facts
from kappawatch.store.consensus import claims
from kappawatch.store.db import schema
from kappawatch.store.projects import sessions
from tests.support.captures import label_studio_bodies, row_counts
from tests.support.data import from_table
from tests.support.langfuse import connect_a_small_langfuse
from tests.support.previews import hold_and_remember
from tests.support.receivers import Receiver, Reply
from tests.support.servers import Postgres
from tests.support.service import ADMIN_TOKEN, Service
from tests.support.tools import ArgillaStandIn

FOLDER = Path(__file__).parent
SECRET_KEY = "the secret key of the released databases"
REVIEWS = "/projects/reviews"
_TABLE = [[12, 10], [10, 12]]  # of ana and ben, once ana has changed her mind on i0
KEYED = {"labels": [{"item": "i0", "rater": "judge", "value": "a"}]}  # sent with the Idempotency-Key "first"
IMPORTED = {"file": ("a.csv", "item,rater,value\ni1,judge,b\n")}
_READS = {
    "/projects": "",
    REVIEWS: "questions labels labels/versions?item=i0 scores pairs categories raters flags history "
    "history?kind=rater&subject=ana alerts rulings markers imports tokens channels channels/1/deliveries",
    "/projects/studio": "questions labels sources",
    "/projects/argilla": "questions labels sources",
    "/projects/langfuse": "questions labels sources",
}


def open_service(url, folder):
    settings = Settings(database_url=url, data_folder=folder, admin_token=ADMIN_TOKEN, secret_key=SECRET_KEY)
    runtime = Runtime(settings)
    schema.migrate(runtime.database)
    return Service(runtime)


def _reviews(service, receiver):
    """Labels by REST and by file, with an alert that has been delivered and one that waits."""
    service.create_project("reviews", title="Reviews ✓", threshold=0.7, alert_on="low")
    service.ok("PUT", f"{REVIEWS}/questions/label", {"scale": "nominal", "categories": ["a", "b"]})
    service.ok("PUT", f"{REVIEWS}/raters/judge", {"role": "model"})
    service.ok("PATCH", receiver.subscribe(service, REVIEWS), {"weekly_digest": True})
    service.post_labels(REVIEWS, [("i0", "ana", "b"), ("i0", "cy", "a"), ("i0", "erased", "a")])
    service.post_labels(REVIEWS, [{"item": "i0", "rater": "ana", "value": "b", "retest": True}])
    service.post_labels(REVIEWS, [{"item": "i0", "rater": "cy", "value": None, "item_attributes": {"batch": "1"}}])
    service.ok("DELETE", f"{REVIEWS}/raters/erased")
    service.post(f"{REVIEWS}/labels", json=KEYED, headers={"Idempotency-Key": "first"}).raise_for_status()
    service.post(f"{REVIEWS}/imports", files=IMPORTED).raise_for_status()
    repeating = {"file": ("b.csv", "item,rater,value,text\ni1,judge,b,It arrived on Tuesday.\n")}
    service.post(f"{REVIEWS}/imports", files=repeating, data={"text": "text"}).raise_for_status()
    service.ok("POST", f"{REVIEWS}/markers", {"note": "guideline v2"})
    service.score(REVIEWS, from_table(_TABLE))
    service.tick("deliver")
    receiver.default = Reply(500)
    for threshold in (0, 0.7):
        service.ok("PUT", REVIEWS, {"threshold": threshold})
        service.tick("recompute", "consensus", "deliver")


def _tools(service, argilla):
    """A connected Argilla and Langfuse, and Label Studio's webhooks with a fault and a backlog."""
    address = f"{argilla.url}/dataset/{argilla.dataset['id']}"
    service.ok("PUT", "/projects/argilla/sources/argilla", {"url": address, "token": argilla.TOKEN})
    service.tick("reconcile")
    connect_a_small_langfuse(service, "/projects/langfuse", "ana")
    webhook = f"{service.create_project('studio')}/webhooks/label-studio"
    for body in label_studio_bodies().values():
        service.ok("POST", webhook, body)
    absent = [{"id": 1_000 + number} for number in range(SLICE // 10 + 1)]
    service.ok("POST", webhook, {"action": "ANNOTATIONS_DELETED", "annotations": absent})
    service.ok("POST", webhook, {"action": "ANNOTATION_CREATED"})


def _review(service, session_id):
    """A ruling with a note, an item that someone has open, and indexes of items."""
    service.ok("POST", f"{REVIEWS}/rulings", {"item": "i0", "value": "a", "note": "The first sentence decides."})
    service.score(REVIEWS)
    with mock.patch.object(indexing, "FEWEST_LABELS", 1):
        service.tick("index")
    with service.runtime.database.write() as connection:
        claims.take_first(connection, 1, session_id, [2], clock.now())


def _fill(url, folder):
    """Returns what a later version must find."""
    service, argilla = open_service(url, folder), ArgillaStandIn()
    with closing(service.runtime.database) as database, Receiver() as receiver:
        with database.write() as connection:
            service_facts.put(connection, "served_on", service.address)
            session_id = sessions.begin(connection, clock.now(), clock.now() + timedelta(days=1))
        registry.Ticker(service.runtime).tick()
        _reviews(service, receiver)
        _tools(service, argilla)
        _review(service, session_id)
        hold_and_remember(service.runtime, 1, session_id, "spare")
        tokens = {role: service.ok("POST", f"{REVIEWS}/tokens", {"role": role}) for role in ("read", "ingest")}
        service.ok("POST", f"{REVIEWS}/tokens", {"role": "rater", "rater": "ana"})
        service.ok("POST", f"{REVIEWS}/tokens", {"role": "manage", "name": "Maria"})
        service.ok("DELETE", f"{REVIEWS}/tokens/{tokens['ingest']['id']}")
        paths = [f"{start}/{end}".rstrip("/") for start, ends in _READS.items() for end in ["", *ends.split()]]
        found = {
            "time": clock.now().isoformat(),
            "read_token": tokens["read"]["token"],
            "revoked_token": tokens["ingest"]["token"],
            "signing_secret": receiver.secret,
            "rows": row_counts(service.runtime),
            "replies": {path: service.ok("GET", path) for path in paths},
        }
        service.stop()
        argilla.stop()
    empty = {table for table, n_rows in found["rows"].items() if not n_rows}
    assert empty == {"leases"}, f"empty tables: {empty}"  # a lease lasts only while a job runs
    return found


def main():
    target = FOLDER / version("kappawatch")
    target.mkdir(exist_ok=True)

    def save(engine, found, sql):
        (target / f"{engine}.json").write_text(json.dumps(found) + "\n", encoding="utf-8")
        (target / f"{engine}.sql").write_text(sql + "\n", encoding="utf-8")

    with tempfile.TemporaryDirectory() as folder:
        found = _fill(f"sqlite:///{folder}/released.sqlite3", folder)
        with closing(sqlite3.connect(f"{folder}/released.sqlite3")) as connection:
            save("sqlite", found, "\n".join(connection.iterdump()))

        postgres = Postgres()
        postgres.start()
        try:
            found = _fill(postgres.url(), folder)
            command = [postgres.programs / "pg_dump", "--no-owner", "--inserts", postgres.url()]
            dump = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
        finally:
            postgres.remove()
        # Without comments, psql's own commands, and the settings that only some versions know.
        save("postgresql", found, re.sub(r"(?m)^(--.*|\\.*|SET .*|)\n", "", dump).strip())


if __name__ == "__main__":
    main()
