"""A count opens exactly that many items, on every page, in both windows and on every kind of question."""

import random
from datetime import timedelta

import pytest

from kappawatch.domain import clock
from tests.dashboard.crawl import Crawl, links_on, named_in, page_of
from tests.dashboard.support import words
from tests.support import vendors
from tests.support.data import Team

NAMES = ("yes", "no", "maybe")
TEAMS = {"ana": "acme", "ben": "acme", "cy": "bolt", "dee": "bolt"}
SLIPS = {"ana": 0.1, "ben": 0.1, "cy": 0.1, "dee": 0.9, "gold": 0, "judge": 0.7}
ANSWERS = {
    "nominal": lambda code, place: NAMES[code],
    "ordinal": lambda code, place: code + 1001,
    "interval": lambda code, place: code + 1001 + place / 1000,
    "multilabel": lambda code, place: [NAMES[code], *NAMES[: place % 2]] if code else ["yes"],
    "spans": lambda code, place: [{"label": NAMES[code], "start": at, "end": at + 5} for at in (place, place + 9)],
    "boxes": lambda code, place: [{"label": NAMES[code], "x": 10 * place, "y": 0, "width": 9, "height": 9}],
}
LISTS = {
    "",
    "alerts",
    "raters",
    "pairs",
    "categories",
    "slices",
    "teams",
    "items",
    "review",
    "rulings",
    "next",
    "export",
}
# The other subjects' pages differ from these in names alone.
SUBJECTS = [{"rater": "dee"}, {"rater": "judge"}, {"a": "dee", "b": "ana"}, {"category": "no"}, {"category": "1002"}]


def simulated(answer):
    rng, start = random.Random(5), clock.now() - timedelta(hours=2)
    for number in range(75):
        about = {"item": f"i{number}", "item_attributes": {"batch": f"b{number % 2}"}}
        about["labeled_at"] = (start + timedelta(minutes=number)).isoformat()
        truth = rng.choices(range(3), (5, 3, 2))[0]
        for rater in ["ana"] if number % 25 == 0 else SLIPS:
            if rater != "gold" or number % 2:
                code = rng.randrange(3) if rng.random() < SLIPS[rater] else truth
                yield about | {"rater": rater, "value": answer(code, number)}


def is_wanted(address):
    name, query = page_of(address)
    subject = {field: value for field, value in query.items() if field not in ("question", "window")}
    if name in ("rater", "pair", "category"):
        return subject in SUBJECTS
    return address.startswith("/projects/") and name in LISTS and not subject


def told(service, receiver):
    """The links in notifications, each with the count that its message names."""
    service.tick("deliver")
    alerts = [alert for each in receiver.notifications() for alert in each["data"]["alerts"]]
    return {(alert["url"].removeprefix(service.address), named_in(alert["message"])) for alert in alerts}


def assert_true(crawl, links):
    counted = {(address, count) for address, count in links if count is not None}
    assert counted
    assert {(address, crawl.size(address)) for address, _ in counted} == counted


@pytest.mark.parametrize("scale", ANSWERS)
def test_every_counted_link_opens_that_many_items(service, admin, project, receiver, scale):
    service.ok("PUT", project, {"recent_labels": 25, "min_overlap": 10})
    service.ok("PUT", f"{project}/questions/label", {"scale": scale})
    for rater, role in (("gold", "gold"), ("judge", "model")):
        service.ok("PUT", f"{project}/raters/{rater}", {"role": role})
    for rater, team in TEAMS.items():
        service.ok("PUT", f"{project}/raters/{rater}", {"team": team})
    receiver.subscribe(service, project)
    service.post_labels(project, simulated(ANSWERS[scale]))
    service.ok("POST", f"{project}/rulings", {"item": "i2", "value": ANSWERS[scale](0, 2)})
    service.tick("recompute", "consensus")

    crawl, in_messages = Crawl(admin), told(service, receiver)
    assert in_messages
    start = ["/", f"{project}?question=label&window=recent", *(address for address, _ in in_messages)]
    links = crawl.counted_links(start, is_wanted)
    for part in ("outvoted=", "team_a=", "where=", "a=dee", "window=recent", "/pair?", "/review?", "/alerts"):
        assert any(part in address for address, _ in links), part
    # A cell of the heat map counts a pair's shared items, and its page is the same from either side and window.
    links = {link for link in links if page_of(link[0])[0] != "pair" or is_wanted(link[0])}
    assert_true(crawl, links | in_messages)


def test_a_count_is_noticed_in_any_markup():
    page = '<a href="/a">All 12 →</a><a class="x" href="/b#c"><b>r7</b><i>0.45</i><u>3</u></a><a href="/c">1001</a>'
    assert list(links_on(page)) == [("/a", 12), ("/b", 3), ("/c", None)]


def teams_apart(service, project, answer=str):
    vendors.set_teams(service, project)
    return [label | {"value": answer(label["value"])} for label in vendors.labels(250, 4, bolt_differs=True)]


def teams_apart_on_spans(service, project):
    return teams_apart(service, project, lambda name: [{"label": name, "start": 0, "end": 4}])


def all_low(service, project):
    return Team(4).label(150, 0.2, timed=False)


def all_low_lately(service, project):
    team = Team(4)
    return team.label(500, 0.95) + team.label(120, 0.1)


def pair_apart_lately(service, project):
    """They share no item with the others, whose later items fill the project's recent window."""
    two, rest = Team(2, per_item=2), Team(4).label(60, 0.9)
    labels = two.label(400, 0.95) + two.label(110, 0.05)
    later = {"labeled_at": clock.now().isoformat()}
    return labels + [each | later | {"item": f"x{each['item']}", "rater": f"x{each['rater']}"} for each in rest]


@pytest.mark.parametrize(
    ("kind", "window", "labels"),
    [
        ("team", "all", teams_apart),
        ("team", "all", teams_apart_on_spans),
        ("project", "all", all_low),
        ("project", "recent", all_low_lately),
        ("pair", "recent", pair_apart_lately),
    ],
)
def test_an_alert_on_several_raters_opens_the_items_that_it_counts(
    service, admin, project, receiver, kind, window, labels
):
    receiver.subscribe(service, project)
    service.score(project, labels(service, project))
    (alert,) = service.all(f"{project}/alerts")
    assert (alert["kind"], alert["window"]) == (kind, window)
    count = named_in(alert["message"])
    assert_true(Crawl(admin), {(alert["path"], count), *told(service, receiver)})
    if labels is teams_apart:
        assert f"{count} items where acme picks “neutral” and bolt picks “positive”" in words(admin.read(alert["path"]))
        turned = {"team_a": "bolt", "team_b": "acme", "a_value": "positive", "b_value": "neutral"}
        assert len(service.all(f"{project}/disagreements", **turned)) == count
    if labels is teams_apart_on_spans:
        given = {
            (each["item"], vendors.TEAM_OF[each["rater"]], each["value"]) for each in teams_apart(service, project)
        }
        assert count == sum((item, "bolt", "positive") in given for item, *said in given if said == ["acme", "neutral"])
        heading = f"{count} items where bolt labels “positive” a place labelled “neutral” by acme"
        assert heading in words(admin.read(alert["path"]))
