import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from uuid import uuid4

import httpx
import pandas as pd
import pytest

from kappawatch.client import Client, ClientError, SendError, connection, lists, sending
from kappawatch.domain import limits
from tests.support.receivers import Reply
from tests.support.service import ADMIN_TOKEN, LOOPBACK

P = "/projects/reviews"


def rows(n, value="a"):
    return [{"item": f"i{number // 2}", "rater": f"r{number % 2}", "value": value} for number in range(n)]


def held(service):
    return [{name: label[name] for name in ("item", "rater", "value")} for label in service.all(f"{P}/labels")]


def same(these, those):
    return sorted(map(json.dumps, these)) == sorted(map(json.dumps, those))


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(sending, "BATCH_LABELS", 10)
    monkeypatch.setattr(sending, "RUN_LABELS", 1)


@pytest.fixture
def pauses(monkeypatch):
    """The client's pauses, which move its clock and take no time."""

    class Time(list):
        sleep = list.append

        def monotonic(self):
            return sum(self)

    monkeypatch.setattr(connection, "time", Time())
    return connection.time


def test_the_clients_limits_are_the_services():
    assert (sending.BATCH_LABELS, sending.BODY_BYTES) == (limits.BATCH_LABELS, limits.BODY_BYTES)
    assert (sending.JSON_VALUES, lists.PAGE) == (limits.JSON_VALUES, limits.PAGE)


def test_a_repeat_stores_nothing_and_going_back_is_an_edit(service, reviews, small_batches):
    assert [reviews.send(rows(25, value)).stored for value in "aaba"] == [25, 0, 25, 25]
    assert same(held(service), rows(25, "a"))

    assert reviews.send(pd.DataFrame(rows(3, None))) == reviews.send(rows(3, None)) == (0, 0, 0, 3)
    assert reviews.retract(rows(1)) == (1, 1, 0, 0)
    assert same(held(service), rows(25)[1:])
    service.ok("DELETE", f"{P}/raters/r1")
    assert reviews.send(rows(24)).erased == 12


def test_sending_timed_labels_again_undoes_and_doubles_nothing(service, reviews):
    def send(value):
        return service.post(
            f"{P}/labels",
            json={"labels": [row | {"labeled_at": "2025-03-04T10:30:00Z"} for row in rows(1, value)]},
            headers={"Idempotency-Key": str(uuid4())},
        ).json()["stored"]

    assert [send(value) for value in "abab"] == [1, 1, 0, 0]
    assert held(service) == rows(1, "b")
    assert [send(None), send("a"), send("b")] == [1, 0, 0]
    assert held(service) == [] and len(reviews.versions("i0")) == 3


def test_the_small_batches_of_an_upload_are_not_recent_work(service, reviews, small_batches):
    reviews.send(rows(24))
    assert service.score(P, window="recent")["n_items"] == 0
    reviews.send(rows(30)[24:])
    assert service.score(P, window="recent")["n_items"] == 3


def test_a_generator_is_read_a_batch_ahead_and_may_reuse_its_dict(service, reviews, small_batches):
    ahead = []

    def generate():
        row = {}
        for number, each in enumerate(rows(60)):
            if number % 10 == 9:
                ahead.append(number - service.ok("GET", P)["n_labels"])
            row.update(each)
            yield row
        raise KeyError("the caller's own")

    with pytest.raises(KeyError) as caught:
        reviews.send(generate())
    assert max(ahead) < 20
    assert same(held(service), rows(50))
    assert "Rows 0 to 49 are stored, and no later one is" in caught.value.__notes__[0]


def test_batches_keep_to_the_limits_on_values_and_bytes(service, reviews, monkeypatch):
    spans = [{"label": "a", "start": n, "end": n + 1} for n in range(2_600)]
    assert reviews.send(rows(20, spans)).stored == 20  # 156,000 values

    sizes = []
    hooks = {"request": [lambda request: sizes.append(int(request.headers["Content-Length"]))]}
    monkeypatch.setattr(sending, "BODY_BYTES", 30_000)
    with Client(service.address, ADMIN_TOKEN, event_hooks=hooks, **LOOPBACK) as client:
        texts = [row | {"item_text": "語" * 2_000} for row in rows(6)]
        assert client.project("reviews").send(texts, question="other").stored == 6
    assert len(sizes) == 3 and max(sizes) <= 30_000

    with pytest.raises(SendError, match=r"Row 1 .*150,000 JSON values.* Rows 0 to 0 are stored"):
        reviews.send([*rows(1), *rows(1, ["a"] * 150_000)], question="other")


