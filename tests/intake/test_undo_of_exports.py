"""Undoing the import of a labeling tool's export."""

from copy import deepcopy

import pytest

from kappawatch.store.tools import annotations
from tests.support.captures import FOLDER, everything_stored, row_counts
from tests.support.studio_project import PROJECT, StudioProject
from tests.support.uploads import counts, imported, rows, undo

pytestmark = pytest.mark.both_databases


@pytest.fixture
def studio(service, project):
    studio = StudioProject(service)
    yield studio
    studio.stop()


def send(studio, kind="json", **options):
    return imported(studio.service, PROJECT, dict([studio.export(kind)]), **options)


@pytest.mark.parametrize("name", ["export.json", "export.csv"])
def test_a_real_export_goes_without_a_trace_and_imports_again(service, runtime, project, name):
    before, files = row_counts(runtime), {name: (FOLDER / "label_studio" / name).read_bytes()}
    rehearsed = imported(service, project, files, dry_run=True)
    assert row_counts(runtime) == before
    reply = imported(service, project, files)
    n_labels = service.ok("GET", project)["n_labels"]
    assert counts(reply) == counts(rehearsed) == (n_labels, 0, 0)
    assert counts(imported(service, project, files)) == (0, 0, n_labels)
    assert undo(service, project, reply)["removed"] == n_labels
    assert row_counts(runtime) == before | {"imports": 1, "config_histories": 1}
    assert counts(imported(service, project, files)) == (n_labels, 0, 0)


@pytest.mark.parametrize("first_undone", [0, 1])
def test_two_exports_are_undone_in_any_order(studio, service, runtime, first_undone):
    edited = studio.annotate(1, 1, tone="Pos")
    studio.annotate(1, 2, tone="Pos")
    replies = [send(studio)]
    studio.edit(edited, 1, tone="Neg")
    studio.annotate(2, 3, tone="Neg")
    replies.append(send(studio))
    assert counts(replies[1]) == (1, 1, 1)
    undo(service, PROJECT, replies[first_undone])
    left = [{"1/1": "Neg", "1/2": "Pos", "2/3": "Neg"}, {"1/1": "Pos", "1/2": "Pos"}][first_undone]
    assert studio.labels("tone") == left
    undo(service, PROJECT, replies[1 - first_undone])
    assert {
        row_counts(runtime)[name] for name in ("labels", "annotations", "tasks", "items", "raters", "questions")
    } == {0}


@pytest.mark.parametrize("way", ["webhook", "listing"])
def test_what_the_tool_itself_has_sent_since_stays(studio, service, way):
    studio.annotate(1, 1, tone="Pos", topics="a b")
    real = deepcopy(studio.tasks), list(studio.webhooks)
    studio.annotate(2, 2, tone="Neg", topics="a")
    reply = send(studio)
    studio.tasks, studio.webhooks = real
    studio.deliver(way)
    undo(service, PROJECT, reply)
    assert (studio.labels("tone"), studio.labels("topics")) == ({"1/1": "Pos"}, {"1/1": ["a", "b"]})
    assert {each["name"]: each["scale"] for each in service.all(f"{PROJECT}/questions")}["topics"] == "multilabel"


def test_a_label_that_repeated_the_export_stays(studio, service):
    studio.annotate(1, 1, tone="Pos")
    reply = send(studio)
    service.post_labels(PROJECT, [{"item": "1", "rater": "1", "question": "tone", "value": "Pos"}])
    undo(service, PROJECT, reply)
    assert studio.labels("tone") == {"1/1": "Pos"}


def test_a_task_whose_id_the_export_took_comes_back(studio, service):
    studio.annotate(1, 1, tone="Pos")
    studio.deliver("webhook")
    studio.tasks = []
    studio.annotate(1, 2, tone="Neg")
    reply = send(studio)
    assert studio.labels("tone") == {"1/2": "Neg"}
    undo(service, PROJECT, reply)
    assert studio.labels("tone") == {"1/1": "Pos"}


def test_a_rename_that_the_export_brought_is_taken_back(studio, service):
    annotation = studio.annotate(1, 1, tone="Pos")
    send(studio)
    studio.edit(annotation, 2, tone="Pos")
    send(studio)
    studio.rename("Pos", "Good")
    reply = send(studio)
    assert studio.labels("tone") == {"1/1": "Good"}
    undo(service, PROJECT, reply)
    assert (studio.labels("tone"), studio.labels("tone", corrections=True)) == ({"1/1": "Pos"}, {})


def test_the_scale_that_an_export_suggested_is_taken_back(studio, service):
    service.post_labels(PROJECT, [{"item": "x", "rater": "ann", "question": "topics", "value": "a"}])
    studio.annotate(1, 1, topics="a b")
    reply = send(studio)
    assert [(each["field"], each["after"]) for each in reply["declarations"]] == [("scale", "multilabel")]
    assert undo(service, PROJECT, reply)["declarations"] == ["topics"]
    assert service.all(f"{PROJECT}/questions")[0]["scale"] is None


def test_an_export_tells_of_replaced_and_missing_labels(studio, service):
    for task in (1, 2, 3):
        studio.annotate(task, 1, tone="Pos")
    send(studio)
    imported(service, PROJECT, rows("1,1,Neg"), question="tone")
    assert send(studio)["replaced"] == 1
    del studio.tasks[2]
    assert send(studio)["missing"] == 1
    removal = send(studio, remove_missing=True)
    assert studio.labels("tone") == {"1/1": "Neg", "2/1": "Pos"}
    undo(service, PROJECT, removal)
    assert studio.labels("tone") == {"1/1": "Neg", "2/1": "Pos", "3/1": "Pos"}


def test_a_repeated_export_is_tried_again_only_once_a_label_has_changed(studio, service, monkeypatch):
    edited = studio.annotate(1, 1, tone="Pos")
    studio.annotate(1, 2, tone="Pos")
    export = dict([studio.export("json")])
    imported(service, PROJECT, export)
    with monkeypatch.context() as patched:
        patched.delattr(annotations, "apply")
        repeat = imported(service, PROJECT, export)
    assert (repeat["repeat"], counts(repeat), repeat["replaced"]) == (True, (0, 0, 2), 0)
    studio.edit(edited, 1, tone="Neg")
    send(studio)
    assert imported(service, PROJECT, export)["replaced"] == 1


def test_an_erased_raters_annotations_stay_gone(studio, service, runtime):
    user = {"id": 7, "email": "zofia@example.org"}
    annotation = studio.annotate(1, 7, {"completed_by": user}, tone="Pos")
    studio.annotate(1, 2, tone="Pos")
    send(studio)
    studio.edit(annotation, 7, tone="Neg")
    reply = send(studio)
    assert "zofia" in everything_stored(runtime)
    service.ok("DELETE", f"{PROJECT}/raters/7")
    assert "zofia" not in everything_stored(runtime)
    undo(service, PROJECT, reply)
    assert studio.labels("tone") == {"1/2": "Pos"}


def test_a_connected_tools_first_listing_cannot_be_undone(studio, service):
    studio.annotate(1, 1, tone="Pos")
    studio.deliver("listing")
    (record,) = service.all(f"{PROJECT}/imports")
    refused = service.post(f"{PROJECT}/imports/{record['id']}/undo")
    assert (refused.status_code, "connected tool" in refused.text) == (409, True)
