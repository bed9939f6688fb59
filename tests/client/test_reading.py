import inspect
import pickle
import re
import subprocess
import sys

import httpx
import pandas as pd
import pytest

from kappawatch.client import Client, ClientError, ProjectClient, ResultList, StaleScoresError, lists, waiting
from kappawatch.domain import limits
from tests.support.data import Team
from tests.support.service import ADMIN_TOKEN, LOOPBACK

P = "/projects/reviews"
WRITES = {"create_project", "send", "retract", "configure", "declare_question", "declare_rater"}
NO_READS = {"close", "project", "wait", *WRITES}


def test_every_read_of_the_api_has_a_method_and_every_list_a_frame(service, reviews, receiver, monkeypatch):
    receiver.subscribe(service, P)
    service.post_labels(P, Team(3).label(60, kappa=0.1))
    service.tick("recompute")
    token = service.ok("POST", f"{P}/tokens", {"role": "rater", "rater": "r0"})["token"]
    arguments = {"a": "r0", "b": "r1", "item": "i0", "alert_id": 1, "channel_id": 1}
    called = set()
    options = LOOPBACK | {"event_hooks": {"request": [lambda request: called.add(request.url.path)]}}
    with Client(service.address, ADMIN_TOKEN, **options) as admin, Client(service.address, token, **options) as rater:
        for kind, owner in ((Client, admin), (ProjectClient, admin.project("reviews"))):
            for name in {name for name in vars(kind) if name[0] != "_"} - NO_READS - {"sample_size"}:
                method = getattr(rater.project("reviews") if name.startswith("my_") else owner, name)
                given = [arguments[each] for each in inspect.signature(method).parameters if each in arguments]
                found = method(*given)
                if isinstance(found, ResultList):
                    with monkeypatch.context() as short_pages:
                        short_pages.setattr(lists, "PAGE", 1)
                        assert name == "tokens" or method(*given) == found, name  # a token's last use moves on
                    frame = found.frame()
                    assert len(frame) == len(found) and len(frame.columns) > 1, name
                    fields = {field for row in found for field, value in row.items() if value not in ({}, None)}
                    assert fields <= {column.split(".")[0] for column in frame}, name
                    assert not any(isinstance(cell, dict) for cell in frame.to_numpy().flat), name
        goal = {"kappa0": 0.4, "kappa1": 0.6, "power": 0.95}
        assert admin.sample_size(marginals=pd.Series([0.4, 0.5, 0.1]), **goal)["n"] == 228  # as in the manual
        assert reviews.sample_size(question="label", **goal) == service.ok("POST", f"{P}/sample-size", goal)

    paths = service.get(f"{service.address}/openapi.json").json()["paths"]
    reads = {path for path, methods in paths.items() if "get" in methods and path.startswith("/api")}
    assert {path for path in reads if re.sub(r"{\w+}", "1", path.replace("{slug}", "reviews")) not in called} == set()


def test_lists_come_whole_and_as_flat_frames(service, reviews, monkeypatch):
    monkeypatch.setattr(lists, "PAGE", 4)
    monkeypatch.setattr(service.runtime.settings, "public_url", "https://kappawatch.invalid/behind")
    assert reviews.flags().frame()[["kind", "message"]].empty
    labels = [label | {"item_attributes": {"value": "x"}} for label in Team(4, per_item=4).label(22)]
    reviews.send(labels)
    service.tick("recompute")
    for name in ("pairs", "labels", "majority", "final"):  # by position, and by key
        whole = service.ok("GET", f"{P}/{name}", limit=1_000)["results"]
        assert len(whole) > 4 and getattr(reviews, name)() == whole
        assert getattr(reviews, name)(limit=5) == whole[:5]
    assert reviews.final().stale is False

    pairs = reviews.pairs(rater="r0", status=None)
    assert list(pairs.frame().columns[:2]) == ["a", "b"] and len(pairs) == 3
    for column, part in (("cohen_kappa", "value"), ("cohen_kappa.low", "low")):
        assert pairs.frame()[column].tolist() == [pair["cohen_kappa"][part] for pair in pairs]
    assert pairs.frame()["f1"].dtype == float and pairs.frame()["f1"].isna().all()
    frame = reviews.labels().frame()
    assert frame["labeled_at"].min() == pd.Timestamp(labels[0]["labeled_at"])
    assert set(frame["item_attributes.value"]) == {"x"}
    assert reviews.send(frame, ignore=["received_at", "entered_by", "current", "unscored", "role"]).stored == 0
    assert pickle.loads(pickle.dumps(pairs)) == pairs and ADMIN_TOKEN.encode() not in pickle.dumps(pairs)
    assert reviews.scores(raters=["r0", "r1"], since=frame["labeled_at"].min())["n_labels"] == 44


