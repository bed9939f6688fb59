import json
from datetime import datetime, timedelta
from email.utils import format_datetime

import pytest

from kappawatch.alerting import lifecycle
from kappawatch.domain import clock
from kappawatch.jobs import registry
from kappawatch.notify.channels import base, kinds
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.store.db import transactions
from kappawatch.store.deliveries import prune
from kappawatch.store.projects import projects
from tests.support.data import Team
from tests.support.notifications import alert, enqueue, notification
from tests.support.receivers import Receiver, Reply
from tests.support.servers import free_port, wait_for


@pytest.fixture
def channel(service, project, receiver):
    return receiver.subscribe(service, project)


def newest(client, channel):
    return client.all(f"{channel}/deliveries")[0]


def results(delivery):
    return [(attempt["result"], attempt["status"]) for attempt in delivery["attempts"]]


def wait_of(delivery):
    times = (delivery["next_attempt_at"], delivery["attempts"][-1]["finished_at"])
    return (datetime.fromisoformat(times[0]) - datetime.fromisoformat(times[1])).total_seconds()


def heard(receiver):
    return [
        (body["type"], [each["subject"][0] for each in body["data"]["alerts"]]) for body in receiver.notifications()
    ]


@pytest.mark.both_databases
def test_a_notification_arrives_once_and_signed(service, runtime, receiver, channel):
    sent = enqueue(runtime, alert("Zoë"))
    service.tick("deliver")
    service.tick("deliver")
    assert receiver.notifications() == [json.loads(sent.model_dump_json())]
    delivery = newest(service, channel)
    assert (delivery["state"], results(delivery)) == ("delivered", [("delivered", 200)])
    assert delivery["message_id"] == receiver.calls[0].headers["webhook-id"]
    assert "deliver" not in dict(registry.due(runtime))


@pytest.mark.both_databases
def test_a_sender_that_stalled_past_its_lock_does_not_fail_what_another_delivered(
    service, runtime, receiver, channel, advance, monkeypatch
):
    send = kinds.send

    def send_and_stall(*arguments):
        monkeypatch.setattr(kinds, "send", send)
        outcome = send(*arguments)
        advance(minutes=1)
        service.tick("deliver")  # the process that has the lock now
        return outcome

    receiver.replies = [Reply(410)]
    enqueue(runtime)
    monkeypatch.setattr(kinds, "send", send_and_stall)
    service.tick("deliver")
    delivery = newest(service, channel)
    assert (delivery["state"], results(delivery)) == ("delivered", [("permanent", 410), ("delivered", 200)])


def test_a_notification_goes_only_to_its_own_projects_channels(service, runtime, project, receiver):
    receiver.subscribe(service, service.create_project("other"))
    enqueue(runtime)
    service.tick("deliver")
    assert receiver.calls == []


@pytest.mark.both_databases
def test_nothing_is_sent_for_an_evaluation_that_was_rolled_back(service, runtime, channel):
    with runtime.database.write() as connection:
        lifecycle.enqueue(connection, projects.get(connection, "reviews").id, notification())
        connection.rollback()
    assert service.all(f"{channel}/deliveries") == []


@pytest.mark.both_databases
def test_a_500_is_retried_after_growing_waits_under_the_same_id(service, runtime, receiver, channel, advance):
    receiver.replies = [Reply(500), Reply(503)]
    enqueue(runtime)
    for tries, (shortest, longest) in enumerate([(4, 6), (8, 12)], 1):
        service.tick("deliver")
        service.tick("deliver")
        assert len(receiver.calls) == tries
        assert shortest <= wait_of(newest(service, channel)) <= longest
        advance(seconds=longest)
    service.tick("deliver")
    assert results(newest(service, channel)) == [("temporary", 500), ("temporary", 503), ("delivered", 200)]
    assert len(receiver.notifications()) == 3
    assert len({(call.headers["webhook-id"], call.body) for call in receiver.calls}) == 1
    assert len({call.headers["webhook-timestamp"] for call in receiver.calls}) == 3


@pytest.mark.parametrize(
    ("header", "shortest", "longest"),
    [("120", 120, 120), ("date", 590, 600), ("9" * 400, 21_600, 21_600), ("0", 4, 6), ("soon", 4, 6), ("-9", 4, 6)],
    ids=["seconds", "date", "huge", "zero", "words", "negative"],
)
def test_retry_after_is_heeded_within_bounds(service, runtime, receiver, channel, header, shortest, longest):
    if header == "date":
        header = format_datetime(clock.now() + timedelta(minutes=10), usegmt=True)
    receiver.replies = [Reply(429, {"Retry-After": header})]
    enqueue(runtime)
    service.tick("deliver")
    enqueue(runtime)
    service.tick("deliver")
    assert len(receiver.calls) == 1
    assert shortest <= wait_of(service.all(f"{channel}/deliveries")[1]) <= longest


