import re

import pytest
from sqlalchemy import select

from kappawatch.store.db.tables.labeling import tokens
from tests.support.service import Client

# Written out by hand, so that a route that opens itself to the wrong role fails. Every other route is the admin's.
READ = re.compile(
    r"GET /projects(/\{slug\}(/(labels|labels/versions|questions|scores|pairs|categories|raters|confusions|flags"
    r"|history|trend|comparison|disagreements|majority|final|final/export|review|rulings"
    r"|alerts|alerts/\{alert_id\}|slices|teams|markers|sources|imports|next|freshness))?)?"
    r"|POST (/projects/\{slug\})?/sample-size"
)
INGEST = re.compile(r"POST /projects/\{slug\}/(labels|imports|webhooks/label-studio)")
SIGNED = ("POST /projects/{slug}/webhooks/argilla", "POST /projects/{slug}/webhooks/cvat")
NOT_OF_A_PROJECT = ("GET /projects", "POST /sample-size")


@pytest.fixture
def routes(service):
    paths = service.app.openapi()["paths"]
    found = [f"{method.upper()} {path.removeprefix('/api/v1')}" for path in paths for method in paths[path]]
    assert "POST /projects/{slug}/labels" in found
    return [route for route in found if route not in ("GET /healthz", "GET /readyz", "GET /metrics")]


def token(service, project, role):
    return service.ok("POST", f"{project}/tokens", {"role": role})["token"]


def statuses(service, secret, routes):
    with Client(service.address, secret) as client:
        calls = {route: re.sub(r"\{\w+\}", "999", route.replace("{slug}", "reviews")).split() for route in routes}
        return {route: client.request(*call, json={}).status_code for route, call in calls.items()}


@pytest.mark.parametrize("secret", [None, "kw_admin_guessed"])
def test_every_route_refuses_a_caller_without_a_valid_token(service, project, routes, secret):
    assert statuses(service, secret, routes) == dict.fromkeys(routes, 401)


@pytest.mark.parametrize(("role", "allowed"), [("read", READ), ("ingest", INGEST)])
def test_a_token_opens_exactly_the_routes_of_its_role(service, project, routes, role, allowed):
    replies = statuses(service, token(service, project, role), routes)
    assert {route for route, status in replies.items() if status not in (401, 403)} == set(
        filter(allowed.fullmatch, routes)
    )


@pytest.mark.parametrize("role", ["read", "ingest"])
def test_every_route_refuses_another_projects_token(service, project, routes, role):
    routes = [route for route in routes if route not in (*NOT_OF_A_PROJECT, *SIGNED)]
    secret = token(service, service.create_project("other"), role)
    assert statuses(service, secret, routes) == dict.fromkeys(routes, 403)


def test_a_projects_token_learns_nothing_of_other_projects(service, project):
    service.create_project("other")
    with Client(service.address, token(service, project, "read")) as client:
        assert [row["slug"] for row in client.all("/projects")] == ["reviews"]
        assert client.get("/projects/other").json() == client.get("/projects/absent").json()


def test_the_token_is_checked_before_the_body_is_read(service, project):
    with Client(service.address, None) as client:
        assert client.post(f"{project}/labels", content="{").status_code == 401


def test_health_checks_need_no_token(service):
    with Client(service.address, None) as client:
        assert [client.get(f"{service.address}/{path}").status_code for path in ("healthz", "readyz")] == [200, 200]


@pytest.mark.both_databases
@pytest.mark.parametrize(("owner", "body"), [("/projects/reviews", {"role": "read"}), ("", {})])
def test_a_token_is_shown_once_and_works_until_revoked(service, project, owner, body):
    made = service.ok("POST", f"{owner}/tokens", {**body, "name": "Grafana"})
    secret = made.pop("token")
    assert service.all(f"{owner}/tokens") == [made]
    with service.runtime.database.read() as connection:
        assert secret not in repr(connection.execute(select(tokens)).all())
    with Client(service.address, secret) as client:
        assert client.get(project).status_code == 200
        assert service.delete(f"{service.create_project('other')}/tokens/{made['id']}").status_code == 404
        service.ok("DELETE", f"{owner}/tokens/{made['id']}")
        assert client.get(project).status_code == 401
    assert service.all(f"{owner}/tokens") == []


def test_no_token_of_a_managers_passes_for_the_admin_or_for_another_token(service, project):
    service.ok("POST", "/tokens", {"name": "Olga"})
    with Client(service.address, token(service, project, "manage")) as manager:
        invisibly = (f"admin{character}" for character in "\u200b\ufe0f\u3164")
        for name in ("admin", " Admin ", "ad min", "ａｄｍｉｎ.", *invisibly, "olga", "token 1", "Token1"):
            reply = manager.post(f"{project}/tokens", json={"role": "ingest", "name": name})
            assert (reply.status_code, "another name" in reply.text) == (422, True), name
        manager.ok("POST", f"{project}/tokens", {"role": "ingest", "name": "admin tools"})
    stored = service.ok("POST", f"{project}/tokens", {"role": "manage", "name": "Admin"})
    with Client(service.address, stored["token"]) as manager:
        assert manager.ok("POST", f"{project}/markers", {"note": "v2"})["added_by"] == f"token {stored['id']}"
