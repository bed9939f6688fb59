"""What the admin finds on following the warning that a channel is down."""

import html
import re

import pytest

from tests.dashboard.support import words
from tests.support.notifications import enqueue
from tests.support.receivers import Receiver, Reply
from tests.support.service import ADMIN_TOKEN


@pytest.mark.both_databases
def test_the_deliveries_say_which_channel_is_down_and_why(service, admin, project, receiver, advance):
    def down():
        return [each["down"] for each in service.all(f"{project}/channels")]

    broken = receiver.subscribe(service, project)
    receiver.default = Reply(503)
    for _ in range(12):  # more than a page, so the one that is being tried is out of sight
        enqueue(service.runtime)
    with Receiver() as healthy:
        healthy.subscribe(service, project)
        for _ in range(3):
            service.tick("deliver")
            advance(minutes=1)
    page = admin.read(f"{project}/alerts")
    assert "Answered 503 Service Unavailable" in words(page)
    assert "Waiting for an earlier message" in words(page)
    assert down() == [True, False]

    older = html.unescape(re.search(r'href="([^"]*sent_before[^"]*)"', page)[1])
    second_page = words(admin.read(older))
    assert "Not arrived, trying again" in second_page
    assert "Latest messages" in second_page

    receiver.default = Reply()
    service.ok("POST", f"{broken}/test")
    service.tick("deliver")
    assert down() == [False, False]


def test_a_failed_test_leaves_no_warning_and_a_digest_is_called_one(service, admin, project, receiver, advance):
    admin.submit(f"{project}/channels", {"kind": "discord", "url": receiver.url})
    receiver.replies = [Reply(404)]
    assert "Answered 404" in admin.submit(f"{project}/channels/1/test")
    admin.submit(f"{project}/channels/1/digest", {"weekly_digest": True})
    assert "alarm" not in re.search(r'<section id="channels".*?</section>', admin.read(f"{project}/settings"), re.S)[0]
    advance(days=7)
    service.tick("digest", "deliver")
    admin.post("/sign-in", data={"token": ADMIN_TOKEN})
    assert "Weekly digest Delivered" in words(admin.read(f"{project}/alerts"))
