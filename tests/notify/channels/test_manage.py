import logging
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from kappawatch.alerting import lifecycle
from kappawatch.domain import clock
from kappawatch.jobs import registry
from kappawatch.notify.channels import base, webhook
from kappawatch.platform import outbound
from kappawatch.store import alerts
from kappawatch.store.db.tables import channels as tables
from kappawatch.store.projects import projects
from kappawatch.store.results import recomputes
from tests.support.notifications import enqueue, finding
from tests.support.receivers import Receiver, Reply
from tests.support.servers import free_port, wait_for


def fire(connection, rater, **fields):
    """Opens an alert and queues its notification, as an evaluation does."""
    now = clock.now()
    project = projects.get(connection, "reviews")
    recomputes.hold(connection, project.id)
    new = {"key": rater, "finding": finding(rater), "started_at": now, "notified_at": now, **fields}
    stored = alerts.add(connection, project.id, new)
    lifecycle.announce(connection, "alert.firing", project, [stored], "", now)


def named(receiver):
    return [[alert["subject"][0] for alert in body["data"]["alerts"]] for body in receiver.notifications()]


def stored_rows(runtime):
    with runtime.database.read() as connection:
        return [
            row
            for table in (tables.channels, tables.deliveries, tables.attempts)
            for row in connection.execute(select(table))
        ]


@pytest.mark.both_databases
def test_only_the_new_channel_is_told_what_is_firing(service, runtime, project, receiver):
    receiver.subscribe(service, project)
    with runtime.database.write() as connection:
        fire(connection, "ann")
        fire(connection, "bo", resolved_at=clock.now())
        fire(connection, "cy")
    with Receiver() as new:
        new.subscribe(service, project)
        service.tick("deliver")
    assert named(new) == [["ann", "cy"]]
    assert named(receiver) == [["ann"], ["bo"], ["cy"]]


@pytest.mark.both_databases
def test_a_channel_added_during_an_evaluation_hears_of_it_once(service, runtime, project, receiver):
    with ThreadPoolExecutor() as pool, runtime.database.write() as connection:
        fire(connection, "ann")
        adding = pool.submit(receiver.subscribe, service, project)
        with pytest.raises(TimeoutError):
            adding.result(0.7)
    adding.result()
    service.tick("deliver")
    assert named(receiver) == [["ann"]]


@pytest.mark.both_databases
def test_a_test_message_reports_its_outcome_and_is_never_retried(service, project, receiver, advance):
    channel = receiver.subscribe(service, project)
    receiver.replies = [Reply(500)]
    failed, delivered = (service.ok("POST", f"{channel}/test") for _ in range(2))
    assert (failed["state"], failed["attempts"][0]["detail"]) == ("failed", "Answered 500 Internal Server Error.")
    assert service.all(f"{channel}/deliveries", limit=1) == [delivered, failed]
    (listed,) = service.all(f"{project}/channels")
    assert (listed["n_pending"], listed["n_failed"], listed["last_attempt"]["result"]) == (0, 1, "delivered")
    assert service.post(f"{channel}/deliveries/{failed['id']}/retry").status_code == 409
    advance(hours=1)
    service.tick("deliver")
    assert [body["type"] for body in receiver.notifications()] == ["test", "test"]


@pytest.mark.both_databases
def test_a_channel_deleted_while_sending_leaves_nothing(service, runtime, project, receiver, monkeypatch):
    monkeypatch.setattr(base, "SEND_SECONDS", 1)
    channel = receiver.subscribe(service, project)
    receiver.default = Reply(stall="hang")
    enqueue(runtime)
    enqueue(runtime)
    with ThreadPoolExecutor() as pool:
        sending = pool.submit(service.tick, "deliver")
        wait_for(lambda: receiver.calls)
        service.ok("DELETE", channel)
        sending.result()
    assert (len(receiver.calls), stored_rows(runtime), registry.due(runtime)) == (1, [], [])


