import itertools
import json
import random
from copy import deepcopy

import pytest

from kappawatch.connectors.label_studio import exports
from kappawatch.domain import clock
from kappawatch.store.projects import faults, projects, questions, raters
from kappawatch.store.tools import annotations
from tests.support.captures import answers, captured, everything_stored, label_studio_bodies, table

BODIES = label_studio_bodies()
# Worked out from the steps that were recorded. User 1 changed 1/3 to Negative, and made 9/1 from a prediction.
AFTER_32 = table(Positive="1/2 1/3 3/3", Neutral="1/4", Negative="2/2 2/3 4/4", Mixed="3/2")
GOLD = {"1/ground truth": "Neutral"}


@pytest.fixture
def send(service, project):
    """Takes bodies, or the numbers of captured ones."""

    def send(*events):
        for event in events:
            service.ok("POST", f"{project}/webhooks/label-studio", BODIES[event] if isinstance(event, int) else event)

    return send


@pytest.fixture
def stored(service, project):
    """Calls a function of the store on the project."""

    def call(function, *arguments):
        with service.runtime.database.write() as connection:
            return function(connection, projects.get(connection, "reviews").id, *arguments)

    return call


def edited(number, second, by, *, choices=(), **fields):
    """A later snapshot of a captured annotation. `choices` maps controls to new values, or to None for none."""
    body = deepcopy(BODIES[number])
    body["action"] = "ANNOTATION_UPDATED"
    annotation = body["annotation"]
    annotation.update(updated_at=f"2026-12-31T22:50:{second:02}Z", updated_by=by, **fields)
    for name, value in dict(choices).items():
        annotation["result"] = [part for part in annotation["result"] if part["from_name"] != name]
        annotation["result"] += [{"from_name": name, "value": {"choices": [value]}}] if value else []
    return body


def on_task(created, annotation_id, value, user=2):
    """An annotation on the task that a captured TASKS_CREATED announced."""
    body = edited(9, 0, user, choices={"sentiment": value}, id=annotation_id, completed_by=user, task=5205)
    body["annotation"]["created_at"] = body["annotation"]["updated_at"]
    return body | {"task": BODIES[created]["tasks"][0]}


def reconfigured(old, new, minute=55):
    body = deepcopy(BODIES[31])
    body["project"]["label_config"] = body["project"]["label_config"].replace(old, new)
    body["project"]["updated_at"] = f"2026-12-31T22:{minute}:00Z"
    return body


def corrections(service, project):
    found = service.all(f"{project}/labels", corrections=True)
    return {(label["question"], label["rater"], label["entered_by"], str(label["value"])) for label in found}


def unscored(service, project):
    return {label["question"] for label in service.all(f"{project}/labels") if label["unscored"]}


def current(service, project):
    fields = "question", "item", "rater", "value", "labeled_at", "entered_by", "unscored"
    return sorted(repr([label[field] for field in fields]) for label in service.all(f"{project}/labels"))


@pytest.mark.both_databases
def test_the_captured_requests_leave_the_recorded_labels(service, project, send):
    send(*range(1, 33))
    assert answers(service, project) == AFTER_32 | GOLD
    assert answers(service, project, "topics", rater="4") == {"1/4": ["quality"], "3/4": [], "4/4": []}
    assert "1/2" not in answers(service, project, "stars")  # the last edit left only the sentiment


@pytest.mark.both_databases
@pytest.mark.parametrize("seed", range(2))
def test_repeats_and_any_order_give_the_same_labels(service, project, send, seed):
    in_order = service.create_project("in-order")
    for number in range(1, 33):
        service.ok("POST", f"{in_order}/webhooks/label-studio", BODIES[number])
    numbers = [*range(1, 33)] * 2
    random.Random(seed).shuffle(numbers)
    send(*(numbers if seed else range(32, 0, -1)))
    assert answers(service, project) == AFTER_32 | GOLD
    assert current(service, project) == current(service, in_order)
    assert corrections(service, project) == corrections(service, in_order)


