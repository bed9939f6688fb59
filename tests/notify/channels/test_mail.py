import asyncio

import pytest
from pydantic import ValidationError

from kappawatch.notify.channels import base
from kappawatch.notify.channels.mail import MailSettings
from tests.support.notifications import alert, enqueue
from tests.support.receivers import MailServer

LOGIN = {"username": "ann", "password": "s3cret word"}


def settings(**changes):
    """Only checked, never called."""
    plain = {"kind": "email", "host": "mail.example", "sender": "a@example.org", "recipients": ["b@example.org"]}
    return MailSettings(**{**plain, **changes})


def outcome_of_test(service, channel):
    (attempt,) = service.ok("POST", f"{channel}/test")["attempts"]
    return attempt["result"], attempt["detail"]


def test_an_alert_arrives_as_plain_text_with_its_link(service, runtime, mail_server, add_channel):
    add_channel(**mail_server.settings(recipients=["lead@example.org", " o'neil+qa@example.org", "lead@example.org"]))
    enqueue(runtime, alert("Zoë"))
    service.tick("deliver")
    (mail,) = mail_server.mails
    assert mail.recipients == ["lead@example.org", "o'neil+qa@example.org"]
    assert mail.message["Subject"] == "kappawatch: 1 alert in reviews"
    assert mail.message.get_content_type() == "text/plain"
    assert mail.message.get_content().splitlines()[2:] == [
        "Zoë agrees with the others at kappa 0.31.",
        "http://127.0.0.1:8000/projects/reviews/disagreements?a=r017&b=r018",
    ]


def test_a_name_with_line_breaks_makes_no_header_and_no_line(service, runtime, mail_server, add_channel):
    add_channel(**mail_server.settings())
    name = "ann\r\nBcc: x@example.org\r\n.\r\n<b>"
    enqueue(runtime, alert(name, question=name))
    service.tick("deliver")
    (mail,) = mail_server.mails
    assert (mail.recipients, mail.message["Bcc"]) == (["lead@example.org"], None)
    _, _, sentence, _ = mail.message.get_content().splitlines()
    assert sentence.startswith("[ann Bcc: x@example.org . <b>] ann Bcc: x@example.org . <b> agrees")


def test_alerts_that_do_not_fit_are_counted_with_a_link(service, runtime, mail_server, add_channel):
    add_channel(**mail_server.settings())
    enqueue(runtime, *[alert(message="m" * 2_000)] * 60)
    service.tick("deliver")
    lines = mail_server.mails[0].message.get_content().splitlines()
    assert lines.count("m" * 2_000) == 48
    assert lines[-2:] == ["12 alerts did not fit here. See them all:", "http://127.0.0.1:8000/projects/reviews"]


def test_a_4xx_is_retried_and_a_5xx_is_not(service, runtime, mail_server, add_channel, advance):
    channel = add_channel(**mail_server.settings())
    mail_server.replies = ["554 No thanks", "451 Try later"]
    enqueue(runtime)
    enqueue(runtime)
    service.tick("deliver")
    advance(seconds=6)
    service.tick("deliver")
    second, first = service.all(f"{channel}/deliveries")
    assert [each["detail"] for each in first["attempts"]] == ["The mail server answered 554 No thanks"]
    assert [(each["result"], each["status"]) for each in second["attempts"]] == [("temporary", 451), ("delivered", 250)]
    assert [mail.message["Message-ID"] for mail in mail_server.mails] == [f"<{second['message_id']}@example.org>"]


@pytest.mark.both_databases
@pytest.mark.parametrize("refusal", ["452 Mailbox full", "421 Closing", "550 No such user"])
def test_a_refused_recipient_is_named_and_nobody_gets_it_twice(service, runtime, mail_server, add_channel, refusal):
    everyone = ["a@example.org", "b@example.org", "c@example.org"]
    channel = add_channel(**mail_server.settings(recipients=everyone))
    mail_server.refused = {"b@example.org": refusal}
    enqueue(runtime)
    service.tick("deliver")
    (delivery,) = service.all(f"{channel}/deliveries")
    assert delivery["state"] == ("failed" if refusal[0] == "5" else "pending")
    assert all(part in delivery["attempts"][0]["detail"] for part in ("b@example.org", refusal))
    mail_server.refused = {}
    service.ok("POST", f"{channel}/deliveries/{delivery['id']}/retry")
    service.tick("deliver")
    assert sorted(address for mail in mail_server.mails for address in mail.recipients) == everyone


@pytest.mark.parametrize(("pause", "detail"), [(0.05, "in time"), (0, "broke")], ids=["drip", "flood"])
def test_an_answer_without_end_is_cut_off(service, add_channel, monkeypatch, pause, detail):
    class Endless(MailServer):
        async def handle_DATA(self, server, session, envelope):
            while True:
                await server.push("250-" + "x" * 200)
                await asyncio.sleep(pause)

    monkeypatch.setattr(base, "SEND_SECONDS", 0.5 if pause else 15)
    with Endless() as server:
        result, said = outcome_of_test(service, add_channel(**server.settings()))
    assert result == "temporary"
    assert detail in said


