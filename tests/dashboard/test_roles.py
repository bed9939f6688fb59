"""What a manage token and a rater's token may do, by the API and on the dashboard."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from tests.dashboard.support import Preview, Visitor, team, token, words
from tests.scoring.test_regions import span
from tests.support.service import Client

# The least role that each route needs, written out by hand. A new route fails the walk until it is entered here.
# P stands for a project's path.
API = {
    "read": {
        "GET": "/projects P P/labels P/labels/versions P/questions P/scores P/pairs P/categories P/raters P/confusions "
        "P/flags P/history P/trend P/comparison P/disagreements P/majority P/final P/final/export P/review P/rulings "
        "P/alerts P/alerts/{} P/slices P/teams P/markers P/sources P/imports P/next P/report P/freshness",
        "POST": "/sample-size P/sample-size",
    },
    "ingest": {"POST": "P/labels P/imports P/webhooks/label-studio"},
    "manage": {
        "GET": "P/tokens",
        "PUT": "P P/questions/{} P/raters/{} P/markers/{}",
        "POST": "P/tokens P/markers P/rulings P/alerts/{}/acknowledge P/alerts/{}/silence P/imports/{}/undo "
        "P/sources/{}/reconcile",
        "DELETE": "P/tokens/{} P/markers/{} P/rulings/{} P/imports/{} P/questions/{} P/raters/{} P/attributes/{} "
        "P/alerts/{}/acknowledge",
    },
    "admin": {
        "GET": "/tokens P/channels P/channels/{} P/channels/{}/deliveries",
        "PUT": "P/sources/{}",
        "PATCH": "P/channels/{}",
        "POST": "/tokens P/channels P/channels/{}/test P/channels/{}/deliveries/{}/retry",
        "DELETE": "/tokens/{} P P/channels/{} P/sources/{}",
    },
    "rater": {"GET": "P/me/scores P/me/mistakes"},
    "signature": {"POST": "P/webhooks/argilla P/webhooks/cvat"},
}
OUTSIDE_THE_API = {
    "none": {"GET": "/healthz /readyz /openapi.json /sign-in", "POST": "/sign-in /sign-out"},
    "read": {
        "GET": "/metrics / /projects.csv /pulse /planner P P/pulse P/planner P/alerts P/items P/review "
        "P/rulings P/export "
        "P/final/export P/raters P/rater P/pairs P/pair P/categories P/category P/slices P/teams P/next P/next.csv "
        "P/labels.csv P/raters.csv P/pairs.csv P/categories.csv P/slices.csv P/teams.csv P/items.csv P/review.csv "
        "P/rulings.csv P/alerts.csv P/alerts/{}/items P/report P/report/file"
    },
    "manage": {
        "GET": "P/settings P/settings/question/delete P/settings/rater/erase P/sources P/previews/{}",
        "POST": "P/settings P/settings/question P/settings/question/delete P/settings/category P/settings/merge "
        "P/settings/raters P/settings/rater/erase P/alerts/{}/acknowledge/take-back "
        "P/settings/unmerge P/settings/rater P/settings/team P/markers P/markers/{} P/markers/{}/delete P/tokens "
        "P/tokens/{}/revoke P/rulings P/rulings/{}/take-back P/alerts/{}/acknowledge P/alerts/{}/silence "
        "P/previews P/previews/{}/menus P/previews/{}/answer P/previews/{}/guess P/previews/{}/import "
        "P/previews/{}/discard "
        "P/imports/{}/undo P/imports/{}/forget P/sources/{}/reconcile P/settings/attribute/delete",
    },
    "admin": {
        "GET": "P/delete",
        "POST": "/projects P/sources P/sources/{}/attributes P/sources/{}/disconnect P/channels P/channels/{}/test "
        "P/sources/{}/options "
        "P/delete P/channels/{}/digest P/channels/{}/delete P/channels/{}/deliveries/{}/retry",
    },
    "rater": {"GET": "/me"},
}
NEEDS = {
    (method, prefix + path.replace("P", "/projects/{}")): role
    for prefix, table in (("/api/v1", API), ("", OUTSIDE_THE_API))
    for role, by_method in table.items()
    for method, paths in by_method.items()
    for path in paths.split()
}
OPENS = {"manage": {"read", "ingest", "manage"}, "rater": {"rater"}}
OTHERS = ("quentin", "rosalind", "sigrid")


def make(service, project, role, **more):
    return service.ok("POST", f"{project}/tokens", {"role": role, **more})["token"]


def both_doors(service, secret):
    """A client with a session and the token's header, since each door ignores the other's."""
    visitor = Visitor(service, secret)
    visitor.headers["Authorization"] = f"Bearer {secret}"
    return visitor


def walk(visitor, slug):
    guarded = [route for route, role in NEEDS.items() if role != "none"]
    return {
        (method, path): visitor.request(
            method, path.replace("/projects/{}", f"/projects/{slug}").replace("{}", "999"), json={}
        )
        for method, path in guarded
    }


@pytest.fixture
def troubled(service, project):
    """A project with an alert about sigrid."""
    service.score(project, team(("ana", *OTHERS), n=90))
    assert service.all(f"{project}/alerts")[0]["subject"] == ["sigrid"]
    return project


def test_every_route_has_a_decision_and_keeps_to_it_for_both_roles(service, troubled):
    routes = {
        (method, re.sub(r"\{[\w:]+\}", "{}", route.path))
        for route in iter_route_contexts(service.app.routes)
        for method in set(route.methods or ()) - {"HEAD"}
    }
    assert routes == set(NEEDS)

    service.create_project("other", title="Confidential")
    for role, more in (("rater", {"rater": "ana"}), ("manage", {})):
        with both_doors(service, make(service, troubled, role, **more)) as visitor:
            own, foreign, absent = (walk(visitor, slug) for slug in ("reviews", "other", "absent"))
        if role == "rater":
            assert own.pop(("GET", "/")).headers["location"] == "/me"
            said = " ".join(reply.text for reply in own.values())
            assert [word for word in (*OTHERS, "Text of item", "Alerts") if word in said] == []
        opened = {route for route, reply in own.items() if reply.status_code not in (401, 403)}
        assert opened == {route for route, needed in NEEDS.items() if needed in OPENS[role]}
        assert [route for route, reply in own.items() if reply.status_code >= 500] == []
        for route, reply in foreign.items():
            assert "Confidential" not in reply.text
            if "/projects/{}" in route[1]:
                assert (reply.status_code in (401, 403), reply.text) == (True, absent[route].text), route
    assert [row["slug"] for row in service.all("/projects")] == ["reviews", "other"]


def test_a_manager_sees_only_forms_that_they_may_post_and_no_channel(service, troubled, receiver):
    receiver.subscribe(service, troubled)
    service.ok("POST", f"{troubled}/webhooks/label-studio", {"action": "PROJECT_UPDATED"})
    token(service, troubled, "manage")
    pages = ["/", troubled, *(f"{troubled}/{name}" for name in ("settings", "sources", "alerts", "review"))]
    with Visitor(service, token(service, troubled, "manage")) as manager:
        html = "".join(map(manager.read, pages))
    posted = re.findall(r'"post" action="([^"?]*)', html)
    actions = {re.sub(r"\d+|\breviews|label-studio", "{}", each) for each in posted}
    assert {NEEDS["POST", action] for action in actions} == {"none", "manage"}
    assert {"/projects/{}/rulings", "/projects/{}/previews", "/projects/{}/alerts/{}/silence"} <= actions
    assert [text for text in (receiver.url, "Channels", "/revoke", 'value="manage"', "Read only") if text in html] == []


def test_tokens_are_made_in_the_settings_and_a_manager_makes_only_weaker_ones(service, project, admin):
    service.post_labels(project, [("1", "7", "a"), ("1", "8", "a"), ("1", "9", "a")])
    for number, shown in (("7", "Ana"), ("8", "Twin"), ("9", "Twin")):
        service.ok("PUT", f"{project}/raters/{number}", {"display_name": shown})
    (secret,) = re.findall(
        r"kw_manage_[\w-]{43}", admin.submit(f"{project}/tokens", {"role": "manage", "name": "Maria"})
    )
    with both_doors(service, secret) as manager:
        page = manager.submit(f"{project}/tokens", {"role": "rater", "rater": "Ana"})
        (of_ana,) = re.findall(r"kw_rater_[\w-]{43}", page)
        for fields, status in [
            ({"role": "manage"}, 403),
            ({"role": "admin"}, 422),
            ({"role": "rater"}, 422),
            ({"role": "rater", "rater": "nobody"}, 422),
            ({"role": "rater", "rater": "Twin"}, 422),
            ({"role": "read", "rater": "7"}, 422),
        ]:
            assert manager.post(f"{project}/tokens", data=fields).status_code == status, fields
            assert manager.post(f"/api/v1{project}/tokens", json=fields).status_code == status, fields
        listed = service.all(f"{project}/tokens")
        assert [(row["role"], row["rater"]) for row in listed] == [("manage", None), ("rater", "7")]
        assert manager.delete(f"/api/v1{project}/tokens/{listed[0]['id']}").status_code == 403
        with Visitor(service, of_ana) as ana:
            assert "No scores yet" in ana.read("/me")
            manager.submit(f"{project}/tokens/{listed[1]['id']}/revoke")
            assert ana.get("/me").status_code == 303


@pytest.mark.parametrize("door", ["api", "dashboard"])
def test_actions_are_recorded_and_shown_under_the_tokens_name(service, troubled, admin, advance, door):
    alert = service.all(f"{troubled}/alerts")[0]["id"]
    with both_doors(service, make(service, troubled, "manage", name="<Maria>")) as manager:
        prefix, body = (f"/api/v1{troubled}", "json") if door == "api" else (troubled, "data")

        def post(path, fields=None, **more):
            assert manager.post(f"{prefix}/{path}", **{body: fields}, **more).status_code < 400

        post(f"alerts/{alert}/acknowledge")
        service.ok("POST", f"{troubled}/alerts/{alert}/acknowledge")  # the first to do so stays
        until = service.all(f"{troubled}/alerts")[0]["started_at"]
        advance(hours=-1)
        post(f"alerts/{alert}/silence", {"until": until} if door == "api" else {"hours": 4})
        post("markers", {"note": "v2"})
        post("rulings", {"item": "item-1", "value": "no"} if door == "api" else {"item": '"item-1"', "typed": "no"})
        codebook = ("c.toml", '[raters]\njudge = "model"\n')
        rows = "item,rater,value\nitem-1,judge,no\n"
        if door == "api":
            post("imports", files={"file": ("a.csv", rows), "codebook": codebook})
        else:
            Preview(manager, troubled, rows, codebook=codebook).confirm()
        post("imports/1/undo")
    service.ok("PUT", f"{troubled}/markers/1", {"starts_scoring": False})

    recorded = {
        name: {field: value for field, value in service.all(f"{troubled}/{name}")[0].items() if field.endswith("_by")}
        for name in ("alerts", "markers", "rulings", "imports")
    }
    assert recorded == {
        "alerts": {"acknowledged_by": "<Maria>", "silenced_by": "<Maria>"},
        "markers": {"added_by": "<Maria>", "changed_by": "admin"},
        "rulings": {"ruled_by": "<Maria>"},
        "imports": {"imported_by": "<Maria>", "undone_by": "<Maria>"},
    }
    shown = words("".join(admin.read(f"{troubled}/{name}") for name in ("alerts", "settings", "rulings", "sources")))
    deeds = ("Acknowledged by", "Silenced by", "Added by", "Ruled by", "· By", "Undone by")
    assert [deed for deed in deeds if f"{deed} <Maria>" not in shown] == []


@pytest.mark.both_databases
def test_a_rater_sees_their_own_scores_and_settled_mistakes_and_nothing_else(service, project):
    service.ok("PUT", f"{project}/raters/answer-key", {"role": "gold"})
    mine = {"overruled": "no", "upheld": "yes", "open": "no", "gold": "no", "gold-overruled": "no", "withdrawn": "no"}
    service.post_labels(project, [(item, "ana", value) for item, value in mine.items()])
    service.post_labels(project, [(item, other, "yes") for item in [*mine, "not-mine"] for other in OTHERS])
    service.post_labels(project, [("gold", "answer-key", "yes"), ("gold-overruled", "answer-key", "yes")])
    service.post_labels(project, [{"item": "upheld", "rater": "ana", "value": "no", "retest": True}])
    for item, value in (("overruled", "yes"), ("upheld", "YES"), ("not-mine", "no"), ("withdrawn", "yes")):
        last = service.ok("POST", f"{project}/rulings", {"item": item, "value": value, "note": "As sigrid said."})
    service.ok("DELETE", f"{project}/rulings/{last['id']}")
    service.score(project, [{"item": "gold-overruled", "rater": "quentin", "value": "no", "adjudication": True}])
    secret = make(service, project, "rater", rater="ana")

    with Client(service.address, secret) as ana, Visitor(service) as browsing:
        mistakes = ana.all(f"{project}/me/mistakes", limit=1)
        assert [(row["item"], row["answer"], row["settled_as"], row["decided_by"]) for row in mistakes] == [
            ("overruled", "no", "yes", "adjudication"),
            ("gold", "no", "yes", "gold"),
        ]
        (scores,) = ana.all(f"{project}/me/scores")
        (published,) = service.all(f"{project}/raters", rater="ana")
        assert (scores["n_labels"], scores["n_gold_items"], scores["gold_accuracy"]) == (6, 2, 0)
        assert scores["kappa"]["value"] == published["kappa"]["value"]

        page = browsing.post("/sign-in", data={"token": secret, "next": project}, follow_redirects=True).text
        assert "2 items settled differently" in words(page)
        assert "Your answer: noSettled as: yes" in words(page)
        lists = [ana.get(f"{project}/me/{name}", params={"format": "csv"}).text for name in ("scores", "mistakes")]
        said = words(page) + "".join(lists) + repr([mistakes, scores])
        hidden = (*OTHERS, "answer-key", "admin", "not-mine", "withdrawn", "upheld")
        assert [word for word in hidden if word in said] == []
        assert set(re.findall(r'<a [^>]*href="([^"]*)', page)) <= {"#main", "/", "/me"}

        service.ok("DELETE", f"{project}/raters/ana")
        service.ok("PUT", f"{project}/raters/ana", {"readmit": True})
        assert (ana.get(f"{project}/me/scores").status_code, browsing.get("/me").status_code) == (401, 303)


def test_regions_that_match_the_ruling_are_no_mistake_and_the_others_are_drawn(service, project):
    right = [span(0, 20)]
    mine = {"near": [span(0, 19)], "far": [span(0, 3)], "missed": []}
    service.post_labels(project, [(item, "ana", value) for item, value in mine.items()])
    service.score(project, [(item, "sigrid", right) for item in mine])
    for item in mine:
        service.ok("POST", f"{project}/rulings", {"item": item, "value": right})
    with both_doors(service, make(service, project, "rater", rater="ana")) as ana:
        assert [row["item"] for row in ana.get(f"/api/v1{project}/me/mistakes").json()["results"]] == ["missed", "far"]
        page = ana.read("/me")
    assert (page.count('class="regions '), "sigrid" in page) == (2, False)


def test_undoing_the_import_that_brought_a_rater_keeps_their_token(service, project):
    imported = service.post(f"{project}/imports", files={"file": ("a.csv", "item,rater,value\n1,ana,no\n1,ben,no\n")})
    with Client(service.address, make(service, project, "rater", rater="ana")) as ana:
        service.ok("POST", f"{project}/imports/{imported.json()['id']}/undo")
        assert ana.all(f"{project}/me/scores") == ana.all(f"{project}/me/mistakes") == []