def test_an_outage_is_waited_out_for_three_days(service, runtime, project, advance):
    nobody = {"kind": "webhook", "url": f"http://127.0.0.1:{free_port()}/"}
    channel = f"{project}/channels/{service.ok('POST', f'{project}/channels', nobody)['id']}"
    enqueue(runtime)
    states = []
    for _ in range(13):
        service.tick("deliver")
        states.append(newest(service, channel)["state"])
        advance(hours=6)
    assert states == ["pending"] * 12 + ["failed"]
    assert "Could not connect" in service.ok("GET", channel)["last_attempt"]["detail"]


@pytest.mark.parametrize("status", [301, 410, 413, 422])
def test_a_permanent_failure_is_not_retried_and_holds_nothing_up(service, runtime, receiver, channel, status):
    receiver.replies = [Reply(status, {"Location": receiver.url})]
    enqueue(runtime)
    enqueue(runtime)
    service.tick("deliver")
    assert [(each["state"], results(each)) for each in service.all(f"{channel}/deliveries")] == [
        ("delivered", [("delivered", 200)]),
        ("failed", [("permanent", status)]),
    ]


def test_a_receiver_that_lacks_the_secret_yet_gets_ten_tries(service, runtime, receiver, channel, advance):
    receiver.default = Reply(401)
    enqueue(runtime)
    for _ in range(11):
        service.tick("deliver")
        advance(hours=1)
    delivery = newest(service, channel)
    assert (delivery["state"], results(delivery)) == ("failed", [("refused", 401)] * 10)


@pytest.mark.both_databases
def test_resolved_waits_for_its_firing_notice(service, runtime, receiver, channel, advance):
    receiver.replies = [Reply(500)]
    enqueue(runtime)
    enqueue(runtime, type="alert.resolved")
    service.tick("deliver")
    advance(seconds=6)
    service.tick("deliver")
    assert [kind for kind, _ in heard(receiver)] == ["alert.firing", "alert.firing", "alert.resolved"]


@pytest.mark.both_databases
def test_failed_deliveries_are_sent_again_in_their_order_and_under_their_ids(service, runtime, receiver, channel):
    receiver.replies = [Reply(410), Reply(410)]
    enqueue(runtime)
    enqueue(runtime, type="alert.resolved")
    service.tick("deliver")
    for failed in service.all(f"{channel}/deliveries", state="failed", limit=1):
        assert service.ok("POST", f"{channel}/deliveries/{failed['id']}/retry")["state"] == "pending"
    service.tick("deliver")
    sent = [(call.headers["webhook-id"], call.body) for call in receiver.calls]
    assert sent[2:] == sent[:2]
    assert results(newest(service, channel)) == [("permanent", 410), ("delivered", 200)]
    assert service.post(f"{channel}/deliveries/{failed['id']}/retry").status_code == 409


@pytest.mark.both_databases
def test_sending_again_never_puts_firing_after_resolved(service, runtime, receiver, channel):
    receiver.replies = [Reply(410), Reply(410)]
    enqueue(runtime, alert("ann"))
    enqueue(runtime, alert("bo"), alert("cy"))
    enqueue(runtime, alert("ann"), alert("bo"), type="alert.resolved")
    service.tick("deliver")
    partly, wholly = service.all(f"{channel}/deliveries", state="failed")
    assert "out of date" in service.post(f"{channel}/deliveries/{wholly['id']}/retry").json()["detail"]
    service.ok("POST", f"{channel}/deliveries/{partly['id']}/retry")
    service.tick("deliver")
    assert heard(receiver)[2:] == [("alert.resolved", ["ann", "bo"]), ("alert.firing", ["cy"])]


@pytest.mark.parametrize("action", ["deliveries/1/retry", "test"])
def test_a_retry_or_a_good_test_ends_the_wait(service, runtime, receiver, channel, action):
    receiver.replies = [Reply(503, {"Retry-After": "3600"})]
    enqueue(runtime)
    service.tick("deliver")
    service.ok("POST", f"{channel}/{action}")
    service.tick("deliver")
    assert service.all(f"{channel}/deliveries")[-1]["state"] == "delivered"


@pytest.mark.parametrize(
    ("reply", "result"),
    [
        (Reply(stall="hang"), "temporary"),
        (Reply(stall="headers"), "temporary"),
        (Reply(stall="body"), "delivered"),
        (Reply(body=b"x" * 2**20), "delivered"),
    ],
)
def test_no_reply_holds_a_worker_for_long(service, runtime, receiver, channel, monkeypatch, reply, result):
    monkeypatch.setattr(base, "SEND_SECONDS", 1)
    receiver.default = reply
    enqueue(runtime)
    service.tick("deliver")
    assert [attempt["result"] for attempt in newest(service, channel)["attempts"]] == [result]


