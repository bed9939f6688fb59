import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from kappawatch.domain import clock
from kappawatch.notify import digest
from kappawatch.notify.channels import slack, webhook
from kappawatch.notify.channels.base import Message
from tests.dashboard.support import team
from tests.support.notifications import alert, digest_of, notification


def test_a_week_ends_on_monday_morning():
    monday = datetime(2027, 1, 4, 6, tzinfo=UTC)
    assert digest.end_of_week(datetime(2027, 1, 4, 5, 59, tzinfo=UTC)) == monday
    assert digest.end_of_week(monday) == datetime(2027, 1, 11, 6, tzinfo=UTC)


@pytest.mark.both_databases
def test_a_digest_goes_once_a_week_to_the_channels_that_asked(service, project, receiver, mail_server, advance):
    def digests():
        with ThreadPoolExecutor(3) as workers:  # none of them holds the job's lock
            list(workers.map(lambda channel_id: digest.queue(service.runtime, channel_id), [1, 1, 1]))
        service.tick("digest", "deliver")
        sent = [call.json() for call in receiver.calls]  # a signature made in the future would not verify
        return [each["data"] for each in sent if each["type"] == "digest"]

    good = [label for label in team(n=20, prefix="old") if label["rater"] != "dee"]
    before = service.score(project, good)["krippendorff_alpha"]["value"]
    advance(seconds=(digest.end_of_week(clock.now()) - clock.now()).total_seconds() + 86_400)
    channel = receiver.subscribe(service, project)
    assert service.ok("PATCH", channel, {"weekly_digest": True})["weekly_digest"]
    mail = {"kind": "email", "host": "127.0.0.1", "port": mail_server.port, "sender": "k@example.org"}
    mail |= {"recipients": ["lead@example.org"]}
    service.ok("POST", f"{project}/channels", mail | {"weekly_digest": True})
    quiet = service.ok("POST", f"{project}/channels", mail)
    now = service.score(project, team(n=90))["krippendorff_alpha"]["value"]
    service.tick("consensus")
    assert digests() == []
    assert [set(call.json()["data"]) for call in receiver.calls] == [{"project", "alerts"}]

    advance(days=7)
    (first,) = digests()
    (row,) = first["digest"]["questions"]
    assert (row["alpha"], row["alpha_before"]) == (now, before)
    opened = service.all(f"{project}/alerts")
    assert {each["id"] for each in first["alerts"]} == {each["id"] for each in opened}
    assert (first["digest"]["n_opened"], first["digest"]["n_closed"]) == (len(opened), 0)
    assert first["digest"]["n_to_review"] == len(service.all(f"{project}/review")) > 0
    assert [each["type"] for each in service.all(f"{project}/channels/{quiet['id']}/deliveries")] == ["alert.firing"]
    assert service.all(f"{project}/channels/2/deliveries")[0]["state"] == "delivered"
    assert service.all(f"{project}/channels/2/deliveries")[0]["type"] == "digest"

    service.ok("PUT", f"{project}/raters/dee", {"excluded": True})
    service.score(project)
    advance(days=21)
    _, second = digests()
    assert second["digest"]["since"] == first["digest"]["until"]
    assert (second["digest"]["n_opened"], second["digest"]["n_closed"]) == (0, len(opened))

    service.ok("PATCH", channel, {"weekly_digest": False})
    advance(days=7)
    assert len(digests()) == 2


def test_a_long_digest_fits_each_channel_and_calls_nobody():
    long = notification(*(alert(f"r{number}") for number in range(400)), type="digest")
    long.data.digest = digest_of("<!channel>\n" + "&" * 190)
    message = Message("msg_1", long, "http://127.0.0.1:8000/projects/reviews")
    text = slack.text_of(message)
    assert len(text) <= 4_000
    assert "<" not in text
    for part in ("Alpha 0.41 (was 0.72) on 1,200", "400 opened", "210 disputes", "of 30 questions", "Opened: r0 "):
        assert part in text
    body = webhook.body_of(message)
    assert len(body) <= 100_000
    assert json.loads(body)["data"]["digest"]["n_opened"] == 400


def test_a_question_is_not_plainly_ok_while_its_recent_labels_are_low_or_an_alert_is_open(
    service, project, receiver, advance
):
    def labels(question, n_agreed, n_disputed):
        """Two raters agree on the first items, and on none of the last."""
        start = clock.now() - timedelta(days=1)
        for number in range(n_agreed + n_disputed):
            about = {"item": str(number), "question": question}
            about["labeled_at"] = (start + timedelta(seconds=number)).isoformat()
            yield about | {"rater": "ana", "value": "ab"[number % 2]}
            yield about | {"rater": "ben", "value": ("ab" if number < n_agreed else "ba")[number % 2]}

    service.post_labels(project, [*labels("fine", 60, 5), *labels("thin", 2, 0), *labels("drifted", 1500, 50)])
    service.tick("recompute")
    assert service.ok("GET", f"{project}/scores", question="drifted")["status"] == "ok"
    service.ok("POST", f"{project}/channels", {"kind": "slack", "url": receiver.url, "weekly_digest": True})
    advance(days=7)
    service.tick("digest", "deliver")
    drifted, thin, fine = (line for line in receiver.calls[-1].json()["text"].splitlines() if line.startswith("Quest"))
    assert drifted.startswith('Question "drifted": OK overall, but confirmed low in the recent labels. 1 open alert.')
    assert thin.startswith('Question "thin": not judged.')
    assert fine.startswith('Question "fine": OK. Alpha')
