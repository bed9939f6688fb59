"""The database of every released version opens whole after the migrations."""

from datetime import datetime

import pytest
from standardwebhooks import Webhook

from kappawatch.domain import clock
from kappawatch.notify.channels.base import SendOutcome
from kappawatch.notify.channels.posting import PostingSettings
from kappawatch.store.projects import projects
from kappawatch.store.tools import sources
from tests.released.write import FOLDER, IMPORTED, KEYED, REVIEWS
from tests.support.captures import argilla_requests, row_counts
from tests.support.service import Client
from tests.support.tools import ArgillaStandIn, signed


def as_far_as_known(now, then):
    """The reply without the fields that later versions have added."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_far_as_known(value, then[name]) for name, value in now.items() if name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_far_as_known, now, then))
    return now


def apart_from_regions(reply):
    """The reply without what the scoring of regions has changed, which `test_released_regions.py` checks."""
    if isinstance(reply, list):
        return list(map(apart_from_regions, reply))
    if not isinstance(reply, dict):
        return reply
    is_about_regions = {reply.get("question"), reply.get("name")} & {"entities", "boxes"}
    changed = ("value", "unscored", "scale", "unsupported", "reason") if is_about_regions else ()
    return {name: apart_from_regions(value) for name, value in reply.items() if name not in changed}


def test_there_is_a_database_for_each_engine():
    assert {dump.stem for dump in FOLDER.glob("*/*.sql")} == {"sqlite", "postgresql"}


def test_every_row_is_there_and_reads_and_scores_as_it_did(upgraded, dump, then, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: datetime.fromisoformat(then["time"]))
    assert as_far_as_known(row_counts(upgraded.runtime), then["rows"]) == then["rows"]
    for path, reply in then["replies"].items():
        now = as_far_as_known(upgraded.ok("GET", path), reply)
        if dump.parent.name in ("0.1.0", "0.2.0"):
            now, reply = apart_from_regions(now), apart_from_regions(reply)
        assert now == reply, path

    # The used key and the erased rater are remembered.
    other = {"labels": [KEYED["labels"][0] | {"value": "b"}]}
    assert upgraded.post(f"{REVIEWS}/labels", json=other, headers={"Idempotency-Key": "first"}).status_code == 422
    new = [("new", "erased", "a"), ("new", "ana", "a"), ("new", "ben", "a"), ("i1", "ana", "b"), ("i1", "ben", "b")]
    assert upgraded.post_labels(REVIEWS, new) == 4
    upgraded.tick("backlog", "recompute")
    assert row_counts(upgraded.runtime)["backlog"] == 0
    # The table is now 12 10 / 10 13.
    chance = (22**2 + 23**2) / 45**2
    kappa = upgraded.ok("GET", f"{REVIEWS}/scores")["cohen_kappa"]["value"]
    assert kappa == pytest.approx((25 / 45 - chance) / (1 - chance))
    alerts = [(alert["id"], alert["state"]) for alert in upgraded.all(f"{REVIEWS}/alerts")]
    assert alerts == [(alert["id"], alert["state"]) for alert in then["replies"][f"{REVIEWS}/alerts"]["results"]]


def test_the_same_file_and_the_same_batch_undo_no_later_correction(upgraded):
    assert upgraded.post_labels(REVIEWS, [("i0", "judge", "b"), ("i1", "judge", "a")]) == 2
    replayed = upgraded.post(f"{REVIEWS}/labels", json=KEYED, headers={"Idempotency-Key": "first"})
    assert (replayed.status_code, replayed.json()["stored"]) == (200, 0)
    assert upgraded.post(f"{REVIEWS}/imports", files=IMPORTED).json()["repeat"]
    labels = upgraded.all(f"{REVIEWS}/labels", rater="judge")
    assert {label["item"]: label["value"] for label in labels} == {"i0": "b", "i1": "a"}


@pytest.mark.parametrize("dump", sorted(FOLDER.glob("0.1.0/*.sql")), ids=lambda dump: dump.stem)
def test_an_import_by_0_1_0_says_that_it_cannot_be_undone_and_a_later_one_can_be(upgraded, dump):
    (record,) = upgraded.all(f"{REVIEWS}/imports")
    refused = upgraded.post(f"{REVIEWS}/imports/{record['id']}/undo")
    assert (refused.status_code, "0.1.0" in refused.text, "0.1.0" in record["cannot_undo"]) == (409, True, True)
    before = upgraded.all(f"{REVIEWS}/labels")
    reply = upgraded.post(f"{REVIEWS}/imports", files={"file": ("a.csv", "item,rater,value\ni1,judge,a\n")}).json()
    assert upgraded.ok("POST", f"{REVIEWS}/imports/{reply['id']}/undo")["restored"] == 1
    assert upgraded.all(f"{REVIEWS}/labels") == before


def test_tokens_and_secrets_still_work(upgraded, then, monkeypatch):
    for token, status in (("read_token", 200), ("revoked_token", 401)):
        with Client(upgraded.address, then[token]) as client:
            assert client.get(REVIEWS).status_code == status

    ping = argilla_requests()[1]["raw_body"]
    assert upgraded.post("/projects/argilla/webhooks/argilla", content=ping, headers=signed(ping)).status_code == 204
    with upgraded.runtime.database.read() as connection:
        source = sources.get(connection, projects.get(connection, "argilla").id, "argilla")
    assert upgraded.runtime.vault.decrypt(source.token) == ArgillaStandIn.TOKEN

    # The channel's port is no longer ours, so nothing is sent.
    posted = []
    monkeypatch.setattr(PostingSettings, "post", lambda _, *call: posted.append(call) or SendOutcome("delivered", ""))
    upgraded.ok("POST", f"{REVIEWS}/channels/1/deliveries/2/retry")
    upgraded.tick("deliver")
    told = [Webhook(then["signing_secret"]).verify(*call)["type"] for call in posted]
    assert told == ["alert.resolved", "alert.firing"]
