"""Input past a stated limit, or that no database takes, gets a 4xx and stores nothing."""

import json
import re
import resource
import sys
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

import pytest
from hypothesis import given, strategies

from kappawatch.domain import limits
from kappawatch.domain.errors import InvalidInputError, TooLargeError
from kappawatch.platform import json_size

HEADROOM = 400 * 2**20  # that a server may take beyond what it has when idle
JSON = {"Content-Type": "application/json"}


def label(**changes):
    return {"labels": [{"item": "1", "rater": "ana", "value": "a", **changes}]}


def filled(unit, start=b'{"labels": [', end=b"0]}"):
    return start + unit * ((limits.BODY_BYTES - 100) // len(unit)) + end


def chunks(size):
    return (b" " * 2**20 for _ in range(size // 2**20 + 1))


def too_much():
    """Each request's method, path within the project, body and status."""
    for path in ("labels", "webhooks/label-studio"):
        yield "POST", path, b" " * (limits.BODY_BYTES + 1), 413
        yield "POST", path, chunks(limits.BODY_BYTES), 413
        for unit in (b"[],", b"{},", b"0,", b'"ab",', b"[", b'{"a":'):
            yield "POST", path, filled(unit), 413
        yield "POST", path, b"[" * 100_000 + b"]" * 100_000, 422
    yield "POST", "labels", {"labels": label()["labels"] * (limits.BATCH_LABELS + 1)}, 413
    yield "POST", "labels", label(value=json.loads("[" * limits.JSON_NESTING + "]" * limits.JSON_NESTING)), 422
    yield "POST", "labels", label(value=list(range(limits.CATEGORIES + 1))), 422
    yield "POST", "labels", label(item_text="x" * 30 * 2**20), 422
    yield "POST", "labels", label(item_url="http://" + "x" * limits.URL_LENGTH), 422
    for field in ("item", "rater", "question", "value"):
        yield "POST", "labels", label(**{field: "x" * (limits.NAME_LENGTH + 1)}), 422
    questions = [label(question=f"q{n}")["labels"][0] for n in range(limits.QUESTIONS + 1)]
    yield "POST", "labels", {"labels": questions}, 413
    yield "PUT", "questions/q", {"categories": list(range(limits.CATEGORIES + 1))}, 422
    for size in (limits.WEIGHTED_CATEGORIES + 1, 3_000):
        matrix = [[int(row == column) for column in range(size)] for row in range(size)]
        yield "PUT", "questions/q", {"scale": "nominal", "categories": list(range(size)), "weights": matrix}, 413
    # Each wrong value costs an error's worth of memory.
    yield "PUT", "questions/q", {"weights": [["x"] * (limits.JSON_VALUES - 10)]}, 422
    yield "POST", "labels", label(**{f"field {n}": 0 for n in range(limits.JSON_VALUES - 10)}), 422
    for action, key in (("TASKS_CREATED", "tasks"), ("ANNOTATIONS_CREATED", "annotation")):
        yield "POST", "webhooks/label-studio", {"action": action, key: [{}] * 999_000}, 422
    one_task = {"id": 1, "annotations": [{}] * 499_000, "predictions": [{}] * 499_000}
    yield "POST", "webhooks/label-studio", {"action": "TASKS_CREATED", "tasks": [one_task]}, 422
    yield "POST", "webhooks/label-studio", {"action": "ANNOTATIONS_DELETED", "annotations": [0] * 3_999_000}, 422
    yield "GET", f"labels?limit={limits.PAGE + 1}", b"", 422


@pytest.mark.both_databases
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit the memory of a running process")
def test_too_much_is_refused_under_a_memory_cap(processes, database_url):
    processes.set(database_url=database_url)
    server, client = processes.serve()
    project = client.create_project()
    idle = int(re.search(r"VmData:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) * 1024
    resource.prlimit(server.pid, resource.RLIMIT_DATA, (idle + HEADROOM,) * 2)
    wrong = []
    for method, path, body, status in too_much():
        content = json.dumps(body) if isinstance(body, dict) else body
        reply = client.request(method, f"{project}/{path}", content=content, headers=JSON)
        print(f"{reply.elapsed.total_seconds():.2f} s {path} {reply.text[:150]}")  # shown if the test fails
        if (reply.status_code, reply.headers["content-type"]) != (status, "application/problem+json"):
            wrong.append((path, str(content)[:40], reply.text[:200]))
    assert wrong == []
    form = {"Content-Type": "multipart/form-data; boundary=b"}
    start = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
    upload = client.post(f"{project}/imports", content=chain([start], chunks(limits.UPLOAD_BYTES)), headers=form)
    assert (upload.status_code, "256 MiB" in upload.json()["detail"]) == (413, True)
    codebook = "[questions.q]\nmissing = [" + "[]," * 2_000_000 + "]"
    files = {"file": ("a.csv", "item,rater,label\n1,ana,a\n"), "codebook": ("codebook.toml", codebook)}
    assert client.post(f"{project}/imports", files=files).status_code == 413
    assert client.ok("GET", project)["questions"] == []
    full = {"labeled_at": "2024-01-01T00:00:00Z", "item_text": "[{, " * 500, "value": list("abcdefghij")}
    assert (
        client.post_labels(project, [label(item=n, **full)["labels"][0] for n in range(limits.BATCH_LABELS)]) == 10_000
    )


@pytest.mark.both_databases
def test_what_no_database_takes_is_refused_wherever_it_stands(service, project):
    service.post_labels(project, label()["labels"])
    requests = []
    for text in ("a\x00", "a\ud800"):
        requests += [
            ("POST", "/labels", label(**{name: text}))
            for name in ("item", "rater", "question", "value", "item_text", text)
        ]
        requests += [
            ("PUT", "", {"title": text}),
            ("PUT", "", {"category_thresholds": {text: 0.5}}),
            ("PUT", "/questions/q", {"categories": [text]}),
            ("PUT", "/raters/ana", {"display_name": text}),
            ("POST", "/markers", {"note": text}),
            ("POST", "/tokens", {"role": "read", "name": text}),
        ]
    for number in (float("nan"), float("inf"), 10**400, -1e308):
        requests += [
            ("POST", "/labels", label(value=number)),
            ("POST", "/labels", label(labeled_at=number)),
            ("PUT", "", {"threshold": number}),
            ("PUT", "", {"min_overlap": number}),
            ("PUT", "/questions/q", {"scale": "nominal", "categories": [1, 2], "weights": [[0, number], [1, 0]]}),
        ]
    for time in ("9999-12-31T23:59:59-23:00", "0001-01-01T00:00:00Z"):
        requests += [("POST", "/labels", label(labeled_at=time)), ("POST", "/markers", {"note": "n", "at": time})]
        requests += [
            ("GET", f"/{path}?{bound}={time}", None) for path in ("scores", "history") for bound in ("since", "until")
        ]
    queries = (
        "labels?item",
        "labels?rater",
        "pairs?rater",
        "flags?subject",
        "scores?question",
        "disagreements?rater",
        "comparison?b=ana&a",
    )
    requests += [("GET", f"/{query}=a%00", None) for query in queries]
    requests += [("PUT", "/questions/a%00", {}), ("DELETE", "/raters/a%00", None), ("GET", f"/alerts/{10**30}", None)]
    replies = {
        ascii((method, path, body)): service.request(
            method, project + path, content=json.dumps(body), headers=JSON
        ).status_code
        for method, path, body in requests
    }
    assert {request: status for request, status in replies.items() if status != 422} == {}
    assert service.post(f"{project}/labels", content='{"labels": ' + "9" * 10**6 + "}").status_code == 400
    assert service.ok("GET", project)["n_labels"] == 1


def test_one_costly_query_too_many_is_told_to_come_back_while_the_rest_go_on(service, project, runtime):
    service.post_labels(project, label()["labels"])
    with ExitStack() as running:
        for _ in range(limits.COSTLY_QUERIES):
            running.enter_context(runtime.costly_read())
        refused = service.get(f"{project}/disagreements")
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "5")
        assert service.score(project, [("1", "ben", "a")])["n_labels"] == 2
    assert service.get(f"{project}/disagreements").status_code == 200


def measured(value):
    """The lists and objects in it, and its depth."""
    if not isinstance(value, list | dict):
        return 0, 0
    parts = [measured(part) for part in (value.values() if isinstance(value, dict) else value)]
    return 1 + sum(count for count, _ in parts), 1 + max((depth for _, depth in parts), default=0)


TEXTS = strategies.text('[]{},"\\é')


@given(
    strategies.lists(
        strategies.recursive(TEXTS, lambda inner: strategies.lists(inner) | strategies.dictionaries(TEXTS, inner))
    )
)
def test_json_is_measured_exactly_whatever_its_texts_hold(value):
    body, (containers, depth) = json.dumps(value).encode(), measured(value)
    json_size.check(body, values=10**6, containers=containers, nesting=depth)
    with pytest.raises(TooLargeError):
        json_size.check(body, values=10**6, containers=containers - 1)
    with pytest.raises(InvalidInputError):
        json_size.check(body, values=10**6, containers=containers, nesting=depth - 1)
