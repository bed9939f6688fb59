"""The link in a message goes on showing the items that the message meant."""

import html
import re
from contextlib import contextmanager
from datetime import timedelta

import pytest
from sqlalchemy import event

from kappawatch.domain import clock, limits
from kappawatch.store import schedule
from kappawatch.store.projects import faults, projects
from tests.dashboard.crawl import Crawl, links_on, named_in
from tests.dashboard.support import team, words
from tests.support.captures import row_counts

NO_LONGER_KEPT = "The items of that message are no longer kept"


@pytest.fixture
def last_told(service, project, receiver):
    """Returns the alert in the latest message."""
    receiver.subscribe(service, project)

    def deliver():
        service.tick("recompute", "remind", "deliver")
        (alert,) = receiver.calls[-1].json()["data"]["alerts"]
        return alert

    return deliver


def later(labels):
    return [label | {"labeled_at": clock.now().isoformat()} for label in labels]


def opened(admin, alert):
    reply = admin.get(alert["url"], follow_redirects=True)
    assert reply.status_code == 200
    return words(reply.text)


@pytest.mark.both_databases
def test_each_message_keeps_its_items_while_the_window_moves_on(service, admin, project, last_told, advance):
    service.ok("PUT", project, {"recent_labels": 60, "remind_hours": 1})
    good = [label for label in team(("ana", "ben", "cy", "dee", "x"), n=400, prefix="old") if label["rater"] != "x"]
    service.post_labels(project, good + later(team(n=60)))
    first = last_told()
    meant = Crawl(admin).keys(first["url"])
    assert (first["window"], len(meant)) == ("recent", named_in(first["message"]))

    service.score(project, later(team(n=20, prefix="more")))
    advance(hours=2)
    reminder = last_told()
    reminded_of = Crawl(admin).keys(reminder["url"])
    assert len(reminded_of) == named_in(reminder["message"])
    assert any(item.startswith("more") for item in reminded_of)
    assert "The alert is still open" in opened(admin, first)

    service.post_labels(project, later(label | {"item": f"new{label['item']}"} for label in good[:400]))
    resolved = last_told()
    assert resolved["resolution"] == "recovered"
    service.ok("POST", f"{project}/markers", {"note": "v2", "starts_scoring": True})
    service.tick("recompute", "consensus")
    crawl = Crawl(admin)
    assert [crawl.keys(each["url"]) for each in (first, reminder, resolved)] == [meant, reminded_of, meant]
    assert "The alert has since resolved" in opened(admin, first)
    query = first["url"].partition("?")[2]
    assert [row["item"] for row in service.ok("GET", f"{project}/disagreements?{query}")["results"]] == meant
    assert crawl.size(f"{project}/review?{query}") == len(meant)

    card = admin.read(f"{project}/alerts")
    figures = f"The score was {first['score']:.2f} ({first['low']:.2f} to {first['high']:.2f}) on 60 shared items"
    assert figures.replace("-", "−") in words(card)
    assert crawl.keys(html.unescape(re.search(r'href="([^"]+)">The items of that time', card)[1])) == meant

    with service.runtime.database.write() as connection:
        schedule.note_tick(connection, 1, clock.now())
    advance(days=181)
    service.tick("housekeeping")
    assert row_counts(service.runtime)["alert_items"] == 0


def test_a_new_channel_and_a_digest_link_to_the_items_that_they_count(service, admin, project, receiver, advance):
    service.ok("PUT", project, {"recent_labels": 60})
    good = [label for label in team(("ana", "ben", "cy", "dee", "x"), n=120, prefix="old") if label["rater"] != "x"]
    service.score(project, good + later(team(n=60)))
    assert "the recent ones have raised an alert" in admin.read(f"{project}/rater", rater="dee")
    service.ok("PATCH", receiver.subscribe(service, project), {"weekly_digest": True})
    advance(days=7)
    service.tick("digest", "deliver")
    assert [call.json()["type"] for call in receiver.calls] == ["alert.firing", "digest"]
    told = [alert for call in receiver.calls for alert in call.json()["data"]["alerts"]]
    (alert,) = service.all(f"{project}/alerts")
    assert "may differ from the alert’s" not in opened(admin, alert)

    service.post_labels(project, later(team(n=30, prefix="more")))
    assert "may differ from the alert’s" in opened(admin, alert)
    assert "Where the others are tied" in opened(admin, alert)
    first, digest = (Crawl(admin).keys(each["url"]) for each in told)
    assert first == digest != Crawl(admin).keys(alert["url"])
    assert len(first) == named_in(alert["message"])
    own = service.ok("POST", f"{project}/tokens", {"role": "rater", "rater": "dee"})["token"]
    query = told[0]["url"].partition("?")[2]
    refused = service.get(f"{project}/disagreements?{query}", headers={"Authorization": f"Bearer {own}"})
    assert refused.status_code == 403


