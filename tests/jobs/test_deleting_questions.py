from itertools import count

import pytest
from sqlalchemy import select

from kappawatch.files.tables import InputFile
from kappawatch.intake.imports import importer
from kappawatch.scoring import publishing
from kappawatch.store.db import transactions
from kappawatch.store.db.tables.sources import annotations
from kappawatch.store.projects import projects, question_deletion
from kappawatch.store.tools import snapshots
from tests.support.captures import FOLDER, answers, everything_stored, label_studio_bodies, row_counts
from tests.support.data import from_table
from tests.support.removal import Killed, connect
from tests.support.uploads import upload

pytestmark = pytest.mark.both_databases

AT_CHANCE = [[30, 30], [30, 30]]


def asked(question, table, names="ab"):
    return [
        {"item": item, "rater": rater, "value": f"{question}-{value}", "question": question}
        for item, rater, value in from_table(table, names)
    ]


def names(service, project):
    return [question["name"] for question in service.all(f"{project}/questions")]


def send(service, project, numbers):
    for number, body in label_studio_bodies().items():
        if number in numbers:
            service.ok("POST", f"{project}/webhooks/label-studio", body)


def test_a_deleted_question_leaves_no_row_and_its_alerts_close_as_deleted(service, project, receiver):
    scores = service.score(project, asked("kept", AT_CHANCE))
    before = row_counts(service.runtime)
    receiver.subscribe(service, project)
    service.score(project, asked("ty/po", AT_CHANCE), question="ty/po")
    service.tick()
    receiver.calls.clear()

    assert service.delete(f"{project}/questions/ty/po").status_code == 204
    assert service.delete(f"{project}/questions/ty/po").status_code == 404
    assert (names(service, project), service.ok("GET", project)["n_labels"]) == (["kept"], 240)
    after = row_counts(service.runtime)
    tables = ("questions", "labels", "spellings", "results")
    assert [after[table] for table in tables] == [before[table] for table in tables]

    service.tick()
    closed = service.all(f"{project}/alerts", resolved=True)
    assert {(alert["question"], alert["resolution"]) for alert in closed} == {("ty/po", "deleted")}
    assert "has been deleted" in closed[0]["message"]
    assert {alert["question"] for alert in service.all(f"{project}/alerts", resolved=False)} == {"kept"}
    assert len(receiver.calls) == 1
    assert service.score(project)["fleiss_kappa"] == scores["fleiss_kappa"]


def test_a_deletion_that_is_cut_off_is_hidden_and_spares_the_names_next_question(service, project, monkeypatch):
    service.score(project, asked("label", AT_CHANCE))
    with monkeypatch.context() as patch:
        patch.setattr(question_deletion, "finish", lambda *_: None)
        service.ok("DELETE", f"{project}/questions/label")
    assert (names(service, project), service.ok("GET", project)["n_labels"]) == ([], 0)
    assert "question=" not in service.get(f"{service.address}/metrics").text
    service.post_labels(project, [("1", "ana", "new")])

    step, steps = transactions.short_transaction, count(1)

    def dying_at_the_second_step(*arguments):
        if next(steps) == 2:
            raise Killed
        return step(*arguments)

    monkeypatch.setattr(transactions, "ROWS", 100)
    monkeypatch.setattr(transactions, "short_transaction", dying_at_the_second_step)
    with pytest.raises(Killed):
        service.tick("delete_question")
    assert row_counts(service.runtime)["labels"] == 141
    service.tick("delete_question")
    assert (row_counts(service.runtime)["labels"], answers(service, project, "label")) == (1, {"1/ana": "new"})


def test_a_recompute_under_way_publishes_nothing_of_a_deleted_question(service, project, monkeypatch):
    service.post_labels(project, asked("label", AT_CHANCE))
    prepare = publishing.prepare

    def deleting_meanwhile(*arguments, **options):
        service.ok("DELETE", f"{project}/questions/label")
        return prepare(*arguments, **options)

    monkeypatch.setattr(publishing, "prepare", deleting_meanwhile)
    service.tick("recompute")
    assert (service.all(f"{project}/alerts"), row_counts(service.runtime)["results"]) == ([], 0)


def test_later_webhooks_do_not_bring_a_tools_question_back(service, project):
    send(service, project, range(1, 15))
    service.ok("DELETE", f"{project}/questions/sentiment")
    send(service, project, range(15, 26))
    whole = service.create_project("whole")
    send(service, whole, range(1, 26))

    assert names(service, project) == [name for name in names(service, whole) if name != "sentiment"]
    for name in names(service, project):
        assert answers(service, project, name) == answers(service, whole, name)
    service.ok("DELETE", whole)
    service.tick("delete")
    assert '"Positive"' not in everything_stored(service.runtime)
    with service.runtime.database.read() as connection:
        stored = [each for text in connection.scalars(select(annotations.c.snapshots)) for each in snapshots.load(text)]
    assert len({question for snapshot in stored for question in snapshot.answers}) <= len(names(service, project))


@pytest.mark.parametrize("question", ["sentiment", "topics"])
def test_a_reconcile_fills_a_question_only_once_it_has_been_put_again(service, project, studio, question):
    def reconcile():
        service.ok("POST", f"{project}/sources/label-studio/reconcile")
        service.tick("reconcile", "resettle")

    connect(service, project, studio)
    send(service, project, [2])
    before = answers(service, project, question)
    service.ok("DELETE", f"{project}/questions/{question}")
    reconcile()
    assert question not in names(service, project)

    service.ok("PUT", f"{project}/questions/{question}", {})
    send(service, project, [2])
    service.tick("resettle")
    assert [] not in answers(service, project, question).values()  # what was deleted is no blank
    reconcile()
    chosen = {place: value for place, value in before.items() if value}
    assert chosen
    assert answers(service, project, question) == chosen


def test_a_tools_export_brings_a_deleted_question_back(service, project):
    files = {"export.json": (FOLDER / "label_studio" / "export.json").read_bytes()}
    upload(service, project, files)
    before = answers(service, project)
    service.ok("DELETE", f"{project}/questions/sentiment")
    assert upload(service, project, files, again=True).is_success
    assert answers(service, project) == before


def test_a_file_can_be_written_again_or_undone_after_its_question_is_deleted(service, project):
    file = "item,rater,question,label\n1,ana,x,a\n1,ana,y,b\n"
    first = upload(service, project, file, scale="nominal").json()
    service.ok("DELETE", f"{project}/questions/x")
    assert upload(service, project, file).json()["repeat"]
    assert names(service, project) == ["y"]
    service.ok("POST", f"{project}/imports/{first['id']}/undo")
    assert names(service, project) == []

    upload(service, project, file)
    service.ok("DELETE", f"{project}/questions/x")
    upload(service, project, file, again=True)
    assert answers(service, project, "x") == {"1/ana": "a"}


def test_a_question_is_not_deleted_in_the_middle_of_an_import(service, project):
    database, statuses = service.runtime.database, []
    with database.read() as connection:
        project_id = projects.get(connection, "reviews").id
    rows = "".join(f"{item},ana,a\n" for item in range(150))
    files = importer.Upload([InputFile("labels.csv", f"item,rater,label\n{rows}".encode())])

    def delete_meanwhile(written, total):
        if written < total:
            statuses.append(service.delete(f"{project}/questions/label").status_code)

    importer.store(database, project_id, files, importer.check(database, project_id, files), delete_meanwhile)
    assert (set(statuses), service.ok("GET", project)["n_labels"]) == ({409}, 150)
