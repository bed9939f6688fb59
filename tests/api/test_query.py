import re

import pytest


@pytest.mark.parametrize(
    ("call", "nearest"), [("scores?rater=ana", "raters"), ("raters?Status=low", "status"), ("pairs?limt=5", "limit")]
)
def test_an_unknown_parameter_is_refused_with_the_nearest_known_one(service, project, call, nearest):
    reply = service.get(f"{project}/{call}")
    assert reply.status_code == 422
    assert f'The nearest is "{nearest}"' in reply.json()["detail"]


def test_a_filter_of_another_list_is_refused(service, project):
    reply = service.get(f"{project}/raters?since=2025-01-01")
    assert (reply.status_code, reply.json()["errors"][0]["field"]) == (422, "since")


def test_every_route_but_the_webhooks_refuses_an_unknown_parameter_before_it_acts(service, project):
    paths = service.app.openapi()["paths"]
    checked = [path for path in paths if path not in ("/healthz", "/readyz") and "/webhooks/" not in path]
    assert len(checked) > 30
    service.post_labels(project, [("i1", "ana", "a")])
    own_token = service.ok("POST", f"{project}/tokens", {"role": "rater", "rater": "ana"})["token"]
    for path in checked:
        for method in paths[path]:
            url = service.address + re.sub(r"\{\w+\}", "1", path.replace("{slug}", "reviews"))
            headers = {"Authorization": f"Bearer {own_token}"} if "/me/" in path else None
            reply = service.request(method, url, params={"dry": "true"}, json={}, headers=headers)
            assert (reply.status_code, reply.json()["errors"][0]["field"]) == (422, "dry"), (method, path)
    assert service.get(project).status_code == 200


def test_a_parameter_that_takes_one_value_is_refused_twice(service, project):
    service.score(project, [(item, rater, item) for item in "ab" for rater in ("ana", "ben")])
    assert service.get(f"{project}/scores?raters=ana&raters=ben").status_code == 200
    reply = service.get(f"{project}/labels?rater=ana&rater=ben")
    assert (reply.status_code, reply.json()["detail"]) == (422, "rater: It takes one value, and was given 2.")


def test_a_webhook_is_taken_whatever_its_address_ends_in(service, project):
    event = {"action": "ANNOTATIONS_DELETED", "annotations": [{"id": 7}]}
    assert service.post(f"{project}/webhooks/label-studio?from=staging", json=event).status_code == 204


def test_next_links_and_grafanas_query_are_accepted(service, project):
    service.score(project, [(item, rater, item) for item in "abc" for rater in ("ana", "ben")])
    assert len(service.all(f"{project}/labels", limit=1, rater="ana")) == 3
    asked = "question=label&limit=1000&since=1735689600000&until=4102444800000&window=recent&kind=rater&subject=ana"
    assert service.get(f"{project}/history?{asked}").status_code == 200
