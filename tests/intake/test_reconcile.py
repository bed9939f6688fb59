"""Connecting and reconciling, against stand-ins for the tools."""

from copy import deepcopy
from datetime import timedelta

import pytest

from kappawatch.connectors import tool_api
from kappawatch.domain import clock
from kappawatch.jobs import registry
from kappawatch.store import service_facts
from kappawatch.store.projects import faults, projects, questions, raters
from tests.support.captures import answers, everything_stored, label_studio_bodies
from tests.support.service import Client
from tests.support.tools import ArgillaStandIn, LabelStudioStandIn

PROJECT = "/projects/reviews"
STUDIO = f"{PROJECT}/sources/label-studio"


@pytest.fixture(autouse=True)
def served_here(service):
    with service.runtime.database.write() as connection:
        service_facts.put(connection, "served_on", service.address)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that calls would have waited before trying again."""
    waits = []
    monkeypatch.setattr(tool_api, "sleep", waits.append)
    return waits


@pytest.fixture
def studio():
    studio = LabelStudioStandIn()
    yield studio
    studio.stop()


@pytest.fixture
def argilla():
    argilla = ArgillaStandIn()
    yield argilla
    argilla.stop()


def connect(service, studio, **options):
    return service.put(STUDIO, json={"url": f"{studio.url}/projects/1/data?tab=2", "token": studio.TOKEN, **options})


@pytest.fixture
def backfilled(service, studio):
    """The labels after connecting."""
    assert connect(service, studio).is_success
    service.tick("reconcile")
    return answers(service, PROJECT)


def reconcile(service, source=STUDIO):
    """Returns the source afterwards."""
    service.ok("POST", f"{source}/reconcile")
    service.tick("reconcile")
    return service.all(f"{PROJECT}/sources")[0]


def stored(service, function, *arguments):
    with service.runtime.database.read() as connection:
        return function(connection, projects.get(connection, "reviews").id, *arguments)


def on_page(number, act):
    return lambda _, url: act() if url.params.get("page") == str(number) else None


@pytest.mark.both_databases
@pytest.mark.parametrize("token", [LabelStudioStandIn.TOKEN, LabelStudioStandIn.PERSONAL_TOKEN])
def test_connecting_creates_the_project_and_its_webhook_and_backfills(service, studio, token):
    reply = connect(service, studio, token=token, text_field="text")
    assert reply.json()["event_arrived"] is True
    assert service.ok("GET", PROJECT)["title"] == "Product reviews"
    service.tick("reconcile")
    assert len(answers(service, PROJECT)) == 16  # 15 by people, and one ground truth
    label = service.all(f"{PROJECT}/labels", item="4")[0]
    assert label["item_url"] == f"{studio.url}/projects/1/data?task=4"
    assert label["item_text"] == next(task["data"]["text"] for task in studio.tasks if task["id"] == 4)
    assert {rater.name: rater.shown for rater in stored(service, raters.of_project)}["2"] == "ada@example.com"
    (source,) = service.all(f"{PROJECT}/sources")
    assert source["last_event_at"] and source["last_reconcile_at"] and source["last_error"] is None
    assert source["tasks_read"] == source["tasks_total"] == len(studio.tasks)
    ingest_token = studio.hooks[1]["headers"]["Authorization"].split()[1]
    seen = everything_stored(service.runtime) + reply.text + str(source)
    assert token not in seen and ingest_token not in seen
    with Client(service.address, ingest_token) as client:
        assert client.get(f"{PROJECT}/labels").status_code == 403


def test_a_backfill_is_an_import_that_the_next_reconcile_completes(service, studio):
    connect(service, studio)
    studio.intercept = on_page(2, lambda: (500, {}))
    service.tick("reconcile")
    (backfill,) = service.all(f"{PROJECT}/imports")
    assert backfill["finished_at"] is None
    assert service.ok("GET", PROJECT)["stale"]
    studio.intercept = lambda *_: None
    reconcile(service)
    (backfill,) = service.all(f"{PROJECT}/imports")
    assert (backfill["state"], backfill["written"]) == ("finished", len(studio.tasks))
    assert len(answers(service, PROJECT)) == 16


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"token": "wrong-token"}, "personal access token"),
        ({"token": "wrong.personal.token"}, "personal access token"),
        ({"token": "wrong\ntoken"}, "no token has"),
        ({"remote_id": 2}, "has no project 2"),
        ({"remote_id": "../users"}, "the number in its address"),
        ({"url": "localhost:8080"}, "must look like"),
        ({"url": None}, "Send `url` and `token`"),
    ],
)
def test_a_failed_connection_says_why_and_creates_nothing(service, studio, options, advice):
    reply = connect(service, studio, **options)
    assert reply.status_code == 422
    assert advice in reply.json()["detail"]
    assert "wrong" not in reply.text
    assert service.get(PROJECT).status_code == 404


def test_a_refused_private_address_names_the_setting_and_leaves_no_token(service, studio):
    refusal = 403, {"detail": "URL resolves to a reserved network address"}
    studio.intercept = lambda _, url: refusal if url.path == "/api/webhooks/" else None
    assert "SSRF_PROTECTION_ENABLED=false" in connect(service, studio).json()["detail"]
    assert service.all(f"{PROJECT}/tokens") == service.all(f"{PROJECT}/sources") == []
    assert connect(service, studio, webhook=False).json()["event_arrived"] is None


def test_connecting_says_so_if_no_event_arrives(service, studio, monkeypatch):
    monkeypatch.setattr("kappawatch.intake.connections._EVENT_SECONDS", 0.1)
    studio.intercept = lambda method, _: (200, {}) if method == "PATCH" else None
    assert connect(service, studio).json()["event_arrived"] is False


def test_connecting_again_replaces_the_webhook_and_disconnecting_removes_it(service, studio, backfilled):
    assert connect(service, studio).json()["event_arrived"] is True
    assert (list(studio.hooks), len(service.all(f"{PROJECT}/tokens"))) == ([2], 1)
    service.ok("DELETE", STUDIO)
    assert (studio.hooks, service.all(f"{PROJECT}/tokens"), service.all(f"{PROJECT}/sources")) == ({}, [], [])
    assert answers(service, PROJECT) == backfilled


@pytest.mark.both_databases
def test_reconciling_catches_up_on_what_sent_no_event(service, studio, backfilled):
    tasks = {task["id"]: task for task in studio.tasks}
    studio.tasks.remove(tasks[7])
    tasks[4]["annotations"].clear()
    edited = next(each for each in tasks[6]["annotations"] if each["completed_by"] == 2)
    edited["result"][0]["value"]["choices"] = ["Neutral"]
    edited["updated_at"] = "2026-12-31T22:50:00Z"
    tasks[6]["predictions"] = [{**edited, "id": 1, "model_version": "2"}]
    for annotation in tasks[1]["annotations"]:
        annotation["ground_truth"] = False
    assert reconcile(service)["last_error"] is None
    kept = {place: value for place, value in backfilled.items() if place not in ("7/2", "7/3", "4/4", "1/ground truth")}
    assert answers(service, PROJECT) == kept | {"6/2": "Neutral", "6/model:2": "Neutral"}
    assert [rater.name for rater in stored(service, raters.of_project) if rater.role == "model"] == ["model:2"]


def test_a_reconcile_without_news_changes_nothing_and_is_not_due_again_at_once(service, studio, backfilled):
    revision = stored(service, projects.find_by_id).revision
    reconcile(service)
    assert stored(service, projects.find_by_id).revision == revision
    assert "reconcile" not in dict(registry.due(service.runtime))


def test_a_slow_tool_is_asked_only_for_changes_between_full_listings(service, studio, backfilled, advance):
    studio.intercept = on_page(1, lambda: advance(seconds=10))
    reconcile(service)
    studio.intercept = lambda *_: None
    studio.tasks.pop()
    for wait, is_full in ((timedelta(seconds=31), False), (timedelta(minutes=5), True)):
        advance(seconds=wait.seconds)
        studio.calls.clear()
        service.tick("reconcile")
        assert {"updated_at" in url.params["query"] for url in studio.calls if "page" in url.params} == {not is_full}
        assert (answers(service, PROJECT) == backfilled) is not is_full


@pytest.mark.parametrize(
    "reply",
    [
        (500, {}),
        (404, {}),
        (302, {}),
        (200, b"<html>"),
        (200, {"total": 8, "tasks": []}),
        (200, {"total": 8, "tasks": [{"id": 6}, {"id": 7}]}),
    ],
)
@pytest.mark.parametrize("page", [1, 2])
def test_a_failed_or_partial_listing_deletes_nothing(service, studio, backfilled, page, reply):
    studio.tasks.clear() if page == 1 else studio.tasks.pop()
    studio.intercept = on_page(page, lambda: reply)
    assert reconcile(service)["last_error"]
    assert answers(service, PROJECT) == backfilled


@pytest.mark.both_databases
@pytest.mark.parametrize("status", [429, 500, 502, 503, 504, None])
def test_a_page_that_fails_for_a_moment_is_asked_for_again(service, studio, waits, status):
    connect(service, studio)
    failures = iter([(status, {})] * 2)
    studio.intercept = on_page(2, lambda: next(failures, None))
    assert reconcile(service)["last_error"] is None
    assert len(answers(service, PROJECT)) == 16
    assert [url.params["page"] for url in studio.calls if "page" in url.params] == ["1", "2", "2", "2", "3"]
    assert waits == [1, 2]


@pytest.mark.parametrize("path", ["/api/token/refresh/", "/api/projects/1/", "/api/users/"])
def test_the_calls_around_a_listing_are_tried_again_too(service, studio, path):
    connect(service, studio, token=studio.PERSONAL_TOKEN)
    failures = iter([(502, {})])
    studio.intercept = lambda _, url: next(failures, None) if url.path == path else None
    assert reconcile(service)["last_error"] is None


def test_argillas_page_is_asked_for_again_as_late_as_it_asks(service, argilla, waits):
    source = f"{PROJECT}/sources/argilla"
    service.ok("PUT", source, {"url": f"{argilla.url}/dataset/{argilla.dataset['id']}", "token": argilla.TOKEN})
    failures = iter([(429, {}, {"Retry-After": "7"})])
    argilla.intercept = lambda _, url: next(failures, None) if url.params.get("offset") == "1" else None
    assert reconcile(service, source)["last_error"] is None
    assert (len(answers(service, PROJECT)), waits) == (4, [7])


@pytest.mark.parametrize(("status", "waited"), [(502, [1, 2, 4, 8]), (400, []), (401, [])])
def test_a_lasting_failure_ends_the_listing(service, studio, backfilled, waits, status, waited):
    studio.intercept = on_page(2, lambda: (status, {}))
    assert str(status) in reconcile(service)["last_error"]
    assert waits == waited


def test_a_long_retry_after_puts_off_the_next_reconcile(service, studio, backfilled, waits, advance):
    studio.intercept = on_page(2, lambda: (429, {}, {"Retry-After": "1800"}))
    assert "429" in reconcile(service)["last_error"]
    assert waits == []
    advance(minutes=29)
    assert "reconcile" not in dict(registry.due(service.runtime))
    advance(minutes=2)
    assert "reconcile" in dict(registry.due(service.runtime))


def test_connecting_reports_a_failure_at_once(service, studio, waits):
    studio.intercept = lambda *_: (502, {})
    assert "502" in connect(service, studio).json()["detail"]
    assert waits == []


@pytest.mark.both_databases
def test_a_project_that_gains_tasks_during_a_listing_is_listed_whole(service, studio, backfilled):
    def add_task(_, url):
        if "page" in url.params:
            studio.tasks.append(studio.tasks[0] | {"id": 100 + len(studio.calls), "annotations": []})

    studio.tasks = [task for task in studio.tasks if task["id"] != 4]
    studio.intercept = add_task
    for _ in range(3):
        assert reconcile(service)["last_error"] is None
    assert stored(service, faults.of_project, clock.now()) == []
    assert set(answers(service, PROJECT)) == set(backfilled) - {"4/4"}


@pytest.mark.both_databases
def test_reconciling_updates_the_config_after_a_webhook_and_its_replay_does_not_undo_that(service, studio, backfilled):
    webhook = label_studio_bodies()[31]
    service.ok("POST", f"{PROJECT}/webhooks/label-studio", webhook)
    studio.project["label_config"] = studio.project["label_config"].replace("Neutral", "Mixed")
    reconcile(service)
    service.ok("POST", f"{PROJECT}/webhooks/label-studio", webhook)
    assert stored(service, questions.of_project)["sentiment"].declaration.categories[1] == "Mixed"

    newer = deepcopy(webhook)
    newer["project"]["updated_at"] = clock.now().isoformat()
    service.ok("POST", f"{PROJECT}/webhooks/label-studio", newer)
    assert stored(service, questions.of_project)["sentiment"].declaration.categories[1] == "Neutral"


def test_a_shifting_listing_deletes_nothing(service, studio, backfilled):
    first = studio.tasks[0]
    studio.intercept = on_page(2, lambda: studio.tasks.remove(first))
    assert "changed while it was read" in reconcile(service)["last_error"]
    assert answers(service, PROJECT) == backfilled


def test_a_task_that_a_listing_leaves_out_is_deleted_only_if_the_tool_says_it_is_gone(service, studio, backfilled):
    studio.intercept = on_page(1, lambda: (200, {"total": 0, "tasks": []}))
    reconcile(service)
    assert answers(service, PROJECT) == backfilled


def test_a_listing_undoes_no_webhook_that_overtook_it(service, studio, backfilled):
    bodies = label_studio_bodies()
    bodies[9]["annotation"].update(id=99, completed_by=7, updated_by=7)

    def overtake():
        with Client(service.address) as client:
            for number in (9, 27):
                client.ok("POST", f"{PROJECT}/webhooks/label-studio", bodies[number])

    studio.intercept = on_page(1, overtake)
    reconcile(service)
    assert set(answers(service, PROJECT)) == set(backfilled) - {"6/2", "6/3"} | {"2/7"}
    studio.intercept = lambda *_: None
    reconcile(service)  # a listing that begins later has the last word
    assert answers(service, PROJECT) == backfilled


def test_a_deleted_project_keeps_its_labels_and_becomes_a_fault(service, studio, backfilled):
    project, studio.project = studio.project, None
    for failures in (1, 2, 3):
        assert stored(service, faults.of_project, clock.now()) == []
        source = reconcile(service)
        assert (source["failures"], "no longer has the project" in source["last_error"]) == (failures, True)
    assert len(stored(service, faults.of_project, clock.now())) == 1
    assert answers(service, PROJECT) == backfilled
    studio.project = project
    assert reconcile(service)["failures"] == 0
    assert stored(service, faults.of_project, clock.now()) == []


def test_a_project_deleted_during_the_listing_keeps_its_labels(service, studio, backfilled):
    def delete_project():
        studio.project = None
        return 200, {"total": 0, "tasks": []}

    studio.intercept = on_page(1, delete_project)
    assert "no longer has the project" in reconcile(service)["last_error"]
    assert answers(service, PROJECT) == backfilled


def test_a_new_installation_at_the_same_address_is_not_taken_for_the_old(service, studio, backfilled):
    studio.project["created_at"] = "2026-12-31T23:00:00Z"
    studio.tasks.clear()
    assert "no longer has the project" in reconcile(service)["last_error"]
    assert answers(service, PROJECT) == backfilled
    assert connect(service, studio).status_code == 409
    service.ok("DELETE", STUDIO)
    assert "older than the project" in connect(service, studio).json()["detail"]


@pytest.mark.both_databases
def test_argilla_is_connected_backfilled_and_reconciled(service, argilla):
    source = f"{PROJECT}/sources/argilla"
    url = f"{argilla.url}/dataset/{argilla.dataset['id']}/annotation-mode"
    assert service.ok("PUT", source, {"url": url, "token": argilla.TOKEN})["event_arrived"] is True

    def by_name():
        shown = {rater.name: rater.shown for rater in stored(service, raters.of_project)}
        labels = service.all(f"{PROJECT}/labels", question="sentiment")
        return {f"{label['item']}/{shown[label['rater']]}": label["value"] for label in labels}

    service.tick("reconcile")
    assert by_name() == {
        "review-1/ada": "positive",
        "review-1/ben": "neutral",
        "review-1/model:model-v1": "positive",
        "review-2/ada": "negative",
    }
    argilla.records.pop()
    del argilla.records[0]["responses"][0]  # as when its user is deleted
    argilla.records[0]["suggestions"][0].update(agent="model-v2", value="neutral")
    assert reconcile(service, source)["last_error"] is None
    assert by_name() == {"review-1/ben": "neutral", "review-1/model:model-v2": "neutral"}
    service.ok("DELETE", source)
    assert argilla.hooks == {}


def test_the_command_connects_and_backfills(service, studio, processes, database_url):
    processes.set(database_url=database_url, tool_token=studio.TOKEN)
    for task in studio.tasks:
        task["meta"] = {"batch": 7}
    fields = "--attribute", "batch", "--attribute", "bacth"
    done = processes.run("connect", "label-studio", studio.url, "--remote-id", 1, "--project", "reviews", *fields)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Warning") == done.stdout.count('"bacth"') == 1
    assert "A test event arrived" in done.stdout
    assert "stars: ordinal" in done.stdout
    assert f"{len(studio.tasks)}/{len(studio.tasks)}" in done.stderr
    assert len(answers(service, PROJECT)) == 16  # 15 by people, and one ground truth


def test_named_fields_become_attributes_also_when_they_are_named_later(service, studio, argilla):
    for task in studio.tasks:
        task["data"] |= {"language": "ja", "secret": "kept out", "tags": ["a"]}
        task["meta"] = {"batch": 7}
    connect(service, studio, attribute_fields=["language", "tags", "absent"]).raise_for_status()
    service.tick("reconcile")
    assert [*{str(label["item_attributes"]) for label in service.all(f"{PROJECT}/labels")}] == ["{'language': 'ja'}"]
    assert service.ok("PUT", STUDIO, {"attribute_fields": ["meta.batch"]})["url"] == studio.url
    service.tick("recompute", "reconcile")
    assert service.all(f"{PROJECT}/labels")[0]["item_attributes"] == {"language": "ja", "meta.batch": "7"}
    assert service.ok("GET", PROJECT)["stale"]

    for record in argilla.records:
        record["metadata"] = {"source": "web"}
    source = {"url": f"{argilla.url}/dataset/{argilla.dataset['id']}", "token": argilla.TOKEN}
    service.ok("PUT", "/projects/other/sources/argilla", source | {"attribute_fields": ["source"]})
    service.tick("reconcile")
    assert service.all("/projects/other/labels")[0]["item_attributes"] == {"source": "web"}
