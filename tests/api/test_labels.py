import csv
import io
import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select

from kappawatch.domain import clock
from kappawatch.store.db.tables.labeling import labels
from kappawatch.store.projects import projects

pytestmark = pytest.mark.both_databases


def label(value, day=None, **more):
    time = {"labeled_at": f"2024-01-{day:02}T12:00:00Z"} if day else {}
    return {"item": "i1", "rater": "ana", "value": value, **time, **more}


def current(service, project, **params):
    return [(row["item"], row["rater"], row["value"]) for row in service.all(f"{project}/labels", **params)]


def stored_state(service):
    with service.runtime.database.read() as connection:
        return projects.get(connection, "reviews").revision, connection.scalar(select(func.count(labels.c.id)))


def test_an_edit_replaces_the_label_and_the_older_one_stays_as_history(service, project):
    service.post_labels(project, [label("spam")])
    service.post_labels(project, [label("ham")])
    assert current(service, project) == [("i1", "ana", "ham")]
    versions = service.all(f"{project}/labels/versions", item="i1")
    assert [(row["value"], row["current"]) for row in versions] == [("spam", False), ("ham", True)]
    assert service.ok("GET", project)["n_labels"] == 1


@pytest.mark.parametrize(
    "batch",
    [
        [label("a"), label("b", rater="ben")],
        [label("a"), label("b")],
        [label("a"), label(None)],
        [label("a", 1), label("b", 2), label("c", 2)],
        [label("a"), label("b", 2)],
    ],
    ids=["plain", "edited", "retracted", "timed", "mixed"],
)
def test_posting_a_batch_again_changes_nothing(service, project, batch):
    service.post_labels(project, batch)
    before = stored_state(service), current(service, project)
    assert service.post_labels(project, batch) == 0
    assert (stored_state(service), current(service, project)) == before


def test_the_newest_event_wins_in_every_order_of_arrival(service, project):
    for last, expected in (("c", ["c"]), (None, [])):
        for number, order in enumerate(itertools.permutations([("a", 1), ("b", 2), (last, 3)])):
            item = f"{last}-{number}"
            for value, day in order:
                service.post_labels(project, [label(value, day, item=item)])
            assert [value for *_, value in current(service, project, item=item)] == expected


def test_an_edit_without_a_time_beats_a_source_whose_clock_runs_ahead(service, project, advance):
    advance(hours=3)
    ahead = clock.now().isoformat()
    advance(hours=-3)
    service.post_labels(project, [label("a", labeled_at=ahead)])
    service.post_labels(project, [label("b")])
    assert current(service, project) == [("i1", "ana", "b")]


def test_a_used_idempotency_key_changes_nothing(service, project):
    def post(value):
        return service.post(f"{project}/labels", json={"labels": [label(value)]}, headers={"Idempotency-Key": "k1"})

    post("a")
    service.post_labels(project, [label("b")])
    assert post("a").json() == {"received": 1, "stored": 0}
    assert post("c").status_code == 422
    assert current(service, project) == [("i1", "ana", "b")]


def test_an_adjudication_leaves_the_raters_own_label(service, project):
    service.post_labels(project, [label("a"), label("b", adjudication=True)])
    rows = service.all(f"{project}/labels", limit=1)
    assert [(row["value"], row["adjudication"]) for row in rows] == [("a", False), ("b", True)]


def test_values_stay_as_spelled_and_ids_are_exact(service, project):
    rows = [
        ("1", "Ana", " Spam "),
        ("01", "ana", 1.0),
        ("1", "ana", True),
        ("ü/ß", "<b>", ["x", 2]),
        ("2", "a", "None"),
    ]
    service.post_labels(project, rows)
    assert sorted(map(repr, current(service, project))) == sorted(map(repr, rows))


def test_a_whole_number_is_the_same_id_as_its_digits(service, project):
    service.post_labels(project, [(7, 3, "a"), ("7", "3", "b")])
    assert current(service, project) == [("7", "3", "b")]


