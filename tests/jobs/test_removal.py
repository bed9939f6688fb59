"""Deleting a project and erasing a rater."""

import json
from contextlib import suppress
from itertools import count

import pytest

from kappawatch.jobs import registry
from kappawatch.scoring import publishing
from kappawatch.store.db import transactions
from kappawatch.store.projects import erasure
from tests.support.captures import answers, everything_stored, label_studio_bodies, row_counts
from tests.support.data import Team, from_table, oracle_alpha
from tests.support.removal import Killed, connect
from tests.support.service import Client

pytestmark = pytest.mark.both_databases

NAME, SHOWN = "zofia", "Zofia.Kowalska@example.org"


def team_with_a_poor_rater(**options):
    labels = Team(4).label(400, **{"r0": 0.0, **options})
    return [label | {"rater": NAME} if label["rater"] == "r0" else label for label in labels]


def test_a_deleted_project_is_gone_at_once_and_leaves_no_row(service, runtime, receiver, studio):
    other = service.create_project("other")
    scores = service.score(other, from_table([[30, 3], [3, 30]]))
    service.tick()
    before = row_counts(runtime)
    project = service.create_project()
    receiver.subscribe(service, project)
    connect(service, project, studio)
    service.score(project, team_with_a_poor_rater(), question="label")
    token = service.ok("POST", f"{project}/tokens", {"role": "read"})["token"]

    assert service.delete(project).status_code == 204
    assert [service.get(project).status_code, service.delete(project).status_code] == [404, 404]
    assert [row["slug"] for row in service.all("/projects")] == ["other"]
    with Client(service.address, token) as client:
        assert client.get("/projects").status_code == 401
    assert studio.hooks == {}
    service.tick()
    assert (row_counts(runtime), receiver.calls) == (before, [])
    assert service.score(other) == scores


def test_a_deletion_that_is_cut_off_again_and_again_never_touches_the_slugs_next_project(service, runtime, monkeypatch):
    project = service.create_project()
    service.score(project, from_table([[30, 3], [3, 30]]))
    service.ok("DELETE", project)
    assert service.ok("PUT", project, {})["n_labels"] == 0
    step, steps = transactions.short_transaction, count(1)

    def dying_every_second_time(database):
        if next(steps) % 2 == 0:
            raise Killed
        return step(database)

    monkeypatch.setattr(transactions, "short_transaction", dying_every_second_time)
    monkeypatch.setattr(transactions, "ROWS", 50)
    sent = {}
    while "delete" in dict(registry.due(runtime)):
        with suppress(Killed):
            service.tick("delete")
        sent[f"new-{len(sent)}/ana"] = "c"
        service.post_labels(project, [(f"new-{len(sent) - 1}", "ana", "c")])
    assert len(sent) > 5
    assert answers(service, project, "label") == sent
    assert row_counts(runtime)["labels"] == len(sent)


@pytest.mark.parametrize("others", [0.9, 0.3], ids=["their own alert", "the project's alert"])
def test_an_erased_rater_is_nowhere_and_the_scores_are_those_of_the_others(service, project, runtime, receiver, others):
    labels = team_with_a_poor_rater(kappa=others)
    receiver.subscribe(service, project)
    service.ok("PUT", f"{project}/raters/{NAME}", {"display_name": SHOWN})
    file = f"item,rater,value\nextra,{NAME},positive\n"
    assert service.post(f"{project}/imports", files={"file": (f"{NAME}_week1.csv", file)}).is_success
    service.score(project, labels)
    service.tick("deliver")
    assert NAME in json.dumps(receiver.notifications()).lower()
    receiver.subscribe(service, project)  # whose notification is still queued
    receiver.calls.clear()

    assert service.delete(f"{project}/raters/{NAME}").status_code == 204
    assert NAME not in everything_stored(runtime).lower()
    rest = [label for label in labels if label["rater"] != NAME]
    assert row_counts(runtime)["labels"] == len(rest)
    assert service.score(project)["krippendorff_alpha"]["value"] == pytest.approx(oracle_alpha(rest))
    service.tick()
    assert receiver.calls
    assert NAME not in (everything_stored(runtime) + repr(receiver.calls)).lower()
    assert [row["rater"] for row in service.all(f"{project}/raters") if row["rater"][0] != "r"] == []
    assert all(alert["kind"] == "project" for alert in service.all(f"{project}/alerts", resolved=False))


