import pytest

from kappawatch.domain import limits

pytestmark = pytest.mark.both_databases


def test_an_empty_body_creates_a_project_with_the_defaults(service):
    reply = service.put("/projects/reviews", json={})
    assert reply.status_code == 201
    expected = {"threshold": 0.6, "min_overlap": 20, "rare_below": 0.05, "n_labels": 0, "stale": False}
    assert reply.json().items() >= expected.items()


def test_settings_that_are_left_out_stay_and_null_restores_the_default(service):
    project = service.create_project(title="Reviews", threshold=0.8, min_overlap=5)
    changed = service.ok("PUT", project, {"min_overlap": None})
    assert (changed["title"], changed["threshold"], changed["min_overlap"]) == ("Reviews", 0.8, 20)


def test_a_new_scale_drops_the_old_weights(service, project):
    path = f"{project}/questions/stars"
    service.ok("PUT", path, {"scale": "ordinal", "categories": [1, 2, 3], "weights": "linear"})
    changed = service.ok("PUT", path, {"scale": "nominal"})
    assert (changed["categories"], changed["weights"]) == ([1, 2, 3], None)


def test_a_raters_name_may_hold_a_slash_and_a_change_keeps_the_rest(service, project):
    service.ok("PUT", f"{project}/raters/lab%2Fjudge", {"role": "model"})
    changed = service.ok("PUT", f"{project}/raters/lab/judge", {"excluded": True})
    assert (changed["name"], changed["role"], changed["excluded"]) == ("lab/judge", "model", True)


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("", {"treshold": 0.7}, "treshold"),
        ("", {"threshold": 60}, "less than or equal to 1"),
        ("%00", {}, "slug"),
        ("/questions/q", {"scale": "interval", "categories": ["low", "high"]}, "must be numbers"),
        ("/questions/q", {"categories": [1, "1.0"]}, "twice"),
        ("/questions/q", {"scale": "nominal", "weights": "linear"}, "need an ordinal"),
        ("/questions/q", {"scale": "ordinal", "categories": [1, 2], "weights": [[1, 2], [2, 1]]}, "diagonal"),
        ("/raters/a%00", {}, "NUL"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(service, project, path, body, cause):
    reply = service.put(project + path, json=body)
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]
    assert service.ok("GET", project)["questions"] == []


@pytest.mark.parametrize(
    ("request_parts", "status"),
    [
        ({"content": "{", "headers": {"Content-Type": "application/json"}}, 400),
        ({"data": {"labels": "x"}}, 415),
        ({"json": {"labels": [{"item": 1, "rater": 1, "value": 1}] * 10_001}}, 413),
        ({"content": b" " * (limits.BODY_BYTES + 1)}, 413),
    ],
    ids=["broken", "form", "many labels", "many bytes"],
)
def test_every_refusal_is_a_problem_document(service, project, request_parts, status):
    reply = service.post(f"{project}/labels", **request_parts)
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json")
    assert reply.json()["status"] == status