def test_a_process_with_another_key_loses_nothing(service, runtime, database_url, receiver, channel, advance):
    enqueue(runtime)
    stranger = Runtime(Settings(database_url=database_url, secret_key="another key"))
    registry.run(stranger, "deliver", 1)
    stranger.database.close()
    assert "KAPPAWATCH_SECRET_KEY" in newest(service, channel)["attempts"][0]["detail"]
    advance(seconds=6)
    service.tick("deliver")
    assert len(receiver.notifications()) == 1


@pytest.mark.both_databases
def test_pruning_takes_only_what_was_finished_before_the_time(service, runtime, receiver, channel, monkeypatch):
    monkeypatch.setattr(transactions, "ROWS", 1)
    receiver.replies = [Reply(200), Reply(410), Reply(200), Reply(500)]
    for _ in range(4):
        enqueue(runtime)
    service.tick("deliver")
    pending, kept = service.all(f"{channel}/deliveries")[:2]
    assert prune(runtime.database, datetime.fromisoformat(kept["finished_at"])) == 2
    assert prune(runtime.database, clock.now() + timedelta(days=9)) == 1
    assert service.all(f"{channel}/deliveries") == [pending]


@pytest.mark.both_databases
def test_a_hang_delays_no_other_channel_and_a_kill_loses_nothing(processes, runtime, database_url, receiver):
    processes.set(database_url=database_url)
    server, client = processes.serve()
    project = client.create_project()
    receiver.replies = [Reply(stall="hang")]
    channel = receiver.subscribe(client, project)
    with Receiver() as healthy:
        other = healthy.subscribe(client, project)
        enqueue(runtime)
        wait_for(lambda: receiver.calls and newest(client, other)["state"] == "delivered")
        client.post_labels(project, [("i1", "ann", "yes")])  # no transaction is open, or this would wait for it
        assert results(newest(client, channel)) == [("unknown", None)]

        processes.kill(server)  # the receiver has the message, and nothing has recorded that
        _, client = processes.serve()
        wait_for(lambda: newest(client, channel)["state"] == "delivered")
        assert len(healthy.calls) == 1
    assert results(newest(client, channel)) == [("unknown", None), ("delivered", 200)]
    assert len(receiver.notifications()) == 2
    assert receiver.calls[0].headers["webhook-id"] == receiver.calls[1].headers["webhook-id"]


@pytest.mark.both_databases
class TestSendingAgain:
    @pytest.fixture
    def team(self, service, project, receiver, channel):
        """r0 has an alert, of which the channel refused to hear."""
        receiver.default = Reply(410)
        team = Team(3)
        service.post_labels(project, team.label(1500, 0.9) + team.label(100, 0.9, r0=0.05))
        service.tick()
        return team

    def test_a_recovered_alert_is_not_announced_as_firing(self, service, project, receiver, channel, team):
        service.post_labels(project, team.label(100, 0.9))
        service.tick()
        resolved, firing = service.all(f"{channel}/deliveries", state="failed")
        refusal = service.post(f"{channel}/deliveries/{firing['id']}/retry")
        assert (refusal.status_code, "out of date" in refusal.text) == (409, True)
        assert service.ok("POST", f"{channel}/deliveries/{resolved['id']}/retry")["state"] == "pending"

    def test_an_alert_that_is_back_is_not_announced_as_resolved(self, service, project, receiver, channel, team):
        for own_kappa in (0.9, 0.05):
            service.post_labels(project, team.label(100, 0.9, r0=own_kappa))
            service.tick()
        again, resolved, first = service.all(f"{channel}/deliveries", state="failed")
        replies = [service.post(f"{channel}/deliveries/{each['id']}/retry") for each in (first, resolved, again)]
        assert [reply.status_code for reply in replies] == [409, 409, 202]

    def test_a_raters_alert_is_not_their_alert_against_gold(self, service, runtime, receiver, channel):
        receiver.replies = [Reply(410)]
        enqueue(runtime, alert("ann"))
        enqueue(runtime, alert("ann", id=2, against_gold=True))
        service.tick("deliver")
        (failed,) = service.all(f"{channel}/deliveries", state="failed")
        service.ok("POST", f"{channel}/deliveries/{failed['id']}/retry")
        service.tick("deliver")
        assert [body["data"]["alerts"][0]["against_gold"] for body in receiver.notifications()] == [False, True, False]
