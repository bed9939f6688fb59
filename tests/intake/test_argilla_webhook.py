import json
import random
from datetime import UTC, datetime

import pytest
from standardwebhooks import webhooks as standard

from kappawatch.connectors.argilla import webhook
from tests.support.captures import argilla_requests, everything_stored
from tests.support.service import Client
from tests.support.tools import ARGILLA_SECRET, signed

REQUESTS = argilla_requests()
DATASET = json.loads(REQUESTS[19]["raw_body"])["data"]["id"]
NAMES = {"a8e850e8-2f53-4322-8937-5be8c7fefa00": "ada", "abe137d9-2279-4610-97dc-bb45094f5994": "ben"}


@pytest.fixture
def post(service, project):
    with Client(service.address, None) as client:
        yield lambda body, headers: client.post(f"{project}/webhooks/argilla", content=body, headers=headers)


@pytest.fixture
def send(service, project, post):
    """Takes raw bodies, or the numbers of captured ones."""
    service.ok("PUT", f"{project}/sources/argilla", {"remote_id": DATASET, "secret": ARGILLA_SECRET})

    def send(*events):
        for event in events:
            body = REQUESTS[event]["raw_body"] if isinstance(event, int) else event
            assert post(body, signed(body)).status_code == 204

    return send


def answers(service, project, question="sentiment"):
    labels = service.all(f"{project}/labels", question=question)
    return {f"{label['item']}/{NAMES[label['rater']]}": label["value"] for label in labels}


def test_the_captured_signatures_verify_at_their_time_and_not_later(monkeypatch):
    for request in REQUESTS.values():
        for delay, valid in ((0, True), (600, False)):
            then = datetime.fromtimestamp(int(request["headers"]["webhook-timestamp"]) + delay, UTC)
            monkeypatch.setattr(standard, "datetime", type("Then", (datetime,), {"now": lambda tz, at=then: at}))
            assert webhook.is_signed(request["raw_body"].encode(), request["headers"], ARGILLA_SECRET) is valid


@pytest.mark.both_databases
def test_only_submitted_responses_count(service, project, send):
    send(*range(1, 7))
    assert answers(service, project) == {}
    send(*range(7, 15))
    assert answers(service, project) == {"review-1/ada": "positive", "review-1/ben": "neutral"}
    assert answers(service, project, "topics")["review-1/ben"] == ["delivery", "price"]
    assert answers(service, project, "stars")["review-1/ben"] == 4
    unscored = {label["question"] for label in service.all(f"{project}/labels") if label["unscored"]}
    assert unscored == {"order", "note"}
    product = {"label": "product", "start": 4, "end": 10}
    assert answers(service, project, "entities") == {"review-1/ada": [product], "review-1/ben": [product]}
    send(15)
    assert answers(service, project) == {"review-1/ben": "neutral"}
    send(*range(16, 20))
    assert service.all(f"{project}/labels") == []


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("last", "expected"),
    [(14, {"review-1/ada": "positive", "review-1/ben": "neutral"}), (15, {"review-1/ben": "neutral"}), (19, {})],
)
def test_retries_and_any_order_give_the_same_labels(service, project, send, last, expected):
    numbers = [*range(1, last + 1)] * 2
    random.Random(last).shuffle(numbers)
    send(*range(last, 0, -1), *numbers)
    assert answers(service, project) == expected


def test_deleting_a_record_deletes_its_responses_but_not_those_of_its_successor(service, project, send):
    deleted = json.loads(REQUESTS[18]["raw_body"])
    deleted["data"] = json.loads(REQUESTS[10]["raw_body"])["data"]["record"]
    send(7, json.dumps(deleted), 10)
    assert answers(service, project) == {}
    again = json.loads(REQUESTS[10]["raw_body"])
    again["data"]["id"] = again["data"]["record"]["id"] = "another"
    again["data"]["record"]["inserted_at"] = "2026-12-31T22:48:00"
    send(json.dumps(again), json.dumps(deleted))
    assert answers(service, project) == {"review-1/ben": "neutral"}


def test_a_deleted_dataset_keeps_its_labels(service, project, send):
    send(10, 19)
    assert answers(service, project) == {"review-1/ben": "neutral"}
    assert "deleted in Argilla" in service.all(f"{project}/sources")[0]["last_error"]


def test_other_datasets_are_ignored(service, project, send):
    send(*(REQUESTS[number]["raw_body"].replace(DATASET, "other") for number in (7, 10, 18, 19)))
    assert service.ok("GET", project)["n_labels"] == 0
    assert service.all(f"{project}/sources")[0]["last_event_at"] is None


def test_every_call_is_refused_until_the_secret_is_set(post):
    body = REQUESTS[10]["raw_body"]
    assert post(body, signed(body)).status_code == 401


def test_a_call_without_the_right_signature_is_refused(service, project, send, post):
    body = REQUESTS[10]["raw_body"]
    odd = [{"webhook-signature": "v1"}, {"webhook-signature": "v1,%"}, {"webhook-timestamp": "1e400"}]
    for headers in ({}, signed(body, "b3RoZXI="), signed(body + " "), *(signed(body) | each for each in odd)):
        assert post(body, headers).status_code == 401
    assert service.ok("GET", project)["n_labels"] == 0
    assert ARGILLA_SECRET not in everything_stored(service.runtime)


@pytest.mark.parametrize("secret", ["???", "é", "a"])
def test_a_secret_that_cannot_sign_is_refused(service, project, secret):
    assert service.put(f"{project}/sources/argilla", json={"remote_id": DATASET, "secret": secret}).status_code == 422