@pytest.mark.both_databases
@contextmanager
def taking_no_writes(database):
    def refuse_writes(connection, *_):
        connection.execute("PRAGMA query_only = ON")

    event.listen(database.engine, "checkout", refuse_writes)
    yield
    event.remove(database.engine, "checkout", refuse_writes)
    database.engine.dispose()


def test_a_card_opens_the_items_that_it_counts_while_labels_arrive(service, admin, project, monkeypatch):
    def counted_and_target():
        ((link, count),) = {each for each in links_on(admin.read(f"{project}/alerts")) if "/items" in each[0]}
        return count, Crawl(admin).target(link)

    service.score(project, team(n=60))
    service.score(project, team(n=12, prefix="more"))  # so no message has kept the list
    (alert,) = service.all(f"{project}/alerts")
    assert counted_and_target() == (named_in(alert["message"]), alert["path"])

    service.post_labels(project, team(n=12, prefix="newer"))
    with taking_no_writes(service.runtime.database):
        assert counted_and_target()[1] == alert["path"]
    count, target = counted_and_target()
    assert Crawl(admin).size(target) == count < Crawl(admin).size(alert["path"])

    monkeypatch.setattr(limits, "SENT_ITEMS", 7)
    service.tick("recompute")
    assert Crawl(admin).size(target) == count
    service.post_labels(project, team(n=3, prefix="newest"))
    assert counted_and_target()[1] == alert["path"]


def test_of_very_many_items_the_link_says_how_many_it_shows(service, admin, project, last_told, monkeypatch):
    monkeypatch.setattr(limits, "SENT_ITEMS", 7)
    service.post_labels(project, team())
    alert = last_told()
    assert Crawl(admin).keys(alert["url"]) == Crawl(admin).keys(alert["path"].partition("&alert=")[0])[:7]
    assert f"There were {named_in(alert['message'])}, of which the 7 most disputed are kept" in opened(admin, alert)


def test_new_items_never_stand_in_for_those_of_an_undone_import(service, admin, project, last_told):
    labels = [(each["item"], each["rater"], each["value"]) for each in team()]
    service.post_labels(project, labels[:300])
    rows = "".join(",".join(each) + "\n" for each in labels[300:])
    imported = service.post(f"{project}/imports", files={"file": ("a.csv", f"item,rater,value\n{rows}")}).json()
    alert = last_told()
    meant = Crawl(admin).keys(alert["url"])
    service.ok("POST", f"{project}/imports/{imported['id']}/undo")
    service.score(project, team(prefix="other"))  # SQLite gives them the same ids
    left = [item for item in meant if int(item.removeprefix("item-")) < 75]
    assert Crawl(admin).keys(alert["url"]) == left != meant
    assert f"Left out: {len(meant) - len(left)} items" in opened(admin, alert)


@pytest.mark.parametrize(
    ("removed", "ending"), [("raters/dee", "has been erased"), ("questions/label", "Closed: question deleted")]
)
def test_nothing_is_kept_of_an_erased_rater_or_a_deleted_question(service, admin, project, last_told, removed, ending):
    service.post_labels(project, team())
    first = last_told()
    service.ok("DELETE", f"{project}/{removed}")
    assert row_counts(service.runtime)["alert_items"] == 0
    closed = last_told()
    service.score(project, team(("ana", "ben", "cy", "eve")))
    assert NO_LONGER_KEPT in opened(admin, first)
    assert all(ending in opened(admin, each) for each in (first, closed))
    assert ("dee" in str(closed)) == (closed["was"] is not None) == (removed != "raters/dee")


def test_a_link_opens_no_list_of_another_project_or_question(service, admin, project, last_told):
    service.post_labels(project, team())
    query = last_told()["url"].partition("?")[2]
    other = service.create_project("other")
    service.score(other, team(n=3))
    assert service.get(f"{other}/disagreements?{query}").status_code == 404
    assert NO_LONGER_KEPT in opened(admin, {"url": f"{other}/items?{query}"})


def test_the_link_of_a_fault_says_when_it_has_cleared(service, admin, project, last_told):
    with service.runtime.database.write() as connection:
        project_id = projects.get(connection, "reviews").id
        faults.report(connection, project_id, "tool", "The tool is down.", clock.now() - timedelta(minutes=1))
    alert = last_told()
    with service.runtime.database.write() as connection:
        faults.clear(connection, project_id, "tool")
    last_told()
    assert "This no longer holds: The tool is down." in opened(admin, alert)
