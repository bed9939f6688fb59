import base64

import pytest

from tests.support.notifications import alert, enqueue
from tests.support.receivers import Receiver


def test_too_many_alerts_stay_one_notification_that_says_what_is_left_out(service, runtime, project, receiver):
    receiver.subscribe(service, project)
    enqueue(runtime, *(alert(id=number, message="é" * 400) for number in range(300)))
    service.tick("deliver")
    (body,) = receiver.notifications()
    shown = [each["id"] for each in body["data"]["alerts"]]
    assert 98_000 < len(receiver.calls[0].body) <= 100_000
    assert shown == list(range(300 - body["data"]["omitted"]))
    assert body["data"]["url"] == "http://127.0.0.1:8000/projects/reviews"


def test_a_given_secret_signs_and_credentials_in_the_address_are_sent(service, receiver, add_channel):
    receiver.secret = "whsec_" + base64.b64encode(b"k" * 24).decode()
    url = receiver.url.replace("//", "//ann:word@") + "?token=t"
    service.ok("POST", add_channel(kind="webhook", url=url, secret=receiver.secret) + "/test")
    assert [body["type"] for body in receiver.notifications()] == ["test"]
    (call,) = receiver.calls
    assert (call.path, call.headers["authorization"]) == ("/hook?token=t", "Basic YW5uOndvcmQ=")


@pytest.mark.parametrize(
    ("covers", "trusted", "arrives"),
    [("localhost", True, True), ("localhost", False, False), ("127.0.0.1", True, False)],
)
def test_https_needs_a_trusted_certificate_for_the_name(service, add_channel, certificate, covers, trusted, arrives):
    with Receiver(certificate(covers, trusted)) as receiver:
        channel = add_channel(kind="webhook", url=f"https://localhost:{receiver.port}/")
        (attempt,) = service.ok("POST", f"{channel}/test")["attempts"]
    assert bool(receiver.calls) == arrives
    assert ("200 OK" if arrives else "certificate is not trusted") in attempt["detail"]