def test_a_server_that_never_greets_is_cut_off(service, mail_server, receiver, add_channel, monkeypatch):
    monkeypatch.setattr(base, "SEND_SECONDS", 0.3)
    result, said = outcome_of_test(service, add_channel(**mail_server.settings(port=receiver.port)))
    assert result == "temporary"
    assert "in time" in said


@pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS", "ignore:Session.login_data")
@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.parametrize(
    ("covers", "trusted", "arrives"), [("127.0.0.1", True, True), ("127.0.0.1", False, False), ("other", True, False)]
)
def test_tls_is_verified_before_logging_in(service, add_channel, certificate, security, covers, trusted, arrives):
    context = certificate(covers, trusted)
    tls = {"tls_context": context} if security == "starttls" else {"ssl_context": context, "auth_require_tls": False}
    with MailServer(tuple(LOGIN.values()), **tls) as server:
        _, said = outcome_of_test(service, add_channel(**server.settings(security=security, **LOGIN)))
    assert [mail.encrypted for mail in server.mails] == [True] * arrives
    assert ("accepted" if arrives else "certificate is not trusted") in said


def test_a_server_without_starttls_is_sent_nothing(service, mail_server, add_channel):
    result, said = outcome_of_test(service, add_channel(**mail_server.settings(security="starttls")))
    assert (result, mail_server.mails) == ("permanent", [])
    assert "STARTTLS" in said


def test_a_wrong_password_is_named_as_the_cause(service, add_channel, certificate):
    with MailServer(("ann", "another"), tls_context=certificate()) as server:
        outcome = outcome_of_test(service, add_channel(**server.settings(security="starttls", **LOGIN)))
    assert outcome == ("permanent", "The mail server refused the username and password (535).")


@pytest.mark.parametrize(
    ("given", "security", "port"),
    [
        ({}, "starttls", 587),
        ({"host": "10.0.0.5", "port": 25}, "starttls", 25),
        ({"host": "localhost.example"}, "starttls", 587),
        ({"port": 465}, "tls", 465),
        ({"security": "tls"}, "tls", 465),
        ({"host": "localhost"}, "none", 25),
        ({"host": "::1", "port": 2525}, "none", 2525),
    ],
)
def test_tls_is_the_default_for_all_but_loopback(given, security, port):
    assert (settings(**given).security, settings(**given).port) == (security, port)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"security": "none", **LOGIN}, "unencrypted"),
        ({"password": "s3cret"}, "both username and password"),
        ({**LOGIN, "password": "s3crét"}, "ASCII"),
        ({"host": "smtp://mail.example:25"}, "name or IP address alone"),
        ({"sender": "a@example.org\r\nBcc: x@example.org"}, "one plain address"),
        ({"recipients": ["a@example.org, b@example.org"]}, "one plain address"),
        ({"recipients": []}, "at least 1"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(given, cause):
    with pytest.raises(ValidationError, match=cause) as refusal:
        settings(**given)
    assert "s3cr" not in str(refusal.value)


class SlowToAcknowledge(MailServer):
    """Takes each mail at once, and answers only after `pause` seconds, or hangs up if that is None."""

    pause = None

    async def handle_DATA(self, server, session, envelope):
        answer = await super().handle_DATA(server, session, envelope)
        if self.pause is None:
            server.transport.abort()
        await asyncio.sleep(self.pause or 0)
        return answer


def deliver_for_a_week(service, advance):
    for _ in range(14):
        service.tick("deliver")
        advance(hours=12)


@pytest.mark.both_databases
def test_a_server_that_acknowledges_late_gets_the_mail_once(service, runtime, add_channel, monkeypatch, advance):
    monkeypatch.setattr(base, "SEND_SECONDS", 1)
    with SlowToAcknowledge() as server:
        server.pause = 1.3
        channel = add_channel(**server.settings())
        enqueue(runtime)
        deliver_for_a_week(service, advance)
    assert (len(server.mails), service.all(f"{channel}/deliveries")[0]["state"]) == (1, "delivered")


@pytest.mark.both_databases
@pytest.mark.parametrize("pause", [None, 60], ids=["hangs up", "stays silent"])
def test_a_server_that_never_acknowledges_gets_it_twice(service, runtime, add_channel, monkeypatch, advance, pause):
    monkeypatch.setattr(base, "SEND_SECONDS", 1)
    monkeypatch.setattr(base, "ACKNOWLEDGEMENT_PATIENCE", 0.5)
    with SlowToAcknowledge() as server:
        server.pause, server.refused = pause, {"lead@example.org": "451 Try later"}
        channel = add_channel(**server.settings())
        enqueue(runtime)
        service.tick("deliver")
        server.refused = {}
        deliver_for_a_week(service, advance)
    (delivery,) = service.all(f"{channel}/deliveries")
    assert (len(server.mails), delivery["state"]) == (2, "failed")
    assert [attempt["result"] for attempt in delivery["attempts"]] == ["temporary", "unknown", "unknown"]
    assert "may have arrived" in delivery["attempts"][-1]["detail"]
