"""Writers that keep sending simulated labels to a real server while its parts fail, and the check afterwards."""

import random
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import httpx
import pytest

from kappawatch.domain import clock
from tests.support.captures import answers
from tests.support.data import from_table, oracle_alpha
from tests.support.receivers import Reply
from tests.support.servers import wait_for
from tests.support.service import Client

WRITERS = 6
POOR = from_table([[30, 30], [30, 30]])


class Load:
    """Each batch has new labels, and new versions of a few labels that all the writers race on.

    A writer sends a batch again until it is acknowledged, and never after that.
    """

    def __init__(self, client, receiver):
        self.client, self._receiver = client, receiver
        self.project = client.create_project("busy", threshold=0, score_first="all")
        self.acknowledged = []
        self.in_doubt = []  # never acknowledged, since the writers were stopped first
        self.refusals = []  # the status and Retry-After of each
        self._alerting = []
        self._stopping = threading.Event()
        self._pool = ThreadPoolExecutor(WRITERS)
        self._writers = [self._pool.submit(self._write, number) for number in range(WRITERS)]

    def goes_on(self):
        """Waits until more labels have been acknowledged."""
        before = len(self.acknowledged)
        wait_for(lambda: len(self.acknowledged) > before + 50)

    def cause_an_alert(self):
        """In a new project, so that its one notification can be told from the others."""
        slug = f"poor-{len(self._alerting)}"
        project = self.client.create_project(slug)
        self._alerting.append((slug, self._receiver.subscribe(self.client, project)))
        self.client.post_labels(project, POOR)

    def start_a_delivery(self):
        """Returns while a notification is on its way: the receiver has it, and does not answer."""
        self._receiver.replies.append(Reply(stall="hang"))
        self.cause_an_alert()
        wait_for(lambda: not self._receiver.replies)

    def recovers(self):
        """Waits until labels are taken and scored again, and every alert has been delivered."""
        self.goes_on()
        now = clock.now().isoformat()
        wait_for(lambda: (self.client.ok("GET", self.project)["computed_at"] or "") > now)
        for _, channel in self._alerting:
            wait_for(lambda channel=channel: self.client.all(f"{channel}/deliveries", state="delivered"))

    def stop(self):
        self._stopping.set()
        self._pool.shutdown()

    def check(self):
        self.recovers()
        self.stop()
        for writer in self._writers:
            writer.result()
        if self.in_doubt:
            self.client.post_labels(self.project, self.in_doubt)
        sent = self.acknowledged + self.in_doubt
        newest = {f"{each['item']}/{each['rater']}": each for each in sorted(sent, key=lambda each: each["labeled_at"])}
        assert answers(self.client, self.project, "label") == {key: each["value"] for key, each in newest.items()}
        wait_for(lambda: not self.client.ok("GET", self.project)["stale"])
        scores = self.client.ok("GET", f"{self.project}/scores")
        assert scores["krippendorff_alpha"]["value"] == pytest.approx(oracle_alpha(list(newest.values())), abs=1e-9)
        assert (scores["n_labels"], scores["overdue"]) == (len(newest), False)
        assert set(self.refusals) <= {(503, "5")}

        # A message that was on its way at a crash comes again, under the same id.
        messages = defaultdict(set)
        for call in self._receiver.calls:
            messages[call.json()["data"]["project"]].add(call.headers["webhook-id"])
        assert {slug: len(ids) for slug, ids in messages.items()} == {slug: 1 for slug, _ in self._alerting}
        links = [alert["url"] for call in self._receiver.calls for alert in call.json()["data"]["alerts"]]
        assert all(link.startswith(f"{self.client.address}/") for link in links)
        for slug, _ in self._alerting:
            assert [alert["state"] for alert in self.client.all(f"/projects/{slug}/alerts")] == ["firing"]

    def _write(self, writer):
        chance, start, sent = random.Random(writer), clock.now() - timedelta(days=1), 0
        with Client(self.client.address) as client:
            while not self._stopping.wait(0.15):
                sent += 1
                # No two versions share a time, and the last to arrive is seldom the newest.
                time = start.replace(microsecond=writer + 1) + timedelta(seconds=sent // 5 * 5 + 4 - sent % 5)
                truth = chance.choice("abc")
                batch = [
                    {
                        "item": item,
                        "rater": rater,
                        "value": chance.choice(truth * 8 + "abc"),
                        "labeled_at": time.isoformat(),
                    }
                    for item in (f"{writer}-{sent}", f"raced-{sent // 5}")
                    for rater in chance.sample(["ana", "ben", "cy", "di"], 3)
                ]
                self._send(client, batch)

    def _send(self, client, batch):
        while True:
            try:
                reply = client.post(f"{self.project}/labels", json={"labels": batch})
            except httpx.TransportError:
                pass
            else:
                if reply.is_success:
                    self.acknowledged += batch
                    return
                self.refusals.append((reply.status_code, reply.headers.get("Retry-After")))
            if self._stopping.wait(0.15):
                self.in_doubt += batch
                return
