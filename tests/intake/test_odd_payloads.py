"""Captured payloads with one part replaced by any JSON are stored or refused, and never break anything."""

import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings

from kappawatch.connectors.label_studio import exports
from kappawatch.domain.errors import InvalidInputError
from tests.support.alterations import altered
from tests.support.captures import argilla_requests, captured, label_studio_bodies
from tests.support.tools import ARGILLA_SECRET, signed

ARGILLA = {number: json.loads(request["raw_body"]) for number, request in argilla_requests().items()}
BLANK_ROW = {"id": 1, "annotation_id": 99, "annotator": 9, "created_at": "2026-12-31T22:46:45Z"}
shared_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=50)


@pytest.mark.both_databases
@shared_fixtures
@given(body=altered([label_studio_bodies()[number] for number in (2, 6, 13, 16, 18, 19, 26, 29)]))
def test_label_studios_webhook(service, project, body):
    assert service.post(f"{project}/webhooks/label-studio", content=json.dumps(body)).status_code in (204, 422)
    assert service.get(f"{project}/labels").status_code == 200


@pytest.mark.both_databases
@shared_fixtures
@given(body=altered([ARGILLA[number] for number in (1, 7, 10, 16, 18)]))
def test_argillas_webhook(service, project, body):
    service.ok("PUT", f"{project}/sources/argilla", {"remote_id": ARGILLA[19]["data"]["id"], "secret": ARGILLA_SECRET})
    text = json.dumps(body)
    assert service.post(f"{project}/webhooks/argilla", content=text, headers=signed(text)).status_code in (204, 422)
    assert service.get(f"{project}/labels").status_code == 200


@settings(max_examples=150)
@given(altered(captured("label_studio/export.json")), altered(captured("label_studio/export-min.json")))
def test_exports(task, row):
    for read, document in ((exports.read_json, [task]), (exports.read_rows, [row, BLANK_ROW])):
        with suppress(InvalidInputError):
            changes = read(document)
            answers = [each.answers for task in changes.tasks for each in task.annotations]
            assert b"\\u0000" not in json.dumps(answers, allow_nan=False, ensure_ascii=False).encode()


@pytest.mark.parametrize("body", [b"", b"{", b"\xff", b"[]", b"[" * 100_000, b'{"action": 1}'], ids=range(6))
def test_a_body_that_is_no_payload_is_refused(service, project, body):
    assert service.post(f"{project}/webhooks/label-studio", content=body).status_code == 422
