"""Erasing and deleting reach every table. The schema is walked, so a new table fails here until it is filled."""

from datetime import timedelta

import pytest
from sqlalchemy import func, select

from kappawatch.domain import clock
from kappawatch.jobs import indexing
from kappawatch.store.consensus import claims
from kappawatch.store.db.tables import metadata
from kappawatch.store.projects import sessions
from tests.support.captures import everything_stored, label_studio_bodies, row_counts
from tests.support.data import Team
from tests.support.langfuse import connect_a_small_langfuse
from tests.support.previews import hold_and_remember
from tests.support.service import Client

pytestmark = pytest.mark.both_databases

NAME, ONLY_HERS = "zofia", "only-hers"
OF_THE_SERVICE = {"service_facts", "schedule", "sessions", "leases"}
PASSING = {"backlog", "faults"}  # empty once the jobs have run; they go with their source and project by foreign key
JOBS = ("recompute", "consensus", "index")


def rows_with(runtime, column, number):
    """How many rows hold this id, for each table that has such a column."""
    with runtime.database.read() as connection:
        return {
            table.name: connection.scalar(select(func.count()).where(table.c[column] == number))
            for table in metadata.sorted_tables
            if column in table.c
        }


def id_of(runtime, table, name):
    with runtime.database.read() as connection:
        return connection.scalar(select(metadata.tables[table].c.id).where(metadata.tables[table].c.name == name))


def fill(service, project, receiver):
    """Gives every table a row, with something of zofia's wherever a rater can be."""
    receiver.subscribe(service, project)
    labels = [
        label | {"question": "tone", "rater": label["rater"].replace("r0", NAME), "item_attributes": {"batch": "1"}}
        for label in Team(4).label(120, r0=0.0)
    ]
    hers = next(label for label in labels if label["rater"] == NAME)
    service.post_labels(project, [*labels, hers | {"retest": True}, hers | {"item": ONLY_HERS}])
    service.post(f"{project}/labels", json={"labels": [hers]}, headers={"Idempotency-Key": "1"}).raise_for_status()
    for body in label_studio_bodies().values():
        service.ok("POST", f"{project}/webhooks/label-studio", body)
    connect_a_small_langfuse(service, project, NAME)
    service.post_labels(project, [hers | {"rater": "gone"}])
    service.ok("DELETE", f"{project}/raters/gone")
    for rater, team in ((NAME, "north"), ("r1", "north"), ("r2", "south"), ("r3", "south")):
        service.ok("PUT", f"{project}/raters/{rater}", {"team": team})
    service.ok("POST", f"{project}/tokens", {"role": "rater", "rater": NAME, "name": f"for {NAME}"})
    service.tick(*JOBS)

    manager = service.ok("POST", f"{project}/tokens", {"role": "manage", "name": NAME})
    with Client(service.address, manager["token"]) as zofia:
        alert = next(each for each in zofia.all(f"{project}/alerts") if each["question"] == "tone")
        zofia.ok("POST", f"{project}/alerts/{alert['id']}/acknowledge")
        receiver.subscribe(service, project)  # is told of the acknowledged alert
        zofia.ok("POST", f"{project}/markers", {"note": "v2"})
        ruling = {"question": "tone", "item": hers["item"], "value": hers["value"], "note": f"Ruled by {NAME}."}
        zofia.ok("POST", f"{project}/rulings", ruling)
        rows = f"item,rater,question,value,text\nextra,{NAME},tone,positive,A\nextra,r1,tone,positive,A\n"
        codebook = ("c.toml", f'[raters]\n{NAME} = "human"\n')
        for name, more in (("a.csv", ""), ("b.csv", "extra,r2,tone,positive,A\n")):
            files = {"file": (name, rows + more), "codebook": codebook}
            zofia.post(f"{project}/imports", files=files, data={"text": "text"}).raise_for_status()
    service.ok("DELETE", f"{project}/tokens/{manager['id']}")
    service.tick(*JOBS, "deliver")
    service.post_labels(project, [hers | {"rater": "r9"}])
    service.post_labels(project, [hers | {"rater": "r9", "value": None}])
    with service.runtime.database.write() as connection:
        session = sessions.begin(connection, clock.now(), clock.now() + timedelta(days=1))
        claims.take_first(connection, id_of(service.runtime, "questions", "tone"), session, [2, 3], clock.now())
    hold_and_remember(service.runtime, 1, session, f"tone_{NAME}")


def test_a_rater_a_question_and_a_project_leave_no_row_in_any_table(service, project, runtime, receiver, monkeypatch):
    monkeypatch.setattr(indexing, "FEWEST_LABELS", 1)
    fill(service, project, receiver)
    assert {name for name, n_rows in row_counts(runtime).items() if not n_rows} <= OF_THE_SERVICE | PASSING
    rater, question = id_of(runtime, "raters", NAME), id_of(runtime, "questions", "tone")
    hers_alone = id_of(runtime, "items", ONLY_HERS)
    assert rows_with(runtime, "item_id", hers_alone)["consensus_labels"] == 1

    service.ok("DELETE", f"{project}/raters/{NAME}")
    assert set(rows_with(runtime, "rater_id", rater).values()) == {0}
    assert [row_counts(runtime)[name] for name in ("item_indexes", "ruling_notes", "preview_chunks")] == [0, 0, 0]
    assert ONLY_HERS not in [row["item"] for row in service.all(f"{project}/final", question="tone")]
    service.tick(*JOBS)
    assert rows_with(runtime, "item_id", hers_alone)["consensus_labels"] == 0
    assert NAME not in everything_stored(runtime).lower()

    service.ok("POST", f"{project}/rulings", {"question": "tone", "item": "extra", "value": "positive", "note": "A."})
    assert {"item_indexes", "consensus_labels", "review_claims"} <= {
        name for name, n_rows in rows_with(runtime, "question_id", question).items() if n_rows
    }
    service.ok("DELETE", f"{project}/questions/tone")
    assert set(rows_with(runtime, "question_id", question).values()) == {0}
    assert row_counts(runtime)["ruling_notes"] == 0

    service.ok("DELETE", project)
    service.tick("delete")
    assert {name for name, n_rows in row_counts(runtime).items() if n_rows} <= OF_THE_SERVICE


def test_every_table_but_the_services_own_leads_to_a_project_by_keys_that_cascade():
    def leads_to_a_project(table):
        if table.name in ("projects", "labels"):  # labels have no foreign keys, and are deleted by their items
            return True
        return any(key.ondelete == "CASCADE" and leads_to_a_project(key.column.table) for key in table.foreign_keys)

    assert {table.name for table in metadata.sorted_tables if not leads_to_a_project(table)} == OF_THE_SERVICE
