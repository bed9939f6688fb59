"""Wherever a status shows, so do the questions that it does not cover."""

import json

import pytest
from typer.testing import CliRunner

from kappawatch.cli.main import app
from kappawatch.dashboard.app import create_app
from tests.dashboard.support import Visitor, words
from tests.support.data import from_table
from tests.support.metrics import scrape
from tests.support.service import ADMIN_TOKEN

AGREED = from_table([[28, 2], [2, 28]])


@pytest.fixture
def app_factory():
    return create_app


def export():
    """A Label Studio export in which two raters agree on the sentiment, and each writes a comment."""
    tasks = {}
    for number, (item, rater, value) in enumerate(AGREED, 1):
        result = [
            {"from_name": "sentiment", "to_name": "text", "type": "choices", "value": {"choices": [value]}},
            {"from_name": "comment", "to_name": "text", "type": "textarea", "value": {"text": [f"note {number}"]}},
        ]
        about = {"id": number, "completed_by": 1 if rater == "ana" else 2, "created_at": "2025-03-01T00:00:00Z"}
        task = tasks.setdefault(item, {"id": len(tasks) + 1, "data": {}, "annotations": []})
        task["annotations"].append(about | {"result": result})
    return json.dumps(list(tasks.values()))


@pytest.fixture
def partly_scored(service, project):
    service.post(f"{project}/imports", files={"file": ("export.json", export())}).raise_for_status()
    service.post_labels(project, [{"item": "1", "rater": "1", "value": "calm", "question": "tone"}])
    service.ok("PUT", f"{project}/questions/tone", {"categories": ["warm", "cold"]})
    slip = {"item": "1", "rater": "1", "question": "mistyped"}
    service.post_labels(project, [slip | {"value": "a"}])
    assert service.score(project, [slip | {"value": None}], question="sentiment")["status"] == "ok"
    return project


@pytest.mark.both_databases
def test_the_api_and_the_metrics_list_the_questions_without_a_verdict(service, partly_scored):
    listed = service.ok("GET", partly_scored)["unjudged_questions"]
    reasons = {row["question"]: row["reason"] for row in listed}
    assert reasons.keys() == {"comment", "tone"}
    assert "free text" in reasons["comment"] and "not one of the declared categories" in reasons["tone"]
    for params in ({}, {"raters": "1,2"}):
        scores = service.ok("GET", f"{partly_scored}/scores", question="sentiment", **params)
        assert scores["unjudged_questions"] == listed
    found = scrape(service)
    assert found["unjudged_questions", "reviews"] == 2
    for question in reasons:
        assert [found["status", "reviews", question, status, "all"] for status in ("ok", "insufficient")] == [0, 1]


@pytest.mark.both_databases
def test_the_pages_name_them_beside_the_status(service, partly_scored):
    with Visitor(service, ADMIN_TOKEN) as admin:
        assert "OK 2 questions not judged" in words(admin.read("/"))
        assert "No verdict on comment and tone" in words(admin.read("/"))
        page = words(admin.read(partly_scored, question="sentiment"))
    assert "The team agrees well enough on this question" in page
    assert "No verdict on comment: These labels are kept" in page


@pytest.mark.both_databases
def test_a_question_is_listed_only_until_it_is_judged(service, project):
    service.post_labels(project, AGREED)
    (waiting,) = service.ok("GET", project)["unjudged_questions"]
    assert waiting == {"question": "label", "reason": "It has not been scored yet."}
    assert service.score(project)["unjudged_questions"] == []
    with Visitor(service, ADMIN_TOKEN) as admin:
        assert "No verdict" not in words(admin.read("/")) + words(admin.read(project))


def test_labels_that_wait_for_their_first_score_are_not_called_too_few(service, project):
    service.post_labels(project, AGREED)
    scores = service.ok("GET", f"{project}/scores")
    assert (scores["status"], scores["stale"], scores["items_to_settle"]) == ("insufficient", True, None)
    assert scores["message"] == scores["reason"] == "It has not been scored yet."
    assert scores["krippendorff_alpha"]["reason"] == "it has not been computed yet"


def test_the_command_and_the_report_show_them(tmp_path):
    (tmp_path / "export.json").write_text(export())
    arguments = ["report", str(tmp_path / "export.json"), "--html", str(tmp_path / "report.html")]
    lines = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout.splitlines()
    statuses = {line.split()[0]: line.split()[-1] for line in lines[2:4]}
    assert statuses == {"sentiment": "ok", "comment": "insufficient"}
    assert "No verdict on comment: These labels are kept" in words((tmp_path / "report.html").read_text())
