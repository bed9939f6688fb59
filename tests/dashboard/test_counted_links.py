"""A count opens exactly that many items, in both windows and on every kind of question."""

import html
import random
import re
from datetime import timedelta

import pytest

from kappawatch.domain import clock
from tests.dashboard.support import words
from tests.support import vendors

NAMES = ("yes", "no", "maybe")
TEAMS = {"ana": "acme", "ben": "acme", "cy": "bolt", "dee": "bolt"}
ANSWERS = {
    "nominal": lambda code, place: NAMES[code],
    "ordinal": lambda code, place: code + 1,
    "interval": lambda code, place: code + place / 1000,
    "multilabel": lambda code, place: [NAMES[code], *NAMES[: place % 2]] if code else ["yes"],
    "spans": lambda code, place: [{"label": NAMES[code], "start": at, "end": at + 5} for at in (place, place + 9)],
    "boxes": lambda code, place: [{"label": NAMES[code], "x": 10 * place, "y": 0, "width": 9, "height": 9}],
}
# A link to items with a count at the end of its words or of its row. A name may be a number too.
COUNTED = re.compile(
    r'(?<!name"><a )href="([^"]*/items\?[^"]*)">'
    r'(?:(?:All |<bdi>|<span>.*?</span><span class="muted">)?(\d+)(?: items?| →)?<'
    r'|<strong>(?s:.*?)class="number">(\d+) item)'
)


def simulated(answer):
    rng, start = random.Random(5), clock.now() - timedelta(hours=2)
    for number in range(60):
        about = {"item": f"i{number}", "item_attributes": {"batch": f"b{number % 2}"}}
        about["labeled_at"] = (start + timedelta(minutes=number)).isoformat()
        truth = rng.choices(range(3), (6, 3, 1))[0]
        for rater in (*TEAMS, "gold"):
            slips = rng.random() < {"dee": 0.6, "gold": 0}.get(rater, 0.15)
            yield about | {"rater": rater, "value": answer(rng.randrange(3) if slips else truth, number)}


def total(page):
    return int(re.search(r'id="total">(\d+)', page)[1])


@pytest.mark.parametrize("scale", ANSWERS)
def test_every_counted_link_opens_that_many_items(service, admin, project, scale):
    service.ok("PUT", project, {"recent_labels": 20, "min_overlap": 10})
    service.ok("PUT", f"{project}/questions/label", {"scale": scale})
    service.ok("PUT", f"{project}/raters/gold", {"role": "gold"})
    for rater, team in TEAMS.items():
        service.ok("PUT", f"{project}/raters/{rater}", {"team": team})
    service.score(project, simulated(ANSWERS[scale]))
    paths = ["?", "/items?", "/rater?rater=dee&", "/pair?a=ana&b=dee&"]
    paths += [f"/category?category={row['category']}&" for row in service.all(f"{project}/categories")[-1:]]
    pages = [admin.read(f"{project}{path}window={window}") for path in paths for window in ("all", "recent")]
    counted = {
        (html.unescape(link), int(own or beside)) for page in pages for link, own, beside in COUNTED.findall(page)
    }
    for part in ("outvoted=", "team_a=", "where=", "a=ana", *["project_window="] * (scale in ("nominal", "spans"))):
        assert any(part in link for link, _ in counted), part
    assert {(link, total(admin.read(link))) for link, _ in counted} == counted


def test_a_team_alert_opens_the_items_that_it_counts(service, admin, project):
    labels = vendors.labels(n=600, bolt_differs=True)
    vendors.set_teams(service, project)
    service.score(project, labels)
    (alert,) = (each for each in service.all(f"{project}/alerts") if each["subject"] == ["acme", "bolt"])
    count = re.search(r"bolt picks .positive. where acme picks .neutral.: on (\d+) items", alert["message"])[1]
    assert f"{count} items where acme picks “neutral” and bolt picks “positive”" in words(admin.read(alert["path"]))
    turned = {"team_a": "bolt", "team_b": "acme", "a_value": "positive", "b_value": "neutral"}
    assert total(admin.read(f"{project}/items", window=alert["window"], **turned)) == int(count)
