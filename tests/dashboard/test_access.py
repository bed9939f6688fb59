import re

import pytest
from sqlalchemy import select

from kappawatch.dashboard.app import ROUTERS
from kappawatch.dashboard.sessions import COOKIE
from kappawatch.store.db.tables.sessions import sessions
from tests.dashboard.support import Visitor, token, words
from tests.support.service import ADMIN_TOKEN, Client

EVERY = [f"{method} {route.path}" for router in ROUTERS for route in router.routes for method in route.methods]
GUARDED = [route for route in EVERY if "/sign-" not in route]
# Written out by hand, so that a page that opens itself to the wrong role fails.
READ = re.compile(
    r"GET /(pulse|planner|projects\.csv|projects/\{slug\}(/(pulse|planner|alerts(/\{alert_id\}/items)?|items"
    r"|review|rulings|export|final/export|report(/file)?|raters?|pairs?|categories|slices|teams|category"
    r"|(labels|raters|pairs|categories|slices|teams|items|review|rulings|alerts)\.csv"
    r"|next(\.csv)?))?)?"
)


def replies(visitor, routes, **headers):
    calls = {route: re.sub(r"\{\w+\}", "999", route.replace("{slug}", "reviews")).split() for route in routes}
    return {route: visitor.request(*call, headers=headers) for route, call in calls.items()}


def statuses(visitor, routes, **headers):
    return {route: reply.status_code for route, reply in replies(visitor, routes, **headers).items()}


def test_every_page_and_form_sends_a_stranger_to_sign_in(service, project):
    assert "POST /projects/{slug}/tokens" in GUARDED
    with Visitor(service) as stranger:
        found = replies(stranger, GUARDED, Authorization=f"Bearer {ADMIN_TOKEN}", Cookie=f"{COOKIE}={ADMIN_TOKEN}")
    assert {(reply.status_code, reply.headers["location"][:8]) for reply in found.values()} == {(303, "/sign-in")}


def test_a_read_token_opens_exactly_the_pages_that_change_nothing(service, project):
    with Visitor(service, token(service, project, "read")) as reader:
        allowed = {route for route, status in statuses(reader, GUARDED).items() if status != 403}
        assert allowed == set(filter(READ.fullmatch, GUARDED))
        assert re.findall(r'method="post" action="([^"]*)', reader.read(f"{project}/alerts")) == ["/sign-out"]


def test_another_projects_token_gets_nothing_of_this_one(service, project):
    service.ok("PUT", project, {"title": "Confidential"})
    routes = [route for route in GUARDED if "{slug}" in route]
    with Visitor(service, token(service, service.create_project("other"), "read")) as outsider:
        found = replies(outsider, routes)
        assert {reply.status_code for reply in found.values()} == {403}
        assert not any("Confidential" in reply.text for reply in [*found.values(), outsider.get("/")])
        assert outsider.get(project).text == outsider.get("/projects/absent").text


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_every_form_refuses_a_post_from_another_site(admin, project, headers):
    forms = [route for route in EVERY if route.startswith("POST")]
    assert statuses(admin, forms, **headers) == dict.fromkeys(forms, 403)


def test_a_post_that_does_not_say_where_it_is_from_changes_nothing(admin, service):
    del admin.headers["Origin"]
    assert admin.post("/projects", data={"slug": "new"}).status_code == 403
    assert service.all("/projects") == []


@pytest.mark.parametrize(("role", "status"), [("ingest", 403), (None, 401)])
def test_only_a_token_that_may_read_signs_in(service, project, role, status):
    secret = token(service, project, role) if role else "guessed"
    with Visitor(service) as visitor:
        reply = visitor.post("/sign-in", data={"token": secret})
    assert (reply.status_code, "set-cookie" in reply.headers, secret in reply.text) == (status, False, False)


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_cookie_is_kept_from_scripts_and_opens_no_api_route(service, project, scheme):
    with Visitor(service) as visitor:
        origin = service.address.replace("http", scheme)
        cookie = visitor.post("/sign-in", data={"token": ADMIN_TOKEN}, headers={"Origin": origin}).headers["set-cookie"]
    pair, *attributes = cookie.split("; ")
    assert {"HttpOnly", "SameSite=lax"} <= set(attributes)
    assert ("Secure" in attributes) == (scheme == "https")
    assert ADMIN_TOKEN not in cookie
    with Client(service.address, pair.partition("=")[2].strip('"')) as client:
        assert client.get(project, headers={"Cookie": pair}).status_code == 401


@pytest.mark.both_databases
@pytest.mark.parametrize("ending", ["revoked", "signed out", "expired"])
def test_a_session_ends_for_every_copy_of_its_cookie(service, project, advance, ending):
    made = service.ok("POST", f"{project}/tokens", {"role": "read"})
    with Visitor(service, made["token"]) as reader, Visitor(service) as copy:
        copy.cookies.update(reader.cookies)
        assert copy.get(project).status_code == 200
        if ending == "revoked":
            service.ok("DELETE", f"{project}/tokens/{made['id']}")
        elif ending == "signed out":
            reader.post("/sign-out")
        else:
            advance(days=15)
        assert copy.get(project).status_code == 303


@pytest.mark.parametrize("target", ["//a.example", "https://a.example", "/\\a.example", "/\t/a.example", "a.example"])
def test_no_form_leads_to_another_host(service, admin, project, target):
    assert admin.get("/sign-in", params={"next": target}).headers["location"] == "/"
    assert admin.post("/sign-in", data={"token": ADMIN_TOKEN, "next": target}).headers["location"] == "/"
    reply = admin.post(f"{project}/markers", params={"back": target}, data={"note": "v2"})
    assert reply.headers["location"] == f"{project}/settings"


def test_a_new_token_is_shown_once_and_never_stored_in_clear(service, admin, project):
    following = admin.post(f"{project}/tokens", data={"role": "read"}).headers["location"]
    with service.runtime.database.read() as connection:
        assert "kw_read_" not in repr(connection.execute(select(sessions)).all())
    assert "kw_read_" not in admin.get(following, headers={"Kappawatch-Refresh": "1"}).text
    (secret,) = re.findall(r"kw_read_[\w-]+", admin.read(following))
    assert "kw_read_" not in admin.read(following)
    with Visitor(service, secret) as reader:
        assert "Read only" in words(reader.read(project))


def test_pages_and_error_pages_forbid_inline_code_and_framing(admin, project):
    for path in (project, "/projects/absent"):
        policy = admin.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