def test_a_repeat_leaves_the_revision_as_it_was(send, stored):
    send(*range(1, 32))
    before = stored(projects.find_by_id).revision
    send(*range(1, 32))
    assert stored(projects.find_by_id).revision == before


def test_questions_come_from_the_config(service, project, send, stored):
    send(38)
    declared = {name: each.declaration for name, each in stored(questions.of_project).items() if not each.unsupported}
    assert {name: (each.scale, each.categories) for name, each in declared.items()} == {
        "sentiment": ("nominal", ["Positive", "Neutral", "Negative"]),
        "topics": ("multilabel", ["Price", "Delivery", "quality"]),
        "stars": ("ordinal", [1, 2, 3, 4, 5]),
        "count": ("interval", None),
        "category": ("multilabel", ["Home", "Home>Kitchen", "Home>Garden", "Office"]),
        "entities": ("spans", ["Product", "Place"]),
        "boxes": ("boxes", ["Item", "Box"]),
    }
    values = {label["question"]: label["value"] for label in service.all(f"{project}/labels")}
    assert [len(values[name]) for name in ("entities", "boxes")] == [1, 1]
    categorical = [values[name] for name in declared if name not in ("entities", "boxes")]
    assert categorical == ["Neutral", ["Price", "quality"], 4, 2.5, ["Home>Kitchen"]]


def test_what_cannot_be_scored_is_kept_until_a_config_allows_it(service, project, send):
    send(2, 13)
    assert unscored(service, project) == {"certainty", "note", "no_such_control", "sentiment"}
    assert answers(service, project, "entities")["1/2"][0]["label"] == "Product"
    added = '<Choice value="Mixed"/></Choices><Choices name="no_such_control" toName="text"><Choice value="x"/>'
    send(reconfigured('<Choice value="Negative"/>', f'<Choice value="Negative"/>{added}'), 13)  # 13 has the old config
    assert unscored(service, project) == {"certainty", "note"}


def test_a_declaration_makes_an_unknown_control_scored_for_good(service, project, send):
    send(13)
    service.ok("PUT", f"{project}/questions/no_such_control", {"scale": "nominal"})
    send(edited(13, 1, by=2))
    assert unscored(service, project) == {"sentiment"}


def test_a_declaration_made_by_hand_outlasts_the_config(service, project, send, stored):
    send(2)
    order = ["Negative", "Neutral", "Positive"]
    service.ok("PUT", f"{project}/questions/sentiment", {"scale": "ordinal", "categories": order})
    service.ok("PUT", f"{project}/questions/stars", {"scale": "interval"})
    send(3, reconfigured('maxRating="5"', 'maxRating="7"'))
    known = stored(questions.of_project)
    assert (known["sentiment"].declaration.scale, known["sentiment"].declaration.categories) == ("ordinal", order)
    assert (known["stars"].declaration.scale, known["stars"].declaration.categories) == ("interval", [*range(1, 8)])


def test_a_correction_is_kept_beside_the_original_and_only_for_what_it_changed(service, project, send):
    send(3, edited(3, 1, by=1, choices={"sentiment": "Negative"}))
    assert answers(service, project) == {"1/3": "Positive"}
    assert corrections(service, project) == {("sentiment", "3", "1", "Negative")}


def test_a_correction_does_not_become_the_authors_when_they_save_it_unchanged(service, project, send):
    corrected = {"sentiment": "Negative"}
    send(3, edited(3, 1, 1, choices=corrected), edited(3, 2, 3, choices=corrected | {"topics": "Price"}))
    assert (answers(service, project), answers(service, project, "topics")) == ({"1/3": "Positive"}, {"1/3": ["Price"]})
    send(edited(3, 3, 3, choices={"sentiment": "Neutral"}))
    assert (answers(service, project), corrections(service, project)) == ({"1/3": "Neutral"}, set())


def test_a_correction_counts_only_until_the_original_is_seen(service, project, send):
    send(6)
    assert answers(service, project) == {"1/3": "Negative"}
    send(3)
    assert answers(service, project) == {"1/3": "Positive"}