def test_no_batch_or_file_brings_them_back_until_they_are_readmitted(service, project, runtime):
    service.post_labels(project, [("1", NAME, "a")])
    other = service.create_project("other")
    assert [service.delete(f"{project}/raters/{name}").status_code for name in (NAME, NAME, "nobody")] == [
        204,
        204,
        404,
    ]
    batch = {"labels": [{"item": "1", "rater": rater, "value": "a"} for rater in (NAME, "ben")]}
    assert service.ok("POST", f"{project}/labels", batch) == {"received": 2, "stored": 1, "erased": 1}
    file = f"item,rater,value\n2,{NAME.title()},a\n2,ben,b\n"
    codebook = f'[raters]\n{NAME} = "human"\n'
    imported = service.post(f"{project}/imports", files={"file": ("all.csv", file), "codebook": ("c.toml", codebook)})
    assert imported.json()["notes"][-1] == "Labels left out because their rater has been erased: 1."
    assert service.put(f"{project}/raters/{NAME}", json={}).status_code == 409
    assert answers(service, project, "label") == {"1/ben": "a", "2/ben": "b"}
    assert NAME not in everything_stored(runtime).lower()
    assert service.ok("POST", f"{other}/labels", batch)["stored"] == 2
    service.ok("PUT", f"{project}/raters/{NAME}", {"readmit": True})
    assert service.ok("POST", f"{project}/labels", batch) == {"received": 2, "stored": 1}


@pytest.mark.parametrize("rater", ["1", "2", "3"])
def test_no_reconcile_webhook_or_export_brings_them_back(service, project, runtime, studio, rater):
    def everything_again():
        for body in label_studio_bodies().values():
            if "DELETED" not in body["action"]:
                service.ok("POST", f"{project}/webhooks/label-studio", body)
        export = json.dumps(studio.tasks)
        assert service.post(f"{project}/imports", files={"file": ("export.json", export)}).is_success
        service.ok("POST", f"{project}/sources/label-studio/reconcile")
        service.tick()

    def others_answers():
        return {
            key: value
            for key, value in answers(service, project).items()
            if key.split("/")[1] not in (rater, "ground truth")
        }

    connect(service, project, studio)
    everything_again()
    before = others_answers()
    (email,) = [row["display_name"] for row in service.all(f"{project}/raters", question="sentiment", rater=rater)]
    service.ok("DELETE", f"{project}/raters/{rater}")
    everything_again()
    assert email not in everything_stored(runtime)
    assert service.all(f"{project}/labels", rater=rater) == []
    assert others_answers() == before


def test_a_recompute_that_began_before_the_erasure_publishes_nothing(service, project, runtime, monkeypatch):
    service.post_labels(project, team_with_a_poor_rater())
    prepare = publishing.prepare

    def erase_meanwhile(*arguments):
        service.ok("DELETE", f"{project}/raters/{NAME}")
        return prepare(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(publishing, "prepare", erase_meanwhile)
        service.tick("recompute")
    assert NAME not in everything_stored(runtime)
    assert service.score(project)["n_raters"] == 3


def test_the_job_finishes_an_erasure_that_was_cut_off(service, project, runtime, monkeypatch):
    labels = team_with_a_poor_rater()
    service.score(project, labels)
    with monkeypatch.context() as patch:
        patch.setattr(erasure, "finish", lambda *_: None)
        service.ok("DELETE", f"{project}/raters/{NAME}")
    assert service.score(project)["n_raters"] == 3
    assert NAME not in everything_stored(runtime)
    service.tick()
    assert service.ok("GET", project)["n_labels"] == sum(label["rater"] != NAME for label in labels)
    assert len(service.all(f"{project}/raters")) == 3
    assert registry.due(runtime) == []


@pytest.mark.parametrize("name", ["45", "Most"])
def test_alerts_about_others_keep_their_text_even_if_it_holds_the_name_as_a_word(service, project, name):
    service.score(project, [*from_table([[60, 5], [45, 30]], raters=("1", "2")), ("alone", name, "a")])
    (before,) = service.all(f"{project}/alerts")
    assert before["message"].startswith("Rater 1 and Rater 2 agree") and f" {name} " in before["message"]
    service.ok("DELETE", f"{project}/raters/{name}")
    assert service.all(f"{project}/alerts") == [before]