def test_a_channel_is_reached_only_through_its_own_project(service, runtime, project, receiver):
    receiver.subscribe(service, project)
    enqueue(runtime)
    other = service.create_project("other")
    own = receiver.subscribe(service, other)
    calls = [("GET", ""), ("DELETE", ""), ("POST", "/test"), ("GET", "/deliveries"), ("POST", "/deliveries/1/retry")]
    assert {service.request(method, f"{other}/channels/1{path}").status_code for method, path in calls} == {404}
    assert service.post(f"{own}/deliveries/1/retry").status_code == 404


def test_secrets_are_in_no_row_log_or_later_reply(service, runtime, project, receiver, mail_server, caplog):
    caplog.set_level(logging.INFO)
    caplog.set_level(logging.WARNING, "mail.log")  # the test's own mail server
    caplog.handler.setLevel(logging.INFO)
    url = receiver.url.replace("//", "//s3cret:s3cret@") + "/s3cret?token=s3cret"
    receiver.default = Reply(404, {"Location": url}, f"Cannot POST {url}".encode())
    dead = url.replace(str(receiver.port), str(free_port()))
    bodies = [{"kind": kind, "url": each} for kind in ("webhook", "slack", "teams", "discord") for each in (url, dead)]
    bodies.append(mail_server.settings(username="ann", password="s3cret"))
    made = [service.ok("POST", f"{project}/channels", body) for body in bodies]
    secrets = [secret.removeprefix("whsec_") for channel in made if (secret := channel.pop("secret"))]
    enqueue(runtime)
    service.tick("deliver")
    paths = [f"{project}/channels/{channel['id']}" for channel in made]
    replies = [(service.ok("POST", f"{path}/test"), service.all(f"{path}/deliveries")) for path in paths]
    seen = repr([made, replies, service.all(f"{project}/channels"), stored_rows(runtime), caplog.text])
    assert (len(secrets), caplog.text.count("did not arrive")) == (2, 9)
    assert [secret for secret in ("s3cret", *secrets) if secret in seen] == []


def test_an_unforeseen_error_is_a_failed_attempt_without_its_words(service, project, receiver, monkeypatch, caplog):
    def broken(message):
        raise RuntimeError(receiver.secret)

    monkeypatch.setattr(webhook, "body_of", broken)
    reply = service.ok("POST", f"{receiver.subscribe(service, project)}/test")
    assert reply["state"] == "failed"
    assert "RuntimeError" in caplog.text
    assert receiver.secret not in caplog.text + repr(reply)


@pytest.mark.parametrize("kind", ["webhook", "slack", "teams", "discord", "email"])
def test_the_address_guard_is_asked_at_set_up_and_at_each_call(
    service, project, receiver, mail_server, add_channel, monkeypatch, kind
):
    def refuse(*arguments):
        raise outbound.RefusedAddressError("Refused.")

    body = mail_server.settings() if kind == "email" else {"kind": kind, "url": receiver.url}
    channel = add_channel(**body)
    monkeypatch.setattr(outbound, "addresses_of", refuse)
    assert service.post(f"{project}/channels", json=body).json()["detail"] == "Refused."
    assert service.ok("POST", f"{channel}/test")["attempts"][0]["detail"] == "Refused."
    assert receiver.calls + mail_server.mails == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"url": "http://127.0.0.1/s3cret"}, "kind"),
        ({"kind": "pager"}, "'webhook', 'slack', 'teams', 'discord', 'email'"),
        ({"kind": "slack"}, "url"),
        ({"kind": "slack", "url": "127.0.0.1/s3cret"}, "must look like"),
        ({"kind": "webhook", "url": "http://127.0.0.1/", "secret": "s3cret"}, "base64"),
        ({"kind": "webhook", "url": "http://127.0.0.1/", "token": "s3cret"}, "token"),
    ],
)
def test_bad_settings_are_refused_without_being_repeated(service, project, body, cause):
    reply = service.post(f"{project}/channels", json=body)
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]
    assert "s3cret" not in reply.text
    assert service.all(f"{project}/channels") == []
