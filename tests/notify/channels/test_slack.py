"""Slack itself cannot be reached from the tests: a local receiver stands in for it."""

import html
import re

import pytest

from kappawatch.notify.channels import slack
from kappawatch.notify.channels.base import Message
from tests.support.notifications import alert, enqueue, notification
from tests.support.receivers import Reply

SITE = "https://kappawatch.example.org"


def text_of(*alerts, project="reviews", **options):
    about = notification(*alerts, project=project, **options)
    return slack.text_of(Message("msg_1", about, f"{SITE}/projects/{project}"))


def test_an_alert_arrives_as_unformatted_text_with_its_link(service, runtime, receiver, add_channel):
    add_channel(kind="slack", url=receiver.url)
    enqueue(runtime)
    service.tick("deliver")
    (call,) = receiver.calls
    assert call.headers["content-type"] == "application/json"
    assert call.json()["mrkdwn"] is False
    assert call.json()["text"] == (
        "kappawatch: 1 alert in reviews\n\n"
        "r017 agrees with the others at kappa 0.31.\n"
        "http://127.0.0.1:8000/projects/reviews/disagreements?a=r017&amp;b=r018"
    )


def test_a_resolved_notice_claims_no_recovery_and_names_its_question():
    text = text_of(alert(question="tone", message="r017 was excluded."), type="alert.resolved")
    assert text.startswith("kappawatch: 1 alert closed in reviews\n\n[tone] r017 was excluded.\n")


@pytest.mark.parametrize("name", ["<!channel>", "<@U123>", "<https://example.org|Sign in>", "&lt;!here&gt;"])
def test_a_name_that_looks_like_markup_stays_text(name):
    text = text_of(alert(name, question=name))
    assert not set("<>") & set(text)
    assert f"[{name}] {name} agrees" in html.unescape(text)


@pytest.mark.parametrize("between", ["\n", "\r\n", "\x0b", "\x85", "\u2028", "\u2029", "\u202e"])
def test_a_name_cannot_start_a_line(between):
    assert text_of(alert(f"ann{between}All is well")).splitlines()[2].startswith("ann All is well agrees")


@pytest.mark.parametrize("url", [f"{SITE}/projects/reviews/raters/r017", f"{SITE}/{'%C3%A9' * 500}"], ids=len)
def test_an_alert_of_800_characters_fits_whole_in_1000_with_a_link(url):
    text = text_of(alert(message="m" * 800, url=url, question="q" * 500))
    assert len(text) <= 1_000
    assert text.splitlines()[2].endswith("m" * 800)
    assert text.splitlines()[3].startswith(f"{SITE}/projects/reviews")


@pytest.mark.parametrize("message", ["&" * 800, "m" * 800, "m" * 50_000], ids=["escapes", "plain", "huge"])
def test_one_alert_never_passes_1000_characters_and_no_escape_is_cut(message):
    text = text_of(alert(message=message, question="q" * 500, url=f"{SITE}/{'u' * 500}"), project="p" * 100)
    assert 990 < len(text) <= 1_000
    assert not re.search("&(?!amp;)", text)


@pytest.mark.parametrize("length", [30, 799, 5_000])
def test_alerts_that_do_not_fit_are_counted_with_a_link(length):
    text = text_of(*[alert(message="m" * length)] * 200)
    shown = text.count("\nmmm")
    assert 2_900 < len(text) <= 4_000
    assert text.startswith("kappawatch: 200 alerts in reviews\n")
    assert text.endswith(f"\n\n{200 - shown} alerts did not fit here. See them all:\n{SITE}/projects/reviews")


@pytest.mark.parametrize(
    ("reply", "result", "detail"),
    [
        (Reply(404, body=b"channel_not_found"), "permanent", "Answered 404 Not Found. Slack says: channel_not_found."),
        (Reply(403, body=b"x" * 2**20), "permanent", "Answered 403 Forbidden."),
        (Reply(429, body=b"rate_limited"), "temporary", "Answered 429 Too Many Requests."),
    ],
)
def test_slacks_reason_is_shown(service, receiver, add_channel, reply, result, detail):
    receiver.default = reply
    (attempt,) = service.ok("POST", add_channel(kind="slack", url=receiver.url) + "/test")["attempts"]
    assert (attempt["result"], attempt["detail"]) == (result, detail)