@pytest.mark.parametrize("blank", [7, 12])
def test_what_a_reviewer_fills_in_is_not_the_authors_answer(service, project, send, blank):
    send(blank, edited(blank, 1, by=1, choices={"sentiment": "Neutral"}, was_cancelled=False))
    assert answers(service, project) == {}
    assert [value for question, *_, value in corrections(service, project) if question == "sentiment"] == ["Neutral"]


def test_a_reviewer_cannot_take_an_answer_away_but_its_author_can(service, project, send):
    send(9, edited(9, 1, by=1, choices={"sentiment": None}))
    assert answers(service, project) == {"2/2": "Negative"}
    send(21, edited(21, 1, by=2, was_cancelled=True))
    assert answers(service, project) == {"2/2": "Negative"}


def test_ground_truth_stays_its_authors_label_and_names_them(service, project, send, stored):
    send(2, 4, 5, 15)
    assert answers(service, project) == {"1/2": "Neutral", "1/4": "Neutral", "1/ground truth": "Neutral"}
    assert corrections(service, project) == set()
    assert [rater.name for rater in stored(raters.of_project) if rater.role == "gold"] == ["ground truth"]
    send(16)
    assert {label["entered_by"] for label in service.all(f"{project}/labels", rater="ground truth")} == {"4"}
    send(edited(16, 1, by=1, ground_truth=False))  # the first lost its mark when the second got it
    assert answers(service, project, rater="ground truth") == {}


def test_only_an_annotation_that_someone_looked_at_is_a_humans(service, project, send):
    copy = BODIES[18]["annotation"][0]
    marked = {**copy, "updated_by": 1, "updated_at": "2026-12-31T22:50:00Z"}
    send(18, {"action": "ANNOTATION_UPDATED", "annotation": marked})
    assert answers(service, project) == {}
    accepted = deepcopy(BODIES[9])
    accepted["annotation"]["parent_prediction"] = 1
    send(accepted)
    assert answers(service, project) == {"2/2": "Negative"}


def test_deleting_the_newer_annotation_brings_the_older_back(service, project, send):
    send(9, 10)
    assert answers(service, project) == {"2/2": "Neutral"}
    send(26, 10)
    assert answers(service, project) == {"2/2": "Negative"}


@pytest.mark.both_databases
def test_a_reused_task_id_loses_nothing_in_any_order(service):
    old, new = [BODIES[35], on_task(35, 90, "Negative", user=3)], [BODIES[37], on_task(37, 91, "Positive")]
    for number, order in enumerate(itertools.permutations([old, [BODIES[36]], new])):
        project = service.create_project(f"order-{number}")
        for body in itertools.chain(*order):
            service.ok("POST", f"{project}/webhooks/label-studio", body)
        assert answers(service, project) == {"5205/2": "Positive"}, number


@pytest.mark.parametrize("first_delete", [[36, 36], []], ids=["repeated", "lost"])
def test_the_second_bearer_of_an_id_can_be_deleted_too(service, project, send, advance, first_delete):
    send(35, on_task(35, 90, "Negative", user=3), *first_delete, 37, on_task(37, 91, "Positive"))
    assert answers(service, project) == {"5205/2": "Positive"}
    advance(minutes=2)
    send(36)
    assert answers(service, project) == {}


def reinstalled(number):
    return json.loads(json.dumps(BODIES[number]).replace("2026-12-31T22", "2026-12-31T23"))


@pytest.mark.both_databases
@pytest.mark.parametrize("disconnected", [False, True])
def test_a_new_installation_replaces_and_deletes_nothing(service, project, send, stored, disconnected):
    send(*range(1, 26))
    before = current(service, project)
    if disconnected:
        service.ok("DELETE", f"{project}/sources/label-studio")
    send(reinstalled(31))
    for number in (1, 2, 26, 29):
        assert service.post(f"{project}/webhooks/label-studio", json=reinstalled(number)).status_code == 422
    assert current(service, project) == before
    assert ["new installation" in fault.message for fault in stored(faults.of_project, clock.now())] == [True]
    service.ok("DELETE", f"{project}/sources/label-studio")
    assert stored(faults.of_project, clock.now()) == []


