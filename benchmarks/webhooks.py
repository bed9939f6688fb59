"""Times the largest webhooks, and labels beside uploads and downloads. Each must be answered within a second."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from benchmarks.figures import Figure
from benchmarks.labels import serving, store
from tests.support.captures import label_studio_bodies

TASKS = 5_000  # the most that Label Studio puts in one body
EVENT = label_studio_bodies()[2]  # it answers nine controls
SMALL_FILE, LARGE_FILE = 3_000, 100_000  # labels
TARGET = "1,000 ms"


def label_file(n_labels, prefix):
    rows = (f"{prefix}{n // 2},r{n % 2},{'abc'[n % 7 % 3]}\n" for n in range(n_labels))
    return {"file": (f"{prefix}.csv", "item,rater,label\n" + "".join(rows))}


def uploads(project, number, size):
    return [("POST", f"{project}/imports", label_file(size, f"{size}-{n}-")) for n in range(number)]


def annotation_event(number):
    annotation = {**EVENT["annotation"], "id": number, "task": number}
    return {**EVENT, "annotation": annotation, "task": {**EVENT["task"], "id": number}}


def slowest_beside(client, requests):
    """Return the time of the slowest label or webhook for one project, while others get these requests at once."""
    quiet, numbers, seconds = client.create_project("quiet"), count(1), []
    client.timeout = 600
    with ThreadPoolExecutor(len(requests)) as senders:
        replies = [senders.submit(client.request, method, path, files=files) for method, path, files in requests]
        while not all(reply.done() for reply in replies):
            number = next(numbers)
            label = {"labels": [{"item": f"x{number}", "rater": "ana", "value": "a"}]}
            for path, body in (("labels", label), ("webhooks/label-studio", annotation_event(number))):
                seconds.append(client.post(f"{quiet}/{path}", json=body).raise_for_status().elapsed.total_seconds())
            time.sleep(0.05)
    assert all(reply.result().status_code < 500 for reply in replies)
    return f"{max(seconds) * 1000:.0f} ms"


def beside_small_uploads(engine):
    with store(engine) as url, serving(url) as (_, client):
        slowest = slowest_beside(client, uploads(client.create_project("uploaded"), 50, SMALL_FILE))
    return [Figure("The slowest label or webhook beside 50 small uploads", slowest, TARGET)]


def beside_everything(engine):
    with store(engine) as url, serving(url) as (_, client):
        uploaded, large = map(client.create_project, ("uploaded", "large"))
        client.post(f"{large}/imports", files=label_file(LARGE_FILE, "i"), timeout=600).raise_for_status()
        reads = [("GET", f"{large}/{path}", None) for path in ("labels?format=csv", "disagreements")]
        requests = [*uploads(uploaded, 2, LARGE_FILE), *uploads(uploaded, 10, SMALL_FILE), *reads * 10]
        slowest = slowest_beside(client, requests)
    return [Figure("The slowest label or webhook beside 12 uploads, 10 downloads and 10 item lists", slowest, TARGET)]


def largest(engine):
    ids = range(1, TASKS + 1)
    tasks = [{**EVENT["task"], "id": number} for number in ids]
    one_answer = {**EVENT["annotation"], "result": EVENT["annotation"]["result"][:1]}
    annotations = [{**one_answer, "id": number, "task": number} for number in ids]
    with store(engine) as url, serving(url) as (_, client):
        project = client.create_project()

        def send(what, body):
            content = json.dumps({"project": EVENT["project"], **body})
            reply = client.post(f"{project}/webhooks/label-studio", content=content).raise_for_status()
            return Figure(f"A webhook of {TASKS:,} {what}", f"{reply.elapsed.total_seconds() * 1000:.0f} ms", TARGET)

        figures = [send("new tasks", {"action": "TASKS_CREATED", "tasks": tasks})]
        figures += [send("annotations", {"action": "ANNOTATIONS_CREATED", "annotation": annotations, "task": tasks})]
        while not client.all(f"{project}/labels", item=TASKS):
            time.sleep(0.1)
        return [*figures, send("deleted tasks", {"action": "TASKS_DELETED", "tasks": [{"id": each} for each in ids]})]