@pytest.mark.parametrize(
    ("bad", "field", "cause"),
    [
        ('{"item": "i", "value": "a"}', "rater", "required"),
        ('{"item": "i", "rater": "r"}', "value", "required"),
        ('{"item": " ", "rater": "r", "value": "a"}', "item", "empty"),
        ('{"item": 1.5, "rater": "r", "value": "a"}', "item", "text or a whole number"),
        ('{"item": "i", "rater": "r\\u0000", "value": "a"}', "rater", "NUL"),
        ('{"item": "i", "rater": "r", "value": "\\ud800"}', "value", "surrogate"),
        ('{"item": "i", "rater": "r", "value": ""}', "value", "empty"),
        ('{"item": "i", "rater": "r", "value": NaN}', "value", "number between"),
        ('{"item": "i", "rater": "r", "value": 1e400}', "value", "number between"),
        ('{"item": "i", "rater": "r", "value": {"a": 1}}', "value", "flat list"),
        ('{"item": "i", "rater": "r", "value": "a", "labeled_at": "9999-01-01T00:00:00Z"}', "labeled_at", "future"),
        ('{"item": "i", "rater": "r", "value": "a", "labeled_at": "20240105"}', "labeled_at", "before 1990"),
        ('{"item": "i", "rater": "r", "value": "a", "item_url": "javascript:alert(1)"}', "item_url", "http"),
        ('{"item": "i", "rater": "r", "value": "a", "labelled_at": "2024-01-01"}', "labelled_at", "not permitted"),
        ('{"item": "i", "rater": "r", "value": "spma", "question": "topic"}', "value", "declared categories (spam)"),
        ('{"item": "i", "rater": "r", "value": ["spam", "spam"], "question": "topic"}', "value", "is a list"),
    ],
)
def test_one_bad_row_refuses_the_batch_and_names_row_field_and_cause(service, project, bad, field, cause):
    service.ok("PUT", f"{project}/questions/topic", {"scale": "nominal", "categories": ["spam"]})
    before = stored_state(service)
    reply = service.post(f"{project}/labels", content=f'{{"labels": [{{"item": 1, "rater": 1, "value": 1}}, {bad}]}}')
    assert (reply.status_code, reply.headers["content-type"]) == (422, "application/problem+json")
    (error,) = reply.json()["errors"]
    assert (error["row"], error["field"]) == (1, field)
    assert cause in error["cause"]
    assert f"labels[1].{field}" in reply.json()["detail"]
    assert stored_state(service) == before


def test_a_typing_error_makes_no_new_project(service):
    assert service.post("/projects/reviwes/labels", json={"labels": [label("a")]}).status_code == 404
    assert service.all("/projects") == []


def test_pages_cover_every_question_once(service, project):
    rows = [label("a", item=f"i{n}", rater=rater, question=q) for q in "pq" for n in range(4) for rater in "xy"]
    service.post_labels(project, rows)
    listed = service.all(f"{project}/labels", limit=3)
    assert sorted((row["question"], row["item"], row["rater"]) for row in listed) == [
        (row["question"], row["item"], row["rater"]) for row in rows
    ]
    assert len(current(service, project, question="q", rater="x")) == 4


def test_writers_that_race_leave_the_newest_label(service, project):
    batches = [[label(f"day {day}", day, item=f"i{n}") for n in range(30)] for day in range(1, 17)]
    with ThreadPoolExecutor(8) as pool:
        stored = sum(pool.map(lambda batch: service.post_labels(project, batch), batches * 2))
    assert stored == 16 * 30
    assert [value for *_, value in current(service, project)] == ["day 16"] * 30


def test_no_exported_cell_runs_as_a_formula(service, project):
    service.post_labels(
        project, [("=1+1", "@ana", "-spam"), ("i2", "ben", -3), ("i3", "ben", ["a"]), ("i4", "ben", "[a]")]
    )
    reply = service.get(f"{project}/labels", params={"format": "csv"})
    rows = list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))
    assert [(row["item"], row["rater"], row["value"]) for row in rows] == [
        ("'=1+1", "'@ana", "'-spam"),
        ("i2", "ben", "-3"),
        ("i3", "ben", '["a"]'),
        ("i4", "ben", "'[a]"),
    ]
