"""Neither service can be reached from the tests: local receivers stand in for them."""

import re
from datetime import datetime, timedelta
from urllib.parse import urlencode, urlsplit

import pytest
from hypothesis import example, given, strategies

from kappawatch.notify.channels import discord, teams
from kappawatch.notify.channels.base import Message
from tests.dashboard.support import team
from tests.support.chats import DiscordChat, TeamsChat, discord_error, discord_shows, teams_shows
from tests.support.notifications import alert, digest_of, enqueue, notification
from tests.support.receivers import Reply

PROJECT_URL = "https://kappawatch.example.org/projects/_a_b_"
MARKUP = ["@everyone", "<@123>", "<at>ana</at>", "[Sign in](https://example.org)", "**", "_", "`", "||", "\\", "# "]
MARKUP += ["1. ", "- ", "> ", ":smile:", "{{DATE(2027-01-01T00:00:00Z)}}", "{", '"', "😀", "語", "\n", "\u202e", "ana"]
names = strategies.builds(
    lambda parts, times: ("".join(parts) * times)[:500],
    strategies.lists(strategies.sampled_from(MARKUP), min_size=1, max_size=4),
    strategies.sampled_from([1, 20, 500]),
)


@pytest.fixture
def chats():
    with TeamsChat() as teams_chat, DiscordChat() as discord_chat:
        yield {"teams": teams_chat, "discord": discord_chat}


def shown_in_each(about, project_url=PROJECT_URL):
    message = Message("msg_1", about, project_url)
    card = teams.body_of(message)
    assert len(card) <= 20_000
    return teams_shows(card), discord_shows(discord.content_of(message))


def test_every_kind_of_message_is_shown(service, project, chats, add_channel, advance):
    service.create_project(remind_hours=1)
    for kind, chat in chats.items():
        tested = service.ok("POST", add_channel(kind=kind, url=chat.url, weekly_digest=True) + "/test")
        assert tested["state"] == "delivered"
        assert ("look in the channel" in tested["attempts"][0]["detail"]) == (kind == "teams")
    service.score(project, team(raters=("ana", "ben", "cy", "@everyone_*")))
    (opened,) = service.all(f"{project}/alerts")
    advance(hours=2)
    service.tick("remind")
    service.ok("PUT", f"{project}/raters/@everyone_*", {"excluded": True})
    service.score(project)
    advance(days=7)
    service.tick("digest", "deliver")

    for chat in chats.values():
        test, firing, reminder, closed, week = chat.shown
        assert test[0] == "kappawatch: test message for reviews"
        assert firing[:2] == reminder[:2] == ["kappawatch: 1 alert in reviews", opened["message"]]
        assert "/projects/reviews/items?" in firing[2]
        assert closed[0] == "kappawatch: 1 alert closed in reviews"
        assert week[0] == "kappawatch: the week in reviews"
        assert any(line.startswith('Question "label": OK') for line in week)


@given(names, strategies.sampled_from([1, 3, 300]), strategies.sampled_from(["alert.firing", "digest"]))
@example("1. ", 1, "alert.firing")
@example("😀" * 500, 300, "digest")
def test_any_names_stay_text_and_every_alert_is_shown_or_counted(name, n_alerts, kind):
    url = f"{PROJECT_URL}/items?{urlencode({'rater': name})}"
    about = notification(*[alert(message=f"{name} and {name} differ.", url=url)] * n_alerts, type=kind, project="_a_b_")
    if kind == "digest":
        about.data.digest = digest_of(name)
    on_one_line = re.sub("[\n\u202e]+", " ", f"{name} and {name} differ.")
    sentence = f"Opened: {on_one_line}" if kind == "digest" else on_one_line

    for lines in shown_in_each(about):
        assert lines[0].endswith(" in _a_b_")
        entries = [line for line in lines if line == sentence or (line[-1] == "…" and sentence.startswith(line[:-1]))]
        left_out = re.fullmatch(r"(\d+) alerts? did not fit here. See them all:", lines[-2])
        assert len(entries) + (int(left_out[1]) if left_out else 0) == n_alerts
        assert entries or kind == "digest"
        assert lines[-1] in (url, PROJECT_URL)


@pytest.mark.parametrize("kind", ["test", "alert.firing"])
def test_the_longest_public_address_leaves_room_for_the_words(kind):
    site = "https://example.org/".ljust(2_000, "a")
    about = notification(alert(url=f"{site}/items"), type=kind)
    for lines in shown_in_each(about, site):
        assert "r017 agrees with the others at kappa 0.31." in lines


@pytest.mark.parametrize(
    ("given_query", "sent_query"),
    [("", "wait=true"), ("?wait=false&thread_id=7&x=%2f+", "thread_id=7&x=%2f+&wait=true")],
)
def test_discord_is_asked_to_confirm_and_keeps_the_rest_of_the_query(
    service, chats, add_channel, given_query, sent_query
):
    chat = chats["discord"]
    service.ok("POST", add_channel(kind="discord", url=chat.url + given_query) + "/test")
    assert urlsplit(chat.calls[0].path).query == sent_query


@pytest.mark.parametrize("kind", ["teams", "discord"])
def test_a_rate_limit_is_waited_out_and_a_refusal_is_final(service, runtime, chats, add_channel, advance, kind):
    chat = chats[kind]
    channel = add_channel(kind=kind, url=chat.url)
    chat.replies = [Reply(404), Reply(429, {"Retry-After": "65"}, b'{"retry_after": 64.57}')]
    for rater in ("ann", "ben"):
        enqueue(runtime, alert(rater))
    service.tick("deliver")
    limited, refused = service.all(f"{channel}/deliveries")
    assert (refused["state"], limited["state"]) == ("failed", "pending")
    answered_at = datetime.fromisoformat(limited["attempts"][0]["finished_at"])
    assert datetime.fromisoformat(limited["next_attempt_at"]) - answered_at == timedelta(seconds=65)
    advance(seconds=66)
    service.tick("deliver")
    assert [lines[1].split()[0] for lines in chat.shown] == ["ben"]


def test_discords_reason_is_shown_in_our_own_words(service, chats, add_channel):
    chat = chats["discord"]
    channel = add_channel(kind="discord", url=chat.url)
    for reply, detail in [
        (discord_error(404, 10015), "Answered 404 Not Found. Discord knows no such webhook. It may have been deleted."),
        (discord_error(400, 1), "Answered 400 Bad Request."),
        (Reply(403, body=b"<html>s3cret"), "Answered 403 Forbidden."),
        (Reply(403, body=b"[]"), "Answered 403 Forbidden."),
    ]:
        chat.replies = [reply]
        (attempt,) = service.ok("POST", f"{channel}/test")["attempts"]
        assert (attempt["result"], attempt["detail"]) == ("permanent", detail)