def test_a_second_project_of_one_installation_may_send_too(service, project, send):
    send(*range(1, 39))
    assert answers(service, project).items() > (AFTER_32 | GOLD).items()


def test_a_reused_annotation_id_is_another_annotation(service, project, send):
    again = edited(21, 0, by=2, id=7, created_at="2026-12-31T22:50:00Z")
    send(10, 26, again, 10)
    assert answers(service, project) == {"6/2": "Positive"}


@pytest.mark.parametrize("export_first", [True, False])
def test_an_export_and_the_webhook_count_each_annotation_once(service, project, send, stored, export_first):
    def import_export():
        stored(annotations.apply, exports.read_json(captured("label_studio/export.json")), clock.now())

    if export_first:
        import_export()
    send(*range(1, 32))
    import_export()
    imported_with_task_9 = table(Positive="9/1 9/2", Neutral="9/3")
    assert answers(service, project) == AFTER_32 | GOLD | imported_with_task_9


def test_a_webhook_without_its_payload_is_a_fault_until_one_has_it(service, project, send, stored):
    send(32)
    assert ["Send payload" in fault.message for fault in stored(faults.of_project, clock.now())] == [True]
    send({"action": "LABEL_LINK_CREATED"})
    assert len(stored(faults.of_project, clock.now())) == 1
    send(2)
    assert stored(faults.of_project, clock.now()) == []


def test_credentials_and_item_text_are_not_stored_or_logged(service, project, send, caplog):
    caplog.set_level("DEBUG", "kappawatch")
    body = deepcopy(BODIES[2])
    body["project"].update(task_data_login="example-login", task_data_password="example-password")
    send(body, body | {"action": "TASKS_CREATED", "tasks": [{**body["task"], "id": n} for n in range(2, 700)]})
    body["project"]["created_at"] = "never"
    refusal = service.post(f"{project}/webhooks/label-studio", json=body)
    assert refusal.status_code == 422
    assert "project.created_at" in service.all(f"{project}/sources")[0]["last_error"]
    seen = everything_stored(service.runtime) + caplog.text + refusal.text
    assert not [secret for secret in ("example-", "arrived on time") if secret in seen]


@pytest.mark.both_databases
def test_a_large_webhook_is_committed_at_once_and_stored_by_the_job(service, project, send):
    one = BODIES[9]
    many = [{**one["annotation"], "id": number, "task": number} for number in range(1, 601)]
    tasks = [{**one["task"], "id": number} for number in range(1, 601)]
    send(one | {"action": "ANNOTATIONS_CREATED", "annotation": many, "task": tasks})
    assert 0 < len(answers(service, project)) < 600
    send({"action": "ANNOTATIONS_DELETED", "annotations": [{"id": 600}]})  # it overtakes the backlog
    service.tick("backlog")
    assert answers(service, project) == {f"{number}/2": "Negative" for number in range(1, 600)}
    send({"action": "TASKS_DELETED", "tasks": [{"id": number} for number in range(2, 601)]})
    service.tick("backlog")
    assert answers(service, project) == {"1/2": "Negative"}


@pytest.mark.both_databases
def test_values_that_no_database_takes_do_not_cost_the_other_answers(service, project):
    body = edited(9, 1, by=2)
    odd = [{"text": ["nul \x00 half \ud800"]}, {"number": float("nan")}, json.loads("[" * 300 + "]" * 300)]
    body["annotation"]["result"] += [{"from_name": f"odd\x00{n}", "value": value} for n, value in enumerate(odd)]
    assert service.post(f"{project}/webhooks/label-studio", content=json.dumps(body)).status_code == 204
    assert answers(service, project) == {"2/2": "Negative"}
    assert unscored(service, project) == {"odd?0", "odd?2"}