def test_a_long_list_is_of_one_moment_while_its_rows_move(service, reviews, monkeypatch):
    monkeypatch.setattr(lists, "PAGE", 2)
    monkeypatch.setattr(limits, "PAGE", 2)
    team, moments = Team(4, per_item=4), []

    def move_rows(request):
        service.score(P, team.label(30, kappa=0.5))
        moments.append(service.ok("GET", f"{P}/pairs")["results"])

    with Client(service.address, ADMIN_TOKEN, event_hooks={"request": [move_rows]}, **LOOPBACK) as client:
        pairs = client.project("reviews").pairs()
    assert len(pairs) == 6 and pairs == moments[-1] != moments[0]
    for rows in (0, "every", 1.5, 2**63):
        refused = service.get(f"{P}/pairs", params={"rows": rows})
        assert refused.status_code == 422
        assert refused.json()["errors"] == [{"field": "rows", "cause": "must be all, or a whole number from 1 on"}]


def test_names_stay_names_and_errors_are_the_services(client, reviews):
    for name in ("..", "a/b?c#d %2F{x}", "語"):
        assert reviews.declare_rater(name, team="x")["name"] == name
        assert reviews.declare_question(name)["name"] == name
    with pytest.raises(ClientError, match='There is no project "other"') as caught:
        client.project("other").scores()
    assert caught.value.status == 404
    with pytest.raises(ClientError, match='The nearest is "status"'):
        reviews.pairs(stauts="ok")
    with pytest.raises(ClientError, match="must start with http"):
        Client("localhost:8000", "token")


def test_waiting_ends_with_the_recompute_or_says_why_not(service, reviews, advance):
    reviews.send(Team(3).label(5))
    with pytest.raises(StaleScoresError, match="has yet to score them"):
        reviews.wait(timeout=0)
    advance(minutes=5)
    with pytest.raises(StaleScoresError, match="Recomputing has stopped"):
        reviews.wait(timeout=0)
    service.tick("recompute")
    reviews.wait(timeout=0)


def test_on_a_project_that_is_always_stale_waiting_takes_a_whole_pass_that_began_later(monkeypatch):
    monkeypatch.setattr(waiting, "_FIRST_PAUSE", 0)
    # The seconds at which the last recompute and the last whole pass began. The wait begins at 25.
    states = iter([(10, 10), (10, 10), (20, 20), (30, 20), (40, 40), "unread"])

    def reply(request):
        recomputed_at, computed_at = (f"2025-03-04T09:30:{second}Z" for second in next(states))
        times = {"recomputed_at": recomputed_at, "computed_at": computed_at}
        return httpx.Response(200, json={"stale": True, "overdue": False, "importing": False} | times)

    Client("http://127.0.0.1", "token", transport=httpx.MockTransport(reply)).project("p").wait()
    assert list(states) == ["unread"]


def test_starting_loads_no_library():
    code = (
        "import sys; before = set(sys.modules); from kappawatch.client import Client; "
        "Client('http://127.0.0.1', 'token').project('p'); "
        "print(*{name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "kappawatch\n"
