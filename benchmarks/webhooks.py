"""Times the largest webhooks, and labels beside uploads and downloads. Each must be answered within a second.

python -m benchmarks.webhooks [--only webhooks|busy] [--labels N]
"""

import argparse
import json
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from benchmarks.labels import ENGINES, serving, store
from tests.support.captures import label_studio_bodies

TASKS = 5_000  # the most that Label Studio puts in one body
EVENT = label_studio_bodies()[2]  # it answers nine controls


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["webhooks", "busy"])
    parser.add_argument("--labels", type=int, default=100_000, help="of each large upload, download and costly read")
    options = parser.parse_args()
    for engine in ENGINES:
        print(engine)
        with store(engine) as url, serving(url) as (_, client):
            if options.only != "busy":
                measure(client, client.create_project())
            if options.only != "webhooks":
                measure_busy(client, options.labels)


def show(what, times):
    print(f"{what}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms of {len(times)}")


def label_file(n_labels, prefix):
    rows = (f"{prefix}{n // 2},r{n % 2},{'abc'[n % 7 % 3]}\n" for n in range(n_labels))
    return {"file": (f"{prefix}.csv", "item,rater,label\n" + "".join(rows))}


def measure_busy(client, n_labels):
    """Time single labels and webhooks for one project while others get many slow requests at once."""
    quiet, uploaded, large = map(client.create_project, ("quiet", "uploaded", "large"))
    client.timeout = 600
    client.post(f"{large}/imports", files=label_file(n_labels, "i")).raise_for_status()

    def uploads(count, size, prefix):
        return [("POST", f"{uploaded}/imports", label_file(size, f"{prefix}{n}-")) for n in range(count)]

    reads = [("GET", f"{large}/{path}", None) for path in ("labels?format=csv", "disagreements")]
    loads = {
        "50 small uploads": uploads(50, min(3_000, n_labels // 30), "s"),
        "2 large and 10 small uploads, 10 downloads and 10 costly reads": [
            *uploads(2, n_labels, "l"),
            *uploads(10, min(3_000, n_labels // 30), "t"),
            *reads * 10,
        ],
    }
    numbers = iter(range(1, 10**9))

    def timed(path, body):
        reply = client.post(f"{quiet}/{path}", json=body).raise_for_status()
        return reply.elapsed.total_seconds() * 1000

    for what, requests in loads.items():
        labels, webhooks, started = [], [], time.perf_counter()
        with ThreadPoolExecutor(len(requests)) as senders:
            replies = [senders.submit(client.request, method, path, files=files) for method, path, files in requests]
            while not all(reply.done() for reply in replies):
                number = next(numbers)
                labels.append(timed("labels", {"labels": [{"item": f"x{number}", "rater": "ana", "value": "a"}]}))
                webhooks.append(timed("webhooks/label-studio", annotation_event(number)))
                time.sleep(0.05)
        statuses = Counter(reply.result().status_code for reply in replies)
        print(f"{what} at once: {time.perf_counter() - started:.0f} s, answered {dict(statuses)}")
        show("  one label meanwhile", labels)
        show("  one webhook meanwhile", webhooks)


def annotation_event(number):
    annotation = {**EVENT["annotation"], "id": number, "task": number}
    return {**EVENT, "annotation": annotation, "task": {**EVENT["task"], "id": number}}


def measure(client, project):
    numbers = iter(range(TASKS + 1, 10**9))

    def send(body):
        content = json.dumps({"project": EVENT["project"], **body})
        started = time.perf_counter()
        client.post(f"{project}/webhooks/label-studio", content=content).raise_for_status()
        return (time.perf_counter() - started) * 1000

    def annotate():
        return send(annotation_event(next(numbers)))

    def while_backlog_lasts(done):
        started, times = time.perf_counter(), []
        while bool(client.all(f"{project}/labels", item=TASKS)) != done:
            times.append(annotate())
            time.sleep(0.1)
        show(f"  one annotation, in the {time.perf_counter() - started:.0f} s until that was stored", times)

    show("one annotation", [annotate() for _ in range(200)])
    ids = range(1, TASKS + 1)
    tasks = [{**EVENT["task"], "id": number} for number in ids]
    print(f"{TASKS:,} new tasks: {send({'action': 'TASKS_CREATED', 'tasks': tasks}):.0f} ms")
    one_answer = {**EVENT["annotation"], "result": EVENT["annotation"]["result"][:1]}
    annotations = [{**one_answer, "id": number, "task": number} for number in ids]
    body = {"action": "ANNOTATIONS_CREATED", "annotation": annotations, "task": tasks}
    print(f"{TASKS:,} new annotations: {send(body):.0f} ms")
    while_backlog_lasts(done=True)
    body = {"action": "TASKS_DELETED", "tasks": [{"id": number} for number in ids]}
    print(f"{TASKS:,} deleted tasks: {send(body):.0f} ms")
    while_backlog_lasts(done=False)


if __name__ == "__main__":
    main()