def test_rows_keep_their_numbers_in_batches_of_full_size(service, reviews):
    reviews.declare_question("label", categories=["a", "b"])
    given = rows(10_200)
    given[3]["value"] = given[10_020]["value"] = None
    given[70]["item_text"] = given[71]["item_text"] = "語" * 2_000  # so their run is encoded label by label
    given[10_123]["value"] = "c"
    with pytest.raises(SendError) as caught:
        reviews.send(given)
    assert (caught.value.row, caught.value.rows_done) == (10_123, 10_001)
    assert service.ok("GET", P)["n_labels"] == 10_000

    given[10_123]["value"] = "b"
    assert reviews.send(given) == (10_198, 198, 0, 2)


@pytest.mark.parametrize(("wrong", "cause", "status"), [("c", '"c"', 422), (float("inf"), "is infinite", None)])
def test_an_error_names_the_callers_row_and_what_is_stored(service, reviews, small_batches, wrong, cause, status):
    reviews.declare_question("label", categories=["a", "b"])
    frame = pd.DataFrame(rows(40), index=range(100, 140), dtype=object)
    frame.loc[[100, 101, 125], "value"] = None
    frame.loc[127, "value"] = wrong
    with pytest.raises(SendError) as caught:
        reviews.send(frame)
    error = caught.value
    assert str(error).startswith("Row 27 (counted from 0; index 127): value: ") and cause in str(error)
    assert "Rows 0 to 21 are stored, and no later one is" in str(error)
    assert (error.row, error.rows_done, error.status, error.in_doubt) == (27, 22, status, False)
    assert same(held(service), rows(22)[2:])


def test_a_batch_whose_reply_was_lost_does_not_undo_a_later_edit(service, reviews, pauses):
    def lose_the_first(reply):
        if not pauses:
            service.post_labels(P, rows(1, "edited"))
            raise httpx.ReadError("lost")

    with Client(service.address, ADMIN_TOKEN, event_hooks={"response": [lose_the_first]}, **LOOPBACK) as client:
        assert client.project("reviews").send(rows(2)).received == 2
    assert same(held(service), [*rows(1, "edited"), rows(2)[1]])


def test_only_what_may_pass_is_tried_again_and_not_for_ever(receiver, pauses):
    receiver.default = Reply(200, {"Content-Type": "application/json"}, b'{"received": 2, "stored": 2}')
    with Client(f"http://127.0.0.1:{receiver.port}", "token", **LOOPBACK) as client:
        project = client.project("reviews")
        receiver.replies = [Reply(429, {"Retry-After": "7"}), Reply(502), Reply(503, {"Retry-After": "soon"})]
        assert project.send(rows(2)).stored == 2
        assert pauses[0] == 7 and 0 < pauses[1] <= pauses[2] <= 1
        assert len(receiver.calls) == 4
        assert len({(call.headers["idempotency-key"], call.body) for call in receiver.calls}) == 1

        pauses.clear()
        for reply, message in [
            (Reply(403), "403 Forbidden"),
            (Reply(308, {"Location": "/moved"}), "points to /moved"),
            (Reply(429, {"Retry-After": "3600"}), "429"),
            (Reply(200, {"Content-Type": "text/html"}), "not JSON"),
        ]:
            receiver.replies = [reply]
            with pytest.raises(ClientError, match=message):
                project.scores()
        assert pauses == []

        receiver.default = Reply(504)
        with pytest.raises(SendError, match="No row is known to be stored, and one more batch may be"):
            project.send(rows(2))
        assert 55 <= sum(pauses) <= 60


def test_killing_the_service_half_way_loses_and_doubles_nothing(processes, monkeypatch):
    monkeypatch.setattr(sending, "BATCH_LABELS", 100)
    monkeypatch.setattr(connection, "_LONGEST_PAUSE", 0.1)
    server, admin = processes.serve()
    # Each label is edited within its batch, so a batch that was stored twice would leave more versions.
    final = rows(400, "b")
    killed = threading.Event()

    def generate():
        for number, row in enumerate(final):
            if number == 220:  # the batch before this one has been sent, and its reply is unread
                processes.kill(server)
                killed.set()
            yield from (row | {"value": "a"}, row)

    with Client(admin.address, ADMIN_TOKEN, retry_seconds=120, **LOOPBACK) as client, ThreadPoolExecutor(1) as pool:
        project = client.create_project("reviews")
        sent = pool.submit(project.send, generate())
        assert killed.wait(120) and not sent.done()
        processes.serve()
        assert sent.result().received == 800
    assert same(held(admin), final)
    with closing(sqlite3.connect(next((processes.folder / "data").glob("*.sqlite3")))) as database:
        assert database.execute("SELECT count(*) FROM labels").fetchone() == (800,)
